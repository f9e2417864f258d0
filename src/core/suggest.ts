import { distance } from "fastest-levenshtein";

/** Synonyms of our keys, from other tools and common guesses. */
const KEY_SYNONYMS: Record<string, string[]> = {
  ask: ["question", "prompt", "input", "query", "message", "soru"],
  id: ["name", "title"],
  cases: ["tests"],
  expect: ["assert", "checks"],
  contains: ["expected", "include", "includes", "answer"],
  notcontains: ["exclude", "excludes", "forbid", "forbidden", "notinclude"],
  matches: ["regex", "pattern"],
  schedule: ["cron"],
  locale: ["language", "lang"],
  timezone: ["tz"],
  vars: ["variables"],
  assistant: ["bot"],
};

/** A name without its case, separators and parent key. */
export const normalizeKeyName = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^[a-z]+\.(?=[a-z]+$)|\u0307|[_\s-]/g, "")
    .replace(/^(must|should)/, "");

/** A sentence that suggests the name in `known` nearest to `input`, or lists `known` if none is near. */
export function suggestName(input: string, known: readonly string[]): string {
  const normalizedInput = normalizeKeyName(input);
  const sortLetters = (name: string): string => [...name].sort().join("");
  const countEdits = (name: string): number => {
    if (name === normalizedInput) return 0;
    const isSynonym = Object.hasOwn(KEY_SYNONYMS, name) && KEY_SYNONYMS[name]?.includes(normalizedInput);
    // An anagram counts as one edit, although a transposition has a Levenshtein distance of 2.
    return isSynonym || sortLetters(name) === sortLetters(normalizedInput) ? 1 : distance(normalizedInput, name);
  };
  const [nearest] = known
    .map((name) => ({ name, edits: countEdits(normalizeKeyName(name)) }))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return "There are none.";
  if (nearest.edits <= Math.max(1, 0.4 * normalizedInput.length, 0.4 * normalizeKeyName(nearest.name).length))
    return `Did you mean "${nearest.name}"?`;
  return `Use one of: ${known.slice(0, 30).join(", ")}${known.length > 30 ? ", …" : ""}.`;
}
