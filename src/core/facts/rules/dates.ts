import { formatEpochDay, getWeekdayIndex, resolveEpochDay, toCalendarDate } from "../../values/calendar.ts";
import type { CalendarDate, Fact } from "../../values/fact.ts";
import type { Word } from "../../values/lexicon.ts";
import { resolveDate } from "../../values/relative-date.ts";
import { DAY_SECONDS } from "../../values/units.ts";
import type { EvidenceIndex } from "../evidence-index.ts";
import { EVERY_DAY } from "../hours.ts";
import { getDateKey, listAmounts, listDates, parseShortDates } from "../source.ts";
import { listDifferences } from "./arithmetic.ts";
import { listEvidenceFacts, listRecentFacts, listValues } from "./operands.ts";
import { isPeriod } from "./quantities.ts";
import { defineRules, hasCue, listSentenceFacts, type Rule, type RuleContext } from "./rule.ts";

type Context = RuleContext<"date">;

/** With more dates than this, their combinations would match almost any day. */
const MAX_OPERANDS = 4;
const DAYS_PER_UNIT: Record<string, number> = { day: 1, night: 1, week: 7, month: 30.44, year: 365.25, age: 365.25 };

/** The distinct epoch days of `facts`, or none if they are too many. */
function listDays({ evidence }: RuleContext, facts: Fact[], maxCount = MAX_OPERANDS): number[] {
  const dates = listDates(facts).filter(({ day }) => day);
  const days = new Set(dates.map((date) => evidence.resolveDay(date)));
  return days.size <= maxCount ? [...days] : [];
}

function hasDate({ year, month, day }: CalendarDate, evidence: EvidenceIndex): boolean {
  const isYearPlausible = (): boolean =>
    toCalendarDate(evidence.resolveDay({ month, day })).year === year || evidence.hasText(`\\b${year}\\b`);
  const known = listDates(evidence.findFacts("date", getDateKey({ month, day }), day ? 0 : 31));
  const isSameYear = (other: CalendarDate): boolean => !year || (other.year ? other.year === year : isYearPlausible());
  if (known.some((other) => other.month === month && isSameYear(other))) return true;
  return !day && evidence.hasWord((word) => word.month === month && !word.isAbbreviation) && isYearPlausible();
}

/** Whether the weekday or "tomorrow" beside a date contradicts the calendar. A weekday may instead match the evidence. */
function contradictsCalendar(date: CalendarDate, { claim: { weekday, daysFromToday }, evidence }: Context): boolean {
  if (!date.day || (weekday ?? daysFromToday) === undefined) return false;
  const facts = evidence.findFacts("date", getDateKey(date));
  const year = date.year ?? listDates(facts).find((other) => other.year)?.year;
  const daysAhead = resolveEpochDay({ ...date, year }, evidence.today) - evidence.today;
  if (daysFromToday !== undefined && Math.abs(daysAhead) <= 7 && daysAhead !== daysFromToday) return true;
  // Far from today, a date with no year may be of any year.
  if (!weekday || (!year && (daysAhead < -7 || daysAhead > 60))) return false;
  const isCopied = facts.some((fact) => "weekday" in fact && fact.weekday === weekday);
  return !isCopied && weekday !== 1 << getWeekdayIndex(evidence.today + daysAhead);
}

/** Today, or a day that the conversation names by "tomorrow" or by its weekday. */
function isRelativeDay({ value, claim, evidence }: Context): boolean {
  const daysAhead = value - evidence.today;
  const bit = daysAhead > 0 && daysAhead <= 14 ? 1 << getWeekdayIndex(value) : 0;
  const isNamed = ({ daysFromToday, weekdayMask = 0, isAbbreviation }: Word): unknown =>
    daysFromToday === daysAhead || (!isAbbreviation && weekdayMask !== EVERY_DAY && weekdayMask & bit);
  if (daysAhead === 0 || claim.daysFromToday === daysAhead || evidence.hasWord(isNamed, evidence.messages)) return true;
  // "Cuma (8 Ocak)" only states the next Friday's date. If the sources have a date that week, it is more likely wrong.
  const week = Array.from({ length: 15 }, (_, index) => toCalendarDate(evidence.today + index - 7));
  return daysAhead > 0 && daysAhead <= (claim.weekday ? 7 : 1) && !week.some((date) => hasDate(date, evidence));
}

/** Timetables mark an arrival on the next day as "03:00+1". */
function isNextDay(context: Context): boolean {
  const { evidence, neighbours, value } = context;
  const [isCued, hasTime] = [
    hasCue(context, "nextDay", 20),
    listSentenceFacts(context).some(({ kind }) => kind === "time"),
  ];
  if (!isCued && !evidence.hasRole("nextDay") && !(hasTime && evidence.hasText(":\\d\\d ?\\(?\\+1\\b"))) return false;
  const stated = [...listRecentFacts(context), ...neighbours];
  const known = isCued || listDates(stated).length === 0 ? listEvidenceFacts(context, "date") : [];
  return listDays(context, [...stated, ...known], Infinity).includes(value - 1);
}

/** A date plus a period: "in 14 days", a return deadline, or the last day to cancel. */
function isOffsetFromDate(context: Context): boolean {
  const { evidence, value: day } = context;
  const stated = [...(evidence.messages.at(-1)?.facts.slice(-MAX_OPERANDS) ?? []), ...listSentenceFacts(context)];
  const starts = [...listDays(context, stated), ...listDays(context, listEvidenceFacts(context, "date"))];
  const terms = [...listEvidenceFacts(context, "duration", DAY_SECONDS / 2), ...listEvidenceFacts(context, "months")];
  const notices = hasCue(context, "deadline", 4) && evidence.hasRole("early") ? listValues(terms, "duration") : [];
  if (notices.some((seconds) => starts.includes(day + Math.round(seconds / DAY_SECONDS)))) return true;
  // An unstated period under 10 days would match a slightly wrong date.
  const longTerms = listAmounts(terms).filter(({ value, unit }) => value >= 10 || !unit?.name.endsWith("day"));
  const periods = [...listAmounts(stated), ...longTerms].filter(({ unit }) => isPeriod(unit));
  const offsets = periods.map(({ value, unit }) => `+${value} ${unit?.name}s`);
  const end = formatEpochDay(day);
  const isStart = (start: string): boolean => offsets.some((offset) => resolveDate(offset, start) === end);
  return [evidence.today, ...starts].map(formatEpochDay).some(isStart);
}

/** The time between two dates, or between today and a date. */
function isDateSpan(context: RuleContext<"quantity">): boolean {
  const { value, unit, claim, neighbours, evidence } = context;
  const length = DAYS_PER_UNIT[unit?.name ?? ""];
  if (!length) return false;
  // Months differ in length, and an age is rounded down.
  const error = length === 1 ? 0 : claim.isApproximate || unit?.name === "age" ? length / 2 : length > 7 ? 2 : 0;
  const span = (unit?.name === "age" ? value + 0.5 : value) * length;
  return [[...listRecentFacts(context), ...neighbours], listEvidenceFacts(context, "date")]
    .flatMap((facts) => listDifferences([evidence.today, ...listDays(context, facts)]))
    .some((dayCount) => dayCount > 0 && Math.abs(dayCount - span) <= error);
}

export const DATE_RULES: Rule[] = [
  ...defineRules(["date"], "unsupported", {
    "wrong-weekday": (context) => context.claim.interpretations.every((date) => contradictsCalendar(date, context)),
  }),
  ...defineRules(["date"], "supported", { "same-date": ({ date, evidence }) => date && hasDate(date, evidence) }),
  ...defineRules(["quantity", "time"], "supported", {
    // "17.11" and "12/11" are parsed as numbers or times.
    "short-date": ({ claim, reply, sentence, evidence }) => {
      const dates = parseShortDates({ ...reply, tokens: sentence }, evidence.locale);
      const covering = dates.filter(({ start, end }) => start <= claim.start && claim.end <= end);
      return listDates(covering).some((date) => hasDate(date, evidence));
    },
  }),
  ...defineRules(["date"], "derived", {
    "relative-day": isRelativeDay,
    // The day must fall in the last month or the next two.
    "day-of-month": ({ value, date, evidence }) =>
      Math.abs(value - evidence.today - 15) <= 46 && evidence.hasValue("dayOfMonth", date?.day ?? 0),
    "next-day": isNextDay,
    "date-offset": isOffsetFromDate,
  }),
  ...defineRules(["quantity"], "derived", { "date-span": isDateSpan }),
];
