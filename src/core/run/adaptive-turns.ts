// The turns of a case with a `user`: whether one meets `until`, and what the user says after it.
import { createWait } from "../budget/pause.ts";
import { sumUsage } from "../budget/usage.ts";
import type { Exchange } from "../checks/check.ts";
import type { CheckResult } from "../checks/reply.ts";
import type { UserScript } from "../config/user.ts";
import { TrialError } from "../errors.ts";
import { createJudgeAttempts } from "../judge/attempts.ts";
import type { Verdict } from "../judge/judgement.ts";
import type { UserAnswer } from "../user/answer.ts";
import { countTimesGiven, decideAnswer, formatMessage, MAX_TIMES_GIVEN } from "../user/decide-answer.ts";
import { buildChoiceRequest, createUnanswerableError } from "../user/unanswerable.ts";
import { findUntilFailure, findWrongInput, isUntilVerdict, listUnmetChecks } from "../user/until.ts";
import type { Turn } from "./records.ts";
import type { TrialProgress, TrialSetup } from "./trial-setup.ts";
import { buildHistory } from "./turn.ts";

/** The failed check that ends the conversation at `turn`, if any. `unmet` says what its reply lacks. */
function findProgressFailure(
  script: UserScript,
  turns: Turn[],
  exchange: Exchange,
  unmet: string,
): CheckResult | undefined {
  const decision = decideAnswer(script.user, turns, exchange.reply, exchange.anchor.locale);
  return findWrongInput(exchange, script.until) ?? findUntilFailure(decision, script, turns.length, unmet);
}

/** Sets `turn.meetsUntil` by rules alone. Returns a check that fails or cannot be evaluated, if there is one. */
export function checkUntil(script: UserScript, earlier: Turn[], turn: Turn, exchange: Exchange): CheckResult[] {
  const unmetChecks = listUnmetChecks(exchange, script.until);
  const [unmet] = unmetChecks;
  if (!unmet) turn.meetsUntil = true;
  const problem =
    unmet &&
    (unmetChecks.find(({ outcome }) => outcome === "error") ??
      findProgressFailure(script, [...earlier, turn], exchange, `${unmet.expected} (${unmet.actual})`));
  return problem ? [problem] : [];
}

/**
 * While the conversation can go on, a "no" to a question of `until` means "not yet". Otherwise it stays a verdict, so
 * that it is confirmed before it pages.
 */
export function applyUntilVerdicts(script: UserScript, earlier: Turn[], turn: Turn, exchange: Exchange): void {
  const { judgement } = turn;
  const isObjection = (verdict: Verdict): boolean => !verdict.pass && isUntilVerdict(verdict, script.until);
  if (!turn.meetsUntil || !judgement?.verdicts.some(isObjection)) return;
  if (findProgressFailure(script, [...earlier, turn], exchange, "")) return;
  judgement.verdicts = judgement.verdicts.filter((verdict) => !isObjection(verdict));
  turn.meetsUntil = undefined;
}

type ModelChoice = Pick<Turn, "answerUsage"> & { answers: UserAnswer[] };

/** Where the model or the budget fails, no answer is chosen, and the question is reported as unanswerable. */
async function requestModelChoice(
  setup: TrialSetup,
  { user }: UserScript,
  progress: TrialProgress,
): Promise<ModelChoice> {
  const { runtime, judge, ledger } = setup;
  const request =
    judge && buildChoiceRequest(runtime.secrets.redact(user), runtime.secrets.redact(buildHistory(progress.turns)));
  if (!request) return { answers: [] };
  progress.attempts ??= createJudgeAttempts();
  const log = progress.attempts.judgement;
  const context = { ledger, wait: createWait(runtime, setup.getRemainingMs), retryState: progress.attempts, log };
  const answers = await judge.callModel(request, context).catch((error) => {
    if (error instanceof TrialError) return [];
    throw error;
  });
  progress.attempts = undefined;
  return { answers, answerUsage: log.usage };
}

/** The turn that the user writes after `progress.turns`. Throws an error of the kind `user` if no answer fits. */
export async function writeUserTurn(
  setup: TrialSetup,
  script: UserScript,
  progress: TrialProgress,
  checkDeadline: () => void,
): Promise<Turn | undefined> {
  const { turns } = progress;
  const previous = turns.at(-1);
  const decision = previous?.reply && decideAnswer(script.user, turns, previous.reply, setup.anchor.locale);
  if (decision?.type === "answer") return { ask: decision.message, answers: decision.answers, checks: [] };
  if (!previous || decision?.type !== "unanswerable") return undefined;
  checkDeadline();
  const { answers, answerUsage } = await requestModelChoice(setup, script, progress);
  // A bot that does not take the model's choice is not at fault.
  if (answers.some((answer) => countTimesGiven(turns, answer) < MAX_TIMES_GIVEN))
    return { ask: formatMessage(answers, decision.language), answers, answerUsage, checks: [] };
  previous.answerUsage = answerUsage ? sumUsage([previous.answerUsage, answerUsage]) : previous.answerUsage;
  throw createUnanswerableError(decision);
}
