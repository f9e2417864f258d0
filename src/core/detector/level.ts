// The level is the factor by which every case's pass probability has moved: 1 is normal, 0.9 is a tenth fewer passes.
import type { Belief, Counts, Profile, SuiteBaseline } from "./baseline.ts";
import { computeBrokenLikelihood } from "./case-regression-test.ts";
import { capCounts, getSettledAge } from "./history.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeSequenceLikelihoods } from "./pass-probability.ts";
import {
  computeDotProduct,
  convertLogWeights,
  interpolateWeights,
  multiplyWeights,
  normalizeWeights,
  scaleWeights,
  sumValues,
  type Weights,
} from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.suiteShift;
const LEVELS = PARAMETERS.levelGrid;

const NORMAL = LEVELS.indexOf(1);
/** Where a change for the worse takes the level. */
const FALLS = normalizeWeights(
  LEVELS.map((level) => {
    const { maxLevel, peakFrom, peakTo, peakWeight } = PARAMETERS.fallPrior;
    return level > maxLevel ? 0 : level >= peakFrom && level < peakTo ? peakWeight : 1;
  }),
);
/** Keeps every belief possible, so that no ratio is 0/0. */
const FLOOR = 1e-30;

export interface CaseEvidence {
  weights: Weights;
  counts: Counts;
}

/** The likelihood of a run at each of `LEVELS`, if all cases got worse and if a share of them broke. */
export interface LevelLikelihoods {
  uniform: Weights;
  partial: Weights;
}

const buildGaussianWeights = (centre: number, spread: number): number[] =>
  normalizeWeights(LEVELS.map((level) => Math.exp(-0.5 * ((level - centre) / spread) ** 2)));

let deviationKernels: Weights[][] | undefined;
const resultTables = new Map<number, Weights[]>();

/** For each between-run deviation, the likelihood of each lasting level, given that of the level in this one run. */
function applyRunVariation(curve: Weights): Weights[] {
  deviationKernels ??= PARAMETERS.deviationGrid.map((spread) =>
    LEVELS.map((level) => buildGaussianWeights(level, spread)),
  );
  return deviationKernels.map((table) => table.map((row) => computeDotProduct(row, curve)));
}

function getLikelihoodTable(counts: Counts): Weights[] {
  const key = counts[0] * (PARAMETERS.maxCaseTrials + 1) + counts[1];
  const table = resultTables.get(key) ?? LEVELS.map((level) => computeSequenceLikelihoods(counts, level));
  resultTables.set(key, table);
  return table;
}

export function computeLevelLikelihoods(evidence: readonly CaseEvidence[]): LevelLikelihoods {
  const uniform = LEVELS.map(() => 1);
  const partial = LEVELS.map(() => 1);
  for (const { weights, counts: all } of evidence) {
    const [passes, fails] = capCounts(all, PARAMETERS.maxCaseTrials);
    const counts: Counts = [Math.round(passes), Math.round(fails)];
    const table = getLikelihoodTable(counts);
    const broken = computeBrokenLikelihood(counts);
    const getLikelihoodAt = (index: number): number =>
      computeDotProduct(weights, table[index] as Weights) + PARAMETERS.loneBreakProbability * broken;
    const normal = getLikelihoodAt(NORMAL);
    let largest = 0;
    for (let index = 0; index < LEVELS.length; index += 1) {
      const intact = Math.min(LEVELS[index] as number, 1);
      const [left, right] = [
        (uniform[index] as number) * getLikelihoodAt(index),
        (partial[index] as number) * (intact * normal + (1 - intact) * broken),
      ];
      uniform[index] = left;
      partial[index] = right;
      largest = Math.max(largest, left, right);
    }
    for (let index = 0; index < LEVELS.length; index += 1) {
      uniform[index] = Math.max((uniform[index] as number) / largest, 1e-250);
      partial[index] = Math.max((partial[index] as number) / largest, 1e-250);
    }
  }
  return { uniform, partial };
}

const getDeviationWeights = ({ wobble }: SuiteBaseline): Weights =>
  wobble
    ? normalizeWeights(multiplyWeights(PARAMETERS.deviationPrior, convertLogWeights(wobble)))
    : PARAMETERS.deviationPrior;

/** The variance of the level between healthy runs. */
export const getBetweenRunVariance = (suite: SuiteBaseline): number =>
  computeDotProduct(getDeviationWeights(suite), multiplyWeights(PARAMETERS.deviationGrid, PARAMETERS.deviationGrid));

/** How far the baseline itself may be off. Its error is the same in every run, so it must not add up as evidence. */
export const getBaselineVariance = (suite: SuiteBaseline, profile: Profile): number =>
  profile.variance + getBetweenRunVariance(suite) / Math.max(1, getSettledAge(suite.age)) + PARAMETERS.tolerance ** 2;

/** What to believe before this run's trials. `runShare` is the run's share of an hour's probability of a change. */
export function predictBelief(suite: SuiteBaseline, profile: Profile, runShare: number): Belief {
  const usual = buildGaussianWeights(1, Math.sqrt(getBaselineVariance(suite, profile)));
  const { normal, changed } = suite.belief ?? { normal: usual, changed: scaleWeights(FALLS, 0) };
  if (suite.drop?.broad) {
    const fallen = interpolateWeights(normalizeWeights(changed), FALLS, PARAMETERS.resizeProbability);
    // Signs of recovery add up over runs, for a suite that is too small to show it in one.
    const recovered = Math.max(
      suite.drop.level > PARAMETERS.smallFall.level
        ? PARAMETERS.smallFall.recoveryProbability
        : PARAMETERS.recoveryProbability,
      sumValues(normal),
    );
    return { normal: scaleWeights(usual, recovered), changed: scaleWeights(fallen, 1 - recovered) };
  }
  return {
    normal: interpolateWeights(normal, scaleWeights(usual, sumValues(normal)), PARAMETERS.driftProbability * runShare),
    changed: interpolateWeights(changed, FALLS, PARAMETERS.fallProbability * runShare),
  };
}

/** Even odds that the bot is still worse, so that the second clean run of a recovery needs evidence too. */
export const resetToEvenOdds = ({ normal, changed }: Belief): Belief => ({
  normal: scaleWeights(normalizeWeights(normal), 0.5),
  changed: scaleWeights(normalizeWeights(changed), 0.5),
});

export interface BeliefUpdate {
  belief: Belief;
  wobble: Weights;
  /** The log likelihood ratio, from this run alone, of half the passes being gone. */
  halved: number;
}

/** Bayes' rule over the level, and over its variance between runs. */
export function updateBelief(
  suite: SuiteBaseline,
  before: Belief,
  { uniform, partial }: LevelLikelihoods,
): BeliefUpdate {
  const likelihoodsByDeviation = applyRunVariation(uniform);
  const weights = getDeviationWeights(suite);
  const ifNormal = LEVELS.map((_, index) =>
    computeDotProduct(
      weights,
      likelihoodsByDeviation.map((curve) => curve[index] as number),
    ),
  );
  // A few cases can never rule out that others are broken, so that must not hold a drop. Broken cases hold it themselves.
  const combineChangeModels = (curve: Weights): Weights =>
    suite.drop?.broad ? curve : interpolateWeights(curve, partial, PARAMETERS.partialShare);
  const ifChanged = combineChangeModels(ifNormal);
  const normal = multiplyWeights(before.normal, ifNormal);
  const changed = multiplyWeights(before.changed, ifChanged);
  const total = sumValues(normal) + sumValues(changed);
  const toFlooredShare = (weight: number): number => Math.max(weight / total, FLOOR);
  const fits = likelihoodsByDeviation.map(
    (curve) => computeDotProduct(before.normal, curve) + computeDotProduct(before.changed, combineChangeModels(curve)),
  );
  return {
    belief: { normal: normal.map(toFlooredShare), changed: changed.map(toFlooredShare) },
    wobble: fits.map(
      (fit, index) => Math.log(toFlooredShare(fit)) + PARAMETERS.deviationMemory * (suite.wobble?.[index] ?? 0),
    ),
    halved: Math.log(
      (ifChanged[LEVELS.indexOf(0.5)] as number) / computeDotProduct(normalizeWeights(before.normal), ifNormal),
    ),
  };
}

export interface Fall {
  /** Log odds that the bot has changed, and that it has changed by enough to matter. */
  anyOdds: number;
  odds: number;
  /** The level, if it has changed. */
  level: number;
}

/** `limit` is the highest level that matters. */
export function estimateFall({ normal, changed }: Belief, limit: number): Fall {
  const large = sumValues(changed.filter((_, index) => (LEVELS[index] as number) <= limit));
  const small = sumValues(changed.filter((_, index) => (LEVELS[index] as number) > limit));
  return {
    anyOdds: Math.log(sumValues(changed) / sumValues(normal)),
    odds: Math.log(large / (small + sumValues(normal))),
    level: computeDotProduct(normalizeWeights(changed), LEVELS),
  };
}
