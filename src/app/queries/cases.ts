import {
  type CaseQuery,
  type Cell,
  getCells,
  getFailingCases,
  getFirstTrials,
  getNonPassingTrials,
  getPastCells,
  getShownTurns,
  getTrialRowsById,
} from "../../adapters/d1/history-cases.ts";
import { getCaseTrials } from "../../adapters/d1/trials.ts";
import { isQuality } from "../../core/alerts/alert.ts";
import type { Diagnosis } from "../../core/diagnosis/diagnosis.ts";
import { getRunFaults } from "../../core/health/run-faults.ts";
import type { Run } from "../../core/run/records.ts";
import { awaitRunState } from "../await-run.ts";
import { diagnoseFailures } from "../diagnose-failures.ts";
import { type CaseLookup, loadCaseHealth } from "../health.ts";
import { applyLabels } from "../review/apply-labels.ts";
import type { Scope } from "./scope.ts";

type RunKey = Pick<Run, "id" | "suite" | "probe">;

const EMPTY_LOOKUP: CaseLookup = { getHealth: () => undefined, hasPassed: () => false };

export function createCaseQueries({ app, canRead, assertRunReadable }: Scope) {
  const { db } = app;
  return {
    getCaseHealth: async (suite: string, caseIds: string[]) =>
      canRead(suite) ? loadCaseHealth(app, suite, caseIds) : EMPTY_LOOKUP,

    getCells: async (suite: string, caseIds: string[], runIds: string[]) =>
      canRead(suite) ? getCells(db, suite, caseIds, runIds) : new Map<string, Cell[]>(),

    getPastCells: async (
      suite: string,
      caseIds: string[],
      trialLimit: number,
      beforeRunId?: string,
      isMonitorOnly?: boolean,
    ) =>
      canRead(suite)
        ? getPastCells(db, suite, caseIds, trialLimit, beforeRunId, isMonitorOnly)
        : new Map<string, Cell[]>(),

    getFailingCases: async (suite: string, sinceRunId: string, trialLimit: number) =>
      canRead(suite) ? getFailingCases(db, suite, sinceRunId, trialLimit) : [],

    getNonPassingTrials: async (run: RunKey & Pick<Run, "monitor">, limit: number) =>
      canRead(run.suite) ? getNonPassingTrials(db, run, limit) : [],

    getFirstTrials: async (run: RunKey, query: CaseQuery) =>
      canRead(run.suite) ? getFirstTrials(db, run.id, query) : [],

    getCaseTrials: async (run: RunKey, caseId: string) => (canRead(run.suite) ? getCaseTrials(db, run, caseId) : []),

    getShownTurns: async (trialIds: string[]) =>
      new Map([...(await getShownTurns(db, trialIds))].filter(([, turn]) => canRead(turn.suite))),

    /**
     * What changed in the cases of a run's confirmed faults, among `failedTrialIds`. It is not read from the alerts,
     * whose diagnosis a later run may have replaced.
     */
    async getDiagnosis(run: Run, failedTrialIds: string[]): Promise<Diagnosis> {
      const faults = getRunFaults(run).filter(({ kind }) => isQuality(kind));
      if (faults.length === 0 || !canRead(run.suite)) return [];
      const [state, trials] = await Promise.all([awaitRunState(app, run.id), getTrialRowsById(db, failedTrialIds)]);
      const caseIds = faults.some(({ cases }) => cases.length === 0) ? [] : faults.flatMap(({ cases }) => cases);
      const scope = { caseIds, hasStableVersion: run.versions !== undefined };
      return diagnoseFailures(app, await applyLabels(app, state, trials), scope);
    },

    /** Those of a run's `failedTrialIds` that no longer count as failures once labels are applied. */
    async getOverruledTrials(runId: string, failedTrialIds: string[]) {
      await assertRunReadable(runId);
      const [run, trials] = await Promise.all([awaitRunState(app, runId), getTrialRowsById(db, failedTrialIds)]);
      return (await applyLabels(app, run, trials)).filter((trial) => trial.outcome !== "fail");
    },
  };
}
