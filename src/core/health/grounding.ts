// A preset cannot promise evidence, so its replies are held to it only while they bring some. That must not stop unseen.
import type { CaseBaseline } from "../detector/baseline.ts";
import { hasReply, type MonitorTrial } from "./monitor-trial.ts";

export const UNGROUNDED_REASON =
  "The reply brought no passages, as this case's replies used to, so its facts could not be checked.";

type TrialsByCase = ReadonlyMap<string, readonly MonitorTrial[]>;

const isWithoutEvidence = (trial: MonitorTrial): boolean => trial.signals.hasEvidence === false;

/** Whether over half of the cases whose replies used to bring evidence have brought none. */
export function hasGroundingStopped(trialsByCase: TrialsByCase, histories: ReadonlyMap<string, CaseBaseline>): boolean {
  const replies = [...trialsByCase]
    .filter(([id]) => histories.get(id)?.hasEvidence)
    .map(([, trials]) => trials.filter(hasReply))
    .filter((trials) => trials.length > 0);
  return replies.filter((trials) => trials.every(isWithoutEvidence)).length > replies.length / 2;
}

/** A pass with no evidence to check it against is an error. */
export const markUngrounded = (trial: MonitorTrial): MonitorTrial =>
  trial.outcome === "pass" && isWithoutEvidence(trial)
    ? { ...trial, outcome: "error", errorKind: "config", reason: UNGROUNDED_REASON }
    : trial;

export function updateEvidenceFlag(
  history: CaseBaseline,
  trials: readonly MonitorTrial[],
  isReported: boolean,
): CaseBaseline {
  const replies = trials.filter(hasReply);
  const hasEvidence = replies.some((trial) => trial.signals.hasEvidence) || undefined;
  const isUnchanged = replies.length === 0 || hasEvidence === history.hasEvidence || (isReported && !hasEvidence);
  return isUnchanged ? history : { ...history, hasEvidence };
}
