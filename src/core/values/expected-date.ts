import { FUTURE_BIAS_DAYS, formatEpochDay, resolveEpochDay, toCalendarDate, toEpochDay } from "./calendar.ts";
import { findDates } from "./dates.ts";
import { resolveDate } from "./relative-date.ts";

/** The ISO date that an offset or a literal date means; undefined if it is neither. */
export function resolveExpectedDate(expression: string, today: string, locale: string): string | undefined {
  const byOffset = resolveDate(expression, today);
  if (byOffset) return byOffset;
  const [date, secondDate] = findDates(expression, locale);
  if (!date?.day || secondDate) return undefined;
  const parts = { year: date.year?.value, month: date.month.value, day: date.day.value };
  const day = resolveEpochDay(parts, toEpochDay(today) + FUTURE_BIAS_DAYS);
  return toCalendarDate(day).day === parts.day ? formatEpochDay(day) : undefined;
}

export const validateExpectedDate = (expression: string): string | undefined =>
  /^\s*\{\{.*\}\}\s*$/.test(expression) || resolveExpectedDate(expression, "2028-01-01", "en")
    ? undefined
    : "must be one day: an offset such as +3d or next tue, a {{date +3d}} placeholder, or a date such as 2027-01-05";
