import { UsageError } from "../errors.ts";

/** In epoch milliseconds. `from` is inclusive, and `to` exclusive. */
export interface TimeSpan {
  from: number;
  to: number;
}

/** The elapsed part of a calendar month in one time zone. */
export interface Period extends TimeSpan {
  month: string;
  isComplete: boolean;
  /** The days that have begun. */
  days: (TimeSpan & { date: string })[];
}

export const MONTH_PATTERN = /^[2-9]\d{3}-(0[1-9]|1[0-2])$/;
export const MONTH_FORMAT = "must be a year and a month, such as 2027-01";

export const getLocalDate = (at: number, timezone: string): Temporal.PlainDate =>
  Temporal.Instant.fromEpochMilliseconds(at).toZonedDateTimeISO(timezone).toPlainDate();

/** `month` defaults to the current one. Throws for a month that has not begun. */
export function getPeriod(month: string | undefined, timezone: string, now: number): Period {
  const currentMonth = getLocalDate(now, timezone).toPlainYearMonth().toString();
  const yearMonth = Temporal.PlainYearMonth.from(month ?? currentMonth);
  if (yearMonth.toString() > currentMonth)
    throw new UsageError(`The month ${month} has not begun in ${timezone}. The latest is ${currentMonth}.`);
  const getStart = (date: Temporal.PlainDate): number => date.toZonedDateTime(timezone).epochMilliseconds;
  const from = getStart(yearMonth.toPlainDate({ day: 1 }));
  const monthEnd = getStart(yearMonth.add({ months: 1 }).toPlainDate({ day: 1 }));
  // `now` itself is included, so that a run which began in this millisecond counts.
  const to = Math.min(monthEnd, now + 1);
  const days = Array.from({ length: yearMonth.daysInMonth }, (_, index) => {
    const date = yearMonth.toPlainDate({ day: index + 1 });
    return { date: date.toString(), from: getStart(date), to: Math.min(to, getStart(date.add({ days: 1 }))) };
  });
  return {
    month: yearMonth.toString(),
    from,
    to,
    isComplete: now >= monthEnd,
    days: days.filter((day) => day.from < to),
  };
}
