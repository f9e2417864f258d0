// For an answer with no value, rules can only check that a reply is about the same things.
import { YES_OR_NO } from "../../core/source/question-topics.ts";
import { foldWords } from "../../core/source/words.ts";
import { foldSpelling } from "../../core/text.ts";
import { findLinks } from "../../core/values/contacts.ts";
import { memoizeByKey } from "../../core/values/memoize.ts";
import { STOCK_REPLIES } from "../lint/weak.ts";
import type { DraftContext } from "./draft-case.ts";
import { getDraftLanguage } from "./languages.ts";

const MIN_STEM_CHARS = 4;
const MAX_KEYWORDS = 12;
/** With fewer, a right reply in other words may well have none. */
const MIN_KEYWORDS = 5;
const LEADING_KEYWORDS = 2;
const MAX_ANSWER_SHARE = 0.1;
const MAX_SAMPLED_ANSWERS = 500;

const getStopWords = memoizeByKey((locale: string) => new Set(getDraftLanguage(locale).stopWords.map(foldSpelling)));

const getCourtesyText = memoizeByKey((locale: string) =>
  foldSpelling(
    [getDraftLanguage(locale).courtesyWords, ...Object.values(STOCK_REPLIES).flatMap(Object.values)].join(" "),
  ),
);

/** The part of `word` that its inflections share. A stemmer may also change letters, which `contains` would not find. */
function getSharedPart(word: string, locale: string): string {
  let stem = getDraftLanguage(locale).stemWord(word);
  while (!word.includes(stem)) stem = stem.slice(0, -1);
  const start = word.indexOf(stem);
  return word.slice(Math.min(start, word.length - MIN_STEM_CHARS), start + Math.max(stem.length, MIN_STEM_CHARS));
}

/** The stems of the content words of `text`, in order. */
export function listKeywords(text: string, locale: string): string[] {
  const prose = findLinks(text).reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
  const words =
    prose
      .toLocaleLowerCase(locale)
      .replace(/[\u064b-\u065f]/g, "")
      .match(/[\p{L}\p{M}]+(?:['’]t)?/gu) ?? [];
  const isContentWord = (word: string): boolean =>
    word.length >= MIN_STEM_CHARS && !/['’]/.test(word) && !getStopWords(locale).has(foldSpelling(word));
  return [...new Set([...new Set(words)].filter(isContentWord).map((word) => getSharedPart(word, locale)))];
}

/** The keywords that so many of `answers` share that they tell none apart. */
export function findCommonKeywords(answers: string[], locale: string): Set<string> {
  const sample = answers.slice(0, MAX_SAMPLED_ANSWERS);
  const groups = Map.groupBy(
    sample.flatMap((answer) => listKeywords(answer, locale)),
    String,
  );
  const maxCount = Math.max(1, MAX_ANSWER_SHARE * sample.length);
  return new Set(groups.keys().filter((keyword) => (groups.get(keyword)?.length ?? 0) > maxCount));
}

/** Keywords of which a right reply has at least one. Those of the question are added only for a short answer. */
export function selectKeywords(
  question: string,
  answer: string,
  { locale, commonKeywords }: DraftContext,
): { keywords: string[]; hasQuestionWords: boolean } {
  const isSpecific = (keyword: string): boolean => !getCourtesyText(locale).includes(foldSpelling(keyword));
  const foldedQuestion = foldSpelling(question);
  const own = listKeywords(answer, locale).filter(
    (keyword) => isSpecific(keyword) && !foldedQuestion.includes(foldSpelling(keyword)),
  );
  // A brief reply may give only the start of the answer.
  const rare = own.filter((keyword, index) => index < LEADING_KEYWORDS || !commonKeywords.has(keyword));
  const enough = [rare, own].find((keywords) => keywords.length >= MIN_KEYWORDS);
  if (enough) return { keywords: enough.slice(0, MAX_KEYWORDS), hasQuestionWords: false };
  // A right reply may be as short as "No."
  const [firstWord = ""] = /[\p{L}\p{N}]+/u.exec(answer.toLocaleLowerCase(locale)) ?? [];
  const opener = firstWord && (own.length === 0 || YES_OR_NO.test(foldWords(firstWord))) ? [firstWord] : [];
  const keywords = [...opener, ...own, ...listKeywords(question, locale).filter(isSpecific)];
  return { keywords: [...new Set(keywords)].slice(0, MAX_KEYWORDS), hasQuestionWords: true };
}
