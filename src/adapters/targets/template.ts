import { PLACEHOLDER } from "../../core/config/target-placeholders.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { stringifyValue } from "./excerpt.ts";

/** Resolves a placeholder. Returns undefined for a value that is not saved yet. */
export type PlaceholderResolver = (name: string) => Json | undefined;

export const fillText = (
  text: string,
  values: PlaceholderResolver,
  encode: (text: string) => string = String,
): string => text.replace(PLACEHOLDER, (_, name: string) => encode(stringifyValue(values(name.trim()) ?? "")));

const matchSolePlaceholder = (template: Json): string | undefined =>
  typeof template === "string" ? /^\{\{\s*(\w+)\s*\}\}$/.exec(template)?.[1] : undefined;

/**
 * Substitutes placeholders in the parsed body, so that no question can break the JSON. A string that is only a
 * placeholder keeps the value's type: an array inside an array is spread, and a key with an undefined value is omitted.
 */
export function fillJson(template: Json, values: PlaceholderResolver): Json | undefined {
  const placeholder = matchSolePlaceholder(template);
  if (placeholder !== undefined) return values(placeholder);
  if (typeof template === "string") return fillText(template, values);
  if (Array.isArray(template)) {
    return template.flatMap((item) =>
      matchSolePlaceholder(item) ? (fillJson(item, values) ?? []) : [fillJson(item, values) ?? null],
    );
  }
  if (!isRecord(template)) return template;
  const entries = Object.entries(template).map(([key, item]) => [key, fillJson(item, values)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
