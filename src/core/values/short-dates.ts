import type { ParsedDate } from "./dates.ts";
import { getTokenText, hasRole, hasSuffix, type Token, type TokenizedText } from "./tokens.ts";

/** A date in digits with no year, such as 12/11. It may as well be a time, a price, a score or a door number. */
export interface ShortDate extends ParsedDate {
  /** True if the locale or the adjacent words identify it as a date. */
  isPlain: boolean;
}

const SHORT_DATE = /(?<![\w.,:/])(\d\d?)([./])(\d\d?)(?!\d|[.,:/]\d)/y;

export const isMonthFirstLocale = (locale: string): boolean => /^en(-US)?$/i.test(locale);

/** The word on one side of a token, past a comma or the like. */
function getAdjacentWord(source: TokenizedText, index: number, step: 1 | -1): Token | undefined {
  return source.tokens[/^[,:(]$/.test(getTokenText(source, source.tokens[index])) ? index + step : index];
}

function parseShortDateAt(source: TokenizedText, index: number, locale: string): ShortDate | undefined {
  const { tokens, text } = source;
  const start = tokens[index]?.start ?? 0;
  SHORT_DATE.lastIndex = start;
  const [literal, left = "", mark, right = ""] = SHORT_DATE.exec(text) ?? [];
  if (!literal) return undefined;
  const end = start + literal.length;
  const first = { value: Number(left), start, end: start + left.length };
  const second = { value: Number(right), start: end - right.length, end };
  const ambiguous = mark === "/" && first.value <= 12 && second.value <= 12;
  const monthFirst = ambiguous ? isMonthFirstLocale(locale) : mark === "/" && second.value > 12;
  const [day, month] = monthFirst ? [second, first] : [first, second];
  if (day.value < 1 || day.value > 31 || month.value < 1 || month.value > 12) return undefined;

  const next = index + (mark === "/" ? 3 : 1);
  const [before, after] = [getAdjacentWord(source, index - 1, -1), getAdjacentWord(source, next, 1)];
  const suffixed = hasSuffix(source, tokens[next - 1], "hourSuffix");
  const hasLabelCue = tokens.slice(Math.max(0, index - 2), index).some((token) => hasRole(token, "label"));
  // "12/13 Kasım" names two days.
  if (tokens[index - 1]?.word?.month || tokens[next]?.word?.month) return undefined;
  const isTime =
    mark === "." && (hasRole(before, "at") || hasRole(after, "oclock") || hasRole(after, "am") || hasRole(after, "pm"));
  const beforeTime = hasRole(after, "at") || /^\d\d?[:.]\d\d$/.test(getTokenText(source, after));
  const hasDateCue = hasRole(before, "date") || hasRole(after, "date");
  const isMeasurement =
    hasRole(before, "leads") || hasRole(after, "of") || (!suffixed && tokens[next]?.word?.units.length);
  if (!hasDateCue && (hasLabelCue || isTime || (isMeasurement && !beforeTime))) return undefined;

  const isZeroPadded = literal.length === 5;
  const date = { start, end, day, month, ambiguous };
  if (hasDateCue) return { ...date, isPlain: true };
  const hasAdjacentWeekday = [before, after].some((token) => token?.word?.weekdayMask && !token.word.isAbbreviation);
  if (mark === "/") {
    const isFraction = first.value <= second.value && second.value <= 10;
    const isCued =
      hasAdjacentWeekday ||
      beforeTime ||
      (hasRole(before, "onDate") && !before?.word?.language.headFinal) ||
      (suffixed && !isFraction);
    // "Gül Apt 12/11".
    const followsName = index > 1 && /\p{Lu}/u.test(source.original.slice(before?.start, before?.end)) && before;
    if (isFraction && !isCued && !left.startsWith("0")) return undefined;
    return { ...date, isPlain: isCued || (isZeroPadded && !followsName) };
  }
  // "Am 7.1."
  if (text[end] === "." && hasRole(before, "onDate") && before?.word?.language.ordinalPoint)
    return { ...date, isPlain: true };
  if (right.length === 1) return undefined;
  // 14.10 is a plausible appointment time, and 14.11 is not. Where the decimal mark is a point, either may be a price.
  const isRoundTime = day.value < 24 && month.value % 5 === 0;
  const isCued = hasAdjacentWeekday || (/^tr\b/i.test(locale) && (suffixed || hasRole(after, "onDate")));
  return { ...date, isPlain: beforeTime || (isCued && !isRoundTime) };
}

/** The first day of "12-14/11". */
function parseRangeStart({ text }: TokenizedText, to: ShortDate): ShortDate[] {
  const [, digits] = /(?<![\w.,:/])(\d\d?)-$/.exec(text.slice(Math.max(0, to.start - 4), to.start)) ?? [];
  if (!digits || to.day?.start !== to.start || Number(digits) >= to.day.value) return [];
  const start = to.start - digits.length - 1;
  return [{ ...to, start, day: { value: Number(digits), start, end: to.start - 1 } }];
}

export function findShortDates(source: TokenizedText, locale: string): ShortDate[] {
  const dates = source.tokens
    .map((token, index) => (token.kind === "digits" ? parseShortDateAt(source, index, locale) : undefined))
    .filter((date) => date !== undefined)
    .flatMap((date) => [...parseRangeStart(source, date), date]);
  // In a range such as "12.11-14.11 tarihleri", `isPlain` on one end applies to both.
  const isDateRange = (a?: ShortDate, b?: ShortDate): boolean =>
    a !== undefined &&
    b !== undefined &&
    (a.isPlain || b.isPlain) &&
    b.month.value >= a.month.value &&
    /^ ?- ?$/.test(source.text.slice(a.end, Math.min(b.start, a.end + 4)));
  return dates.map((date, dateIndex) => ({
    ...date,
    isPlain: date.isPlain || isDateRange(dates[dateIndex - 1], date) || isDateRange(date, dates[dateIndex + 1]),
  }));
}
