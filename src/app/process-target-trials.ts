import { expireLease, type Lease, leaseTrials, renewLeases } from "../adapters/d1/leases.ts";
import { getOpenRuns, getRunState, markRunning, type RunState } from "../adapters/d1/runs.ts";
import { createD1CallCounter } from "../adapters/d1/target-calls.ts";
import { abandonTrials } from "../adapters/d1/trials.ts";
import { createConfiguredJudge } from "../adapters/models/index.ts";
import { createTarget } from "../adapters/targets/index.ts";
import type { TargetConfig } from "../core/config/target.ts";
import { getErrorMessage } from "../core/errors.ts";
import { createRateLimiter, getSlotCount } from "../core/run/rate-limiter.ts";
import type { Runtime } from "../core/runtime.ts";
import { advanceRun } from "./advance-run.ts";
import type { App } from "./app.ts";
import { processTrial, type TrialSlice } from "./process-trial.ts";
import { createSourceLoaders } from "./run-sources.ts";
import { findSessionKeyProblem } from "./session-encryption.ts";
import { type LeasedSlice, MAX_CONCURRENT_CALLS, runLeasedSlice, SLICE_QUERIES } from "./slice.ts";

function openSlice(app: App, name: string, config: TargetConfig, leased: LeasedSlice<Lease>): TrialSlice {
  const { judge } = app.project.config;
  const runtime: Runtime = { ...app, ...leased.bindFetcher(app) };
  const { service = "" } = config;
  const binding = app.bindings[service] as Pick<Runtime, "fetch"> | undefined;
  return {
    target: createTarget(runtime, config, { [service]: binding?.fetch && leased.bindFetcher(binding) }),
    judge: judge && createConfiguredJudge(runtime, judge),
    admit: createRateLimiter(app, config, createD1CallCounter(app.db, name)),
    getSourceLoader: createSourceLoaders(app, runtime, leased.leaseSignal),
    hasTeardown: config.teardown !== undefined,
    leaseSignal: leased.leaseSignal,
    getRemainingMs: leased.getRemainingMs,
  };
}

async function beginRun(app: App, id: string): Promise<RunState> {
  const run = await getRunState(app.db, id);
  if (!run) throw new Error(`Run ${id} has a leased trial but no row in the runs table.`);
  if (run.status === "queued") await app.db.batch([markRunning(id)]);
  return run;
}

/** Keeps as many trials running as the limits allow. Returns true if the slice expired, so that work may remain. */
async function runSlice(app: App, target: string, config: TargetConfig, leased: LeasedSlice<Lease>): Promise<boolean> {
  const concurrency = getSlotCount(config);
  const slice = openSlice(app, target, config, leased);
  const active = new Map<Lease, Promise<void>>();
  const runs = new Map<string, Promise<RunState>>();

  async function processLease(lease: Lease): Promise<void> {
    try {
      const run = runs.get(lease.runId) ?? beginRun(app, lease.runId);
      runs.set(lease.runId, run);
      await processTrial(app, slice, await run, lease);
    } catch (error) {
      app.log("trial.crashed", {
        run: lease.runId,
        case: lease.caseId,
        trial: lease.trialId,
        error: getErrorMessage(error),
      });
      runs.delete(lease.runId);
      // If this fails too, the lease expires after LEASE_MS.
      await expireLease(app.db, lease).catch(() => undefined);
    }
    leased.releaseLease(lease);
    active.delete(lease);
  }

  try {
    while (slice.getRemainingMs() > 0) {
      const activeCount = active.size;
      const now = app.now();
      const freeSlotCount = Math.min(MAX_CONCURRENT_CALLS, concurrency) - activeCount;
      const leases = await leaseTrials(app.db, {
        target,
        token: app.uuid(),
        maxCount: freeSlotCount,
        isConsumerIdle: activeCount === 0,
        concurrency,
        now,
      });
      const wasSlotFreed = active.size < activeCount;
      for (const lease of leases) {
        leased.trackLease(lease, now);
        active.set(lease, processLease(lease));
      }
      if (wasSlotFreed) continue;
      // No trial is left, or other consumers hold every slot and will process the remaining trials.
      if (active.size === 0) return false;
      await Promise.race(active.values());
    }
    return true;
  } finally {
    await Promise.all(active.values());
  }
}

/** Advances the runs that have no open trial, such as after a crash or a wait. With `problem`, first fails all open trials. */
async function finalizeOrphanedRuns(app: App, target: string, problem: string | undefined): Promise<void> {
  for (const { id, suite, waiting } of await getOpenRuns(app.db, target)) {
    // The rest wait for the next slice or tick, so that this one has queries left for its trials.
    if (app.db.queries >= SLICE_QUERIES / 2) return;
    if (problem) await app.db.batch([abandonTrials(id, { kind: "config", message: problem }, app.now())]);
    else if (waiting) continue;
    await advanceRun(app, id, suite).catch((error) =>
      app.log("run.advance-failed", { run: id, error: getErrorMessage(error) }),
    );
  }
}

/** Processes one slice of the trials of all of a target's open runs. */
export async function processTargetTrials(app: App, target: string): Promise<void> {
  const config = app.project.config.targets[target];
  const problem = config ? findSessionKeyProblem(app) : `The target "${target}" was removed from the config.`;
  await finalizeOrphanedRuns(app, target, problem);
  if (!config || problem) return;
  const hasMoreWork = await runLeasedSlice(
    app,
    (leases: Lease[], now) => renewLeases(app.db, leases, now),
    (leased) => runSlice(app, target, config, leased),
  );
  if (hasMoreWork) await app.enqueue([{ job: "work", target }]);
}
