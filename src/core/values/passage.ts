import { isPartOfIdentifier } from "./amounts.ts";
import { findLinks, parsePhoneAt } from "./contacts.ts";
import { type ParsedDate, parseDateAt } from "./dates.ts";
import type { DateFact, Fact, ParseResult, Quantity, Quoted } from "./fact.ts";
import { parseQuantitiesAt } from "./quantities.ts";
import { parseTimesAt } from "./times.ts";
import { findTokenIndex, getTokenText, hasRole, type Token, type TokenizedText, tokenizeText } from "./tokens.ts";
import { getUnitByName } from "./units.ts";

/** A text with its facts, in the order written. */
export interface Passage extends TokenizedText {
  facts: Quoted[];
}

/** Citation marks and list numbers, in text normalized by `normalizeForScan`. */
const CITATION = /\[\^?\d{1,3}(?:[,-] ?\d{1,3}){0,9}\]|【[^】]{0,40}】/y;
const LIST_NUMBER =
  /(?<=(?:^|\n)[ #>•-]{0,12})\d{1,3}(?:\.\d\d?)? {0,2}(?:[.):](?!\d)|- (?!\d)|\ufe0f)|(?<=[.:;!?] {1,3})1[.)] (?=\D)/y;

const MAX_CLAUSE_TOKENS = 30;

/** Whether `token` numbers an inline list item, such as a "2." that follows a "1.". */
function isInlineListNumber(source: TokenizedText, token: Token): boolean {
  const { text } = source;
  const mark = text.slice(token.end, token.end + 2);
  if (mark !== ". " && mark !== ") ") return false;
  const before = ` ${Number(getTokenText(source, token)) - 1}${mark}`;
  return text.slice(Math.max(0, token.start - 300), token.start).includes(before);
}

function skipMarkerAt(source: TokenizedText, index: number, token: Token): ParseResult | undefined {
  const { start, kind } = token;
  if (kind === "digits" && isInlineListNumber(source, token)) return { facts: [], next: index + 1 };
  const pattern = kind === "digits" ? LIST_NUMBER : CITATION;
  pattern.lastIndex = start;
  if (!pattern.test(source.text)) return undefined;
  return { facts: [], next: findTokenIndex(source, pattern.lastIndex - (kind === "digits" ? 1 : 0)) };
}

function toDateFact(date: ParsedDate, adjacentTokens: (Token | undefined)[]): DateFact {
  const { start, end, year, month, day, ambiguous } = date;
  const interpretations = [{ year: year?.value, month: month.value, day: day?.value }];
  if (ambiguous && day) interpretations.push({ year: year?.value, month: day.value, day: month.value });
  const words = adjacentTokens.map((token) => token?.word);
  const weekday = words.find((word) => word?.weekdayMask && Number.isInteger(Math.log2(word.weekdayMask)))?.weekdayMask;
  const daysFromToday = words.find((word) => Math.abs(word?.daysFromToday ?? 7) < 7)?.daysFromToday;
  return { kind: "date", start, end, interpretations, weekday, daysFromToday };
}

function parseDateFactsAt(source: TokenizedText, index: number, locale: string): ParseResult | undefined {
  const match = parseDateAt(source, index, locale);
  if (!match) return undefined;
  const { tokens } = source;
  const skipSeparator = (tokenIndex: number, step: number, marks: RegExp): Token | undefined =>
    tokens[marks.test(getTokenText(source, tokens[tokenIndex])) ? tokenIndex + step : tokenIndex];
  // In "4 Ocak Pazartesi, 5 Ocak Salı" a weekday follows its date, and in "Monday, January 4, Tuesday…" it leads.
  const before = skipSeparator(index - 1, -1, /^(,|\(|the)$/);
  const after = skipSeparator(match.next, 1, /^\($/);
  const followsDate = tokens
    .slice(Math.max(0, index - 5), index)
    .some((token) => token.word?.month || /^\d\d\.\d\d\./.test(getTokenText(source, token)));
  const adjacentTokens = match.dates.length > 1 ? [] : [after, followsDate ? undefined : before];
  return { facts: match.dates.map((date) => toDateFact(date, adjacentTokens)), next: match.next };
}

/** Whether the numbers are references or a rating scale: "passages 1 and 3", "2. kaynak", "4 out of 5". */
function isReferenceNumber(source: TokenizedText, index: number, { facts, next }: ParseResult): boolean {
  const { tokens } = source;
  const { value = 0, unit } = (facts[0] as Quantity).interpretations[0] ?? {};
  const followsSlash = getTokenText(source, tokens[index - 1]) === "/";
  const isScale = followsSlash || hasRole(tokens[index - 1], "outOf") || hasRole(tokens[next], "ofScale");
  if (isScale && [5, 10, 100].includes(value) && (!unit || unit.name === "star")) return true;
  if (unit || value >= 100) return false;
  let before = index - 1;
  const isListPart = (token?: Token): boolean => hasRole(token, "and") || /^[\d,]/.test(getTokenText(source, token));
  while (index - before < 8 && isListPart(tokens[before])) before--;
  const after = getTokenText(source, tokens[next]) === "." ? tokens[next + 1] : undefined;
  return hasRole(tokens[before], "reference") || hasRole(after, "reference");
}

function parseQuantityFactsAt(source: TokenizedText, index: number): ParseResult | undefined {
  const result = parseQuantitiesAt(source, index);
  if (!result) return undefined;
  if (isReferenceNumber(source, index, result)) return { facts: [], next: result.next };
  const [first] = result.facts;
  const inName = isPartOfIdentifier(source, index) && (first?.digits?.length ?? 0) < 4;
  const start = first?.start ?? 0;
  const mayCite = source.text[start - 1] === "(" && /^\d\d?\)/.test(source.text.slice(start, start + 3));
  if (first && (inName || mayCite) && !first.interpretations[0]?.unit)
    Object.assign(first, { isSupportOnly: true, unitlessKind: inName ? undefined : "things" });
  return result;
}

/** "Tel: 1234 5678", "our phone is 1234 5678". */
const hasPhoneCue = (tokens: Token[], index: number): boolean =>
  hasRole(tokens[index - 1], "phone") || (hasRole(tokens[index - 2], "phone") && tokens[index - 1]?.kind !== "digits");

function parseFactsAt(source: TokenizedText, index: number, locale: string): ParseResult | undefined {
  const { text, tokens } = source;
  const token = tokens[index];
  if (!token) return undefined;
  const { start, end, kind, word } = token;
  if (kind === "letters" && !word?.startsFact) return undefined;
  if (hasRole(token, "always") || hasRole(token, "sevenDays")) {
    const isAlways = hasRole(token, "always");
    const interpretations = [{ value: isAlways ? 24 : 7, unit: getUnitByName(isAlways ? "hour" : "day") }];
    const clause = isAlways ? [] : tokens.slice(index, index + MAX_CLAUSE_TOKENS);
    const isSupportOnly = clause.some((other) => hasRole(other, "except") || hasRole(other, "closed"));
    return { facts: [{ kind: "quantity", start, end, interpretations, precision: 1, isSupportOnly }], next: index + 1 };
  }
  // Fast path: most articles precede no unit, and parsing each would dominate the run time.
  const following = tokens[getTokenText(source, tokens[index + 1]) === "-" ? index + 2 : index + 1]?.word;
  if (hasRole(token, "article") && !word?.number && !following?.units.length && !following?.startsFact)
    return undefined;
  if (kind === "stop" || (kind === "sign" && !word?.units.length && !"[(【+½¼¾⅓⅔⅛".includes(text[start] ?? "")))
    return undefined;
  const dateResult = parseDateFactsAt(source, index, locale);
  if (dateResult) return dateResult;
  const isInName = kind === "digits" && tokens[index - 1]?.kind === "letters" && tokens[index - 1]?.suffixEnd === start;
  const phone = kind === "letters" || isInName ? undefined : parsePhoneAt(text, start, hasPhoneCue(tokens, index));
  if (phone) return { facts: [phone], next: findTokenIndex(source, phone.end) };
  const afterDays = tokens.slice(Math.max(0, index - 3), index).some((earlier) => earlier.word?.weekdayMask);
  return (
    (kind === "letters" ? undefined : skipMarkerAt(source, index, token)) ??
    parseTimesAt(source, index, afterDays) ??
    parseQuantityFactsAt(source, index)
  );
}

export function parsePassage(original: string, locale: string): Passage {
  const links = findLinks(original);
  // Masks links, so that their digits and words are not parsed as separate facts.
  const masked = links.map(
    ({ start, end }, index) => original.slice(links[index - 1]?.end ?? 0, start) + "|".padEnd(end - start),
  );
  const source = tokenizeText(masked.join("") + original.slice(links.at(-1)?.end ?? 0), locale);
  const facts: Fact[] = [...links];
  for (let index = 0; index < source.tokens.length;) {
    const result = parseFactsAt(source, index, locale);
    if (result) facts.push(...result.facts);
    index = Math.max(result?.next ?? 0, index + 1);
  }
  if (links.length > 0) facts.sort((a, b) => a.start - b.start);
  for (const fact of facts as Quoted[]) fact.quote = original.slice(fact.start, fact.end);
  return { ...source, original, facts: facts as Quoted[] };
}
