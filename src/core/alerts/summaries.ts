// The summary of each alert that rests on cases. It is written again whenever the alert's cases change.
import type { CaseState } from "../health/state.ts";
import { formatCount, formatPercent } from "../text.ts";
import type { QualityKind } from "./alert.ts";
import { joinTruncated } from "./wording.ts";

const MAX_DETAILS = 8;

export interface SummaryInput {
  cases: readonly string[];
  getCaseState(id: string): CaseState | undefined;
  hasPassHistory(id: string): boolean;
  /** The estimated fall of the suite's pass rate, as a share. */
  drop: number;
  /** The share of stored passing replies that a changed test fails, where that reaches across the suite. */
  stricterShare?: number;
}

function listDetails(input: SummaryInput, describe: (state: CaseState, id: string) => string | undefined): string {
  const details = input.cases.flatMap((id) => {
    const state = input.getCaseState(id);
    const detail = state && describe(state, id);
    return detail ? [`${detail} (${id})`] : [];
  });
  return joinTruncated(details, MAX_DETAILS);
}

function describeFailing(input: SummaryInput): string {
  const neverGiven = listDetails(input, ({ expected }, id) => (input.hasPassHistory(id) ? undefined : expected));
  const stricterCount = input.cases.filter((id) => input.getCaseState(id)?.stricterBy === "edit").length;
  return [
    `${formatCount(input.cases.length, "case")} kept failing when asked again, and nobody has accepted that.`,
    neverGiven && `The bot has never given ${neverGiven}.`,
    stricterCount > 0 && `An edit made ${stricterCount} stricter: the replies that used to pass fail too.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeStale(input: SummaryInput): string {
  const changes = listDetails(input, ({ expected, actual }) => `${expected} is ${actual ? `now "${actual}"` : "gone"}`);
  return `The expected value of ${formatCount(input.cases.length, "case")} has left the bot's evidence: ${changes}.`;
}

function describeStricter({ cases, stricterShare }: SummaryInput): string {
  const broad =
    stricterShare && `About ${formatPercent(stricterShare)} of the stored passing replies fail the changed test.`;
  const named =
    cases.length > 0 && `The new judge fails ${formatCount(cases.length, "case")}, stored passing replies included.`;
  return [broad, named, "The test got stricter, so this is not held against the bot."].filter(Boolean).join(" ");
}

function describeDrop({ drop, cases }: SummaryInput): string {
  const named = cases.length > 0 ? ` ${formatCount(cases.length, "case")} broke.` : "";
  return `The suite's pass rate fell by about ${formatCount(Math.round(drop * 1000) / 10, "point")}, which is more than its noise.${named}`;
}

export const SUMMARIES: Record<QualityKind, (input: SummaryInput) => string> = {
  "critical-failed": ({ cases }) => `${formatCount(cases.length, "critical case")} failed.`,
  "critical-flaky": ({ cases }) =>
    `${formatCount(cases.length, "critical case")} failed in some trials, too few to page.`,
  "pass-rate-drop": describeDrop,
  "case-regressed": ({ cases }) =>
    `${formatCount(cases.length, "case")} that used to pass kept failing when asked again.`,
  "case-failing": describeFailing,
  "case-stale": describeStale,
  "judge-changed": describeStricter,
};
