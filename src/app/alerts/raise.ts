import { getFailures, getStartKey } from "../../adapters/d1/alert-history.ts";
import type { Statement } from "../../adapters/d1/db.ts";
import { insertDelivery } from "../../adapters/d1/deliveries.ts";
import { createVersionGuard } from "../../adapters/d1/suites.ts";
import { type Failure, isQuality, mapFailureText, type Rate, type TrackedAlert } from "../../core/alerts/alert.ts";
import {
  type AlertContext,
  decideAlerts,
  dropRemovedCauses,
  getCauseKey,
  type Symptom,
} from "../../core/alerts/decide.ts";
import { isSuiteRouted } from "../../core/alerts/routing.ts";
import { describeEarlyFailures, type RunSymptoms } from "../../core/alerts/symptoms.ts";
import type { Findings } from "../../core/health/findings.ts";
import { findObservedCriticalFailures } from "../../core/health/monitor-step.ts";
import { isFailureOrTargetError, type MonitorTrial } from "../../core/health/monitor-trial.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { Summary } from "../../core/run/records.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { groupResults, MIN_COVERAGE } from "../../core/run/summary.ts";
import { truncateText } from "../../core/text.ts";
import type { App } from "../app.ts";
import { listNotifiers } from "./notifiers.ts";
import { planAlertWrites } from "./update-alerts.ts";

/** Keeps a notification readable on a phone. The run's page lists all failures. */
const MAX_FAILURES = 5;
const MAX_TEXT_CHARS = 400;
const MAX_CANDIDATES = 30;

/** Prefix of the start key of a run that was started from Slack. */
export const SLACK_START_KEY_PREFIX = "slack:";

export interface EndedRun {
  run: RunHeader;
  /** With labels applied, so that an alert's rate counts no overruled failure. */
  summary: Summary;
  findings: Findings;
  symptoms: RunSymptoms;
}

const sanitizeFailure = (app: App, failure: Failure): Failure =>
  mapFailureText(failure, (text) => truncateText(app.secrets.redact(text), MAX_TEXT_CHARS));

/** Prepends one failure for each of `caseIds` to the alert's failures. */
export async function addFailures(
  app: App,
  alert: TrackedAlert,
  caseIds: readonly string[],
  trials: readonly MonitorTrial[],
): Promise<TrackedAlert> {
  // A case that fails only on style has no other failure to show.
  const failed = [
    ...trials.filter(isFailureOrTargetError),
    ...(caseIds.length > 0 ? trials.filter((trial) => trial.outcome === "fail") : []),
  ];
  const failedTrialsByCase = Map.groupBy(failed, (trial) => trial.case);
  // A small drop across all cases has no `caseIds`, so the failed cases that passed most recently are shown.
  const shownCaseIds =
    caseIds.length > 0
      ? caseIds.filter((id) => failedTrialsByCase.has(id)).slice(0, MAX_FAILURES)
      : [...failedTrialsByCase.keys()].slice(0, MAX_CANDIDATES);
  const failures = await getFailures(
    app.db,
    shownCaseIds.flatMap((id) => failedTrialsByCase.get(id)?.[0]?.id ?? []),
  );
  const getLastPassId = (failure: Failure): string => failure.lastGood?.trial ?? "";
  const newest =
    caseIds.length > 0
      ? failures
      : failures.filter(getLastPassId).sort((a, b) => (getLastPassId(a) < getLastPassId(b) ? 1 : -1));
  const older = alert.failures.filter((failure) => !shownCaseIds.includes(failure.case));
  return {
    ...alert,
    failures: [...newest.map((entry) => sanitizeFailure(app, entry)), ...older].slice(0, MAX_FAILURES),
  };
}

/** Plans a result message for a run that was started from Slack, even if the run changes no alert. */
async function planSlackResult(app: App, { run, findings: { trials } }: EndedRun, rate: Rate): Promise<Statement[]> {
  const recipients = (await listNotifiers(app)).filter(
    (notifier) =>
      notifier.config.type === "slack" && notifier.config.signingSecret && isSuiteRouted(notifier, run.suite),
  );
  if (recipients.length === 0 || !(await getStartKey(app.db, run.id))?.startsWith(SLACK_START_KEY_PREFIX)) return [];
  const notPassed = groupResults(trials).filter(({ outcome }) => outcome === "fail" || outcome === "error");
  const message = {
    type: "result" as const,
    suite: run.suite,
    run: run.id,
    rate,
    notPassed: notPassed.map((result) => result.case),
  };
  return Array.from(new Set(recipients.map(({ id }) => id)), (notifier) =>
    insertDelivery(createSortableId(app.now(), app.uuid()), { notifier, message }, app.now()),
  );
}

/** Applies the symptoms, and gives each cause that they add an example from `trials`. */
async function applySymptoms(
  app: App,
  firing: TrackedAlert[],
  { symptoms, trials }: { symptoms: Symptom[]; trials: readonly MonitorTrial[] },
  alertContext: AlertContext,
): Promise<TrackedAlert[]> {
  const suite = app.project.suites.find(({ name }) => name === alertContext.suite);
  const current = firing.map((alert) => dropRemovedCauses(alert, suite, alertContext.now));
  const alerts: TrackedAlert[] = [];
  for (const alert of decideAlerts(current, symptoms, alertContext)) {
    const knownCauseKeys = new Set(current.find(({ id }) => id === alert.id)?.causes.map(getCauseKey));
    const added = alert.causes.filter((cause) => !knownCauseKeys.has(getCauseKey(cause)));
    const caseIds = added.flatMap(({ type, id }) => (type === "case" ? [id] : []));
    if (alert.kind === "monitor-blind") alerts.push({ ...alert, rate: null });
    else
      alerts.push(added.length > 0 && isQuality(alert.kind) ? await addFailures(app, alert, caseIds, trials) : alert);
  }
  return alerts;
}

/** Pages for critical cases that failed their rules, before the run ends. Call inside `runSuiteTransaction`. */
export async function planEarlyPage(app: App, run: RunHeader, trials: readonly MonitorTrial[]): Promise<Statement[]> {
  const failed = findObservedCriticalFailures(trials);
  if (failed.length === 0) return [];
  return planAlertWrites(app, run.suite, (firing, alertContext) => {
    const paged = new Set(firing.find(({ kind }) => kind === "critical-failed")?.cases);
    if (failed.every(({ id }) => paged.has(id))) return [];
    const symptoms = [describeEarlyFailures(failed)];
    return applySymptoms(app, firing, { symptoms, trials }, { ...alertContext, seenIn: { run: run.id, rate: null } });
  });
}

/** Returns the alert and outbox writes for the batch that ends the run. Call inside `runSuiteTransaction`. */
export async function planAlertsAfterRun(app: App, ended: EndedRun): Promise<Statement[]> {
  const { run, summary, findings, symptoms } = ended;
  const { trials, assessment } = findings;
  const { passRate, counts } = summary;
  const rate = { passRate, pass: counts.pass, planned: counts.planned, band: assessment.band, asked: assessment.asked };
  // With low judge coverage the pass rate reflects judge errors, not the target, so it is omitted.
  const seenIn = { run: run.id, rate: (summary.judgeCoverage ?? 1) < MIN_COVERAGE ? null : rate };
  const planWrites = (suite: string | null, scopedSymptoms: Symptom[]): Promise<Statement[]> =>
    planAlertWrites(app, suite, (firing, alertContext) =>
      applySymptoms(app, firing, { symptoms: scopedSymptoms, trials }, { ...alertContext, seenIn }),
    );
  const monitorGuard = await createVersionGuard(app.db, "");
  const monitorWrites = await planWrites(null, symptoms.ofMonitor);
  return [
    ...(await planWrites(run.suite, symptoms.ofSuite)),
    ...(monitorWrites.length > 0 ? [monitorGuard, ...monitorWrites] : []),
    ...(await planSlackResult(app, ended, rate)),
  ];
}
