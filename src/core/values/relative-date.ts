const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const UNITS = { d: "days", w: "weeks", m: "months", y: "years" } as const;

function addWorkdays(from: Temporal.PlainDate, count: number): Temporal.PlainDate {
  let day = from;
  for (let remaining = Math.abs(count); remaining > 0;) {
    day = day.add({ days: Math.sign(count) });
    if (day.dayOfWeek <= 5) remaining -= 1;
  }
  return day;
}

/** The ISO date that "", "+3d", "-2w", "+1m", "+2 workdays" or "next tue" means; undefined for anything else. */
export function resolveDate(offset: string, today: string): string | undefined {
  const from = Temporal.PlainDate.from(today);
  const normalized = offset.trim().toLowerCase();
  if (normalized === "") return today;
  const [, count, unit] = /^([+-]\d{1,3}) ?(workdays?|d|days?|w|weeks?|m|months?|y|years?)$/.exec(normalized) ?? [];
  if (unit?.startsWith("work")) return addWorkdays(from, Number(count)).toString();
  if (unit) return from.add({ [UNITS[unit[0] as keyof typeof UNITS]]: Number(count) }).toString();
  const [, name] = /^next +([a-z]{3,})$/.exec(normalized) ?? [];
  const weekday = name ? WEEKDAYS.findIndex((day) => day.startsWith(name)) + 1 : 0;
  return weekday ? from.add({ days: ((weekday - from.dayOfWeek + 6) % 7) + 1 }).toString() : undefined;
}

export const getWeekdayName = (date: string): string => WEEKDAYS[Temporal.PlainDate.from(date).dayOfWeek - 1] ?? "";

const FORMATS: Record<string, Intl.DateTimeFormatOptions> = {
  long: { day: "numeric", month: "long", year: "numeric" },
  short: { day: "2-digit", month: "2-digit", year: "numeric" },
  weekday: { weekday: "long" },
};

export const DATE_FORMATS = ["iso", ...Object.keys(FORMATS)];

export const formatDate = (date: string, format: string, locale: string): string =>
  format === "iso" ? date : new Date(date).toLocaleDateString(locale, { ...FORMATS[format], timeZone: "UTC" });
