// Review and calibration hooks for runs, ticks and queue jobs.

import { getIdleJudgingIds } from "../../adapters/d1/judgings.ts";
import type { RunState } from "../../adapters/d1/runs.ts";
import type { TrialRow } from "../../adapters/d1/trials.ts";
import { findMostCommonVersion } from "../../core/judge/fingerprint.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { App } from "../app.ts";
import { calibrateIfDue, getLatestCalibration } from "./calibrate.ts";
import { processJudging } from "./process-judging.ts";

/** A calibration normally takes under a minute. This timeout keeps a slow one from delaying a page. */
const MAX_WAIT_MS = 3 * MINUTE_MS;

/** Starts a calibration if one is due, for example because the judge of `trials` has a new version. */
export async function calibrateRunJudgeIfDue(
  app: App,
  { judgeFingerprint: fingerprint }: RunState,
  trials: TrialRow[],
): Promise<void> {
  const version = findMostCommonVersion(trials.map((trial) => trial.judgeVersion));
  if (fingerprint) await calibrateIfDue(app, version ? { fingerprint, version } : undefined);
}

/** Whether a run with judged failures must wait for a running calibration before it can alert. */
export async function shouldAwaitCalibration(app: App, run: RunState, trials: TrialRow[]): Promise<boolean> {
  if (!trials.some((trial) => trial.outcome === "fail" && trial.judged)) return false;
  await calibrateRunJudgeIfDue(app, run, trials);
  const last = await getLatestCalibration(app);
  return last?.status === "running" && app.now() - Date.parse(last.createdAt) < MAX_WAIT_MS;
}

/** Called by every tick, before due runs start. */
export async function runReviewTick(app: App): Promise<void> {
  await app.enqueue((await getIdleJudgingIds(app.db, app.now())).map((id) => ({ job: "review", id })));
  await calibrateIfDue(app);
}

/** One slice of a `review` job. */
export async function processReviewJob(app: App, id: string | undefined): Promise<void> {
  await (id ? processJudging(app, id) : runReviewTick(app));
}
