import { endTrial, type Lease, pauseTrial, releaseTrial, saveTurn } from "../adapters/d1/leases.ts";
import type { RunState } from "../adapters/d1/runs.ts";
import { getTurns } from "../adapters/d1/turns.ts";
import { estimateTurnCount } from "../core/cases/script.ts";
import { TrialError } from "../core/errors.ts";
import { updateCircuitBreaker } from "../core/run/circuit-breaker.ts";
import { runTrial, type TrialStop } from "../core/run/trial.ts";
import { buildTrialResult } from "../core/run/trial-result.ts";
import type { TrialCheckpoint, TrialProgress, TrialSetup } from "../core/run/trial-setup.ts";
import { advanceRun } from "./advance-run.ts";
import type { App } from "./app.ts";
import { createLedger } from "./ledger.ts";
import { processControlTrial } from "./process-control-trial.ts";
import { createCaseReview } from "./review/apply-labels.ts";
import type { SourceLoaders } from "./run-sources.ts";
import { decryptSession, encryptSession } from "./session-encryption.ts";
import { MAX_CRASHES } from "./slice.ts";

/** Dependencies that the trials of one slice share. */
export interface TrialSlice extends Required<Pick<TrialSetup, "target" | "judge" | "admit" | "getRemainingMs">> {
  getSourceLoader: SourceLoaders;
  hasTeardown: boolean;
  leaseSignal: AbortSignal;
}

/** Longer than a brief restart of the target, so that few trials need a replacement. */
const MONITOR_RETRY_DELAY_MS = 2000;

async function loadProgress(app: App, { trialId, resumed, retried, sealed, cut }: Lease): Promise<TrialProgress> {
  const turns = (resumed && (await getTurns(app.db, [trialId])).get(trialId)) || [];
  const checkpoint = sealed === null ? undefined : await decryptSession<TrialCheckpoint>(app, sealed);
  if (checkpoint && !cut) return { ...checkpoint, turns, retried };
  return {
    session: checkpoint?.session,
    errorAt: checkpoint?.errorAt,
    cut: checkpoint !== undefined || turns.length > 0,
    turns,
    retried,
  };
}

const logTeardownFailure = (app: App, lease: Lease, reason: string): void =>
  app.log("teardown.failed", { run: lease.runId, case: lease.caseId, trial: lease.trialId, reason });

/**
 * Tears down a conversation that will not resume. Skipped above `MAX_CRASHES`, because the teardown may cause the
 * crashes.
 */
async function tearDown(app: App, slice: TrialSlice, lease: Lease, { session }: TrialProgress): Promise<void> {
  if (lease.control || lease.crashes > MAX_CRASHES) return;
  const reason = await slice.target.open({ runId: lease.runId, state: session, admit: slice.admit }).end();
  if (reason) logTeardownFailure(app, lease, reason);
}

/** Asking it again after a crash does no harm, so its transcript is stored only if it does not pass. */
const isRepeatableProbe = ({ hasTeardown }: TrialSlice, run: RunState, { extra, script }: Lease): boolean =>
  run.probe === true && !extra && !hasTeardown && !script.sideEffects && estimateTurnCount(script) === 1;

async function resumeTrial(
  app: App,
  slice: TrialSlice,
  run: RunState,
  lease: Lease,
  progress: TrialProgress,
): Promise<TrialStop> {
  if (lease.crashes >= MAX_CRASHES) {
    await tearDown(app, slice, lease, progress);
    const message = `Trial ${lease.trialId} was aborted after ${lease.crashes} consumer crashes (limit ${MAX_CRASHES}). See the Worker's logs.`;
    return { ended: buildTrialResult(progress, new TrialError("internal", message)) };
  }
  const isMonitored = run.monitor || run.probe;
  const setup: TrialSetup = {
    ...slice,
    runtime: app,
    runId: run.id,
    anchor: run.anchor,
    script: lease.script,
    // A canary measures first attempts.
    retryDelayMs: lease.role === "canary" ? null : isMonitored ? MONITOR_RETRY_DELAY_MS : undefined,
    review: isMonitored ? createCaseReview(app, run, lease) : undefined,
    loadSource: slice.getSourceLoader(run.id),
    ledger: createLedger(app, run.id, !lease.critical),
    onFailedTeardown: (reason) => logTeardownFailure(app, lease, reason),
    async save(turns, conversation) {
      if (isRepeatableProbe(slice, run, lease)) return;
      // Storing the session lets the teardown undo the conversation's side effects even after a crash.
      const sealed = slice.hasTeardown ? await encryptSession(app, { session: conversation.state() }) : null;
      // If the turn cannot be stored, the trial makes no further target or judge call.
      const isLeaseHeld = await saveTurn(app.db, lease, { turns, sealed }, app.now());
      if (!isLeaseHeld)
        throw new TrialError("cancelled", `The lease on trial ${lease.trialId} was lost, or its run was cancelled.`);
    },
  };
  return lease.control
    ? processControlTrial(app, setup, { run, lease, source: lease.control }, progress)
    : runTrial(setup, progress);
}

/** Runs one leased trial until it ends or the slice expires. */
export async function processTrial(app: App, slice: TrialSlice, run: RunState, lease: Lease): Promise<void> {
  const progress = await loadProgress(app, lease);
  if (lease.abandoned) {
    await tearDown(app, slice, lease, progress);
    slice.leaseSignal.throwIfAborted();
    await app.db.batch([releaseTrial(lease)]);
    return;
  }
  const stop = await resumeTrial(app, slice, run, lease, progress);
  // A call that `leaseSignal` aborted must not be recorded as a target or judge error.
  slice.leaseSignal.throwIfAborted();
  if ("paused" in stop) {
    const { turns, retried, ...checkpoint } = stop.paused;
    const { waitMs } = stop;
    await pauseTrial(
      app.db,
      lease,
      { turns, retried, sealed: await encryptSession(app, checkpoint), waitMs },
      app.now(),
    );
    if (waitMs > 0) await app.enqueue([{ job: "work", target: run.target }], waitMs);
    return;
  }
  const { outcome, errorKind, reason } = stop.ended;
  if (outcome === "error" && !lease.control)
    app.log("trial.error", { run: run.id, case: lease.caseId, trial: lease.trialId, kind: errorKind, reason });
  const now = app.now();
  const breaker = updateCircuitBreaker(
    run.breaker,
    { ...lease, ...stop.ended, isMonitorRun: run.monitor, startedAt: lease.leasedAt },
    now,
  );
  // The trials of a slice share `run`, and the next slice reads the stored state.
  run.breaker = breaker.state;
  const ending = outcome === "pass" && isRepeatableProbe(slice, run, lease) ? { ...stop.ended, turns: [] } : stop.ended;
  if (await endTrial(app.db, lease, { ending, breaker }, now)) await advanceRun(app, run.id, run.suite);
}
