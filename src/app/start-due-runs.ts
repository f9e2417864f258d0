import { getOpenRuns } from "../adapters/d1/runs.ts";
import { type DueTime, getStoredDueTimes, putDueTimes } from "../adapters/d1/suites.ts";
import type { Suite } from "../core/config/suite.ts";
import { getErrorMessage } from "../core/errors.ts";
import { getNextDueTime } from "../core/values/schedule.ts";
import { getThrottledSuites } from "./alerts/sampling.ts";
import type { App } from "./app.ts";
import { findMaintenanceWindow } from "./maintenance.ts";
import { startRun } from "./start-run.ts";

const TICK_MS = 60_000;
/** Each start takes a few D1 queries; the suites beyond this many start in another invocation. */
const MAX_STARTS = 50;

const getScheduleKey = ({ schedule, timezone }: Suite): string => `${schedule} ${timezone}`;

const computeDueTime = (suite: Suite, after: number): DueTime => ({
  suite: suite.name,
  schedule: suite.schedule ? getScheduleKey(suite) : null,
  dueAt: (suite.schedule && getNextDueTime(suite.schedule, suite.timezone, after)) || null,
});

/** Returns each suite's next due time. A new or changed schedule counts from the start of the minute of `tickAt`. */
export async function loadDueTimes(
  { db, project }: App,
  tickAt: number,
): Promise<{ suite: Suite; due: DueTime; isNew: boolean }[]> {
  const stored = new Map(
    (
      await getStoredDueTimes(
        db,
        project.suites.map((suite) => suite.name),
      )
    ).map((due) => [due.suite, due]),
  );
  return project.suites.map((suite) => {
    const storedDue = stored.get(suite.name);
    const isNew = storedDue?.schedule !== (suite.schedule ? getScheduleKey(suite) : null);
    return {
      suite,
      isNew,
      due: storedDue && !isNew ? storedDue : computeDueTime(suite, tickAt - (tickAt % TICK_MS) - 1),
    };
  });
}

/** Starts each due suite once, even if the tick is late or duplicated. Returns the run ids. */
export async function startDueRuns(app: App, tickAt: number): Promise<string[]> {
  const dueTimes = await loadDueTimes(app, tickAt);
  await app.db.batch(putDueTimes(dueTimes.filter(({ isNew }) => isNew).map(({ due }) => due)));
  // A suite with an open monitor run or in maintenance stays due, and starts after that has ended.
  const runningSuites = new Set((await getOpenRuns(app.db)).filter((run) => run.monitor).map((run) => run.suite));
  const dueSuites = dueTimes.filter(
    ({ suite, due }) =>
      due.dueAt !== null &&
      due.dueAt <= tickAt &&
      !runningSuites.has(suite.name) &&
      !findMaintenanceWindow(app, suite, tickAt),
  );
  const skipped = await getThrottledSuites(
    app,
    dueSuites.map(({ suite }) => suite),
  );
  await app.db.batch(putDueTimes([...skipped].map((suite) => computeDueTime(suite, tickAt))));
  const ready = dueSuites.filter(({ suite }) => !skipped.has(suite));
  const started: string[] = [];
  const failures: unknown[] = [];
  for (const { suite, due } of ready.slice(0, MAX_STARTS)) {
    const options = {
      key: `due:${due.dueAt}:${suite.name}`,
      at: tickAt,
      extraStatements: putDueTimes([computeDueTime(suite, tickAt)]),
    };
    try {
      started.push(await startRun(app, { suite: suite.name, monitor: true }, options));
    } catch (error) {
      app.log("run.start-failed", { suite: suite.name, error: getErrorMessage(error) });
      failures.push(error);
    }
  }
  if (ready.length > MAX_STARTS && started.length > 0) await app.enqueue([{ job: "start-due", at: tickAt }]);
  if (failures.length > 0) throw failures[0];
  return started;
}
