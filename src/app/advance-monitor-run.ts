// Applies the health model's next step to a monitor run whose trials have ended.
import { getFiringAlerts } from "../adapters/d1/alerts.ts";
import { getControlResults, insertControlTrials } from "../adapters/d1/controls.ts";
import type { Statement } from "../adapters/d1/db.ts";
import { getMonitorState, putMonitorState } from "../adapters/d1/monitor-state.ts";
import { finishRun, type RunState } from "../adapters/d1/runs.ts";
import { insertTrials, markTrialsSuperseded, type TrialRow } from "../adapters/d1/trials.ts";
import { estimateRunCount } from "../core/alerts/budget-throttle.ts";
import { dropRemovedCauses } from "../core/alerts/decide.ts";
import { listFaults, listSymptoms } from "../core/alerts/symptoms.ts";
import type { HashedCase, HashedSuite } from "../core/deploy/bundle.ts";
import { planMonitorStep } from "../core/health/monitor-step.ts";
import { formatServedFingerprint } from "../core/judge/fingerprint.ts";
import { planExtraTrials } from "../core/run/plan.ts";
import { summarizeTrials } from "../core/run/summary.ts";
import { DAY_MS } from "../core/time.ts";
import { planAlertsAfterRun, planEarlyPage } from "./alerts/raise.ts";
import type { App } from "./app.ts";
import { planReportWrites } from "./record-defects.ts";
import { applyLabels } from "./review/apply-labels.ts";
import { shouldAwaitCalibration } from "./review/hooks.ts";
import { queueForReview } from "./review/queue.ts";
import { planVersionWrites } from "./track-versions.ts";

export interface RunAdvance {
  statements: Statement[];
  /** The run is suspended until this time, with no open trial and no consumer. */
  waitUntil?: number;
  /** Whether `statements` include a page although the run has not ended. */
  hasEarlyPage?: boolean;
  /** Whether a probe's `statements` start a monitor run. */
  hasStartedRun?: boolean;
}

export function withCases<Request extends { case: string }>(
  suite: HashedSuite,
  requests: readonly Request[],
): (Omit<Request, "case"> & { case: HashedCase })[] {
  const casesById = new Map(suite.cases.map((testCase) => [testCase.id, testCase]));
  return requests.flatMap((request) => {
    const testCase = casesById.get(request.case);
    return testCase ? [{ ...request, case: testCase }] : [];
  });
}

/** Plans one of: a wait, more trials, or the run's end in one batch with its baseline, alerts and review items. */
export async function advanceMonitorRun(
  app: App,
  run: RunState,
  suite: HashedSuite,
  stored: TrialRow[],
): Promise<RunAdvance> {
  const { db, project } = app;
  const controls = await getControlResults(db, run.id);
  if (!controls) return { statements: [] };
  // The end of the calibration enqueues work for the run, and so does every tick.
  const isCalibrating = await shouldAwaitCalibration(app, run, stored);
  const trials = await applyLabels(app, run, stored);
  const buildContinuation = async (statements: Statement[], waitUntil?: number): Promise<RunAdvance> => {
    const page = await planEarlyPage(app, run, trials);
    return { statements: [...statements, ...page], waitUntil, hasEarlyPage: page.length > 0 };
  };
  if (isCalibrating) return buildContinuation([]);

  const now = app.now();
  const state = await getMonitorState(db, suite.name);
  const firing = (await getFiringAlerts(db, suite.name))
    .map((alert) => dropRemovedCauses(alert, suite, now))
    .filter((alert) => alert.state === "firing");
  const versions = trials.map((trial) => trial.judgeVersion);
  const minDropFraction = suite.minDrop / 100;
  const step = planMonitorStep({
    state,
    cases: suite.cases,
    trials,
    controls,
    reportedCases: new Set(firing.flatMap((alert) => alert.cases)),
    judge: run.judgeFingerprint ? formatServedFingerprint(run.judgeFingerprint, versions) : "",
    isEvidencePromised: run.groundingChecked,
    minDropFraction,
    runsPerDay: suite.schedule ? estimateRunCount(suite.schedule, suite.timezone, now, now + DAY_MS) : 0,
    outageAfterMs: project.config.targets[run.target]?.outageAfter ?? 0,
    seed: run.seed,
    now,
  });
  if ("waitUntil" in step) return buildContinuation([], step.waitUntil);
  if ("controlRequests" in step)
    return buildContinuation(insertControlTrials(run, withCases(suite, step.controlRequests), controls.length, now));
  if ("requests" in step) {
    const statements = [
      ...markTrialsSuperseded(step.requests.flatMap(({ replaces }) => replaces ?? [])),
      ...insertTrials(run, planExtraTrials(run.id, withCases(suite, step.requests), trials), now),
    ];
    // The detector's own trials decide whether a drop joins the page, so that on-call gets one message.
    return step.requests.some(({ role }) => role === undefined) ? { statements } : buildContinuation(statements);
  }

  const { findings } = step;
  const symptoms = listSymptoms(findings, {
    suite: suite.name,
    caseCount: suite.cases.length,
    minDropFraction,
    firing,
    hasJudge: run.judge !== null,
    hasSpent: stored.some((trial) => trial.costUsd > 0),
  });
  const assessment = { ...findings.assessment, faults: listFaults(symptoms) };
  const report = await planReportWrites(app, { run, suite }, findings, assessment);
  return {
    statements: [
      finishRun(run.id, summarizeTrials(stored), report.assessment, now),
      ...report.statements,
      ...(await queueForReview(app, run, stored, findings.hasPassHistory)),
      ...(await planVersionWrites(app, run, stored)),
      ...putMonitorState(suite.name, state, step.state),
      ...(await planAlertsAfterRun(app, { run, summary: summarizeTrials(trials), findings, symptoms })),
    ],
  };
}
