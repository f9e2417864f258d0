// Divides a period by what the monitor knew of the bot. A moment is `monitored` only if a check covers it.
import type { Suite } from "../config/suite.ts";
import { hasFault, isBlindRun } from "../health/run-faults.ts";
import { OVERDUE_GRACE_MS } from "../health/suite-health.ts";
import type { Assessment } from "../run/assessment.ts";
import type { ProbeRecord } from "../run/probe-record.ts";
import { DAY_MS, HOUR_MS } from "../time.ts";
import { getNextDueTime } from "../values/schedule.ts";
import type { ReportRun } from "./figures.ts";
import type { TimeSpan } from "./period.ts";

/** Where spans overlap, the earliest state in this list applies. */
const TIME_STATES = [
  "not-started",
  "maintenance",
  "not-run",
  "down",
  "judge",
  "budget",
  "errors",
  "monitored",
] as const;
export type TimeState = (typeof TIME_STATES)[number];

export type StateSpan = TimeSpan & { state: TimeState };

export type Cadence = Pick<Suite, "schedule" | "timezone" | "probe">;

export interface TimelineInput {
  suite: Cadence;
  period: TimeSpan;
  /** Oldest first. Both lists include the last record before the period, if there is one. */
  runs: readonly ReportRun[];
  probes: readonly ProbeRecord[];
  maintenance: readonly TimeSpan[];
}

/** A run or a probe. */
interface Observation {
  at: number;
  /** Nothing else is due before this time. */
  busyUntil: number;
  state: TimeState;
  run?: ReportRun;
}

/** An open run delays the next one. Beyond this duration it counts as stalled. */
const MAX_RUN_MS = HOUR_MS;

/** A suite with no schedule is due after a day, as in its health. The first probe after that starts the run. */
const computeNextDueTime = ({ schedule, timezone, probe = 0 }: Cadence, after: number): number =>
  (schedule && getNextDueTime(schedule, timezone, after)) || after + DAY_MS + probe;

/** Stored with each run, so that a later change of the schedule does not change the past. */
export const getCadenceFields = (suite: Cadence, createdAt: number): Pick<Assessment, "nextDueAt" | "probeMs"> => ({
  nextDueAt: new Date(computeNextDueTime(suite, createdAt)).toISOString(),
  probeMs: suite.probe,
});

function getRunState(run: ReportRun): TimeState {
  if (hasFault(run, "target-down")) return "down";
  if (run.assessment && !isBlindRun(run)) return "monitored";
  return run.errors.budget ? "budget" : run.errors.judge ? "judge" : "errors";
}

function getProbeState({ outcome, errorKind, isKnownError }: ProbeRecord): TimeState {
  if (outcome !== "error" || isKnownError) return "monitored";
  if (errorKind === "target") return "down";
  return errorKind === "judge" || errorKind === "budget" ? errorKind : "errors";
}

const observeRun = (run: ReportRun): Observation => ({
  at: run.at,
  busyUntil: Math.min(run.finishedAt, run.at + MAX_RUN_MS),
  state: getRunState(run),
  run,
});

/** From `dueAt` to `to`, unless the delay is within the grace time. What is due in maintenance is due at its end. */
function listOverdueSpans(dueAt: number, to: number, { maintenance }: TimelineInput): StateSpan[] {
  if (to - dueAt <= OVERDUE_GRACE_MS) return [];
  const from = maintenance.find((window) => window.from <= dueAt && dueAt < window.to)?.to ?? dueAt;
  return to - from > OVERDUE_GRACE_MS ? [{ from, to, state: "not-run" }] : [];
}

/** A blind run stays in effect until the next run, because a probe checks only one case. */
const listRunSpans = (input: TimelineInput): StateSpan[] =>
  input.runs.flatMap((run, index) => {
    const { at, busyUntil, state } = observeRun(run);
    const to = input.runs[index + 1]?.at ?? input.period.to;
    const spans = state === "down" || state === "monitored" ? [] : [{ from: at, to, state }];
    if (to - busyUntil <= OVERDUE_GRACE_MS) return spans;
    // A run of an earlier version has no `nextDueAt`, so the current schedule is assumed.
    const stored = run.assessment?.nextDueAt;
    const dueAt = stored ? Date.parse(stored) : computeNextDueTime(input.suite, at);
    return [...spans, ...listOverdueSpans(Math.max(dueAt, busyUntil), to, input)];
  });

/** Each observation's state lasts until the next one, or until a probe is overdue. */
function listObservationSpans(input: TimelineInput): StateSpan[] {
  const observations = [
    ...input.runs.map(observeRun),
    ...input.probes.map((probe): Observation => ({ at: probe.at, busyUntil: probe.at, state: getProbeState(probe) })),
  ].sort((left, right) => left.at - right.at);
  let probeMs = input.suite.probe;
  return observations.flatMap(({ at, busyUntil, state, run }, index) => {
    if (run) probeMs = run.assessment?.probeMs;
    const to = observations[index + 1]?.at ?? input.period.to;
    return [{ from: at, to, state }, ...(probeMs ? listOverdueSpans(busyUntil + probeMs, to, input) : [])];
  });
}

/** Sweeps over the bounds of `spans`, and merges neighbours with the same state. Uncovered time is `not-started`. */
function flattenSpans(spans: readonly StateSpan[], period: TimeSpan): StateSpan[] {
  const clampTime = (at: number): number => Math.min(Math.max(at, period.from), period.to);
  const bounds = spans
    .flatMap(({ from, to, state }) => [
      { at: clampTime(from), state, step: 1 },
      { at: clampTime(to), state, step: -1 },
    ])
    .sort((left, right) => left.at - right.at);
  const openCounts = new Map<TimeState, number>();
  const flattened: StateSpan[] = [];
  let cursor = period.from;
  function extendTo(to: number): void {
    if (to === cursor) return;
    const state = TIME_STATES.find((candidate) => openCounts.get(candidate)) ?? "not-started";
    const last = flattened.at(-1);
    if (last?.state === state) last.to = to;
    else flattened.push({ from: cursor, to, state });
    cursor = to;
  }
  for (const { at, state, step } of bounds) {
    extendTo(at);
    openCounts.set(state, (openCounts.get(state) ?? 0) + step);
  }
  extendTo(period.to);
  return flattened;
}

/** Contiguous spans that cover exactly `input.period`, oldest first. */
export function buildTimeline(input: TimelineInput): StateSpan[] {
  const { period, runs, probes, maintenance } = input;
  const startedAt = Math.min(runs[0]?.at ?? period.to, probes[0]?.at ?? period.to);
  const spans: StateSpan[] = [
    { from: period.from, to: startedAt, state: "not-started" },
    ...maintenance.map((window): StateSpan => ({ ...window, state: "maintenance" })),
    ...listRunSpans(input),
    ...listObservationSpans(input),
  ];
  return flattenSpans(spans, period);
}
