// Spreads what is left of the month's budget over what is left of the month.

import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";
import { getNextDueTime } from "../values/schedule.ts";

/** The share of the cap that is kept back for confirming trials. */
const RESERVE = 0.08;
/** A call reserves its worst-case cost, which is many times its usual cost. Under a small cap that matters more. */
const HEADROOM = { trials: 20, mostShare: 0.15 };
/** Below the point at which pacing starts, so that its alert does not flap. */
const ENDS_BELOW = 0.9;
/** Shares of the cap that must be spent first: a few runs make a poor forecast, and skipping a run is a last resort. */
const STARTS_AT = { pacing: 0.01, skipping: 0.25 };

export function getMonthEnd(now: number): number {
  const date = new Date(now);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

/** Close to how often a schedule is due in a span. Counting one by one could take 44,000 steps. */
export function estimateRunCount(schedule: string, timezone: string, from: number, to: number): number {
  /** The first due time of each stretch of this length that has any. */
  function listFirstDueTimes(start: number, end: number, lengthMs: number): number[] {
    const found: number[] = [];
    let due = getNextDueTime(schedule, timezone, start - 1);
    while (due !== undefined && due < end) {
      found.push(due);
      due = getNextDueTime(schedule, timezone, due + lengthMs - ((due - start) % lengthMs) - 1);
    }
    return found;
  }
  const first = getNextDueTime(schedule, timezone, from - 1);
  if (first === undefined || first >= to) return 0;
  const perHour = listFirstDueTimes(first, first + HOUR_MS, MINUTE_MS).length;
  const countRunsInDay = (start: number, end: number): number =>
    listFirstDueTimes(start, end, HOUR_MS).length * perHour;
  // Whole days are counted back from the end, which leaves a part of a day at the start.
  const wholeFrom = from + ((to - from) % DAY_MS);
  const days = listFirstDueTimes(wholeFrom, to, DAY_MS);
  const perDay = Math.max(0, ...days.slice(0, 2).map((day) => countRunsInDay(day, day + DAY_MS)));
  return countRunsInDay(from, wholeFrom) + days.length * perDay;
}

/** What one scheduled suite will ask for until the month ends. */
export interface Demand {
  runs: number;
  trialUsd: number;
  /** Trials a run that no sample can do without. */
  least: number;
  /** Trials a run on top of those, at the configured sample. */
  sampled: number;
}

export interface Throttle {
  /** The month's cost if nothing were cut. */
  forecastUsd: number;
  isPaced: boolean;
  /** The share of each sample that is kept. */
  sampleShare: number;
  /** The share of due runs that start. Under 1 only where critical cases alone would pass the cap. */
  runShare: number;
}

export function computeThrottle(demands: Demand[], spentUsd: number, capUsd: number, wasPaced: boolean): Throttle {
  const sumCost = (part: "least" | "sampled"): number =>
    demands.reduce((sum, demand) => sum + demand.runs * demand.trialUsd * demand[part], 0);
  const [least, sampled] = [sumCost("least"), sumCost("sampled")];
  const forecastUsd = spentUsd + least + sampled;
  const maxTrialUsd = Math.max(0, ...demands.map(({ trialUsd }) => trialUsd));
  const headroomUsd = Math.min(HEADROOM.trials * maxTrialUsd, HEADROOM.mostShare * capUsd);
  const computeRemainingUsd = (reserve: number): number => capUsd - spentUsd - Math.max(capUsd * reserve, headroomUsd);
  const starts = forecastUsd > capUsd && spentUsd >= capUsd * STARTS_AT.pacing;
  const isPaced = least + sampled > 0 && (wasPaced ? forecastUsd > capUsd * ENDS_BELOW : starts);
  const computeShare = (has: number, needs: number): number =>
    isPaced && has < needs ? Math.max(0, has) / (needs || 1) : 1;
  // Critical cases may use most of the reserve before any run is skipped.
  const runShare = spentUsd >= capUsd * STARTS_AT.skipping ? computeShare(computeRemainingUsd(RESERVE / 4), least) : 1;
  return { forecastUsd, isPaced, sampleShare: computeShare(computeRemainingUsd(RESERVE) - least, sampled), runShare };
}

/** Whether a due run must be left out. One a day always starts. */
export function shouldSkipRun({ runShare }: Throttle, runsLeft: number, lastRunAt: number, now: number): boolean {
  if (runShare >= 1) return false;
  const remainingMs = getMonthEnd(now) - now;
  // Skipping can no longer make the budget last, so runs start as usual and report the spent budget.
  if (runShare === 0 && remainingMs > DAY_MS) return false;
  const gapMs = remainingMs / (runsLeft * runShare);
  return now - lastRunAt < Math.min(gapMs, DAY_MS - HOUR_MS);
}
