import { detectAll } from "tinyld/light";

/** The ISO 639-1 codes of the languages that can be detected. A literal, so that reading it does not load tinyld. */
export const DETECTABLE_LANGUAGES = "ar bn de el en es fi fr he hi hu it ja ko nl no pl pt ro ru sv th tr zh".split(
  " ",
);

const MIN_LETTERS = 20;
/** Where names make up most of a text, as German nouns seem to, this many other letters must agree with the whole. */
const MIN_LETTERS_BESIDE_NAMES = 15;
const SAMPLE_CHARS = 1000;
/** A language is ruled out below this share of the best score. Names and loan words make close scores common. */
const MAX_SCORE_RATIO = 0.25;
/** Links, addresses, codes and numbers belong to no language. */
const NON_WORD = /(?<!\S)(?=[!-~]*?[\d@/_])[!-~]+/g;
/** A capitalized word within a sentence is often a name from another language. */
const NAME = /(?<=[\p{L},&/] )\p{Lu}\p{Ll}+/gu;

export type LanguageVerdict = { type: "too-short" | "expected" } | { type: "other"; language: string };

/** A character of these scripts stands for a syllable or a word. */
const SYLLABLE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

const countLetters = (text: string): number => text.replace(SYLLABLE, "$&$&$&").match(/\p{L}/gu)?.length ?? 0;

function classifySample(sample: string, expectedLanguage: string): LanguageVerdict {
  const scores = detectAll(sample);
  const [best] = scores;
  if (!best) return { type: "too-short" };
  const expectedScore = scores.find(({ lang }) => lang === expectedLanguage)?.accuracy ?? 0;
  return expectedScore < MAX_SCORE_RATIO * best.accuracy
    ? { type: "other", language: best.lang }
    : { type: "expected" };
}

export function detectLanguage(text: string, expectedLanguage: string): LanguageVerdict {
  const start = text.slice(0, SAMPLE_CHARS);
  const sample = start.replace(NAME, " ").replace(NON_WORD, " ");
  const letterCount = countLetters(sample);
  if (letterCount >= MIN_LETTERS) return classifySample(sample, expectedLanguage);
  const sampleWithNames = start.replace(NON_WORD, " ");
  if (letterCount < MIN_LETTERS_BESIDE_NAMES || countLetters(sampleWithNames) < 2 * MIN_LETTERS)
    return { type: "too-short" };
  const verdict = classifySample(sample, expectedLanguage);
  return verdict.type === "other" ? classifySample(sampleWithNames, expectedLanguage) : verdict;
}
