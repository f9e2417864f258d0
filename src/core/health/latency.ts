// Whether the bot got slower. Each case is compared with its own history, and each run with its hour of the day.
import type { CaseBaseline } from "../detector/baseline.ts";
import { sumValues } from "../detector/weights.ts";
import { computeMedian, computeTrimmedMean } from "../stats/median.ts";
import { HOUR_MS } from "../time.ts";
import type { MonitorTrial } from "./monitor-trial.ts";
import type { LatencyMetric, LatencyState } from "./state.ts";

/** All shifts are natural logarithms of a ratio of times, so that one very slow reply weighs little. */
const DOUBLING = Math.LN2;
/** Below 500 ms, so that noise cannot hide a doubling that adds that much. */
const MIN_ADDED_MS = 350;
/** The CUSUM's limit for hourly runs, its growth with the logarithm of their frequency, and the share of it that one run can add. */
const LOG_RATIO = { limit: 7, perFrequency: 4.5, maxShareOfRun: 0.8 };
/** Over how many observations each mean is taken. */
const MEMORY = { case: 30, hour: 7, variance: 60 };
/** `ofHour` allows for the daily cycle while an hour has few runs. */
const VARIANCE = { prior: 0.03, min: 0.01, ofHour: 0.03 };

type RunningMean = readonly [mean: number, count: number];

function updateMean([mean, count]: RunningMean = [0, 0], value: number, memory: number): RunningMean {
  const nextCount = Math.min(count + 1, memory);
  return [Number((mean + (value - mean) / nextCount).toFixed(4)), nextCount];
}

export interface LatencyFinding {
  metric: LatencyMetric;
  isRegressed: boolean;
  /** Medians over the run's cases with a history. */
  actualMs: number;
  expectedMs: number;
  caseCount: number;
}

export interface LatencyInput {
  trials: readonly Pick<MonitorTrial, "case" | "extra" | "outcome" | "latencyMs" | "signals">[];
  runsPerDay: number;
  now: number;
}

function measureCases({ trials }: LatencyInput, metric: LatencyMetric): [id: string, logMs: number][] {
  const getMs = (trial: LatencyInput["trials"][number]): number[] => {
    const ms = metric === "total" ? trial.latencyMs : trial.signals.firstTokenMs;
    return typeof ms === "number" && !trial.extra && trial.outcome !== "error" ? [Math.log(Math.max(1, ms))] : [];
  };
  return [...Map.groupBy(trials, (trial) => trial.case)].flatMap(([id, caseTrials]) => {
    const values = caseTrials.flatMap(getMs);
    return values.length > 0 ? [[id, computeMedian(values)] as [string, number]] : [];
  });
}

/** Adds the run to `histories`, unless it is suspect. There is no finding while no case of the run has a history. */
export function assessLatency(
  input: LatencyInput,
  metric: LatencyMetric,
  histories: Map<string, CaseBaseline>,
  previous: LatencyState = { hourLevels: {}, level: 0, variance: [VARIANCE.prior, 1], logRatio: 0 },
): { state: LatencyState | undefined; finding?: LatencyFinding } {
  const measured = measureCases(input, metric);
  const hour = Math.floor(input.now / HOUR_MS) % 24;
  // An hour that no run has seen is taken to be like the last run.
  const level = previous.hourLevels[hour]?.[0] ?? previous.level;
  const pairs = measured.flatMap(([id, actual]) => {
    const mean = histories.get(id)?.latency?.[metric]?.[0];
    return mean === undefined ? [] : [{ actual, expected: mean + level }];
  });
  const learnCases = (runLevel: number): void => {
    for (const [id, logMs] of measured) {
      const history = histories.get(id);
      const mean = updateMean(history?.latency?.[metric], logMs - runLevel, MEMORY.case);
      if (history) histories.set(id, { ...history, latency: { ...history.latency, [metric]: mean } });
    }
  };
  if (pairs.length === 0) {
    if (previous.logRatio === 0) learnCases(level);
    return { state: measured.length > 0 || previous.logRatio > 0 || previous.variance[1] > 1 ? previous : undefined };
  }

  const shifts = pairs.map(({ actual, expected }) => actual - expected);
  const shift = computeTrimmedMean(shifts);
  const runsPerHour = Math.max(1, input.runsPerDay / 24);
  const [, hourRunCount = 0] = previous.hourLevels[hour] ?? [];
  const variance = Math.max(VARIANCE.min, previous.variance[0]) + VARIANCE.ofHour / (1 + hourRunCount / runsPerHour);
  const expectedMs = Math.exp(computeMedian(pairs.map(({ expected }) => expected)));
  const actualMs = expectedMs * Math.exp(shift);
  const relevantShift = actualMs - expectedMs >= MIN_ADDED_MS ? shift : Math.min(0, shift);
  const limit = LOG_RATIO.limit + LOG_RATIO.perFrequency * Math.log(runsPerHour);
  const evidence = Math.min(LOG_RATIO.maxShareOfRun * limit, (DOUBLING * (relevantShift - DOUBLING / 2)) / variance);
  const logRatio = Math.min(limit, Math.max(0, previous.logRatio + evidence));
  const isRegressed = logRatio >= limit || (previous.isRegressed === true && logRatio > 0);
  const finding = { metric, isRegressed, actualMs, expectedMs, caseCount: pairs.length };
  if (isRegressed) return { finding, state: { ...previous, logRatio, isRegressed } };

  // A suspect run still moves its hour a little, or an hour that is always slow would never be learned.
  const runLevel = level + Math.min(shift, DOUBLING / 2);
  const hourLevels = {
    ...previous.hourLevels,
    [hour]: updateMean(previous.hourLevels[hour], runLevel, MEMORY.hour * runsPerHour),
  };
  if (logRatio > 0) return { finding, state: { ...previous, hourLevels, logRatio } };
  // By the plain mean, or slow replies would raise every case's mean while the levels drift down to match.
  learnCases(level + sumValues(shifts) / shifts.length);
  // Slow runs are held back from learning, so only the fast ones show the whole spread.
  const nextVariance =
    shift <= 0 ? updateMean(previous.variance, Math.min(DOUBLING, -shift) ** 2, MEMORY.variance) : previous.variance;
  return { finding, state: { hourLevels, level: hourLevels[hour]?.[0] ?? level, variance: nextVariance, logRatio } };
}
