// Rules that reject a value although the sources have it.
import type { Fact } from "../../values/fact.ts";
import { getTokenText } from "../../values/tokens.ts";
import { MAX_MATCHES } from "../evidence-index.ts";
import type { SourceFact } from "../flatten.ts";
import { findNamedRecords, isIdentifier, listAncestry, splitStems } from "../records.ts";
import { getUnit } from "../source.ts";
import { ARITHMETIC_RULES, evaluateEquation } from "./arithmetic.ts";
import { listDimensions, listValues } from "./operands.ts";
import { defineRules, listSentenceFacts, type Rule, type RuleContext } from "./rule.ts";

const getCurrency = (fact: Fact): string | undefined =>
  getUnit(fact)?.kind === "money" ? getUnit(fact)?.dimension : undefined;

/**
 * Returns the field that the claim should have had: the evidence has the claim's value only in records that its
 * sentence names less well than another record, which has a different value under the same key.
 */
export function findExpectedField(context: RuleContext): SourceFact | undefined {
  const { reply, sentence, evidence } = context;
  const claim = context.claim as Fact;
  const dimension = claim.kind === "quantity" ? getCurrency(claim) : claim.kind;
  if (!dimension) return undefined;
  const values = claim.kind === "time" ? claim.minutes : listValues([claim], dimension);
  const scope = [...evidence.items, ...evidence.messages.slice(-1)];
  const findHolders = (key: string) => values.flatMap((value) => evidence.findFacts(key, value, 0, scope));
  const holders = listDimensions(dimension).flatMap(findHolders);
  if (holders.length === 0 || holders.length >= MAX_MATCHES || holders.some(({ key }) => !key)) return undefined;
  // Prices, times and dates are what is checked, so they name no record.
  const stated = listSentenceFacts(context).filter((fact) => fact.kind !== "quantity" || getCurrency(fact));
  const spans = [claim, ...stated];
  const tokens = sentence.filter(({ start }) => !spans.some((fact) => start >= fact.start && start < fact.end));
  const words = splitStems(tokens.map((token) => getTokenText(reply, token)).join(" "));
  const named = findNamedRecords(evidence.items, words);
  const [keys, records] = [new Set(holders.map(({ key }) => key)), new Set(holders.map(({ record }) => record))];
  const holding = named.filter(({ record }) => listAncestry(record).some((ancestor) => records.has(ancestor)));
  const fields = named.flatMap(({ record, stems, score }) => {
    if (score <= (holding[0]?.score ?? 0)) return [];
    // The sentence must have an id or a whole name that no holder has. A value in lower case is more likely a status.
    const distinct = stems.filter((stem) => !holding.some((holder) => holder.stems.includes(stem)));
    const names = listAncestry(record).flatMap(({ names }) => names.filter((name) => !/^\p{Ll}/u.test(name)));
    const given = names.map(splitStems).flatMap((name) => (name.every((stem) => words.includes(stem)) ? name : []));
    const isNamed = distinct.some((stem) => isIdentifier(stem) || (given.includes(stem) && /\D{3}/.test(stem)));
    return isNamed ? record.facts.filter(({ key }) => keys.has(key)) : [];
  });
  // If the sentence also states the named record's value, the claim is a comparison with it.
  const statedValues = new Set(listValues(stated, dimension));
  const unstated = fields.filter((field) => listValues([field], dimension).some((value) => !statedValues.has(value)));
  return claim.kind === "time" || unstated.length === fields.length ? unstated[0] : undefined;
}

export const CONFLICT_RULES: Rule[] = [
  ...defineRules(["quantity"], "unsupported", {
    "wrong-equation": (context) => context.unit?.kind === "money" && evaluateEquation(context) === false,
    // Prices that the sources give with no currency are all in the same one.
    "mixed-currencies": ({ claim, neighbours, evidence }) => {
      if (!getCurrency(claim) || evidence.currencies.size > 0) return false;
      const others = neighbours.flatMap((fact) => getCurrency(fact) ?? []);
      return others.filter((other) => other !== getCurrency(claim)).length > others.length / 2;
    },
  }),
  ...defineRules(["quantity", "time", "date"], "unsupported", {
    "other-record": (context) => findExpectedField(context) && !ARITHMETIC_RULES.some(({ test }) => test(context)),
  }),
];
