// Drives a world as the Worker's ticks do: scheduled runs, and probes between them.
import type { AlertEvent } from "../../src/core/alerts/message.ts";
import { type ProbeEnd, planProbeStep } from "../../src/core/probe/probe-step.ts";
import { createProbeState, type ProbeState } from "../../src/core/probe/state.ts";
import { planExtraTrials, planTrials } from "../../src/core/run/plan.ts";
import type { Random } from "../../src/core/stats/random.ts";
import { DAY_MS, HOUR_MS } from "../../src/core/time.ts";
import { copyWorld, createEnvironment, drawLevel, type Schedule, type World } from "./healthy-world.ts";
import { MIN_DROP_FRACTION, runMonitor } from "./monitor.ts";
import { askTrials, type Counters, type Environment, type SimulatedCase, type SimulatedTrial } from "./trials.ts";

export interface Timeline {
  world: World;
  schedule: Schedule;
  probeState: ProbeState;
  runDueAt: number;
  lastRunAt: number;
  /** The bot's level lasts an hour, or one run where runs are more frequent. */
  level: { period: number; value: number };
}

export interface TickRecord {
  /** Each is one Slack message. */
  messages: AlertEvent[][];
  plannedCalls: number;
  calls: number;
  judgeCalls: number;
  runReason?: ProbeEnd["runReason"];
}

export const createTimeline = (world: World, schedule: Schedule): Timeline => ({
  world,
  schedule,
  probeState: createProbeState(),
  runDueAt: 0,
  lastRunAt: 0,
  level: { period: -1, value: 1 },
});

export const copyTimeline = (timeline: Timeline): Timeline => ({ ...timeline, world: copyWorld(timeline.world) });

const getNextMultiple = (time: number, intervalMs: number): number => (Math.floor(time / intervalMs) + 1) * intervalMs;

function runProbe(timeline: Timeline, intervalMs: number, environment: Environment, random: Random): TickRecord {
  const { monitor } = timeline.world;
  const getCase = (id?: string): SimulatedCase =>
    monitor.cases.find((testCase) => testCase.id === (id ?? testCase.id)) as SimulatedCase;
  const counters: Counters = { calls: 0, judgeCalls: 0, firstErrorAt: undefined };
  const trials: SimulatedTrial[] = [];
  let batch = planTrials("probe", [{ ...getCase(timeline.probeState.nextCase), repeats: 1 }]);
  for (;;) {
    const result = askTrials(batch, monitor.now, environment, counters);
    monitor.now = result.endedAt;
    trials.push(...result.trials);
    const step = planProbeStep({
      ...monitor,
      probeState: timeline.probeState,
      trials: trials as [SimulatedTrial],
      intervalMs,
      lastRunAt: timeline.lastRunAt,
      hasSchedule: true,
      isEvidencePromised: environment.isEvidencePromised,
      minDropFraction: MIN_DROP_FRACTION,
    });
    if ("requests" in step) {
      const requests = step.requests.map((request) => ({ ...request, case: getCase(request.case) }));
      batch = planExtraTrials("probe", requests, trials);
      continue;
    }
    const { runReason } = step;
    [monitor.state, timeline.probeState] = [step.state, step.probeState];
    if (!runReason) return { messages: [], plannedCalls: 1, ...counters };
    timeline.lastRunAt = monitor.now;
    const { messages, calls, judgeCalls } = runMonitor(
      monitor,
      environment,
      random,
      runReason === "suspicion" ? trials : [],
    );
    return {
      messages,
      runReason,
      plannedCalls: 1,
      calls: calls + counters.calls,
      judgeCalls: judgeCalls + counters.judgeCalls,
    };
  }
}

/** Runs what is due at `monitor.now`. That is then the time of its end. */
export function runTick(timeline: Timeline, random: Random): TickRecord {
  const { world, schedule } = timeline;
  const { monitor } = world;
  const runIntervalMs = DAY_MS / schedule.runsPerDay;
  const period = Math.floor(monitor.now / Math.min(HOUR_MS, runIntervalMs));
  if (period !== timeline.level.period) timeline.level = { period, value: drawLevel(world, random) };
  const environment = createEnvironment(world, timeline.level.value, random);
  if (schedule.probeIntervalMs && monitor.now < timeline.runDueAt)
    return runProbe(timeline, schedule.probeIntervalMs, environment, random);
  timeline.lastRunAt = monitor.now;
  const record = runMonitor(monitor, environment, random);
  timeline.runDueAt = getNextMultiple(monitor.now, runIntervalMs);
  return record;
}

/** Moves the clock to the next run or probe. */
export function advanceClock({ world: { monitor }, schedule, runDueAt }: Timeline): void {
  const probeDueAt = schedule.probeIntervalMs ? getNextMultiple(monitor.now, schedule.probeIntervalMs) : Infinity;
  monitor.now = Math.max(monitor.now, Math.min(runDueAt, probeDueAt));
}
