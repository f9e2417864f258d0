import { foldText } from "../../core/text.ts";

export type Language = "tr" | "en";
export type BilingualText = Record<Language, string>;

export const LOCALES: BilingualText = { tr: "tr-TR", en: "en-GB" };

/** Without accents, since people often type Turkish on a keyboard that has none. */
export const tokenizeWords = (text: string): string[] =>
  foldText(text)
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** A stem of 4 or more letters matches as a prefix, which covers Turkish suffixes. */
export const hasStem = (words: string[], stem: string): boolean =>
  words.some((word) => (stem.length < 4 ? word === stem : word.startsWith(stem)));

/** Counts the space-separated `stems` that occur in `words`. */
export const countStems = (words: string[], stems: string): number =>
  tokenizeWords(stems).filter((stem) => hasStem(words, stem)).length;

const ENGLISH =
  /\b(i|my|you|your|the|a|an|is|are|do|does|can|how|what|when|where|and|to|for|of|it|please|prices?|cost)\b/i;

export const detectDemoLanguage = (messages: string[]): Language =>
  messages.some((message) => ENGLISH.test(tokenizeWords(message).join(" "))) ? "en" : "tr";
