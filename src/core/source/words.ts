import { foldSpelling } from "../text.ts";

/** Folds case, accents and letter variants, so that a keyword is found however it is typed. */
export const foldWords = (text: string): string =>
  foldSpelling(text).normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ة", "ه");

export const splitWords = (text: string): string[] => foldWords(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** The conjunctions, prepositions and article that Arabic joins to a word. */
const ARABIC_PREFIX = "(?:[وفب]?(?:ال|لل)?)";

/**
 * Compiles comma-separated keywords into a pattern for text folded by `foldWords`. A keyword matches whole words; a
 * final "*" allows any suffix, and a leading "*" any prefix.
 */
export function compileKeywords(keywords: string, position: "anywhere" | "start" | "whole" = "anywhere"): RegExp {
  const alternatives = keywords.split(/,\s*/).map((keyword) => {
    const [prefix, suffix] = [keyword.startsWith("*"), keyword.endsWith("*")].map((isOpen) =>
      isOpen ? "\\p{L}{0,30}" : "",
    );
    return `${prefix}${foldWords(keyword)}${suffix}`;
  });
  const before = position === "anywhere" ? "(?<![\\p{L}\\p{N}])" : "^";
  const after = position === "whole" ? "$" : "(?![\\p{L}\\p{N}])";
  return new RegExp(`${before}${ARABIC_PREFIX}(?:${alternatives.join("|")})${after}`, "u");
}

const SENTENCE_END = /(?<=[.!?؟])(?<!(?:^|[\s(])(?:\p{L}|\d\d?|\p{Lu}\p{Ll}{1,2}|ca|inkl|zzgl|bzw)\.) +(?!\p{Ll})|\n+/u;

/** A full stop after an initial, a short abbreviation or an ordinal, as in "7. Januar", ends no sentence. */
export const splitSentences = (text: string): string[] => text.split(SENTENCE_END).filter((part) => part.trim());
