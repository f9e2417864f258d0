import { getProbeSchedules, putProbedAt } from "../adapters/d1/probes.ts";
import { getOpenRuns } from "../adapters/d1/runs.ts";
import { estimateTurnCount } from "../core/cases/script.ts";
import type { Suite } from "../core/config/suite.ts";
import { sumValues } from "../core/detector/weights.ts";
import { planTrials } from "../core/run/plan.ts";
import { createRunHeader } from "../core/run/run-header.ts";
import { loadThrottle } from "./alerts/sampling.ts";
import type { App } from "./app.ts";
import { findMaintenanceWindow } from "./maintenance.ts";
import { planRunWrites } from "./start-run.ts";

/** Probes are leased first, so they would starve a run if they could take all of the target's `rateLimit`. */
const MAX_RATE_LIMIT_SHARE = 0.5;

/** The interval at which the probes of all of the target's suites together stay within `MAX_RATE_LIMIT_SHARE`. */
function computeMinIntervalMs({ project }: App, { target, cases }: Suite): number {
  const rateLimit = project.config.targets[target]?.rateLimit;
  if (!rateLimit) return 0;
  const suiteCount = project.suites.filter((suite) => suite.probe && suite.target === target).length;
  const meanTurnCount = sumValues(cases.map(({ script }) => estimateTurnCount(script))) / (cases.length || 1);
  return (1000 * suiteCount * meanTurnCount) / (rateLimit * MAX_RATE_LIMIT_SHARE);
}

/** Starts one probe in each interval, for every suite with no open probe or monitor run. */
export async function startDueProbes(app: App, tickAt: number): Promise<void> {
  const { db, project } = app;
  const suites = project.suites.filter((suite) => suite.probe && !findMaintenanceWindow(app, suite, tickAt));
  if (suites.length === 0) return;
  const names = suites.map(({ name }) => name);
  const schedules = new Map((await getProbeSchedules(db, names)).map((schedule) => [schedule.suite, schedule]));
  const openRuns = await getOpenRuns(db);
  const busySuites = new Set(openRuns.filter((run) => run.monitor || run.probe).map((run) => run.suite));
  // Under budget pacing, probes thin out as samples shrink.
  const { sampleShare } = await loadThrottle(app);
  const statements = [];
  const targets = new Set<string>();
  for (const suite of sampleShare > 0 ? suites : []) {
    const { probedAt = null, nextCase = null } = schedules.get(suite.name) ?? {};
    const hasOpenRun = openRuns.some((run) => !run.probe && run.target === suite.target);
    const minIntervalMs = hasOpenRun ? computeMinIntervalMs(app, suite) : 0;
    const intervalStart = tickAt - (tickAt % Math.round(Math.max((suite.probe ?? 0) / sampleShare, minIntervalMs)));
    const testCase =
      suite.cases.find(({ id }) => id === nextCase) ?? suite.cases.find(({ critical }) => critical) ?? suite.cases[0];
    if (!testCase || busySuites.has(suite.name) || (probedAt ?? -1) >= intervalStart) continue;
    const header = await createRunHeader(app, project.config, suite, { monitor: false, at: tickAt });
    const run = { ...header, probe: true };
    // Ranked with critical cases, so that a long ad-hoc run does not hold it back.
    const trials = planTrials(run.id, [{ ...testCase, repeats: 1 }]).map((trial) => ({ ...trial, rank: -1 }));
    const startKey = `probe:${intervalStart}:${suite.name}`;
    statements.push(...(await planRunWrites(app, run, trials, { startKey })), putProbedAt(suite.name, intervalStart));
    targets.add(suite.target);
  }
  await db.batch(statements);
  await app.enqueue(Array.from(targets, (target) => ({ job: "work", target })));
}
