// A control trial checks and judges a stored passing reply under the current settings. It never calls the target.

import type { Ledger } from "../budget/budget.ts";
import type { Wait } from "../budget/pause.ts";
import type { Exchange } from "../checks/check.ts";
import { runChecks } from "../checks/run-checks.ts";
import type { Script } from "../config/case.ts";
import { TrialError } from "../errors.ts";
import { createJudgeAttempts, type JudgeAttempts } from "../judge/attempts.ts";
import type { Judge } from "../judge/judge.ts";
import { isBlockingTurn } from "./failure.ts";
import type { Turn } from "./records.ts";
import { buildTrialResult, type TrialResult } from "./trial-result.ts";

/** Selects the stored reply for a control trial. */
export interface ControlSource {
  /** The case hash under which the reply passed. */
  hash: string;
  /** The current judge with its served version, where that is what changed. Replies that it passed are no control. */
  judge?: string;
  /** 0 is the newest such reply. */
  index: number;
}

export interface ControlProgress {
  turnIndex: number;
  attempts?: JudgeAttempts;
}

export interface ControlSetup {
  /** Undefined where no verdict can have changed. */
  judge: Judge | undefined;
  ledger: Ledger;
  wait: Wait;
}

export const NO_CONTROL_REPLY = "No stored passing reply answers the case's current questions.";

const listQuestions = ({ history, turns, adaptive }: Script): string =>
  JSON.stringify([history, turns.map(({ ask }) => ask), adaptive?.user]);

export const hasSameQuestions = (left: Script, right: Script): boolean => listQuestions(left) === listQuestions(right);

/** The transcript is not stored a second time. */
export const buildControlResult = (turns: Turn[], error?: TrialError): TrialResult => ({
  ...buildTrialResult({ turns, retried: null }, error),
  turns: [],
});

/** Updates `progress`, so that the caller can store it when `wait` throws `Pause`. */
export async function runControlTrial(
  { judge, ledger, wait }: ControlSetup,
  exchanges: readonly Exchange[],
  progress: ControlProgress,
): Promise<TrialResult> {
  const turns = exchanges.map((exchange): Turn => ({ ask: exchange.ask, checks: runChecks(exchange) }));
  if (turns.some(isBlockingTurn)) return buildControlResult(turns);
  // The stored reply lacks what a new check reads, such as a path of `fields`, so it shows nothing.
  if (turns.some(({ checks }) => checks.some(({ outcome }) => outcome === "error")))
    return buildControlResult([], new TrialError("config", NO_CONTROL_REPLY));
  if (!judge) return buildControlResult(turns);
  for (const exchange of exchanges.slice(progress.turnIndex)) {
    progress.attempts ??= createJudgeAttempts();
    const judgement = await judge(exchange, ledger, { attempts: progress.attempts, wait }, async () => []);
    const turn: Turn = { ask: exchange.ask, checks: [], judgement };
    if (judgement.error)
      return buildControlResult([turn], new TrialError(judgement.error.kind, judgement.error.message));
    if (isBlockingTurn(turn)) return buildControlResult([turn]);
    progress.attempts = undefined;
    progress.turnIndex += 1;
    if (progress.turnIndex < exchanges.length) await wait(0);
  }
  return buildControlResult([]);
}
