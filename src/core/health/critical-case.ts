// Whether a critical case failed. A failed rule is an observation; a verdict is a suspicion until more trials confirm it.
import { countWhere } from "../detector/tally.ts";
import {
  isPlanned,
  isSubstantiveFailure,
  isSubstantivePass,
  isTargetError,
  isVerdictFailure,
  type MonitorTrial,
} from "./monitor-trial.ts";

/** A sequential probability ratio test between the failure rate of a judge's own noise and that of a real fault. */
const FAILURE_RATES = { noise: 0.03, fault: 0.35 };
const FAIL_LOG_RATIO = Math.log(FAILURE_RATES.fault / FAILURE_RATES.noise);
const PASS_LOG_RATIO = Math.log((1 - FAILURE_RATES.fault) / (1 - FAILURE_RATES.noise));
/** Four failures in a row confirm a fault, and one failure in six trials dismisses it. */
const LOG_RATIO_BOUNDS = { confirmed: 9.5, dismissed: 0.6 };
const MAX_EXTRA_TRIALS = 18;
/** This many verdicts against a case are no noise, though too rare to page. */
const FLAKY_VERDICTS = 4;

export interface CriticalResult {
  /** `unchecked`: no trial passed, and errors hide whether it failed often enough to page. */
  status: "failed" | "unchecked" | "checked";
  isFlaky: boolean;
  /** It failed without any verdict. */
  isObserved: boolean;
  /** How many more trials would help to decide. */
  neededTrials: number;
}

/** `countsErrors`: the target is healthy and answers other cases, so its errors on this one are failures. */
export function assessCriticalCase(trials: readonly MonitorTrial[], countsErrors: boolean): CriticalResult {
  // A label confirms a verdict.
  const isUnconfirmed = (trial: MonitorTrial): boolean => isVerdictFailure(trial) && !trial.isLabelled;
  const isObserved = (trial: MonitorTrial): boolean =>
    isTargetError(trial) ? countsErrors && isPlanned(trial) : isSubstantiveFailure(trial) && !isUnconfirmed(trial);
  const planned = trials.filter(isPlanned);
  const majority = Math.floor(planned.length / 2) + 1;
  const pageAfter = planned[0]?.pageAfter ?? undefined;
  const limit = pageAfter ?? majority;
  const observedCount = countWhere(planned, isObserved);
  const plannedFailures = observedCount + countWhere(planned, isUnconfirmed);
  const verdictCount = countWhere(trials, isUnconfirmed);
  const [failCount, passCount] = [verdictCount + countWhere(trials, isObserved), countWhere(trials, isSubstantivePass)];
  const isFlaky =
    trials.some((trial) => (isPlanned(trial) || trial.role === "probe") && isObserved(trial)) ||
    (verdictCount >= FLAKY_VERDICTS && failCount > 2 * FAILURE_RATES.noise * passCount);
  const buildResult = (isFailed: boolean, neededTrials = 0): CriticalResult => ({
    status: isFailed ? "failed" : planned.some(isSubstantivePass) ? "checked" : "unchecked",
    isFlaky: isFlaky && !isFailed,
    isObserved: observedCount >= limit,
    neededTrials,
  });
  if (observedCount >= limit) return buildResult(true);
  if (plannedFailures === observedCount) return buildResult(false);

  const logRatio = failCount * FAIL_LOG_RATIO + passCount * PASS_LOG_RATIO;
  const extraCount = trials.length - planned.length;
  const canPage = pageAfter === undefined || plannedFailures >= pageAfter;
  // A `pageAfter` below the majority asks to hear of rare failures, so one more failure confirms them.
  const isConfirmed = logRatio >= LOG_RATIO_BOUNDS.confirmed || (limit < majority && failCount > limit);
  if (isConfirmed && extraCount > 0) return buildResult(canPage);
  // A suspicion that cannot be confirmed is not dismissed.
  if (countWhere(trials, (trial) => trial.outcome === "error") > 1 || trials.at(-1)?.errorKind === "budget")
    return buildResult(plannedFailures >= limit);
  const isOpen = isConfirmed || logRatio > LOG_RATIO_BOUNDS.dismissed || (extraCount === 0 && plannedFailures >= limit);
  if (!isOpen || extraCount >= MAX_EXTRA_TRIALS) return buildResult(false);
  const toConfirm = (LOG_RATIO_BOUNDS.confirmed - logRatio) / FAIL_LOG_RATIO;
  const toDismiss = (LOG_RATIO_BOUNDS.dismissed - logRatio) / PASS_LOG_RATIO;
  return buildResult(false, Math.max(1, Math.ceil(Math.min(toConfirm, toDismiss))));
}
