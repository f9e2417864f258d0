import type { QuantityInterpretation } from "./fact.ts";
import { ARABIC } from "./normalize.ts";
import { type ParsedNumber, parseNumberAt } from "./numbers.ts";
import {
  getFirstUnit,
  getTokenText,
  hasRole,
  hasSuffix,
  isAdjacentToPrevious,
  type Token,
  type TokenizedText,
} from "./tokens.ts";
import { getUnitByName, hasTwoDecimals, type Unit, type UnitName } from "./units.ts";

/** A number with the unit that is written beside it. */
export interface Amount {
  number: ParsedNumber;
  units: Unit[];
  first: number;
  next: number;
  /** True if the value or unit is a guess. Such an amount supports claims in any unit, and is not a claim. */
  isUncertain?: boolean;
}

const MAX_PARTS = 4;
const MAX_LISTED = 6;
const ENDS_WITH_YEAR = /(^|\D)(1[1-9]|20)\d\d(-\d\d)?$/;

/** Whether `token` is a word that is a currency code only in capitals: "try", "pen". */
const isLowerCaseCode = ({ original, text }: TokenizedText, token: Token | undefined): boolean =>
  token !== undefined && hasRole(token, "capitals") && original[token.end - 1] === text[token.end - 1];

/** The index of the token that could be the unit of `number`, past a hyphen, a parenthesis or a filler word. */
function skipToUnit(source: TokenizedText, { next, scale }: ParsedNumber, isArticle: boolean): number {
  const { tokens } = source;
  let index = isAdjacentToPrevious(source, next) && /^[-+]$/.test(getTokenText(source, tokens[next])) ? next + 1 : next;
  // "5 (kg)", but a count noun in parentheses names the item: "product 802 (Tablet)".
  const isEnclosed = getTokenText(source, tokens[index]) === "(" && getTokenText(source, tokens[index + 2]) === ")";
  if (isEnclosed && getFirstUnit(tokens[index + 1])?.kind !== "count") index++;
  // "5 more minutes" and "2 millones de euros".
  const isFiller = (hasRole(tokens[index], "filler") && !isArticle) || (scale >= 1e6 && hasRole(tokens[index], "of"));
  return isFiller ? index + 1 : index;
}

/** The index of the unit that follows the number at `first`. `hasUnit` is true if a unit also precedes it. */
function findUnitIndex(source: TokenizedText, first: number, number: ParsedNumber, hasUnit: boolean): number {
  const { tokens, text } = source;
  const isArticle = hasRole(tokens[first], "article");
  const index = skipToUnit(source, number, isArticle);
  const [last, unit, after] = [tokens[number.next - 1], tokens[index], tokens[index + 1]];
  if (!last || !unit?.word?.units.length || last.word?.ordinal) return -1;
  // A suffix ends the phrase in Turkish, but a Russian scale agrees in case with its unit.
  const hasClosingSuffix = last.suffixEnd > last.end && (!last.word?.scale || last.word.language.headFinal);
  if (hasClosingSuffix && !hasRole(last, "andHalf") && !hasSuffix(source, last, "eachSuffix")) return -1;
  const isAdjacent = isAdjacentToPrevious(source, index);
  if (hasRole(unit, "touches") && !isAdjacent) return -1;
  if (isLowerCaseCode(source, unit) && after?.kind === "letters") return -1;
  if (hasRole(unit, "beforeMinutes") && getFirstUnit(tokens[index + 2])?.name !== "minute") return -1;
  // Quotation marks are feet and inches only in 5'10".
  const isQuotationMark = /^["”']+$/.test(getTokenText(source, unit));
  if (isQuotationMark && !/\d' ?\d/.test(text.slice(Math.max(0, last.start - 3), last.end + 3))) return -1;
  const { code } = unit.word.language;
  // The "4J" of the code "RD35OG4J".
  if (unit.kind === "letters" && unit.end - unit.start === 1 && isPartOfIdentifier(source, first)) return -1;
  // The sign of the next number: "$400-$500", "2 $10 cards", "3 seansta yüzde 20".
  const leadsNumber = hasRole(unit, "leads") && (after?.kind === "digits" || after?.word?.number !== undefined);
  const prefersNext = hasUnit || isArticle || (unit.kind === "sign" ? isAdjacentToPrevious(source, index + 1) : code);
  if (leadsNumber && (index > number.next || (!isAdjacent && prefersNext))) return -1;
  const numberCode = tokens[first]?.word?.language.code;
  return numberCode && code && code !== numberCode ? -1 : index;
}

export function parseAmountAt(source: TokenizedText, first: number): Amount | undefined {
  const { tokens, text } = source;
  const { word, end = 0, kind } = tokens[first] ?? {};
  if (word?.count) {
    const number = { values: [word.count], precision: Math.min(word.count, 1), scale: 1, next: first + 1 };
    return { number, units: word.units, first, next: number.next, isUncertain: word.isSingular };
  }
  const leading = hasRole(tokens[first], "leads") && !isLowerCaseCode(source, tokens[first]) ? word?.units : undefined;
  // "$+12.50".
  const numberIndex = !leading ? first : first + (kind === "sign" && /^[-+]\d/.test(text.slice(end, end + 2)) ? 2 : 1);
  const number = parseNumberAt(source, numberIndex, leading?.[0]?.kind === "money");
  if (!number) return undefined;
  const unitIndex = findUnitIndex(source, numberIndex, number, leading !== undefined);
  const units = (unitIndex !== -1 && tokens[unitIndex]?.word?.units) || [];
  const unit = units[0];
  // "A 10-pack" holds ten pieces.
  if (unit?.name === "pack" && isAdjacentToPrevious(source, unitIndex))
    return { number, units: [getUnitByName("piece")], first, next: unitIndex + 1 };
  // "2019 yılında" and "1961 г" name a year, though "1500 г" may as well be a weight.
  const isEra = unit !== undefined && hasRole(tokens[unitIndex], "era");
  const numberEnd = tokens[numberIndex]?.end ?? 0;
  if ((isEra || unit?.name === "year") && ENDS_WITH_YEAR.test(text.slice(Math.max(0, numberEnd - 8), numberEnd)))
    return { number, units: [], first, next: number.next, isUncertain: isEra && Number(number.digits) % 50 === 0 };
  // "$20 CAD" is in Canadian dollars, but "$20 night" is no number of nights.
  if (unit && (!leading || (leading[0]?.name === "USD" && unit.kind === "money" && unit.factor === 1)))
    return { number, units, first, next: unitIndex + 1 };
  const isPack = tokens[numberIndex]?.kind === "digits" && hasSuffix(source, tokens[number.next - 1], "packSuffix");
  return { number, units: leading ?? (isPack ? [getUnitByName("piece")] : []), first, next: number.next };
}

export function listAmountInterpretations({ number, units }: Amount): QuantityInterpretation[] {
  if (units.length === 0) return number.values.map((value) => ({ value, unit: undefined }));
  const interpretations: QuantityInterpretation[] = [];
  for (const unit of units)
    for (const value of number.asPrice && hasTwoDecimals(unit) ? [number.asPrice] : number.values)
      interpretations.push({ value, unit });
  return interpretations;
}

/** The smaller unit that `part` leaves out or shortens: 5'3, "2h30", "12€50", and the "m" of "2h 8m". */
function getImpliedSubunit(source: TokenizedText, { name }: Unit, part: Amount): UnitName | undefined {
  const { units, number, first } = part;
  if (units[0] || !number.digits) return name === "hour" && units[0]?.name === "m" ? "minute" : undefined;
  if (name === "EUR") return number.digits.length === 2 && isAdjacentToPrevious(source, first) ? "eurocent" : undefined;
  return name === "foot" ? "inch" : hasRole(source.tokens[first - 1], "oclock") ? "minute" : undefined;
}

/** Adds the smaller parts of "1 saat 30 dakika" and "an hour and a half" to the first. */
function mergeSubunits(source: TokenizedText, amount: Amount): Amount {
  const unit = amount.units[0];
  if (!unit) return amount;
  let value = listAmountInterpretations(amount)[0]?.value ?? 0;
  let { next } = amount;
  for (let last: Unit | undefined = unit, parts = 1; last && parts < MAX_PARTS; parts++) {
    if (hasRole(source.tokens[next], "andHalf")) {
      [value, next] = [value + 0.5, next + 1];
      break;
    }
    // "Bir gün ve bir saat seçin" is no period of 25 hours.
    const hasConnector = hasRole(source.tokens[next], "plus") && !hasRole(source.tokens[next + 1], "article");
    const part = parseAmountAt(source, hasConnector ? next + 1 : next);
    if (!part) break;
    const larger: Unit = last;
    const impliedUnit = getImpliedSubunit(source, larger, part);
    const units = impliedUnit ? [getUnitByName(impliedUnit)] : part.units;
    last = units.find(({ dimension, factor }) => dimension === larger.dimension && factor < larger.factor);
    const size = (part.number.values[0] ?? 0) * (last?.factor ?? 0);
    // "В неделю 3 дня" is no period of ten days.
    if (part.isUncertain || (amount.isUncertain && !hasConnector && unit.name !== "hour")) break;
    // Milligrams after a weight give its content, and are not added to it.
    if (!last || size >= larger.factor || /^mc?g$/.test(last.name)) break;
    [value, next] = [value + size / unit.factor, part.next];
  }
  if (next === amount.next) return amount;
  return { first: amount.first, units: [unit], number: { values: [value], precision: 0.01, scale: 1, next }, next };
}

/** Copies a unit or scale that is written once to both ends of a range: "3-5 iş günü", "$10-20", "2 to 3 million". */
function copyUnitAndScale(low: Amount, high: Amount, isRange: boolean): void {
  const [from = 0, to = 0] = [low.number.values[0], high.number.values[0]];
  const { scale } = high.number;
  const isYear = (amount: Amount): boolean => /^(19|20)\d\d$/.test(amount.number.digits ?? "");
  const hasNoTrailingUnit = low.next === low.number.next;
  if (scale > 100 && low.number.scale === 1 && from * scale < to && (hasNoTrailingUnit || low.units.length === 0))
    low.number = { ...low.number, values: [from * scale], precision: scale, scale, digits: undefined };
  if (low.units.length === 0 && (!isYear(low) || (isRange && from < to)) && (isRange || from < to))
    low.units = high.units;
  else if (high.units.length === 0 && hasNoTrailingUnit && isRange && from < to && !isYear(high))
    high.units = low.units;
}

/** "3, 6 veya 9 taksit" and "120x80x75 cm", where the last number's unit is that of all. */
function parseAmountList(source: TokenizedText, first: Amount): Amount[] | undefined {
  const list = [first];
  let [last, isSize] = [first, true];
  while (last.units.length === 0 && list.length < MAX_LISTED) {
    const connector = source.tokens[last.next];
    const hasConnector =
      hasRole(connector, "by") || hasRole(connector, "and") || getTokenText(source, connector) === ",";
    const item = hasConnector
      ? parseAmountAt(source, last.next + (hasRole(source.tokens[last.next + 1], "and") ? 2 : 1))
      : undefined;
    isSize &&= hasRole(connector, "by");
    if (!item || (!isSize && (item.number.values[0] ?? 0) <= (last.number.values[0] ?? 0))) return undefined;
    list.push(item);
    last = item;
  }
  const isUnitShared = list.length > 2 || (list.length === 2 && isSize && last.units[0]?.dimension === "length");
  if (!isUnitShared || last.next === last.number.next) return undefined;
  return list.map((item) => ({ ...item, units: last.units }));
}

const isRating = ({ text, tokens }: TokenizedText, { next }: Amount): boolean =>
  /^\/ ?(5|10|100)\b(?![.,]\d)/.test(text.slice(tokens[next]?.start, (tokens[next]?.start ?? 0) + 8));

/** The amounts of a range or a pair, or the first alone. */
function parseAmountPair(source: TokenizedText, low: Amount): Amount[] {
  const { tokens } = source;
  const isRange = hasRole(tokens[low.next], "to");
  const hasConnector =
    isRange || (hasRole(tokens[low.next], "and") && !hasRole(tokens[low.first], "article") && !isRating(source, low));
  const high =
    hasConnector && !isPartOfIdentifier(source, low.first) && !hasRole(tokens[low.next + 1], "article")
      ? parseAmountAt(source, low.next + 1)
      : undefined;
  if (!high || high.isUncertain || low.isUncertain) return [low];
  if (low.units.length > 0 && high.units.length > 0 && high.number.scale === 1) return [low];
  copyUnitAndScale(low, high, isRange);
  return [low, mergeSubunits(source, high)];
}

/** In a language with no lexicon, any word after a number may be its unit or scale. */
function hasUnknownUnit({ language, original, tokens }: TokenizedText, { number, units, next }: Amount): boolean {
  if (!language?.hasNoLexicon || next > number.next) return false;
  // No scale follows a price such as "€ 1.250" or "€ 9,90".
  if (units.length > 0 && ((number.values[0] ?? 0) >= 1000 || number.precision === 0.01)) return false;
  const end = tokens[next - 1]?.end ?? 0;
  return /^([ '-]?\p{L}|\. \p{Ll})/u.test(original.slice(end, end + 3).replace(/\p{Zs}/u, " "));
}

/** The amount that starts at this token, with any others that share its unit. */
export function parseAmountsAt(source: TokenizedText, index: number): Amount[] {
  const first = parseAmountAt(source, index);
  if (!first) return [];
  const amounts = parseAmountList(source, first) ?? parseAmountPair(source, mergeSubunits(source, first));
  const isUncertain = hasUnknownUnit(source, amounts.at(-1) ?? first);
  return isUncertain ? amounts.map((amount) => ({ ...amount, isUncertain })) : amounts;
}

/** Whether the number is part of a name, as in "B12" and "COVID-19". */
export function isPartOfIdentifier(source: TokenizedText, index: number): boolean {
  const isHyphenated = getTokenText(source, source.tokens[index - 1]) === "-" && isAdjacentToPrevious(source, index);
  const tokenIndex = isHyphenated ? index - 1 : index;
  const before = source.tokens[tokenIndex - 1];
  // Arabic attaches words to a number: "بـ50".
  const isName = before?.kind === "letters" && !getFirstUnit(before) && isAdjacentToPrevious(source, tokenIndex);
  return isName && !ARABIC.test(getTokenText(source, before)) && !hasRole(before, "to") && !hasRole(before, "by");
}
