// Reads conversations from JSON Lines, from JSON, and from a table with a conversation id.
import type { Message } from "../../core/config/message.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json.ts";
import { normalizeHeader } from "../../core/source/columns.ts";
import type { TableRow } from "../../core/source/table.ts";
import { compileKeywords, normalizeText } from "../../core/source/words.ts";
import type { Conversation, Skipped } from "./draft-case.ts";

export interface ParsedLog {
  conversations: Conversation[];
  skipped: Skipped[];
}

export interface JsonRecord {
  /** Undefined for a line that is not JSON. */
  value: unknown;
  line: number;
}

const MAX_TITLE_ROWS = 20;

const USER_WORDS = `user, customer, client, human, visitor, guest, patient, incoming, inbound, kullanıcı, müşteri, ziyaretçi,
  hasta, kunde, kundin, nutzer, benutzer, besucher, utilisateur, visiteur, usuario, cliente, пользователь, клиент, عميل, مستخدم`;
const ASSISTANT_WORDS = `assistant, bot, chatbot, ai, gpt, model, agent, operator, support, outgoing, outbound, asistan,
  temsilci, operatör, assistent, berater, conseiller, asistente, agente, бот, ассистент, оператор, مساعد, بوت, موظف`;
const USER_ROLE = compileKeywords(USER_WORDS);
const ASSISTANT_ROLE = compileKeywords(ASSISTANT_WORDS);
const OTHER_ROLE = compileKeywords("system, developer, tool, function, event, note, sistem*, système, система, نظام");

/** In order of precedence: "user id" is no message, and "conversation date" is no id. */
const COLUMNS = Object.entries({
  time: "time, timestamp, date, created*, sent, tarih*, zaman*, saat, datum, zeit*, heure, fecha, hora, дата, время, تاريخ, وقت",
  conversation: `conversation*, conv, session*, thread, chat, dialog*, ticket, konuşma*, görüşme*, oturum*, sohbet*, gespräch*,
    unterhaltung*, konversation*, sitzung*, conversación, sesión, диалог*, сесси*, чат*, бесед*, разговор*, محادثة, جلسة`,
  role: `role, sender, speaker, author, from, direction, who, rol, gönderen, kimden, konuşan, rolle, absender, sprecher,
    expéditeur, auteur, remitente, autor, роль, отправитель, автор, دور, مرسل`,
  other: "id, name, email, phone, ad, adı, telefon",
  user: `${USER_WORDS}, question, query, input, prompt, soru*, frage, pregunta, вопрос, سؤال`,
  assistant: `${ASSISTANT_WORDS}, answer, response, reply, output, cevap, yanıt*, antwort, réponse, respuesta, ответ, جواب, رد`,
  text: `message, text, content, body, utterance, value, mesaj*, metin, içerik, nachricht, inhalt, texte, contenu, mensaje,
    texto, contenido, сообщение, текст, رسالة, نص`,
}).map(([name, keywords]) => [name, compileKeywords(keywords)] as const);

export function classifyLogColumn(header: string): string | undefined {
  const words = normalizeHeader(header);
  return COLUMNS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** Null for a role whose messages no customer sees, and undefined for an unknown one. */
function parseRole(name: string): Message["role"] | null | undefined {
  const words = normalizeHeader(name);
  if (ASSISTANT_ROLE.test(words)) return "assistant";
  if (USER_ROLE.test(words)) return "user";
  return OTHER_ROLE.test(words) ? null : undefined;
}

const parseDay = (value: unknown): string | undefined => {
  const day = /^\d{4}-\d\d-\d\d/.exec(String(value))?.[0];
  return day && new Date(day).toJSON()?.startsWith(day) ? day : undefined;
};

/** Text, or the text parts of a list of content blocks. */
function extractText(content: unknown): string {
  if (Array.isArray(content)) return content.map(extractText).filter(Boolean).join("\n");
  if (isRecord(content)) return typeof content.text === "string" ? extractText(content.text) : "";
  return typeof content === "string" ? normalizeText(content).trim() : "";
}

function parseJsonConversation(value: unknown, where: string): Conversation | undefined {
  const record = isRecord(value) ? value : {};
  const list = Array.isArray(value) ? value : (record.messages ?? record.conversations ?? record.conversation);
  if (!Array.isArray(list)) return undefined;
  const records = list.filter(isRecord);
  const messages = records.flatMap((message) => {
    const role = parseRole(String(message.role ?? message.from ?? message.sender ?? message.author ?? message.type));
    const content = extractText(message.content ?? message.text ?? message.value ?? message.message ?? message.parts);
    return role && content ? { role, content } : [];
  });
  const [day] = [record, records[0] ?? {}]
    .flatMap(Object.entries)
    .flatMap(([key, field]) => (classifyLogColumn(key) === "time" ? (parseDay(field) ?? []) : []));
  return messages.length > 0 ? { where, messages, day } : undefined;
}

/** Undefined if `rows` have no column for a conversation's id and none for its messages. */
export function parseTableLog(name: string, rows: TableRow[]): ParsedLog | undefined {
  const isHeader = (columns: (string | undefined)[]): boolean =>
    columns.includes("conversation") && (columns.includes("text") || columns.includes("user"));
  const headers = rows.slice(0, MAX_TITLE_ROWS).map(({ cells }) => cells.map(classifyLogColumn));
  const headerIndex = headers.findIndex(isHeader);
  const columns = headers[headerIndex];
  if (!columns) return undefined;
  const getCell = ({ cells }: TableRow, column: string): string => extractText(cells[columns.indexOf(column)]);
  const skipped: Skipped[] = [];
  function listMessages(row: TableRow): Message[] {
    if (!columns?.includes("text") || (!columns.includes("role") && columns.includes("assistant"))) {
      const content = getCell(row, columns?.includes("text") ? "text" : "user");
      return [
        { role: "user", content },
        { role: "assistant", content: getCell(row, "assistant") },
      ];
    }
    const role = columns.includes("role") ? parseRole(getCell(row, "role")) : "user";
    // The cell is not quoted, since it may be a person's name.
    if (role === undefined)
      skipped.push({ where: `${name}:${row.line}`, text: "", reason: 'its role is neither "user" nor "assistant"' });
    return role ? [{ role, content: getCell(row, "text") }] : [];
  }
  let id = "";
  // An export may give the id only in a conversation's first row.
  const groups = Map.groupBy(rows.slice(headerIndex + 1), (row) => {
    id = getCell(row, "conversation") || id;
    return id;
  });
  const conversations = Array.from(groups.values(), (group): Conversation => {
    const getTime = (row: TableRow): string => getCell(row, "time");
    if (group.every((row) => parseDay(getTime(row))))
      group.sort((left, right) => getTime(left).localeCompare(getTime(right), "en", { numeric: true }));
    const [first] = group as [TableRow];
    const messages = group.flatMap(listMessages).filter(({ content }) => content);
    return { where: `${name}:${first.line}`, messages, day: parseDay(getTime(first)) };
  });
  return { conversations, skipped };
}

/** Records as rows under a header of their keys. */
export function tabulateRecords(records: JsonRecord[]): TableRow[] {
  const keys = [...new Set(records.flatMap(({ value }) => (isRecord(value) ? Object.keys(value) : [])))];
  const formatField = (field: unknown): string => (typeof field === "number" ? String(field) : extractText(field));
  const rows = records.flatMap(({ value, line }) =>
    isRecord(value) ? { cells: keys.map((key) => formatField(value[key])), line } : [],
  );
  return [{ cells: keys }, ...rows];
}

/** The items of a JSON list, or one value for each line. */
export function parseJsonRecords(name: string, text: string): JsonRecord[] {
  const whole = parseJson(text);
  if (whole !== undefined) {
    const list = isRecord(whole) && Array.isArray(whole.conversations) ? whole.conversations : whole;
    return (Array.isArray(list) ? list : [list]).map((value, index) => ({ value, line: index + 1 }));
  }
  const records = text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? { value: parseJson(line), line: index + 1 } : []));
  if (!records.some(({ value }) => typeof value === "object"))
    throw new UsageError(`${name} is neither JSON nor JSON Lines.`);
  return records;
}

export const listMalformedLines = (name: string, records: JsonRecord[]): Skipped[] =>
  records.flatMap(({ value, line }) =>
    value === undefined ? { where: `${name}:${line}`, text: "", reason: "it is not JSON" } : [],
  );

/** Undefined if no record is a conversation or a message of one. */
export function parseJsonLog(name: string, records: JsonRecord[]): ParsedLog | undefined {
  const log: ParsedLog = { conversations: [], skipped: [] };
  for (const { value, line } of records.filter((record) => record.value !== undefined)) {
    const where = `${name}:${line}`;
    const conversation = parseJsonConversation(value, where);
    if (conversation) log.conversations.push(conversation);
    else log.skipped.push({ where, text: "", reason: 'it has no "messages" with a "role" and "content"' });
  }
  const found = log.conversations.length > 0 ? log : parseTableLog(name, tabulateRecords(records));
  return found && { ...found, skipped: [...listMalformedLines(name, records), ...found.skipped] };
}
