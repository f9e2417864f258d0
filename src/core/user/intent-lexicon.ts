// Matches a language's request vocabulary against normalized text. Each pattern is compiled at its first use.
import { USER_FIELDS, type UserField } from "../config/user.ts";
import { foldText } from "../text.ts";
import type { Intent } from "./intent.ts";
import { en } from "./languages/en.ts";
import type { Language, Patterns, Role } from "./languages/language.ts";
import { tr } from "./languages/tr.ts";

export const LANGUAGES: Record<Intent["language"], Language> = { en, tr };

/** Where in the text a pattern must match. */
type Anchor = "any" | "start" | "end" | "whole";

const regexCache = new Map<Patterns, Partial<Record<Anchor, RegExp>>>();

const stripDiacritics = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ı", "i");

/** Folded text without diacritics. An emoji often stands for punctuation, so it becomes a comma. */
export const normalizeText = (text: string): string =>
  stripDiacritics(foldText(text.replace(/\p{Extended_Pictographic}|[•·→]/gu, ",").replace(/[\u200d\ufe0f]/g, "")));

function getRegex(patterns: Patterns, anchor: Anchor = "any"): RegExp {
  const regexes = regexCache.get(patterns) ?? {};
  regexCache.set(patterns, regexes);
  if (regexes[anchor]) return regexes[anchor];
  // Bounded repetition keeps matching linear in the text.
  const source = stripDiacritics(patterns.join("|"))
    .replaceAll("~", "[a-z]{0,24}")
    .replaceAll("…", "\\b.{0,80}?\\b")
    .replaceAll("\\w+", "\\w{1,24}");
  const start = anchor === "start" || anchor === "whole" ? "^" : "(?<![\\w'-])";
  const end = anchor === "end" || anchor === "whole" ? "$" : "(?![\\w'-])";
  regexes[anchor] = new RegExp(`${start}(?:${source})${end}`, "g");
  return regexes[anchor];
}

export const hasRole = (language: Language, role: Role, text: string, anchor?: Anchor): boolean =>
  text.search(getRegex(language.roles[role], anchor)) >= 0;

export const findRoles = (language: Language, role: Role, text: string): RegExpExecArray[] =>
  Array.from(text.matchAll(getRegex(language.roles[role])));

export const replaceRole = (language: Language, role: Role, text: string, replacement: string): string =>
  text.replace(getRegex(language.roles[role]), replacement);

/** Whether `text` has a word that none of `roles` matches. Masked values do not count. */
export const hasOtherWords = (language: Language, roles: Role[], text: string): boolean =>
  /[a-z]/.test(roles.reduce((rest, role) => replaceRole(language, role, rest, ""), text));

interface FieldMatch {
  field: UserField;
  start: number;
  end: number;
}

/** Matches of `table` in the order written. Of two that overlap, the earlier and longer one stays. */
export function findFields(table: Partial<Record<UserField, Patterns>>, text: string): FieldMatch[] {
  const matches = USER_FIELDS.flatMap((field) =>
    Array.from(table[field] ? text.matchAll(getRegex(table[field])) : [], ({ 0: words, index }) => ({
      field,
      start: index,
      end: index + words.length,
    })),
  ).sort((a, b) => a.start - b.start || b.end - a.end);
  return matches.filter(({ end }, index) => end > (matches[index - 1]?.end ?? 0));
}

/** Normalizes `original`, and replaces values with DATE, TIME and NUMBER, so that "Cuma günü" and "saat 14:30" name no field. */
export function maskValues(language: Language, original: string): string {
  const text = Object.entries(language.misspellings).reduce(
    (corrected, [word, patterns]) => corrected.replace(getRegex(patterns), word),
    normalizeText(original),
  );
  return replaceRole(language, "timeValue", replaceRole(language, "dateValue", text, "DATE"), "TIME")
    .replace(/\b\d{1,4}([./-])\d\d?\1\d{2,4}\b('[a-z]+)?/g, "DATE")
    .replace(/\b\d\d?[:.][0-5]\d\b('[a-z]+)?/g, "TIME")
    .replace(/[\w.+-]{1,64}@[\w.-]{1,64}\w|\+?\b\d+( \d+)*('[a-z]+)?/g, "NUMBER");
}

/** The language with more marker words in `text`, or `fallback` on a tie. */
export function detectLanguage(text: string, fallback: Intent["language"]): Intent["language"] {
  const normalized = normalizeText(text);
  const lead = findRoles(tr, "marker", normalized).length - findRoles(en, "marker", normalized).length;
  if (lead === 0) return fallback;
  return lead > 0 ? "tr" : "en";
}
