import { isSubstantivePass, type MonitorTrial } from "../health/monitor-trial.ts";
import type { ProbeRecord } from "../run/probe-record.ts";

/** `labelled` is the first of `trials` with labels applied. */
export function buildProbeRecord(
  at: number,
  trials: readonly { outcome: MonitorTrial["outcome"]; costUsd: number }[],
  labelled: MonitorTrial,
): ProbeRecord {
  const outcome = trials[0]?.outcome === "fail" && labelled.outcome === "pass" ? "fail" : (labelled.outcome ?? "error");
  return {
    at,
    case: labelled.case,
    outcome,
    errorKind: labelled.errorKind ?? undefined,
    latencyMs: labelled.latencyMs === null ? undefined : Math.round(labelled.latencyMs),
    isExcused: (outcome === "fail" && isSubstantivePass(labelled)) || undefined,
    costUsd: Number(trials.reduce((sum, trial) => sum + trial.costUsd, 0).toPrecision(3)) || undefined,
  };
}
