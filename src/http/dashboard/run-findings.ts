// What a run's page and its exports both state beyond the run's own record.
import { sortByUrgency } from "../../app/health.ts";
import type { NonPassingTrial, Queries } from "../../app/queries/index.ts";
import type { Alert } from "../../core/alerts/alert.ts";
import type { Diagnosis } from "../../core/diagnosis/diagnosis.ts";
import { getRunFaults } from "../../core/health/run-faults.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { Run } from "../../core/run/records.ts";

export const MAX_NON_PASSING_TRIALS = 1000;
const MAX_RESOLVED_ALERTS = 30;

/** Tolerance between an alert's timestamp and its run's `finishedAt`, which are separate clock reads. */
const SKEW_MS = 2000;

/** The alerts that were firing once the run had ended. */
export async function getAlertsAtRunEnd(queries: Queries, { id, suite, monitor, finishedAt }: Run): Promise<Alert[]> {
  if (!monitor || !finishedAt) return [];
  const cursor = createSortableId(Date.parse(finishedAt) + SKEW_MS, "");
  const [firing, past] = await Promise.all([
    queries.getFiringAlerts(suite),
    queries.listAlerts({ suite, cursor, limit: MAX_RESOLVED_ALERTS }),
  ]);
  const isResolvedLater = ({ resolvedAt, run }: Alert): boolean =>
    resolvedAt !== null && Date.parse(resolvedAt) > Date.parse(finishedAt) + (run === id ? SKEW_MS : 0);
  return sortByUrgency([...firing.filter((alert) => alert.id < cursor), ...past.items.filter(isResolvedLater)]);
}

/** The diagnosis stands under the first fault's title, so it must not describe an unrelated case's failure. */
export function listDiagnosedTrialIds(run: Run, nonPassing: NonPassingTrial[]): string[] {
  const [fault] = getRunFaults(run);
  const namedCases = new Set(fault?.kind === "pass-rate-drop" ? [] : fault?.cases);
  return nonPassing
    .filter((trial) => trial.outcome === "fail" && (namedCases.size === 0 || namedCases.has(trial.case)))
    .map(({ id }) => id);
}

export interface RunFindings {
  diagnosis: Diagnosis;
  diagnosedTrialIds: Set<string>;
  /** Failed trials that a label, or a drifted judge, takes out of the faults. */
  overruledTrialIds: Set<string>;
  alerts: Alert[];
}

export async function loadRunFindings(queries: Queries, run: Run): Promise<RunFindings> {
  const nonPassing = await queries.getNonPassingTrials(run, MAX_NON_PASSING_TRIALS);
  const failedIds = nonPassing.flatMap(({ id, outcome }) => (outcome === "fail" ? id : []));
  const diagnosedIds = listDiagnosedTrialIds(run, nonPassing);
  const [diagnosis, overruled, alerts] = await Promise.all([
    queries.getDiagnosis(run, diagnosedIds),
    queries.getOverruledTrials(run.id, failedIds),
    getAlertsAtRunEnd(queries, run),
  ]);
  return {
    diagnosis,
    diagnosedTrialIds: new Set(diagnosedIds),
    overruledTrialIds: new Set(overruled.map(({ id }) => id)),
    alerts,
  };
}
