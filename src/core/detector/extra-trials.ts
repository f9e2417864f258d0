import { type DetectorInput, getRunShare, type Observation } from "./baseline.ts";
import { getNormalCounts } from "./history.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeLevelWeight, computeMeanProbability, computePosterior } from "./pass-probability.ts";
import type { RunAnalysis } from "./run-analysis.ts";
import { countWhere, getCaseHistory, hasTargetError, isError, type Tally } from "./tally.ts";
import { sumValues } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.extraTrials;

const isExtra = (trial: Observation): boolean => trial.extra;

export function computeExtraTrialOverrun({ baseline, observations }: DetectorInput): number {
  const extra = countWhere(observations, isExtra);
  return Math.min(
    PARAMETERS.maxOverrun,
    Math.max(0, baseline.suite.debt + extra / (observations.length - extra) - PARAMETERS.allowance),
  );
}

/** Whether more trials would only end in more errors. */
function isFutile(tallies: readonly Tally[], observations: readonly Observation[]): boolean {
  if (observations.some((trial) => trial.errorKind === "budget")) return true;
  const informative = tallies.flatMap(({ trials, counts }) =>
    trials.filter((trial) => trial.extra && (sumValues(counts) > 0 || !hasTargetError(trial))),
  );
  return informative.length >= 4 && countWhere(informative, isError) > informative.length / 2;
}

/** A new suite repeats its sample, to tell flaky cases from reliable ones. */
export function planLearningTrials(
  { baseline: { suite }, observations }: DetectorInput,
  tallies: readonly Tally[],
): string[] {
  if (
    suite.age >= DETECTOR_PARAMETERS.history.learningRuns ||
    suite.drop ||
    observations.some(isExtra) ||
    isFutile(tallies, observations)
  )
    return [];
  return tallies
    .filter(({ counts }) => sumValues(counts) > 0)
    .flatMap(({ id, trials }) => Array<string>(Math.max(0, PARAMETERS.trialsWhileLearning - trials.length)).fill(id))
    .slice(0, PARAMETERS.maxWhileLearning);
}

interface ConfirmationCandidate {
  id: string;
  passProbability: number;
  asked: number;
  onlyFailed: boolean;
  informationValue: number;
}

/** The cases whose next trial would say most about the suite: reliable, well known and not yet asked much. */
function rankConfirmationCandidates(input: DetectorInput, analysis: RunAnalysis): ConfirmationCandidate[] {
  const asked = Map.groupBy(input.observations, (trial) => trial.case);
  const suspectIds = new Set(analysis.suspects.map(({ tally }) => tally.id));
  const passProbabilities = new Map<number, number>();
  const found: ConfirmationCandidate[] = [];
  for (const candidate of input.cases) {
    const history = getCaseHistory(input, candidate);
    const trials = asked.get(candidate.id) ?? [];
    if (
      !history ||
      suspectIds.has(candidate.id) ||
      analysis.broken.has(candidate.id) ||
      history.brokenFrom !== undefined
    )
      continue;
    if (trials.length >= PARAMETERS.maxPerCase || trials.some((trial) => trial.hash !== candidate.hash)) continue;
    const past = getNormalCounts(history, input.baseline.suite.age);
    if (past[0] === 0) continue;
    const key = past[0] * 4096 + past[1];
    const passProbability =
      passProbabilities.get(key) ?? computeMeanProbability(computePosterior(analysis.prior, past));
    passProbabilities.set(key, passProbability);
    const informationValue =
      (passProbability * computeLevelWeight(passProbability)) / (1 + trials.length / sumValues(past));
    const onlyFailed = trials.length > 0 && trials.every((trial) => trial.outcome === "fail");
    found.push({
      id: candidate.id,
      passProbability,
      asked: trials.length,
      onlyFailed,
      informationValue,
    });
  }
  // Starting at another case in each run keeps equally good cases from always losing the tie.
  const start = input.seed % (found.length || 1);
  return [...found.slice(start), ...found.slice(0, start)].sort((a, b) => b.informationValue - a.informationValue);
}

function isUndecided(input: DetectorInput, analysis: RunAnalysis, spent: number): boolean {
  const { suite } = input.baseline;
  const { fall, drop, expectations } = analysis;
  if (suite.drop?.broad) return fall.odds > PARAMETERS.recoveryOdds.low && fall.odds < PARAMETERS.recoveryOdds.high;
  if (drop || expectations.every(({ tally, broken }) => broken || tally.counts[1] === 0)) return false;
  const threshold = PARAMETERS.suspicionOdds + PARAMETERS.oddsPerOverrun * suite.debt + PARAMETERS.oddsPerTrial * spent;
  if (spent >= PARAMETERS.hintTrials) return fall.odds > threshold || analysis.halved > 0;
  const hint = analysis.hint();
  return (
    hint.odds > threshold ||
    hint.halved > PARAMETERS.halvedLogRatio - PARAMETERS.halvedPerFrequency * Math.log(getRunShare(input))
  );
}

function planNextRound(
  input: DetectorInput,
  tallies: readonly Tally[],
  analysis: RunAnalysis,
  spent: number,
): string[] {
  const again = analysis.suspects.flatMap(({ tally, neededTrials }) => Array<string>(neededTrials).fill(tally.id));
  // Errors count against a case only while other cases get replies.
  if (analysis.suspects.some(({ tally }) => sumValues(tally.counts) === 0)) {
    const answered = tallies.filter(
      ({ counts, trials }) => counts[0] > 0 && trials.length < PARAMETERS.maxPerCase - PARAMETERS.referenceCases,
    );
    again.unshift(...answered.slice(0, PARAMETERS.referenceCases).map(({ id }) => id));
  }
  if (again.length > 0) return again;
  const [caseBroke, undecided] = [analysis.newlyBroken.length > 0, isUndecided(input, analysis, spent)];
  if (!caseBroke && !undecided) return [];
  const candidates = rankConfirmationCandidates(input, analysis);
  const unasked = candidates.filter(
    (candidate) =>
      candidate.asked === 0 && candidate.passProbability >= DETECTOR_PARAMETERS.caseRegression.reliableProbability,
  );
  // Cases seldom break alone, and the alert should name them all.
  const remainingSearchCount = PARAMETERS.searchCases - countWhere(tallies, ({ trials }) => trials.every(isExtra));
  if (caseBroke && remainingSearchCount > 0 && unasked.length > 0)
    return unasked
      .slice(0, Math.min(remainingSearchCount, Math.ceil((PARAMETERS.maxPerRun - spent) / 2)))
      .map(({ id }) => id);
  // After all reliable cases ran, retries flaky cases with zero passes, since a fault may affect only those.
  const flakySuspects = candidates.filter(
    (candidate) => candidate.onlyFailed && candidate.passProbability >= PARAMETERS.minFlakyProbability,
  );
  if (!analysis.drop && unasked.length === 0 && flakySuspects.length > 0)
    return flakySuspects.flatMap(({ id, asked }) =>
      Array<string>(Math.min(asked, PARAMETERS.maxPerCase - asked)).fill(id),
    );
  return undecided
    ? candidates.slice(0, Math.max(PARAMETERS.minPerRound, Math.ceil(spent / 2))).map(({ id }) => id)
    : [];
}

/** The trials that would decide what the analysis leaves open. */
export function planConfirmingTrials(input: DetectorInput, tallies: readonly Tally[], analysis: RunAnalysis): string[] {
  const spent = countWhere(input.observations, isExtra);
  if (spent >= PARAMETERS.maxPerRun || isFutile(tallies, input.observations)) return [];
  return planNextRound(input, tallies, analysis, spent).slice(0, PARAMETERS.maxPerRun - spent);
}
