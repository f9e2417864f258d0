import type { Ledger } from "../budget/budget.ts";
import { createWait, type Wait } from "../budget/pause.ts";
import type { Exchange } from "../checks/check.ts";
import { TrialError } from "../errors.ts";
import { createModelClient, type ModelClient } from "../model/client.ts";
import type { Model } from "../model/model.ts";
import type { Runtime } from "../runtime.ts";
import { createJudgeAttempts, type JudgeAttempts } from "./attempts.ts";
import { isSubstantiveNo, type Judgement, type Verdict } from "./judgement.ts";
import {
  addReviewedReplies,
  buildJudgePrompt,
  buildRetryPrompt,
  type JudgePrompt,
  type ReviewedReply,
} from "./prompt.ts";
import { readVerdicts } from "./read-verdicts.ts";

/** For a caller that works in slices. It keeps `attempts` when `wait` throws, and passes them again. */
export interface JudgeRetryContext {
  attempts: JudgeAttempts;
  wait: Wait;
}

/**
 * Never throws for the judge's or the budget's faults: they are in the judgement's `error`. With `getReviewedReplies`,
 * a "no" on substance gets a second opinion, which sees those replies.
 */
type JudgeExchange = (
  exchange: Exchange,
  ledger: Ledger,
  retryContext?: JudgeRetryContext,
  getReviewedReplies?: () => Promise<ReviewedReply[]>,
) => Promise<Judgement>;

/** `callModel` shares the judge's model, and with it its circuit breaker. */
export type Judge = JudgeExchange & { callModel: ModelClient };

const MAX_RECORD_CHARS = 400_000;

export function createJudge(runtime: Runtime, loadModel: () => Promise<Model>): Judge {
  const callClient = createModelClient(runtime, loadModel);

  async function requestVerdicts(
    exchange: Exchange,
    prompt: JudgePrompt,
    ledger: Ledger,
    { attempts, wait }: JudgeRetryContext,
  ): Promise<Verdict[]> {
    if (prompt.record.length > MAX_RECORD_CHARS) {
      throw new TrialError(
        "config",
        `The evidence and history are over ${MAX_RECORD_CHARS} characters, too large to judge. Map only what the bot's model saw.`,
      );
    }
    return callClient(
      {
        prompt,
        retryPrompt: buildRetryPrompt(prompt),
        parseOutput: (text) => readVerdicts(text, prompt.questions, exchange.reply),
      },
      { ledger, wait, retryState: attempts, log: attempts.judgement },
    );
  }

  const judgeExchange: JudgeExchange = async (
    unredactedExchange,
    ledger,
    retryContext = { attempts: createJudgeAttempts(), wait: createWait(runtime) },
    getReviewedReplies,
  ) => {
    const { judgement } = retryContext.attempts;
    const exchange = runtime.secrets.redact(unredactedExchange);
    const prompt = buildJudgePrompt(exchange);
    const isResumed = judgement.verdicts.length > 0;
    try {
      if (!isResumed) judgement.verdicts = await requestVerdicts(exchange, prompt, ledger, retryContext);
      if (getReviewedReplies && judgement.verdicts.some(isSubstantiveNo)) {
        if (!isResumed) await retryContext.wait(0);
        const secondPrompt = addReviewedReplies(prompt, await getReviewedReplies());
        const verdicts = await requestVerdicts(exchange, secondPrompt, ledger, retryContext);
        judgement.secondOpinion = verdicts.some(isSubstantiveNo) ? "fail" : "pass";
      }
    } catch (error) {
      if (!(error instanceof TrialError)) throw error;
      const kind = error.kind === "budget" || error.kind === "config" ? error.kind : "judge";
      // If only the second opinion failed, the first verdicts are kept.
      if (judgement.verdicts.length === 0) judgement.error = { kind, message: error.message };
    }
    return runtime.secrets.redact(judgement);
  };
  return Object.assign(judgeExchange, { callModel: callClient });
}
