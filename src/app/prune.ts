import { getFiringAlerts } from "../adapters/d1/alerts.ts";
import { getKeyValue, putKeyValue } from "../adapters/d1/key-value.ts";
import { pruneProbeRuns } from "../adapters/d1/probes.ts";
import { pruneContents, pruneTranscripts, pruneTrials } from "../adapters/d1/retention.ts";
import { getOpenRuns } from "../adapters/d1/runs.ts";
import { pruneRunSources } from "../adapters/d1/sources.ts";
import { createSortableId, extractIds } from "../core/run/plan.ts";
import { HOUR_MS } from "../core/time.ts";
import { pruneAlerting } from "./alerts/prune.ts";
import type { App } from "./app.ts";

/** The progress of a pruning pass. It is stored, so that a lost queue message only delays the pass. */
interface PrunePass {
  startedAt: number;
  /** `contents` is last, after every retained transcript has marked its contents as used. */
  stage: "transcripts" | "trials" | "contents" | "done";
  cursor: string;
}

const PASS_INTERVAL_MS = 6 * HOUR_MS;
const MAX_STEPS_PER_JOB = 20;

async function loadPrunePass(app: App): Promise<PrunePass> {
  const pass = await getKeyValue<PrunePass>(app.db, "prune");
  if (pass && (pass.stage !== "done" || app.now() - pass.startedAt < PASS_INTERVAL_MS)) return pass;
  return { startedAt: app.now(), stage: "transcripts", cursor: "" };
}

export async function enqueuePruneIfDue(app: App): Promise<void> {
  if ((await loadPrunePass(app)).stage !== "done") await app.enqueue([{ job: "prune" }]);
}

/** Deletes at most 10,000 rows per tick, far more than a monitor writes. Runs and their rates are never pruned. */
export async function pruneExpiredData(app: App): Promise<void> {
  const { db, project } = app;
  let pass = await loadPrunePass(app);
  const oldestOpenRunAt = Math.min(...(await getOpenRuns(db)).map((run) => run.createdAt));
  const getCutoffTime = (retentionMs: number): number =>
    Math.max(0, Math.min(pass.startedAt - retentionMs, oldestOpenRunAt));
  const pinned = extractIds(JSON.stringify(await getFiringAlerts(db)));
  const { transcripts, trials } = project.config.retention;

  async function runStep(): Promise<PrunePass> {
    if (pass.stage === "contents")
      return (await pruneContents(db, getCutoffTime(transcripts))) ? pass : { ...pass, stage: "done" };
    const [pruneStage, retentionMs, nextStage] =
      pass.stage === "transcripts"
        ? ([pruneTranscripts, transcripts, "trials"] as const)
        : ([pruneTrials, trials, "contents"] as const);
    const cursor = await pruneStage(db, {
      cursor: pass.cursor,
      before: createSortableId(getCutoffTime(retentionMs), ""),
      pinned,
      now: app.now(),
    });
    return cursor === undefined ? { ...pass, stage: nextStage, cursor: "" } : { ...pass, cursor };
  }

  for (let stepCount = 0; stepCount < MAX_STEPS_PER_JOB && pass.stage !== "done"; stepCount += 1)
    pass = await runStep();
  await pruneAlerting(app);
  await db.batch([
    ...pruneProbeRuns(createSortableId(getCutoffTime(trials), "")),
    pruneRunSources(createSortableId(getCutoffTime(transcripts), "")),
    putKeyValue("prune", pass),
  ]);
}
