// Classifies a failed turn by how far it can be trusted without confirmation.
import type { CheckResult } from "../checks/reply.ts";
import { isSubstantiveNo } from "../judge/judgement.ts";
import type { Turn } from "./records.ts";

/**
 * `rule` and `stale`: a failed check. `verdict`: a "no" on substance that no second opinion contradicts.
 * `unconfirmed`: one that the second opinion contradicts. `style`: only "not concise".
 */
export type FailureType = "rule" | "stale" | "verdict" | "unconfirmed" | "style";

export interface TrialFailure {
  type: FailureType;
  /** The failed check or question. Equal signatures mean that a case fails in the same way. */
  signature: string;
  /** For a stale turn, or a failed `contains` or `containsAny`: the expected value, and what a grounded reply gave in its place. */
  expected?: string;
  actual?: string;
  /** Of the decisive turn, which is not the last where the conversation went on past it. */
  turnIndex?: number;
}

/** `facts` and `agreesWith` quote the reply or the page in `expected`, which differs from trial to trial. */
export const getCheckSignature = ({ check, expected }: CheckResult): string =>
  check === "facts" || check === "agreesWith" ? check : `${check}: ${expected}`;

export function classifyFailure({ checks, judgement, stale, currentValue }: Turn): TrialFailure | undefined {
  const failedCheck = checks.find(({ outcome }) => outcome === "fail");
  if (failedCheck) {
    const { check, expected } = failedCheck;
    return {
      type: stale ? "stale" : "rule",
      signature: getCheckSignature(failedCheck),
      ...((stale || check === "contains" || check === "containsAny") && { expected, actual: currentValue }),
    };
  }
  const objection = judgement?.verdicts.find(isSubstantiveNo);
  if (objection) return { type: judgement?.secondOpinion === "pass" ? "unconfirmed" : "verdict", signature: "judge" };
  return judgement?.verdicts.some(({ pass }) => !pass) ? { type: "style", signature: "concise" } : undefined;
}

/** Whether this type of failure counts against the bot in alerts. */
export const isSubstantive = (type: FailureType | undefined): boolean =>
  type === "rule" || type === "stale" || type === "verdict";

/** Any other failure must not hide what the later turns would show. */
export const isBlockingTurn = (turn: Turn): boolean => !turn.overruled && isSubstantive(classifyFailure(turn)?.type);

/** The index of the turn whose failure decides the trial; -1 where none failed. */
export function findDecisiveTurnIndex(turns: readonly Turn[]): number {
  const types = turns.map((turn) => classifyFailure(turn)?.type);
  const byPriority = [types.findLastIndex(isSubstantive), types.indexOf("unconfirmed"), types.indexOf("style")];
  return byPriority.find((index) => index >= 0) ?? -1;
}
