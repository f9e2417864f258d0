import type { CaseBaseline, Counts } from "./baseline.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { sumValues } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.history;

export const NO_TRIALS: Counts = [0, 0];

export const addCounts = (left: Counts, right: Counts): Counts => [left[0] + right[0], left[1] + right[1]];

export function capCounts(counts: Counts, trials: number): Counts {
  const factor = trials / sumValues(counts);
  return factor < 1 ? [counts[0] * factor, counts[1] * factor] : counts;
}

export const createCaseHistory = (hash: string, sampledIn: number): CaseBaseline => ({
  hash,
  sampledIn,
  settled: NO_TRIALS,
  held: [],
});

/** The last age whose trials are no longer held back. At most the newest third of the runs is held. */
export const getSettledAge = (age: number): number =>
  Math.max(Math.min(age, PARAMETERS.learningRuns), age - Math.min(PARAMETERS.maxHeldRuns, Math.floor(age / 3)));

/** The trials up to the age; all of them by default. */
export function sumHistoryCounts(
  { settled, held }: CaseBaseline,
  upTo = Number.POSITIVE_INFINITY,
  atLeast = 0,
): Counts {
  let passes = settled[0];
  let fails = settled[1];
  for (const entry of held) {
    if (entry[0] > upTo && passes + fails >= atLeast) break;
    passes += entry[1];
    fails += entry[2];
  }
  return [passes, fails];
}

/** The trials that say what is normal for the case. */
export const getNormalCounts = (history: CaseBaseline, age: number): Counts =>
  sumHistoryCounts(history, getSettledAge(age), PARAMETERS.firstTrials);

/** Without this, a case that used to fail and was repaired would stay unwatched until its failures had faded. */
function resetIfRepaired(history: CaseBaseline): CaseBaseline {
  const start = history.held.findLastIndex(([, , fails]) => fails > 0) + 1;
  const before = sumHistoryCounts({ ...history, held: history.held.slice(0, start) });
  const streak = sumHistoryCounts(history)[0] - before[0];
  const repaired =
    ((before[0] + 1) / (sumValues(before) + 2)) ** streak < PARAMETERS.repairedProbability &&
    before[1] >= PARAMETERS.firstTrials;
  return repaired ? { ...history, settled: [streak, 0], held: [] } : history;
}

/** Settles the trials that have waited long enough, and holds back the new ones. */
export function addRunToHistory(history: CaseBaseline, counts: Counts, age: number): CaseBaseline {
  const upTo = getSettledAge(age);
  const settled = capCounts(sumHistoryCounts(history, upTo), PARAMETERS.memoryTrials);
  const block = age > 3 * PARAMETERS.blockRuns ? Math.ceil(age / PARAMETERS.blockRuns) * PARAMETERS.blockRuns : age;
  const [, passes = 0, fails = 0] = history.held.find(([blockAge]) => blockAge === block) ?? [];
  const earlier = history.held.filter(([blockAge]) => blockAge > upTo && blockAge !== block);
  const held = [...earlier, [block, ...addCounts([passes, fails], counts)] as const];
  return resetIfRepaired({ ...history, settled, held });
}

/** Forgets the held-back trials, which may already show the fault. */
export function discardHeld(history: CaseBaseline, age: number): CaseBaseline {
  const held = history.held.filter(([blockAge]) => blockAge <= getSettledAge(age));
  return held.length === history.held.length ? history : { ...history, held };
}
