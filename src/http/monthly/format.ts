import type { MonthlyReport } from "../../core/monthly/schema.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { Strings } from "./strings.ts";
import { ENGLISH } from "./strings-en.ts";
import { TURKISH } from "./strings-tr.ts";

export const STRINGS = { en: ENGLISH, tr: TURKISH };

/** A report's strings, with formatters for its language and time zone. Times are ISO timestamps, and days ISO dates. */
export interface Formatter extends Strings {
  formatInteger(count: number): string;
  formatPercent(share: number): string;
  formatLatency(ms: number): string;
  formatDuration(ms: number): string;
  formatMonth(month: string): string;
  formatDays(firstDay: string, lastDay?: string): string;
  formatTime(time: string): string;
}

/** Every component of the report takes these. */
export interface ReportProps {
  report: MonthlyReport;
  text: Formatter;
}

/** The two largest units. */
function formatDuration(ms: number, { units }: Strings): string {
  if (ms > 0 && ms < MINUTE_MS) return `<1\u00a0${units.minute}`;
  const minutes = Math.round(ms / MINUTE_MS);
  const hours = Math.round(minutes / 60);
  const parts: [number, string][] =
    minutes >= 24 * 60
      ? [
          [Math.floor(hours / 24), units.day],
          [hours % 24, units.hour],
        ]
      : [
          [Math.floor(minutes / 60), units.hour],
          [minutes % 60, units.minute],
        ];
  const texts = parts.filter(([amount]) => amount > 0).map((part) => part.join("\u00a0"));
  return texts.join(" ") || `0\u00a0${units.minute}`;
}

export function createFormatter({ lang, timezone }: Pick<MonthlyReport, "lang" | "timezone">): Formatter {
  const strings = STRINGS[lang];
  const { locale } = strings;
  const integer = new Intl.NumberFormat(locale);
  const percent = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 2 });
  const seconds = new Intl.NumberFormat(locale, { maximumSignificantDigits: 2 });
  const month = new Intl.DateTimeFormat(locale, { month: "long", year: "numeric", timeZone: "UTC" });
  const day = new Intl.DateTimeFormat(locale, { day: "numeric", month: "short", timeZone: "UTC" });
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  const time = new Intl.DateTimeFormat(locale, { day: "numeric", month: "short", ...clock, timeZone: timezone });
  return {
    ...strings,
    formatInteger: (count) => integer.format(count),
    formatPercent(share) {
      const rounded = Math.round(share * 1000) / 1000;
      // Only an exact 0 or 1 may read as 0% or 100%.
      const isRoundedToBound = rounded !== share && (rounded === 0 || rounded === 1);
      return percent.format(isRoundedToBound ? Math.min(Math.max(share, 0.0001), 0.9999) : rounded);
    },
    formatLatency: (ms) => `${seconds.format(ms / 1000)}\u00a0${strings.units.second}`,
    formatDuration: (ms) => formatDuration(ms, strings),
    formatMonth: (yearMonth) => month.format(Date.parse(yearMonth)),
    formatDays: (firstDay, lastDay = firstDay) =>
      [...new Set([firstDay, lastDay])].map((date) => day.format(Date.parse(date))).join(" – "),
    formatTime: (timestamp) => time.format(Date.parse(timestamp)),
  };
}
