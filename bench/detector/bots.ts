import { readFileSync } from "node:fs";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";

export interface Bot {
  name: string;
  /** Draws one case's pass probability. */
  samplePassProbability: (random: Random) => number;
  /** Each run multiplies all pass probabilities by one factor, uniform between 1 less this and 1. */
  levelRange: number;
}

function sampleSteadyProbability(random: Random): number {
  const kind = random();
  return kind < 0.82 ? 0.997 : kind < 0.92 ? 0.5 + 0.45 * random() : 0.03;
}

function sampleFlakyProbability(random: Random): number {
  const kind = random();
  return kind < 0.45 ? 0.98 : kind < 0.85 ? 0.15 + 0.75 * random() : 0.04;
}

export const STEADY: Bot = { name: "steady", samplePassProbability: sampleSteadyProbability, levelRange: 0 };
export const FLAKY: Bot = { name: "flaky", samplePassProbability: sampleFlakyProbability, levelRange: 0 };
export const VARIABLE: Bot = { name: "wobbly", samplePassProbability: sampleSteadyProbability, levelRange: 0.05 };

/** Bots whose cases are drawn from published repeated trials: `{source: {case: [0 or 1, …]}}`. */
export function loadRecordedBots(path: string): Bot[] {
  const sources: Record<string, Record<string, number[]>> = JSON.parse(readFileSync(path, "utf8"));
  return ["llm-stability", "tau-bench"].map((name) => {
    const passProbabilities = Object.entries(sources)
      .filter(([source]) => source.startsWith(name))
      .flatMap(([, cases]) => Object.values(cases))
      .map((trials) => (trials.filter(Boolean).length + 0.05) / (trials.length + 0.1));
    if (passProbabilities.length === 0) throw new Error(`${path} has no source that starts with "${name}".`);
    return {
      name,
      samplePassProbability: (random) => passProbabilities[Math.floor(random() * passProbabilities.length)] as number,
      levelRange: 0,
    };
  });
}

/** Turns the cases' pass probabilities into those of the faulty bot. */
export type Fault = (passProbabilities: readonly number[], random: Random) => number[];

function applyBreaks(passProbabilities: readonly number[], chosen: number[]): number[] {
  const broken = new Set(chosen);
  return passProbabilities.map((passProbability, index) =>
    broken.has(index) ? Math.min(passProbability, 0.05) : passProbability,
  );
}

export const createBreakFault =
  (size: number): Fault =>
  (passProbabilities, random) => {
    const reliable = [...passProbabilities.keys()].filter((index) => (passProbabilities[index] as number) > 0.9);
    return applyBreaks(passProbabilities, shuffleItems(reliable, random).slice(0, size));
  };

/** A random half of all cases, whether they passed before or not. */
export const applyHalfBreak: Fault = (passProbabilities, random) =>
  applyBreaks(
    passProbabilities,
    shuffleItems([...passProbabilities.keys()], random).slice(0, Math.ceil(passProbabilities.length / 2)),
  );

export const createScaleFault =
  (factor: number): Fault =>
  (passProbabilities) =>
    passProbabilities.map((passProbability) => passProbability * factor);

export const FAULTS: Record<string, Fault> = {
  "break 5": createBreakFault(5),
  "break 10": createBreakFault(10),
  "×0.9": createScaleFault(0.9),
};
