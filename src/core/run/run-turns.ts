// The steps of one conversation: choose the next turn, ask, check, judge.
import { runWithReservation } from "../budget/budget.ts";
import { createWait, Pause } from "../budget/pause.ts";
import { renderScript } from "../cases/render.ts";
import { getTurnExpect, isScriptFinished } from "../cases/script.ts";
import type { Exchange } from "../checks/check.ts";
import type { Reply } from "../checks/reply.ts";
import { runChecks } from "../checks/run-checks.ts";
import { getSourcePage, type PreparedSource, prepareSource, selectPassages } from "../checks/source-page.ts";
import { findCurrentValue, isPossiblyStale } from "../checks/stale.ts";
import type { Script } from "../config/case.ts";
import { TrialError } from "../errors.ts";
import { createJudgeAttempts } from "../judge/attempts.ts";
import type { Judge } from "../judge/judge.ts";
import { needsJudge } from "../judge/questions.ts";
import { applyUntilVerdicts, checkUntil, writeUserTurn } from "./adaptive-turns.ts";
import { isBlockingTurn } from "./failure.ts";
import type { Turn } from "./records.ts";
import type { Conversation } from "./target.ts";
import type { TrialProgress, TrialSetup } from "./trial-setup.ts";
import { buildExchange, buildHistory } from "./turn.ts";

/** A target's cost is not known beforehand, so asking only needs some budget to be left. */
export const MIN_RESERVATION_USD = 1e-6;

function askTarget({ setup, conversation, script }: TurnContext, { earlier, turn }: NextTurn): Promise<Reply> {
  const { runtime, target, ledger } = setup;
  const fieldPaths = Object.keys(getTurnExpect(script, earlier.length, true).fields ?? {});
  const askQuestion = (): Promise<Reply> =>
    conversation.ask(turn.ask, turn.history ?? buildHistory(earlier), fieldPaths);
  if (!target.traits.paid) return askQuestion();
  return runWithReservation(runtime, ledger, MIN_RESERVATION_USD, async (charge) => {
    const reply = await askQuestion();
    charge(reply.usage?.costUsd ?? 0);
    return reply;
  });
}

function assertCheckable({ judge }: TrialSetup, turn: Turn, { expect }: Exchange): void {
  const unchecked = turn.checks.find((check) => check.outcome === "error");
  if (unchecked?.check === "agreesWith") throw new TrialError("source", unchecked.actual);
  if (unchecked) throw new TrialError("config", `${unchecked.check}: ${unchecked.actual}`);
  if (!judge && needsJudge(expect)) {
    throw new TrialError("config", "Only a judge can decide this case, and none is set. Add judge: to the config.");
  }
}

const findJudgeError = (turns: readonly Turn[]): TrialError | undefined => {
  const error = turns.find(({ judgement }) => judgement?.error)?.judgement?.error;
  return error && new TrialError(error.kind, error.message);
};

/** One conversation within one lease. */
interface TurnContext {
  setup: TrialSetup;
  conversation: Conversation;
  progress: TrialProgress;
  /** With its dates filled in. */
  script: Script;
  /** Throws `Pause` once the slice is over. */
  checkDeadline(): void;
}

interface NextTurn {
  turn: Turn;
  /** The turns before it. */
  earlier: Turn[];
  prepared?: PreparedSource;
}

/**
 * The turn at `index`: stored, scripted or written by the case's user. Undefined once the script has ended, `until` is
 * met or a turn has failed on substance.
 */
async function getNextTurn(context: TurnContext, index: number): Promise<NextTurn | undefined> {
  const { setup, conversation, progress, script, checkDeadline } = context;
  const earlier = progress.turns.slice(0, index);
  if (earlier.some(isBlockingTurn) || isScriptFinished(script, earlier)) return undefined;
  const ask = script.turns[index]?.ask;
  const knownTurn = progress.turns[index] ?? (ask === undefined ? undefined : { ask, checks: [] });
  // After a crash the conversation starts again, so no answer is chosen for it.
  if (knownTurn || progress.cut) return { turn: knownTurn ?? { ask: "", checks: [] }, earlier };
  const turn = script.adaptive && (await writeUserTurn(setup, script.adaptive, progress, checkDeadline));
  if (!turn) return undefined;
  progress.turns.push(turn);
  await setup.save?.(progress.turns, conversation);
  return { turn, earlier };
}

async function askTurn(context: TurnContext, next: NextTurn): Promise<Reply> {
  const { setup, conversation, progress, script, checkDeadline } = context;
  const { earlier, turn } = next;
  checkDeadline();
  // Before asking, so that nothing can interrupt the trial between the reply and its checks.
  const { agreesWith } = getTurnExpect(script, earlier.length, true);
  if (agreesWith) next.prepared = await prepareSource(await setup.loadSource?.(agreesWith.url));
  progress.turns[earlier.length] = turn;
  const written = setup.script.turns[earlier.length]?.ask;
  if (written !== turn.ask) turn.written = written;
  if (earlier.length === 0) turn.history ??= await conversation.begin(script.history, checkDeadline);
  return askTarget(context, next);
}

function getExchange({ setup, script }: TurnContext, { earlier, turn, prepared }: NextTurn, reply: Reply): Exchange {
  const expect = getTurnExpect(script, earlier.length, turn.meetsUntil);
  const setting = { anchor: setup.anchor, traits: setup.target.traits, expect, hasUser: Boolean(script.adaptive) };
  return { ...buildExchange(earlier, { ...turn, reply }, setting), ...prepared };
}

function checkTurn(context: TurnContext, next: NextTurn, reply: Reply): void {
  const { adaptive, turns } = context.script;
  const { earlier, turn } = next;
  const isUntilOpen = adaptive && earlier.length + 1 >= turns.length;
  const untilChecks = isUntilOpen ? checkUntil(adaptive, earlier, turn, getExchange(context, next, reply)) : [];
  const exchange = getExchange(context, next, reply);
  turn.checks = [...runChecks(exchange), ...untilChecks];
  const page = getSourcePage(exchange);
  if (page) turn.source = { url: page.url, hash: page.hash, passages: selectPassages(page, exchange) };
  if (isPossiblyStale(exchange, turn)) Object.assign(turn, { stale: true, currentValue: findCurrentValue(exchange) });
}

/** Whether no turn can follow this one, even if a label overrules its failure. */
const isLastTurn = ({ script }: TurnContext, { earlier, turn }: NextTurn): boolean =>
  isScriptFinished(script, [...earlier, turn]) ||
  (script.adaptive !== undefined &&
    turn.checks.some(({ check, outcome }) => outcome === "fail" && (check === "until" || check === "tools")));

/** Whether the turn ends the conversation. A failure that a label overrules does not. */
async function isFinalFailure(context: TurnContext, next: NextTurn): Promise<boolean> {
  const { earlier, turn } = next;
  const canGoOn = isBlockingTurn(turn) && !isLastTurn(context, next);
  if (canGoOn && (await context.setup.review?.isOverruled([...earlier, turn]))) turn.overruled = true;
  return isBlockingTurn(turn);
}

async function judgeTurn(
  { setup, progress, checkDeadline }: TurnContext,
  judge: Judge,
  turn: Turn,
  exchange: Exchange,
): Promise<void> {
  checkDeadline();
  progress.attempts ??= createJudgeAttempts();
  const pacing = { attempts: progress.attempts, wait: createWait(setup.runtime, setup.getRemainingMs) };
  // A judgement that holds an error is kept too: it carries what the failed attempts cost.
  turn.judgement = await judge(exchange, setup.ledger, pacing, setup.review?.getReviewedReplies);
  progress.attempts = undefined;
}

/** Skips each step whose result is stored, so a stored reply is judged and never asked again. */
async function runTurn(context: TurnContext, next: NextTurn): Promise<void> {
  const { setup, conversation, progress, script } = context;
  const { earlier, turn } = next;
  const isNew = !turn.reply;
  turn.reply ??= await askTurn(context, next);
  if (isNew) checkTurn(context, next, turn.reply);
  if (await isFinalFailure(context, next)) return;
  if (isNew && (setup.judge || !isLastTurn(context, next))) await setup.save?.(progress.turns, conversation);
  const exchange = getExchange(context, next, turn.reply);
  assertCheckable(setup, turn, exchange);
  // After a judge error the later turns still get their rule checks.
  if (!setup.judge || turn.judgement || turn.overruled || findJudgeError(earlier)) return;
  await judgeTurn(context, setup.judge, turn, exchange);
  if (script.adaptive) applyUntilVerdicts(script.adaptive, earlier, turn, exchange);
  if (!(await isFinalFailure(context, next)) && !isLastTurn(context, next))
    await setup.save?.(progress.turns, conversation);
}

/** Fills `progress.turns`. Returns `interrupted` where a crash has left the session unusable for the next question. */
export async function runTurns(
  setup: TrialSetup,
  conversation: Conversation,
  progress: TrialProgress,
): Promise<"ended" | "interrupted"> {
  const script = renderScript(setup.script, setup.anchor);
  let callCount = 0;
  // The first call is always made, so that every lease makes progress.
  const checkDeadline = (): void => {
    if (callCount++ > 0 && setup.getRemainingMs?.() === 0) throw new Pause(0);
  };
  const context = { setup, conversation, progress, script, checkDeadline };
  for (let index = 0; ; index += 1) {
    const next = await getNextTurn(context, index);
    if (!next) break;
    if (!next.turn.reply && progress.cut) return "interrupted";
    await runTurn(context, next);
  }
  const judgeError = progress.turns.some(isBlockingTurn) ? undefined : findJudgeError(progress.turns);
  if (judgeError) throw judgeError;
  return "ended";
}
