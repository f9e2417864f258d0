import { listCalibrations, listRejudgings } from "../../adapters/d1/judgings.ts";
import { type LabelQuery, listLabels } from "../../adapters/d1/labels.ts";
import { listReviewQueue, type ReviewQuery } from "../../adapters/d1/review-queue.ts";
import { NotFoundError } from "../../core/errors.ts";
import { getRunId } from "../../core/run/plan.ts";
import { awaitRunState } from "../await-run.ts";
import { awaitCalibration, awaitRejudging } from "../review/start-judging.ts";
import { loadJudgeInputs } from "../review/stored-trial.ts";
import type { Scope } from "./scope.ts";

interface PageQuery {
  cursor?: string;
  limit: number;
}

export function createReviewQueries({ app, canRead, canReadRun, assertRunReadable, listPage }: Scope) {
  const { db } = app;
  return {
    listReviewQueue: (query: ReviewQuery) => listPage(listReviewQueue, query),

    listLabels: (query: LabelQuery) => listPage(listLabels, query),

    async getJudgeInputs(trialId: string) {
      if (!(await canReadRun(getRunId(trialId)))) throw new NotFoundError(`There is no trial "${trialId}".`);
      return loadJudgeInputs(app, trialId);
    },

    /** Calibrations quote replies of every suite, so they are monitor-wide. */
    listCalibrations: async (query: PageQuery) =>
      canRead(null) ? listCalibrations(db, query) : { items: [], next: null },

    async awaitCalibration(id: string, waitMs = 0) {
      if (!canRead(null)) throw new NotFoundError(`There is no calibration "${id}".`);
      return awaitCalibration(app, id, waitMs);
    },

    async listRejudgings(runId: string, query: PageQuery) {
      await assertRunReadable(runId);
      return listRejudgings(db, (await awaitRunState(app, runId)).id, query);
    },

    async awaitRejudging(id: string, waitMs = 0) {
      const rejudging = await awaitRejudging(app, id);
      if (!(await canReadRun(rejudging.run))) throw new NotFoundError(`There is no rejudging "${id}".`);
      return waitMs > 0 ? awaitRejudging(app, id, waitMs) : rejudging;
    },
  };
}
