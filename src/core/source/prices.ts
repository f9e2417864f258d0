import type { Fact } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";
import { getFirstUnit, tokenizeText } from "../values/tokens.ts";

const MAX_PRICE_CHARS = 60;
const MAX_NAME_CHARS = 80;
/** Room for "from", "per month" or "+ VAT". */
const MAX_QUALIFIER_WORDS = 3;

/** A currency that the value parser has no unit for is still a price. */
const CURRENCY_SIGN = /\p{Sc}/u;

export const isMoney = (fact: Fact): boolean =>
  fact.kind === "quantity" && fact.interpretations[0]?.unit?.kind === "money";

export const removeStruckText = (text: string): string => text.replace(/~~[^~\n]*~~ ?/g, "");

export const isBareNumber = (text: string): boolean => /^\p{Nd}[\p{Nd}.,٫٬'\s–-]*$/u.test(text);

/** Whether `text` is a price and little else. */
export function isPrice(text: string): boolean {
  if (text.length > MAX_PRICE_CHARS || !/\p{Nd}/u.test(text)) return false;
  if ((text.match(/\p{L}+/gu)?.length ?? 0) > MAX_QUALIFIER_WORDS + 1) return false;
  return CURRENCY_SIGN.test(text) || parsePassage(text, "en").facts.some(isMoney);
}

/** The currency that a header such as "Price (TL)" names, as written. */
export function findCurrency(header: string): string | undefined {
  const text = header.replaceAll("_", " ");
  // The parser recognizes the currencies of its optional languages only after a number.
  const word = text
    .match(/\p{Sc}|\p{L}+(?:\.\p{L}+)*/gu)
    ?.find((part) => getFirstUnit(tokenizeText(`1 ${part}`).tokens[1])?.kind === "money");
  return word ?? CURRENCY_SIGN.exec(text)?.[0];
}

export const isItemName = (text: string): boolean =>
  text.length <= MAX_NAME_CHARS && /\p{L}{2}/u.test(text) && !/[.!?؟]$/.test(text);

const NAME_AND_PRICE = /^(.{2,80}?)(?:: | [|–—-] | ?(?:\.{3,}|…+|_{3,}) ?| (?=\p{Sc} ?\d|\d[\d.,]* ?\S{1,4}$))(.+)$/u;

/** Splits a line such as "Haircut – 300 TL". */
export function splitPriceLine(text: string): { name: string; price: string } | undefined {
  const [, name = "", price = ""] = NAME_AND_PRICE.exec(text.replace(/^[-*•] /, "")) ?? [];
  return isItemName(name) && !/[.!?]$/.test(price) && isPrice(price) && !isPriceLabel(name)
    ? { name, price }
    : undefined;
}

/** "From" and "ab" qualify a price, and name nothing. */
const isPriceLabel = (name: string): boolean => /^(?:from|only|ab|nur|dès|à partir de|desde|от|من|sadece)$/i.test(name);
