import { sumUsage } from "../budget/usage.ts";
import type { Outcome } from "../checks/reply.ts";
import type { TrialError } from "../errors.ts";
import { truncateText } from "../text.ts";
import { classifyFailure, findDecisiveTurnIndex, type TrialFailure } from "./failure.ts";
import type { Trial, Turn } from "./records.ts";
import { listFailureReasons } from "./turn.ts";

/** What the health model reads of an ended trial, so that it needs no transcript. Stored as JSON. */
export interface TrialSignals {
  failure?: TrialFailure;
  /** When the target first gave an error in this trial, even if the retry then succeeded. */
  errorAt?: number;
  hasEvidence?: boolean;
  /** Of the slowest turn, where the reply was streamed. */
  firstTokenMs?: number;
}

/** What running a trial adds to its plan. */
export type TrialResult = Omit<Trial, "id" | "case" | "critical" | "repeat" | "extra"> & {
  outcome: Outcome;
  signals: TrialSignals;
};

const MAX_REASON_CHARS = 500;

export function buildTrialResult(
  { turns, retried, errorAt }: { turns: Turn[]; retried: string | null; errorAt?: number },
  error?: TrialError,
): TrialResult {
  const failedIndex = error ? -1 : findDecisiveTurnIndex(turns);
  const failedTurn = turns[failedIndex];
  const failure = failedTurn && classifyFailure(failedTurn);
  const reason = error?.message ?? (failedTurn && listFailureReasons(failedTurn)[0]);
  const unjudgedIndex = turns.findIndex(({ judgement }) => error && judgement?.error?.message === error.message);
  const turnNumber = Math.max(failedIndex, unjudgedIndex) + 1 || turns.length;
  const judgements = turns.flatMap((turn) => turn.judgement ?? []);
  const firstTokenTimes = turns.flatMap((turn) => turn.reply?.firstTokenMs ?? []);
  const latencies = turns.flatMap((turn) => turn.reply?.latencyMs ?? []);
  return {
    outcome: error ? "error" : failedTurn ? "fail" : "pass",
    errorKind: error?.kind ?? null,
    reason:
      reason === undefined
        ? null
        : truncateText(turns.length > 1 ? `Turn ${turnNumber}: ${reason}` : reason, MAX_REASON_CHARS),
    signals: {
      failure: failure && { ...failure, turnIndex: failedIndex },
      errorAt,
      firstTokenMs: firstTokenTimes.length > 0 ? Math.max(...firstTokenTimes) : undefined,
      hasEvidence: turns.some(({ reply }) => Boolean(reply?.evidence.length)),
    },
    judged: judgements.length > 0 ? judgements.every((judgement) => !judgement.error) : null,
    judgeVersion: judgements.findLast(({ model }) => model)?.model ?? null,
    retried,
    latencyMs: latencies.length > 0 ? Math.max(...latencies) : null,
    ...sumUsage(turns.flatMap((turn) => [turn.reply?.usage, turn.judgement?.usage, turn.answerUsage])),
    turns,
  };
}
