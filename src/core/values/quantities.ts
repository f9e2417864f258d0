import { type Amount, isPartOfIdentifier, listAmountInterpretations, parseAmountsAt } from "./amounts.ts";
import type { ParseResult, Quantity } from "./fact.ts";
import { getTokenText, hasRole, hasSuffix, type TokenizedText } from "./tokens.ts";
import type { Unit } from "./units.ts";

function isNegative({ text, tokens }: TokenizedText, { first, units }: Amount): boolean {
  const start = tokens[first]?.start ?? 0;
  const hasSign = text[start - 1] === "-" && " (".includes(text[start - 2] ?? " ");
  return (hasSign && /^(celsius|fahrenheit|)$/.test(units[0]?.name ?? "")) || hasRole(tokens[first - 1], "minus");
}

/** Whether the token at this index makes the number before it an ordinal: "18th", "3. kat". */
const isOrdinal = ({ text, tokens, original }: TokenizedText, index: number): boolean =>
  tokens[index - 1]?.kind === "digits" &&
  (hasRole(tokens[index], "ordinal") ||
    (text[tokens[index]?.start ?? 0] === "." &&
      /^\. \p{Ll}/u.test(original.slice(tokens[index]?.start, (tokens[index]?.start ?? 0) + 3))));

/** Whether an article or "one" before a unit is meant as an amount: "within a week", but not "pick a day". */
function isArticleAnAmount(source: TokenizedText, { first, next }: Amount, unit: Unit): boolean {
  const { tokens } = source;
  const word = tokens[first]?.word;
  const isVague = hasRole(tokens[next - 1], "vague") || hasRole(tokens[next], "of");
  if (unit.kind === "count") return word?.number === 1 && unit.name === "piece" && !isVague;
  if (unit.name === "second" || unit.name === "minute") return false;
  const isPeriod = unit.dimension === "months" || unit.name === "week";
  if (!word?.language.headFinal) {
    const before = hasRole(tokens[first - 1], "about") ? tokens[first - 2] : tokens[first - 1];
    const isExact = hasRole(before, "span") || (word?.number === 1 && (isPeriod || unit.name === "hour"));
    return isExact && !hasRole(tokens[first], "vague");
  }
  const [last, after] = [tokens[next - 1], tokens[next]];
  const isTimeOffset = hasRole(after, "offset") || (unit.name !== "year" && hasSuffix(source, last, "hourSuffix"));
  const isSpan = hasRole(after, "span") || hasSuffix(source, last, "spanSuffix");
  return word.number === 1 && (isSpan || (isPeriod && isTimeOffset));
}

function isSupportOnlyAmount(source: TokenizedText, amount: Amount): boolean {
  const { text, tokens } = source;
  const { number, units, first, next } = amount;
  const [unit] = units;
  const token = tokens[first];
  if (!token || hasRole(token, "leads")) return false;
  if (token.kind !== "letters") {
    const isDecade = /^(19|20)?\d0(s\b|'?l[ae]r|'l[iu] yaş|'s)/.test(text.slice(token.start, token.start + 10));
    // "1 seans 1.500 TL" gives a unit price. One piece is a claim, as it may really be a pack.
    const isOtherCurrency = ({ kind, name }: Unit): boolean => kind === "money" && name !== unit?.name;
    const isOne = number.values[0] === 1 && unit !== undefined && unit.kind !== "measure" && unit.name !== "piece";
    const isUnitPrice = isOne && tokens.slice(next, next + 5).some(({ word }) => word?.units.some(isOtherCurrency));
    return isDecade || isUnitPrice || isOrdinal(source, next);
  }
  if (!unit || (token.word?.scale ?? 0) > 1000 || hasRole(tokens[first - 1], "vague")) return true;
  // "Bir iki dakika" is an idiom for "a moment".
  if (tokens[first - 1]?.word?.number === 1 && token.word?.number === 2) return true;
  if (hasRole(token, "half") && getTokenText(source, tokens[first + 1]) === "-") return true;
  if (!hasRole(token, "article")) return false;
  return number.values[0] === 1 ? !isArticleAnAmount(source, amount, unit) : unit.name === "times";
}

function getUnitlessKind(source: TokenizedText, { first, next, isUncertain }: Amount): Quantity["unitlessKind"] {
  const { tokens } = source;
  const [before, token, after] = [tokens[first - 1], tokens[first], tokens[next]];
  const isLabel = hasRole(before, "label") || (before?.kind !== "letters" && hasRole(tokens[first - 2], "label"));
  const isName = isLabel || isOrdinal(source, next) || isPartOfIdentifier(source, first);
  if (isName || token?.word?.ordinal !== undefined || hasRole(token, "article")) return undefined;
  const isConnector = hasRole(after, "and") || hasRole(after, "to") || hasRole(after, "by");
  const precedesWord = after?.kind === "letters" && !isConnector;
  // A word with no vowel abbreviates some unit: "6 mth".
  const precedesNoun = precedesWord && (after.word || !/^[b-df-hj-np-tv-zçş]{1,4}$/.test(getTokenText(source, after)));
  return !isUncertain && (precedesNoun || token?.kind !== "digits") ? "things" : "any";
}

function toQuantity(source: TokenizedText, amount: Amount): Quantity {
  const { tokens } = source;
  const { number, units, first, next } = amount;
  const [before, last, after] = [tokens[first - 1], tokens[next - 1], tokens[next]];
  const sign = isNegative(source, amount) ? -1 : 1;
  const interpretations = listAmountInterpretations(amount);
  return {
    kind: "quantity",
    start: (sign < 0 ? before : tokens[first])?.start ?? 0,
    end: (last?.kind === "letters" && source.text[last.end] !== "'" ? last.suffixEnd : last?.end) ?? 0,
    interpretations: sign > 0 ? interpretations : interpretations.map(({ value, unit }) => ({ value: -value, unit })),
    digits: number.digits,
    precision: number.precision,
    isApproximate: number.scale >= 1e6 || hasRole(before, "about") || hasRole(after, "orSo"),
    unitlessKind: units.length === 0 ? getUnitlessKind(source, amount) : undefined,
    isSupportOnly: amount.isUncertain || isSupportOnlyAmount(source, amount),
  };
}

export function parseQuantitiesAt(source: TokenizedText, index: number): ParseResult<Quantity> | undefined {
  const amounts = parseAmountsAt(source, index);
  const last = amounts.at(-1);
  if (!last) return undefined;
  const facts = amounts.map((amount) => toQuantity(source, amount));
  // "5 long years" and "3. gün" can support the claims "5 years" and "3 gün", but are not claims themselves.
  const [between, after] = [source.tokens[last.next], source.tokens[last.next + 1]];
  const units = after?.word?.units;
  const isAdjective = facts.at(-1)?.unitlessKind === "things" && between?.kind === "letters" && !between.word;
  if ((isAdjective || isOrdinal(source, last.next)) && units?.[0]?.kind === "measure" && !hasRole(after, "leads"))
    facts.push({ ...toQuantity(source, { ...last, units, next: last.next + 2 }), isSupportOnly: true });
  return { facts, next: last.next };
}
