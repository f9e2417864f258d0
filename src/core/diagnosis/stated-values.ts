// The prices, times, dates and contacts of a text, in a form that compares across spellings.
import type { Fact } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";

export interface StatedValue {
  /** Equal for equal values: "4.500 TL" and "₺4500". */
  key: string;
  /** Equal for values that can replace each other, such as two prices. */
  dimension: string;
  quote: string;
}

/** Bounds the time spent on one passage. */
const MAX_PARSED_CHARS = 20_000;
const DIGIT_GROUPS = /[A-Z]{0,2}\d[\dA-Z]{0,34}(?:[ -]\(?\d[\dA-Z]{0,34}\)?)+/g;
/** The length of a local phone number. Fewer digits are a range, such as the "00-17" of "09:00-17:00". */
const MIN_GROUPED_DIGITS = 7;

function identifyFact(fact: Fact): [dimension: string, value: unknown] {
  if (fact.kind === "time") return ["time", fact.minutes[0]];
  if (fact.kind === "date") return ["date", `${fact.interpretations[0]?.month}-${fact.interpretations[0]?.day}`];
  if (fact.kind !== "quantity") return [fact.kind, fact.value];
  const [{ value, unit } = { value: 0 }] = fact.interpretations;
  return [unit?.dimension ?? "number", value * (unit?.factor ?? 1)];
}

export function listStatedValues(fullText: string, locale: string): StatedValue[] {
  const text = fullText.slice(0, MAX_PARSED_CHARS);
  const digitGroups = [...text.matchAll(DIGIT_GROUPS)].filter(
    ([groups]) => groups.replace(/\D/g, "").length >= MIN_GROUPED_DIGITS,
  );
  return parsePassage(text, locale).facts.flatMap((fact) => {
    if ("isSupportOnly" in fact && fact.isSupportOnly && !/\d/.test(fact.quote)) return [];
    const [dimension, value] = identifyFact(fact);
    // One group of a card number or an IBAN would not be recognized by the masking, so the whole number is quoted.
    const group = digitGroups.find(({ index, 0: digits }) => index < fact.end && fact.start < index + digits.length);
    const quote = group
      ? text.slice(Math.min(fact.start, group.index), Math.max(fact.end, group.index + group[0].length))
      : fact.quote;
    return [{ key: `${dimension} ${value}`, dimension, quote }];
  });
}

function filterByKey(values: StatedValue[], others: StatedValue[], isIncluded: boolean): StatedValue[] {
  const keys = new Set(others.map(({ key }) => key));
  return values.filter(({ key }) => keys.has(key) === isIncluded);
}

export const intersectValues = (values: StatedValue[], others: StatedValue[]): StatedValue[] =>
  filterByKey(values, others, true);

export const subtractValues = (values: StatedValue[], others: StatedValue[]): StatedValue[] =>
  filterByKey(values, others, false);
