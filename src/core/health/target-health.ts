// Whether a target is down or degraded. An error is only a suspicion until it has lasted `outageAfterMs`.
import { estimateTurnCount } from "../cases/script.ts";
import { countWhere } from "../detector/tally.ts";
import { computeWilsonInterval } from "../stats/wilson.ts";
import {
  findCommonestReason,
  hasReply,
  isPlanned,
  isTargetError,
  type MonitorCase,
  type MonitorTrial,
  type TrialRequest,
} from "./monitor-trial.ts";
import type { DegradationLevel, ErrorRate, SuiteState } from "./state.ts";

/** Shares of first attempts with an error. A notice also needs `ownRateFactor` times the target's own rate. */
const DEGRADED = { notice: 0.1, page: 0.25, ownRateFactor: 2 };
/** The share of a threshold at which a run's own rate is worth measuring. */
const SUSPICION_SHARE = 0.8;
/** Small rounds within a short time, so that a target that hangs is confirmed after one timeout. */
const OUTAGE_CANARIES = { perRound: 2, max: 8, maxAfterReplies: 32, withinMs: 25_000 };
/** `max` tells a rate of 30% from the 25% that pages in 94% of runs. Only a rate near a threshold takes that many. */
const RATE_CANARIES = { perRound: 16, minForRecovery: 32, max: 192 };
/** The most first attempts that are pooled over runs. */
const MAX_POOLED_CALLS = 96;
/** The number of calls over which the target's own error rate is averaged. */
const ERROR_RATE_MEMORY = 2000;

export interface TargetInput {
  trials: readonly MonitorTrial[];
  cases: ReadonlyMap<string, MonitorCase>;
  /** Cases that made the target error in their last run. They are no sign of an outage. */
  isKnownToCrash(id: string): boolean;
  state: SuiteState;
  outageAfterMs: number;
  now: number;
}

export interface TargetHealth {
  /** `unknown`: the run got too few replies to tell, through no fault of the target. */
  status: "up" | "down" | "unknown";
  /** Of the trials that show an outage. */
  outage: { errorCount: number; trialCount: number; reason: string };
  degradation: DegradationLevel | undefined;
  measuredRate: ErrorRate;
  /** The target's own error rate, with this run learned. */
  errorRate: number | undefined;
  recentErrors: ErrorRate | undefined;
}

export type TargetStep = { waitUntil: number } | { requests: TrialRequest[] } | { health: TargetHealth };

const isCanary = (trial: MonitorTrial): boolean => trial.role === "canary";
const getErrorTime = (trial: MonitorTrial): number => trial.signals.errorAt ?? trial.endedAt ?? 0;
const toShare = ({ errorCount, callCount }: ErrorRate): number => errorCount / (callCount || 1);

/** Skips trials that never called the target. A conversation counts as one call a turn. */
function measureFirstAttempts(trials: readonly MonitorTrial[], { cases }: TargetInput): ErrorRate {
  const rate = { errorCount: 0, callCount: 0 };
  for (const trial of trials) {
    const hasError = trial.signals.errorAt !== undefined;
    if (!hasError && !hasReply(trial)) continue;
    const script = cases.get(trial.case)?.script;
    const turnCount = script ? estimateTurnCount(script) : 1;
    rate.errorCount += Number(hasError);
    rate.callCount += hasError ? (turnCount + 1) / 2 : turnCount;
  }
  return rate;
}

/** When the latest burst of errors began: the first error since the last reply before it. */
function findBurstStart(trials: readonly MonitorTrial[]): number | undefined {
  const errorTimes = trials
    .filter((trial) => isTargetError(trial) || trial.signals.errorAt !== undefined)
    .map(getErrorTime)
    .sort((left, right) => left - right);
  const lastErrorAt = errorTimes.at(-1);
  if (lastErrorAt === undefined) return undefined;
  const lastReplyAt = trials
    .filter((trial) => hasReply(trial) && (trial.endedAt ?? 0) <= lastErrorAt)
    .reduce((latest, trial) => Math.max(latest, trial.endedAt ?? 0), 0);
  return errorTimes.find((time) => time >= lastReplyAt);
}

/** Prefers cases that got a reply, then those not asked, so that an error is the target's and not the case's. */
function requestCanaries(input: TargetInput, offset: number, canaryCount: number): TargetStep {
  const trials = input.trials.filter((trial) => !isCanary(trial));
  const answered = new Set(trials.filter(hasReply).map((trial) => trial.case));
  const erred = new Set(trials.filter((trial) => trial.signals.errorAt !== undefined).map((trial) => trial.case));
  const getRank = ({ id, script }: MonitorCase): number =>
    2 * (answered.has(id) ? 0 : erred.has(id) || input.isKnownToCrash(id) ? 2 : 1) +
    Number(script.sideEffects || estimateTurnCount(script) > 1);
  const byRank = Map.groupBy(input.cases.values(), getRank);
  const best = byRank.get(Math.min(...byRank.keys())) ?? [];
  const requests = Array.from({ length: canaryCount }, (_, index) => best[(offset + index) % best.length]);
  return { requests: requests.flatMap((testCase) => (testCase ? { case: testCase.id, role: "canary" } : [])) };
}

function isRateDecided(rate: ErrorRate, noticeRate: number): boolean {
  if (toShare(rate) < noticeRate / 2) return true;
  const { low, high } = computeWilsonInterval(rate.errorCount, rate.callCount);
  return [noticeRate, DEGRADED.page].every((threshold) => threshold <= low || threshold > high);
}

/** A degradation holds down to half of its threshold, so that a rate near it does not flap. */
function classifyRate(share: number, noticeRate: number, previous?: DegradationLevel): DegradationLevel | undefined {
  if (share >= DEGRADED.page) return "page";
  if (previous) return share >= noticeRate / 2 ? previous : undefined;
  return share >= noticeRate ? "notice" : undefined;
}

/** Down also where canaries pass but most cases keep getting errors. One case alone is no outage, nor is a degradation. */
function assessOutage(
  trials: readonly MonitorTrial[],
  isSilent: boolean,
  isDegraded: boolean,
): Pick<TargetHealth, "status" | "outage"> {
  const errors = trials.filter(isTargetError);
  const replies = trials.filter(hasReply);
  const erredCase = errors[0]?.case;
  const isOneCase =
    errors.every((trial) => trial.case === erredCase) && replies.some((reply) => reply.case !== erredCase);
  const trialCount = isOneCase ? trials.length - errors.length : trials.length;
  const isDown = isSilent || (!isOneCase && !isDegraded && errors.length > trials.length / 2);
  // A trial that the circuit breaker skipped says nothing about the cause.
  const asked = errors.filter((trial) => trial.signals.errorAt !== undefined);
  return {
    status: isDown ? "down" : trials.length > 0 && replies.length >= trialCount / 2 ? "up" : "unknown",
    outage: {
      errorCount: errors.length,
      trialCount: trials.length,
      reason: findCommonestReason(asked.length > 0 ? asked : errors),
    },
  };
}

/** What the run must still do about the target's errors, or else the target's health. */
export function planTargetStep(input: TargetInput): TargetStep {
  const { trials: allTrials, state, isKnownToCrash, now } = input;
  const canaries = allTrials.filter(isCanary);
  const trials = allTrials.filter((trial) => !isCanary(trial) && !(isKnownToCrash(trial.case) && !hasReply(trial)));
  const firstPass = trials.filter(({ role, extra }) => role === "superseded" || (role === null && !extra));
  const ownRate = measureFirstAttempts(firstPass, input);
  const noticeRate = Math.min(
    DEGRADED.page,
    Math.max(DEGRADED.notice, DEGRADED.ownRateFactor * (state.errorRate ?? 0)),
  );
  const nextThreshold = { none: noticeRate, notice: DEGRADED.page, page: Infinity }[state.degradation ?? "none"];
  // A small sample shows a rate only over several runs.
  const pooledRate = {
    errorCount: ownRate.errorCount + (state.recentErrors?.errorCount ?? 0),
    callCount: ownRate.callCount + (state.recentErrors?.callCount ?? 0),
  };
  const mayBeWorse = [ownRate, pooledRate].some(
    (rate) => rate.errorCount >= 2 && toShare(rate) >= SUSPICION_SHARE * nextThreshold,
  );
  const mayHaveRecovered = state.degradation !== undefined && ownRate.callCount > 0 && toShare(ownRate) < noticeRate;
  const needsRate = mayBeWorse || mayHaveRecovered;
  // A canary that the budget or the config stopped never reached the target, and neither would another.
  const canAsk = input.cases.size > 0 && canaries.every((trial) => hasReply(trial) || isTargetError(trial));
  const isSilent = canaries.length > 0 && canaries.every(isTargetError);
  const canaryRate = measureFirstAttempts(canaries, input);

  if (canAsk && (needsRate || trials.some(isTargetError)) && (canaries.length === 0 || isSilent)) {
    const burstStart = findBurstStart(trials);
    const dueAt = burstStart === undefined ? now : burstStart + input.outageAfterMs;
    if (canaries.length === 0 && now < dueAt) return { waitUntil: dueAt };
    // A target that errors on most calls fails a few canaries in a row by chance.
    const maxCanaries =
      state.degradation || trials.some(hasReply) ? OUTAGE_CANARIES.maxAfterReplies : OUTAGE_CANARIES.max;
    if (canaries.length === 0 || (canaries.length < maxCanaries && now - dueAt < OUTAGE_CANARIES.withinMs))
      return requestCanaries(input, canaries.length, OUTAGE_CANARIES.perRound);
  }
  if (canAsk && !isSilent && canaries.length > 0) {
    const requests = allTrials
      .filter((trial) => isPlanned(trial) && trial.role === null && isTargetError(trial) && input.cases.has(trial.case))
      .filter((trial) => !isKnownToCrash(trial.case) || trial.signals.errorAt === undefined)
      .map((trial): TrialRequest => ({ case: trial.case, role: "replacement", replaces: trial.id }));
    if (requests.length > 0) return { requests };
    const { perRound, minForRecovery, max } = RATE_CANARIES;
    const isOpen =
      canaries.length < (state.degradation ? minForRecovery : perRound) || !isRateDecided(canaryRate, noticeRate);
    if (needsRate && isOpen && canaries.length < max)
      return requestCanaries(input, canaries.length, perRound - (canaries.length % perRound));
  }

  const planned = trials.filter(isPlanned);
  const shown = isSilent ? [...planned, ...canaries] : planned.length > 0 ? planned : allTrials.filter(isPlanned);
  const measuredRate = needsRate && countWhere(canaries, hasReply) > 0 ? canaryRate : ownRate;
  const isMeasured = needsRate && !isSilent && canaryRate.callCount >= RATE_CANARIES.perRound;
  const degradation = isMeasured ? classifyRate(toShare(canaryRate), noticeRate, state.degradation) : state.degradation;
  const outage = assessOutage(shown, isSilent, degradation === "page");
  const recentErrors =
    !needsRate && toShare(pooledRate) >= noticeRate / 2 && pooledRate.callCount < MAX_POOLED_CALLS
      ? pooledRate
      : undefined;
  const isNormal = outage.status === "up" && !degradation && !state.degradation;
  const weight = Math.min(1, measuredRate.callCount / ERROR_RATE_MEMORY);
  const errorRate = isNormal ? (state.errorRate ?? 0) * (1 - weight) + toShare(measuredRate) * weight : state.errorRate;
  return { health: { ...outage, degradation, measuredRate, errorRate, recentErrors } };
}
