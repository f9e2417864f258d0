import { getWeekdayIndex, resolveEpochDay, toCalendarDate, toEpochDay } from "../values/calendar.ts";
import { resolveExpectedDate } from "../values/expected-date.ts";
import type { DateFact, Quoted } from "../values/fact.ts";
import { type Passage, parsePassage } from "../values/passage.ts";
import { hasRole } from "../values/tokens.ts";
import { type Check, createAssertion, formatQuotedList } from "./check.ts";

/** "On Tuesday", "3 gün sonra" and "05.01" name a day too, where the reply gives no full date. */
function matchesPartialDate({ text, tokens, facts }: Passage, expectedDay: number, today: number): boolean {
  const { month, day } = toCalendarDate(expectedDay);
  const [dd, mm] = [day, month].map((part) => String(part).padStart(2, "0"));
  if (new RegExp(`(?<![\\d./]|saat )(${dd}\\.${mm}|0?${day}/0?${month}|0?${month}/0?${day})(?![./]?\\d)`).test(text))
    return true;
  const daysAhead = expectedDay - today;
  const laterEdges = new Set(
    tokens.filter((token) => hasRole(token, "later")).flatMap(({ start, end }) => [start - 1, end + 1]),
  );
  const periods = facts.flatMap((fact) =>
    fact.kind === "quantity" && (laterEdges.has(fact.start) || laterEdges.has(fact.end)) ? fact.interpretations : [],
  );
  if (periods.some(({ value, unit }) => unit?.dimension === "duration" && value * unit.factor === daysAhead * 86_400))
    return true;
  const nextWeek = tokens.some(({ word }) => word?.daysFromToday === 7);
  const isThatWeek = nextWeek
    ? Math.floor((getWeekdayIndex(today) + daysAhead) / 7) === 1
    : daysAhead >= 0 && daysAhead <= 7;
  return tokens.some(({ word }, index) => {
    const inRange = [-1, 1].some(
      (side) => hasRole(tokens[index + side], "to") && tokens[index + 2 * side]?.word?.weekdayMask,
    );
    return isThatWeek && !word?.isAbbreviation && !inRange && word?.weekdayMask === 1 << getWeekdayIndex(expectedDay);
  });
}

export const checkDate: Check = ({ expect, anchor, reply }) => {
  if (expect.date === undefined) return [];
  const expected = resolveExpectedDate(expect.date, anchor.date, anchor.locale);
  if (!expected) return [{ outcome: "error", expected: expect.date, actual: "this is not a date" }];
  const [expectedDay, today] = [toEpochDay(expected), toEpochDay(anchor.date)];
  const passage = parsePassage(reply.text.normalize(), anchor.locale);
  const dates = passage.facts.filter(
    (fact): fact is Quoted<DateFact> => fact.kind === "date" && fact.interpretations[0]?.day !== undefined,
  );
  const isNamed =
    dates.some(({ interpretations: [day] }) => day && resolveEpochDay(day, expectedDay) === expectedDay) ||
    (dates.every(({ daysFromToday }) => daysFromToday === undefined) &&
      passage.tokens.some(({ word }) => word?.daysFromToday === expectedDay - today && expectedDay - today < 7)) ||
    (dates.length === 0 && matchesPartialDate(passage, expectedDay, today));
  const quotes = [...new Set(dates.slice(0, 5).map(({ quote }) => quote))];
  const actual =
    quotes.length > 0
      ? `the reply names ${formatQuotedList(quotes)}`
      : `the reply ${isNamed ? "names" : "does not name"} that day`;
  return [
    { ...createAssertion(isNamed, `the day ${expected}`, actual), ...(!isNamed && quotes[0] && { quote: quotes[0] }) },
  ];
};
