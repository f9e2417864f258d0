import type { Assessment } from "../run/assessment.ts";
import { computeAllTrialsBand, computeTrendBand } from "./band.ts";
import { type DetectorInput, type Drop, getRunShare, type Profile } from "./baseline.ts";
import { collectRunEvidence, type RunEvidence } from "./evidence.ts";
import {
  type BeliefUpdate,
  type CaseEvidence,
  computeLevelLikelihoods,
  estimateFall,
  type Fall,
  getBaselineVariance,
  getBetweenRunVariance,
  predictBelief,
  updateBelief,
} from "./level.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { testSuiteShift } from "./suite-shift-test.ts";
import { countWhere, type Tally } from "./tally.ts";
import { testTrend } from "./trend-test.ts";
import { sumValues } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.suiteShift;

/** What a run's trials so far say. */
export interface RunAnalysis extends RunEvidence, BeliefUpdate {
  prior: Profile["prior"];
  fall: Fall;
  /** The same run, if cases with no history are like the others. Enough to ask more, never to alert. */
  hint: () => { odds: number; halved: number };
  drop: Drop | undefined;
  dropReason: Assessment["reason"];
  /** The estimated fall of the whole suite's pass rate. */
  lost: number;
  levelVariance: number;
  asked: Assessment["asked"];
}

export function analyzeRun(input: DetectorInput, tallies: readonly Tally[], profile: Profile): RunAnalysis {
  const {
    minDrop,
    cases,
    baseline: { suite },
  } = input;
  const runShare = getRunShare(input);
  const evidence = collectRunEvidence(input, tallies, profile);
  const { known, unknown, broken } = evidence;
  // The first case to break is set aside with the earlier ones, so that one case alone is never a drop.
  const alsoBroken = evidence.newlyBroken.slice(1);
  const brokenCost = sumValues([...broken.values()]) / cases.length;
  const setAside = brokenCost - sumValues(alsoBroken.map((entry) => entry.brokenFrom)) / cases.length;
  const remainingRate = Math.max(profile.rate - setAside, 0.01);
  const before = predictBelief(suite, profile, runShare);
  // A drop starts at `minDrop` and holds down to half of it, so that a fall of just that size does not flap.
  const needed = suite.drop?.broad ? minDrop / 2 : minDrop;
  const applyEvidence = (caseEvidence: CaseEvidence[]): BeliefUpdate & { fall: Fall } => {
    const updated = updateBelief(suite, before, computeLevelLikelihoods(caseEvidence));
    return { ...updated, fall: estimateFall(updated.belief, 1 - (needed - setAside) / remainingRate) };
  };
  const weighed = applyEvidence([...known, ...alsoBroken]);
  const { fall } = weighed;

  const levelVariance = getBetweenRunVariance(suite) + getBaselineVariance(suite, profile);
  const asked = computeAllTrialsBand(evidence.expectations, levelVariance);
  const failingCaseCount = countWhere(
    evidence.expectations,
    ({ broken: isBroken, tally }) => isBroken || tally.counts[1] > 0,
  );
  const isLearning = suite.age < DETECTOR_PARAMETERS.history.learningRuns;
  const shift = testSuiteShift({ asked, failingCaseCount, fall, runShare, isLearning });
  const isShifted = shift === "shifted";
  const trend = isShifted || suite.drop ? "not-tested" : testTrend(suite, profile, fall, minDrop);
  const slide = trend === "declining" ? suite.slide : undefined;
  const level = (slide ?? fall).level;
  const fallen = Math.max(brokenCost, setAside + remainingRate * (1 - level));
  const isLargeEnough = (multiple: number): boolean => broken.size > 1 && brokenCost * multiple >= minDrop;

  function classifyDrop(): Drop | undefined {
    if (slide || (suite.drop?.broad && fall.odds > PARAMETERS.recoveredOdds))
      return { broad: true, level, multiple: 1 };
    if (!isShifted) {
      const earlier = suite.drop?.broad === false ? suite.drop : { broad: false, level: 1, multiple: 1 };
      return isLargeEnough(earlier.multiple) ? earlier : undefined;
    }
    if (alsoBroken.length === 0 || applyEvidence(known).fall.odds > PARAMETERS.otherCasesOdds)
      return { broad: true, level, multiple: 1 };
    const allFound = cases.length <= DETECTOR_PARAMETERS.extraTrials.searchCases && evidence.suspects.length === 0;
    if (allFound && isLargeEnough(1)) return { broad: false, level: 1, multiple: 1 };
    // The margin keeps rounding from ending the drop while the same cases are broken.
    return { broad: false, level: allFound ? 1 : level, multiple: Math.max(fallen, minDrop * 1.001) / brokenCost };
  }

  const drop = classifyDrop();
  return {
    ...evidence,
    ...weighed,
    prior: profile.prior,
    hint: () => {
      const hinted = unknown.length > 0 ? applyEvidence([...known, ...alsoBroken, ...unknown]) : weighed;
      return { odds: hinted.fall.odds, halved: hinted.halved };
    },
    drop,
    dropReason: drop && (drop.broad ? (slide ? "trend" : "suite-shift") : "case-regression"),
    lost: drop?.broad ? fallen : brokenCost * (drop?.multiple ?? 1),
    levelVariance,
    asked: slide ? computeTrendBand(slide) : asked,
  };
}
