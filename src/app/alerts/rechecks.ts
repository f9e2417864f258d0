import { getFiringAlertsByKind, getResolvedSince } from "../../adapters/d1/alerts.ts";
import { getOpenRuns } from "../../adapters/d1/runs.ts";
import { getUsedStartKeys } from "../../adapters/d1/start-keys.ts";
import { getRecheckKeys, getSiblings, TARGET_KINDS } from "../../core/alerts/target-incident.ts";
import { getErrorMessage } from "../../core/errors.ts";
import type { App } from "../app.ts";
import { findMaintenanceWindow } from "../maintenance.ts";
import { startRun } from "../start-run.ts";

/** Each start takes a few D1 queries. The next tick starts the remaining rechecks. */
const MAX_RECHECKS = 10;

/**
 * Once a target responds again in one suite, starts a monitor run of its other suites whose target-level alert still
 * fires, so that each alert can resolve without waiting for its schedule. Returns the names of the started suites.
 */
export async function startRechecks(app: App): Promise<string[]> {
  const firing = await getFiringAlertsByKind(app.db, TARGET_KINDS);
  if (firing.length === 0) return [];
  const since = Math.min(...firing.map(({ firedAt }) => Date.parse(firedAt)));
  const alerts = [...firing, ...(await getResolvedSince(app.db, TARGET_KINDS, since))];
  const candidates = firing.flatMap((alert) => {
    const suite = app.project.suites.find(({ name }) => name === alert.suite);
    return suite && !findMaintenanceWindow(app, suite, app.now())
      ? getRecheckKeys(alert, getSiblings(alert, alerts)).map((key) => ({ key, suite: suite.name }))
      : [];
  });
  if (candidates.length === 0) return [];
  const usedKeys = await getUsedStartKeys(
    app.db,
    candidates.map(({ key }) => key),
  );
  const runningSuites = new Set((await getOpenRuns(app.db)).filter(({ monitor }) => monitor).map(({ suite }) => suite));
  const due = candidates.filter(({ key, suite }) => !usedKeys.has(key) && !runningSuites.has(suite));
  const keyBySuite = new Map(due.map(({ key, suite }) => [suite, key]));
  const started: string[] = [];
  for (const [suite, key] of [...keyBySuite].slice(0, MAX_RECHECKS)) {
    try {
      await startRun(app, { suite, monitor: true }, { key });
      started.push(suite);
    } catch (error) {
      // The suite's schedule still applies, and the rest of the tick must go on.
      app.log("run.start-failed", { suite, error: getErrorMessage(error) });
    }
  }
  return started;
}
