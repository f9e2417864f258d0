// Decides when the errors of probes start a run. An error that an alert already explains must not use up the starts.
import { estimateTurnCount } from "../cases/script.ts";
import { isSubstantiveFailure, isTargetError, type MonitorTrial } from "../health/monitor-trial.ts";
import { PROBE_PARAMETERS as PARAMETERS } from "./parameters.ts";
import { hasAlert, isEscalationDue, isNamedBy, isReported, type ProbeInput } from "./probe-input.ts";

/** Whether a run has attributed this error to its case, so that it says nothing about the target or the judge. */
export function isKnownError(input: ProbeInput, trial: MonitorTrial): boolean {
  if (trial.outcome !== "error") return false;
  if (!isTargetError(trial)) return isNamedBy(input, "monitor-blind", trial.case);
  const isCrashing = input.state.cases.get(trial.case)?.isCrashing === true;
  return isCrashing && (!trial.critical || isNamedBy(input, "critical-failed", trial.case));
}

/** Whether the trial, or its first attempt, got an error. */
export const hasError = (trial: MonitorTrial): boolean =>
  trial.outcome === "error" || trial.signals.errorAt !== undefined;

/** Whether `monitor-blind` fires for the whole suite, and not only for single cases. */
const isSuiteBlind = ({ firing }: ProbeInput): boolean =>
  firing.some(({ kind, causes }) => kind === "monitor-blind" && causes.some(({ type }) => type === "condition"));

/** `errorStreak` includes this probe. How long the error lasts is for the run to find out. */
export function isErrorSuspicious(input: ProbeInput, trial: MonitorTrial, errorStreak: number): boolean {
  const { state, firing, trials } = input;
  if (isTargetError(trial)) {
    const minStreak = { none: 1, notice: PARAMETERS.errorStreak, page: PARAMETERS.degradedErrorStreak };
    return errorStreak >= minStreak[state.suite.degradation ?? "none"] && !hasAlert(input, "target-down");
  }
  if (!isSuiteBlind(input) && !state.cases.get(trial.case)?.isUnchecked) return errorStreak >= PARAMETERS.errorStreak;
  // A second run pages for a critical case that stays unchecked, and assesses a failure that errors left unconfirmed.
  const isPaged = firing.some(({ kind, onCall }) => kind === "monitor-blind" && onCall);
  const isNewFailure = isSubstantiveFailure(trials[0]) && !isReported(input, trials[0].case);
  return ((trial.critical && !isPaged) || isNewFailure) && isEscalationDue(input);
}

/** A run reports these errors for one case alone, so the next probe must ask the same case to confirm them. */
export const needsSameCase = (input: ProbeInput, trial: MonitorTrial): boolean =>
  input.probeState.errorStreak === 0 &&
  !isTargetError(trial) &&
  !isKnownError(input, trial) &&
  (trial.critical || trial.errorKind === "user");

/** A CUSUM of errors, for a rate that retries hide or that never gives two errors in a row. */
export function updateErrorScore(input: ProbeInput): number {
  const { state, probeState, cases, trials } = input;
  const { degradation, errorRate = 0 } = state.suite;
  const [first] = trials;
  if (degradation === "page" || hasAlert(input, "target-down") || isSuiteBlind(input)) return 0;
  const score = probeState.errorScore ?? 0;
  if (isKnownError(input, first) || state.cases.get(first.case)?.isUnchecked) return score;
  const { allowance, ownRateFactor } = PARAMETERS.errorScore;
  const script = cases.find(({ id }) => id === first.case)?.script;
  const allowedRate = Math.max(allowance[degradation ?? "none"], ownRateFactor * errorRate);
  return Math.max(0, score + Number(hasError(first)) - allowedRate * (script ? estimateTurnCount(script) : 1));
}
