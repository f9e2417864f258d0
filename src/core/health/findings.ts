// What one monitor run concluded. Alerts and pages only present it.
import type { Assessment } from "../run/assessment.ts";
import type { LatencyFinding } from "./latency.ts";
import type { MonitorTrial } from "./monitor-trial.ts";
import type { CaseState } from "./state.ts";
import type { TargetHealth } from "./target-health.ts";

/** `unknown`, for an error or a case that was not asked, neither resolves an alert nor sets it back. */
export type RunStatus = "clean" | "failing" | "unknown";

export interface Findings {
  target: TargetHealth;
  assessment: Assessment;
  /** With labels and control replies applied, and without canaries or superseded trials. */
  trials: readonly MonitorTrial[];
  /** Case ids. */
  criticalFailed: string[];
  criticalFlaky: string[];
  criticalUnchecked: string[];
  /** Those of `criticalUnchecked` that were unchecked in their previous run too. */
  criticalUncheckedTwice: string[];
  intermittent: string[];
  failing: string[];
  stale: string[];
  /** Cases that fail under a judge that fails their stored passing replies too. */
  stricter: string[];
  /** For each metric that the run could compare with a history. */
  latency: LatencyFinding[];
  isMostlyFailing: boolean;
  isWidelyStale: boolean;
  isUngrounded: boolean;
  isRestarted: boolean;
  stricterShare: number | undefined;
  getCaseState(id: string): CaseState | undefined;
  hasPassHistory(id: string): boolean;
  getRunStatus(id: string): RunStatus;
}
