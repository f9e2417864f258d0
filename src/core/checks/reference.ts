import { renderMarkup } from "../markup.ts";
import type { Fact, Quoted } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";
import { type Check, createAssertion, type Exchange, formatQuotedList } from "./check.ts";
import { hasUnit, isSameValue, listStatedValues } from "./same-value.ts";

/** Bounds the pairwise comparison. */
const MAX_VALUES = 200;

export const listClaimedValues = (text: string, locale: string): Quoted[] =>
  parsePassage(text.normalize(), locale)
    .facts.filter((fact) => !("isSupportOnly" in fact && fact.isSupportOnly))
    .slice(0, MAX_VALUES);

/** Whether `fact` counts a noun, as in "3 stores", while `other` measures something, as in "3 days". */
const isCountOfOther = (fact: Fact, other: Fact): boolean =>
  fact.kind === "quantity" &&
  fact.unitlessKind === "things" &&
  other.kind === "quantity" &&
  hasUnit(other) &&
  other.interpretations[0]?.unit?.kind !== "count";

/** Either side may leave the unit to its sentence. */
export const isEquivalent = (left: Quoted, right: Quoted): boolean =>
  (isSameValue(left, right) && !isCountOfOther(left, right)) ||
  (isSameValue(right, left) && !isCountOfOther(right, left));

/** Whether `actual` could stand where the reference has `expected`: the same kind of value, or its number. */
export function isAlternative(expected: Fact, actual: Fact): boolean {
  if (expected.kind !== "quantity" || actual.kind !== "quantity") return expected.kind === actual.kind;
  const [left, right] = [expected.interpretations[0], actual.interpretations[0]];
  const getGroup = ({ unit }: { unit?: { kind: string; dimension: string } } = {}): string | undefined =>
    unit?.kind === "money" ? "money" : unit?.dimension.replace(/^(months|workdays)$/, "duration");
  return getGroup(left) === getGroup(right) || left?.value === right?.value;
}

interface ReferenceComparison {
  values: Quoted[];
  /** The reference's values that the reply lacks, each with the reply's first value that could stand in its place. */
  replaced: { expected: string; quote: string }[];
  isUnanswered: boolean;
}

/** Undefined if there is no reference, or it has no value. */
export function compareWithReference(exchange: Exchange): ReferenceComparison | undefined {
  const {
    expect: { reference },
    reply,
    ask,
    history,
    anchor: { locale },
  } = exchange;
  if (reference === undefined) return undefined;
  const referenceText = renderMarkup(reference).normalize();
  const referenceValues = listClaimedValues(referenceText, locale);
  if (referenceValues.length === 0) return undefined;
  const passage = parsePassage(reply.text.normalize(), locale);
  // "3-5 days" states the 3 of a reference's range, but not its "3 days".
  const exactStarts = new Set(listStatedValues(parsePassage(referenceText, locale)).map(({ start }) => start));
  const exactValues = listStatedValues(passage);
  const listCandidates = ({ start }: Fact): Quoted[] =>
    (exactStarts.has(start) ? exactValues : passage.facts).slice(0, 10 * MAX_VALUES);
  const userTexts = [ask, ...history.filter(({ role }) => role === "user").map(({ content }) => content)];
  const given = userTexts.flatMap((text) => listClaimedValues(text, locale));
  const isAmong = (values: Quoted[], value: Quoted): boolean => values.some((other) => isEquivalent(value, other));
  const answerValues = referenceValues.filter((value) => !isAmong(given, value));
  // Where the question holds every value, the reply need not repeat one, but may not give another.
  const comparedValues = answerValues.length > 0 ? answerValues : referenceValues;
  const missing = comparedValues.filter((value) => !isAmong(listCandidates(value), value));
  const added = listClaimedValues(reply.text, locale).filter(
    (value) => !isAmong([...referenceValues, ...given], value),
  );
  const replaced = missing.flatMap((value) => {
    const quote = added.find((other) => isAlternative(value, other))?.quote;
    return quote ? { expected: value.quote, quote } : [];
  });
  const isUnanswered = answerValues.length > 0 && missing.length === answerValues.length;
  return { values: referenceValues, replaced, isUnanswered };
}

/**
 * A right reply may omit some of the reference's values and add others. It fails if it has another value in place of
 * one, or none of them.
 */
export const checkReference: Check = (exchange) => {
  const comparison = compareWithReference(exchange);
  if (!comparison) return [];
  const {
    values,
    replaced: [first],
    isUnanswered,
  } = comparison;
  if (first)
    return [
      { ...createAssertion(false, `"${first.expected}"`, `the reply gives "${first.quote}"`), quote: first.quote },
    ];
  const expected = `agreement with ${formatQuotedList(values.slice(0, 5).map(({ quote }) => quote))}`;
  return [createAssertion(!isUnanswered, expected, isUnanswered ? "the reply gives none of them" : "no value differs")];
};
