import type { Expectation } from "./band.ts";
import type { Counts, DetectorInput, Profile } from "./baseline.ts";
import { computeTargetErrorShare, testCaseRegression } from "./case-regression-test.ts";
import { getNormalCounts, NO_TRIALS } from "./history.ts";
import type { CaseEvidence } from "./level.ts";
import { computePosterior } from "./pass-probability.ts";
import { countWhere, getCaseHistory, isUnjudged, type Tally } from "./tally.ts";
import { sumValues } from "./weights.ts";

/** A run's cases, sorted by what they can say. */
export interface RunEvidence {
  expectations: Expectation[];
  /** Every broken case, asked in this run or not, with the pass probability that it had before. */
  broken: Map<string, number>;
  /** Cases that need more trials of their own, and how many. */
  suspects: { tally: Tally; neededTrials: number }[];
  /** Cases that broke in this run. Those that broke earlier are forced into it, so say nothing about the others. */
  newlyBroken: (CaseEvidence & { brokenFrom: number })[];
  /** The other cases, with and without a history of their own. */
  known: CaseEvidence[];
  unknown: CaseEvidence[];
}

export function collectRunEvidence(input: DetectorInput, tallies: readonly Tally[], { prior }: Profile): RunEvidence {
  const { age, drop } = input.baseline.suite;
  const evidence: RunEvidence = {
    expectations: [],
    broken: new Map(),
    suspects: [],
    newlyBroken: [],
    known: [],
    unknown: [],
  };
  for (const entry of input.cases) {
    const from = getCaseHistory(input, entry)?.brokenFrom;
    if (from !== undefined) evidence.broken.set(entry.id, from);
  }
  const errorShare = computeTargetErrorShare(tallies);
  for (const tally of tallies) {
    const { id, history, trials, crashes } = tally;
    const { brokenFrom, neededTrials } = testCaseRegression(tally, prior, errorShare);
    if (brokenFrom === undefined) evidence.broken.delete(id);
    else evidence.broken.set(id, brokenFrom);
    if (neededTrials > 0) evidence.suspects.push({ tally, neededTrials });
    const past = history ? getNormalCounts(history, age) : NO_TRIALS;
    const [known, weights] = [sumValues(past) > 0, computePosterior(prior, past)];
    evidence.expectations.push({ tally, weights, known, broken: brokenFrom !== undefined });
    if (history?.brokenFrom !== undefined) continue;
    const [passes, fails] = tally.counts;
    if (brokenFrom !== undefined) {
      evidence.newlyBroken.push({ weights, counts: [passes, fails + crashes], brokenFrom });
      continue;
    }
    // A reply that the judge missed had passed every rule. Leaving it out would tilt the run towards a drop.
    const counts: Counts = [passes + (drop ? 0 : countWhere(trials, isUnjudged)), fails];
    if (sumValues(counts) > 0) (known ? evidence.known : evidence.unknown).push({ weights, counts });
  }
  return evidence;
}
