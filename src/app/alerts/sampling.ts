import { getLastRunTimes, getTrialCosts } from "../../adapters/d1/alert-history.ts";
import { getFiringAlerts } from "../../adapters/d1/alerts.ts";
import { getKeyValue, putKeyValue } from "../../adapters/d1/key-value.ts";
import { getSpend } from "../../adapters/d1/spend.ts";
import type { Alert } from "../../core/alerts/alert.ts";
import {
  computeThrottle,
  type Demand,
  estimateRunCount,
  getMonthEnd,
  shouldSkipRun,
  type Throttle,
} from "../../core/alerts/budget-throttle.ts";
import type { Suite } from "../../core/config/suite.ts";
import { formatPercent, formatUsd } from "../../core/text.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { App } from "../app.ts";
import { endCondition, raiseCondition } from "./monitor-wide.ts";
import { enqueueDelivery } from "./update-alerts.ts";

/**
 * A forecast reads every suite's last runs, so it is cached for `ttlMs`, or until `maxSpendFraction` of the cap is
 * spent.
 */
const FORECAST_CACHE = { ttlMs: 10 * MINUTE_MS, maxSpendFraction: 0.002 };

type StoredThrottle = Throttle & { at: number; spentUsd: number; capUsd: number };

const listOrdinaryCases = (suite: Suite): Suite["cases"] => suite.cases.filter((testCase) => !testCase.critical);
const countTrials = (cases: Suite["cases"]): number => cases.reduce((sum, testCase) => sum + testCase.repeats, 0);

/** A run must have a case, so a suite with no critical one keeps a sample of 1. */
const getMinSampleSize = (suite: Suite): number => Number(listOrdinaryCases(suite).length === suite.cases.length);

/**
 * Creates a counter of a suite's remaining runs this month, memoized because most suites share a schedule.
 */
function createRunCounter(now: number): (suite: Suite) => number {
  const runCounts = new Map<string, number>();
  return ({ schedule, timezone }) => {
    const key = `${schedule} ${timezone}`;
    const runCount =
      runCounts.get(key) ??
      (schedule ? estimateRunCount(schedule, timezone, now - (now % MINUTE_MS), getMonthEnd(now)) : 0);
    runCounts.set(key, runCount);
    return runCount;
  };
}

async function estimateDemands(app: App): Promise<Demand[]> {
  const scheduled = app.project.suites.filter((suite) => suite.schedule ?? suite.probe);
  const costs = await getTrialCosts(
    app.db,
    scheduled.map(({ name }) => name),
  );
  const countRemainingRuns = createRunCounter(app.now());
  return scheduled.flatMap((suite) => {
    const trialUsd = costs.get(suite.name);
    if (!trialUsd) return [];
    const ordinary = listOrdinaryCases(suite);
    const repeats = countTrials(ordinary) / (ordinary.length || 1);
    const size = Math.min(suite.sample ?? Infinity, ordinary.length);
    const minTrialCount = countTrials(suite.cases) - countTrials(ordinary) + getMinSampleSize(suite) * repeats;
    const probeCount = suite.probe ? (getMonthEnd(app.now()) - app.now()) / suite.probe : 0;
    const sampled = Math.max(0, size - getMinSampleSize(suite)) * repeats;
    return [
      { runs: countRemainingRuns(suite), trialUsd, least: minTrialCount, sampled },
      { runs: probeCount, trialUsd, least: 0, sampled: 1 },
    ];
  });
}

async function updateThrottleAlert(
  app: App,
  { isPaced, forecastUsd, sampleShare, runShare, capUsd }: StoredThrottle,
): Promise<void> {
  const forecast = `The month's forecast is ${formatUsd(forecastUsd)} against a budget of ${formatUsd(capUsd)}.`;
  if (!isPaced) return endCondition(app, "budget-paced", "month", forecast);
  const explanation =
    runShare < 1
      ? `Critical cases alone would exceed it, so samples are reduced to the minimum, and about ${formatPercent(runShare)} of due runs start.`
      : `Samples${app.project.suites.some((suite) => suite.probe) ? " and probes" : ""} shrink to ${formatPercent(sampleShare)} of their size, and runs are spaced out if need be, so that critical cases are still checked on the last day.`;
  await raiseCondition(app, "budget-paced", "month", `${forecast} ${explanation}`);
}

export async function loadThrottle(app: App): Promise<Throttle> {
  const now = app.now();
  const capUsd = app.project.config.budget.month;
  const { monthUsd: spentUsd } = await getSpend(app.db, now);
  const cached = await getKeyValue<StoredThrottle>(app.db, "pace");
  const isFresh =
    cached?.capUsd === capUsd &&
    now - cached.at < FORECAST_CACHE.ttlMs &&
    Math.abs(spentUsd - cached.spentUsd) <= Math.min(capUsd * FORECAST_CACHE.maxSpendFraction, cached.spentUsd);
  if (isFresh) return cached;
  const throttle = {
    ...computeThrottle(await estimateDemands(app), spentUsd, capUsd, cached?.isPaced ?? false),
    at: now,
    spentUsd,
    capUsd,
  };
  if (throttle.isPaced || cached?.isPaced) await updateThrottleAlert(app, throttle);
  await app.db.batch([putKeyValue("pace", throttle)]);
  if (throttle.isPaced !== (cached?.isPaced ?? false)) await enqueueDelivery(app);
  return throttle;
}

/** Returns a monitor run's sample size after throttling, and the firing alerts, whose cases are added to the sample. */
export async function getMonitorSampling(
  app: App,
  suite: Suite,
  size: number | undefined,
): Promise<{ size: number | undefined; firing: Alert[] }> {
  const firing = await getFiringAlerts(app.db, suite.name);
  const { sampleShare } = await loadThrottle(app);
  if (sampleShare >= 1 || size === 0) return { size, firing };
  const minSize = getMinSampleSize(suite);
  const fullSize = Math.min(size ?? Infinity, listOrdinaryCases(suite).length);
  return { size: minSize + Math.floor((fullSize - minSize) * sampleShare), firing };
}

/** Returns the suites in `due` that must skip this run to stay within the monthly budget. */
export async function getThrottledSuites(app: App, due: Suite[]): Promise<Set<Suite>> {
  const throttle = due.length > 0 ? await loadThrottle(app) : undefined;
  if (!throttle || throttle.runShare >= 1) return new Set();
  const lastRuns = await getLastRunTimes(
    app.db,
    due.map(({ name }) => name),
  );
  const countRemainingRuns = createRunCounter(app.now());
  // A suite with `monitor-blind` is never skipped, so that its escalation to a page, or its recovery, is not delayed.
  const blindSuites = new Set(
    (await getFiringAlerts(app.db)).filter(({ kind }) => kind === "monitor-blind").map(({ suite }) => suite),
  );
  const shouldSkip = (suite: Suite): boolean =>
    shouldSkipRun(throttle, countRemainingRuns(suite), lastRuns.get(suite.name) ?? 0, app.now());
  return new Set(blindSuites.has(null) ? [] : due.filter((suite) => !blindSuites.has(suite.name) && shouldSkip(suite)));
}
