import pLimit from "p-limit";
import {
  finishJudging,
  getJudgingItems,
  type JudgingHead,
  type JudgingItem,
  type JudgingLease,
  leaseJudging,
  releaseJudging,
  renewJudging,
  saveJudgingProgress,
} from "../../adapters/d1/judgings.ts";
import { createConfiguredJudge } from "../../adapters/models/index.ts";
import type { Ledger } from "../../core/budget/budget.ts";
import { createWait, Pause } from "../../core/budget/pause.ts";
import type { JudgeConfig } from "../../core/config/judge.ts";
import { createJudgeAttempts } from "../../core/judge/attempts.ts";
import { computeJudgeFingerprint } from "../../core/judge/fingerprint.ts";
import type { Judge } from "../../core/judge/judge.ts";
import type { ExampleEvaluation } from "../../core/review/calibration.ts";
import { createJudgingProgress, type JudgingProgress, judgeNextTurn } from "../../core/review/judging-progress.ts";
import { buildRejudgingReport, type TrialTag } from "../../core/review/rejudging.ts";
import type { App } from "../app.ts";
import { type LeasedSlice, MAX_CONCURRENT_CALLS, MAX_CRASHES, runLeasedSlice } from "../slice.ts";
import { createJudgingLedger, finishCalibration } from "./calibrate.ts";
import { type JudgingSubject, loadExampleSubject, loadTrialSubject } from "./subjects.ts";

const MAX_ITEMS_PER_SLICE = 200;

interface JudgingSlice {
  lease: JudgingLease;
  judge: Judge;
  ledger: Ledger;
  loadSubject(app: App, ref: string): Promise<JudgingSubject | undefined>;
  leaseSignal: AbortSignal;
  getRemainingMs(): number;
  /** Starts no further call. The next slice begins after `waitMs`. */
  stop(waitMs?: number): void;
}

async function advanceItem(
  app: App,
  slice: JudgingSlice,
  subject: JudgingSubject,
  progress: JudgingProgress,
): Promise<JudgingProgress> {
  const pacing = { attempts: progress.attempts ?? createJudgeAttempts(), wait: createWait(app, slice.getRemainingMs) };
  try {
    return { ...(await judgeNextTurn(slice.judge, slice.ledger, subject.exchanges, progress, pacing)), ...subject.tag };
  } catch (error) {
    if (!(error instanceof Pause)) throw error;
    slice.stop(error.waitMs);
    return { ...progress, attempts: pacing.attempts };
  }
}

async function processItem(
  app: App,
  slice: JudgingSlice,
  { position, ref, progress: stored }: JudgingItem,
): Promise<void> {
  if (slice.getRemainingMs() === 0) return;
  const subject = await slice.loadSubject(app, ref);
  let progress = stored ?? createJudgingProgress();
  do {
    // An item without a subject ends with no tag, which excludes it from the report.
    progress = subject ? await advanceItem(app, slice, subject, progress) : { ...createJudgingProgress(), done: true };
    // An aborted call must not be recorded as an error of the judge.
    slice.leaseSignal.throwIfAborted();
    if (!(await saveJudgingProgress(app.db, slice.lease, position, progress))) slice.stop();
  } while (!progress.done && slice.getRemainingMs() > 0);
}

/** Returns the time before which the next slice must not begin. */
async function runSlice(
  app: App,
  leased: LeasedSlice<JudgingLease>,
  lease: JudgingLease,
  head: JudgingHead,
  judge: JudgeConfig,
): Promise<number> {
  let isStopped = false;
  let notBefore = 0;
  const slice: JudgingSlice = {
    lease,
    judge: createConfiguredJudge({ ...app, ...leased.bindFetcher(app) }, judge),
    ledger: createJudgingLedger(app, head),
    loadSubject: "run" in head ? loadTrialSubject : loadExampleSubject,
    leaseSignal: leased.leaseSignal,
    getRemainingMs: () => (isStopped ? 0 : leased.getRemainingMs()),
    stop(waitMs = 0) {
      isStopped = true;
      notBefore = Math.max(notBefore, app.now() + waitMs);
    },
  };
  const items = await getJudgingItems(app.db, lease.id, { limit: MAX_ITEMS_PER_SLICE });
  const failures: unknown[] = [];
  // Calls in flight are already charged, so their results are stored before a failure is rethrown.
  await pLimit(MAX_CONCURRENT_CALLS).map(items, (item) =>
    processItem(app, slice, item).catch((error) => {
      failures.push(error);
      slice.stop();
    }),
  );
  if (failures.length > 0) throw failures[0];
  return notBefore;
}

async function finalizeJudging(app: App, head: JudgingHead): Promise<void> {
  const evaluations = (await getJudgingItems(app.db, head.id)).flatMap((item) => item.progress ?? []);
  if ("run" in head) {
    const report = buildRejudgingReport(
      evaluations.filter((evaluation): evaluation is JudgingProgress & TrialTag => "trial" in evaluation),
    );
    await app.db.batch(finishJudging(head.id, report, app.now()));
  } else {
    await finishCalibration(
      app,
      head,
      evaluations.filter((evaluation): evaluation is ExampleEvaluation => "example" in evaluation),
    );
  }
  app.log("judging.ended", { id: head.id });
}

/** Processes one slice. If it throws, the lease expires and a tick re-enqueues the judging. */
export async function processJudging(app: App, id: string): Promise<void> {
  const lease = { id, token: app.uuid() };
  const leasedAt = app.now();
  const judging = await leaseJudging(app.db, lease, leasedAt);
  if (!judging) return;
  const { head, crashes } = judging;
  const { judge } = app.project.config;
  if (!judge || (await computeJudgeFingerprint(judge)) !== head.judgeFingerprint || crashes >= MAX_CRASHES) {
    app.log("judging.cancelled", { id, crashes });
    await app.db.batch(finishJudging(id, null, app.now()));
    return;
  }
  const notBefore = await runLeasedSlice(
    app,
    (_: JudgingLease[], now) => app.db.batch([renewJudging(lease, now)]),
    (leased) => {
      leased.trackLease(lease, leasedAt);
      return runSlice(app, leased, lease, head, judge);
    },
  );
  if ((await getJudgingItems(app.db, id, { limit: 1 })).length === 0) return finalizeJudging(app, head);
  await app.db.batch([releaseJudging(lease, notBefore)]);
  await app.enqueue([{ job: "review", id }], notBefore - app.now());
}
