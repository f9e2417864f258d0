import { getIdleRunIds } from "../../adapters/d1/alert-history.ts";
import { getKeyValue, putKeyValue } from "../../adapters/d1/key-value.ts";
import { getOpenRuns } from "../../adapters/d1/runs.ts";
import { createCondition, decideAlerts } from "../../core/alerts/decide.ts";
import type { Suite } from "../../core/config/suite.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/time.ts";
import { getNextDueTime } from "../../core/values/schedule.ts";
import type { App } from "../app.ts";
import { findMaintenanceWindow } from "../maintenance.ts";
import { loadDueTimes } from "../start-due-runs.ts";
import type { SyncAlertUpdate } from "./update-alerts.ts";

const STALL_MINUTES = 15;
const STALL_MS = STALL_MINUTES * MINUTE_MS;

/** `hasMissedTwoRuns` is true if the run after the stalled one is also due, or probes have stalled for an hour. */
function createStallUpdate(
  suite: Suite,
  summary: string,
  run: string | null,
  hasMissedTwoRuns: boolean,
): SyncAlertUpdate {
  const onCall = hasMissedTwoRuns && suite.cases.some((testCase) => testCase.critical);
  const symptom = { kind: "monitor-blind" as const, causes: [createCondition("stalled")], onCall, summary };
  return (alerts, alertContext) => decideAlerts(alerts, [symptom], { ...alertContext, seenIn: { run, rate: null } });
}

/** Returns, for each suite whose monitor run has stalled or cannot start, an update that raises `monitor-blind`. */
export async function findStalls(app: App): Promise<Map<string, SyncAlertUpdate>> {
  const now = app.now();
  const openRuns = (await getOpenRuns(app.db)).filter((run) => run.monitor || run.probe);
  const oldRunIds = openRuns.filter((run) => now - run.createdAt >= STALL_MS).map((run) => run.id);
  const idleRunIds = await getIdleRunIds(app.db, oldRunIds, now - STALL_MS);
  // Measured from the first tick that failed to start the run, not from its due time: after a cron pause every suite is
  // late.
  const previousWaitStarts = new Map(await getKeyValue<[string, number][]>(app.db, "waiting"));
  const waitStarts: [string, number][] = [];
  const stalls = new Map<string, SyncAlertUpdate>();
  const openBySuite = Map.groupBy(openRuns, (run) => run.suite);
  for (const { suite, due } of await loadDueTimes(app, now)) {
    const { name, schedule, timezone } = suite;
    const dueAt = due.dueAt ?? Infinity;
    const running = openBySuite.get(name);
    const stalledRun = running?.find((run) => idleRunIds.has(run.id));
    if (stalledRun) {
      const { id, probe, createdAt } = stalledRun;
      const summary = `A ${probe ? "probe" : "run"} has stalled: none of its trials has ended for ${STALL_MINUTES} minutes.`;
      const hasMissedTwoRuns = dueAt <= now || (suite.probe !== undefined && now - createdAt >= HOUR_MS);
      stalls.set(name, createStallUpdate(suite, summary, probe ? null : id, hasMissedTwoRuns));
    } else if (
      schedule &&
      !running?.some((run) => run.monitor) &&
      dueAt <= now &&
      !findMaintenanceWindow(app, suite, now)
    ) {
      const key = `${dueAt} ${name}`;
      const since = previousWaitStarts.get(key) ?? now;
      waitStarts.push([key, since]);
      if (now - since < STALL_MS) continue;
      const summary = `A due run has stalled: it could not be started for ${STALL_MINUTES} minutes.`;
      stalls.set(
        name,
        createStallUpdate(suite, summary, null, (getNextDueTime(schedule, timezone, dueAt) ?? Infinity) <= now),
      );
    }
  }
  await app.db.batch([putKeyValue("waiting", waitStarts)]);
  return stalls;
}
