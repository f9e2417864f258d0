import { deleteLabel, listLabels, putLabel } from "../../adapters/d1/labels.ts";
import { buildLabelExample } from "../../core/review/example.ts";
import type { App } from "../app.ts";
import { applyLabelToAlerts } from "./apply-label-to-alerts.ts";
import { queueForReview } from "./queue.ts";
import { buildTrialFinding, loadStoredTrial } from "./stored-trial.ts";

/**
 * Undoes `addLabel`: the trial's previous label is in effect again, or else the trial returns to the review queue.
 * Does nothing if the label is unknown or has been replaced, so a repeated request is harmless.
 */
export async function removeLabel(app: App, id: string): Promise<void> {
  const [label] = (await listLabels(app.db, { ids: [id], isLatest: true, limit: 1 })).items;
  if (!label) return;
  const { run, trial, transcript } = await loadStoredTrial(app, label.trial);
  const [previous] = (await listLabels(app.db, { trial: trial.id, cursor: id, limit: 1 })).items;
  const finding = await buildTrialFinding(run, trial, transcript.turns);
  if (previous) {
    // A replaced label has lost its finding and its example, so it is stored again.
    const example = app.secrets.redact(buildLabelExample(previous, transcript));
    await app.db.batch([deleteLabel(id), deleteLabel(previous.id), ...putLabel(previous, finding, example)]);
  } else {
    await app.db.batch([deleteLabel(id)]);
    if (!run.probe && !run.inline) await app.db.batch(await queueForReview(app, run, [trial]));
  }
  const restored = previous ?? { ...label, outcome: "fail" };
  if (finding && restored.outcome !== label.outcome) await applyLabelToAlerts(app, restored);
  app.log("label.removed", { trial: trial.id, suite: run.suite, case: trial.case, outcome: label.outcome });
}
