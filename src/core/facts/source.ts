// Parses one evidence item or message into what the rules look up. Tokens take most of the memory, and are not kept.
import type { CalendarDate, Fact, QuantityInterpretation, Quoted } from "../values/fact.ts";
import { getLanguages } from "../values/languages/index.ts";
import type { Word } from "../values/lexicon.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { findShortDates } from "../values/short-dates.ts";
import { findTokenIndex, hasRole, hasSuffix } from "../values/tokens.ts";
import type { Unit } from "../values/units.ts";
import { type EvidenceRecord, flattenEvidence, type SourceFact } from "./flatten.ts";
import { findHours, type OpeningHours } from "./hours.ts";

export interface Source {
  /** The flattened text, after `normalizeForScan`. */
  text: string;
  facts: SourceFact[];
  /** The normalized values of each kind of contact. */
  contacts: Map<string, string[]>;
  /** The entries of each dimension of `listIndexKeys`, sorted by value. */
  index: Map<string, { value: number; fact: SourceFact }[]>;
  lengths: Set<number>;
  /** The lexicon words that occur. */
  words: Set<Word>;
  /** Distinct opening hours, by their text. */
  hours: Map<string, Quoted<OpeningHours>>;
}

/** Bounds the tokens that are in memory at once. Splits at a line break if it can, or else at a space. */
const CHUNK = /.{1,50000}(?:\n|$)|.{1,50000} |.{1,50000}/gs;
const INSTANT = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)/g;
const MAX_INSTANTS = 200;
const MAX_RECORD_FACTS = 200;
/** A billing period or a card's expiry. */
const YEAR_MONTH = /\b(20\d\d)-(\d\d)\b(?!-)|(?<!\/)\b(\d\d)\/(20\d\d)\b/g;

export function toBaseUnits({ value, unit }: QuantityInterpretation): number {
  const base = value * (unit?.factor ?? 1);
  // `toPrecision` removes floating-point error. It is slow, and an integer has none.
  return !unit || (Number.isInteger(base) && Math.abs(base) < 1e12) ? base : Number(base.toPrecision(12));
}

export const listAmounts = (facts: Fact[]): QuantityInterpretation[] =>
  facts.filter((fact) => fact.kind === "quantity").map((fact) => fact.interpretations[0] as QuantityInterpretation);

export const listDates = (facts: Fact[]): CalendarDate[] =>
  facts.flatMap((fact) => (fact.kind === "date" ? fact.interpretations : []));

export const getUnit = (fact: Fact): Unit | undefined =>
  fact.kind === "quantity" ? fact.interpretations[0]?.unit : undefined;

export const getDateKey = ({ month, day = 0 }: CalendarDate): number => month * 100 + day;

/** A quantity is indexed under "number", under its unit's dimension in base units, and under its `unitlessKind`. */
export function listIndexKeys(fact: Fact): [dimension: string, value: number][] {
  if (fact.kind === "time") return fact.minutes.map((minutes) => ["time", minutes]);
  if (fact.kind === "date") return fact.interpretations.map((date) => ["date", getDateKey(date)]);
  const keys: [string, number][] = [];
  if (fact.kind !== "quantity") return keys;
  for (const { value, unit } of fact.interpretations) {
    keys.push(["number", Math.abs(value)]);
    if (fact.unitlessKind) keys.push([fact.unitlessKind, Math.abs(value)]);
    // A statement gives a payment as a negative amount.
    if (unit) keys.push([unit.dimension, (unit.kind === "money" ? Math.abs(value) : value) * unit.factor]);
  }
  return keys;
}

const NO_SPAN = { start: 0, end: 0, quote: "" };
const createDate = (...interpretations: CalendarDate[]): Quoted => ({ ...NO_SPAN, kind: "date", interpretations });

/** Dates such as "12/11", which are too ambiguous to be facts of a passage. */
export const parseShortDates = (passage: Passage, locale: string): Quoted[] =>
  findShortDates(passage, locale).map(({ start, end, month, day, ambiguous }) => {
    const swapped = ambiguous && day ? [{ month: day.value, day: month.value }] : [];
    return { ...createDate({ month: month.value, day: day?.value }, ...swapped), start, end };
  });

/** Months such as "2026-09", and UTC timestamps in `timezone`. */
function* listImpliedFacts(passage: Passage, timezone: string): Generator<Quoted> {
  for (const [, year, month, monthFirst, yearLast] of passage.text.matchAll(YEAR_MONTH))
    yield createDate({ year: Number(year ?? yearLast), month: Number(month ?? monthFirst) });
  const instants = passage.original.match(INSTANT)?.slice(0, MAX_INSTANTS).map(Date.parse).filter(Number.isFinite);
  for (const ms of instants ?? []) {
    const { year, month, day, hour, minute } = Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timezone);
    yield* [createDate({ year, month, day }), { ...NO_SPAN, kind: "time", minutes: [hour * 60 + minute] }];
  }
}

/** "On the 8th", "her ayın 15'i" and `billingDay: 19`, but not "the 1st floor" or "the 1st of May". */
function isDayOfMonth(passage: Passage, fact: SourceFact): boolean {
  if (fact.kind !== "quantity") return false;
  if (fact.end === 0) return getLanguages().some(({ dayKey }) => dayKey?.test(fact.key ?? ""));
  const [{ tokens }, index] = [passage, findTokenIndex(passage, fact.start)];
  const [before, token, after, next] = [tokens[index - 1], tokens[index], tokens[index + 1], tokens[index + 2]];
  if (hasSuffix(passage, token, "daySuffix")) return before?.word?.units[0]?.name === "month";
  const isNoun = next?.kind === "letters" && (next.word ? hasRole(next, "label") : next.end - next.start > 3);
  return hasRole(before, "beforeDay") && hasRole(after, "ordinal") && !isNoun;
}

/** Stops early, with an incomplete result, once it has more than `maxFactCount` facts. */
export function parseSource(item: unknown, locale: string, timezone: string, maxFactCount: number): Source {
  const { text, fields, numbers, lengths } = flattenEvidence(item);
  const [contacts, index, hours] = [new Map(), new Map(), new Map()];
  const source: Source = { text: "", facts: [], contacts, index, lengths, words: new Set(), hours };
  const addEntry = (dimension: string, value: number, fact: SourceFact): unknown =>
    source.index.getOrInsert(dimension, []).push({ value, fact });

  function addFact(fact: SourceFact, passage: Passage): void {
    if (fact.quote) source.facts.push(fact);
    if ("value" in fact) source.contacts.getOrInsert(fact.kind, []).push(fact.value);
    if (fact.record && fact.record.facts.length < MAX_RECORD_FACTS) fact.record.facts.push(fact);
    const keys = listIndexKeys(fact);
    for (const [dimension, value] of keys) addEntry(dimension, value, fact);
    if (fact.kind === "date") for (const { day = 0 } of fact.interpretations) addEntry("datePart", day, fact);
    const value = keys[0]?.[1] ?? 0;
    if (value >= 1 && value <= 31 && isDayOfMonth(passage, fact)) addEntry("dayOfMonth", value, fact);
  }

  let fieldIndex = 0;
  for (const chunk of text.match(CHUNK) ?? [""]) {
    if (source.facts.length > maxFactCount) break;
    const [offset, passage] = [source.text.length, parsePassage(chunk, locale)];
    const stops: number[] = [];
    for (const { word, kind, end } of passage.tokens) {
      if (word) source.words.add(word);
      if (kind === "stop" && !chunk.endsWith("..", end)) stops.push(end);
    }
    let [stopIndex, sentence]: [number, EvidenceRecord | undefined] = [0, undefined];
    for (const fact of passage.facts as SourceFact[]) {
      while ((fields[fieldIndex]?.end ?? Infinity) <= offset + fact.start) fieldIndex++;
      for (; (stops[stopIndex] ?? Infinity) <= fact.start; sentence = undefined) stopIndex++;
      sentence ??= { names: [chunk.slice(stops[stopIndex - 1], stops[stopIndex])], facts: [] };
      const field = (fields[fieldIndex]?.start ?? Infinity) <= offset + fact.start ? fields[fieldIndex] : undefined;
      fact.record = field?.record ?? sentence;
      fact.key = field?.key;
      // A field such as "11:47" is on the 24-hour clock.
      if (field && fact.kind === "time" && /^\d\d:\d\d$/.test(fact.quote)) fact.minutes = fact.minutes.slice(0, 1);
      addFact(fact, passage);
    }
    const implied = [...parseShortDates(passage, locale), ...listImpliedFacts(passage, timezone)];
    for (const fact of offset ? implied : implied.concat(numbers)) addFact(fact, passage);
    for (const found of findHours(passage)) hours.set(`${found.days} ${found.quote}`, found);
    source.text += passage.text;
  }
  // Ids and phone numbers are looked up as text.
  source.text += numbers.map(({ digits = "" }) => (digits.length > 3 ? `\n${digits}` : "")).join("");
  for (const entries of source.index.values()) entries.sort((a, b) => a.value - b.value);
  return source;
}
