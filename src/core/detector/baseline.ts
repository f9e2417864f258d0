import type { Outcome } from "../checks/reply.ts";
import type { ErrorKind } from "../errors.ts";

export type Counts = readonly [passes: number, fails: number];

/** One case's history. Plain JSON, one row each; replaced and never changed in place, so changes are easy to find. */
export interface CaseBaseline {
  hash: string;
  /** The number of the monitor run that last sampled it. */
  sampledIn: number;
  settled: Counts;
  /** The newest trials, oldest first, held back so that a fault is not learned as normal. */
  held: readonly (readonly [age: number, passes: number, fails: number])[];
  /** Trials since the case broke or the suite dropped. Only accepting a new baseline learns them. */
  faulty?: Counts;
  /** After an edit: the hash under which this history was learned, until a control reply has carried it over. */
  controlHash?: string;
  /** The judges under which it is known to pass. Unset means the suite's `judge`. */
  judges?: readonly string[];
  /** Whether its replies bring evidence, on a target that does not promise any. */
  hasEvidence?: boolean;
  /** By metric: the mean logarithm of its time in milliseconds, and the number of runs behind that. */
  latency?: Partial<Record<"total" | "firstToken", readonly [mean: number, count: number]>>;
  /** Set while it is broken: the pass probability that it had before. */
  brokenFrom?: number;
}

/** The probability of each value of `levelGrid`, split by whether the bot has changed. Sums to 1. */
export interface Belief {
  normal: readonly number[];
  changed: readonly number[];
}

/** What the histories of all cases say together. */
export interface Profile {
  /** The share of cases at each value of `probabilityGrid`. */
  prior: readonly number[];
  /** The suite's normal pass rate. */
  rate: number;
  /** The relative variance of that rate, from having few trials. */
  variance: number;
}

/** The newest runs, where together they are surely worse than the older ones. */
export interface Trend {
  runs: number;
  trials: number;
  rate: number;
  /** The share of the passes that is gone, and the share that noise could explain. */
  fall: number;
  reach: number;
  /** The share of the passes that is left by now. */
  level: number;
}

export interface Drop {
  /** Whether the cases that are not known to be broken got worse too. */
  broad: boolean;
  /** The share of its passes that a case which was not asked is thought to have kept. */
  level: number;
  /** How many cases each broken one stands for, where the suite is too large to ask them all. */
  multiple: number;
}

/** Plain JSON of bounded size. */
export interface SuiteBaseline {
  runs: number;
  /** How many runs it has learned from. */
  age: number;
  /** The judge of the last run that had verdicts, with its served version; "" for rules only. */
  judge?: string;
  profile?: Profile;
  belief?: Belief;
  /** The log likelihood of each value of `deviationGrid`. */
  wobble?: readonly number[];
  /** Extra trials spent beyond the allowance, in runs' worth. */
  debt: number;
  slide?: Trend;
  drop?: Drop;
}

export interface Baseline {
  suite: SuiteBaseline;
  cases: ReadonlyMap<string, CaseBaseline>;
}

export const createEmptyBaseline = (): Baseline => ({ suite: { runs: 0, age: 0, debt: 0 }, cases: new Map() });

export interface CaseRef {
  id: string;
  hash: string;
  critical: boolean;
}

/** One ended trial. */
export interface Observation {
  case: string;
  hash: string;
  repeat: number;
  extra: boolean;
  outcome: Outcome;
  errorKind: ErrorKind | null;
  /** False where a verdict is missing; null where none was needed, as when a rule failed. */
  judged?: boolean | null;
  /** Its stored outcome is a fail that does not count against the bot, so `outcome` is a pass here. */
  isExcused?: boolean;
}

/** A monitor run so far. */
export interface DetectorInput {
  baseline: Baseline;
  /** The whole suite. */
  cases: readonly CaseRef[];
  observations: readonly Observation[];
  /** The smallest fall worth an alert, as a share. */
  minDrop: number;
  /** How often the suite's schedule is due, so that false alerts per month do not grow with it. */
  runsPerDay: number;
  seed: number;
}

/** The thresholds are set for hourly runs. A suite that runs more often divides an hour's risk among its runs. */
export const getRunShare = ({ runsPerDay }: Pick<DetectorInput, "runsPerDay">): number => Math.min(1, 24 / runsPerDay);
