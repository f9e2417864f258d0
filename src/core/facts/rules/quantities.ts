// The ways in which one quantity of the sources supports one of the reply.
import { toCalendarDate } from "../../values/calendar.ts";
import { findTokenIndex, hasRole, type Token } from "../../values/tokens.ts";
import { DAY_SECONDS, isImperial, type Unit } from "../../values/units.ts";
import { EVERY_DAY } from "../hours.ts";
import { getUnit, toBaseUnits } from "../source.ts";
import { defineRules, hasCue, type Rule, type RuleContext } from "./rule.ts";

type Context = RuleContext<"quantity">;

/** The maximum relative error of a rounded value, and of a conversion such as 8 weeks to "about 2 months". */
const MAX_ERROR = { rounding: 0.05, conversion: 0.07 };
const MAX_WAIT_SECONDS = 120;
/** One base unit of the first dimension is `factor` base units of the second, and the reverse. */
const EQUIVALENTS: [string, string, factor: number][] = [
  ["months", "duration", 30 * DAY_SECONDS],
  ["months", "duration", (365 / 12) * DAY_SECONDS],
  ["night", "duration", DAY_SECONDS],
  ["age", "months", 12],
  ["instalment", "months", 1],
  ["piece", "tablet", 1],
  ["session", "times", 1],
  ["data", "data", 1.024],
];

export const isPeriod = (unit?: Unit): boolean => ["duration", "months", "workdays"].includes(unit?.dimension ?? "");

/** Half of the last written digit, in the claim's own unit. */
const getRoundingError = ({ value, claim }: Context): number =>
  Math.min(claim.precision / 2, Math.abs(value) * MAX_ERROR.rounding);

/** Whether the sources have the amount in its dimension, within `error` of its own unit. */
const hasAmount = ({ value, unit, evidence }: Context, error = 0, factor = unit?.factor ?? 1): boolean =>
  evidence.hasValue(unit?.dimension ?? "number", unit ? value * factor : Math.abs(value), error * factor);

function hasUnitlessNumber({ value, unit, evidence }: Context, error = 0): boolean {
  if (!unit || !evidence.allowsUnit(unit)) return false;
  // A bare 179 beside a field of "179 minutes" is no number of hours.
  if (isPeriod(unit) && evidence.findFacts("number", value).some((fact) => fact.key && isPeriod(getUnit(fact))))
    return false;
  // "Half" is 50%.
  if (unit.name === "percent" && value < 100 && evidence.hasValue("things", value / 100)) return true;
  // The lexicon cannot list every count noun: "40 men" may support "40 kişi".
  const kinds = { money: ["any", "money"], count: ["any", "things"], measure: ["any"] }[unit.kind];
  return kinds.some((kind) => evidence.hasValue(kind, Math.abs(value), error));
}

/** Whether the number is a part of a date, a time, a phone number or a link of the sources. */
function isPartOfFact({ value, unit, evidence, claim: { digits = "" } }: Context): boolean {
  if (unit) return false;
  const minutes = Math.floor(value) * 60 + Math.round((value % 1) * 100);
  if (value === toCalendarDate(evidence.today).year || evidence.hasValue("datePart", value)) return true;
  if (evidence.hasValue("time", minutes) || (value < 12 && evidence.hasValue("time", minutes + 720))) return true;
  return /^(0\d|\d{3,})$/.test(digits) && evidence.hasText(`(?<![\\d.,])${digits}(?![.,]?\\d)`);
}

/** "Sabah akşam" means twice a day, so a count of 1 or 2 fails only if the sources give a different count. */
function isSmallCount({ value, unit, claim, evidence, reply }: Context): boolean {
  if ((value !== 1 && value !== 2) || !/^(piece|pack|times|person|)$/.test(unit?.name ?? "")) return false;
  if (unit) return !evidence.hasDimension(unit.dimension) || (value === 2 && !claim.digits && unit.name === "piece");
  const next = reply.tokens[findTokenIndex(reply, claim.end)];
  const precedesNoun = next?.kind === "letters" && (!next.word || hasRole(next, "reference"));
  return !precedesNoun || !evidence.findFacts("any", 50, 50).some(({ key }) => key);
}

function isConverted(context: Context): boolean {
  const { value, unit, evidence, claim } = context;
  if (!unit) return false;
  if (unit.name === "celsius") return evidence.hasValue("fahrenheit", value * 1.8 + 32, 1 + Math.abs(value) / 20);
  if (unit.name === "fahrenheit") return evidence.hasValue("celsius", (value - 32) / 1.8, 1 + Math.abs(value) / 100);
  const base = toBaseUnits(context);
  const similar = evidence.findFacts(unit.dimension, base, getRoundingError(context) * unit.factor);
  const hasResult = (dimension: string, result: number): boolean =>
    evidence.hasValue(dimension, result, claim.isApproximate ? result * MAX_ERROR.conversion : 0);
  if (similar.some((fact) => isImperial(getUnit(fact) ?? unit) !== isImperial(unit))) return true;
  return EQUIVALENTS.some(([from, to, factor]) =>
    unit.dimension === from ? hasResult(to, base * factor) : unit.dimension === to && hasResult(from, base / factor),
  );
}

/** "Six days a week" may summarize a table of opening hours. */
function matchesOpenDays({ value, unit, evidence, sentence }: Context): boolean {
  const isWeekly = ({ word }: Token) =>
    word?.weekdayMask || word?.units[0]?.name === "week" || word?.roles.includes("open");
  if (unit?.name !== "day" || !sentence.some(isWeekly)) return false;
  const isDaily = evidence.hasRole("always") || evidence.hasWord(({ weekdayMask }) => weekdayMask === EVERY_DAY);
  const mask = evidence.getHours().reduce((bits, { days }) => bits | days, 0);
  return value === (isDaily ? 7 : mask.toString(2).replaceAll("0", "").length);
}

export const QUANTITY_RULES: Rule[] = [
  ...defineRules(["quantity"], "supported", {
    "same-value": hasAmount,
    // "1.250" is 1250 or 1.25 by language, but a verbatim copy is right in either.
    "same-digits": ({ value, unit, claim, evidence }) => {
      const facts = [value * 1000, value / 1000].flatMap((other) => evidence.findFacts("number", other));
      const copies = facts.filter((fact) => "digits" in fact && fact.digits === claim.digits);
      return copies.some((fact) => !unit || getUnit(fact)?.name === unit.name);
    },
    "unitless-number": hasUnitlessNumber,
    "collection-size": ({ value, unit, evidence }) =>
      (!unit || unit.kind === "count") && evidence.items.some(({ lengths }) => lengths.has(value)),
    "part-of-fact": isPartOfFact,
    "small-count": isSmallCount,
    // "Wait 10 seconds" is general advice, unless the evidence gives a period as short.
    "brief-wait": (context) =>
      context.unit?.dimension === "duration" &&
      toBaseUnits(context) <= MAX_WAIT_SECONDS &&
      hasCue(context, "wait", 6, 3) &&
      context.evidence.findFacts("duration", 0, MAX_WAIT_SECONDS, context.evidence.items).length === 0,
    free: ({ value, unit, evidence }) => unit?.kind === "money" && value === 0 && evidence.hasRole("free"),
  }),
  ...defineRules(["quantity"], "derived", {
    rounded: (context) => {
      const [{ isApproximate, precision }, error] = [context.claim, getRoundingError(context)];
      // "Over 1,200" for 1,284.
      const isBound = precision > 1 && hasCue(context, "above", 1);
      if (isBound && hasAmount({ ...context, value: context.value + error }, error)) return true;
      // Dropping decimals needs no hedge word: 47,88 for 47,8830.
      const isRounded = isApproximate || (precision < 1 && context.value >= 10 * precision);
      return isRounded && (hasAmount(context, error) || hasUnitlessNumber(context, error));
    },
    converted: isConverted,
    "open-days": matchesOpenDays,
  }),
];
