// Updates a suite's alerts after a label is added.
import { getMonitorState, putMonitorState } from "../../adapters/d1/monitor-state.ts";
import { getLastRunsOfCase } from "../../adapters/d1/review-trials.ts";
import { getRun } from "../../adapters/d1/runs.ts";
import { runSuiteTransaction } from "../../adapters/d1/suites.ts";
import { getCaseTrials, getTrialRows, type TrialRow } from "../../adapters/d1/trials.ts";
import { isQuality, type TrackedAlert } from "../../core/alerts/alert.ts";
import {
  type AlertContext,
  createCondition,
  decideAlerts,
  dropCauses,
  resolveAlert,
  type Symptom,
} from "../../core/alerts/decide.ts";
import { SUMMARIES } from "../../core/alerts/summaries.ts";
import type { HashedSuite } from "../../core/deploy/bundle.ts";
import { sumValues } from "../../core/detector/weights.ts";
import { hasPassHistory } from "../../core/health/case-state.ts";
import { assessCriticalCase } from "../../core/health/critical-case.ts";
import { isFailureOrTargetError } from "../../core/health/monitor-trial.ts";
import { clearCaseRegression, restoreCaseRegression } from "../../core/health/overrule.ts";
import type { MonitorState, Overruling } from "../../core/health/state.ts";
import type { Label } from "../../core/review/label.ts";
import { MIN_COVERAGE, summarizeTrials } from "../../core/run/summary.ts";
import { addFailures } from "../alerts/raise.ts";
import { enqueueDelivery, planAlertWrites } from "../alerts/update-alerts.ts";
import type { App } from "../app.ts";
import { awaitRunState } from "../await-run.ts";
import { applyLabels } from "./apply-labels.ts";

const isAlertForCase = (alert: TrackedAlert, id: string): boolean => isQuality(alert.kind) && alert.cases.includes(id);

function removeCase(alert: TrackedAlert, label: Label, isBroadDrop: boolean, now: number): TrackedAlert {
  const resolution = `Review found the verdict wrong: ${label.author} labelled the reply a pass.`;
  if (alert.cases.length === 1 && !(alert.kind === "pass-rate-drop" && isBroadDrop))
    return resolveAlert(alert, resolution, now);
  return dropCauses(alert, ({ type, id }) => type === "case" && id === label.case, resolution, now);
}

function restoreCase(
  alerts: TrackedAlert[],
  trial: TrialRow,
  kinds: Overruling["alerts"],
  alertContext: AlertContext,
): TrackedAlert[] {
  const cause = { type: "case" as const, id: trial.case, hash: trial.hash };
  const symptoms = kinds.map(
    ({ kind, onCall }): Symptom => ({
      kind,
      onCall,
      summary: "",
      causes: kind === "pass-rate-drop" ? [createCondition("drop"), cause] : [cause],
    }),
  );
  return decideAlerts(alerts, symptoms, alertContext);
}

/** Recomputes the alert's summary and rate without the overruled failures. */
async function refreshSummary(
  app: App,
  alert: TrackedAlert,
  suite: HashedSuite,
  state: MonitorState,
): Promise<TrackedAlert> {
  const { kind, cases, run: runId } = alert;
  const run = runId === null ? undefined : await getRun(app.db, runId);
  if (!run || !isQuality(kind)) return alert;
  const overruled = (run.assessment?.broken ?? []).map((id) => state.cases.get(id)?.overruling?.brokenFrom ?? 0);
  const overruledShare = (sumValues(overruled) * (state.baseline.suite.drop?.multiple ?? 1)) / suite.cases.length;
  // A run whose failures were overruled measured no drop, so a corrected label uses the cases' former pass rates.
  const brokenShare = sumValues(cases.map((id) => state.baseline.cases.get(id)?.brokenFrom ?? 0)) / suite.cases.length;
  const summary = SUMMARIES[kind]({
    cases,
    drop: Math.max(brokenShare, (run.assessment?.drop ?? 0) - overruledShare),
    getCaseState: (id) => state.cases.get(id),
    hasPassHistory: (id) => hasPassHistory(state.baseline.cases.get(id)),
  });
  const trials = await applyLabels(app, await awaitRunState(app, run.id), await getTrialRows(app.db, run.id));
  const { passRate, counts, judgeCoverage } = summarizeTrials(trials);
  const rate = { passRate, pass: counts.pass, planned: counts.planned, band: run.assessment?.band ?? null };
  // With low judge coverage the pass rate reflects judge errors, not the target, so it is omitted.
  return { ...alert, summary, rate: (judgeCoverage ?? 1) < MIN_COVERAGE ? null : rate };
}

/** Uses the last monitor run in which the case failed, so that a label on an old trial cannot clear a newer failure. */
export async function applyLabelToAlerts(app: App, label: Label): Promise<void> {
  const suite = app.project.suites.find(({ name }) => name === label.suite);
  if (!suite) return;
  await runSuiteTransaction(app.db, suite.name, async () => {
    const { failedRun, lastRun } = await getLastRunsOfCase(app.db, suite.name, label.case);
    if (!failedRun) return [];
    const run = await awaitRunState(app, failedRun);
    const caseTrials = await getCaseTrials(app.db, run, label.case);
    // As in the health model, superseded trials and canaries do not count towards the case.
    const stored = caseTrials.filter(({ role }) => role !== "superseded" && role !== "canary");
    const trials = await applyLabels(app, run, stored);
    const [firstTrial, failure] = [trials[0], trials.find(isFailureOrTargetError)];
    if (!firstTrial) return [];
    const isOverruled = stored.every(
      (trial, index) => !isFailureOrTargetError(trial) || trials[index]?.outcome === "pass",
    );
    const before = await getMonitorState(app.db, suite.name);
    let after = before;
    const alertChanges = await planAlertWrites(app, suite.name, async (firing, alertContext) => {
      let alerts = firing;
      if (label.outcome === "pass" && isOverruled) {
        const caseAlerts = firing.filter((alert) => isAlertForCase(alert, label.case));
        const kinds = caseAlerts.flatMap(({ kind, onCall }) => (isQuality(kind) ? [{ kind, onCall }] : []));
        after = clearCaseRegression(before, { id: label.case, hash: firstTrial.hash }, kinds);
        const isBroadDrop = before.baseline.suite.drop?.broad === true;
        alerts = firing.map((alert) =>
          caseAlerts.includes(alert) ? removeCase(alert, label, isBroadDrop, alertContext.now) : alert,
        );
      } else if (label.outcome === "fail" && failure) {
        const isCriticalFailure =
          failure.critical && failedRun === lastRun && assessCriticalCase(trials, false).status === "failed";
        const kinds = [
          ...(before.cases.get(label.case)?.overruling?.alerts ?? []),
          ...(isCriticalFailure ? [{ kind: "critical-failed" as const, onCall: true }] : []),
        ];
        after = restoreCaseRegression(before, label.case);
        alerts = restoreCase(firing, failure, kinds, { ...alertContext, seenIn: { run: failedRun, rate: null } });
      }
      const revised: TrackedAlert[] = [];
      for (const alert of alerts) {
        const isChanged = alert.state === "firing" && !firing.includes(alert);
        const described = isChanged ? await refreshSummary(app, alert, suite, after) : alert;
        // The alert's example must be a failure that is not overruled.
        const needsExample = failure && alert.state === "firing" && isAlertForCase(alert, label.case);
        revised.push(needsExample ? await addFailures(app, described, [label.case], [failure]) : described);
      }
      return revised;
    });
    return [...(after === before ? [] : putMonitorState(suite.name, before, after)), ...alertChanges];
  });
  await enqueueDelivery(app);
}
