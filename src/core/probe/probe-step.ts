// Decides what a probe does once its trials have ended: ask more, end, or start a monitor run. It never alerts.
import { countWhere } from "../detector/tally.ts";
import {
  isSubstantiveFailure,
  isVerdictFailure,
  type MonitorTrial,
  requestConfirmations,
  type TrialRequest,
} from "../health/monitor-trial.ts";
import type { MonitorState } from "../health/state.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { assessBatch, canAssessBatch, toBatchTrial } from "./batch.ts";
import { chooseNextCase } from "./choose-case.ts";
import { isErrorSuspicious, isKnownError, needsSameCase, updateErrorScore } from "./errors.ts";
import { PROBE_PARAMETERS as PARAMETERS } from "./parameters.ts";
import { isEscalationDue, isNamedBy, isReported, type ProbeInput } from "./probe-input.ts";
import { isRecheckDue, listRecheckableAlerts, updateCleanStreak } from "./rechecks.ts";
import type { ProbeState } from "./state.ts";

export interface ProbeEnd {
  state: MonitorState;
  probeState: ProbeState;
  /**
   * `suspicion`: the run takes over the probe's trials. See `isRecheckDue` and `isBaselineRunDue` for the others.
   */
  runReason?: "suspicion" | "recheck" | "baseline";
  isKnownError?: true;
}

export type ProbeStep = { requests: TrialRequest[] } | ProbeEnd;

/** What the probe's trials show, with `probeState` and `state` as they are if no run starts. */
type Finding = { requests: TrialRequest[] } | (Pick<ProbeEnd, "state" | "probeState"> & { isSuspicious: boolean });

function assessError(input: ProbeInput, trial: MonitorTrial): Finding {
  const { state, probeState } = input;
  if (isKnownError(input, trial)) return { state, probeState, isSuspicious: false };
  const errorStreak = probeState.errorStreak + 1;
  const isSuspicious = isErrorSuspicious(input, trial, errorStreak);
  return { state, probeState: { ...probeState, errorStreak }, isSuspicious };
}

/** A notice does not cover a critical case's failures, unless they are the verdicts of a stricter judge. */
function isFailureExpected(input: ProbeInput, trial: MonitorTrial): boolean {
  if (!trial.critical) return isReported(input, trial.case);
  const isStricter = isVerdictFailure(trial) && isNamedBy(input, "judge-changed", trial.case);
  return isStricter || isNamedBy(input, "critical-failed", trial.case);
}

/** Confirms a failure by counting. Returns true or false once decided, or else how many more trials to ask. */
function confirmFailure(input: ProbeInput): boolean | number {
  const { trials, probeState, now } = input;
  const [first] = trials;
  // A critical case with a notice is known to fail now and then.
  const hasNotice = isReported(input, first.case);
  const limits = PARAMETERS.confirmation[first.critical && !hasNotice ? "critical" : "ordinary"];
  const failures = countWhere(
    trials.filter((trial) => trial.case === first.case),
    isSubstantiveFailure,
  );
  const [missing, remaining] = [limits.failures - failures, limits.trials - trials.length];
  const isRepeated = hasNotice
    ? isEscalationDue(input)
    : now - (probeState.criticalFailureAt ?? -Infinity) < PARAMETERS.criticalFailureMemoryMs;
  if (missing <= 0 || (first.critical && !isVerdictFailure(first) && isRepeated)) return true;
  return missing <= remaining && missing;
}

/** The state after learning `batch`. A batch that is still in doubt is left out. */
function learnBatch(input: ProbeInput, batch: readonly MonitorTrial[]): MonitorState {
  const step = batch.length > 0 && assessBatch(input.state, batch, input);
  return typeof step === "object" && "state" in step ? step.state : input.state;
}

const listPendingTrials = (input: ProbeInput): MonitorTrial[] =>
  canAssessBatch(input.state) ? input.probeState.batch.filter((trial) => !isReported(input, trial.case)) : [];

function assessReplies(input: ProbeInput): Finding {
  const { trials, now } = input;
  const [first] = trials;
  const isNewFailure = isSubstantiveFailure(first) && !isFailureExpected(input, first);
  let { state } = input;
  let probeState = { ...input.probeState, errorStreak: 0 };
  if (isNewFailure && (first.critical || !(canAssessBatch(state) || state.baseline.suite.drop))) {
    const result = confirmFailure(input);
    if (typeof result === "number") return { requests: requestConfirmations(first.case, result) };
    if (result) return { state, probeState, isSuspicious: true };
    if (first.critical && !isVerdictFailure(first)) probeState = { ...probeState, criticalFailureAt: now };
  }
  if (!canAssessBatch(state) || isReported(input, first.case))
    return { state, probeState: { ...probeState, batch: listPendingTrials(input) }, isSuspicious: false };

  let pending = listPendingTrials(input);
  // An earlier pass of the same case would be weighed against its failure, though the fault may have begun since.
  if (isNewFailure && !first.critical && pending.some((trial) => trial.case === first.case))
    [state, pending] = [learnBatch(input, pending), []];
  const batch = [...pending, ...trials.map(toBatchTrial)];
  const batchSize = Math.max(PARAMETERS.batch.minProbes, PARAMETERS.batch.durationMs / input.intervalMs);
  const isComplete = countWhere(batch, (trial) => !trial.extra) >= batchSize;
  const open = { state, probeState: { ...probeState, batch }, isSuspicious: false };
  if (!isComplete && (!isNewFailure || first.critical)) return open;
  const step = assessBatch(state, batch, input);
  if (typeof step === "object" && "state" in step)
    return isComplete ? { ...open, state: step.state, probeState: { ...probeState, batch: [] } } : open;
  if (typeof step === "object" && trials.length - 1 + step.requests.length <= PARAMETERS.maxConfirmations) return step;
  return { state: input.state, probeState, isSuspicious: true };
}

/** Only runs found a baseline, so one starts hourly while the suite is learning, and daily if it has no schedule. */
function isBaselineRunDue({ state, probeState, intervalMs, lastRunAt, hasSchedule, now }: ProbeInput): boolean {
  const isLearning = !canAssessBatch(state) && !state.baseline.suite.drop;
  const maxGapMs = isLearning ? HOUR_MS : hasSchedule ? Infinity : DAY_MS;
  return Math.min(now - lastRunAt, probeState.probeCount * intervalMs) >= maxGapMs;
}

export function planProbeStep(input: ProbeInput): ProbeStep {
  const { cases, trials, now } = input;
  // A known error of a case that was asked as a confirmation must not hide the failure that it was to confirm.
  const error = trials.find((trial) => trial.outcome === "error" && !(trial.extra && isKnownError(input, trial)));
  const finding = error ? assessError(input, error) : assessReplies(input);
  if ("requests" in finding) return finding;
  const [errorScore, cleanStreak] = [updateErrorScore(input), updateCleanStreak(input)];
  const isSuspicious = finding.isSuspicious || errorScore >= PARAMETERS.errorScore.limit;
  const { capacity, refillMs, reserve } = PARAMETERS.starts;
  const bucketFullAt = Math.max(now, finding.probeState.bucketFullAt);
  const tokenCount = capacity - (bucketFullAt - now) / refillMs;
  // An alert resolves after two clean runs, so the second takes no token. Two in a row are never free.
  const isFree =
    !isSuspicious &&
    !finding.probeState.wasLastRunFree &&
    listRecheckableAlerts(input).some((alert) => alert.recovering);
  const runReason = isSuspicious
    ? tokenCount >= 1 && "suspicion"
    : (isFree || tokenCount >= 1 + reserve) &&
      !error &&
      (isRecheckDue(input, cleanStreak) ? "recheck" : isBaselineRunDue(input) && "baseline");
  // The run starts from what the earlier probes showed: the belief in a fall, each case's streaks and the latency.
  const state = runReason === "suspicion" ? learnBatch(input, listPendingTrials(input)) : finding.state;
  const probeState = {
    ...finding.probeState,
    errorScore: Math.min(errorScore, PARAMETERS.errorScore.limit),
    cleanStreak,
    ...(isSuspicious && { batch: [] }),
    ...(runReason && {
      bucketFullAt: bucketFullAt + (isFree ? 0 : refillMs),
      wasLastRunFree: isFree,
      errorStreak: 0,
      errorScore: 0,
      cleanStreak: 0,
    }),
  };
  if (error && !runReason && needsSameCase(input, error))
    return { state, probeState: { ...probeState, nextCase: error.case } };
  return {
    state,
    probeState: chooseNextCase(probeState, cases, state.baseline),
    runReason: runReason || undefined,
    isKnownError: isKnownError(input, trials[0]) || undefined,
  };
}
