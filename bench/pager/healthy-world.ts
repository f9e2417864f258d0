// A healthy bot, with all of the noise of a real deployment.
import type { Random } from "../../src/core/stats/random.ts";
import { DAY_MS } from "../../src/core/time.ts";
import type { Bot } from "../detector/bots.ts";
import { CASES } from "../detector/world.ts";
import { createMonitor, type Monitor, type RunRecord, runMonitor } from "./monitor.ts";
import { createCase, type Environment, type SimulatedCase, type SimulatedReply } from "./trials.ts";

export const CRITICAL_IDS = ["critical-0", "critical-1", "critical-2"];
const JUDGE_NOISE = { wrongNo: 0.03, repeated: 0.5, notConcise: 0.1 };
const ERROR_RATE = 0.01;
const ERROR_MS = 50;

export interface Schedule {
  name: string;
  sample: number | undefined;
  runsPerDay: number;
  probeIntervalMs?: number;
}

export const HOURLY: Schedule = { name: "30 cases hourly", sample: 30, runsPerDay: 24 };
export const SCHEDULES: Schedule[] = [
  HOURLY,
  { name: "5 every 10 minutes", sample: 5, runsPerDay: 144 },
  { name: "all daily", sample: undefined, runsPerDay: 1 },
];

/** As with `Monitor`, a copy of both evolves independently. */
export interface World {
  monitor: Monitor;
  /** Each case's probability of a good reply. */
  passProbabilities: ReadonlyMap<string, number>;
  /** Replaces `passProbabilities` from a given time. */
  change?: { at: number; passProbabilities: ReadonlyMap<string, number> };
  levelRange: number;
  judge: string;
  errorRate: number;
  /** The bot gives only errors in this span, each after `errorMs`. */
  outage: { from: number; to: number; errorMs: number };
  /** Replaces parts of the healthy environment. */
  addFault?(healthy: Environment): Partial<Environment>;
}

export function createWorld(bot: Bot, { sample, runsPerDay }: Schedule, random: Random): World {
  const ordinary = Array.from({ length: CASES }, (_, index) => createCase(`case-${index}`));
  const cases = [...CRITICAL_IDS.map((id) => createCase(id, true)), ...ordinary];
  return {
    monitor: createMonitor({ cases, sample, runsPerDay }),
    passProbabilities: new Map(cases.map(({ id, critical }) => [id, critical ? 1 : bot.samplePassProbability(random)])),
    levelRange: bot.levelRange,
    judge: "judge@1",
    errorRate: ERROR_RATE,
    outage: { from: 0, to: 0, errorMs: ERROR_MS },
  };
}

export const copyWorld = (world: World): World => ({ ...world, monitor: { ...world.monitor } });

/** A reworded case has no control reply. Its hash says so with a "?" for each rewording. */
export function applyCaseEdits(world: World, ids: ReadonlySet<string>, isReworded: () => boolean = () => false): void {
  const applyEdit = (testCase: SimulatedCase): SimulatedCase => ({
    ...testCase,
    hash: testCase.hash + (isReworded() ? "?" : "+"),
  });
  world.monitor.cases = world.monitor.cases.map((testCase) => (ids.has(testCase.id) ? applyEdit(testCase) : testCase));
}

function judgeGoodReply(random: Random): SimulatedReply["result"] {
  if (random() < JUDGE_NOISE.wrongNo) return random() < JUDGE_NOISE.repeated ? "verdict" : "unconfirmed";
  return random() < JUDGE_NOISE.notConcise ? "style" : "pass";
}

export const drawLevel = (world: World, random: Random): number => 1 - world.levelRange * random();

export function createEnvironment(world: World, level: number, random: Random): Environment {
  const { passProbabilities, outage, change } = world;
  const healthy: Environment = {
    judge: world.judge,
    isEvidencePromised: false,
    getErrorDelayMs: (_, now) =>
      now >= outage.from && now < outage.to ? outage.errorMs : random() < world.errorRate ? ERROR_MS : undefined,
    getReply({ id, critical }, now) {
      const current = change && now >= change.at ? change.passProbabilities : passProbabilities;
      const isGood = random() < (current.get(id) ?? 0) * (critical ? 1 : level);
      // Half of the cases show their bad replies to a rule, and half only to the judge.
      const failure = id.charCodeAt(id.length - 1) % 2 ? "rule" : "verdict";
      return { result: isGood ? judgeGoodReply(random) : failure, hasEvidence: true };
    },
    checkControl({ hash }, source) {
      if (hash.slice(source.hash.length).includes("?")) return "missing";
      return source.judge && judgeGoodReply(random) === "verdict" ? "fail" : "pass";
    },
  };
  return { ...healthy, ...world.addFault?.(healthy) };
}

/** Runs the next due run. */
export function runWorld(world: World, random: Random): RunRecord {
  const { monitor } = world;
  const record = runMonitor(monitor, createEnvironment(world, drawLevel(world, random), random), random);
  const intervalMs = DAY_MS / monitor.runsPerDay;
  monitor.now = (Math.floor(monitor.now / intervalMs) + 1) * intervalMs;
  return record;
}
