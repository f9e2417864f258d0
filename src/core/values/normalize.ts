import { ZERO_DIGITS } from "./languages/cldr.ts";
import { memoizeByKey } from "./memoize.ts";

/** Lengthens an Arabic word and has no sound. Diacritics become it too, and a lexicon match skips it. */
export const TATWEEL = "\u0640";
export const ARABIC = /[\u0600-\u06ff]/;

const NON_LATIN_VARIANTS = new Map<string, string>([
  ...Object.entries({
    е: "ё",
    ا: "أإآٱ",
    ه: "ة",
    ي: "ى",
    ",": "٬،，",
    ".": "٫．",
    "%": "٪％",
    "?": "؟",
    ";": "؛",
    "/": "⁄",
  }).flatMap(([replacement, variants]) => [...variants].map((variant) => [variant, replacement] as const)),
  ...[...ZERO_DIGITS].flatMap((zero) =>
    Array.from({ length: 10 }, (_, digit) => [String.fromCharCode(zero.charCodeAt(0) + digit), `${digit}`] as const),
  ),
]);
const NON_LATIN_VARIANT = new RegExp(`[${[...NON_LATIN_VARIANTS.keys()].join("")}\u064b-\u065f\u0670]`, "g");

/** Lowercases `text` and unifies the variants of letters, digits, spaces and punctuation. Preserves every offset. */
export function normalizeForScan(text: string): string {
  const lowerCase = text
    .replace(/[İı]/g, "i")
    .toLowerCase()
    .replace(/[*_`\t\r\u00a0]/g, " ");
  if (!/[´\u02bc-\uffff]/.test(lowerCase)) return lowerCase;
  return lowerCase
    .replace(/[\u061c\u2000-\u200b\u200e\u200f\u202a-\u202f\u2066-\u2069]/g, " ")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[‘’ʼ´]/g, "'")
    .replace(NON_LATIN_VARIANT, (variant) => NON_LATIN_VARIANTS.get(variant) ?? TATWEEL);
}

const getBaseLetter = memoizeByKey((letter: string): string => letter.normalize("NFD").charAt(0));

export const stripAccents = (text: string): string => text.replace(/[à-ſ]/g, getBaseLetter);
