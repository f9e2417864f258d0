// What the health model knows of one ended trial of a monitor run.
import type { UserScript } from "../config/user.ts";
import { isSubstantive } from "../run/failure.ts";
import type { TrialRole } from "../run/plan.ts";
import type { TrialSummary } from "../run/records.ts";
import type { TrialSignals } from "../run/trial-result.ts";

export interface MonitorTrial
  extends Pick<
    TrialSummary,
    "id" | "case" | "critical" | "repeat" | "extra" | "outcome" | "errorKind" | "reason" | "judged" | "latencyMs"
  > {
  hash: string;
  pageAfter: number | null;
  role: TrialRole | null;
  endedAt: number | null;
  signals: TrialSignals;
  /** It failed, and `outcome` is what a label says of the same reply. */
  isLabelled?: boolean;
}

export interface MonitorCase {
  id: string;
  hash: string;
  critical: boolean;
  script: { turns: readonly unknown[]; sideEffects: boolean; adaptive?: UserScript };
}

/** One more trial of a case. With `replaces`, it stands in for that planned trial. */
export interface TrialRequest {
  case: string;
  role?: TrialRole;
  replaces?: string;
}

export const requestConfirmations = (id: string, trialCount: number): TrialRequest[] =>
  Array.from({ length: Math.max(0, trialCount) }, () => ({ case: id, role: "confirmation" }));

export const isPlanned = (trial: MonitorTrial): boolean => !trial.extra;

export const isTargetError = (trial: MonitorTrial): boolean => trial.errorKind === "target";

/** The circuit breaker ended it before it called the target. */
export const isSkipped = (trial: MonitorTrial): boolean => isTargetError(trial) && trial.signals.errorAt === undefined;

export const hasReply = (trial: MonitorTrial): boolean =>
  trial.outcome !== "error" || (!isTargetError(trial) && trial.latencyMs !== null);

/** A fail that counts against the bot: not one of style alone, nor a verdict that a second opinion contradicts. */
export const isSubstantiveFailure = (trial: MonitorTrial): boolean =>
  trial.outcome === "fail" &&
  (trial.signals.failure?.type === "unconfirmed"
    ? trial.isLabelled === true
    : isSubstantive(trial.signals.failure?.type));

export const isVerdictFailure = (trial: MonitorTrial): boolean =>
  trial.outcome === "fail" && trial.signals.failure?.type === "verdict";

export const isStaleFailure = (trial: MonitorTrial): boolean =>
  trial.outcome === "fail" && trial.signals.failure?.type === "stale";

export const isSubstantivePass = (trial: MonitorTrial): boolean =>
  trial.outcome !== "error" && !isSubstantiveFailure(trial);

export const isFailureOrTargetError = (trial: MonitorTrial): boolean =>
  isSubstantiveFailure(trial) || isTargetError(trial);

export function findCommonestReason(trials: readonly MonitorTrial[]): string {
  const groups = Map.groupBy(trials, (trial) => trial.reason ?? "");
  return [...groups].sort(([, left], [, right]) => right.length - left.length)[0]?.[0] ?? "";
}
