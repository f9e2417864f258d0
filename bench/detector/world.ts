import {
  type Baseline,
  type CaseRef,
  createEmptyBaseline,
  type Observation,
} from "../../src/core/detector/baseline.ts";
import { detectDrop } from "../../src/core/detector/detector.ts";
import { chooseSample } from "../../src/core/detector/sample.ts";
import type { Assessment } from "../../src/core/run/assessment.ts";
import type { Random } from "../../src/core/stats/random.ts";
import type { Bot } from "./bots.ts";

export const CASES = 97;
export const SAMPLE = 30;
export const MIN_DROP = 0.03;

/** A simulated bot under the product's monitor. A copy evolves independently, so one history serves many faults. */
export interface DetectorWorld {
  cases: readonly (CaseRef & { index: number })[];
  passProbabilities: readonly number[];
  sample: number | undefined;
  levelRange: number;
  /** The share of replies that pass the rules and then get no verdict. Failures stay failures: the worst case. */
  judgeErrors: number;
  baseline: Baseline;
  /** Forced into the next sample, as their alert would force them. */
  broken: readonly string[];
}

export interface DetectorStep {
  assessment: Assessment;
  planned: number;
  passed: number;
  extra: number;
  newlyBroken: number;
}

export function createDetectorWorld(bot: Bot, random: Random, size = CASES): DetectorWorld {
  const cases = Array.from({ length: size }, (_, index) => ({ id: `${index}`, hash: "0", critical: false, index }));
  const passProbabilities = cases.map(() => bot.samplePassProbability(random));
  return {
    cases,
    passProbabilities,
    sample: SAMPLE,
    levelRange: bot.levelRange,
    judgeErrors: 0,
    baseline: createEmptyBaseline(),
    broken: [],
  };
}

/** One monitor run, in the order in which the Worker does it. */
export function runDetectorStep(world: DetectorWorld, random: Random): DetectorStep {
  const { baseline, cases, passProbabilities } = world;
  const seed = Math.floor(random() * 2 ** 32);
  const level = 1 - world.levelRange * random();
  const forced = new Set(world.broken);
  const observations: Observation[] = [];
  const repeats = new Map<string, number>();
  const askCase = ({ id, hash, index }: DetectorWorld["cases"][number], extra: boolean): void => {
    const passes = random() < (passProbabilities[index] as number) * level;
    const outcome = !passes ? "fail" : random() < world.judgeErrors ? "error" : "pass";
    const repeat = repeats.get(id) ?? 0;
    repeats.set(id, repeat + 1);
    observations.push({ case: id, hash, repeat, extra, outcome, errorKind: outcome === "error" ? "judge" : null });
  };
  for (const entry of chooseSample({ baseline, cases, size: world.sample, forced, seed })) askCase(entry, false);
  const [planned, passed] = [observations.length, observations.filter((entry) => entry.outcome === "pass").length];
  const input = { baseline, cases, observations, minDrop: MIN_DROP, runsPerDay: 24, seed };
  let detection = detectDrop(input);
  for (; detection.extraCases.length > 0; detection = detectDrop(input)) {
    for (const id of detection.extraCases) askCase(cases[Number(id)] as DetectorWorld["cases"][number], true);
  }
  const { assessment, baseline: after } = detection.conclude();
  world.baseline = after;
  world.broken = assessment.broken;
  const newlyBroken = assessment.broken.filter((id) => !forced.has(id)).length;
  return { assessment, planned, passed, extra: observations.length - planned, newlyBroken };
}
