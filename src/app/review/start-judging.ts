import {
  getJudging,
  insertJudging,
  type Judging,
  type JudgingHead,
  type JudgingHeadFor,
} from "../../adapters/d1/judgings.ts";
import { getExampleIds } from "../../adapters/d1/labels.ts";
import { getTrialRows } from "../../adapters/d1/trials.ts";
import { NotFoundError, UsageError } from "../../core/errors.ts";
import { computeJudgeFingerprint } from "../../core/judge/fingerprint.ts";
import type { Calibration } from "../../core/review/calibration.ts";
import type { Rejudging } from "../../core/review/rejudging.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { App } from "../app.ts";
import { awaitRunState } from "../await-run.ts";
import { pollUntil } from "../poll.ts";

/** Together with the shipped examples, about as many as the default run cap covers. */
const MAX_LABEL_EXAMPLES = 200;
const MAX_REJUDGED_TRIALS = 5000;

export const listCalibrationExampleIds = async ({ db, project }: App): Promise<string[]> => [
  ...project.examples.map((example) => example.id),
  ...(await getExampleIds(db, MAX_LABEL_EXAMPLES)),
];

type KindFields = Pick<Calibration, "trigger" | "accept" | "author"> | Pick<Rejudging, "run">;

async function startJudging(app: App, kindFields: KindFields, refs: string[], key?: string): Promise<string> {
  const { judge } = app.project.config;
  if (!judge) throw new UsageError("There is no judge. Add judge: to the config.");
  if (refs.length === 0) {
    throw new UsageError("There are zero examples. Label some trials, or add a file to cases/calibration/.");
  }
  const head: JudgingHead = {
    id: createSortableId(app.now(), app.uuid()),
    ...kindFields,
    judge: judge.model,
    judgeFingerprint: await computeJudgeFingerprint(judge),
    planned: refs.length,
    createdAt: new Date(app.now()).toISOString(),
  };
  const id = await insertJudging(app.db, head, key ?? head.id, refs);
  if (id === head.id) {
    app.log("judging.started", head);
    await app.enqueue([{ job: "review", id }]);
  }
  return id;
}

/** Returns the id of the new calibration, or of the one that is already running. Idempotent for the same `key`. */
export async function startCalibration(
  app: App,
  {
    trigger = "request",
    accept = false,
    author,
    key,
  }: Partial<Pick<JudgingHeadFor<Calibration>, "trigger" | "accept" | "author">> & { key?: string } = {},
): Promise<string> {
  const acceptedBy = accept && author ? { author: app.secrets.redact(author) } : {};
  const id = await startJudging(app, { trigger, accept, ...acceptedBy }, await listCalibrationExampleIds(app), key);
  if (accept && !(await awaitCalibration(app, id)).accept) {
    throw new UsageError("Another calibration is running. Accept the judge once that has ended.");
  }
  return id;
}

/** Judges a run's stored replies again, and changes nothing in the run. Returns the rejudging's id. */
export async function startRejudging(app: App, runId: string): Promise<string> {
  const run = await awaitRunState(app, runId);
  if (!run.finished) throw new UsageError("That run has not ended yet.");
  const trials = (await getTrialRows(app.db, runId)).filter((trial) => !trial.extra);
  if (trials.length === 0 || trials.length > MAX_REJUDGED_TRIALS) {
    throw new UsageError(
      `That run has ${trials.length} trials, and from 1 to ${MAX_REJUDGED_TRIALS} can be judged again.`,
    );
  }
  return startJudging(
    app,
    { run: runId },
    trials.map((trial) => trial.id),
  );
}

const awaitJudging = (app: App, id: string, waitMs: number): Promise<Judging | undefined> =>
  pollUntil(
    app,
    waitMs,
    () => getJudging(app.db, id),
    (judging) => judging?.status !== "running",
  );

export async function awaitCalibration(app: App, id: string, waitMs = 0): Promise<Calibration> {
  const judging = await awaitJudging(app, id, waitMs);
  if (!judging || "run" in judging) throw new NotFoundError(`There is no calibration "${id}".`);
  return judging;
}

export async function awaitRejudging(app: App, id: string, waitMs = 0): Promise<Rejudging> {
  const judging = await awaitJudging(app, id, waitMs);
  if (!judging || !("run" in judging)) throw new NotFoundError(`There is no rejudging "${id}".`);
  return judging;
}
