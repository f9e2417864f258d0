import * as z from "zod";
import type { Ledger } from "../budget/budget.ts";
import type { Exchange } from "../checks/check.ts";
import { outcomeSchema } from "../checks/reply.ts";
import type { JudgeAttempts } from "../judge/attempts.ts";
import type { Judge, JudgeRetryContext } from "../judge/judge.ts";
import type { Verdict } from "../judge/judgement.ts";
import { truncateText } from "../text.ts";

export const judgingResultSchema = z.object({
  outcome: outcomeSchema,
  reason: z.string().nullable().describe('The judge\'s reasons for "no", or the error'),
  quote: z.string().nullable(),
  ask: z.string(),
  reply: z.string().describe("The start of the reply"),
});

/** The judge's result for the turns of a stored conversation that it has judged so far. */
export interface JudgingProgress extends z.infer<typeof judgingResultSchema> {
  /** Number of turns judged. */
  turns: number;
  done: boolean;
  model: string | null;
  /** Set if a slice ended between two attempts at the next turn. */
  attempts?: JudgeAttempts;
}

/** A report includes these texts for every disagreement, and must fit in one D1 row. */
const MAX_CHARS = 300;

const formatVerdict = ({ question, errorType, reason }: Verdict): string => `${question} (${errorType}): ${reason}`;

export const createJudgingProgress = (): JudgingProgress => ({
  outcome: "pass",
  reason: null,
  quote: null,
  ask: "",
  reply: "",
  turns: 0,
  done: false,
  model: null,
});

/** Judges the next turn. As in a trial, the first "no" or error ends the conversation. */
export async function judgeNextTurn(
  judge: Judge,
  ledger: Ledger,
  exchanges: Exchange[],
  progress: JudgingProgress,
  pacing?: JudgeRetryContext,
): Promise<JudgingProgress> {
  const exchange = exchanges[progress.turns];
  if (!exchange) return { ...progress, done: true };
  const { verdicts, error, model } = await judge(exchange, ledger, pacing);
  const failedVerdicts = verdicts.filter((verdict) => !verdict.pass);
  const outcome = error ? "error" : failedVerdicts.length > 0 ? "fail" : "pass";
  const quote = failedVerdicts.find((verdict) => verdict.quote)?.quote;
  return {
    outcome,
    reason: truncateText(error?.message ?? failedVerdicts.map(formatVerdict).join("; "), MAX_CHARS) || null,
    quote: quote ? truncateText(quote, MAX_CHARS) : null,
    ask: truncateText(exchange.ask, MAX_CHARS),
    reply: truncateText(exchange.reply.text, MAX_CHARS),
    turns: progress.turns + 1,
    done: outcome !== "pass" || progress.turns + 1 === exchanges.length,
    model: model ?? progress.model,
  };
}
