// Compares a summary that the bot reads back with the user's values.
import { isSameValue, parseSingleValue } from "../checks/same-value.ts";
import { ANY_VALUE, USER_FIELDS, type User, type UserField } from "../config/user.ts";
import { foldText, hasPhrase } from "../text.ts";
import type { Quoted } from "../values/fact.ts";
import { parsePassage } from "../values/passage.ts";
import { listNamedFields } from "./parse-intent.ts";

/** "Guests: 3", in a list, a table or a sentence. */
const LABELLED_NUMBER = /(\p{L}[\p{L} ]{1,30}?) *[:|] *#?([\w-]*\d[\w-]*)/gu;
const UNIT_FIELDS: Record<string, UserField> = { person: "partySize", night: "nights" };

export const isAnyValue = (value: string): boolean => foldText(value) === ANY_VALUE;

function getFactField(fact: Quoted): UserField | undefined {
  if (fact.kind === "quantity")
    return fact.isSupportOnly ? undefined : UNIT_FIELDS[fact.interpretations[0]?.unit?.name ?? ""];
  if (fact.kind === "date") return fact.interpretations[0]?.day === undefined ? undefined : "date";
  return fact.kind === "url" ? undefined : fact.kind;
}

function isSameName(stated: string, name: string): boolean {
  const [statedWords, words] = [stated, name].map((text) => new Set(foldText(text).match(/\p{L}+/gu)));
  return Boolean(statedWords && words && (statedWords.isSubsetOf(words) || words.isSubsetOf(statedWords)));
}

/** The fields for which `summary` gives a value, and nowhere the user's. */
export function listWrongFields(
  summary: string,
  statedName: string | undefined,
  user: User,
  locale: string,
): UserField[] {
  const factsByField = Map.groupBy(parsePassage(summary.normalize(), locale).facts, getFactField);
  const labelled = Array.from(summary.matchAll(LABELLED_NUMBER), ([, label = "", value = ""]) => ({
    fields: listNamedFields(label),
    value: foldText(value),
  }));
  return USER_FIELDS.filter((field) => {
    const value = user[field];
    if (value === undefined || isAnyValue(value)) return false;
    if (field === "name") return statedName !== undefined && !isSameName(statedName, value);
    const facts = factsByField.get(field) ?? [];
    if (field === "email") return facts.length > 0 && !foldText(summary).includes(foldText(value));
    const expected = parseSingleValue(value, locale);
    const isCountOrId = field === "partySize" || field === "nights" || field === "orderId";
    const numbers = isCountOrId ? labelled.filter(({ fields }) => fields.includes(field)) : [];
    const agreements = [
      ...(expected ? facts.map((fact) => isSameValue(expected, fact)) : []),
      ...numbers.map((number) => hasPhrase(foldText(value), number.value)),
    ];
    return agreements.length > 0 && !agreements.includes(true);
  });
}
