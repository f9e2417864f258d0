import { resolveEpochDay, toCalendarDate, toEpochDay } from "../values/calendar.ts";
import { type DatePart, findDates, type ParsedDate } from "../values/dates.ts";
import { ZERO_DIGITS } from "../values/languages/cldr.ts";
import { getLanguages } from "../values/languages/index.ts";
import { findMonthlessDays, type MonthlessDay } from "../values/monthless-days.ts";
import { findTokenIndex, type TokenizedText, tokenizeText } from "../values/tokens.ts";
import { applyEdits, isTurkish, type TextEdit } from "./edit.ts";
import { applySuffixHarmony } from "./turkish-suffix.ts";

/** Dates on or after the epoch day `from` shift forward by `days`. */
export interface Shift {
  from: number;
  days: number;
  locale: string;
}

/** The fewest whole weeks that keep a date at least as far ahead of `today` as it was of `writtenDate`. */
export function computeShift(writtenDate: string, today: string, locale: string): Shift {
  const from = toEpochDay(writtenDate);
  return { from, days: Math.max(0, 7 * Math.ceil((toEpochDay(today) - from) / 7)), locale };
}

/** The epoch day of a date, resolved relative to `writtenDay`. Undefined for "March 2027" and "31 February". */
export function resolveLiteralDate({ day, month, year }: ParsedDate, writtenDay: number): number | undefined {
  const epochDay = resolveEpochDay({ year: year?.value, month: month.value, day: day?.value }, writtenDay);
  return toCalendarDate(epochDay).day === day?.value ? epochDay : undefined;
}

export const shiftDay = (day: number, { from, days }: Shift): number => (day >= from ? day + days : day);

/**
 * Prefers the language of `locale`: `findDates` takes "Mar" and "May" as Turkish in a text too short for language
 * detection.
 */
function getMonthNameStyle({ name, month }: ParsedDate, text: string, locale: string): ParsedDate["name"] {
  if (!name || isTurkish(locale)) return name;
  const localeLanguage = getLanguages().find(({ code }) => locale.startsWith(code));
  const index = localeLanguage?.months?.[month.value - 1]
    ?.split(", ")
    .indexOf(text.slice(month.start, month.end).toLowerCase());
  return localeLanguage && index !== undefined && index >= 0
    ? { language: localeLanguage.code, short: index > 0 }
    : name;
}

function formatMonthName(
  month: number,
  { language, short }: NonNullable<ParsedDate["name"]>,
  original: string,
): string {
  const names = getLanguages().find(({ code }) => code === language)?.months?.[month - 1];
  const [full = "", abbreviated = full] = names?.split(", ") ?? [];
  const name = short ? abbreviated : full;
  if (!/\p{Ll}/u.test(original)) return name.toLocaleUpperCase(language);
  return /^\p{Lu}/u.test(original) ? name.charAt(0).toLocaleUpperCase(language) + name.slice(1) : name;
}

/** What follows a day to make it an ordinal, by the language of the month's name. */
const ORDINAL_MARKS: Record<string, RegExp> = { en: /^(st|nd|rd|th)\b/i, fr: /^er\b/i, de: /^\./ };

function getOrdinalSuffix(day: number, language: string): string {
  if (language === "en") return (day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : "") || "th";
  return language === "de" ? "." : language === "fr" && day === 1 ? "er" : "";
}

/** Writes `digits` in the numbering system of `original`, such as Arabic-Indic. */
function localizeDigits(digits: string, original: string): string {
  const first = original.charCodeAt(0);
  const zero = [...ZERO_DIGITS].map((digit) => digit.charCodeAt(0)).find((code) => first >= code && first <= code + 9);
  return zero ? digits.replace(/\d/g, (digit) => String.fromCharCode(zero + Number(digit))) : digits;
}

/** Formats new date parts in the style of the original date. */
interface DateFormatter {
  turkish: boolean;
  formatMonth(value: number): string;
  /** Replaces a day, with its "th", and names its month where one is given. */
  buildDayEdit(part: DatePart, value: number, month: number | undefined): TextEdit;
}

function createDateFormatter(text: string, date: ParsedDate, locale: string): DateFormatter {
  const name = getMonthNameStyle(date, text, locale);
  const getPartText = ({ start, end }: DatePart): string => text.slice(start, end);
  const turkish = name ? name.language === "tr" : isTurkish(locale);
  const language = name?.language ?? "en";
  const monthFirst = date.month.start < (date.day?.start ?? 0);
  const isFixedWidth = !name && [date.month, date.day].every((part) => part && getPartText(part).length === 2);
  const formatDigits = (part: DatePart, value: number): string =>
    localizeDigits(
      String(value).padStart(isFixedWidth || getPartText(part).startsWith("0") ? 2 : 1, "0"),
      getPartText(part),
    );
  const formatMonth = (value: number): string =>
    name ? formatMonthName(value, name, getPartText(date.month)) : formatDigits(date.month, value);

  function buildDayEdit(part: DatePart, value: number, explicitMonth: number | undefined): TextEdit {
    const { start, end } = part;
    const [suffix = ""] = ORDINAL_MARKS[language]?.exec(text.slice(end, end + 3)) ?? [];
    const isWord = /\P{Nd}/u.test(getPartText(part));
    const newSuffix = suffix || isWord || language === "fr" ? getOrdinalSuffix(value, language) : "";
    const number = formatDigits(part, value) + (/[A-Z]/.test(suffix) ? newSuffix.toUpperCase() : newSuffix);
    const isDayOfMonth = /^['’]?s?[ıiuü]/i.test(text.slice(end, end + 3)) && (name !== undefined || part !== date.day);
    const edit = { start, end: end + suffix.length, text: number, turkish, isDayOfMonth };
    if (!explicitMonth) return edit;
    const monthText = formatMonth(explicitMonth);
    // "Şubat'ın 1'ine" and "the 1st of February".
    if (isDayOfMonth) {
      const named = name ? monthText : formatMonthName(explicitMonth, { language: "tr", short: false }, "Ay");
      return { ...edit, text: `${applySuffixHarmony(named, "'ın", edit)} ${value}` };
    }
    if (name && /\bthe $/i.test(text.slice(Math.max(0, start - 5), start)))
      return { ...edit, text: `${number} of ${monthText}` };
    const separator = name
      ? language === "es" && !monthFirst
        ? " de "
        : " "
      : text[monthFirst ? date.month.end : date.month.start - 1];
    return { ...edit, text: (monthFirst ? [monthText, number] : [number, monthText]).join(separator) };
  }
  return { turkish, formatMonth, buildDayEdit };
}

/** The epoch days of `dates`, which share a month, and of `monthlessDays`, in text order. */
function resolveDayParts(
  dates: ParsedDate[],
  monthlessDays: MonthlessDay[],
  writtenDay: number,
): { part: DatePart; epochDay: number }[] {
  const days = dates.flatMap((date) => {
    const epochDay = resolveLiteralDate(date, writtenDay);
    return date.day && epochDay !== undefined ? [{ part: date.day, epochDay }] : [];
  });
  if (days.length < dates.length) return [];
  for (const { day: part, isAfterDate } of monthlessDays) {
    let epochDay = days.at(isAfterDate ? -1 : 0)?.epochDay ?? 0;
    while (toCalendarDate(epochDay).day !== part.value) epochDay += isAfterDate ? 1 : -1;
    days.splice(isAfterDate ? days.length : 0, 0, { part, epochDay });
  }
  return days;
}

/** Rewrites one date, or several that share a month as in "5-7 Ocak", part by part so that its spelling stays. */
function buildDateEdits(text: string, dates: ParsedDate[], monthlessDays: MonthlessDay[], shift: Shift): TextEdit[] {
  const [first] = dates;
  const days = resolveDayParts(dates, monthlessDays, shift.from);
  if (!first?.day || days.every(({ epochDay }) => epochDay < shift.from)) return [];
  const { month, year } = first;
  const formatter = createDateFormatter(text, first, shift.locale);
  const { turkish } = formatter;
  const shifted = days.map(({ part, epochDay }) => ({ part, ...toCalendarDate(shiftDay(epochDay, shift)) }));
  const findDayIndex = (date: ParsedDate | undefined): number => days.findIndex(({ part }) => part === date?.day);
  const monthOwnerIndex = findDayIndex(month.start < first.day.start ? first : dates.at(-1));
  const edits = shifted.map((to, index) => {
    // A range that now crosses a month's end needs both names.
    const inner = shifted[index + Math.sign(monthOwnerIndex - index)];
    return formatter.buildDayEdit(to.part, to.day, inner?.month === to.month ? undefined : to.month);
  });
  edits.push({ ...month, text: formatter.formatMonth(shifted[monthOwnerIndex]?.month ?? 0), turkish });
  if (year && year.end > year.start)
    edits.push({
      ...year,
      text: localizeDigits(
        String(shifted[findDayIndex(dates.at(-1))]?.year).slice(year.start - year.end),
        text.charAt(year.start),
      ),
      turkish,
    });
  return edits;
}

/** The year at the end of "1 Ekim - 5 Ekim 2027" is the year of both. */
function withSharedYear(source: TokenizedText, date: ParsedDate, next: ParsedDate | undefined): ParsedDate {
  const isRange = next && findTokenIndex(source, next.start) - findTokenIndex(source, date.end) <= 1;
  if (date.year || !next?.year || !isRange) return date;
  const value = next.year.value - (date.month.value > next.month.value ? 1 : 0);
  // Its span is empty, as it is not written.
  return { ...date, year: { value, start: date.end, end: date.end } };
}

export function shiftDates(text: string, shift: Shift): string {
  const dates = shift.days === 0 ? [] : findDates(text, shift.locale);
  if (dates.length === 0) return text;
  const source = tokenizeText(text, shift.locale);
  const usedOffsets = new Set(dates.flatMap(({ day, month, year }) => [day?.start, month.start, year?.start]));
  const groups = Map.groupBy(
    dates.map((date, index) => withSharedYear(source, date, dates[index + 1])),
    (date) => date.month.start,
  );
  return applyEdits(
    text,
    [...groups.values()].flatMap((group) =>
      buildDateEdits(text, group, findMonthlessDays(source, group, usedOffsets), shift),
    ),
  );
}
