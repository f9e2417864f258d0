// Assesses the probes of the last hour as the health model would one run, so that they need no statistics of their own.
import type { Cause, TrackedAlert } from "../alerts/alert.ts";
import { listSymptoms } from "../alerts/symptoms.ts";
import { DETECTOR_PARAMETERS } from "../detector/parameters.ts";
import { planMonitorStep } from "../health/monitor-step.ts";
import type { MonitorCase, MonitorTrial, TrialRequest } from "../health/monitor-trial.ts";
import type { MonitorState } from "../health/state.ts";
import { DAY_MS } from "../time.ts";
import { PROBE_PARAMETERS } from "./parameters.ts";

export interface BatchContext {
  cases: readonly MonitorCase[];
  /** Of the suite, and of the whole monitor. */
  firing: readonly TrackedAlert[];
  isEvidencePromised: boolean;
  minDropFraction: number;
  now: number;
}

/** `needs-run`: the batch shows a fault that no alert has, or an edit whose control replies only a run can check. */
export type BatchStep = { requests: TrialRequest[] } | { state: MonitorState } | "needs-run";

/** Probes can neither found a baseline nor show that a drop is over. */
export const canAssessBatch = ({ baseline: { suite } }: MonitorState): boolean =>
  suite.age >= DETECTOR_PARAMETERS.history.learningRuns && !suite.drop;

/** Errors and critical cases are confirmed before a trial joins the batch, so here it is an ordinary case's reply. */
export function toBatchTrial(trial: MonitorTrial): MonitorTrial {
  const { id, hash, repeat, extra, role, outcome, judged, latencyMs, isLabelled } = trial;
  const { errorAt: _errorAt, version: _version, ...signals } = trial.signals;
  const unset = { critical: false, pageAfter: null, errorKind: null, reason: null, endedAt: null };
  return { id, case: trial.case, hash, repeat, extra, role, outcome, judged, latencyMs, isLabelled, signals, ...unset };
}

/** Keeps what only runs may change: their rotation, so that their samples stay unbiased, and the target's error rate. */
function mergeLearnedState(before: MonitorState, learned: MonitorState): MonitorState {
  const histories = new Map(learned.baseline.cases);
  for (const [id, history] of histories) {
    if (history.sampledIn > before.baseline.suite.runs)
      histories.set(id, { ...history, sampledIn: before.baseline.cases.get(id)?.sampledIn ?? -1 });
  }
  return {
    baseline: { suite: learned.baseline.suite, cases: histories },
    suite: { ...before.suite, latency: learned.suite.latency },
    cases: learned.cases,
  };
}

/** A case is one fault, whichever kind of alert names it. */
const listFaultKeys = ({ kind, causes }: { kind: string; causes: readonly Cause[] }): string[] =>
  causes.map(({ type, id }) => `${type === "case" ? type : kind} ${id}`);

export function assessBatch(state: MonitorState, trials: readonly MonitorTrial[], context: BatchContext): BatchStep {
  const { cases, firing, minDropFraction } = context;
  const step = planMonitorStep({
    ...context,
    state: { ...state, suite: { latency: state.suite.latency } },
    trials,
    controls: [],
    reportedCases: new Set(firing.flatMap((alert) => alert.cases)),
    judge: undefined,
    runsPerDay: DAY_MS / PROBE_PARAMETERS.batch.durationMs,
    outageAfterMs: 0,
    seed: state.baseline.suite.runs,
  });
  if ("requests" in step) return step;
  if (!("findings" in step) || step.findings.isRestarted) return "needs-run";
  const symptomContext = {
    suite: "",
    caseCount: cases.length,
    minDropFraction,
    firing,
    hasJudge: false,
    hasSpent: false,
  };
  const reported = new Set(firing.flatMap(listFaultKeys));
  const faults = listSymptoms(step.findings, symptomContext).ofSuite.flatMap(listFaultKeys);
  const hasNewFault = faults.some((key) => !reported.has(key));
  return hasNewFault ? "needs-run" : { state: mergeLearnedState(state, step.state) };
}
