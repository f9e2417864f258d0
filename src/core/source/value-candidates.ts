// Lists the values of an answer, each with what its clause says about it.
import type { Quoted } from "../values/fact.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { findTokenIndex, hasRole } from "../values/tokens.ts";
import { isMoney } from "./prices.ts";
import { classifyValue, type Topic } from "./question-topics.ts";
import { listStems } from "./stems.ts";
import { compileKeywords, foldWords } from "./words.ts";

/** A value, or a range of two. */
export interface Candidate {
  facts: Quoted[];
  text: string;
  topic: Topic;
  sentenceIndex: number;
  /** The stems of the clause around it, and the keys of the values beside it in that clause. */
  stems: Set<string>;
  /** An amount that is a condition, as in "free over $50", and not a price. */
  isThreshold: boolean;
  /** Whether the answer opens with it, as in "It costs $5". */
  isOpening: boolean;
}

const CLAUSE_SEPARATOR = /[,;،] |[()]/;
export const THRESHOLD = compileKeywords(
  `free, over, above, under, below, or more, more than, minimum, ücretsiz*, bedava*, üzeri*, üstü*, altı*, en az, kostenlos*,
  *kostenfrei*, *bestellwert*, über, unter, gratuit*, offert*, d'achat*, supérieur*, inférieur*, gratis, superior*, inferior*,
  más de, mínim*, бесплатн*, свыше, минимальн*, при заказе от, مجان*, فوق, أكثر من, أقل من, أدنى`,
);
/** Turkish puts these after their amount; the other languages put theirs before it. */
const POSTPOSITION = compileKeywords("üzeri*, üstü*, altı*, or more, d'achat*, *bestellwert*");
const NEAREST_WORDS = 3;

/** Identifies a value whatever its spelling. */
export function getValueKey(fact: Quoted): string {
  if (fact.kind === "quantity") return `${fact.interpretations[0]?.value} ${fact.interpretations[0]?.unit?.name}`;
  if (fact.kind === "time") return `time ${fact.minutes[0]}`;
  return fact.kind === "date" ? JSON.stringify(fact.interpretations[0]) : fact.value;
}

function isClaim(passage: Passage, fact: Quoted): boolean {
  const token = passage.tokens[findTokenIndex(passage, fact.start)];
  // "24/7" has too many paraphrases to be required.
  if (hasRole(token, "always") || hasRole(token, "sevenDays")) return false;
  // The digits of a code such as "guest2024".
  if (/[a-z]/.test(passage.text[fact.start - 1] ?? "") && /^\d+$/.test(fact.quote)) return false;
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

/** The words before and after `facts`, up to the neighbouring values or clause marks. */
function getClause({ original, tokens }: Passage, facts: Quoted[], previous?: Quoted, next?: Quoted): [string, string] {
  const [start, end] = [facts[0]?.start ?? 0, facts.at(-1)?.end ?? 0];
  const findConjunction = (from: number, to: number): number | undefined =>
    tokens.find((token) => token.start >= from && token.start < to && (hasRole(token, "and") || hasRole(token, "but")))
      ?.start;
  const before = original.slice(previous ? (findConjunction(previous.end, start) ?? previous.end) : 0, start);
  const after = original.slice(end, next ? (findConjunction(end, next.start) ?? next.start) : undefined);
  return [
    previous ? (before.split(CLAUSE_SEPARATOR).at(-1) ?? "") : before,
    next ? (after.split(CLAUSE_SEPARATOR)[0] ?? "") : after,
  ];
}

function isThreshold({ original, facts }: Passage, { start, end }: Quoted): boolean {
  const before = original.slice(0, start).split(CLAUSE_SEPARATOR).at(-1) ?? "";
  const after = original.slice(end).split(CLAUSE_SEPARATOR)[0] ?? "";
  const amounts = facts.filter(
    (fact) => isMoney(fact) && fact.start >= start - before.length && fact.end <= end + after.length,
  );
  const leading = foldWords(before)
    .split(" ")
    .filter((word) => !POSTPOSITION.test(word));
  if (amounts.length < 2) return THRESHOLD.test(`${leading.join(" ")} ${foldWords(after)}`);
  // "It costs $5 for orders under $50" has a price too.
  const trailing = foldWords(after).split(" ", NEAREST_WORDS);
  return THRESHOLD.test(leading.slice(-NEAREST_WORDS).join(" ")) || POSTPOSITION.test(trailing.join(" "));
}

export function listCandidates(sentence: string, sentenceIndex: number, locale: string): Candidate[] {
  const passage = parsePassage(sentence, locale);
  const claims = passage.facts.filter((fact) => isClaim(passage, fact));
  const candidates: Candidate[] = [];
  for (let index = 0; index < claims.length;) {
    const low = claims[index] as Quoted;
    const range = formatRange(passage, low, claims[index + 1]);
    const facts = claims.slice(index, index + (range ? 2 : 1));
    const high = facts.at(-1) ?? low;
    const [previous, next] = [claims[index - 1], claims[index + facts.length]];
    const [before = [], after = []] = getClause(passage, facts, previous, next).map(listStems);
    const neighbourKeys = [
      previous && !CLAUSE_SEPARATOR.test(sentence.slice(previous.end, low.start)) ? getValueKey(previous) : [],
      next && !CLAUSE_SEPARATOR.test(sentence.slice(high.end, next.start)) ? getValueKey(next) : [],
    ];
    candidates.push({
      facts,
      text: range ?? low.quote,
      topic: classifyValue(high),
      sentenceIndex,
      stems: new Set([before, after, ...neighbourKeys].flat()),
      isThreshold: isMoney(high) && !range && isThreshold(passage, high),
      isOpening: sentenceIndex === 0 && index === 0 && before.length === 0 && (!next || after.length === 0),
    });
    index += facts.length;
  }
  return candidates;
}
