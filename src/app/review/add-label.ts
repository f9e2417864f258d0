import { listLabels, putLabel } from "../../adapters/d1/labels.ts";
import { removeFromQueue } from "../../adapters/d1/review-queue.ts";
import type { Outcome } from "../../core/checks/reply.ts";
import { UsageError } from "../../core/errors.ts";
import { suggestCaseEdit } from "../../core/review/case-edit.ts";
import { buildLabelExample } from "../../core/review/example.ts";
import { hashReply } from "../../core/review/finding.ts";
import type { Label, LabelRequest } from "../../core/review/label.ts";
import { findDecisiveTurnIndex } from "../../core/run/failure.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { formatCount } from "../../core/text.ts";
import type { App } from "../app.ts";
import { applyLabelToAlerts } from "./apply-label-to-alerts.ts";
import { buildTrialFinding, loadStoredTrial } from "./stored-trial.ts";

function validateLabelRequest(
  { outcome, cause, turn }: LabelRequest,
  original: Outcome,
  turnCount: number,
): string | undefined {
  if (turnCount === 0) return "That trial has no reply to label.";
  if (!cause && (outcome === "fail" || original === "fail")) return "cause: say bot, judge, case or content.";
  if (outcome === "pass" && cause === "bot") return "cause: if the bot is at fault, the outcome is fail.";
  if (turn && turn > turnCount) return `turn: that trial has ${formatCount(turnCount, "answered turn")}.`;
  if (turn && turn < turnCount && outcome === "pass")
    return "turn: a pass is about the whole conversation. Leave it out.";
  return undefined;
}

/**
 * Stores the label and a snapshot as an example; the trial's outcome is unchanged. Throws `UsageError` for an invalid
 * request.
 */
export async function addLabel(app: App, request: LabelRequest): Promise<Label> {
  const { run, trial, transcript } = await loadStoredTrial(app, request.trial);
  if (trial.outcome === null) throw new UsageError("That trial has not ended yet.");
  const problem = validateLabelRequest(request, trial.outcome, transcript.turns.length);
  if (problem) throw new UsageError(problem);
  const [previousLabel] = (await listLabels(app.db, { trial: trial.id, limit: 1 })).items;
  // A second label in the same millisecond must still sort after the first.
  const createdAtMs = Math.max(app.now(), previousLabel ? Date.parse(previousLabel.createdAt) + 1 : 0);
  const failedTurn = transcript.turns[findDecisiveTurnIndex(transcript.turns)];
  const label: Label = {
    id: createSortableId(createdAtMs, app.uuid()),
    ...app.secrets.redact(request),
    run: run.id,
    suite: run.suite,
    case: trial.case,
    original: trial.outcome,
    createdAt: new Date(createdAtMs).toISOString(),
    suggestion:
      request.outcome === "pass" && failedTurn
        ? suggestCaseEdit(failedTurn, { suite: run.suite, case: trial.case })
        : undefined,
  };
  const finding = await buildTrialFinding(run, trial, transcript.turns);
  await app.db.batch([
    ...putLabel(label, finding, app.secrets.redact(buildLabelExample(label, transcript))),
    ...(run.inline ? [] : [removeFromQueue(run.suite, trial.id, finding && (await hashReply(finding)))]),
  ]);
  if (finding) await applyLabelToAlerts(app, label);
  app.log("label.added", { trial: trial.id, suite: run.suite, case: trial.case, outcome: label.outcome });
  return label;
}
