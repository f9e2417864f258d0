import { computeUsage, type Tokens } from "../../core/budget/usage.ts";
import { estimateTurnCount } from "../../core/cases/script.ts";
import type { Config } from "../../core/config/config.ts";
import type { Price } from "../../core/config/price.ts";
import { findTarget } from "../../core/config/project.ts";
import type { Suite } from "../../core/config/suite.ts";
import { getTargetTraits } from "../../core/config/target.ts";
import { computeCriticalShare } from "../../core/probe/choose-case.ts";
import { DAY_MS } from "../../core/time.ts";
import { getNextDueTime } from "../../core/values/schedule.ts";

const NEXT_RUN_COUNT = 3;
const DAYS_PER_MONTH = 365 / 12;

/** Estimated token counts per turn. A judge's output includes its thinking tokens. */
export const ASSUMED_TOKENS = {
  judge: { input: 5000, output: 1000 },
  judgeWithoutEvidence: { input: 1500, output: 1000 },
  target: { input: 3000, output: 200 },
} satisfies Record<string, Tokens>;

export interface Forecast {
  /** ISO times. Empty without a schedule. */
  nextRuns: string[];
  runsPerDay: number;
  runsPerMonth: number;
  /** Questions put to the target in one scheduled run. */
  turnsPerRun: number;
  probesPerDay: number;
  /** Of runs and probes together, on a day with runs. */
  turnsPerDay: number;
  runUsd: number;
  dayUsd: number;
  monthUsd: number;
}

function listDueTimes(schedule: string, from: number, until: number, getNextStart: (due: number) => number): number[] {
  const times: number[] = [];
  for (let due = getNextDueTime(schedule, "UTC", from - 1); due !== undefined && due < until;) {
    times.push(due);
    due = getNextDueTime(schedule, "UTC", getNextStart(due));
  }
  return times;
}

/** Multiplies runs per day by due days, because enumerating a year of per-minute runs is too slow. */
function computeRunFrequency(schedule: string, now: number): { runsPerDay: number; runsPerMonth: number } {
  const getUtcMidnight = (time: number): number => time - (time % DAY_MS);
  const days = listDueTimes(
    schedule,
    getUtcMidnight(now),
    getUtcMidnight(now) + 365 * DAY_MS,
    (due) => getUtcMidnight(due) + DAY_MS - 1,
  );
  const first = getUtcMidnight(days[0] ?? now);
  const runsPerDay = listDueTimes(schedule, first, first + DAY_MS, (due) => due).length;
  return { runsPerDay, runsPerMonth: (runsPerDay * days.length) / 12 };
}

function estimateTurnsPerRun({ cases, sample = Infinity }: Suite): number {
  const nonCriticalCount = cases.filter(({ critical }) => !critical).length;
  const sampledFraction = Math.min(1, sample / Math.max(1, nonCriticalCount));
  return cases.reduce(
    (sum, testCase) =>
      sum + testCase.repeats * estimateTurnCount(testCase.script) * (testCase.critical ? 1 : sampledFraction),
    0,
  );
}

function estimateTurnsPerProbe({ cases }: Suite): number {
  const { critical = [], ordinary = [] } = Object.groupBy(cases, ({ critical }) =>
    critical ? "critical" : "ordinary",
  );
  const computeMeanTurns = (group: Suite["cases"]): number =>
    group.reduce((sum, { script }) => sum + estimateTurnCount(script) / group.length, 0);
  const share = computeCriticalShare(critical.length, ordinary.length);
  return share * computeMeanTurns(critical) + (1 - share) * computeMeanTurns(ordinary);
}

export function computeForecast(suite: Suite, config: Config, judgePrice: Price | undefined, now: number): Forecast {
  const { schedule, timezone } = suite;
  const target = findTarget(config, suite.target);
  const computeCostUsd = (tokens: Tokens, price: Price | undefined): number =>
    price ? computeUsage(tokens, price).costUsd : 0;
  const judgeTokens = getTargetTraits(target).evidence ? ASSUMED_TOKENS.judge : ASSUMED_TOKENS.judgeWithoutEvidence;
  const turnsPerRun = estimateTurnsPerRun(suite);
  const turnUsd = computeCostUsd(judgeTokens, judgePrice) + computeCostUsd(ASSUMED_TOKENS.target, target.price);
  const runUsd = turnsPerRun * turnUsd;
  const probesPerDay = suite.probe ? DAY_MS / suite.probe : 0;
  const probeTurnsPerDay = probesPerDay && probesPerDay * estimateTurnsPerProbe(suite);
  const nextRuns: string[] = [];
  for (
    let due = schedule && getNextDueTime(schedule, timezone, now);
    schedule && due && nextRuns.length < NEXT_RUN_COUNT;
  ) {
    nextRuns.push(new Date(due).toISOString());
    due = getNextDueTime(schedule, timezone, due);
  }
  // With no schedule, probes start a run a day.
  const runsPerDay = Number(probesPerDay > 0);
  const frequency = schedule
    ? computeRunFrequency(schedule, now)
    : { runsPerDay, runsPerMonth: runsPerDay * DAYS_PER_MONTH };
  const turnsPerDay = turnsPerRun * frequency.runsPerDay + probeTurnsPerDay;
  const monthUsd = runUsd * frequency.runsPerMonth + probeTurnsPerDay * DAYS_PER_MONTH * turnUsd;
  return {
    nextRuns,
    ...frequency,
    turnsPerRun,
    probesPerDay,
    turnsPerDay,
    runUsd,
    dayUsd: turnsPerDay * turnUsd,
    monthUsd,
  };
}
