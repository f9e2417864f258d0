import { DETECTOR_PARAMETERS } from "../../src/core/detector/parameters.ts";
import { type Random, shuffleItems } from "../../src/core/stats/random.ts";
import { applyHalfBreak, type Bot, VARIABLE } from "./bots.ts";
import { measureQuietRuns, type QuietFigures, runUntil } from "./measure.ts";
import { createDetectorWorld, type DetectorStep, type DetectorWorld, runDetectorStep } from "./world.ts";

/** Runs in each world, all measured from a cold start. */
const RUNS = 100;
/** The runs before which half of the cases break, in a copy of the world. */
const BREAKS_AT = [4, 5, 10, 24, 60, 100];

export interface Setup {
  name: string;
  runs?: number;
  cases?: number;
  /** All five by default. */
  bots?: Bot[];
  /** Changes the world before a run, counted from 1. */
  before?: (world: DetectorWorld, run: number, bot: Bot, random: Random) => void;
}

/** Rewrites a tenth of the cases. People add what the bot gets wrong, so a quarter of those fail. */
function rewriteCases(world: DetectorWorld, run: number, bot: Bot, random: Random): void {
  const edited = new Set(shuffleItems([...world.cases.keys()], random).slice(0, world.cases.length / 10));
  world.cases = world.cases.map((entry) => (edited.has(entry.index) ? { ...entry, hash: `${run}` } : entry));
  world.passProbabilities = world.passProbabilities.map((passProbability, index) =>
    !edited.has(index) ? passProbability : random() < 0.25 ? 0.03 : bot.samplePassProbability(random),
  );
}

export const SETUPS: Setup[] = [
  { name: "24 cases", cases: 24 },
  { name: "1,000 cases", cases: 1000 },
  { name: "full runs", before: (world) => Object.assign(world, { sample: undefined }) },
  { name: "doubled wobble", bots: [{ ...VARIABLE, levelRange: 2 * VARIABLE.levelRange }] },
  { name: "first day", runs: 24 },
  // With one run a day: the most edits for each run of history.
  {
    name: "edited weekly",
    before: (world, run, bot, random) => run % 7 === 0 && rewriteCases(world, run, bot, random),
  },
  // They start once there is a baseline without them, which is harder than having had them always.
  { name: "5% judge errors", before: (world, run) => run === 20 && Object.assign(world, { judgeErrors: 0.05 }) },
];

export interface SetupFigures {
  quiet: QuietFigures;
  /** How often half of the cases broke. */
  breaks: number;
  /** For each time that no alert came within two runs, how many of those cases had truly been reliable. */
  missed: number[];
}

export function measureSetup(setup: Setup, bot: Bot, quietRuns: number, random: Random): SetupFigures {
  const runs = setup.runs ?? RUNS;
  let breaks = 0;
  const missed: number[] = [];
  const timelines = Array.from({ length: Math.ceil(quietRuns / runs) }, () => {
    const world = createDetectorWorld(bot, random, setup.cases);
    const steps: DetectorStep[] = [];
    for (let run = 1; run <= runs; run += 1) {
      setup.before?.(world, run, bot, random);
      if (BREAKS_AT.includes(run)) {
        breaks += 1;
        const passProbabilities = applyHalfBreak(world.passProbabilities, random);
        if (!runUntil({ ...world, passProbabilities }, random, 2).met)
          missed.push(
            world.passProbabilities.filter(
              (previous, index) =>
                previous >= DETECTOR_PARAMETERS.caseRegression.reliableProbability &&
                previous !== passProbabilities[index],
            ).length,
          );
      }
      steps.push(runDetectorStep(world, random));
    }
    return steps;
  });
  const { extra } = measureQuietRuns(
    timelines.map((steps) => steps.filter((entry) => entry.assessment.state !== "learning")),
  );
  return { quiet: { ...measureQuietRuns(timelines), extra }, breaks, missed };
}
