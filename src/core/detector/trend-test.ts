// A slow trend is too small to see in any one run, and the baseline would follow it down.
import type { CaseBaseline, Profile, SuiteBaseline, Trend } from "./baseline.ts";
import { getSettledAge, sumHistoryCounts } from "./history.ts";
import type { Fall } from "./level.ts";
import { DETECTOR_PARAMETERS } from "./parameters.ts";
import { computeLevelWeight } from "./pass-probability.ts";
import { sumValues } from "./weights.ts";

const PARAMETERS = DETECTOR_PARAMETERS.trend;

/**
 * Compares each case's held-back trials with its settled ones: a weighted Cochran-Mantel-Haenszel test.
 * `betweenRunVariance` is the variance of the level between healthy runs.
 */
export function detectTrend(
  histories: Iterable<CaseBaseline>,
  age: number,
  betweenRunVariance: number,
): Trend | undefined {
  const upTo = getSettledAge(age);
  const runs = age - upTo;
  if (runs < PARAMETERS.minRuns) return undefined;
  let [shortfall, variance, scale, gone, normal, passes, trials] = [0, 0, 0, 0, 0, 0, 0];
  let [latePasses, lateNormal] = [0, 0];
  for (const history of histories) {
    const [old, all] = [sumHistoryCounts(history, upTo), sumHistoryCounts(history)];
    const [before, total] = [sumValues(old), sumValues(all)];
    const since = total - before;
    if (before < 1 || since < 0.5 || history.brokenFrom !== undefined) continue;
    const passProbability = all[0] / total;
    const weight = computeLevelWeight((all[0] + 0.5) / (total + 1));
    const spread = (before * since * passProbability * (1 - passProbability)) / (total - 1);
    const limit = PARAMETERS.maxCaseScore * Math.sqrt(spread);
    const missing = Math.max(-limit, Math.min(limit, since * passProbability - (all[0] - old[0])));
    shortfall += weight * missing;
    gone += missing;
    normal += (since * old[0]) / total;
    variance += weight ** 2 * spread;
    scale += (weight * since * old[0]) / total;
    passes += all[0] - old[0];
    trials += since;
    const middle = sumHistoryCounts(history, age - runs / 2);
    latePasses += all[0] - middle[0];
    lateNormal += ((total - sumValues(middle)) * old[0]) / before;
  }
  if (passes === 0 || scale === 0) return undefined;
  const score = shortfall / Math.sqrt(variance + scale ** 2 * betweenRunVariance * (1 / runs + 1 / upTo));
  // The weights sharpen the test, but would shrink the estimate: a case that fails more weighs less.
  const fall = gone / normal;
  if (!(score > PARAMETERS.confirmedScore && fall > 0 && fall < 1)) return undefined;
  // The mean of the runs lags behind an ongoing trend, so the newer half gives a better estimate of the current level.
  const level = Math.min(1 - fall, lateNormal > 0 ? latePasses / lateNormal : 1);
  return {
    runs,
    level,
    trials: Math.round(trials),
    rate: passes / trials,
    fall,
    reach: (fall * PARAMETERS.confirmedScore) / score,
  };
}

export type TrendReason = "no-trend" | "stopped" | "below-min-drop" | "declining";

/** Whether the trend that the baseline holds is a drop now. */
export function testTrend(
  { slide }: SuiteBaseline,
  profile: Profile,
  fall: Fall,
  minDropFraction: number,
): TrendReason {
  if (!slide) return "no-trend";
  if (!(fall.anyOdds > PARAMETERS.ongoingOdds)) return "stopped";
  return (1 - slide.level) * profile.rate >= minDropFraction ? "declining" : "below-min-drop";
}
