// Stops calling a target that is down, without giving up on one that only a group of cases crashes.

import type { PlannedTrial } from "./plan.ts";
import type { TrialResult } from "./trial-result.ts";

/** So many consecutive cases with a target error, the last of them not critical, open the circuit. */
const MAX_ERROR_CASES = 12;
/**
 * A monitor run also opens it once its errors have lasted this long, so that a target that hangs is confirmed as soon
 * as one that refuses. It asks the skipped trials after all if the target then answers.
 */
const MAX_ERROR_MS = 20_000;

/** Of one run. Stored as JSON. */
export interface BreakerState {
  /** Of the current streak of target errors: its cases, and the time of its first error. */
  caseCount?: number;
  since?: number;
  canaries?: "asked" | "answered";
}

/** Which of the run's waiting trials end unasked, and their error message. */
export interface BreakerTrip {
  scope: "planned" | "all" | "canaries";
  message: string;
}

export interface BreakerTrial
  extends Pick<PlannedTrial, "repeat" | "extra">,
    Pick<TrialResult, "errorKind" | "signals"> {
  role?: PlannedTrial["role"] | null;
  critical: boolean;
  isMonitorRun: boolean;
  startedAt: number;
}

const CASES_MESSAGE = `Not asked: the target failed on ${MAX_ERROR_CASES} cases in a row, so it is taken to be down.`;
const DURATION_MESSAGE = `Not asked: the target gave only errors for ${MAX_ERROR_MS / 1000} s, so it is taken to be down.`;

/** The state after a trial has ended at `now`. */
export function updateCircuitBreaker(
  before: BreakerState,
  trial: BreakerTrial,
  now: number,
): { state: BreakerState; trip?: BreakerTrip } {
  const { role, errorKind, repeat, extra } = trial;
  const isCanary = role === "canary";
  if (errorKind !== "target") return { state: { canaries: isCanary ? "answered" : before.canaries } };
  const caseCount = (before.caseCount ?? 0) + Number(!extra && (repeat === 0 || role === "replacement"));
  const since = before.since ?? trial.signals.errorAt ?? now;
  const canaries = before.canaries ?? (isCanary ? "asked" : undefined);
  const state = { caseCount, since, canaries };
  // With few slots, canaries that hang one after another would delay the page by a timeout each.
  if (isCanary && canaries === "asked" && now - trial.startedAt >= MAX_ERROR_MS)
    return { state, trip: { scope: "canaries", message: DURATION_MESSAGE } };
  // Once canaries are asked, a slow failure is the case's own.
  if (trial.isMonitorRun && !canaries && now - since >= MAX_ERROR_MS)
    return { state, trip: { scope: "all", message: DURATION_MESSAGE } };
  return !trial.critical && caseCount >= MAX_ERROR_CASES
    ? { state, trip: { scope: "planned", message: CASES_MESSAGE } }
    : { state };
}
