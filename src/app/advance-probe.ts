// Applies the next step to a probe whose trials have ended.
import { getLastRunTimes } from "../adapters/d1/alert-history.ts";
import { getFiringAlerts } from "../adapters/d1/alerts.ts";
import type { Statement } from "../adapters/d1/db.ts";
import { getMonitorState, putMonitorState } from "../adapters/d1/monitor-state.ts";
import { adoptProbeTrials, appendProbe, deleteProbeRun, getProbeState, putProbeState } from "../adapters/d1/probes.ts";
import { finishRun, getOpenRuns, type RunState } from "../adapters/d1/runs.ts";
import { abandonTrials, insertTrials, type TrialRow } from "../adapters/d1/trials.ts";
import { dropRemovedCauses } from "../core/alerts/decide.ts";
import type { HashedSuite } from "../core/deploy/bundle.ts";
import { planAdoptedTrials } from "../core/probe/adopt.ts";
import { type ProbeEnd, planProbeStep } from "../core/probe/probe-step.ts";
import { buildProbeRecord } from "../core/probe/record.ts";
import { updateCircuitBreaker } from "../core/run/circuit-breaker.ts";
import { planExtraTrials, planTrials } from "../core/run/plan.ts";
import { createRunHeader } from "../core/run/run-header.ts";
import { summarizeTrials } from "../core/run/summary.ts";
import { type RunAdvance, withCases } from "./advance-monitor-run.ts";
import type { App } from "./app.ts";
import { planDefectWrites } from "./record-defects.ts";
import { applyLabels } from "./review/apply-labels.ts";
import { planRunWrites, selectMonitorCases } from "./start-run.ts";
import { planVersionWrites } from "./track-versions.ts";

type ProbeTrials = [TrialRow, ...TrialRow[]];

/** Plans the monitor run that a probe starts. On a suspicion the run takes over the probe's trials. */
async function planStartedRun(
  app: App,
  probe: RunState,
  suite: HashedSuite,
  trials: TrialRow[],
): Promise<{ statements: Statement[]; runId: string }> {
  const now = app.now();
  const run = await createRunHeader(app, app.project.config, suite, { monitor: true, at: now });
  const sample = await selectMonitorCases(app, suite, {}, run.seed, trials[0]?.case);
  const planned = planTrials(run.id, sample);
  const statements = [
    ...(await planRunWrites(app, run, planned, { startKey: `after:${probe.id}` })),
    ...adoptProbeTrials(probe.id, run, planAdoptedTrials(run.id, trials, planned)),
  ];
  // A target that hangs has already had its timeouts, so the run goes straight to its canaries.
  const [first] = trials;
  const trip = first && updateCircuitBreaker({}, { ...first, isMonitorRun: true, startedAt: now }, now).trip;
  if (trip) statements.push(abandonTrials(run.id, { kind: "target", message: trip.message }, now));
  return { statements, runId: run.id };
}

async function planProbeEnd(
  app: App,
  probe: RunState,
  suite: HashedSuite,
  { stored, labelled }: Record<"stored" | "labelled", ProbeTrials>,
  { runReason, isKnownError }: Pick<ProbeEnd, "runReason" | "isKnownError"> = {},
): Promise<Statement[]> {
  const isAdopted = runReason === "suspicion";
  const started = runReason && (await planStartedRun(app, probe, suite, isAdopted ? stored : []));
  const isKept = !isAdopted && stored[0].outcome !== "pass";
  const record = buildProbeRecord(Date.parse(probe.createdAt), stored, labelled[0]);
  return [
    appendProbe(suite.name, { ...record, isKnownError, trial: isKept ? stored[0].id : undefined, run: started?.runId }),
    ...(started?.statements ?? []),
    ...(isKept ? (await planDefectWrites(app, probe, labelled)).statements : []),
    ...(isKept ? [finishRun(probe.id, summarizeTrials(stored), null, app.now())] : deleteProbeRun(probe.id)),
    ...(await planVersionWrites(app, { ...probe, monitor: started !== undefined }, stored)),
  ];
}

export async function advanceProbe(
  app: App,
  probe: RunState,
  suite: HashedSuite,
  stored: ProbeTrials,
): Promise<RunAdvance> {
  const { db } = app;
  const labelled = (await applyLabels(app, probe, stored)) as ProbeTrials;
  const trials = { stored, labelled };
  // A monitor run that started meanwhile owns the suite's state. The next probe asks the same case.
  const isSuperseded = (await getOpenRuns(db, probe.target)).some((run) => run.monitor && run.suite === suite.name);
  const isEdited = suite.cases.find(({ id }) => id === stored[0].case)?.hash !== stored[0].hash;
  if (isSuperseded || isEdited || !suite.probe) return { statements: await planProbeEnd(app, probe, suite, trials) };

  const now = app.now();
  const [state, probeState, alerts, lastRunTimes] = await Promise.all([
    getMonitorState(db, suite.name),
    getProbeState(db, suite.name),
    getFiringAlerts(db),
    getLastRunTimes(db, [suite.name]),
  ]);
  const step = planProbeStep({
    state,
    probeState,
    cases: suite.cases,
    trials: labelled,
    firing: alerts
      .filter((alert) => (alert.suite ?? suite.name) === suite.name)
      .map((alert) => dropRemovedCauses(alert, suite, now))
      .filter((alert) => alert.state === "firing"),
    intervalMs: suite.probe,
    lastRunAt: lastRunTimes.get(suite.name) ?? 0,
    hasSchedule: suite.schedule !== undefined,
    isEvidencePromised: probe.groundingChecked,
    minDropFraction: suite.minDrop / 100,
    now,
  });
  if ("requests" in step)
    return { statements: insertTrials(probe, planExtraTrials(probe.id, withCases(suite, step.requests), stored), now) };
  return {
    statements: [
      putProbeState(suite.name, step.probeState),
      ...(step.state === state ? [] : putMonitorState(suite.name, state, step.state)),
      ...(await planProbeEnd(app, probe, suite, trials, step)),
    ],
    hasStartedRun: step.runReason !== undefined,
  };
}
