// The hint in a failure's message: the sources' fact that is most similar to the claim.
import { distance } from "fastest-levenshtein";
import { formatEpochDay } from "../values/calendar.ts";
import type { CalendarDate, Fact, QuantityInterpretation } from "../values/fact.ts";
import { getWeekdayName } from "../values/relative-date.ts";
import { EVERY_DAY, findMismatchedDays } from "./hours.ts";
import { findExpectedField } from "./rules/conflicts.ts";
import { isPeriod } from "./rules/quantities.ts";
import type { RuleContext } from "./rules/rule.ts";
import { toBaseUnits } from "./source.ts";

const computeGap = (a: number, b: number): number => Math.abs(a - b) / (Math.abs(a) + Math.abs(b) || 1);

/** Ranks the same value in another unit of its kind first, and then the closest value of the same dimension. */
function computeAmountDistance(claim: QuantityInterpretation, other: QuantityInterpretation): number {
  const [unit, otherUnit, gap] = [claim.unit, other.unit, computeGap(claim.value, other.value)];
  if (otherUnit && gap === 0) return unit?.kind === otherUnit.kind ? 0 : 1.5;
  if (unit?.dimension === otherUnit?.dimension) return computeGap(toBaseUnits(claim), toBaseUnits(other));
  if ((unit?.kind === otherUnit?.kind && unit?.kind !== "measure") || (isPeriod(unit) && isPeriod(otherUnit)))
    return 1 + gap;
  // A number of an unrelated kind is a useful hint only within a factor of two: 112 is none for "30 minutes".
  return gap < 1 / 3 ? 2 + gap : Infinity;
}

function computeDistance(context: RuleContext, fact: Fact): number {
  const { claim, value, evidence } = context;
  if ("isSupportOnly" in fact && fact.isSupportOnly) return Infinity;
  if (fact.kind === "quantity") return computeAmountDistance(context, fact.interpretations[0] ?? context);
  if (fact.kind === "time") return Math.min(...fact.minutes.map((minutes) => Math.abs(minutes - value)));
  if (fact.kind === "date") return Math.abs(evidence.resolveDay(fact.interpretations[0] as CalendarDate) - value);
  return distance(claim.quote.slice(0, 200), fact.value.slice(0, 200));
}

export function findNearest(context: RuleContext, rule: string): string | undefined {
  const { claim, value, evidence } = context;
  if (rule === "other-record") return findExpectedField(context)?.quote;
  if (rule === "wrong-weekday")
    return `${formatEpochDay(value)}, a ${getWeekdayName(formatEpochDay(value))}; today is ${formatEpochDay(evidence.today)}`;
  if (claim.kind === "hours") {
    const masks = [findMismatchedDays(claim, evidence.getHours()), claim.days, EVERY_DAY];
    return masks.flatMap((mask) => evidence.getHours().find(({ days }) => days & mask) ?? [])[0]?.quote;
  }
  let [nearest, minDistance]: [string | undefined, number] = [undefined, Infinity];
  for (const { facts } of evidence.sources)
    for (const fact of facts) {
      const factDistance = fact.kind === claim.kind ? computeDistance(context, fact) : Infinity;
      if (factDistance < minDistance) [nearest, minDistance] = [fact.quote, factDistance];
    }
  return nearest;
}
