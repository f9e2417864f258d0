import { getIdleTargets, getTargetsAwaitingTeardown } from "../adapters/d1/leases.ts";
import { getOpenRuns } from "../adapters/d1/runs.ts";
import { settleExpired } from "../adapters/d1/spend.ts";
import { getErrorMessage } from "../core/errors.ts";
import { recordSuccessfulTick, runAlertTick } from "./alerts/tick.ts";
import type { App } from "./app.ts";
import { enqueuePruneIfDue } from "./prune.ts";
import { runReviewTick } from "./review/hooks.ts";
import { startDueProbes } from "./start-due-probes.ts";
import { startDueRuns } from "./start-due-runs.ts";
import { buildWorkJobs } from "./work-jobs.ts";

/** Settles expired reservations and re-enqueues targets with no active lease. */
async function requeueStalledTargets(app: App): Promise<void> {
  await app.db.batch(settleExpired(app.now()));
  const targets = new Set((await getOpenRuns(app.db)).map((run) => run.target));
  for (const target of await getTargetsAwaitingTeardown(app.db))
    if (target in app.project.config.targets) targets.add(target);
  const idleTargetNames = await getIdleTargets(app.db, [...targets], app.now());
  await app.enqueue(idleTargetNames.flatMap((target) => buildWorkJobs(app, target)));
}

/**
 * Runs every step even if one fails. After a failure it throws without recording the tick, so /health and the heartbeat
 * show it.
 */
export async function runTick(app: App, tickAt: number): Promise<{ started: string[] }> {
  const failures: string[] = [];
  const awaitStep = <Value>(name: string, promise: Promise<Value>): Promise<Value | undefined> =>
    promise.catch((error) => {
      app.log("tick.failed", { step: name, error: getErrorMessage(error) });
      failures.push(name);
      return undefined;
    });
  await awaitStep("revive", requeueStalledTargets(app));
  await awaitStep("review", runReviewTick(app));
  const started = await awaitStep("start", startDueRuns(app, tickAt));
  await awaitStep("probe", startDueProbes(app, tickAt));
  await awaitStep("alerts", runAlertTick(app));
  await awaitStep("prune", enqueuePruneIfDue(app));
  if (failures.length > 0) throw new Error(`The tick failed at: ${failures.join(", ")}. See the logs.`);
  await recordSuccessfulTick(app);
  return { started: started ?? [] };
}
