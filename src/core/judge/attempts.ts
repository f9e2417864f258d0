import { sumUsage } from "../budget/usage.ts";
import { createRetryState, type RetryState } from "../model/retry-policy.ts";
import type { Judgement } from "./judgement.ts";

/** The progress of judging one turn. Stored as JSON, so that another invocation can continue. */
export interface JudgeAttempts extends RetryState {
  judgement: Judgement;
}

export const createJudgeAttempts = (): JudgeAttempts => ({
  judgement: { verdicts: [], retries: [], usage: sumUsage([]) },
  ...createRetryState(),
});
