// Reduces a text to one symbol for each relevant token, and matches statements of opening hours on those symbols:
// T a time or range, D weekdays, X "closed" or "except", O "open", w any content word, and the marks "-", ",", ";", ".".
import type { Quoted, Time } from "../values/fact.ts";
import type { Passage } from "../values/passage.ts";
import { hasRole, hasSuffix, type Span, type Token } from "../values/tokens.ts";

/** A time or time range with its weekdays. `days` is a bit mask with Monday as bit 0, and is 0 if none is named. */
export type OpeningHours = Span & { kind: "hours"; days: number; time: Time };

type Item = Span & { symbol: string; days: number; time?: Time };

export const EVERY_DAY = 0b111_1111;
/** Bounds the symbols that one statement looks at. */
const WINDOW_SIZE = 80;
const DAYS = "D(?:[-,]{0,2}D){0,12}(?![-,]{0,2}D)";
const DAY_GROUP = new RegExp(DAYS, "g");
const TIMES = "T(?:,{0,2}T){0,12}";
const GAP = "[^DTX;.]{0,20}";
/** Days lead their times, unless those have days of their own, or the days follow the sentence's first "except". */
const LEADING = `(?<!(?:^|\\.)[^T.]{0,40}X[-,D]{0,30})(?<lead>${DAYS})${GAP}(?!T[wO]{0,3}${DAYS}w{0,3}(?:[,;.]|$))`;
const STATEMENT = new RegExp(
  `${LEADING}${TIMES}|${TIMES}(?:(?!${GAP},${DAYS}[wO]{0,4}T)${GAP}(?<trail>${DAYS})(?!X(?!D)))?`,
  "g",
);

function getWeekdayMask({ text, original }: Passage, { word, start, end }: Token, today?: number): number {
  // "sun" and "wed" are also words.
  if (word?.isAbbreviation && !/\p{Lu}/u.test(original[start] ?? "") && !/[-:]/.test(`${text[end]}${text[start - 1]}`))
    return 0;
  const daysAhead = word?.daysFromToday ?? -1;
  return (
    word?.weekdayMask ?? (today !== undefined && daysAhead >= 0 && daysAhead < 7 ? 1 << ((today + daysAhead) % 7) : 0)
  );
}

function getSymbol({ text, tokens }: Passage, index: number): string {
  const [token, previous] = [tokens[index] as Token, tokens[index - 1]];
  if (token.kind === "letters" && !token.word) return "w";
  // A line of only days heads the next line, and the full stop of "Mon." ends no sentence.
  const isAfterDays = previous?.word?.weekdayMask && /^(\n *\d|\.)/.test(text.slice(token.start, token.start + 4));
  if (token.kind === "stop")
    return isAfterDays && (text[token.start] === "\n" || previous?.word?.isAbbreviation) ? "" : ".";
  // Parentheses with digits hold a separate statement: "7-10:30 (until 11 on weekends)".
  if (text[token.start] === "(" && /^[^)]*\d/.test(text.slice(token.start, token.start + 40)))
    return previous?.word?.weekdayMask ? "" : ".";
  if (hasRole(token, "closed") || hasRole(token, "except")) return "X";
  if (hasRole(token, "open")) return "O";
  if (hasRole(token, "but") || text[token.start] === ";" || text.startsWith(", and on ", token.start)) return ";";
  if (hasRole(token, "to")) return "-";
  if (hasRole(token, "and") || ",|".includes(text[token.start] ?? "")) return ",";
  return hasRole(token, "lookalike") ? "w" : "";
}

function listItems(passage: Passage, today?: number): Item[] {
  const timesByStart = new Map(passage.facts.filter((fact) => fact.kind === "time").map((time) => [time.start, time]));
  const items: Item[] = [];
  for (let index = 0; timesByStart.size > 0 && index < passage.tokens.length; index++) {
    const token = passage.tokens[index] as Token;
    if (token.start < (items.at(-1)?.end ?? 0)) continue;
    const [time, days] = [timesByStart.get(token.start), token.word ? getWeekdayMask(passage, token, today) : 0];
    const symbol = time ? "T" : days ? "D" : getSymbol(passage, index);
    const end = time ? (time.rangeEnd ?? time).end : token.suffixEnd;
    if (symbol) items.push({ start: token.start, end, symbol, days, time });
    // "Pazartesiden cumaya" is a range.
    if (days && hasSuffix(passage, token, "fromSuffix")) items.push({ start: end, end, symbol: "-", days: 0 });
  }
  return items;
}

/** The mask of a group such as "Mon-Thu and Sat". */
function mergeDays(items: Item[]): number {
  if (items.length < 2) return items[0]?.days ?? 0;
  // "Pzt-Çrş-Cum" lists three days.
  const isChain = /-D-/.test(items.map(({ symbol }) => symbol).join(""));
  let mask = 0;
  for (const [index, { days }] of items.entries()) {
    // "Every day, Monday to Friday" and "hafta içi her gün" are both five days.
    if (days !== EVERY_DAY) mask |= days;
    const from = days && !isChain && items[index - 1]?.symbol === "-" ? (items[index - 2]?.days ?? 0) : 0;
    // "Friday to Monday" wraps round the week.
    for (let day = from & -from; day && !(day & days); day = day >= 64 ? 1 : day << 1) mask |= day;
  }
  return mask || EVERY_DAY;
}

/** The hours in a text. `today`, given only for a reply, is 0 for Monday and lets "tomorrow" name a weekday. */
export function findHours(passage: Passage, today?: number): Quoted<OpeningHours>[] {
  const items = listItems(passage, today);
  const symbols = items.map(({ symbol }) => symbol).join("");
  return [...symbols.matchAll(STATEMENT)].flatMap(({ 0: statement, index, groups: { lead = "", trail = "" } = {} }) => {
    const next = index + statement.length;
    const dayItems = lead ? items.slice(index, index + lead.length) : items.slice(next - trail.length, next);
    const preceding = symbols.slice(Math.max(0, index - WINDOW_SIZE), index);
    const before = preceding.slice(preceding.lastIndexOf(".") + 1);
    // Exceptions follow within two sentences. In the evidence, a new subject ends them: "Spa: Tue-Sun 10-21".
    const scope = today === undefined ? /^[^.]*(\.+(?!w)[^.]+){0,2}/ : /^[^.]*(\.+[^.]+){0,2}/;
    const context = before + (scope.exec(symbols.slice(index, next + WINDOW_SIZE))?.[0] ?? "");
    const masks = [...context.matchAll(DAY_GROUP)].map(({ 0: { length }, index: offset }) => {
      const start = index - before.length + offset;
      return mergeDays(items.slice(start, start + length));
    });
    // "Pazar hariç her gün", and evidence that names only its closed days, give hours for the other days.
    const isDaily = /XD|DX/.test(context) && (masks.includes(EVERY_DAY) || (today === undefined && masks.length === 1));
    const named = mergeDays(dayItems) || (isDaily ? EVERY_DAY : 0);
    // A narrower statement nearby is an exception: "daily 9-5, but on Fridays until 8".
    const days = masks.reduce((bits, mask) => ((mask & named) === named ? bits : bits & ~mask), named) || named;
    const isOpening = /^[^.]*O/.test(context);
    return items.slice(index, next).flatMap(({ time, start: timeStart, end: timeEnd }) => {
      const start = Math.min(timeStart, dayItems[0]?.start ?? Infinity);
      const end = Math.max(timeEnd, dayItems.at(-1)?.end ?? 0);
      return time && (time.rangeEnd || isOpening)
        ? [{ kind: "hours" as const, quote: passage.original.slice(start, end), start, end, time, days }]
        : [];
    });
  });
}

/** The mask of claimed days for which `known` has other hours. 0 for a time that is no opening hour, such as a slot. */
export function findMismatchedDays({ days, time }: OpeningHours, known: OpeningHours[]): number {
  const isSame = (a: Time, b: Time): boolean => a.minutes.some((minutes) => b.minutes.includes(minutes));
  const opening = known.filter((hours) => isSame(hours.time, time));
  const closing = known.filter((hours) => isSame(hours.time.rangeEnd ?? hours.time, time.rangeEnd ?? time));
  const matches = time.rangeEnd ? [opening, closing] : [[...opening, ...closing]];
  const masks = matches.map((list) => list.reduce((bits, hours) => bits | hours.days, 0));
  if (masks.includes(0) || matches.every((list) => list.some((hours) => hours.days === 0))) return 0;
  return masks.reduce((mismatched, bits) => mismatched | (days & ~bits), 0);
}
