import { getLabelledFindings, getReviewedReplies } from "../../adapters/d1/labels.ts";
import type { RunState } from "../../adapters/d1/runs.ts";
import type { TrialRow } from "../../adapters/d1/trials.ts";
import { iterateTrialsWithTurns } from "../../adapters/d1/turns.ts";
import { isVerdictFailure } from "../../core/health/monitor-trial.ts";
import { formatServedFingerprint } from "../../core/judge/fingerprint.ts";
import { findLabelledOutcome } from "../../core/review/finding.ts";
import type { CaseReview } from "../../core/run/trial-setup.ts";
import type { App } from "../app.ts";
import { getStricterJudge } from "./calibrate.ts";
import { buildTrialFinding } from "./stored-trial.ts";

/** Bounds the transcript reads of one call. Labels are not applied to further failures; critical cases come first. */
const MAX_READ_TRIALS = 1000;

const JUDGE_DRIFT_REASON =
  "The judge now fails replies that are labelled good, so its verdict is not held against the bot.";

/**
 * Returns the trials as input for the health model: a failure whose reply has a label takes the label's outcome, and a
 * failing verdict from a judge that drifted towards failing good replies becomes a judge error.
 */
export async function applyLabels(app: App, run: RunState, trials: TrialRow[]): Promise<TrialRow[]> {
  const failed = trials.filter((trial) => trial.outcome === "fail");
  if (failed.length === 0) return trials;
  const changes = new Map<string, Partial<TrialRow>>();
  const verdicts = failed.filter(isVerdictFailure);
  const stricterJudge = verdicts.length > 0 ? await getStricterJudge(app) : undefined;
  for (const { id, judgeVersion } of stricterJudge ? verdicts : []) {
    const fingerprint = run.judgeFingerprint ?? "";
    if ((formatServedFingerprint(fingerprint, [judgeVersion]) ?? fingerprint) === stricterJudge)
      changes.set(id, { outcome: "error", errorKind: "judge", judged: false, reason: JUDGE_DRIFT_REASON });
  }
  const labelledFindings = await getLabelledFindings(
    app.db,
    run.suite,
    failed.map((trial) => trial.case),
  );
  const labelled = failed.filter((trial) => labelledFindings.has(trial.case)).slice(0, MAX_READ_TRIALS);
  for await (const [trial, turns] of iterateTrialsWithTurns(app.db, labelled)) {
    const outcome = findLabelledOutcome(await buildTrialFinding(run, trial, turns), labelledFindings.get(trial.case));
    if (outcome) changes.set(trial.id, { outcome, isLabelled: true, ...(outcome === "pass" && { reason: null }) });
  }
  return trials.map((trial) => ({ ...trial, ...changes.get(trial.id) }));
}

/** Reads a case's labels only once a trial has failed. */
export const createCaseReview = (
  app: App,
  run: RunState,
  { caseId, hash }: { caseId: string; hash: string },
): CaseReview => ({
  async isOverruled(turns) {
    const labelledFindings = await getLabelledFindings(app.db, run.suite, [caseId]);
    return findLabelledOutcome(await buildTrialFinding(run, { hash }, turns), labelledFindings.get(caseId)) === "pass";
  },
  getReviewedReplies: () => getReviewedReplies(app.db, run.suite, caseId),
});
