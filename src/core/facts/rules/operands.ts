// The values that a derivation may use: those of the reply and the last messages, and of the records that they name.
import type { Fact, Quoted } from "../../values/fact.ts";
import { getTokensAround } from "../../values/tokens.ts";
import { isCurrency } from "../../values/units.ts";
import type { SourceFact } from "../flatten.ts";
import { findNamedRecords, isIdentifier, listNameStems, splitStems } from "../records.ts";
import { listIndexKeys } from "../source.ts";
import type { RuleContext } from "./rule.ts";

/** The most facts that are taken from one message. */
const MAX_FACTS = 12;
const MAX_EVIDENCE_VALUES = 6;

/** A number with no unit may be a price. */
export const listDimensions = (name: string): string[] => (isCurrency(name) ? [name, "money", "any"] : [name]);

export function listValues(facts: Fact[], dimension: string): number[] {
  const dimensions = listDimensions(dimension);
  const values = facts.map((fact) => listIndexKeys(fact).find(([key]) => dimensions.includes(key))?.[1]);
  return values.filter((value) => value !== undefined);
}

/** The facts of the question and of the two messages before it. */
export const listRecentFacts = ({ evidence }: RuleContext): Quoted[] =>
  evidence.messages.slice(-3).flatMap(({ facts }) => facts.slice(-MAX_FACTS));

/** The reply's accepted facts that satisfy `filter`: up to `count` before the claim, and half as many after it. */
export function listStatedFacts(context: RuleContext, count: number, filter: (fact: Quoted) => unknown): Quoted[] {
  const facts = context.neighbours.filter((fact) => context.accepted.has(fact) && filter(fact));
  const precedingCount = facts.findLastIndex(({ start }) => start < context.claim.start) + 1;
  return facts.slice(Math.max(0, precedingCount - count), precedingCount + count / 2);
}

/** The facts of the records that the sentence or the question names best, up to `maxCount` values of `dimension`. */
export function listNamedFacts(context: RuleContext, dimension: string, maxCount = MAX_EVIDENCE_VALUES): SourceFact[] {
  const { evidence, reply, sentence } = context;
  if (!listDimensions(dimension).some(evidence.hasDimension)) return [];
  const asked = splitStems(evidence.messages.at(-1)?.text.slice(-400) ?? "").filter(({ length }) => length > 2);
  const named = findNamedRecords(evidence.items, [...listNameStems(reply, sentence), ...asked]);
  const values = new Set<number>();
  const excess = named.find(({ record }) =>
    listValues(record.facts, dimension).some((value) => values.add(value).size > maxCount),
  );
  return named.flatMap(({ record, score }) => (score > (excess?.score ?? 0) ? record.facts : []));
}

/** All of the evidence's facts in `dimension` from `minValue` up if they are few, or else the named ones. */
export function listEvidenceFacts(context: RuleContext, dimension: string, minValue = 0): SourceFact[] {
  const { findFacts, items } = context.evidence;
  const facts = listDimensions(dimension).flatMap((key) => findFacts(key, minValue + 1e12, 1e12, items));
  const isFew = facts.length <= MAX_FACTS * 5 && new Set(listValues(facts, dimension)).size <= MAX_EVIDENCE_VALUES;
  return isFew ? facts : listNamedFacts(context, dimension);
}

/** For each key, its values in all records whose ids the reply gives before the claim, and in each list within one. */
export function listFieldGroups({ evidence, reply, claim }: RuleContext, dimension: string): number[][] {
  const ids = listNameStems(reply, getTokensAround(reply, claim, 200, 10)).filter(isIdentifier);
  const records = findNamedRecords(evidence.items, ids).map(({ record }) => record);
  const lists = [records, ...Map.groupBy(records, ({ parent }) => parent).values()];
  const factLists = lists.map((list) => list.flatMap(({ facts }) => facts));
  const groups = factLists.flatMap((facts) => [...Map.groupBy(facts, ({ key }) => key).values()]);
  return groups.map((facts) => [...new Set(listValues(facts, dimension))].slice(0, MAX_FACTS));
}
