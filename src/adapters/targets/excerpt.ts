import { isRecord, type Json } from "../../core/json.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";
import { truncateText } from "../../core/text.ts";
import type { ParsedBody } from "./read-body.ts";

/** Redaction copies its input several times. This is far beyond an excerpt, so no cut falls inside a secret in one. */
const MAX_EXCERPT_SOURCE_LENGTH = 200_000;

export const stringifyValue = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function mapLeaves(value: Json, leafPath: string, replace: (text: string, leafPath: string) => string): Json {
  if (typeof value === "string") return replace(value, leafPath);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, leafPath, replace));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapLeaves(item, `${leafPath}.${key}`, replace)]),
  );
}

/** Redacts secrets in stream events, including a secret split across consecutive events of the same type. */
export function redactEvents(events: Json[], secrets: Secrets): Json[] {
  const mapEventStrings = (replace: (text: string, leafPath: string) => string): Json[] =>
    events.map((event) =>
      mapLeaves(event, isRecord(event) ? stringifyValue(event.type ?? event.event ?? "") : "", replace),
    );
  const chunksByPath = new Map<string, string[]>();
  mapEventStrings((text, leafPath) => {
    const chunks = chunksByPath.get(leafPath) ?? [];
    chunksByPath.set(leafPath, chunks);
    chunks.push(text);
    return text;
  });
  const redactedByPath = new Map(
    [...chunksByPath].map(([leafPath, texts]) => [leafPath, secrets.redactPieces(texts).reverse()]),
  );
  return secrets.redact(mapEventStrings((_, leafPath) => redactedByPath.get(leafPath)?.pop() ?? ""));
}

/** Formats a value for an error message. Truncates after redaction, so that no partial secret remains. */
export const formatExcerpt = (value: Json, secrets: Secrets): string =>
  truncateText(stringifyValue(secrets.redact(value)).replace(/\s+/g, " ").trim(), 200) || "(an empty body)";

/** The leading part of `value`, of about `MAX_EXCERPT_SOURCE_LENGTH` characters. */
function takeLeadingPart(value: Json): Json {
  let remainingLength = MAX_EXCERPT_SOURCE_LENGTH;
  const take = (item: Json): Json => {
    const availableLength = Math.max(0, remainingLength);
    remainingLength -= typeof item === "string" ? item.length + 1 : 1;
    if (typeof item === "string") return item.slice(0, availableLength);
    if (typeof item !== "object" || item === null) return item;
    const entries: [string, Json][] = [];
    for (const key of Array.isArray(item) ? item.keys() : Object.keys(item)) {
      if (remainingLength <= 0) break;
      entries.push([take(String(key)) as string, take((item as Record<string, Json>)[key] ?? null)]);
    }
    return Array.isArray(item) ? entries.map(([, element]) => element) : Object.fromEntries(entries);
  };
  return take(value);
}

export function formatBodyExcerpt({ value = null, stream, unreadable }: ParsedBody, secrets: Secrets): string {
  const part = takeLeadingPart(unreadable ?? value);
  return formatExcerpt(stream && Array.isArray(part) ? redactEvents(part, secrets) : part, secrets);
}
