// Faults that start at a random time, and the minutes until each is paged.
import { isPageMessage } from "../../src/core/alerts/message.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import { DAY_MS, MINUTE_MS } from "../../src/core/time.ts";
import { applyHalfBreak, type Bot, createBreakFault, createScaleFault, type Fault } from "../detector/bots.ts";
import { CRITICAL_IDS, createWorld, type Schedule } from "./healthy-world.ts";
import { acceptBaseline, OUTAGE_AFTER_MS } from "./monitor.ts";
import { advanceClock, copyTimeline, createTimeline, runTick, type Timeline } from "./timeline.ts";

const HISTORY_DAYS = 3;
/** As in the detector's benchmark, which caps a delay at 40 hourly runs. */
const MAX_DELAY_MS = 40 * 60 * MINUTE_MS;

export interface TimedFault {
  name: string;
  /** What it does to cases that are not critical, and so what a rule on the pass rate sees. */
  fault: Fault;
  cases: "all" | "critical" | "ordinary" | "outage";
  /** The mean number of calls up to the first that the fault affects, if all were aimed at this fault alone. */
  countCallsToEvidence(reliableCount: number): number;
  waitMs?: number;
}

const createTimedBreak = (size: number): TimedFault => ({
  name: `break ${size}`,
  fault: createBreakFault(size),
  cases: "ordinary",
  countCallsToEvidence: (reliableCount) => (reliableCount + 1) / (size + 1),
});

export const TIMED_FAULTS: TimedFault[] = [
  {
    name: "dead bot",
    fault: createScaleFault(0),
    cases: "outage",
    countCallsToEvidence: () => 1,
    waitMs: OUTAGE_AFTER_MS,
  },
  {
    name: "one critical case",
    fault: createBreakFault(1),
    cases: "critical",
    countCallsToEvidence: () => (CRITICAL_IDS.length + 1) / 2,
  },
  { name: "half of the cases", fault: applyHalfBreak, cases: "all", countCallsToEvidence: () => 2 },
  createTimedBreak(10),
  createTimedBreak(5),
  { name: "×0.9", fault: createScaleFault(0.9), cases: "all", countCallsToEvidence: () => 10 },
];

function runUntil(timeline: Timeline, time: number, random: Random): void {
  for (; timeline.world.monitor.now < time; advanceClock(timeline)) runTick(timeline, random);
}

/** A suite with some days of history, whose first day's failures are accepted. */
export function createLearnedTimeline(bot: Bot, schedule: Schedule, worldRandom: Random, random: Random): Timeline {
  const timeline = createTimeline(createWorld(bot, schedule, worldRandom), schedule);
  runUntil(timeline, DAY_MS, random);
  acceptBaseline(timeline.world.monitor);
  runUntil(timeline, HISTORY_DAYS * DAY_MS, random);
  return timeline;
}

function measureMinutes(healthy: Timeline, { fault, cases }: TimedFault, at: number, random: Random): number {
  const timeline = copyTimeline(healthy);
  const { world } = timeline;
  const isAffected = (id: string): boolean => cases === "all" || CRITICAL_IDS.includes(id) === (cases === "critical");
  const affected = shuffleItems([...world.passProbabilities], random).filter(([id]) => isAffected(id));
  const faulty = fault(
    affected.map(([, passProbability]) => passProbability),
    random,
  );
  const changed = affected.map(([id], index) => [id, faulty[index] as number] as const);
  if (cases === "outage") world.outage = { ...world.outage, from: at, to: Infinity };
  else world.change = { at, passProbabilities: new Map([...world.passProbabilities, ...changed]) };
  for (; world.monitor.now < at + MAX_DELAY_MS; advanceClock(timeline)) {
    const hasPage = runTick(timeline, random)
      .messages.flat()
      .some((event) => isPageMessage({ type: "alerts", events: [event] }));
    if (hasPage && world.monitor.now > at) return (world.monitor.now - at) / MINUTE_MS;
  }
  return MAX_DELAY_MS / MINUTE_MS;
}

/** For each of `TIMED_FAULTS`, the minutes until the page when it starts at `offsetMs` into the day after the history. */
export function measureFaults(timeline: Timeline, offsetMs: number, random: Random): number[] {
  const at = HISTORY_DAYS * DAY_MS + offsetMs;
  // Stops early, so that a fault can also start in the middle of a run.
  runUntil(timeline, at - 10 * MINUTE_MS, random);
  return TIMED_FAULTS.map((fault) => measureMinutes(timeline, fault, at, random));
}
