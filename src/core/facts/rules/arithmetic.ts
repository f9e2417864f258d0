import type { Fact, QuantityInterpretation } from "../../values/fact.ts";
import type { Role } from "../../values/languages/language.ts";
import type { Word } from "../../values/lexicon.ts";
import { getTokensAround } from "../../values/tokens.ts";
import { getUnit, listAmounts, toBaseUnits } from "../source.ts";
import {
  listEvidenceFacts,
  listFieldGroups,
  listNamedFacts,
  listRecentFacts,
  listStatedFacts,
  listValues,
} from "./operands.ts";
import { defineRules, listSentenceFacts, type Rule, type RuleContext } from "./rule.ts";

type Context = RuleContext<"quantity">;

const MAX_COUNTS = 4;
/** The largest fraction of equally round amounts near the claim that one set of results may hold. */
const MAX_CHANCE = { cued: 0.06, uncued: 0.002 };
/** An operator, after at most a unit and a remark in parentheses. */
const OPERATOR = /^[^\d\n.,;:=+×*/÷(-]{0,20}(?:\([^()]{0,30}\))? *([=≈+×x*/÷-])[ \\]*$/;

/** Whether a word near the claim or in the question satisfies `predicate`. */
const hasWord = ({ reply, claim, evidence }: Context, predicate: (word: Word) => boolean): boolean =>
  getTokensAround(reply, claim, 20, 20).some(({ word }) => word && predicate(word)) ||
  evidence.hasWord(predicate, evidence.messages.slice(-1));

const hasAnyCue = (context: Context, ...cues: Role[]): boolean =>
  hasWord(context, ({ roles }) => roles.some((role) => cues.includes(role)));

const combineAll = (left: number[], right: number[], combine: (a: number, b: number) => number[]): number[] =>
  left.flatMap((a) => right.flatMap((b) => combine(a, b)));

export const listDifferences = (values: number[]): number[] => combineAll(values, values, (a, b) => [Math.abs(a - b)]);

/** The sums of any two of `values`, and of each consecutive run. */
function listSums(values: number[]): number[] {
  const sumRun = (start: number, end: number): number =>
    values.slice(start, end + 1).reduce((sum, value) => sum + value);
  return values.flatMap((a, start) => values.flatMap((b, end) => (end > start ? [a + b, sumRun(start, end)] : [])));
}

/** The operands in widening scope: the reply's nearest values and its results, the last messages, and the evidence. */
function listOperandSets(context: Context, useEvidence = true, unit = context.unit): number[][] {
  const dimension = unit?.dimension ?? "number";
  const isOperand = (fact: Fact): boolean => (getUnit(fact)?.dimension ?? "number") === dimension;
  const [nearest = [], ...stated] = [3, 6, 12].map((count) => listStatedFacts(context, count, isOperand));
  const results = listStatedFacts(context, 4, (fact) => isOperand(fact) && context.accepted.get(fact) === "derived");
  const recent = listRecentFacts(context).filter(isOperand);
  const known = useEvidence && unit ? [...listEvidenceFacts(context, dimension), ...recent.slice(-2)] : [];
  const replySets = [nearest, ...stated, results].map((facts) => listValues(facts, dimension));
  const otherSets = [recent, known].map((facts) => [...new Set(listValues([...facts, ...nearest], dimension))]);
  return [...replySets, ...otherSets, ...listFieldGroups(context, dimension)];
}

/** A count that a reply may choose for itself, as in "İki kişi için 4.400 TL". */
const isAssumable = ({ unit }: QuantityInterpretation): boolean =>
  /^(person|night|day|hour|piece|)$/.test(unit?.name ?? "");

function listProducts(context: Context): number[][] {
  const isMoney = context.unit?.kind === "money";
  const isCount = ({ value, unit }: QuantityInterpretation): boolean =>
    (value > 1 || unit?.dimension === "mass") && value <= 100 && unit?.kind !== "money" && unit?.name !== "percent";
  const stated = listStatedFacts(context, MAX_COUNTS, (fact) => listAmounts([fact]).some(isCount));
  const known = hasAnyCue(context, "each") ? listNamedFacts(context, "number").filter((fact) => getUnit(fact)) : [];
  const assumed = listAmounts(listSentenceFacts(context)).filter(isAssumable);
  const amounts = [...listAmounts([...listRecentFacts(context), ...known, ...stated]), ...assumed].filter(isCount);
  const counts = amounts.slice(-MAX_COUNTS).map(({ value }) => value);
  const hasPeriod = (name: string): boolean => hasWord(context, ({ rate, units }) => (rate ?? units[0])?.name === name);
  const implied = [hasPeriod("year") && 12, hasPeriod("week") && 7, hasAnyCue(context, "pair") && 2];
  const factors = [...counts, ...implied.filter((count) => count !== false)];
  // 3 times a day for 6 days are 18 tablets.
  const sets = context.unit?.name === "tablet" ? [counts] : listOperandSets(context);
  return sets.map((values) => combineAll(values, factors, (a, b) => (isMoney ? [a * b, a / b] : [a * b])));
}

/** A percentage of a price, a total or a product, and that amount with the percentage added or subtracted. */
function listPercentages(context: Context): number[][] {
  const known = (hasAnyCue(context, "share") ? listEvidenceFacts : listNamedFacts)(context, "percent");
  const stated = listStatedFacts(context, 2, (fact) => getUnit(fact)?.name === "percent");
  const rates = listValues([...known, ...listRecentFacts(context), ...stated], "percent").map((rate) => rate / 100);
  const sets = rates.length > 0 ? listOperandSets(context) : [];
  return [...sets, listSums(sets[0] ?? []), ...(rates.length > 0 ? listProducts(context) : [])].map((values) =>
    combineAll(values, rates, (value, rate) => [value * rate, value * (1 - rate), value * (1 + rate)]),
  );
}

/**
 * Whether a set of results has the claim, and few other amounts that are as round and about as large. Without one of
 * `cues` the claim must be a price, and either precise or a result of the first set. An empty `cues` needs no cue.
 */
function isDerived(context: Context, cues: Role[], listResults: (context: Context) => number[][]): boolean {
  const { unit, claim, evidence } = context;
  const [isMoney, value] = [unit?.kind === "money", Math.abs(toBaseUnits(context))];
  const isCued = cues.length > 0 ? hasAnyCue(context, ...cues) : isMoney;
  if (!(isMoney || isCued) || !evidence.allowsUnit(unit) || value === 0) return false;
  const precision = claim.precision * (unit?.factor ?? 1);
  const step = claim.precision > 1 && precision * 10 > value ? precision / 10 : precision;
  // An instalment of 3.333,33 TL may be given as 3.333 TL, and after "about" as 3.300 TL.
  const rounding = claim.isApproximate ? Math.min(precision / 2, value / 50) : Math.min(step / 2, 0.51, value / 500);
  const tolerance = isMoney ? Math.max(0.0051, rounding) : 1e-6;
  return listResults(context).some((results, index) => {
    const offsets = results.map((result) => result - value).filter((offset) => Math.abs(offset) <= value / 2);
    const matches = offsets.filter((offset) => Math.abs(offset - Math.round(offset / step) * step) <= tolerance);
    const steps = new Set(matches.map((offset) => Math.round(offset / step)));
    const [count, limit] = isCued || index === 0 ? [steps.size - 1, MAX_CHANCE.cued] : [steps.size, MAX_CHANCE.uncued];
    return steps.has(0) && ((count * step) / value <= limit || (isCued && results.length <= 4));
  });
}

/** Whether the claim equals the expression before it, as in "40 × 30 / 3000 = 0.4". Undefined if that is unknown. */
export function evaluateEquation({ claim, value, unit, reply, neighbours, accepted }: Context): boolean | undefined {
  const facts = [...neighbours.filter(({ start }) => start < claim.start), claim];
  const getOperator = (index: number): string =>
    (index > 0 && OPERATOR.exec(reply.text.slice(facts[index - 1]?.end, facts[index]?.start))?.[1]) || "";
  // In "a + b = c + d", c is no result.
  const isContinued = /^ *[-+×x*/] *\\?\W?\d/.test(reply.text.slice(claim.end, claim.end + 8));
  if (!/[=≈]/.test(getOperator(facts.length - 1)) || isContinued) return undefined;
  for (let [index, sum, product] = [facts.length - 2, 0, 1]; accepted.has(facts[index] as Context["claim"]); index--) {
    const [operator, [operand = { value: Number.NaN }]] = [getOperator(index), listAmounts(facts.slice(index))];
    product *= (operand.value / (operand.unit?.name === "percent" ? 100 : 1)) ** (/[/÷]/.test(operator) ? -1 : 1);
    if (/[×x*/÷]/.test(operator)) continue;
    [sum, product] = [operator === "-" ? sum - product : sum + product, 1];
    if (Math.abs(Math.abs(sum) - Math.abs(value)) <= Math.min(claim.precision, 1) * 0.51) return true;
    if (/[+-]/.test(operator)) continue;
    // Only plain prices can be wrong: not "2 nights × 3 guests = $600", nor a part of "3 × ($10 + $5) = $45".
    const [start = 0, terms] = [facts[index]?.start, listAmounts(facts.slice(index, -1))];
    const isPartial = /[+×*/÷(][^\n:]*$/.test(reply.text.slice(Math.max(0, start - 40), start));
    return terms.length > 1 && !isPartial && terms.every((term) => term.unit?.name === unit?.name) ? false : undefined;
  }
  return undefined;
}

export const ARITHMETIC_RULES: Rule[] = defineRules(["quantity"], "derived", {
  equation: (context) => context.evidence.allowsUnit(context.unit) && evaluateEquation(context),
  // A reply that lists its amounts must add up those, and not others from the evidence.
  sum: (context) => {
    const listed = listStatedFacts(context, 2, (fact) => getUnit(fact)?.dimension === context.unit?.dimension);
    return isDerived(context, ["total"], () => listOperandSets(context, listed.length < 2).map(listSums));
  },
  difference: (context) => {
    // "10 seansın 4'ünü kullandınız, 6 seans kaldı".
    const used = context.unit?.kind === "count" ? listValues(listSentenceFacts(context), "number").slice(0, 2) : [];
    const cues: Role[] = context.unit ? ["difference", "left"] : [];
    return isDerived(context, cues, () => [...listOperandSets(context), used].map(listDifferences));
  },
  product: (context) => isDerived(context, context.unit?.kind === "money" ? [] : ["total"], listProducts),
  percentage: (context) => isDerived(context, [], listPercentages),
  "assumed-count": (context) => {
    const total = listAmounts(listSentenceFacts(context)).findLast(({ unit }) => unit?.kind === "money");
    const prices = total && isAssumable(context) && context.value > 1 ? listOperandSets(context, true, total.unit) : [];
    return prices.flat().some((price) => price * context.value === total?.value);
  },
  repeated: ({ value, unit, neighbours, accepted }) => {
    const results = listAmounts(neighbours.filter((fact) => accepted.get(fact) === "derived"));
    return results.some((result) => result.value === value && result.unit?.name === unit?.name);
  },
});
