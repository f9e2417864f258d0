// Decides when probes start a run to check an alert that is already firing.
import type { TrackedAlert } from "../alerts/alert.ts";
import { hasReply, isSubstantiveFailure, isSubstantivePass } from "../health/monitor-trial.ts";
import { FAULT_KINDS } from "../run/assessment.ts";
import { hasError, isKnownError } from "./errors.ts";
import { PROBE_PARAMETERS as PARAMETERS } from "./parameters.ts";
import type { ProbeInput } from "./probe-input.ts";

/** Probes in a row with no error and, during a drop, no failure. */
export function updateCleanStreak(input: ProbeInput): number {
  const [first] = input.trials;
  const { cleanStreak = 0 } = input.probeState;
  const isDropped = input.state.baseline.suite.drop !== undefined;
  if (isKnownError(input, first)) return isDropped ? 0 : cleanStreak;
  return hasError(first) || (isDropped && isSubstantiveFailure(first)) ? 0 : cleanStreak + 1;
}

/** The alerts that a run can resolve, once the shortest wait between rechecks has passed. */
export const listRecheckableAlerts = ({ firing, lastRunAt, now }: ProbeInput): ProbeInput["firing"] =>
  now - lastRunAt < PARAMETERS.recheckMs.min
    ? []
    : firing.filter(({ kind }) => FAULT_KINDS.some((faultKind) => faultKind === kind));

/** How well the probes show that the alert's fault is over. `strong`: they passed what had failed every time. */
function assessRecovery(input: ProbeInput, alert: TrackedAlert, cleanStreak: number): "none" | "weak" | "strong" {
  const [first] = input.trials;
  const { cases: caseStates } = input.state;
  if (alert.kind === "target-down") return hasReply(first) ? "strong" : "none";
  if (!isSubstantivePass(first)) return "none";
  if (alert.cases.includes(first.case))
    return first.outcome === "pass" && !caseStates.get(first.case)?.isMixed ? "strong" : "weak";
  if (!alert.causes.some(({ type }) => type === "condition")) return "none";
  // Most probes pass during a drop or a degradation, so one pass shows nothing.
  if (alert.kind === "pass-rate-drop" || alert.kind === "target-degraded")
    return cleanStreak >= PARAMETERS.recoveryStreak ? "weak" : "none";
  if (alert.kind === "monitor-blind" && caseStates.values().some(({ isUnchecked }) => isUnchecked))
    return caseStates.get(first.case)?.isUnchecked ? "strong" : "none";
  return "weak";
}

/** Whether a run is due to check a firing alert: its fault may be over, or it may be the start of a drop. */
export function isRecheckDue(input: ProbeInput, cleanStreak: number): boolean {
  const { lastRunAt, now } = input;
  return listRecheckableAlerts(input).some((alert) => {
    const { kind, causes, recovering, onCall, firedAt } = alert;
    const recovery = assessRecovery(input, alert, cleanStreak);
    if (recovering || recovery === "strong") return true;
    const backoffMs = Math.min((now - Date.parse(firedAt)) / 2, onCall ? PARAMETERS.recheckMs.max : Infinity);
    return now - lastRunAt >= backoffMs && (recovery === "weak" || (kind === "case-regressed" && causes.length > 1));
  });
}
