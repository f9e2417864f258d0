// The product's planning, confirmation, detector and alert decisions for one suite, in virtual time.
import type { TrackedAlert } from "../../src/core/alerts/alert.ts";
import { isAgainstBaseline } from "../../src/core/alerts/alert.ts";
import { decideAlerts, dropRemovedCauses, resolveAlert, type Symptom } from "../../src/core/alerts/decide.ts";
import { listForcedCases } from "../../src/core/alerts/forced-cases.ts";
import { type AlertEvent, listMessageEvents } from "../../src/core/alerts/message.ts";
import { planNotifications } from "../../src/core/alerts/plan-notifications.ts";
import { listSymptoms } from "../../src/core/alerts/symptoms.ts";
import { chooseSample } from "../../src/core/detector/sample.ts";
import { acceptCurrentBehaviour } from "../../src/core/health/accept.ts";
import type { ControlResult } from "../../src/core/health/controls.ts";
import type { Findings } from "../../src/core/health/findings.ts";
import { planMonitorStep } from "../../src/core/health/monitor-step.ts";
import type { MonitorTrial } from "../../src/core/health/monitor-trial.ts";
import { createMonitorState, type MonitorState } from "../../src/core/health/state.ts";
import { planAdoptedTrials } from "../../src/core/probe/adopt.ts";
import { planExtraTrials, planTrials } from "../../src/core/run/plan.ts";
import type { Random } from "../../src/core/stats/random.ts";
import { HOUR_MS } from "../../src/core/time.ts";
import { askTrials, type Environment, type SimulatedCase, type SimulatedTrial } from "./trials.ts";

export const OUTAGE_AFTER_MS = 60_000;
export const MIN_DROP_FRACTION = 0.03;
const ROUTES = [{ id: "chat", groups: true }];

/** Every field is replaced and never changed in place, so a shallow copy evolves independently. */
export interface Monitor {
  cases: readonly SimulatedCase[];
  sample: number | undefined;
  runsPerDay: number;
  now: number;
  state: MonitorState;
  /** Of the suite, and of the whole monitor. */
  firing: readonly TrackedAlert[];
}

export interface RunRecord {
  findings: Findings;
  trials: readonly MonitorTrial[];
  /** Each is one Slack message. */
  messages: AlertEvent[][];
  plannedCalls: number;
  calls: number;
  judgeCalls: number;
  firstErrorAt: number | undefined;
}

export const createMonitor = ({
  cases,
  sample,
  runsPerDay,
}: Pick<Monitor, "cases" | "sample" | "runsPerDay">): Monitor => ({
  cases,
  sample,
  runsPerDay,
  now: 0,
  state: createMonitorState(),
  firing: [],
});

function collectMessages(monitor: Monitor, alerts: TrackedAlert[]): AlertEvent[][] {
  if (alerts.length === 0) return [];
  const announced = planNotifications(alerts, {
    routes: ROUTES,
    silences: [],
    remindEveryMs: 4 * HOUR_MS,
    now: monitor.now,
  });
  monitor.firing = announced.alerts.filter((alert) => alert.state === "firing");
  return announced.outgoing.map(({ message }) => listMessageEvents(message));
}

export function acceptBaseline(monitor: Monitor): void {
  monitor.state = acceptCurrentBehaviour(monitor.state, "benchmark");
  const resolveAccepted = (alert: TrackedAlert): TrackedAlert =>
    isAgainstBaseline(alert.kind) ? resolveAlert(alert, "Accepted.", monitor.now) : alert;
  collectMessages(monitor, monitor.firing.map(resolveAccepted));
}

/** One monitor run from `monitor.now`, in the order in which the Worker does it. It takes over `probeTrials`. */
export function runMonitor(
  monitor: Monitor,
  environment: Environment,
  random: Random,
  probeTrials: readonly SimulatedTrial[] = [],
): RunRecord {
  const { cases, state } = monitor;
  const seed = Math.floor(random() * 2 ** 32);
  const current = monitor.firing.map((alert) => dropRemovedCauses(alert, monitor, monitor.now));
  const firing = current.filter(({ state: alertState, suite }) => alertState === "firing" && suite !== null);
  const forced = listForcedCases(firing, state.baseline);
  for (const trial of probeTrials.slice(0, 1)) forced.add(trial.case);
  const planned = planTrials(
    "run",
    chooseSample({ baseline: state.baseline, cases, size: monitor.sample, forced, seed }),
  );
  const counters = { calls: 0, judgeCalls: 0, firstErrorAt: undefined as number | undefined };
  const trials: SimulatedTrial[] = planAdoptedTrials("run", probeTrials, planned);
  const askBatch = (batch: typeof planned): void => {
    const result = askTrials(batch, monitor.now, environment, counters);
    monitor.now = result.endedAt;
    trials.push(...result.trials);
    trials.sort((left, right) => left.position - right.position || left.repeat - right.repeat);
  };
  askBatch(planned);
  const controls: ControlResult[] = [];
  const getCase = (id: string): SimulatedCase => cases.find((testCase) => testCase.id === id) as SimulatedCase;
  const reportedCases = new Set(firing.flatMap((alert) => alert.cases));
  for (;;) {
    const step = planMonitorStep({
      state,
      cases,
      trials,
      controls,
      reportedCases,
      judge: environment.judge === "" || trials.some((trial) => trial.judged) ? environment.judge : undefined,
      isEvidencePromised: environment.isEvidencePromised,
      minDropFraction: MIN_DROP_FRACTION,
      runsPerDay: monitor.runsPerDay,
      outageAfterMs: OUTAGE_AFTER_MS,
      seed,
      now: monitor.now,
    });
    if ("waitUntil" in step) monitor.now = step.waitUntil;
    else if ("controlRequests" in step) {
      for (const { case: id, source } of step.controlRequests)
        controls.push({ case: id, index: source.index, outcome: environment.checkControl(getCase(id), source) });
      counters.judgeCalls += step.controlRequests.length;
    } else if ("requests" in step) {
      const replaced = new Set(step.requests.map((request) => request.replaces));
      for (const trial of trials) if (replaced.has(trial.id)) Object.assign(trial, { extra: true, role: "superseded" });
      const requests = step.requests.map((request) => ({ ...request, case: getCase(request.case) }));
      askBatch(planExtraTrials("run", requests, trials));
    } else {
      const { findings } = step;
      monitor.state = step.state;
      const context = { suite: "suite", caseCount: cases.length, minDropFraction: MIN_DROP_FRACTION, firing };
      const symptoms = listSymptoms(findings, { ...context, hasJudge: environment.judge !== "", hasSpent: true });
      const decideFor = (suite: string | null, scopeSymptoms: Symptom[]): TrackedAlert[] =>
        decideAlerts(
          current.filter((alert) => alert.suite === suite),
          scopeSymptoms,
          { suite, target: "bot", now: monitor.now, newId: () => `${suite} ${monitor.now} ${random()}` },
        );
      const messages = collectMessages(monitor, [
        ...decideFor("suite", symptoms.ofSuite),
        ...decideFor(null, symptoms.ofMonitor),
      ]);
      return { findings, trials, messages, plannedCalls: planned.length, ...counters };
    }
  }
}
