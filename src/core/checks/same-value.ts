// Compares prices, quantities, phones, times and dates by value, whatever their spelling.
import type { Fact, Quantity, QuantityInterpretation, Quoted } from "../values/fact.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { findTokenIndex, hasRole } from "../values/tokens.ts";

/** With fewer digits a phone number lacks its area code. */
const MIN_NATIONAL_DIGITS = 9;
const MAX_COUNTRY_CODE_DIGITS = 3;
const MAX_VALUE_CHARS = 60;
/** From 7:00, a time with no AM or PM more likely means the morning. */
export const MORNING_START_MINUTES = 420;
/** A code with a leading zero, or a name such as "5G" or "4K". */
const CODE = /^(?:0\d+|\d+[A-Z])$/;

export const hasUnit = ({ interpretations }: Quantity): boolean => interpretations[0]?.unit !== undefined;

const isNearlyEqual = (left: number, right: number): boolean => Math.abs(left - right) <= 1e-12 * Math.abs(left);

/**
 * An expected "1.250 kg" has no sentence to tell its separator from, so the suite's locale decides which interpretation
 * comes first. Nobody writes 1.5 as "1.500".
 */
function resolveSeparator(quantity: Quoted<Quantity>, locale: string): Quoted<Quantity> {
  const { digits = "", interpretations } = quantity;
  // `toLocaleString` comes last, because the first use of Intl costs about 20 ms.
  const isAmbiguous = interpretations.some(({ value }) => value !== interpretations[0]?.value);
  if (!isAmbiguous || digits.endsWith("00") || !digits.includes((1.5).toLocaleString(locale)[1] ?? "."))
    return quantity;
  return { ...quantity, interpretations: interpretations.toSorted((left, right) => left.value - right.value) };
}

/** Whether `fact` is a figure of speech, such as "24/7" or the "a day" of "pick a day", and states no amount. */
function isIdiom(passage: Passage, fact: Quantity): boolean {
  const token = passage.tokens[findTokenIndex(passage, fact.start)];
  const isArticle = fact.isSupportOnly === true && hasRole(token, "article") && !token?.word?.number;
  return isArticle || hasRole(token, "always") || hasRole(token, "sevenDays");
}

/** Whether the text between two values joins them into a range, as in "3-5", "3 to 5" and "between 3 and 5". */
export function isRange(passage: Passage, low: Fact, high: Fact): boolean {
  const index = findTokenIndex(passage, high.start) - 1;
  const [before, connector] = [passage.tokens[findTokenIndex(passage, low.start) - 1], passage.tokens[index]];
  if ((passage.tokens[index - 1]?.start ?? Infinity) >= low.end) return false;
  return hasRole(connector, "to") || (hasRole(connector, "and") && hasRole(before, "between"));
}

/** The value, or the two ends of the range, that `text` is as a whole; empty if it is anything else, or more. */
export function parseValuePhrase(text: string, locale: string): Quoted[] {
  const trimmed = text.normalize().trim();
  if (trimmed.length > MAX_VALUE_CHARS) return [];
  const passage = parsePassage(trimmed, locale);
  const { facts } = passage;
  const [first, second] = facts;
  if (first?.start !== 0 || facts.length > 2 || !/^\.?$/.test(trimmed.slice((second ?? first).end))) return [];
  if (second && !isRange(passage, first, second)) return [];
  const isValue = (fact: Quoted): boolean =>
    fact.kind === "quantity"
      ? (fact.digits !== undefined || hasUnit(fact)) && !CODE.test(fact.quote) && !isIdiom(passage, fact)
      : fact.kind !== "email" && fact.kind !== "url";
  return facts.every(isValue)
    ? facts.map((fact) => (fact.kind === "quantity" ? resolveSeparator(fact, locale) : fact))
    : [];
}

/** The one value that `text` is as a whole. */
export function parseSingleValue(text: string, locale: string): Quoted | undefined {
  const values = parseValuePhrase(text, locale);
  return values.length === 1 ? values[0] : undefined;
}

/** The likeliest number, with each unit that its word can mean. */
const listLikeliest = ({ interpretations }: Quantity): QuantityInterpretation[] =>
  interpretations.filter(({ value }) => value === interpretations[0]?.value);

/** A phone or an order number: every digit counts, and there may be more than a double holds. */
const isIdentifier = (quantity: Quantity): boolean => !hasUnit(quantity) && /^\d{9,}$/.test(quantity.digits ?? "");

function isSameQuantity(expected: Quantity, actual: Quantity): boolean {
  if (isIdentifier(expected) && isIdentifier(actual))
    return BigInt(expected.digits ?? "") === BigInt(actual.digits ?? "");
  const isSameSpelling = actual.digits !== undefined && expected.digits === actual.digits;
  // The same digits are the same number, however their separator is read. Scale words still differ.
  const readings = isSameSpelling ? actual.interpretations : listLikeliest(actual);
  return (isSameSpelling ? expected.interpretations : listLikeliest(expected)).some(({ value, unit }) =>
    readings.some((reading) => {
      if (!unit) return isNearlyEqual(value, reading.value);
      // "Twice a day" states no 24 hours.
      if (actual.isSupportOnly && unit.name !== reading.unit?.name) return false;
      return (
        unit.dimension === reading.unit?.dimension &&
        isNearlyEqual(value * unit.factor, reading.value * reading.unit.factor)
      );
    }),
  );
}

function getPhoneDigits(fact: Fact): string {
  const digits = fact.kind === "quantity" && /^\d{7,15}$/.test(fact.digits ?? "") ? fact.digits : undefined;
  // Russia's trunk prefix is 8.
  return (fact.kind === "phone" ? fact.value : (digits ?? "")).replace(/^0+|^8(?=\d{10}$)/, "");
}

/** `actual` may add or omit a country code, and may add an area code to what is written as a phone number. */
function isSamePhone(expected: Fact, actual: Fact): boolean {
  const [expectedDigits, actualDigits] = [getPhoneDigits(expected), getPhoneDigits(actual)];
  if (!expectedDigits || !actualDigits) return false;
  if (expectedDigits.length < MIN_NATIONAL_DIGITS)
    return expected.kind === "phone" ? actualDigits.endsWith(expectedDigits) : actualDigits === expectedDigits;
  const addsCountryCode = (longer: string, shorter: string): boolean =>
    longer.endsWith(shorter) && longer.length > 10 && longer.length - shorter.length <= MAX_COUNTRY_CODE_DIGITS;
  return (
    actualDigits === expectedDigits ||
    addsCountryCode(actualDigits, expectedDigits) ||
    (actualDigits.length >= MIN_NATIONAL_DIGITS && addsCountryCode(expectedDigits, actualDigits))
  );
}

function listMinutes(fact: Fact): number[] {
  if (fact.kind === "time") return fact.minutes;
  // With no word such as "saat" beside it, "14.30" is parsed as a number.
  const [, hour, minute] =
    (fact.kind === "quantity" && !hasUnit(fact) && /^(\d\d?)\.(\d\d)$/.exec(fact.digits ?? "")) || [];
  return hour ? [60 * Number(hour) + Number(minute)] : [];
}

function isSameTime(expected: Fact, actual: Quoted): boolean {
  const [firstMinutes = 0, ...otherMinutes] = listMinutes(expected);
  // "10:30" is found in "10:30 PM", but not in "22:30".
  const isLiteral = firstMinutes >= MORNING_START_MINUTES && /^(?:1[3-9]|2\d|00)/.test(actual.quote);
  return listMinutes(actual).some(
    (minutes) => listMinutes(expected).includes(minutes) && !(isLiteral && otherMinutes.includes(minutes)),
  );
}

/** An `expected` number with no unit matches that number with any unit. A date with no year matches any year. */
export function isSameValue(expected: Fact, actual: Quoted): boolean {
  if (expected.kind === "phone" || actual.kind === "phone") return isSamePhone(expected, actual);
  if (expected.kind === "time" || actual.kind === "time") return isSameTime(expected, actual);
  if (expected.kind === "quantity") return actual.kind === "quantity" && isSameQuantity(expected, actual);
  if (expected.kind !== "date") return actual.kind === expected.kind && actual.value === expected.value;
  const [date, other] = [expected.interpretations[0], actual.kind === "date" ? actual.interpretations[0] : undefined];
  if (!date || !other) return false;
  return (
    date.month === other.month &&
    (date.day ?? other.day) === other.day &&
    (!date.year || !other.year || date.year === other.year)
  );
}

/** The values that a passage states. "3-5 days" does not state 3 days, and "a" or "one" alone is no number. */
export function listStatedValues(passage: Passage): Quoted[] {
  const { facts, tokens } = passage;
  const rangeMarks = new Set(tokens.filter((token) => hasRole(token, "to")).flatMap(({ start }) => [start, start - 1]));
  return facts.filter((fact) => {
    if (fact.kind !== "quantity") return true;
    if (isIdiom(passage, fact)) return false;
    if (!hasUnit(fact)) return fact.digits !== undefined || !fact.isSupportOnly;
    return !(fact.quote === fact.digits && rangeMarks.has(fact.end));
  });
}
