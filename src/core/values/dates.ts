import { findShortDates, isMonthFirstLocale } from "./short-dates.ts";
import {
  findTokenIndex,
  getFirstUnit,
  getTokenText,
  hasRole,
  hasSuffix,
  isAdjacentToPrevious,
  type Span,
  type TokenizedText,
  tokenizeText,
} from "./tokens.ts";

export interface DatePart extends Span {
  value: number;
}

/** A date as it is written. Its span leaves out any suffix and weekday. */
export interface ParsedDate extends Span {
  /** Unset in "March 2027". Its span leaves out "th". */
  day?: DatePart;
  month: DatePart;
  year?: DatePart;
  /** The language of the month's name, and whether it is abbreviated. Unset where the month is a number. */
  name?: { language: string; short: boolean };
  /** True if day and month could be swapped, as in 5/1/2027. */
  ambiguous?: boolean;
}

/** Dates that share a month, as in "5-7 Ocak", and the index of the next token. */
interface DateMatch {
  dates: ParsedDate[];
  next: number;
}

const MAX_LISTED_DAYS = 8;
/** Days further apart than this are more likely a number and then a date: "oda 3, 21 Kasım". */
const MAX_COMMA_GAP = 7;
/** A space before a slash stands for the direction mark that Intl puts there in Arabic. */
const NUMERIC =
  /(\d{4})([-.]| ?\/)(\d\d?)\2(\d\d?)(?!\d|[-/.]\d)|(\d\d?)(-|\. ?| ?\/)(\d\d?)\6(\d{4}|\d\d)(?!\d|[/.]\d)/dy;

const expandYear = (year: number): number => (year >= 100 ? year : year + (year < 70 ? 2000 : 1900));

const isValidDate = ({ day, month }: ParsedDate): boolean =>
  month.value >= 1 && month.value <= 12 && (!day || (day.value >= 1 && day.value <= 31));

function parseNumericDate(source: TokenizedText, index: number, locale: string): DateMatch | undefined {
  const start = source.tokens[index]?.start ?? 0;
  NUMERIC.lastIndex = start;
  const match = NUMERIC.exec(source.text);
  if (!match) return undefined;
  const readDatePart = (group: number): DatePart => {
    const [from = 0, to = 0] = match.indices?.[group] ?? [];
    return { value: Number(match[group]), start: from, end: to };
  };
  const end = NUMERIC.lastIndex;
  let date: ParsedDate;
  if (match[1]) date = { start, end, year: readDatePart(1), month: readDatePart(3), day: readDatePart(4) };
  else {
    const [first, second, year] = [readDatePart(5), readDatePart(7), readDatePart(8)];
    // 1.2.10 is a version, and 10-12-14 a list of sizes.
    const separator = match[6] ?? "";
    if (year.value < 100 && !separator.endsWith("/") && (separator !== "." || end - start < 8)) return undefined;
    year.value = expandYear(year.value);
    const ambiguous = separator[0] !== "." && first.value <= 12 && second.value <= 12;
    const monthFirst = ambiguous ? isMonthFirstLocale(locale) : second.value > 12;
    date = { start, end, year, ambiguous, month: monthFirst ? first : second, day: monthFirst ? second : first };
  }
  return isValidDate(date) ? { dates: [date], next: findTokenIndex(source, end) } : undefined;
}

/** "12-14.11.2026". */
function parseNumericRange(source: TokenizedText, index: number, locale: string): DateMatch | undefined {
  const from = getTokenText(source, source.tokens[index + 1]) === "-" ? parseDayAt(source, index) : undefined;
  const match = from && parseNumericDate(source, index + 2, locale);
  const [to] = match?.dates ?? [];
  if (!from || !match || to?.day?.start !== to?.start || !to?.day || to.day.value <= from.day.value) return undefined;
  return { dates: [{ ...to, start: from.day.start, day: from.day }, to], next: match.next };
}

export function parseDayAt(source: TokenizedText, index: number): { day: DatePart; next: number } | undefined {
  const token = source.tokens[index];
  if (!token || hasRole(token, "article")) return undefined;
  const { start, end, word } = token;
  const value =
    token.kind === "digits" && end - start <= 2 ? Number(getTokenText(source, token)) : (word?.ordinal ?? word?.number);
  if (!value || value > 31 || (word?.number && token.suffixEnd > end)) return undefined;
  const following = source.tokens[index + 1];
  const ones = word?.number && value % 10 === 0 ? following?.word?.number : undefined;
  if (following && ones && ones < 10)
    return { day: { value: value + ones, start, end: following.end }, next: index + 2 };
  // The point of "7. Januar" and of "5. bis 7. Januar".
  const { language = source.language } = source.tokens[index + 2]?.word ?? {};
  const hasPoint = source.text[end] === "." && (language?.ordinalPoint || source.text[end + 1] === "-");
  return { day: { value, start, end }, next: index + (hasPoint || hasRole(following, "ordinal") ? 2 : 1) };
}

/** The next day of "12-14", "12 ve 14", "12'den 14" or "12, 14", given the token after the last one. */
function parseNextDay(source: TokenizedText, index: number, last: DatePart): ReturnType<typeof parseDayAt> {
  const { tokens } = source;
  const connector = tokens[index];
  if (hasRole(connector, "to") || hasRole(connector, "and") || hasRole(connector, "whether"))
    return parseDayAt(source, hasRole(tokens[index + 1], "beforeDay") ? index + 2 : index + 1);
  if (hasSuffix(source, tokens[index - 1], "fromSuffix")) return parseDayAt(source, index);
  const isLabelled = hasRole(tokens[index - 2], "label") || hasRole(tokens[index - 2], "at");
  if (getTokenText(source, connector) !== "," || isLabelled) return undefined;
  const found = parseDayAt(source, hasRole(tokens[index + 1], "and") ? index + 2 : index + 1);
  const after = found && tokens[found.next];
  // "On May 5, 12 workers left."
  const precedesNoun = after?.kind === "letters" && !after.word;
  const continuesList =
    found && (hasRole(after, "and") || getTokenText(source, after) === ",") && parseDayAt(source, found.next + 1);
  return found && !precedesNoun && (continuesList || found.day.value - last.value <= MAX_COMMA_GAP) ? found : undefined;
}

/** "12,13 Kasım", whose days are one token. */
function parseUnspacedDays(source: TokenizedText, index: number): DatePart[] {
  const [digits, from] = [getTokenText(source, source.tokens[index]), source.tokens[index]?.start ?? 0];
  if (!/^([1-3]?\d,){1,7}[1-3]?\d$/.test(digits)) return [];
  return Array.from(digits.matchAll(/\d+/g), ({ 0: day, index: offset }) => ({
    value: Number(day),
    start: from + offset,
    end: from + offset + day.length,
  }));
}

function parseDayListAt(source: TokenizedText, index: number): { days: DatePart[]; next: number } {
  const { tokens } = source;
  const days = tokens[index + 1]?.word?.month ? parseUnspacedDays(source, index) : [];
  if (days.length > 0) return { days, next: index + 1 };
  let next = index;
  for (let found = parseDayAt(source, index); found && days.length < MAX_LISTED_DAYS;) {
    const monthFirst = tokens[index - 1]?.word?.month !== undefined || tokens[index - 2]?.word?.month !== undefined;
    const after = tokens[found.next];
    const unit = getFirstUnit(after);
    // In "Your April 27 box", 27 is a day and not a count.
    const isCountNoun = unit?.kind === "count" && unit.name !== "person" && !after?.word?.language.headFinal;
    const isSingular = isCountNoun && after?.suffixEnd === after?.end;
    const isDay = hasRole(after, "at") || (monthFirst && days.length === 0 && (isSingular || hasRole(after, "leads")));
    if ((unit || hasRole(after, "am") || hasRole(after, "pm")) && !isDay) break;
    if (found.day.value <= (days.at(-1)?.value ?? 0)) break;
    days.push(found.day);
    next = found.next;
    found = parseNextDay(source, next, found.day);
  }
  return { days, next };
}

/** A year has two digits only after an apostrophe, or after a hyphen if `isHyphenated`, as in Excel's "12-Nov-26". */
function parseYearAt(source: TokenizedText, from: number, isHyphenated = false): [DatePart, next: number] | undefined {
  const { tokens } = source;
  const mark = getTokenText(source, tokens[from]);
  const index = hasRole(tokens[from], "of") || /^[,/'-]$/.test(mark) ? from + 1 : from;
  const token = tokens[index];
  const digits = getTokenText(source, token);
  const mayBeShort = (mark === "'" || (mark === "-" && isHyphenated)) && isAdjacentToPrevious(source, index);
  const isYear = /^(1\d|20)\d\d$/.test(digits) || (mayBeShort && /^\d\d$/.test(digits));
  if (!token || !isYear || getFirstUnit(tokens[index + 1])?.kind === "money") return undefined;
  return [{ value: expandYear(Number(digits)), start: token.start, end: token.end }, index + 1];
}

/** "2019 yılının Ekim ayında" and "2027 Ocak". */
function parseYearFirstDate(source: TokenizedText, index: number): DateMatch | undefined {
  const { tokens } = source;
  const monthIndex = getFirstUnit(tokens[index + 1])?.name === "year" ? index + 2 : index + 1;
  const { start = 0, end = 0, word } = tokens[monthIndex] ?? {};
  if (!word?.month || word.isAbbreviation || tokens[monthIndex + 1]?.kind === "digits") return undefined;
  const [year] = (tokens[index]?.kind === "digits" && parseYearAt(source, index)) || [];
  const month = { value: word.month, start, end };
  const name = { language: word.language.code, short: false };
  return year && { dates: [{ start: year.start, end, year, month, name }], next: monthIndex + 1 };
}

/** Whether this token joins a day to its month, as in "5th of May", "12-Nov" and "12. Kasım". */
function isMonthConnector(source: TokenizedText, index: number): boolean {
  const { tokens, text } = source;
  const [connector, month, after] = [tokens[index], tokens[index + 1], tokens[index + 2]];
  if (hasRole(connector, "of")) return true;
  if (!connector || !/^[-./]$/.test(getTokenText(source, connector)) || !isAdjacentToPrevious(source, index))
    return false;
  if (connector.kind === "sign") return true;
  // The point may also end a sentence or number a list's item.
  const inList =
    (text.slice(Math.max(0, connector.start - 300), connector.end + 300).match(/^ *\d\d?\. /gm)?.length ?? 0) > 1;
  const startsOwnPhrase =
    after?.word?.units[0]?.name === "month" || hasRole(after, "beforeDay") || parseDayAt(source, index + 2);
  return month?.word?.language.headFinal === true && !inList && !startsOwnPhrase;
}

/** Parses the month name at `index`. A mutated stem may be a common noun: "ocağın 4 gözü", "10-15 aralığı". */
function parseMonthAt(source: TokenizedText, index: number, followsDay: boolean): DatePart | undefined {
  const [token, following] = [source.tokens[index], source.tokens[index + 1]];
  if (!token?.word) return undefined;
  const { start, end, word } = token;
  if (word.month) return { value: word.month, start, end };
  if (!word.mutatedMonth) return undefined;
  const length = word.language.months?.[word.mutatedMonth - 1]?.indexOf(",") ?? 0;
  const isMonth = followsDay
    ? source.text[end - 1] === "a" || source.original[start] !== source.text[start]
    : following !== undefined && following.suffixEnd > following.end;
  return isMonth ? { value: word.mutatedMonth, start, end: start + length } : undefined;
}

function parseNamedDate(source: TokenizedText, index: number): DateMatch | undefined {
  const { tokens } = source;
  const before = parseDayListAt(source, index);
  const monthIndex = before.days.length > 0 && isMonthConnector(source, before.next) ? before.next + 1 : before.next;
  const token = tokens[monthIndex];
  const word = token?.word;
  const month = parseMonthAt(source, monthIndex, monthIndex > index);
  if (!token || !word || !month) return undefined;
  // The "on" of "on May 5" is not the Turkish for ten, and "5 ara" in English text is not a date.
  if (word.isAbbreviation && source.language && word.language !== source.language && word.language.code !== "en")
    return undefined;
  const isCardinalAllowed = !word.isAbbreviation && word.language.code !== "en";
  if (monthIndex > index && tokens[index]?.word?.number && !isCardinalAllowed) return undefined;
  // "The first may be cheaper."
  const isLowerCase = source.original[token.start] === source.text[token.start];
  if (hasRole(token, "common") && isLowerCase && tokens[monthIndex + 1]?.kind === "letters") return undefined;
  const hasPoint = word.isAbbreviation && getTokenText(source, tokens[monthIndex + 1]) === ".";
  const afterMonth = monthIndex + (hasPoint && tokens[monthIndex + 2]?.kind === "digits" ? 2 : 1);
  // "Ocak ayının 7'si".
  const dayFrom = hasRole(tokens[afterMonth], "beforeDay") ? afterMonth + 1 : afterMonth;
  const mayLeadDay = !before.days.length && !word.language.dayFirst && tokens[afterMonth]?.word?.number === undefined;
  const { days, next: yearFrom } = mayLeadDay ? parseDayListAt(source, dayFrom) : { ...before, next: afterMonth };
  const [year, next = yearFrom] = parseYearAt(source, yearFrom, monthIndex > before.next) ?? [];
  if (days.length === 0 && (!year || (word.isAbbreviation && token.suffixEnd > token.end))) return undefined;
  const name = { language: word.language.code, short: word.isAbbreviation };
  const date = { start: tokens[index]?.start ?? 0, end: tokens[next - 1]?.end ?? 0, month, year, name };
  return { dates: days.length > 0 ? days.map((day) => ({ ...date, day })) : [date], next };
}

/** The date that starts at this token, if one does. */
export const parseDateAt = (source: TokenizedText, index: number, locale: string): DateMatch | undefined =>
  (source.tokens[index]?.kind === "digits"
    ? (parseNumericDate(source, index, locale) ?? parseNumericRange(source, index, locale))
    : undefined) ??
  parseNamedDate(source, index) ??
  parseYearFirstDate(source, index);

/** Every date in a text, in any known language. The locale decides what digits such as 5/1/2027 mean. */
export function findDates(text: string, locale: string): ParsedDate[] {
  const source = tokenizeText(text, locale);
  const dates: ParsedDate[] = [];
  for (let index = 0; index < source.tokens.length;) {
    const match = parseDateAt(source, index, locale);
    dates.push(...(match?.dates ?? []));
    index = match?.next ?? index + 1;
  }
  const shortDates = findShortDates(source, locale).filter(({ isPlain }) => isPlain);
  return [...dates, ...shortDates].sort((a, b) => a.start - b.start);
}
