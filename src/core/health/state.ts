// What the health model remembers between runs. All of it is stored as JSON.

import { type Baseline, type Counts, createEmptyBaseline } from "../detector/baseline.ts";
import type { FaultKind } from "../run/assessment.ts";

export interface Acceptance {
  author: string;
  /** The case's trials from shortly before the acceptance on, so that a further fall is still reported. */
  counts: Counts;
  /** Trials in a row with the outcome pass. */
  passStreak?: number;
}

/** What a label undid, kept while labels explain the case's failures, so that a corrected label can restore it. */
export interface Overruling {
  alerts: { kind: FaultKind; onCall: boolean }[];
  previous: CaseState;
  brokenFrom?: number;
}

/** Replaced and never changed in place, so that changed rows are easy to find. */
export interface CaseState {
  hash: string;
  /** Trials in a row that did not pass, for any reason but a fault of the monitor or of the whole target. */
  failStreak: number;
  /** Trials in a row that failed only for want of a value that has left the evidence. */
  staleStreak: number;
  /** Trials in a row with no failure on substance. */
  passStreak: number;
  /** How it last failed. */
  signature?: string;
  expected?: string;
  actual?: string;
  /** Its last trial got a target error while the target answered other cases. */
  isCrashing?: boolean;
  /** The trials since the case last looked as good as its history: a CUSUM that restarts at zero. */
  window?: Counts;
  /** `window` confirmed that it fails more often than it used to. */
  isIntermittent?: boolean;
  /** It has passed between the failures of an open fault, so a few passes show no recovery. */
  isMixed?: boolean;
  /** It passed, and then the judge or an edit made its stored passing replies fail. */
  stricterBy?: TestChange;
  /** Errors hid, in its last run, whether this case failed. Set for a critical case, and for a source's error. */
  isUnchecked?: boolean;
  /** Its runs in a row in which the page of `agreesWith` could not be used. */
  sourceErrorRuns?: number;
  acceptance?: Acceptance;
  overruling?: Overruling;
}

export type TestChange = "judge" | "edit";

export type DegradationLevel = "notice" | "page";

export interface ErrorRate {
  errorCount: number;
  callCount: number;
}

export const LATENCY_METRICS = ["total", "firstToken"] as const;
export type LatencyMetric = (typeof LATENCY_METRICS)[number];

/** Levels are logarithms of the factor between a run's times and its cases' means. */
export interface LatencyState {
  /** By hour of the day in UTC: the mean level, and the number of runs behind it. */
  hourLevels: Partial<Record<number, readonly [mean: number, count: number]>>;
  /** Of the last run that was learned. */
  level: number;
  /** Of a healthy run's level around its hour's. */
  variance: readonly [mean: number, count: number];
  /** A CUSUM of the evidence for a doubling. Nothing is learned while it is above zero. */
  logRatio: number;
  isRegressed?: boolean;
}

export interface SuiteState {
  latency?: Partial<Record<LatencyMetric, LatencyState>>;
  /** The target's own share of first attempts that get an error, learned while it is not degraded. */
  errorRate?: number;
  /** First attempts of the last runs, while they hold too few errors to measure the rate. */
  recentErrors?: ErrorRate;
  degradation?: DegradationLevel;
  /** Since the last run with no control trial: cases whose first control reply passed, and those with mixed results. */
  controlCounts?: Counts;
  /** Replies that used to bring evidence have stopped bringing any. */
  isUngrounded?: boolean;
}

export interface MonitorState {
  baseline: Baseline;
  suite: SuiteState;
  cases: ReadonlyMap<string, CaseState>;
}

export const createMonitorState = (): MonitorState => ({
  baseline: createEmptyBaseline(),
  suite: {},
  cases: new Map(),
});

export const createCaseState = (hash: string): CaseState => ({ hash, failStreak: 0, staleStreak: 0, passStreak: 0 });
