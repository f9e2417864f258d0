import type { Counts } from "./baseline.ts";
import { sumHistoryCounts } from "./history.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeMeanProbability, computePosterior, computeSequenceLikelihoods } from "./pass-probability.ts";
import { countWhere, hasTargetError, type Tally } from "./tally.ts";
import { computeDotProduct, sumValues, type Weights } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.caseRegression;

export interface CaseRegressionResult {
  reason:
    | "no-history"
    | "passing"
    | "unreliable"
    | "suspected"
    | "unconfirmed"
    | "broken"
    | "still-broken"
    | "repaired";
  /** Set if the case is broken: the pass probability that it had before. */
  brokenFrom?: number;
  /** How many more trials would help to decide. */
  neededTrials: number;
}

export const computeBrokenLikelihood = ([passes, fails]: Counts): number =>
  PARAMETERS.brokenProbability ** passes * (1 - PARAMETERS.brokenProbability) ** fails;

/** How often the bot errors on cases that it can answer. Extra trials count apart, as an outage may start mid-run. */
export function computeTargetErrorShare(tallies: readonly Tally[]): number {
  const trials = tallies.flatMap((tally) => (sumValues(tally.counts) > 0 ? tally.trials : []));
  const extra = trials.filter((trial) => trial.extra);
  return Math.max(
    countWhere(trials, hasTargetError) / (trials.length || 1),
    countWhere(extra, hasTargetError) / (extra.length || 1),
  );
}

/** A broken case passes now and then, so one pass is checked before it counts as repaired. */
function testRepair({ counts: [passes, fails], trials }: Tally, brokenFrom: number): CaseRegressionResult {
  const { repairPasses, repairTrials } = PARAMETERS;
  const isConfirmed = passes >= repairPasses && passes >= fails;
  const neededTrials = isConfirmed || passes === 0 ? 0 : Math.min(repairPasses - passes, repairTrials - trials.length);
  return isConfirmed || (passes > 0 && fails === 0)
    ? { reason: "repaired", neededTrials }
    : { reason: "still-broken", brokenFrom, neededTrials };
}

/** Whether one case is broken, by its own history. `errorShare` is how often the bot errors on cases that it can answer. */
export function testCaseRegression(tally: Tally, prior: Weights, errorShare: number): CaseRegressionResult {
  const { history, trials, crashes } = tally;
  if (!history) return { reason: "no-history", neededTrials: 0 };
  if (history.brokenFrom !== undefined) return testRepair(tally, history.brokenFrom);
  const hasReplies = sumValues(tally.counts) > 0;
  const [passes, fails] = hasReplies ? tally.counts : [0, crashes];
  if (fails <= passes) return { reason: "passing", neededTrials: 0 };
  const past = sumHistoryCounts(history);
  const weights = computePosterior(prior, past);
  const passProbability = computeMeanProbability(weights);
  if (past[0] === 0 || passProbability < PARAMETERS.reliableProbability)
    return { reason: "unreliable", neededTrials: 0 };
  const level = PARAMETERS.poorRunLevel * (hasReplies ? 1 : 1 - errorShare);
  const isConfirmedBy = (counts: Counts): boolean =>
    Math.log(computeBrokenLikelihood(counts) / computeDotProduct(weights, computeSequenceLikelihoods(counts, level))) >=
    PARAMETERS.confirmedLogRatio;
  if (isConfirmedBy([passes, fails])) return { reason: "broken", brokenFrom: passProbability, neededTrials: 0 };
  const nextStep = PARAMETERS.trialSteps.find((trialCount) => trialCount > trials.length);
  return nextStep && isConfirmedBy([passes, fails + Math.max(...PARAMETERS.trialSteps) - trials.length])
    ? { reason: "suspected", neededTrials: nextStep - trials.length }
    : { reason: "unconfirmed", neededTrials: 0 };
}
