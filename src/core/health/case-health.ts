// A case's health. Pages and the digest only present it.
import type { CaseBaseline } from "../detector/baseline.ts";
import { NO_TRIALS, sumHistoryCounts } from "../detector/history.ts";
import { formatCount } from "../text.ts";
import { hasPassHistory, isFailing, isStale } from "./case-state.ts";
import { type CaseState, createCaseState } from "./state.ts";

export type CaseStatus =
  | "erroring"
  | "failing"
  | "regressed"
  | "stale"
  | "flaky"
  | "unconfirmed"
  | "recovering"
  | "accepted"
  | "overruled"
  | "healthy"
  | "unknown";

export interface CaseHealth {
  status: CaseStatus;
  reason: string;
}

export interface CaseHealthInput {
  testCase: { id: string; hash: string };
  history: CaseBaseline | undefined;
  state: CaseState | undefined;
  /** The firing alerts of the case's suite. */
  firing: readonly { kind: string; causes: readonly { type: string; id: string; cleanRuns: number }[] }[];
}

/** Below the minimums, failures are judge noise. A pass streak less probable than `repairProbability` is a repair. */
const FLAKY = { minFails: 2, minFailRate: 0.1, repairProbability: 0.01 };

/** Whether the case has passed with this hash, or with one whose history a control reply carried over. */
export const hasPassedWithHash = (history: CaseBaseline | undefined, hash: string): boolean =>
  history?.hash === hash && history.controlHash === undefined && hasPassHistory(history);

/** The history holds no trial of an outage, a drop or a regression, so none of these makes a case flaky. */
function hasFlakyHistory(history: CaseBaseline, failStreak: number): boolean {
  const [passes, fails] = sumHistoryCounts(history);
  const lastFailIndex = history.held.findLastIndex(([, , heldFails]) => heldFails > 0);
  const minFails = Math.max(FLAKY.minFails, FLAKY.minFailRate * (passes + fails));
  if (lastFailIndex === -1 || passes === 0 || fails < minFails || fails <= failStreak) return false;
  const passStreak = history.held.slice(lastFailIndex).reduce((total, [, heldPasses]) => total + heldPasses, 0);
  const earlierRate = (passes - passStreak + 1) / (passes - passStreak + fails + 2);
  return failStreak > 0 || earlierRate ** passStreak >= FLAKY.repairProbability;
}

function describeFailing({ failStreak, stricterBy, expected }: CaseState, hasPassed: boolean): string {
  const streak = failStreak > 0 ? `Its last ${formatCount(failStreak, "trial")} failed.` : "It failed in its last run.";
  if (stricterBy)
    return `${streak} Its stored passing replies fail too, since the ${stricterBy === "judge" ? "judge changed" : "edit"}.`;
  if (hasPassed) return `${streak} It used to pass.`;
  return `${streak} ${expected ? `The bot has never given ${expected}.` : "It has never passed as it stands."}`;
}

export function computeCaseHealth(input: CaseHealthInput): CaseHealth {
  const { id, hash } = input.testCase;
  // State stored under another hash describes the case before its edit.
  const history = input.history?.hash === hash ? input.history : undefined;
  const state = input.state?.hash === hash ? input.state : createCaseState(hash);
  const { failStreak, acceptance, expected, actual } = state;
  const causes = input.firing.flatMap(({ kind, causes: all }) =>
    all.flatMap((cause) =>
      kind !== "monitor-blind" && cause.type === "case" && cause.id === id ? { ...cause, kind } : [],
    ),
  );
  const isNamedBy = (...kinds: string[]): boolean => causes.some(({ kind }) => kinds.includes(kind));
  const [passes, fails] = history ? sumHistoryCounts(history) : NO_TRIALS;
  const hasPassed = hasPassHistory(history);
  const keepsFailing = isFailing(state, history);

  if (causes.length > 0 && causes.every(({ cleanRuns }) => cleanRuns > 0))
    return { status: "recovering", reason: "It passed in its last run. One more clean run takes it out of its alert." };
  if (causes.length === 0 && state.overruling && failStreak === 0)
    return { status: "overruled", reason: "A label says that its failed reply is good." };
  if (causes.length === 0 && acceptance && !keepsFailing)
    return { status: "accepted", reason: `${acceptance.author} accepted its failures as the baseline.` };
  if (state.isCrashing)
    return { status: "erroring", reason: "The bot gives an error for this case, while it answers others." };
  if (isNamedBy("case-stale") || isStale(state, history)) {
    const change = actual ? `: the bot now gives "${actual}"` : "";
    return {
      status: "stale",
      reason: `The expected value ${expected ? `${expected} ` : ""}has left the bot's evidence${change}.`,
    };
  }
  if (keepsFailing || isNamedBy("critical-failed", "judge-changed"))
    return { status: "failing", reason: describeFailing(state, hasPassed) };
  if (isNamedBy("critical-flaky") || state.isIntermittent || (causes.length > 0 && state.isMixed))
    return { status: "flaky", reason: "It passes some trials and fails others, confirmed by asking again." };
  if (isNamedBy("case-failing")) return { status: "failing", reason: describeFailing(state, hasPassed) };
  if (causes.length > 0 || history?.brokenFrom !== undefined)
    return { status: "regressed", reason: "It used to pass, and kept failing when asked again." };
  if (state.isUnchecked) return { status: "unknown", reason: "Errors hid its result in the last run." };
  const tally = `It passed ${Math.round(passes)} of the ${formatCount(Math.round(passes + fails), "trial")} in its baseline.`;
  if (history && hasFlakyHistory(history, failStreak)) return { status: "flaky", reason: tally };
  if (failStreak > 0)
    return {
      status: "unconfirmed",
      reason: `Its last ${formatCount(failStreak, "trial")} failed, too few to confirm a fault.`,
    };
  if (hasPassed) return { status: "healthy", reason: tally };
  // Version 0.1 stored a history, but no state.
  if (fails >= FLAKY.minFails && !input.state) return { status: "failing", reason: tally };
  return { status: "unknown", reason: "No monitor run has a result for it as it stands." };
}
