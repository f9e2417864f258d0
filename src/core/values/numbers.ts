import {
  findTokenIndex,
  getFirstUnit,
  getTokenText,
  hasRole,
  hasSuffix,
  isAdjacentToPrevious,
  type TokenizedText,
} from "./tokens.ts";

export interface ParsedNumber {
  /** The likeliest first. */
  values: number[];
  /** What a price written this way means, where that differs: no price has three decimals. */
  asPrice?: number;
  digits?: string;
  precision: number;
  /** The million of "2.4 million". */
  scale: number;
  next: number;
}

type NumberMatch = { value: number; next: number };

const MAX_DIGITS = 30;
const MAX_WORDS = 24;
const FRACTIONS = new Map(Object.entries({ "½": 1 / 2, "¼": 1 / 4, "¾": 3 / 4, "⅓": 1 / 3, "⅔": 2 / 3, "⅛": 1 / 8 }));

/** The largest power of ten that divides `value`: 100 for 2,400. */
function getRoundness(value: number): number {
  let power = 1;
  while (value > 0 && value % (power * 10) === 0) power *= 10;
  return power;
}

function parseDigits(digits: string, next: number, decimalMark?: string): ParsedNumber | undefined {
  if (digits.length > MAX_DIGITS) return undefined;
  const isInteger = /^\d+$/.test(digits);
  const integer = Number(isInteger ? digits : digits.replace(/[.,]/g, ""));
  const number = { values: [integer], precision: getRoundness(integer), scale: 1, next, digits };
  if (isInteger) return number;
  const mark = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(digits)?.[1];
  if (mark && mark === decimalMark) return { ...number, values: [integer / 1000], asPrice: integer, precision: 0.001 };
  if (mark && !decimalMark) return { ...number, values: [integer, integer / 1000], asPrice: integer };
  if (/^[1-9]\d{0,2}([.,])(\d{2,3}\1)*\d{3}$/.test(digits)) return number;
  const decimalCount = /^(?:\d*[.,]|\d{1,3}(?:\.\d{3})+,|\d{1,3}(?:,\d{3})+\.)(\d+)$/.exec(digits)?.[1]?.length;
  if (!decimalCount) return undefined;
  return { values: [integer / 10 ** decimalCount], precision: 10 ** -decimalCount, scale: 1, next, digits };
}

/** "1/2" and "½". Other slashes are left alone: "4/5" is a rating. */
function parseFractionAt(source: TokenizedText, index: number): NumberMatch | undefined {
  const { text, tokens } = source;
  const start = tokens[index]?.start ?? text.length;
  const sign = FRACTIONS.get(text[start] ?? "");
  if (text[start + 1] !== "/" || sign) return sign ? { value: sign, next: index + 1 } : undefined;
  const [, numerator, denominator] =
    /(?:^|[^a-z])([1-7])\/([2348])(?![\d/])/y.exec(text.slice(Math.max(0, start - 1), start + 4)) ?? [];
  return Number(numerator) < Number(denominator)
    ? { value: Number(numerator) / Number(denominator), next: index + 3 }
    : undefined;
}

const DIGIT_GROUPS = /[1-9]\d{0,2}([ '])\d{3}(?:\1\d{3}){0,3}(?:[.,]\d+)?(?![\d:]|[.,]\d)/y;

const isSpaceGrouping = ({ language, localeLanguage }: TokenizedText): boolean =>
  (language ?? localeLanguage).groupsBySpace === true;

/** Reads "1 250 000" and "1'250.50" as one number, unless the space could be that between a table's cells. */
export function readGroupedDigits(source: TokenizedText, index: number): { digits: string; next: number } | undefined {
  const { tokens, text, original } = source;
  const [before, token] = [tokens[index - 1], tokens[index]];
  if (!token || (tokens[index + 1]?.kind !== "digits" && text[token.end] !== "'")) return undefined;
  DIGIT_GROUPS.lastIndex = token.start;
  const [literal] = DIGIT_GROUPS.exec(text) ?? [];
  const separator = original[token.end] ?? "";
  if (!literal || /[\t\r*_`]/.test(separator)) return undefined;
  // "B12 420 TL" and "%20 850 TL".
  const [leadingUnit] = before?.word?.units ?? [];
  const isAttached = isAdjacentToPrevious(source, index) && (before?.kind === "letters" || leadingUnit);
  if (isAttached && leadingUnit?.kind !== "money" && !hasRole(before, "clitic")) return undefined;
  const [digits, next] = [literal.replace(/[ ']/g, ""), findTokenIndex(source, token.start + literal.length)];
  const hasUnit = leadingUnit?.kind === "money" || tokens[next]?.word?.units.length;
  const isUnlikeCells = digits.endsWith("000") || (token.end - token.start < 3 && next - index > 2);
  return separator !== " " || isSpaceGrouping(source) || hasUnit || isUnlikeCells ? { digits, next } : undefined;
}

/** Whether the first group may count a noun that the rest modifies: "2 850 TL'lik bilet", "2 500 ml bottles". */
function mayBeCount(source: TokenizedText, index: number): boolean {
  const [token, , unit, noun] = source.tokens.slice(index, index + 4);
  const precedesNoun = unit?.word?.units[0]?.kind === "measure" && noun?.kind === "letters" && !noun.word;
  const hasCountShape = /^[2-9] \d{3}$/.test(source.original.slice(token?.start, (token?.end ?? 0) + 4));
  return hasCountShape && !isSpaceGrouping(source) && (precedesNoun || hasSuffix(source, unit, "spanSuffix"));
}

function parseDigitsAt(source: TokenizedText, index: number): ParsedNumber | undefined {
  const fraction = parseFractionAt(source, index);
  if (fraction) return { values: [fraction.value], precision: 0.01, scale: 1, next: fraction.next };
  if (source.tokens[index]?.kind !== "digits") return undefined;
  const { start, end } = source.tokens[index];
  const { digits, next } = readGroupedDigits(source, index) ?? {
    digits: source.text.slice(start, end),
    next: index + 1,
  };
  // The Arabic separators are unambiguous, and are normalized to the English ones.
  const hasArabicMark = /[٫٬]/.test(source.original.slice(start, end));
  const number = parseDigits(digits, next, hasArabicMark ? "." : source.language?.decimalMark);
  if (!number) return undefined;
  if (next === index + 2 && mayBeCount(source, index)) number.values.push(Number(digits.slice(1)));
  const part = parseFractionAt(source, next);
  if (!part) return number;
  return { values: number.values.map((value) => value + part.value), precision: 0.01, scale: 1, next: part.next };
}

/** Sums the number words from token `from`, starting with `first` if digits preceded them: "2 bin beş yüz". */
function accumulateNumberWords(source: TokenizedText, from: number, first?: number): NumberMatch & { scale: number } {
  const { tokens } = source;
  let [total, group, scale, next] = [0, first, 1, from];
  // A word whose value reaches this bound starts another number: "iki üç gün".
  let upperBound = first === undefined ? Infinity : 0;
  for (let index = from; index < from + MAX_WORDS; index++) {
    const token = tokens[index];
    const word = token?.word;
    const digits =
      token?.kind === "digits" && upperBound >= 1000 && upperBound < Infinity ? getTokenText(source, token) : "";
    const isPart = /^\d{1,3}$/.test(digits) || (/^\d{4}$/.test(digits) && isAdjacentToPrevious(source, index));
    const value = word?.number ?? (isPart && source.language?.decimalMark !== "." ? Number(digits) : undefined);
    const hasStarted = group !== undefined || total > 0;
    // After digits, the French "cents" is a coin.
    const isScale = !hasRole(token, "shortScale") && (first === undefined || !word?.units.length);
    if (value !== undefined && value < upperBound && (value > 0 || upperBound > 1)) {
      group = (group ?? 0) + value;
      upperBound = value >= 20 || (value === 10 && word?.language.headFinal) ? getRoundness(value) : 0;
    } else if (word?.scale && isScale && (token?.suffixEnd === token?.end || hasStarted)) {
      if (word.scale > 100 && word.scale > scale)
        [total, group] = [(total + (group ?? (total ? 0 : 1))) * word.scale, undefined];
      else if (word.scale > 100) [total, group] = [total + (group ?? 1) * word.scale, undefined];
      else group = (group ?? 1) * word.scale;
      upperBound = word.scale;
      scale = Math.max(scale, word.scale);
    } else if (hasStarted && hasRole(token, "andHalf")) {
      [group, upperBound] = [(group ?? 0) + (group === undefined ? scale / 2 : 0.5), 0];
    } else if (!hasStarted && (hasRole(token, "half") || hasRole(token, "quarter"))) {
      [group, upperBound] = [hasRole(token, "half") ? 0.5 : 0.25, 0];
    } else if (!hasStarted && hasRole(token, "article")) [group, upperBound] = [1, 0];
    else if (hasStarted && upperBound > 0 && isNumberWordConnector(source, index, upperBound)) continue;
    else break;
    next = index + 1;
    if (token && token.suffixEnd > token.end) break;
  }
  return { value: total + (group ?? 0), scale, next };
}

/** The hyphen of "twenty-five", and the "and" of "two hundred and five". */
function isNumberWordConnector(source: TokenizedText, index: number, upperBound: number): boolean {
  const [connector, word] = [source.tokens[index], source.tokens[index + 1]?.word];
  const isAnd = upperBound >= 100 && hasRole(connector, "plus") && !connector?.word?.language.headFinal;
  if (isAnd) return (word?.number ?? word?.scale ?? Infinity) < upperBound;
  return getTokenText(source, connector) === "-" && (word?.number !== undefined || word?.scale === 100);
}

/** What the number before this token is divided by: "two thirds", "three quarters", "beş bölü sekiz". */
function parseDivisorAt(source: TokenizedText, from: number): NumberMatch | undefined {
  const { tokens } = source;
  const divisor = hasRole(tokens[from], "over") ? parseUndividedNumberAt(source, from + 1, false) : undefined;
  if (divisor) return { value: divisor.values[0] ?? 0, next: divisor.next };
  const index = getTokenText(source, tokens[from]) === "-" ? from + 1 : from;
  const [token, previous] = [tokens[index], tokens[from - 1]];
  const value = hasRole(token, "quarter") ? 4 : (token?.word?.ordinal ?? 0);
  // "Two third-floor rooms" has none, and neither has "a third visit".
  const isDenominator =
    token && (token.suffixEnd > token.end || previous?.word?.number === 1) && token.word?.language.code === "en";
  return value > 2 && isDenominator ? { value, next: index + 1 } : undefined;
}

function parseNumberWordsAt(source: TokenizedText, index: number): ParsedNumber | undefined {
  const ordinal = source.tokens[index]?.word?.ordinal;
  if (ordinal) return { values: [ordinal], precision: 1, scale: 1, next: index + 1 };
  const { value, scale, next } = accumulateNumberWords(source, index);
  if (next === index) return undefined;
  let [decimals, end] = ["", next + 1];
  const hasPoint = hasRole(source.tokens[next], "point");
  while (hasPoint && source.tokens[end]?.word?.number !== undefined && decimals.length < 9) {
    const part = accumulateNumberWords(source, end);
    if (part.scale > 100) break;
    [decimals, end] = [decimals + part.value, part.next];
  }
  if (!decimals) return { values: [value], precision: scale, scale, next };
  return { values: [Number(`${value}.${decimals}`)], precision: 10 ** -decimals.length, scale, next: end };
}

function parseUndividedNumberAt(source: TokenizedText, index: number, isPrice: boolean): ParsedNumber | undefined {
  const number = parseDigitsAt(source, index);
  if (!number) return source.tokens[index]?.word ? parseNumberWordsAt(source, index) : undefined;
  const [last, following] = [source.tokens[number.next - 1], source.tokens[number.next]];
  const canContinue = following?.word?.scale || hasRole(following, "shortScale") || hasRole(following, "andHalf");
  if (!following?.word || !canContinue || (last && last.suffixEnd > last.end)) return number;
  const isShort = isAdjacentToPrevious(source, number.next) && /^(k|..)$/.test(getTokenText(source, following));
  const precedesCurrency = getFirstUnit(source.tokens[number.next + 1])?.kind === "money";
  const hasShortScale = hasRole(following, "shortScale") && (isPrice || precedesCurrency || isShort);
  const { scale: shortScale = 1 } = following.word;
  const results = number.values.map((value) =>
    hasShortScale
      ? { value: value * shortScale, scale: shortScale, next: number.next + 1 }
      : accumulateNumberWords(source, number.next, value),
  );
  const { scale = 1, next = number.next } = results[0] ?? {};
  if (next === number.next) return number;
  const precision = next > number.next + 1 ? 1 : Math.min(number.precision, 1) * scale;
  const digits = hasShortScale ? number.digits : undefined;
  return { values: results.map(({ value }) => value), precision, scale, next, digits };
}

/** The number that starts at this token, in digits, words or both. */
export function parseNumberAt(source: TokenizedText, index: number, isPrice: boolean): ParsedNumber | undefined {
  const number = parseUndividedNumberAt(source, index, isPrice);
  // Contracts repeat the number in parentheses: "14 (on dört) gün".
  const hasParenthesis = number && getTokenText(source, source.tokens[number.next]) === "(";
  const repetition = hasParenthesis ? parseUndividedNumberAt(source, number.next + 1, false) : undefined;
  const isRepeated = repetition && repetition.values[0] === number?.values[0];
  if (isRepeated && getTokenText(source, source.tokens[repetition.next]) === ")")
    return { ...repetition, next: repetition.next + 1 };
  const divisor = number && parseDivisorAt(source, number.next);
  if (!number || !divisor?.value) return number;
  return { values: number.values.map((value) => value / divisor.value), precision: 0.01, scale: 1, next: divisor.next };
}
