import { type DatePart, type ParsedDate, parseDayAt } from "./dates.ts";
import {
  findTokenIndex,
  getTokenText,
  hasRole,
  hasSuffix,
  isAdjacentToPrevious,
  type Token,
  type TokenizedText,
} from "./tokens.ts";

/**
 * A day of the month that takes its month from a nearby date: "12 Kasım'dan 15'ine", "Friday 28th to Tuesday 2nd
 * December".
 */
export interface MonthlessDay {
  day: DatePart;
  /** If true, it resolves to the first such day on or after that date; otherwise to the last on or before it. */
  isAfterDate: boolean;
}

/** The maximum number of tokens between the day and its date: "12 Kasım'da giriş yapıp 15'inde çıkacağız". */
const MAX_TOKEN_DISTANCE = 8;
/** Unless a range joins them, days further apart than this are more likely something else. */
const MAX_GAP_DAYS = 14;

const isFiller = (source: TokenizedText, token: Token): boolean =>
  token.word?.weekdayMask !== undefined || hasRole(token, "beforeDay") || getTokenText(source, token) === ",";

/** What stands between a number and the date: "to" or the like, "and" or "or", or other words. */
type Connector = "range" | "list" | "none";

function classifyConnector(source: TokenizedText, between: Token[], start: Token | undefined): Connector {
  const [connectorToken, extraToken] = between.filter((token) => !isFiller(source, token));
  if (extraToken) return "none";
  if (connectorToken ? hasRole(connectorToken, "to") : hasSuffix(source, start, "fromSuffix")) return "range";
  return hasRole(connectorToken, "and") || hasRole(connectorToken, "whether") ? "list" : "none";
}

/**
 * Whether the number at `index` is a day of the month. `crossesMonth` is true if it would be in another month than the
 * date.
 */
function isDay(source: TokenizedText, index: number, connector: Connector, crossesMonth: boolean): boolean {
  const { tokens } = source;
  const [before, token] = [tokens[index - 1], tokens[index]];
  const isOrdinal = hasRole(tokens[index + 1], "ordinal");
  const after = tokens[index + (isOrdinal ? 2 : 1)];
  // People also leave out the apostrophe: "15ine".
  const suffixedToken =
    token && after && isAdjacentToPrevious(source, index + 1) && !after.word
      ? { ...token, suffixEnd: after.suffixEnd }
      : token;
  // With no case ending it may be a part of a group: "2'si çocuk".
  if (hasSuffix(source, suffixedToken, "daySuffix"))
    return connector !== "none" || !crossesMonth || hasSuffix(source, suffixedToken, "dayCaseSuffix");
  const hasUnitOrLabel =
    (["label", "am", "pm"] as const).some((role) => hasRole(after, role)) || after?.word?.units.length;
  if (hasUnitOrLabel || hasRole(before, "label") || hasRole(before, "at")) return false;
  if (isOrdinal) return connector !== "none" || after?.kind !== "letters" || after.word !== undefined;
  const isDashed = [index - 1, index + 1].some(
    (dashIndex) =>
      getTokenText(source, tokens[dashIndex]) === "-" &&
      isAdjacentToPrevious(source, dashIndex) &&
      isAdjacentToPrevious(source, dashIndex + 1),
  );
  return (
    connector === "range" &&
    (isDashed || hasSuffix(source, token, "hourSuffix") || before?.word?.weekdayMask !== undefined)
  );
}

function findAdjacentMonthlessDay(
  source: TokenizedText,
  from: number,
  step: 1 | -1,
  adjacentDay: number,
): MonthlessDay | undefined {
  const { tokens } = source;
  const between: Token[] = [];
  let index = from;
  for (let token = tokens[index]; token && token.kind !== "digits"; token = tokens[index]) {
    const namesGroup = token.word?.units[0]?.name === "person";
    if (between.length === MAX_TOKEN_DISTANCE || namesGroup || token.word?.month || (step < 0 && token.kind === "stop"))
      return undefined;
    if (!hasRole(token, "ordinal")) between.push(token);
    index += step;
  }
  const day = parseDayAt(source, index)?.day;
  if (!day) return undefined;
  const connector = classifyConnector(source, between, tokens[step > 0 ? from - 1 : index]);
  const gap = (day.value - adjacentDay) * step;
  const isNear = (gap + 31) % 31 <= MAX_GAP_DAYS || (connector === "range" && gap > 0);
  return isNear && isDay(source, index, connector, gap < 0) ? { day, isAfterDate: step > 0 } : undefined;
}

/**
 * The monthless days on both sides of `dates`, which share a month, nearest first. Adds their offsets to `usedOffsets`.
 */
export function findMonthlessDays(
  source: TokenizedText,
  dates: ParsedDate[],
  usedOffsets: Set<number | undefined>,
): MonthlessDay[] {
  const [first, last] = [dates[0], dates.at(-1)];
  if (!first?.day || !last?.day) return [];
  const scanDirection = (step: 1 | -1, from: number, adjacentDay: number): MonthlessDay[] => {
    const days: MonthlessDay[] = [];
    let monthlessDay = findAdjacentMonthlessDay(source, from, step, adjacentDay);
    while (monthlessDay && !usedOffsets.has(monthlessDay.day.start)) {
      days.push(monthlessDay);
      usedOffsets.add(monthlessDay.day.start);
      const { start, value } = monthlessDay.day;
      monthlessDay = findAdjacentMonthlessDay(source, findTokenIndex(source, start) + step, step, value);
    }
    return days;
  };
  return [
    ...scanDirection(-1, findTokenIndex(source, first.start) - 1, first.day.value),
    ...scanDirection(1, findTokenIndex(source, last.end), last.day.value),
  ];
}
