import type { Fact, Quoted, Time } from "../../values/fact.ts";
import { DAY_MINUTES } from "../../values/times.ts";
import { findMismatchedDays } from "../hours.ts";
import { getUnit, toBaseUnits } from "../source.ts";
import { listEvidenceFacts, listNamedFacts, listRecentFacts, listStatedFacts, listValues } from "./operands.ts";
import { defineRules, hasCue, type Rule, type RuleContext } from "./rule.ts";

const MAX_TIMES = 4;
const MAX_NAMED_TIMES = 24;

const isTime = (fact: Fact): fact is Quoted<Time> => fact.kind === "time";
const getGap = (from: number, to: number): number => (to - from + DAY_MINUTES) % DAY_MINUTES;

/** Whether the sources give the time as a plain number: "18.30", the range "9-12", or the user's "3 olsun". */
function matchesPlainNumber({ value: minutes, claim, neighbours, evidence }: RuleContext<"time">): boolean {
  const value = Math.floor(minutes / 60) + (minutes % 60) / 100;
  const isPlain = (fact: Fact): boolean => "digits" in fact && fact.digits !== undefined && !getUnit(fact);
  if (evidence.findFacts("number", value).some((fact) => isPlain(fact) && /[.,]\d/.test(fact.quote))) return true;
  const asked = [value, value - 12].flatMap((hour) => evidence.findFacts("number", hour || 24, 0, evidence.messages));
  if (asked.some(isPlain) && !evidence.hasValue("time", getGap(DAY_MINUTES / 2, minutes))) return true;
  const range = claim.rangeEnd ? claim : neighbours.filter(isTime).find(({ rangeEnd }) => rangeEnd === claim);
  const [from = 0, to = 0] = [range, range?.rangeEnd].map((time) => (time?.minutes[0] ?? 0) / 60);
  return range !== undefined && evidence.hasText(`(?<![\\d-])0?${from} ?- ?(${to}|${to - 12})(?![\\d-])`);
}

/** "Come 15 minutes early, at 14:15", and the end of a 45-minute session. */
function isOffsetFromTime(context: RuleContext<"time">): boolean {
  const { value, claim, evidence, neighbours, reply } = context;
  const isOffset = (starts: Fact[], periods: Fact[]): boolean => {
    const gaps = listValues(starts, "time").flatMap((start) => [getGap(start, value), getGap(value, start)]);
    return listValues(periods, "duration").some((seconds) => gaps.includes(seconds / 60));
  };
  const times = listStatedFacts(context, MAX_TIMES, isTime).filter(isTime);
  const stated = [...listRecentFacts(context), ...neighbours];
  if (isOffset(times, stated)) return true;
  if (times.length === 0 && !evidence.hasDimension("time")) return false;
  // In a list such as "14:00 or 14:30", none follows from another. Nor does the end of a range that the evidence gives.
  const isListed = times.some((time) =>
    time.rangeEnd === claim
      ? evidence.findFacts("time", time.minutes[0] ?? 0).some((fact) => "rangeEnd" in fact && fact.rangeEnd)
      : /^[^ ]* ?[^ ]{0,4} $/.test(reply.text.slice(Math.min(time.end, claim.end), Math.max(time.start, claim.start))),
  );
  const known = listEvidenceFacts(context, "duration");
  const notices = evidence.hasRole("early") || hasCue(context, "early", 12) ? known : [];
  return !isListed && (isOffset(times, known) || isOffset(listEvidenceFacts(context, "time"), [...stated, ...notices]));
}

/** The time between two consecutive times of the reply, or of one record. */
function isTimeSpan(context: RuleContext): boolean {
  if (context.unit?.name !== "hour" && context.unit?.name !== "minute") return false;
  const known = [...listNamedFacts(context, "time", MAX_NAMED_TIMES), ...listEvidenceFacts(context, "time")];
  return [listStatedFacts(context, MAX_TIMES, isTime), ...new Set(known.map(({ record }) => record?.facts ?? []))]
    .map((facts) => listValues(facts, "time").slice(0, 2 * MAX_TIMES))
    .some((times) => times.some((end, index) => getGap(times[index - 1] ?? end, end) * 60 === toBaseUnits(context)));
}

export const TIME_RULES: Rule[] = [
  ...defineRules(["time"], "supported", {
    "same-time": ({ value, evidence }) => evidence.hasValue("time", value),
    "plain-number-time": matchesPlainNumber,
  }),
  ...defineRules(["time"], "derived", { "time-offset": isOffsetFromTime }),
  ...defineRules(["quantity"], "derived", { "time-span": isTimeSpan }),
  ...defineRules(["hours"], "unsupported", {
    "wrong-days": ({ claim, evidence }) => findMismatchedDays(claim, evidence.getHours()),
  }),
];
