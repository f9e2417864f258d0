// Days are counted from 1970-01-01, so that date arithmetic is addition.
import { DAY_MS, formatUtcDay } from "../time.ts";
import type { CalendarDate } from "./fact.ts";

/** Added to today when resolving a date with no year, which is more often in the future than in the past. */
export const FUTURE_BIAS_DAYS = 120;

export const toEpochDay = (iso: string): number => Date.parse(iso) / DAY_MS;

export const formatEpochDay = (day: number): string => formatUtcDay(day * DAY_MS);

/** From 0 for Monday. */
export const getWeekdayIndex = (day: number): number => (((day + 3) % 7) + 7) % 7;

export function toCalendarDate(day: number): Required<CalendarDate> {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** The epoch day of a date. With no `year`, the occurrence nearest to `today`. */
export function resolveEpochDay({ year, month, day = 1 }: CalendarDate, today: number): number {
  const toEpochDayInYear = (candidateYear: number): number => Date.UTC(candidateYear, month - 1, day) / DAY_MS;
  if (year) return toEpochDayInYear(year);
  const currentYear = toCalendarDate(today).year;
  return toEpochDayInYear(currentYear + Math.round((today - toEpochDayInYear(currentYear)) / 365));
}
