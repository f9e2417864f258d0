// Reads a test's variable that holds the earlier messages of a conversation.
import { isRecord, type Json, parseJson } from "../../core/json.ts";
import type { Vars } from "./template.ts";

export type History = Record<string, string>[];

const HISTORY_NAME =
  /history|^(?:(?:chat|previous|prior|past|user)[_-]?)?(?:conversation|messages|turns)$|^ge[cç]mi[sş]$/i;
const ROLE_NAMES = {
  user: /^(?:user|human|customer|question|input|kullanıcı|müşteri)$/i,
  assistant: /^(?:assistant|ai|bot|agent|model|answer|output|asistan)$/i,
};

const toRole = (name: unknown): string | undefined =>
  Object.entries(ROLE_NAMES).find(([, pattern]) => pattern.test(String(name)))?.[0];

const parseValue = (value: Json | undefined): Json | undefined =>
  typeof value === "string" ? (parseJson(value) ?? value) : value;

export const isHistoryName = (name: string): boolean => HISTORY_NAME.test(name);

const isEmptyHistory = (value: Json | undefined): boolean =>
  ["", "[]", "null"].includes(typeof value === "string" ? value.trim() : JSON.stringify(value ?? null));

/** Whether Mihenk's `{{history}}` would send the same value. */
export function isStandardHistory(value: Json | undefined): boolean {
  const list = parseValue(value);
  const isMessage = (item: Json): boolean =>
    isRecord(item) &&
    Object.keys(item).length === 2 &&
    toRole(item.role) === item.role &&
    typeof item.content === "string";
  return isEmptyHistory(value) || (Array.isArray(list) && list.every(isMessage));
}

export const findHistoryVariable = (vars: Vars): string | undefined =>
  Object.keys(vars).find(
    (name) => !isEmptyHistory(vars[name]) && (isHistoryName(name) || isStandardHistory(vars[name])),
  );

/** Lines such as "User: Hello". Any other line continues the previous message. */
function splitTranscript(text: string): [unknown, unknown][] {
  const entries: [string | undefined, string][] = [];
  for (const line of text.trim().split("\n")) {
    const [, label, content = ""] = /^\s*(\p{L}+) *: *(.*)/u.exec(line) ?? [];
    const previous = entries.at(-1);
    if (toRole(label) || !previous) entries.push([label, content]);
    else previous[1] += `\n${line}`;
  }
  return entries;
}

function listEntries(item: Json): [unknown, unknown][] {
  if (!isRecord(item)) return splitTranscript(String(item));
  const role = item.role ?? item.sender ?? item.from ?? item.type;
  return role ? [[role, item.content ?? item.text ?? item.message ?? item.value]] : Object.entries(item);
}

/** Returns undefined unless every part of `value` is a user's or an assistant's message. */
export function parseHistory(value: Json | undefined): History | undefined {
  const parsed = parseValue(value) ?? [];
  const entries = (Array.isArray(parsed) ? parsed : [parsed]).flatMap(listEntries);
  const history = entries.flatMap(([name, content]) => {
    const role = toRole(name);
    return role && typeof content === "string" && content.trim() ? [{ [role]: content }] : [];
  });
  return history.length === entries.length ? history : undefined;
}
