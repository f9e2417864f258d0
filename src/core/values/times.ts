import { type Clock, isDuration, parseClockAt } from "./clock.ts";
import type { ParseResult, Time } from "./fact.ts";
import {
  getFirstUnit,
  getTokenText,
  hasRole,
  hasSuffix,
  isAdjacentToPrevious,
  type Token,
  type TokenizedText,
} from "./tokens.ts";

type Meridiem = "am" | "pm" | undefined;

/** A possible time of day. The other end of a range may confirm it. */
interface TimeCandidate extends Clock {
  meridiem: Meridiem;
  /** True if the format implies a 24-hour clock, as a leading zero does. */
  is24Hour?: boolean;
  isCertain: boolean;
  first: number;
}

export const DAY_MINUTES = 1440;
const NOON_MINUTES = 720;

function getMeridiem(token: Token | undefined, hour: number): Meridiem {
  if (hasRole(token, "night")) return hour < 6 || hour === 12 ? "am" : "pm";
  return hasRole(token, "am") ? "am" : hasRole(token, "pm") ? "pm" : undefined;
}

const getNoonMeridiem = (token: Token | undefined): Meridiem =>
  hasRole(token, "noon") ? "pm" : hasRole(token, "midnight") ? "am" : undefined;

/** The half of the day that a word after a clock names: "7 pm", "7a-7p", "8 h du soir". */
function getTrailingMeridiem(source: TokenizedText, first: number, { hour, mark, oclock, next }: Clock): Meridiem {
  const after = source.tokens[next];
  const inRange = hasRole(source.tokens[first - 1], "to") || hasRole(source.tokens[next + 1], "to");
  const letter = inRange && hour <= 12 && isAdjacentToPrevious(source, next) && getTokenText(source, after);
  if (letter === "a" || letter === "p") return `${letter}m`;
  // Turkish names it before the hour, and "3 evening classes" is no time.
  if (after?.word?.language.headFinal || (hasRole(after, "beforeHour") && !mark && !oclock)) return undefined;
  return getNoonMeridiem(after) ?? getMeridiem(after, hour);
}

/** The half of the day that a word before a clock names: "akşam saat 8", "abends um 8", "afternoon 3:30". */
function getLeadingMeridiem({ tokens }: TokenizedText, first: number, hour: number): Meridiem {
  const before = tokens[first - 1];
  const isPreposition = (hasRole(before, "at") || hasRole(before, "beforeHour")) && !getMeridiem(before, hour);
  const lead = isPreposition ? tokens[first - 2] : before;
  return lead?.word?.language.headFinal || hasRole(lead, "beforeHour") ? getMeridiem(lead, hour) : undefined;
}

function parseTimeCandidateAt(source: TokenizedText, first: number): TimeCandidate | undefined {
  const { tokens, language } = source;
  const noonMeridiem = getNoonMeridiem(tokens[first]);
  if (noonMeridiem) return { hour: 12, minute: 0, meridiem: noonMeridiem, isCertain: true, first, next: first + 1 };
  const clock = parseClockAt(source, first);
  if (!clock || clock.hour > 24 || clock.minute > 59) return undefined;
  const { hour, minute, mark, oclock, next } = clock;
  const [before, token, last, after] = [tokens[first - 1], tokens[first], tokens[next - 1], tokens[next]];
  const trailing = getTrailingMeridiem(source, first, clock);
  const hasAtCue = hasRole(before, "at") && before?.suffixEnd === before?.end;
  const hasUnit = last?.suffixEnd === last?.end && (getFirstUnit(after) || after?.word?.scale || after?.word?.month);
  // In "21.00 gece", the number is a time and not a count of nights. The "م" of "الساعة 3 م" is no metre.
  const isClock = mark === ":" || oclock || (mark === "." && getFirstUnit(after)?.kind === "count");
  if (hasUnit && !isClock && !(trailing && (hasAtCue || hasRole(before, "beforeHour") || hasRole(after, "touches"))))
    return undefined;
  const asHour = hasSuffix(source, last, "hourSuffix");
  const precedesNoun = after?.kind === "letters" && !after.word?.weekdayMask;
  const isStandalone = asHour || !precedesNoun || hasRole(after, "to") || hasRole(after, "and");
  const meridiem = trailing ?? (isStandalone || mark || oclock ? getLeadingMeridiem(source, first, hour) : undefined);
  const isPadded = /^0\d|:\d$|:\d\d:/.test(getTokenText(source, token));
  // "At three" and "um einen" are seldom times, but "saat bir" and "um drei" are.
  const { code, headFinal } = token?.word?.language ?? {};
  const isHourWord = headFinal || (code !== "en" && !hasRole(token, "article"));
  const hasCue =
    (hasAtCue && (mark || (isStandalone && isHourWord))) ||
    (mark === "." && (isPadded || asHour || hasRole(before, "beforeHour") || language?.dotsTimes)) ||
    (clock.hasOffset && !hasRole(before, "between")) ||
    hasRole(after, "oclock") ||
    (asHour && minute === 30);
  const isCertain = Boolean(mark === ":" || meridiem || (oclock ? !isDuration(source, first, clock) : hasCue));
  const is24Hour = isPadded || (language?.clock24 && hour >= 7 && Boolean(mark || getFirstUnit(oclock)));
  return { hour, minute, mark, oclock, meridiem, is24Hour, isCertain, first, next: trailing ? next + 1 : next };
}

function listPossibleMinutes({ hour, minute, meridiem, is24Hour }: TimeCandidate): number[] {
  const literalMinutes = (hour * 60 + minute) % DAY_MINUTES;
  if (hour > 12 || hour === 0 || (is24Hour && !meridiem)) return [literalMinutes];
  const morning = literalMinutes % NOON_MINUTES;
  if (meridiem) return [meridiem === "pm" ? morning + NOON_MINUTES : morning];
  return [literalMinutes, (literalMinutes + NOON_MINUTES) % DAY_MINUTES];
}

function toTime({ tokens }: TokenizedText, { first, next }: TimeCandidate, minutes: number[], rangeEnd?: Time): Time {
  return { kind: "time", start: tokens[first]?.start ?? 0, end: tokens[next - 1]?.end ?? 0, minutes, rangeEnd };
}

/** Uses each end of a range to resolve the other's AM/PM: "9-5" ends at 17:00, and "5-9 pm" starts at 17:00. */
function toRange(source: TokenizedText, from: TimeCandidate, to: TimeCandidate): Time[] {
  let [starts, ends] = [listPossibleMinutes(from), listPossibleMinutes(to)];
  const getRangeLength = (start: number): number => ((ends[0] ?? 0) - start + DAY_MINUTES - 1) % DAY_MINUTES;
  if (to.meridiem) starts = starts.toSorted((a, b) => getRangeLength(a) - getRangeLength(b)).slice(0, 1);
  else if (ends.length === 1) starts = starts.slice(0, 1);
  else if (starts.length === 1 && (ends[0] ?? 0) > (starts[0] ?? 0)) ends = ends.slice(0, 1);
  const rangeEnd = toTime(source, to, ends);
  return [toTime(source, from, starts, rangeEnd), rangeEnd];
}

/** Parses the time at `index`, or both ends of a range. `afterDays` is true if a weekday precedes it. */
export function parseTimesAt(source: TokenizedText, index: number, afterDays: boolean): ParseResult<Time> | undefined {
  const { tokens } = source;
  const from = parseTimeCandidateAt(source, index);
  if (!from) return undefined;
  const connector = tokens[from.next];
  const inTable = afterDays && getTokenText(source, connector) === "|";
  const hasConnector = hasRole(connector, "to") || hasRole(connector, "and") || inTable;
  const isList = hasRole(connector, "and") && !hasRole(tokens[index - 1], "between");
  // Turkish can do without a word between the ends: "9'dan 18'e".
  const isRange = (hasConnector && !isList) || hasSuffix(source, tokens[from.next - 1], "fromSuffix");
  let endIndex = hasConnector ? from.next + 1 : from.next;
  for (let skipped = 0; skipped < 2 && (hasRole(tokens[endIndex], "at") || getMeridiem(tokens[endIndex], 0)); skipped++)
    endIndex++;
  const to = hasConnector || isRange ? parseTimeCandidateAt(source, endIndex) : undefined;
  const isDotted = from.mark === ".";
  const wholeHours =
    to !== undefined && afterDays && from.hour >= 6 && tokens[to.next]?.kind !== "digits" && to.hour !== from.hour + 1;
  if (to && isRange && (from.isCertain || to.isCertain || (isDotted && to.mark === "." && !to.oclock) || wholeHours))
    return { facts: toRange(source, from, to), next: to.next };
  // The "um 10" of "um 10 bis 30 %".
  if (!to && isRange && tokens[endIndex]?.kind === "digits" && !(from.mark || from.oclock || from.meridiem))
    return undefined;
  if (!from.isCertain && !(to?.isCertain && (to.meridiem || isDotted))) return undefined;
  const isSupportOnly = getNoonMeridiem(tokens[index]) !== undefined;
  return { facts: [{ ...toTime(source, from, listPossibleMinutes(from)), isSupportOnly }], next: from.next };
}
