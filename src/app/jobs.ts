import { recordPing } from "../adapters/d1/doctor.ts";
import { deliverOutbox } from "./alerts/deliver.ts";
import type { App, Job } from "./app.ts";
import { processTargetTrials } from "./process-target-trials.ts";
import { pruneExpiredData } from "./prune.ts";
import { processReviewJob } from "./review/hooks.ts";
import { startDueRuns } from "./start-due-runs.ts";

export async function processJob(app: App, job: Job): Promise<void> {
  if (job.job === "work") await processTargetTrials(app, job.target);
  if (job.job === "start-due") await startDueRuns(app, job.at);
  if (job.job === "ping") await app.db.batch([recordPing(job.sequence)]);
  if (job.job === "deliver") await deliverOutbox(app);
  if (job.job === "prune") await pruneExpiredData(app);
  if (job.job === "review") await processReviewJob(app, job.id);
}
