// Stores, as a monitor run or a probe ends, what the monthly report needs and the run's summary lacks.
import type { Statement } from "../adapters/d1/db.ts";
import { type DefectRow, putDefects } from "../adapters/d1/monthly.ts";
import { iterateTrialsWithTurns } from "../adapters/d1/turns.ts";
import { getErrorMessage } from "../core/errors.ts";
import { hashContent } from "../core/hash.ts";
import type { Findings } from "../core/health/findings.ts";
import { isSubstantiveFailure, type MonitorTrial } from "../core/health/monitor-trial.ts";
import { listFaultyCases } from "../core/health/run-faults.ts";
import { getDefectKey, listTrialDefects } from "../core/monthly/defects.ts";
import { getLocalDate } from "../core/monthly/period.ts";
import { type Cadence, getCadenceFields } from "../core/monthly/timeline.ts";
import type { Assessment } from "../core/run/assessment.ts";
import { findDecisiveTurnIndex } from "../core/run/failure.ts";
import type { RunHeader } from "../core/run/run-header.ts";
import type { App } from "./app.ts";
import { compareFailures } from "./diagnose-failures.ts";

const MAX_READ_TRIALS = 200;

async function collectDefects(
  app: App,
  trials: readonly MonitorTrial[],
  diagnosedCaseIds: string[],
): Promise<DefectRow[]> {
  // Each case's first trial comes before any repeat, so that the limit drops repeats first.
  const failed = trials
    .filter(isSubstantiveFailure)
    .sort((left, right) => left.repeat - right.repeat)
    .slice(0, MAX_READ_TRIALS);
  const scope = { caseIds: diagnosedCaseIds, hasStableVersion: false };
  const { changesByCase } = await compareFailures(app, diagnosedCaseIds.length > 0 ? failed : [], scope);
  const rowsByKey = new Map<string, DefectRow>();
  for await (const [trial, turns] of iterateTrialsWithTurns(app.db, failed)) {
    const transcript = { case: trial.case, turns, decisiveIndex: findDecisiveTurnIndex(turns) };
    for (const defect of app.secrets.redact(listTrialDefects(transcript, changesByCase.get(trial.case)))) {
      const key = getDefectKey(defect);
      const row = rowsByKey.get(key) ?? { hash: await hashContent(key), trialIds: [], defect };
      rowsByKey.set(key, { ...row, trialIds: [...new Set([...row.trialIds, trial.id])] });
    }
  }
  return [...rowsByKey.values()];
}

/**
 * `trials` have labels applied. Never throws, because the run's alerts must not wait for the report: after an error
 * `defectCount` is absent, and the report says that its lists are incomplete.
 */
export async function planDefectWrites(
  app: App,
  run: RunHeader,
  trials: readonly MonitorTrial[],
  diagnosedCaseIds: string[] = [],
): Promise<{ statements: Statement[]; defectCount?: number }> {
  try {
    const rows = await collectDefects(app, trials, diagnosedCaseIds);
    const day = getLocalDate(Date.parse(run.createdAt), run.anchor.timezone).toString();
    return { statements: putDefects(run.suite, day, rows), defectCount: rows.length };
  } catch (error) {
    app.log("defects.failed", { run: run.id, error: getErrorMessage(error) });
    return { statements: [] };
  }
}

/** Also returns `assessment` with the fields that the report reads. */
export async function planReportWrites(
  app: App,
  { run, suite }: { run: RunHeader; suite: Cadence },
  { trials, hasPassHistory }: Findings,
  assessment: Assessment,
): Promise<{ statements: Statement[]; assessment: Assessment }> {
  // A source is named only for a confirmed fault, because a flaky case also retrieves other passages now and then.
  const diagnosedCaseIds = listFaultyCases({ assessment }).filter(hasPassHistory);
  const { statements, defectCount } = await planDefectWrites(app, run, trials, diagnosedCaseIds);
  return {
    statements,
    assessment: { ...assessment, ...getCadenceFields(suite, Date.parse(run.createdAt)), defectCount },
  };
}
