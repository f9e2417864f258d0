import { sumValues } from "../../src/core/detector/weights.ts";
import type { Random } from "../../src/core/stats/random.ts";
import { type Bot, createBreakFault, createScaleFault, FAULTS } from "./bots.ts";
import { createDetectorWorld, type DetectorStep, type DetectorWorld, runDetectorStep } from "./world.ts";

export const HISTORY_RUNS = 60;
export const QUIET_RUNS = 50;
export const MAX_DELAY = 40;
/** Runs for which one broken case is observed: three cycles of the sample rotation. */
const SINGLE_BREAK_RUNS = 10;
/** Runs between a fault's alert and its fix. */
const FIRING_RUNS = 4;
/** `firingRuns`: runs for which a trend continues after its alert. */
const TREND = { points: 0.15, runs: 200, firingRuns: 20 };

export const computeMean = (values: readonly number[]): number => sumValues(values) / values.length;
const isDropped = ({ assessment }: DetectorStep): boolean => assessment.state === "dropped";

/** Runs until a step meets the condition, or `limit`. The last step is then the one that did. */
export function runUntil(
  world: DetectorWorld,
  random: Random,
  limit: number,
  predicate: (step: DetectorStep) => boolean = isDropped,
  before?: (run: number) => void,
): { steps: DetectorStep[]; met: boolean } {
  const steps: DetectorStep[] = [];
  while (steps.length < limit) {
    before?.(steps.length + 1);
    const last = runDetectorStep(world, random);
    steps.push(last);
    if (predicate(last)) return { steps, met: true };
  }
  return { steps, met: false };
}

const runFor = (world: DetectorWorld, random: Random, runs: number): DetectorStep[] =>
  runUntil(world, random, runs, () => false).steps;

export interface QuietFigures {
  runs: number;
  /** Per 1,000 runs. */
  alerts: number;
  notices: number;
  /** Shares: of the planned calls, and of the runs. */
  extra: number;
  belowBand: number;
  blind: number;
}

/** Consecutive dropped runs count as one alert. */
export function measureQuietRuns(timelines: readonly DetectorStep[][]): QuietFigures {
  const steps = timelines.flat();
  const computeShare = (value: (step: DetectorStep) => number | boolean): number =>
    computeMean(steps.map((record) => Number(value(record))));
  const starts = timelines.flatMap((timeline) =>
    timeline.filter(
      (record, index) => isDropped(record) && !timeline.slice(Math.max(0, index - 2), index).some(isDropped),
    ),
  );
  return {
    runs: steps.length,
    alerts: (1000 * starts.length) / steps.length,
    notices: 1000 * computeShare((record) => record.newlyBroken),
    extra: computeShare((record) => record.extra) / computeShare((record) => record.planned),
    belowBand: computeShare(({ passed, planned, assessment }) => passed / planned < (assessment.band?.low ?? 0)),
    blind: computeShare((record) => record.assessment.state === "blind"),
  };
}

interface Incident {
  delay: number;
  calls: number;
  /** Undefined where no alert came. */
  after?: { belowBand: boolean; resolvedEarly: boolean; recovery: number };
}

/** Two steady runs in a row resolve an alert. */
const hasResolved = (steps: readonly DetectorStep[]): boolean =>
  steps.map(isDropped).some((dropped, index, all) => !dropped && all[index - 1] === false);

/** Runs until the first steady one, after the healthy pass probabilities are restored. */
const measureRecovery = (world: DetectorWorld, { passProbabilities }: DetectorWorld, random: Random): number =>
  runUntil({ ...world, passProbabilities }, random, MAX_DELAY, (record) => !isDropped(record)).steps.length;

function measureIncident(healthy: DetectorWorld, passProbabilities: number[], random: Random): Incident {
  const world = { ...healthy, passProbabilities };
  const { steps, met } = runUntil(world, random, MAX_DELAY);
  const detection = { delay: steps.length, calls: sumValues(steps.map((record) => record.planned + record.extra)) };
  if (!met) return detection;
  const { assessment, passed, planned } = steps.at(-1) as DetectorStep;
  const { rate, band } = assessment.asked ?? { rate: passed / planned, band: assessment.band };
  const after = {
    belowBand: rate < (band?.low ?? 0),
    resolvedEarly: hasResolved(runFor({ ...world }, random, FIRING_RUNS)),
    recovery: measureRecovery(world, healthy, random),
  };
  return { ...detection, after };
}

interface DetectedTrend {
  /** The true drop in pass rate at the alert, as a fraction. */
  fall: number;
  resolvedEarly: boolean;
  recovery: number;
}

/** Undefined where no alert came before the trend was half done. */
function measureTrend(healthy: DetectorWorld, random: Random): DetectedTrend | undefined {
  const world = { ...healthy };
  const rate = computeMean(healthy.passProbabilities) * (1 - healthy.levelRange / 2);
  let fall = 0;
  const applyDecline = (): void => {
    fall += TREND.points / TREND.runs;
    world.passProbabilities = createScaleFault(1 - fall / rate)(healthy.passProbabilities, random);
  };
  if (!runUntil(world, random, TREND.runs / 2 - 1, isDropped, applyDecline).met) return undefined;
  const detected = { fall, recovery: measureRecovery(world, healthy, random) };
  return {
    ...detected,
    resolvedEarly: hasResolved(runUntil(world, random, TREND.firingRuns, () => false, applyDecline).steps),
  };
}

export interface BotFigures {
  quiet: QuietFigures;
  /** Mean runs and bot calls until the alert, for each of `FAULTS`. */
  delays: number[];
  calls: number[];
  /** Shares of the trials. */
  singleBreakAlerts: number;
  singleBreakNoticed: number;
  trendsDetected: number;
  /** Shares of the alerts. */
  belowBand: number;
  resolvedEarly: number;
  /** Mean runs until the first steady one after the fix, for each of `FAULTS`. */
  recoveries: number[];
  detectedTrends: DetectedTrend[];
}

/** Each world is a new draw of the bot. After its history, every fault and the quiet runs start from a copy. */
export function measureBot(bot: Bot, worlds: number, random: Random): BotFigures {
  const trials = Array.from({ length: worlds }, () => {
    const world = createDetectorWorld(bot, random);
    runFor(world, random, HISTORY_RUNS);
    const singleBreakSteps = runFor(
      { ...world, passProbabilities: createBreakFault(1)(world.passProbabilities, random) },
      random,
      SINGLE_BREAK_RUNS,
    );
    return {
      incidents: Object.values(FAULTS).map((fault) =>
        measureIncident(world, fault(world.passProbabilities, random), random),
      ),
      singleBreakAlert: singleBreakSteps.some(isDropped),
      singleBreakNoticed: singleBreakSteps.some((record) => record.newlyBroken > 0),
      trend: measureTrend(world, random),
      quiet: runFor(world, random, QUIET_RUNS),
    };
  });
  const byFault = Object.keys(FAULTS).map((_, index) => trials.map(({ incidents }) => incidents[index] as Incident));
  const alerts = byFault.flat().flatMap(({ after }) => after ?? []);
  return {
    quiet: measureQuietRuns(trials.map(({ quiet }) => quiet)),
    delays: byFault.map((all) => computeMean(all.map(({ delay }) => delay))),
    calls: byFault.map((all) => computeMean(all.map(({ calls }) => calls))),
    singleBreakAlerts: computeMean(trials.map((record) => Number(record.singleBreakAlert))),
    singleBreakNoticed: computeMean(trials.map((record) => Number(record.singleBreakNoticed))),
    trendsDetected: computeMean(trials.map((record) => Number(record.trend !== undefined))),
    belowBand: computeMean(alerts.map((record) => Number(record.belowBand))),
    resolvedEarly: computeMean(alerts.map((record) => Number(record.resolvedEarly))),
    recoveries: byFault.map((all) => computeMean(all.flatMap(({ after }) => after?.recovery ?? []))),
    detectedTrends: trials.flatMap((record) => record.trend ?? []),
  };
}
