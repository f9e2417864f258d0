// Folds a case's trials into its state, and says what that state shows.
import type { Baseline, CaseBaseline, Counts } from "../detector/baseline.ts";
import { addCounts, capCounts, getNormalCounts, NO_TRIALS, sumHistoryCounts } from "../detector/history.ts";
import { DETECTOR_PARAMETERS } from "../detector/parameters.ts";
import { computeMeanProbability, computePosterior, computeSequenceLikelihoods } from "../detector/pass-probability.ts";
import { computeDotProduct, sumValues, type Weights } from "../detector/weights.ts";
import {
  isFailureOrTargetError,
  isStaleFailure,
  isSubstantiveFailure,
  isTargetError,
  type MonitorTrial,
} from "./monitor-trial.ts";
import { type Acceptance, type CaseState, createCaseState } from "./state.ts";

/** Failures in a row at which a case keeps failing, and from which it is asked again to find out. */
const FAIL_STREAKS = { neverPassed: { confirmed: 5, suspected: 1 }, hasPassed: { confirmed: 12, suspected: 4 } };
export const STALE_STREAKS = { confirmed: 5, suspected: 2 };
/** Passes in a row that show the end of a fault that comes and goes. One that fails 30% of trials gets there in 0.7%. */
const RECOVERY_STREAK = 14;
/** How improbable a streak must be under an accepted pass rate to end the acceptance, or to be reported despite it. */
const ACCEPTANCE = { streakProbability: 1e-5, memoryTrials: 150, minPassRate: 0.12 };
/** The CUSUM compares a case's history with these shares of its passes being left. */
const INTERMITTENT_LEVELS = [0.45, 0.7];
const INTERMITTENT_LOG_RATIO = { suspected: 2.5, dismissed: 0.8, confirmed: 6.8 };
/** A window is dropped at this size, since the history has learned from it by then. */
const MAX_WINDOW_TRIALS = 80;

export interface CaseContext {
  hash: string;
  history: CaseBaseline | undefined;
  baseline: Baseline;
  /** Whether a firing alert names the case. */
  isReported: boolean;
  /** The target is healthy and answers other cases, so its errors on this one are failures. */
  countsErrors: boolean;
  runsPerDay: number;
}

export const hasPassHistory = (history: CaseBaseline | undefined): boolean =>
  history !== undefined && (history.settled[0] > 0 || history.held.some(([, passes]) => passes > 0));

/** Undefined for a case that is not reliable. */
function getPassProbabilities({ history, baseline: { suite } }: CaseContext): Weights | undefined {
  const past = history ? getNormalCounts(history, suite.age) : NO_TRIALS;
  const weights = suite.profile && past[0] > past[1] ? computePosterior(suite.profile.prior, past) : undefined;
  return weights && computeMeanProbability(weights) >= DETECTOR_PARAMETERS.caseRegression.reliableProbability
    ? weights
    : undefined;
}

function computeLogRatio(weights: Weights, window: Counts): number {
  const ifWorse = INTERMITTENT_LEVELS.map((level) =>
    computeDotProduct(weights, computeSequenceLikelihoods(window, level)),
  );
  return Math.log(
    sumValues(ifWorse) /
      ifWorse.length /
      computeDotProduct(
        weights,
        computeSequenceLikelihoods(window, (1 + DETECTOR_PARAMETERS.caseRegression.poorRunLevel) / 2),
      ),
  );
}

/** The accepted pass rate before the current streak of passes. A few failures cannot show that it is near zero. */
const estimatePassRate = ({ counts: [passes, fails] }: Acceptance, passStreak: number): number =>
  Math.max(ACCEPTANCE.minPassRate, (passes - passStreak + 0.5) / (Math.max(0, passes - passStreak) + fails + 1));

const countPassesToRepair = (acceptance: Acceptance, passStreak: number): number =>
  Math.min(
    RECOVERY_STREAK,
    Math.ceil(Math.log(ACCEPTANCE.streakProbability) / Math.log(estimatePassRate(acceptance, passStreak))),
  );

/** An acceptance ends once the case is repaired, so that its next failure is reported. */
function updateAcceptance(previous: Acceptance, isPass: boolean): Acceptance | undefined {
  const counts = capCounts(addCounts(previous.counts, [Number(isPass), Number(!isPass)]), ACCEPTANCE.memoryTrials);
  const passStreak = isPass ? (previous.passStreak ?? 0) + 1 : 0;
  const acceptance = { ...previous, counts, passStreak };
  return passStreak >= countPassesToRepair(acceptance, passStreak) ? undefined : acceptance;
}

/** Streaks say nothing about an edited case. Its acceptance lasts only while it fails as it did. */
function startAfterEdit(state: CaseState, hash: string, trials: readonly MonitorTrial[]): CaseState {
  const { signature, acceptance, isMixed, isIntermittent, window, stricterBy } = state;
  const newSignature = trials.find(isSubstantiveFailure)?.signals.failure?.signature ?? signature;
  const kept = newSignature === signature ? { signature, acceptance } : {};
  return { ...createCaseState(hash), ...kept, isMixed, isIntermittent, window, stricterBy };
}

/** `trials` are one case's in one run, in order. */
export function updateCaseState(
  previous: CaseState | undefined,
  trials: readonly MonitorTrial[],
  context: CaseContext,
): CaseState {
  const { hash, isReported, countsErrors, baseline, history } = context;
  const state =
    previous && previous.hash !== hash
      ? startAfterEdit(previous, hash, trials)
      : { ...(previous ?? createCaseState(hash)) };
  // A drop or a broken case is reported already, and would fill every window.
  const isWatched = !baseline.suite.drop && history?.brokenFrom === undefined;
  let weights: Weights | undefined;
  let hasPassed = isReported && state.passStreak > 0;
  if (!isReported) state.isMixed = undefined;
  if (!trials.some((trial) => trial.isLabelled || trial.outcome === "error")) state.overruling = undefined;
  if (!isWatched && !state.isIntermittent) state.window = undefined;
  for (const trial of trials) {
    if (trial.outcome === "error" && !(countsErrors && isTargetError(trial))) continue;
    const [isPass, isFault] = [trial.outcome === "pass", isFailureOrTargetError(trial)];
    if (isFault ? hasPassed : !isReported && state.passStreak === 0 && state.failStreak > 0) state.isMixed = true;
    hasPassed ||= !isFault;
    state.failStreak = isPass ? 0 : state.failStreak + 1;
    state.staleStreak = isStaleFailure(trial) ? state.staleStreak + 1 : 0;
    state.passStreak = isFault ? 0 : state.passStreak + 1;
    state.isCrashing = isTargetError(trial) || undefined;
    if (isFault || (!isPass && !state.signature)) {
      const { signature = "error", expected, actual } = trial.signals.failure ?? {};
      Object.assign(state, { signature, expected, actual });
    }
    state.acceptance &&= updateAcceptance(state.acceptance, isPass);
    if (state.isIntermittent) {
      state.window = capCounts(
        addCounts(state.window ?? NO_TRIALS, [Number(!isFault), Number(isFault)]),
        MAX_WINDOW_TRIALS,
      );
      if (state.passStreak >= RECOVERY_STREAK) state.isIntermittent = state.window = undefined;
    } else if (isWatched && (isFault || state.window)) {
      weights ??= getPassProbabilities(context);
      const window = addCounts(state.window ?? NO_TRIALS, [Number(!isFault), Number(isFault)]);
      const logRatio = weights ? computeLogRatio(weights, window) : 0;
      state.window = logRatio > 0 && sumValues(window) < MAX_WINDOW_TRIALS ? window : undefined;
      // With no pass in the window the case is broken or stale, which says more.
      if (logRatio >= INTERMITTENT_LOG_RATIO.confirmed && window[0] > 0) state.isIntermittent = state.isMixed = true;
    }
  }
  if (isReported ? hasRecovered(state) : state.passStreak >= RECOVERY_STREAK) state.stricterBy = undefined;
  return state;
}

/** A case that has never given the expected value is failing, not stale. */
export const isStale = (
  state: CaseState,
  history: CaseBaseline | undefined,
  streak = STALE_STREAKS.confirmed,
): boolean => state.staleStreak >= streak && hasPassHistory(history) && history?.brokenFrom === undefined;

function getFailStreakLimits({ acceptance }: CaseState, hasPassed: boolean): { confirmed: number; suspected: number } {
  if (!acceptance) return hasPassed ? FAIL_STREAKS.hasPassed : FAIL_STREAKS.neverPassed;
  const failRate = acceptance.counts[1] / (sumValues(acceptance.counts) || 1);
  const improbable = failRate < 1 ? Math.log(ACCEPTANCE.streakProbability) / Math.log(failRate) : Infinity;
  const confirmed = Math.max(FAIL_STREAKS.hasPassed.confirmed, Math.ceil(improbable));
  return { confirmed, suspected: Math.ceil(confirmed * 0.75) };
}

/** Whether it keeps failing, by more than anyone has accepted. */
export const isFailing = (state: CaseState, history: CaseBaseline | undefined): boolean =>
  state.failStreak >= FAIL_STREAKS.neverPassed.confirmed &&
  state.failStreak >= getFailStreakLimits(state, hasPassHistory(history)).confirmed;

export const hasRecovered = (state: CaseState): boolean => state.passStreak >= (state.isMixed ? RECOVERY_STREAK : 1);

/** How many more trials in this run would help to settle the case's health. `trials` are those that it has had. */
export function countNeededTrials(state: CaseState, trials: readonly MonitorTrial[], context: CaseContext): number {
  const { history, isReported } = context;
  // Doubling keeps the rounds few, and wastes little where the next trial ends the suspicion.
  const limitToRound = (missing: number): number => Math.min(missing, trials.length);
  if (isReported) {
    // An intermittent case passes most runs anyway, so frequent runs test its recovery only after an hour of passes.
    const mayHaveRecovered =
      !trials.some(isFailureOrTargetError) && (!state.isIntermittent || state.passStreak >= context.runsPerDay / 24);
    return state.isMixed && mayHaveRecovered ? limitToRound(RECOVERY_STREAK - state.passStreak) : 0;
  }
  if (history?.brokenFrom !== undefined) return 0;
  const { acceptance } = state;
  if (acceptance?.passStreak && estimatePassRate(acceptance, acceptance.passStreak) <= ACCEPTANCE.minPassRate)
    return limitToRound(countPassesToRepair(acceptance, acceptance.passStreak) - acceptance.passStreak);
  if (isStale(state, history, 1)) return limitToRound(STALE_STREAKS.confirmed - state.staleStreak);
  const hasPassed = hasPassHistory(history) || trials.some((trial) => trial.outcome === "pass");
  const { confirmed, suspected } = getFailStreakLimits(state, hasPassed);
  // A short history cannot confirm a regression, though it holds no failure.
  const isFirstFailure =
    state.passStreak === 0 && state.failStreak > 0 && history && sumHistoryCounts(history)[1] === 0;
  if (state.failStreak >= suspected || (isFirstFailure && !acceptance))
    return limitToRound(confirmed - state.failStreak);
  const weights =
    state.window && !state.isIntermittent && trials.some(isFailureOrTargetError) && getPassProbabilities(context);
  if (!weights || !state.window) return 0;
  const isStarted = trials.some((trial) => trial.role === "confirmation");
  const bound = isStarted ? INTERMITTENT_LOG_RATIO.dismissed : INTERMITTENT_LOG_RATIO.suspected;
  return computeLogRatio(weights, state.window) > bound ? limitToRound(4) : 0;
}

/** Whether the state holds anything that a later run needs. */
export const isWorthStoring = (state: CaseState, isReported: boolean): boolean =>
  isReported ||
  state.failStreak > 0 ||
  Boolean(
    state.window ??
      state.acceptance ??
      state.overruling ??
      state.stricterBy ??
      state.isUnchecked ??
      state.isIntermittent,
  );
