import { getContent } from "../../adapters/d1/contents.ts";
import { getLabelledRuns, getMonitorRuns, getSuiteRuns } from "../../adapters/d1/history.ts";
import { withLabels } from "../../adapters/d1/labels.ts";
import { getProbes } from "../../adapters/d1/probes.ts";
import { getOpenRuns, getRun, listRuns, type RunQuery, type RunState } from "../../adapters/d1/runs.ts";
import { getTurnPages } from "../../adapters/d1/sources.ts";
import { getTrial, listResults, type ResultQuery } from "../../adapters/d1/trials.ts";
import type { Script } from "../../core/config/case.ts";
import type { TargetTraits } from "../../core/config/target.ts";
import { getRunId } from "../../core/run/plan.ts";
import type { Turn } from "../../core/run/records.ts";
import { awaitRun, awaitRunState } from "../await-run.ts";
import { compareRuns } from "../review/compare-runs.ts";
import type { Scope } from "./scope.ts";

export function createRunQueries({ app, canRead, canReadRun, assertRunReadable, filterReadable, listPage }: Scope) {
  const { db } = app;
  const findTrial = async (id: string) => ((await canReadRun(getRunId(id))) ? getTrial(db, id) : undefined);
  return {
    listRuns: (query: RunQuery) => listPage(listRuns, query),

    getOpenRuns: async () => filterReadable(await getOpenRuns(db)).filter((run) => !run.probe),

    getProbes: async (suite: string, since: number, until: number) =>
      canRead(suite) ? getProbes(db, suite, since, until) : [],

    getMonitorRuns: (suites: string[], limit: number) => getMonitorRuns(db, suites.filter(canRead), limit),

    getSuiteRuns: async (suite: string, limit: number, beforeRunId?: string) =>
      canRead(suite) ? getSuiteRuns(db, suite, limit, beforeRunId) : [],

    getLabelledRuns: async (suite: string, minRunId: string, limit: number) =>
      canRead(suite) ? getLabelledRuns(db, suite, minRunId, limit) : [],

    findRun: async (id: string) => ((await canReadRun(id)) ? getRun(db, id) : undefined),

    async awaitRun(id: string, waitMs = 0) {
      await assertRunReadable(id);
      return awaitRun(app, id, waitMs);
    },

    async awaitRunState(id: string, waitMs = 0) {
      await assertRunReadable(id);
      return awaitRunState(app, id, waitMs);
    },

    /** The target's traits when the run started. */
    getTargetTraits: async (run: RunState) =>
      canRead(run.suite) ? getContent<TargetTraits>(db, run.traitsHash) : undefined,

    getTurnPages: async (run: RunState, turns: Turn[]) => (canRead(run.suite) ? getTurnPages(db, turns) : []),

    /** A case as it was when the run started. */
    getScript: async (run: RunState, hash: string) => (canRead(run.suite) ? getContent<Script>(db, hash) : undefined),

    async compareRuns(idA: string, idB: string) {
      await assertRunReadable(idA);
      await assertRunReadable(idB);
      return compareRuns(app, idA, idB);
    },

    async listResults(runId: string, query: ResultQuery) {
      await assertRunReadable(runId);
      return listResults(db, runId, query);
    },

    async listLabelledResults(runId: string, query: ResultQuery) {
      await assertRunReadable(runId);
      const { items, next } = await listResults(db, runId, query);
      const trials = items.flatMap((result) => result.trials);
      const trialsByCase = Map.groupBy(await withLabels(db, trials), (trial) => trial.case);
      return { items: items.map((result) => ({ ...result, trials: trialsByCase.get(result.case) ?? [] })), next };
    },

    findTrial,

    async findLabelledTrial(id: string) {
      const trial = await findTrial(id);
      return trial && (await withLabels(db, [trial]))[0];
    },
  };
}
