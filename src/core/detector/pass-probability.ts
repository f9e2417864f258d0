import type { Counts, Profile } from "./baseline.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeDotProduct, multiplyWeights, normalizeWeights, sumValues, type Weights } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.prior;
const PROBABILITY_GRID = PARAMETERS.probabilityGrid;

const LOG_PASS = PROBABILITY_GRID.map(Math.log);
const LOG_FAIL = PROBABILITY_GRID.map((passProbability) => Math.log(1 - passProbability));
const TRIAL_VARIANCE = PROBABILITY_GRID.map((passProbability) => passProbability * (1 - passProbability));

/** Scaled so that the largest is 1. A plain loop, because it runs for every case of the suite in every run. */
function computeGridLikelihood([passes, fails]: Counts): number[] {
  const likelihood = LOG_PASS.slice();
  let largest = -Infinity;
  for (let index = 0; index < likelihood.length; index += 1) {
    likelihood[index] = passes * (LOG_PASS[index] as number) + fails * (LOG_FAIL[index] as number);
    largest = Math.max(largest, likelihood[index] as number);
  }
  for (let index = 0; index < likelihood.length; index += 1)
    likelihood[index] = Math.exp((likelihood[index] as number) - largest);
  return likelihood;
}

/** How likely each value of `probabilityGrid` is for a case. With few trials of its own, it is like the suite's other cases. */
export const computePosterior = (prior: Weights, counts: Counts): number[] =>
  normalizeWeights(multiplyWeights(prior, computeGridLikelihood(counts)));

export const computeMeanProbability = (weights: Weights): number => computeDotProduct(weights, PROBABILITY_GRID);

/** The probability of these results in one given order, at each value of `probabilityGrid` multiplied by the level. */
export const computeSequenceLikelihoods = ([passes, fails]: Counts, level: number): number[] =>
  PROBABILITY_GRID.map((passProbability) => {
    const moved = Math.min(passProbability * level, 0.999);
    return moved ** passes * (1 - moved) ** fails;
  });

/** How much a result of this case counts when the suite's level is measured. */
export const computeLevelWeight = (passProbability: number): number =>
  1 / (1 - PARAMETERS.weightLevel * passProbability);

/** Fits the prior to the cases' histories by expectation-maximisation, going on from the last fit. */
export function fitProfile(histories: readonly Counts[], last?: Profile): Profile | undefined {
  const tried = histories.filter((counts) => sumValues(counts) > 0);
  if (tried.length === 0) return undefined;
  const groups = Array.from(Map.groupBy(tried, ([passes, fails]) => passes * 4096 + fails).values(), (alike) => {
    const counts = alike[0] as Counts;
    return { size: alike.length, trials: sumValues(counts), likelihood: computeGridLikelihood(counts) };
  });
  let prior = last?.prior ?? normalizeWeights(PARAMETERS.pseudocounts);
  for (let step = last ? PARAMETERS.laterFitSteps : PARAMETERS.firstFitSteps; step > 0; step -= 1) {
    const expectedCounts = PARAMETERS.pseudocounts.slice();
    for (const { size, likelihood } of groups) {
      const share = size / computeDotProduct(prior, likelihood);
      for (let index = 0; index < prior.length; index += 1)
        expectedCounts[index] =
          (expectedCounts[index] as number) + share * (prior[index] as number) * (likelihood[index] as number);
    }
    prior = normalizeWeights(expectedCounts);
  }
  let [passing, signal, noise] = [0, 0, 0];
  for (const { size, trials, likelihood } of groups) {
    const weights = normalizeWeights(multiplyWeights(prior, likelihood));
    const passProbability = computeMeanProbability(weights);
    passing += size * passProbability;
    signal += size * computeLevelWeight(passProbability) * passProbability;
    noise += (size * computeLevelWeight(passProbability) ** 2 * computeDotProduct(weights, TRIAL_VARIANCE)) / trials;
  }
  return { prior, rate: passing / tried.length, variance: noise / signal ** 2 };
}
