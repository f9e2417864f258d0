import type { Source } from "../../core/config/source.ts";
import { isRecord, type Json, mapStrings, parseJson } from "../../core/json.ts";
import { type ImportFiles, resolveFileReference } from "./files.ts";
import {
  createDifferenceNote,
  createLostNote,
  getChildSource,
  getItemSources,
  getSourceFields,
  type ImportNote,
  listUnsupportedKeys,
  tryConvert,
  UnsupportedError,
} from "./notes.ts";
import { escapeJsonStrings, renderTemplate, type Vars } from "./template.ts";

export interface Prompt {
  template: string;
  /** Names by which a test's `prompts` can reference this prompt. */
  names: string[];
  source: Source;
}

export interface Question {
  history?: Record<string, string>[];
  ask: string;
}

/** The placeholder that carries the question: `message` for text, `messages` for a list of messages. */
export type QuestionShape = "message" | "messages";

const FILE_REFERENCE = /^(\w+:\/\/\S.*|exec:.*|[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:\w+)?)$/;

function readTemplates(name: string, files: ImportFiles): string[] {
  if (/\.(csv|jsonl)$/i.test(name)) throw new UnsupportedError("prompts are not read from CSV or lines of JSON");
  if (/\.ya?ml$/i.test(name)) return [JSON.stringify(files.data(name).data)];
  if (!/\.txt$/i.test(name)) return [files.text(name)];
  return files
    .text(name)
    .replaceAll("\r\n", "\n")
    .split(/^[ \t]*---[ \t]*$/m)
    .map((part) => part.trim())
    .filter(Boolean);
}

export function readPrompts(prompts: Source, files: ImportFiles, notes: ImportNote[]): Prompt[] {
  const { raw, id } = getSourceFields(prompts);
  const isMapOfLabels = isRecord(prompts.data) && !raw && !id;
  const items = isMapOfLabels
    ? Object.entries(getSourceFields(prompts)).map(([id, label]) => ({
        ...getChildSource(prompts, id),
        data: { id, label },
      }))
    : getItemSources(prompts);
  return items.flatMap((source) => {
    const { raw, id, label } = getSourceFields(source);
    const written = raw ?? id ?? source.data;
    notes.push(...listUnsupportedKeys(source, ["raw", "id", "label"], "a prompt"));
    const templates = tryConvert(source, notes, "a prompt", () => {
      if (typeof written !== "string") throw new UnsupportedError("it is not text");
      return FILE_REFERENCE.test(written)
        ? resolveFileReference(written, files).flatMap((name) => readTemplates(name, files))
        : [written];
    });
    const names = [label, id, written].filter((name) => typeof name === "string");
    return (templates ?? []).map((template) => ({ template, names, source }));
  });
}

type Message = { role: string; content: string };

const isMessage = (item: Json): item is Message =>
  isRecord(item) && typeof item.role === "string" && typeof item.content === "string";

const isChat = (value: Json | undefined): value is Message[] =>
  Array.isArray(value) && value.length > 0 && value.every(isMessage);

const isStructure = (value: Json | undefined): boolean => typeof value === "object" && value !== null;

function convertChatMessages(allMessages: Message[], source: Source, notes: ImportNote[]): Question {
  const messages = allMessages.filter(({ role }) => role === "user" || role === "assistant");
  if (messages.length < allMessages.length)
    notes.push(createLostNote(source, "a system or tool message: put it in the target's body"));
  if (messages.some((message) => Object.keys(message).length > 2))
    notes.push(createLostNote(source, "a message's keys other than role and content"));
  const last = messages.pop();
  if (last?.role !== "user") throw new UnsupportedError("its prompt does not end with a message from the user");
  const history = messages.map(({ role, content }) => ({ [role]: content }));
  return { ...(history.length > 0 && { history }), ask: last.content };
}

/** A prompt that is a list of messages, as written or once it is filled in, becomes history and a question. */
export function renderQuestion(
  { template, source }: Prompt,
  vars: Vars,
  notes: ImportNote[],
): [Question, QuestionShape] {
  const written = parseJson(template);
  if (isStructure(written)) {
    if (!isChat(written)) throw new UnsupportedError("its prompt is JSON, but not a list of messages");
    return [
      convertChatMessages(
        mapStrings(written, (text) => renderTemplate(text, vars)),
        source,
        notes,
      ),
      "messages",
    ];
  }
  const ask = renderTemplate(template, vars);
  // A variable's quotes and line breaks would break a template that writes it between quotes.
  const renderEscaped = (): Json | undefined => parseJson(renderTemplate(template, escapeJsonStrings(vars)));
  const filled = parseJson(ask) ?? (/^\s*\[\s*\{/.test(ask) ? renderEscaped() : undefined);
  if (isChat(filled)) return [convertChatMessages(filled, source, notes), "messages"];
  if (isStructure(filled)) notes.push(createDifferenceNote(source, "a question that is JSON is now sent as text"));
  return [{ ask }, "message"];
}
