import type { MonitorTrial } from "../health/monitor-trial.ts";

/** What a suite's probes remember between each other. Stored as JSON. */
export interface ProbeState {
  /** How many probes have been chosen, and how many of them were critical. */
  probeCount: number;
  criticalCount: number;
  /** The position in the rotation of the other cases. */
  cursor: number;
  nextCase?: string;
  /** The trials that the baseline has not learned yet. */
  batch: readonly MonitorTrial[];
  errorStreak: number;
  errorScore?: number;
  cleanStreak?: number;
  /** Whether the last run that a probe started took no token. */
  wasLastRunFree?: boolean;
  /** When a critical case last failed a rule and then passed. */
  criticalFailureAt?: number;
  /** When the token bucket of started runs is full again. */
  bucketFullAt: number;
}

export const createProbeState = (): ProbeState => ({
  probeCount: 0,
  criticalCount: 0,
  cursor: 0,
  batch: [],
  errorStreak: 0,
  bucketFullAt: 0,
});
