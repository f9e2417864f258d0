/** Normalizes `text` for comparison: letter case, İ/I/ı/i, whitespace, and Markdown emphasis and escapes. */
export function foldText(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/ı|i\u0307/g, "i")
    .replace(/\\([!-/:-@[-`{-~])/g, "$1")
    .replace(/[*`\u00ad\u200b\u2060\ufeff]|~~/g, "")
    .replace(/_+/g, (run, index: number, source: string) =>
      isWord(source[index - 1]) && isWord(source[index + run.length]) ? run : "",
    )
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}

const LETTER_VARIANTS: Record<string, string> = { ß: "ss", ё: "е", أ: "ا", إ: "ا", آ: "ا", ٱ: "ا", ى: "ي" };

/**
 * `foldText` for phrase search. It also unifies apostrophes, ß, ё, and Arabic letter variants, vowel marks and digits,
 * which `foldText` cannot do because stored labels depend on its output.
 */
export const foldSpelling = (text: string): string =>
  foldText(text.replace(/(?<=\p{L})[´`](?=\p{L})/gu, "'").replace(/[\p{Bidi_Control}\u0640]/gu, ""))
    .replace(/[\u064b-\u065f\u0670]/g, "")
    .replace(/[ßёأإآٱى]/g, (letter) => LETTER_VARIANTS[letter] ?? letter)
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16));

const isWord = (char: string | undefined): boolean => char !== undefined && /[\p{L}\p{N}]/u.test(char);

/** The "1 " of "1 850 TL". */
const LEADING_GROUP = /(?<![\p{L}\d.,:/+-])[1-9]\d{0,2} $/u;

/** Whether the range from `start` to `end` of `text` begins or ends inside a longer number. */
export function isNumberSplit(text: string, start: number, end: number): boolean {
  const phrase = text.slice(start, end);
  const before = text.slice(Math.max(0, start - 5), start);
  if (/^\d/.test(phrase) && /\d[.,:]?$/.test(before)) return true;
  if (/^\d{3}(?!\d| \d\d\b)/.test(phrase) && LEADING_GROUP.test(before)) return true;
  // "850,00" is still 850.
  return /\d$/.test(phrase) && /^(?![.,:]00?(?!\d))[.,:]?\d/.test(text.slice(end, end + 4));
}

/** Whether folded text holds a folded phrase. A word may be part of a longer one; a number may not. */
export function hasPhrase(text: string, phrase: string): boolean {
  if (phrase === "") return false;
  for (let index = text.indexOf(phrase); index !== -1; index = text.indexOf(phrase, index + 1)) {
    if (!isNumberSplit(text, index, index + phrase.length)) return true;
  }
  return false;
}

/** The original, unfolded words of `text` that contain the folded `phrase`. */
export function findOriginalPhrase(text: string, phrase: string): string | undefined {
  const words = Array.from(text.matchAll(/\S+/g), ({ 0: word, index }) => ({
    word: foldSpelling(word),
    start: index,
    end: index + word.length,
  })).filter(({ word }) => word);
  const count = phrase.split(" ").length;
  const first = words.findIndex((_, index) =>
    hasPhrase(
      words
        .slice(index, index + count)
        .map(({ word }) => word)
        .join(" "),
      phrase,
    ),
  );
  return first < 0 ? undefined : text.slice(words[first]?.start, words[first + count - 1]?.end);
}

/** At most `max` UTF-16 units, never ending inside a surrogate pair. */
export const truncateText = (text: string, max: number): string =>
  text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;

export const getByteLength = (text: string): number => new TextEncoder().encode(text).length;

export const formatCount = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const formatPercent = (fraction: number): string => `${Math.round(fraction * 1000) / 10}%`;

export const formatPercentRange = ({ low, high }: { low: number; high: number }): string =>
  `${Math.round(100 * low)}–${Math.round(100 * high)}%`;

export const formatUsd = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;
