import { isPartOfIdentifier, parseAmountAt } from "./amounts.ts";
import { parseNumberAt, readGroupedDigits } from "./numbers.ts";
import { getFirstUnit, getTokenText, hasRole, type Token, type TokenizedText } from "./tokens.ts";

/** An hour and its minutes as written, which may yet be a duration or a decimal. */
export interface Clock {
  hour: number;
  minute: number;
  /** The ":" or "." between hour and minutes. */
  mark?: string;
  /** The word after the hour: "Uhr", "h", "часа". */
  oclock?: Token;
  /** True if the minutes are apart from the hour: "quarter past 3", "3 moins dix". */
  hasOffset?: boolean;
  next: number;
}

const CUE_WINDOW_TOKENS = 5;
const DIGITS = /^(\d\d?)(?:(:|\.(?=\d\d$))(\d\d?)(?::\d\d(?:\.\d+)?)?)?$/;

function parseHourAt(source: TokenizedText, index: number): Clock | undefined {
  const token = source.tokens[index];
  if (token?.kind === "digits" && !hasRole(source.tokens[index + 1], "andHalf")) {
    const match = DIGITS.exec(getTokenText(source, token));
    if (!match || readGroupedDigits(source, index)) return undefined;
    return { hour: Number(match[1]), minute: Number(match[3] ?? 0), mark: match[2], next: index + 1 };
  }
  const number = token?.kind === "digits" || token?.word?.number ? parseNumberAt(source, index, false) : undefined;
  const value = number?.values[0] ?? 0;
  return number && { hour: Math.floor(value), minute: (value % 1) * 60, next: number.next };
}

/** The signed minutes that follow an hour: the "30" of "14h30", "y cuarto", "moins dix", "و9 دقائق". */
function parseOffsetAt(source: TokenizedText, { next, oclock }: Clock): [minutes: number, next: number] | undefined {
  const token = source.tokens[next];
  if (token?.word?.clockOffset) return [token.word.clockOffset, next + 1];
  const sign = hasRole(token, "toHour") ? -1 : 1;
  const hasConnector = sign < 0 || hasRole(token, "pastHour");
  const amount = hasConnector || oclock ? parseAmountAt(source, hasConnector ? next + 1 : next) : undefined;
  const { values: [value = 60] = [], digits } = amount?.number ?? {};
  if (!amount || value > 59 || value % 1 || hasRole(source.tokens[amount.next], "oclock")) return undefined;
  // "Las 9 y 11" is two hours, and "à 9h une personne" has no minutes.
  const isBareMinutes = digits ? sign < 0 || (!hasConnector && digits.length === 2) : value >= 5;
  const isMinutes = amount.units[0] ? amount.units[0].name === "minute" : isBareMinutes;
  return isMinutes ? [sign * value, amount.next] : undefined;
}

export function parseClockAt(source: TokenizedText, first: number): Clock | undefined {
  const leadingOffset = source.tokens[first]?.word?.clockOffset;
  const clock = parseHourAt(source, leadingOffset ? first + 1 : first);
  if (!clock) return undefined;
  const after = source.tokens[clock.next];
  const isOclock = hasRole(after, "oclock") && !after?.word?.language.headFinal && after?.suffixEnd === after?.end;
  if (isOclock && !isPartOfIdentifier(source, first)) [clock.oclock, clock.next] = [after, clock.next + 1];
  const [minutes, next] = leadingOffset ? [leadingOffset, clock.next] : (parseOffsetAt(source, clock) ?? [0, 0]);
  if (!next || clock.mark) return clock;
  const hour = minutes >= 0 ? clock.hour : clock.hour - 1 || 12;
  return { ...clock, hour, minute: (minutes + 60) % 60, hasOffset: true, next };
}

/** Whether a clock whose `oclock` is also the unit of hours is a duration: "dure 2h30", but not "à 2h30". */
export function isDuration(source: TokenizedText, first: number, clock: Clock): boolean {
  const { tokens, language } = source;
  const { hour, oclock, next } = clock;
  if (!getFirstUnit(oclock)) return false;
  const [before, after] = [tokens[first - 1], tokens[next]];
  const window = tokens.slice(Math.max(0, first - CUE_WINDOW_TOKENS), first);
  const preceding = window.slice(window.findLastIndex((token) => /^[,.;\n]$/.test(getTokenText(source, token))) + 1);
  // "À 2 heures de Paris" is a distance, and the "à" of "2 à 3 heures" joins a range.
  if (hour > 23 || (hour < 5 && hasRole(after, "of"))) return true;
  const endsRange = hasRole(before, "to") && tokens[first - 2]?.kind === "digits";
  if (hasRole(before, "at") || (hasRole(before, "beforeHour") && !endsRange)) return false;
  const hasSpanCue = preceding.some((cue) => hasRole(cue, "span") && (cue === before || !hasRole(cue, "later")));
  if (hasSpanCue || hasRole(after, "early") || getFirstUnit(tokens[next - 1])?.name === "minute") return true;
  // With no cue, "02h" and "7h30" are times and "2h30" is a duration.
  if (getTokenText(source, tokens[first]).startsWith("0") && !clock.mark) return false;
  if (clock.hasOffset) return hour < 5;
  if (hasRole(after, "of") || hasRole(after, "each")) return true;
  const isLetter = getTokenText(source, oclock) === "h";
  const hasLimitCue = hasRole(before, "deadline") || hasRole(before, "between");
  if ((language ?? source.localeLanguage).hourLetter) return hour < (isLetter || hasLimitCue ? 7 : 13);
  const mayClose = endsRange || isLetter || preceding.some((cue) => hasRole(cue, "open"));
  return !(hour > 12 && hasRole(before, "to") && mayClose && language?.code !== "en");
}
