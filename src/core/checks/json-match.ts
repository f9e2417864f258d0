// Compares an expected value from a suite, where every scalar is text, with JSON from a response.
import type { Anchor } from "../cases/anchor.ts";
import { isRecord } from "../json.ts";
import { foldText } from "../text.ts";
import type { Fact } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";
import { hasUnit, isSameValue, parseSingleValue } from "./same-value.ts";

export interface JsonMismatch {
  path: string[];
  actual: unknown;
}

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$/;
const TIME_WITH_SECONDS = /^(\d\d:\d\d):00$/;

/** A timestamp's date and time. UTC is converted to the suite's zone, except midnight, which stands for a whole day. */
function splitTimestamp(text: string, timezone: string): string[] | undefined {
  const [, date, time, offset] = TIMESTAMP.exec(text) ?? [];
  if (!date || !time) return undefined;
  const epochMs = Date.parse(text);
  if (offset !== "Z" || time === "00:00" || Number.isNaN(epochMs)) return [date, time];
  const local = Temporal.Instant.fromEpochMilliseconds(epochMs).toZonedDateTimeISO(timezone).toString();
  return [local.slice(0, 10), local.slice(11, 16)];
}

/** The values that make up `text`: one, or a date with a time. Empty for any other text. */
function listValues(text: string, { locale, timezone }: Anchor): Fact[] {
  const pieces = splitTimestamp(text, timezone) ?? [text.replace(TIME_WITH_SECONDS, "$1")];
  const values = pieces.flatMap((piece) => parseSingleValue(piece, locale) ?? []);
  if (values.length > 0 || text.length > 60) return values;
  const { facts } = parsePassage(text, locale);
  return facts
    .map(({ kind }) => kind)
    .sort()
    .join() === "date,time"
    ? facts
    : [];
}

function isSameField(expected: Fact, actual: Fact): boolean {
  // A program reads "2:30" as the morning.
  if (actual.kind === "time") return isSameValue(expected, { ...actual, minutes: actual.minutes.slice(0, 1) });
  // A field often holds a bare number, with its unit in its key.
  const isBare = actual.kind === "quantity" && expected.kind === "quantity" && !hasUnit(actual);
  return isBare ? isSameValue(actual, expected) : isSameValue(expected, actual);
}

function isSameScalar(expected: string, actual: unknown, anchor: Anchor): boolean {
  if (actual === undefined || (typeof actual === "object" && actual !== null)) return false;
  const text = String(actual).trim();
  if (expected.trim() === text || (foldText(text) !== "" && foldText(expected) === foldText(text))) return true;
  // JSON's decimal point does not depend on the locale.
  const actualValues = listValues(text, typeof actual === "number" ? { ...anchor, locale: "en" } : anchor);
  const expectedValues = listValues(expected.trim(), anchor);
  return (
    expectedValues.length > 0 &&
    expectedValues.every((value) => actualValues.some((other) => isSameField(value, other)))
  );
}

/** Each expected item needs an item of its own, in any order. */
function hasSameItems(expected: unknown[], actual: unknown[], anchor: Anchor): boolean {
  if (expected.length !== actual.length) return false;
  const unmatched = [...actual];
  return expected.every((item) => {
    const index = unmatched.findIndex((candidate) => !findJsonMismatch(item, candidate, anchor));
    return index >= 0 && unmatched.splice(index, 1).length > 0;
  });
}

/** The first place where `actual` differs from `expected`. An object may have more keys than are expected. */
export function findJsonMismatch(expected: unknown, actual: unknown, anchor: Anchor): JsonMismatch | undefined {
  if (isRecord(expected) && isRecord(actual)) {
    for (const [key, value] of Object.entries(expected)) {
      const mismatch = findJsonMismatch(value, Object.hasOwn(actual, key) ? actual[key] : undefined, anchor);
      if (mismatch) return { ...mismatch, path: [key, ...mismatch.path] };
    }
    return undefined;
  }
  const isMatch = Array.isArray(actual)
    ? hasSameItems([expected].flat(), actual, anchor)
    : typeof expected === "string" && isSameScalar(expected, actual, anchor);
  return isMatch ? undefined : { path: [], actual };
}
