import { finishRun, getRunState, markCancelled, type RunState } from "../adapters/d1/runs.ts";
import { advanceDueTimes, runSuiteTransaction } from "../adapters/d1/suites.ts";
import { abandonTrials, getTrialRows, type TrialRow } from "../adapters/d1/trials.ts";
import type { HashedSuite } from "../core/deploy/bundle.ts";
import { summarizeTrials } from "../core/run/summary.ts";
import { advanceMonitorRun, type RunAdvance } from "./advance-monitor-run.ts";
import { advanceProbe } from "./advance-probe.ts";
import { deliverOutbox } from "./alerts/deliver.ts";
import type { App } from "./app.ts";
import { awaitRunState } from "./await-run.ts";
import { findMaintenanceWindow } from "./maintenance.ts";
import { calibrateRunJudgeIfDue } from "./review/hooks.ts";
import { queueForReview } from "./review/queue.ts";
import { planVersionWrites } from "./track-versions.ts";
import { buildWorkJobs } from "./work-jobs.ts";

async function planAdvance(
  app: App,
  run: RunState,
  suite: HashedSuite | undefined,
  trials: TrialRow[],
): Promise<RunAdvance> {
  const now = app.now();
  const finish = finishRun(run.id, summarizeTrials(trials), null, now);
  if (suite && (run.monitor || run.probe) && run.status !== "cancelled") {
    // What the bot said after its maintenance began is no evidence, so the run is repeated after the window.
    const startedAt = Date.parse(run.createdAt);
    const window = findMaintenanceWindow(app, suite, now, now - startedAt);
    if (window && window.from > startedAt) {
      const repeat = run.monitor && (suite.schedule ?? suite.probe) ? [advanceDueTimes([suite.name], window.to)] : [];
      return { statements: [markCancelled(run.id), finish, ...repeat] };
    }
    const [first, ...others] = trials;
    return run.probe && first
      ? advanceProbe(app, run, suite, [first, ...others])
      : advanceMonitorRun(app, run, suite, trials);
  }
  const reviewItems = run.probe || run.inline ? [] : await queueForReview(app, run, trials);
  return { statements: [finish, ...reviewItems, ...(await planVersionWrites(app, run, trials))] };
}

/** Advances a run once its trials have ended. Idempotent, and safe to call from several consumers at once. */
export async function advanceRun(app: App, id: string, suiteName: string): Promise<void> {
  const suite = app.project.suites.find((candidate) => candidate.name === suiteName);
  let trials: TrialRow[] = [];
  let advance: RunAdvance | undefined;
  let probe: RunState | undefined;
  await runSuiteTransaction(app.db, suiteName, async () => {
    const run = await getRunState(app.db, id);
    if (!run || run.finished) return [];
    trials = await getTrialRows(app.db, id);
    if (trials.some((trial) => trial.outcome === null)) return [];
    probe = run.probe ? run : undefined;
    advance = await planAdvance(app, run, suite, trials);
    return advance.statements;
  });
  if (suite && advance?.hasStartedRun) {
    app.log("probe.started-run", { suite: suiteName, case: trials[0]?.case });
    await app.enqueue(buildWorkJobs(app, suite.target));
  }
  // A more lenient version of the judge fails no probe, so only its calibration can show it before the next run.
  if (probe) return trials.some((trial) => trial.judged) ? calibrateRunJudgeIfDue(app, probe, trials) : undefined;
  const run = await getRunState(app.db, id);
  if (!run || run.probe) return;
  if (advance?.waitUntil) await app.enqueue([{ job: "work", target: run.target }], advance.waitUntil - app.now());
  if (run.finished) app.log("run.ended", { run: id, suite: suiteName, status: run.status });
  if (advance?.hasEarlyPage || (run.finished && run.monitor)) await deliverOutbox(app);
  if (run.finished) await calibrateRunJudgeIfDue(app, run, trials);
}

/** Cancels a run and keeps its finished trials. A cancelled run raises no alert and does not update the baseline. */
export async function cancelRun(app: App, id: string): Promise<void> {
  const run = await awaitRunState(app, id);
  if (run.finished) return;
  await runSuiteTransaction(app.db, run.suite, async () => [
    markCancelled(id),
    abandonTrials(id, { kind: "cancelled", message: "The run was cancelled." }, app.now()),
  ]);
  // Its paused conversations are torn down, and their slots go to other runs.
  await app.enqueue([{ job: "work", target: run.target }]);
  await advanceRun(app, id, run.suite);
}
