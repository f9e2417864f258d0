// Selects the few values that any right reply must state. A side detail is left out, since a right reply may omit it.
import type { Quoted } from "../values/fact.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { findTokenIndex, hasRole } from "../values/tokens.ts";
import { removeStruckText } from "./prices.ts";
import { CLOSING_TIME, classifyValue, listTopicGroups, OPENING_TIME, type Topic } from "./question-topics.ts";
import { compileKeywords, foldWords, splitSentences, splitWords } from "./words.ts";

/** A value, or a range of two. */
interface Candidate {
  facts: Quoted[];
  text: string;
  topic: Topic;
  sentenceIndex: number;
  /** The stems of the clause around it. */
  stems: Set<string>;
}

const MAX_ANSWER_CHARS = 5000;
const STEM_LENGTH = 5;
/** A first sentence of up to this many words, such as "Yes, we do.", only introduces the answer. */
const MAX_OPENER_WORDS = 4;
const CLAUSE_SEPARATOR = /[,;،] |[()]/;
const FUNCTION_WORD = compileKeywords(
  `the, you, your, are, can, how, what, when, does, for, with, have, much, many, long, there, will, and, kadar, nedir, nasil,
  icin, bir, der, die, das, den, ich, sie, wie, was, ist, kann, und, ein, eine, les, des, est, que, vous, pour, une, los,
  las, del, por, para, una, как, что, для`,
  "whole",
);
const CONJUNCTION = compileKeywords("and, ve, und, et, y, и, و");

const listStems = (text: string): string[] =>
  splitWords(text).flatMap((word) =>
    word.length > 2 ? word.replace(/^(?:[وب]?ال|لل)/, "").slice(0, STEM_LENGTH) : [],
  );

function isClaim(passage: Passage, fact: Quoted): boolean {
  const token = passage.tokens[findTokenIndex(passage, fact.start)];
  // "24/7" has too many paraphrases to be required.
  if (hasRole(token, "always") || hasRole(token, "sevenDays")) return false;
  return !("isSupportOnly" in fact && fact.isSupportOnly);
}

/** The text of the range that `low` starts, if `high` ends one. */
function formatRange(passage: Passage, low: Quoted, high: Quoted | undefined): string | undefined {
  if (!high || high.kind !== low.kind) return undefined;
  const index = findTokenIndex(passage, high.start) - 1;
  if (low.kind === "time" && low.rangeEnd) return passage.original.slice(low.start, high.end);
  if ((passage.tokens[index - 1]?.start ?? Infinity) >= low.end) return undefined;
  if (hasRole(passage.tokens[index], "to")) return passage.original.slice(low.start, high.end);
  const isBetween = hasRole(passage.tokens[findTokenIndex(passage, low.start) - 1], "between");
  return isBetween && hasRole(passage.tokens[index], "and") ? `${low.quote}-${high.quote}` : undefined;
}

/** The words between the neighbouring values or clause marks. */
function getClause({ original, tokens }: Passage, facts: Quoted[], previous?: Quoted, next?: Quoted): string {
  const [start, end] = [facts[0]?.start ?? 0, facts.at(-1)?.end ?? 0];
  const findConjunction = (from: number, to: number): number | undefined =>
    tokens.find((token) => token.start >= from && token.start < to && (hasRole(token, "and") || hasRole(token, "but")))
      ?.start;
  const before = original.slice(previous ? (findConjunction(previous.end, start) ?? previous.end) : 0, start);
  const after = original.slice(end, next ? (findConjunction(end, next.start) ?? next.start) : undefined);
  const head = previous ? before.split(CLAUSE_SEPARATOR).at(-1) : before;
  return `${head} ${facts.map(({ quote }) => quote).join(" ")} ${next ? after.split(CLAUSE_SEPARATOR)[0] : after}`;
}

function listCandidates(sentence: string, sentenceIndex: number, locale: string): Candidate[] {
  const passage = parsePassage(sentence, locale);
  const claims = passage.facts.filter((fact) => isClaim(passage, fact));
  const candidates: Candidate[] = [];
  for (let index = 0; index < claims.length;) {
    const low = claims[index] as Quoted;
    const range = formatRange(passage, low, claims[index + 1]);
    const facts = claims.slice(index, index + (range ? 2 : 1));
    const clause = getClause(passage, facts, claims[index - 1], claims[index + facts.length]);
    const topic = classifyValue(facts.at(-1) ?? low);
    candidates.push({ facts, text: range ?? low.quote, topic, sentenceIndex, stems: new Set(listStems(clause)) });
    index += facts.length;
  }
  return candidates;
}

/** Identifies a value whatever its spelling. */
function getValueKey(fact: Quoted): string {
  if (fact.kind === "quantity") return `${fact.interpretations[0]?.value} ${fact.interpretations[0]?.unit?.name}`;
  if (fact.kind === "time") return `time ${fact.minutes[0]}`;
  return fact.kind === "date" ? JSON.stringify(fact.interpretations[0]) : fact.value;
}

/** The first candidate, unless a later one's clause has more of the question's words that tell them apart. */
function selectBestMatch(candidates: Candidate[], questionStems: string[]): Candidate | undefined {
  const computeScore = ({ stems }: Candidate): number => questionStems.filter((stem) => stems.has(stem)).length;
  const [first, ...others] = candidates;
  if (!first) return undefined;
  const leadingScore = computeScore(first);
  const best = others.reduce((left, right) => (computeScore(right) > computeScore(left) ? right : left), first);
  // An answer often opens with the value alone, and repeats the question's words only for an exception.
  const isDirectAnswer = first.sentenceIndex === 0 && leadingScore === 0 && first.stems.size <= MAX_OPENER_WORDS - 1;
  return isDirectAnswer && computeScore(best) < 2 ? first : best;
}

/** For a question that names no kind of value: the first one in the sentence that answers it. */
function selectLeadingValue(candidates: Candidate[], sentences: string[], questionStems: string[]): Candidate[] {
  const leadIndex = splitWords(sentences[0] ?? "").length <= MAX_OPENER_WORDS || sentences[0]?.endsWith(":") ? 1 : 0;
  const topicIndex = sentences.findIndex((sentence) =>
    listStems(sentence).some((stem) => questionStems.includes(stem)),
  );
  const isRequired = ({ topic, sentenceIndex }: Candidate): boolean => {
    if (topic === "url" || topic === "count" || topic === "date") return false;
    if (topic === "phone" || topic === "email") return sentenceIndex === 0;
    return sentenceIndex <= leadIndex || sentenceIndex === topicIndex;
  };
  const best = selectBestMatch(candidates.filter(isRequired), questionStems);
  return best ? [best] : [];
}

/** Each end of a range of hours is a value of its own, since a reply may state them apart. */
function listPhrases({ facts, text, topic }: Candidate, question: string, locale: string): string[] {
  if (topic !== "time") return [text];
  const words = foldWords(question);
  const [isOpening, isClosing] = [OPENING_TIME.test(words), CLOSING_TIME.test(words)];
  const ends =
    facts.length > 1 && isOpening !== isClosing ? facts.slice(Number(isClosing), Number(isClosing) + 1) : facts;
  // The "9" of "9 to 5 pm" is no time when it stands alone.
  const times = ends.filter(({ quote }) => parsePassage(quote, locale).facts[0]?.kind === "time");
  return times.map(({ quote }) => quote);
}

/** The values of `answer` that `question` is about, as written. Empty if a right reply need state none. */
export function selectAskedValues(question: string, answer: string, locale: string): string[] {
  const sentences = splitSentences(removeStruckText(answer.normalize().slice(0, MAX_ANSWER_CHARS)));
  const allCandidates = sentences.flatMap((sentence, index) => listCandidates(sentence, index, locale));
  if (allCandidates.length === 0) return [];
  const givenKeys = new Set(parsePassage(question.normalize(), locale).facts.map(getValueKey));
  const candidates = allCandidates.filter(({ facts }) => !facts.every((fact) => givenKeys.has(getValueKey(fact))));
  const questionStems = [...new Set(listStems(question))].filter((stem) => !FUNCTION_WORD.test(stem));
  // "How much is it, and how long does it take?" asks for two values.
  const parts = foldWords(question).split(CONJUNCTION).map(listTopicGroups);
  let selected = parts.flatMap((groups) => {
    const matches = groups.map((topics) => candidates.filter(({ topic }) => topics.includes(topic)));
    return selectBestMatch(matches.find((group) => group.length > 0) ?? [], questionStems) ?? [];
  });
  // If a price or a period is asked for and the answer has none, its other values are side details.
  const isSpecific =
    /[?؟]/.test(question) && parts.some(([first]) => first?.includes("money") || first?.[0] === "duration");
  if (selected.length === 0 && !isSpecific) selected = selectLeadingValue(candidates, sentences, questionStems);
  // An answer that is little more than one value, such as a price list's cell, leaves no doubt.
  if (selected.length === 0 && sentences.length === 1 && (candidates[0]?.stems.size ?? Infinity) <= 3)
    selected = candidates.slice(0, 1);
  return [...new Set(selected.flatMap((candidate) => listPhrases(candidate, question, locale)))];
}
