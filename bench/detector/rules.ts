// The two textbook rules. Each samples at random, and is tuned on the very quiet runs that it is then measured on.

import { sumValues } from "../../src/core/detector/weights.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import { type Bot, FAULTS } from "./bots.ts";
import { computeMean, HISTORY_RUNS, MAX_DELAY, QUIET_RUNS } from "./measure.ts";
import { CASES, SAMPLE } from "./world.ts";

const FALSE_ALARMS = 1 / 1000;
const CUSUM_ALLOWANCE = 0.5;

/** Takes the score so far and how many standard deviations this run is below the mean; gives the new score. */
type Rule = (score: number, below: number) => number;
const RULES = {
  band: (_, below) => below,
  cusum: (score, below) => Math.max(0, score + below - CUSUM_ALLOWANCE),
} satisfies Record<string, Rule>;

function simulatePassRates(bot: Bot, passProbabilities: readonly number[], runs: number, random: Random): number[] {
  return Array.from({ length: runs }, () => {
    const level = 1 - bot.levelRange * random();
    const sample = shuffleItems(passProbabilities, random).slice(0, SAMPLE);
    return sample.filter((passProbability) => random() < passProbability * level).length / SAMPLE;
  });
}

/** The window is frozen during a fault, which helps the rules: they cannot learn it as normal. */
function computeDeviations(history: number[], later: number[], moving: boolean): number[] {
  const all = [...history, ...later];
  return later.map((rate, index) => {
    const window = moving ? all.slice(index, index + HISTORY_RUNS) : history;
    const centre = computeMean(window);
    return (centre - rate) / Math.sqrt(sumValues(window.map((rate) => (rate - centre) ** 2)) / (window.length - 1));
  });
}

/** The runs, counted from 1, on which the rule raises an alarm. */
function findAlarms(rule: Rule, limit: number, runs: number[]): number[] {
  let score = 0;
  return runs.flatMap((below, index) => {
    score = rule(score, below);
    if (score <= limit) return [];
    score = 0;
    return [index + 1];
  });
}

function tuneThreshold(rule: Rule, quiet: number[][]): number {
  let [low, high] = [0, 20];
  while (high - low > 0.001) {
    const limit = (low + high) / 2;
    const raised = sumValues(quiet.map((runs) => findAlarms(rule, limit, runs).length));
    if (raised > FALSE_ALARMS * quiet.length * QUIET_RUNS) low = limit;
    else high = limit;
  }
  return high;
}

/** Mean runs until the alarm, for each of `faults`. */
export function measureRules(
  bot: Bot,
  worlds: number,
  random: Random,
  faults = Object.values(FAULTS),
): Record<keyof typeof RULES, number[]> {
  const samples = Array.from({ length: worlds }, () => {
    const passProbabilities = Array.from({ length: CASES }, () => bot.samplePassProbability(random));
    const history = simulatePassRates(bot, passProbabilities, HISTORY_RUNS, random);
    const simulateDeviations = (currentProbabilities: readonly number[], runs: number): number[] =>
      computeDeviations(
        history,
        simulatePassRates(bot, currentProbabilities, runs, random),
        currentProbabilities === passProbabilities,
      );
    return {
      quiet: simulateDeviations(passProbabilities, QUIET_RUNS),
      faulty: faults.map((fault) => simulateDeviations(fault(passProbabilities, random), MAX_DELAY)),
    };
  });
  const measureDelays = (rule: Rule): number[] => {
    const limit = tuneThreshold(
      rule,
      samples.map(({ quiet }) => quiet),
    );
    return faults.map((_, index) =>
      computeMean(samples.map(({ faulty }) => findAlarms(rule, limit, faulty[index] ?? [])[0] ?? MAX_DELAY)),
    );
  };
  return { band: measureDelays(RULES.band), cusum: measureDelays(RULES.cusum) };
}
