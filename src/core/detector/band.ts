import type { Assessment, Band } from "../run/assessment.ts";
import type { Trend } from "./baseline.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeMeanProbability } from "./pass-probability.ts";
import { countWhere, isError, isPass, type Tally } from "./tally.ts";
import { computeDotProduct, multiplyWeights, sumValues, type Weights } from "./weights.ts";

const PROBABILITY_GRID = DETECTOR_PARAMETERS.prior.probabilityGrid;

const SQUARES = multiplyWeights(PROBABILITY_GRID, PROBABILITY_GRID);

/** A case in this run, with what its history expects of it. */
export interface Expectation {
  tally: Tally;
  weights: Weights;
  /** Whether it has trials of its own in the baseline. If not, `weights` are the suite's. */
  known: boolean;
  broken: boolean;
}

/** Rounds outwards to whole passes, so that the band keeps a width at 0% and 100%. */
function computeBand(passes: number, variance: number, total: number, levelVariance: number): Band {
  const reach = DETECTOR_PARAMETERS.suiteShift.bandDeviations * Math.sqrt(variance + levelVariance * passes ** 2);
  return {
    low: Math.max(0, Math.floor(passes - reach)) / total,
    expected: passes / total,
    high: Math.min(total, Math.ceil(passes + reach)) / total,
  };
}

/** The probability of at least `needed` passes in `trials`. */
function computeBinomialTail(passProbability: number, needed: number, trials: number): number {
  let [logTerm, total] = [trials * Math.log(passProbability), 0];
  for (let passes = trials; passes >= needed; passes -= 1) {
    total += Math.exp(logTerm);
    logTerm += Math.log((passes / (trials - passes + 1)) * ((1 - passProbability) / passProbability));
  }
  return Math.min(total, 1);
}

/** The band of the run's own pass rate. Nothing is expected of a trial that ended in an error or an excused fail. */
export function computeRunBand(expectations: readonly Expectation[], levelVariance: number): Band {
  const passProbabilities = expectations.flatMap(({ tally: { trials, critical }, weights, broken }) => {
    const planned = trials.filter((trial) => !trial.extra);
    if (planned.length === 0) return [];
    const answered = broken ? planned.length : countWhere(planned, (trial) => !isError(trial) && !trial.isExcused);
    if (planned.length === 1) return [answered * computeMeanProbability(weights)];
    const needed = critical ? planned.length : Math.floor(planned.length / 2) + 1;
    return [
      computeDotProduct(
        weights,
        PROBABILITY_GRID.map((passProbability) => computeBinomialTail(passProbability, needed, answered)),
      ),
    ];
  });
  return computeBand(
    sumValues(passProbabilities),
    sumValues(passProbabilities) - computeDotProduct(passProbabilities, passProbabilities),
    passProbabilities.length,
    levelVariance,
  );
}

/** The rate and band over every trial that is evidence, planned or extra. */
export function computeAllTrialsBand(expectations: readonly Expectation[], levelVariance: number): Assessment["asked"] {
  let [total, passes, expected, variance] = [0, 0, 0, 0];
  for (const { tally, weights, known, broken } of expectations) {
    if (!known && !broken) continue;
    const trials = countWhere(tally.trials, (trial) => !isError(trial)) + (broken ? tally.crashes : 0);
    const [passProbability, square] = [computeMeanProbability(weights), computeDotProduct(weights, SQUARES)];
    total += trials;
    passes += countWhere(tally.trials, isPass);
    expected += trials * passProbability;
    variance += trials * (passProbability - square) + trials ** 2 * (square - passProbability ** 2);
  }
  if (total === 0) return undefined;
  return { runs: 1, trials: total, rate: passes / total, band: computeBand(expected, variance, total, levelVariance) };
}

export function computeTrendBand({ runs, trials, rate, fall, reach }: Trend): Assessment["asked"] {
  const expected = Math.min(1, rate / (1 - fall));
  const width = (expected - rate) * (reach / fall);
  return { runs, trials, rate, band: { low: expected - width, expected, high: Math.min(1, expected + width) } };
}
