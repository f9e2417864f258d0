import {
  type Baseline,
  type CaseBaseline,
  type Counts,
  type DetectorInput,
  getRunShare,
  type SuiteBaseline,
} from "./baseline.ts";
import { computeExtraTrialOverrun } from "./extra-trials.ts";
import {
  addCounts,
  addRunToHistory,
  capCounts,
  createCaseHistory,
  discardHeld,
  getNormalCounts,
  NO_TRIALS,
  sumHistoryCounts,
} from "./history.ts";
import { getBetweenRunVariance, resetToEvenOdds } from "./level.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { fitProfile } from "./pass-probability.ts";
import type { RunAnalysis } from "./run-analysis.ts";
import { countTrials, getCaseHistory, type Tally } from "./tally.ts";
import { detectTrend } from "./trend-test.ts";
import { scaleWeights, sumValues } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.history;

/** Moves the rotation on and forgets removed and edited cases. All that a blind run does. */
export function advanceRotation(
  input: DetectorInput,
  tallies: readonly Tally[],
): { suite: SuiteBaseline; cases: Map<string, CaseBaseline> } {
  const runs = input.baseline.suite.runs + 1;
  const cases = new Map<string, CaseBaseline>();
  for (const testCase of input.cases) {
    const history = getCaseHistory(input, testCase);
    if (history) cases.set(testCase.id, history);
  }
  for (const { id, hash, history, trials } of tallies) {
    if (trials.some((trial) => !trial.extra))
      cases.set(id, history ? { ...history, sampledIn: runs } : createCaseHistory(hash, runs));
  }
  return { suite: { ...input.baseline.suite, runs }, cases };
}

function withProfile(suite: SuiteBaseline, cases: ReadonlyMap<string, CaseBaseline>): Baseline {
  const histories = Array.from(cases.values(), (history) => getNormalCounts(history, suite.age));
  const profile = fitProfile(histories, suite.age > PARAMETERS.learningRuns ? suite.profile : undefined);
  const slide = detectTrend(cases.values(), suite.age, getBetweenRunVariance(suite));
  return { suite: { ...suite, profile, slide }, cases };
}

function updateSuiteBaseline(
  input: DetectorInput,
  suite: SuiteBaseline,
  analysis: RunAnalysis | undefined,
): SuiteBaseline {
  if (!analysis) return { ...suite, age: suite.age + 1, drop: undefined };
  const { drop, belief, wobble, newlyBroken } = analysis;
  // A trend is found while single runs still look normal, and that must not count as a sign of recovery.
  const kept = suite.drop ? belief : { ...belief, normal: scaleWeights(belief.normal, 0) };
  if (drop) return { ...suite, belief: drop.broad ? kept : undefined, drop };
  if (suite.drop) return { ...suite, belief: suite.drop.broad ? resetToEvenOdds(belief) : undefined, drop: undefined };
  const learning = suite.age < PARAMETERS.learningRuns;
  return {
    ...suite,
    age: suite.age + 1,
    // While learning, this run's trials join the baseline at once, and must not count against it as well.
    belief: learning ? undefined : belief,
    wobble,
    debt: learning || newlyBroken.length > 0 ? suite.debt : computeExtraTrialOverrun(input),
  };
}

/** The baseline after a run that is not blind. */
export function updateBaseline(
  input: DetectorInput,
  tallies: readonly Tally[],
  analysis: RunAnalysis | undefined,
): Baseline {
  const { suite: before, cases } = advanceRotation(input, tallies);
  const suite = updateSuiteBaseline(input, before, analysis);
  if (suite.drop && !before.drop) for (const [id, history] of cases) cases.set(id, discardHeld(history, suite.age));
  const cleared = !before.drop && analysis !== undefined && analysis.fall.odds < PARAMETERS.clearedOdds;
  for (const { id, trials, counts, crashes } of tallies) {
    const history = cases.get(id);
    if (!history) continue;
    const brokenFrom = analysis?.broken.get(id) ?? (analysis ? undefined : history.brokenFrom);
    if (brokenFrom !== undefined || suite.drop) {
      const earlier = (brokenFrom === undefined) === (history.brokenFrom === undefined) ? history.faulty : undefined;
      const seen = addCounts(counts, [0, brokenFrom === undefined ? 0 : crashes]);
      cases.set(id, {
        ...history,
        brokenFrom,
        faulty: capCounts(addCounts(earlier ?? NO_TRIALS, seen), PARAMETERS.faultTrials),
      });
      continue;
    }
    // Confirming trials follow failures, so learning them would bias the history downwards.
    const learnedCounts =
      before.age < PARAMETERS.learningRuns ? counts : countTrials(trials.filter((trial) => !trial.extra));
    const healthy = history.faulty ? { ...history, brokenFrom, faulty: undefined } : history;
    // In a large suite, a case that began with a few lucky passes would otherwise be asked, and mislead, in every run.
    if (
      cleared &&
      trials.every((trial) => trial.extra) &&
      sumValues(sumHistoryCounts(history)) < PARAMETERS.wellKnownTrials
    ) {
      cases.set(id, { ...healthy, settled: addCounts(history.settled, capCounts(counts, PARAMETERS.maxTrialsPerRun)) });
      continue;
    }
    cases.set(
      id,
      sumValues(learnedCounts) > 0 && !before.drop
        ? addRunToHistory(healthy, capCounts(learnedCounts, PARAMETERS.maxTrialsPerRun), suite.age)
        : healthy,
    );
  }
  if (before.drop && !suite.drop) {
    for (const [id, history] of cases) {
      if (history.faulty && history.brokenFrom === undefined) cases.set(id, { ...history, faulty: undefined });
    }
  }
  // The fit reads every case, and the trend test is one more chance of a false alert, so both run once an hour at most.
  const isFitDue =
    before.drop ||
    suite.drop ||
    suite.age <= PARAMETERS.maxHeldRuns ||
    suite.age % Math.round(1 / getRunShare(input)) === 0;
  return isFitDue && !(before.drop && suite.drop) ? withProfile(suite, cases) : { suite, cases };
}

/** The baseline after a run that can show a fault, but not what is normal. */
export function recordFaults(input: DetectorInput, tallies: readonly Tally[], analysis: RunAnalysis): Baseline {
  const learned = updateBaseline(input, tallies, analysis);
  if (analysis.drop) return learned;
  const { suite, cases } = advanceRotation(input, tallies);
  for (const [id, history] of learned.cases) if (history.brokenFrom !== undefined) cases.set(id, history);
  return { suite, cases };
}

/** Forgets what is normal. The rotation goes on, and a broken case stays broken until it passes. */
export const resetBaseline = ({ suite: { runs, judge }, cases }: Baseline): Baseline => ({
  suite: { runs, judge, age: 0, debt: 0 },
  cases: new Map(Array.from(cases, ([id, history]) => [id, replaceCounts(history, NO_TRIALS)])),
});

/** Keeps what is known of the case apart from its trials. */
export const replaceCounts = (history: CaseBaseline, settled: Counts): CaseBaseline => ({
  ...history,
  settled,
  held: [],
});

function estimateCountsAtLevel(history: CaseBaseline, level: number): Counts {
  const [passes, fails] = capCounts(sumHistoryCounts(history), PARAMETERS.estimatedTrials);
  return [passes * level, fails + passes * (1 - level)];
}

/** Takes what the bot does now as normal. The trials seen during the fault become the history, so it stays watched. */
export function acceptBaseline({ suite, cases }: Baseline): Baseline {
  const level = suite.drop?.level ?? 1;
  const acceptHistory = (history: CaseBaseline): CaseBaseline => {
    const { faulty, brokenFrom, ...healthy } = history;
    if (brokenFrom !== undefined) return replaceCounts(healthy, faulty ?? NO_TRIALS);
    if (level === 1) return faulty ? healthy : history;
    return replaceCounts(healthy, faulty ?? estimateCountsAtLevel(history, level));
  };
  const { runs, judge, wobble, debt } = suite;
  return withProfile(
    { runs, judge, wobble, debt, age: level < 1 ? 1 : suite.age },
    new Map(Array.from(cases, ([id, history]) => [id, acceptHistory(history)])),
  );
}

/** For a test that now keeps only the share `level` of the passes: histories shrink to estimates, and learning resumes. */
export function lowerBaseline({ suite: { runs, judge, wobble, debt }, cases }: Baseline, level: number): Baseline {
  return withProfile(
    { runs, judge, wobble, debt, age: 1 },
    new Map(Array.from(cases, ([id, history]) => [id, replaceCounts(history, estimateCountsAtLevel(history, level))])),
  );
}
