// Loads what the health model needs, in a number of queries that does not grow with the suites.
import { getFiringAlerts } from "../adapters/d1/alerts.ts";
import { type DoneRun, getMonitorRuns } from "../adapters/d1/history.ts";
import { getMonitorState } from "../adapters/d1/monitor-state.ts";
import { getSpend } from "../adapters/d1/spend.ts";
import { getCallCounts } from "../adapters/d1/target-calls.ts";
import { findModelPrice } from "../adapters/models/price.ts";
import { ALERT_KINDS, type Alert, type TrackedAlert } from "../core/alerts/alert.ts";
import { RUNBOOK } from "../core/alerts/runbook.ts";
import { findTarget } from "../core/config/project.ts";
import { getTargetTraits } from "../core/config/target.ts";
import type { HashedSuite } from "../core/deploy/bundle.ts";
import { type CaseHealth, computeCaseHealth, hasPassedWithHash } from "../core/health/case-health.ts";
import { computeSuiteHealth, OVERDUE_GRACE_MS, SUITE_STATES, type SuiteHealth } from "../core/health/suite-health.ts";
import { computeMinReservationUsd } from "../core/judge/reservation.ts";
import { MIN_RESERVATION_USD } from "../core/run/run-turns.ts";
import { findHealthProblem, type HealthProblem } from "./alerts/health.ts";
import type { App } from "./app.ts";
import { findMaintenanceWindow } from "./maintenance.ts";

export interface SuiteStatus {
  suite: HashedSuite;
  health: SuiteHealth;
  lastRun: DoneRun | undefined;
  /** The suite's own alerts, most urgent first. */
  firing: TrackedAlert[];
}

export interface MonitorHealth {
  /** Worst first. */
  suites: SuiteStatus[];
  /** Every firing alert, most urgent first. */
  firing: TrackedAlert[];
  problem: HealthProblem | undefined;
  spend: { dayUsd: number; monthUsd: number };
}

export const sortByUrgency = <Item extends Alert>(alerts: readonly Item[]): Item[] =>
  alerts.toSorted(
    (a, b) => Number(b.onCall) - Number(a.onCall) || ALERT_KINDS.indexOf(a.kind) - ALERT_KINDS.indexOf(b.kind),
  );

async function getJudgeReservationUsd({ project, now }: App): Promise<number> {
  const { judge } = project.config;
  const price = judge && (await findModelPrice(judge, now()));
  return price ? computeMinReservationUsd(judge.maxOutputTokens, price) : 0;
}

/**
 * A tick sets `isTicking`: it has not stored its own time yet, so after a cron pause it would report the cron as
 * stopped.
 */
export async function loadHealth(
  app: App,
  { suites = app.project.suites, isTicking = false }: { suites?: HashedSuite[]; isTicking?: boolean } = {},
): Promise<MonitorHealth> {
  const { db, project } = app;
  const { config } = project;
  const now = app.now();
  const names = suites.map(({ name }) => name);
  const [lastRuns, unsorted, problem, spend, callCounts, judgeUsd] = await Promise.all([
    getMonitorRuns(db, names, 1),
    getFiringAlerts(db),
    findHealthProblem(app),
    getSpend(db, now),
    getCallCounts(db, Object.keys(config.targets), now),
    getJudgeReservationUsd(app),
  ]);
  const firing = sortByUrgency(unsorted);
  const firingBySuite = Map.groupBy(firing, (alert) => alert.suite);
  const titled = firing.map((alert) => ({ ...alert, title: RUNBOOK[alert.kind].title }));
  const statuses = suites.map((suite): SuiteStatus => {
    const target = findTarget(config, suite.target);
    const { paid, evidence } = getTargetTraits(target);
    const reservationUsd = Math.max(judgeUsd, paid ? MIN_RESERVATION_USD : 0);
    const lastRun = lastRuns.get(suite.name)?.[0];
    const health = computeSuiteHealth({
      suite,
      lastRun,
      firing: titled,
      schedulerProblem: problem === "stalled" || (problem === "stopped" && !isTicking) ? problem : undefined,
      spentCap: (["month", "day"] as const).find(
        (cap) => reservationUsd > 0 && spend[`${cap}Usd`] + reservationUsd > (config.budget[cap] ?? Infinity),
      ),
      isCallLimitReached: (callCounts.get(suite.target) ?? 0) >= (target.maxCallsPerDay ?? Infinity),
      maintenanceEndsAt: findMaintenanceWindow(app, suite, now, OVERDUE_GRACE_MS)?.to,
      hasJudge: config.judge !== undefined,
      isGroundingChecked: evidence,
      now,
    });
    return { suite, health, lastRun, firing: firingBySuite.get(suite.name) ?? [] };
  });
  const getRank = ({ health }: SuiteStatus): number => SUITE_STATES.indexOf(health.state);
  return { suites: statuses.sort((left, right) => getRank(left) - getRank(right)), firing, problem, spend };
}

export interface CaseLookup {
  /** Undefined for a case that is no longer deployed. */
  getHealth(id: string): CaseHealth | undefined;
  hasPassed(id: string, hash: string): boolean;
}

export async function loadCaseHealth({ db, project }: App, suiteName: string, ids: string[]): Promise<CaseLookup> {
  const [{ baseline, cases: states }, firing] = await Promise.all([
    getMonitorState(db, suiteName, ids),
    getFiringAlerts(db, suiteName),
  ]);
  const cases = project.suites.find(({ name }) => name === suiteName)?.cases ?? [];
  return {
    getHealth(id) {
      const testCase = cases.find((deployed) => deployed.id === id);
      return (
        testCase && computeCaseHealth({ testCase, history: baseline.cases.get(id), state: states.get(id), firing })
      );
    },
    hasPassed: (id, hash) => hasPassedWithHash(baseline.cases.get(id), hash),
  };
}
