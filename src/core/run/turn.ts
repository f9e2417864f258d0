import type { Anchor } from "../cases/anchor.ts";
import type { Exchange } from "../checks/check.ts";
import type { Reply } from "../checks/reply.ts";
import type { Expect } from "../config/expect.ts";
import type { Message } from "../config/message.ts";
import type { TargetTraits } from "../config/target.ts";
import { isSubstantiveNo } from "../judge/judgement.ts";
import type { Turn } from "./records.ts";

/** The conversation that follows from these turns: scripted history, then the bot's real replies. */
export const buildHistory = (turns: readonly Turn[]): Message[] =>
  turns.flatMap(({ history = [], ask, reply }): Message[] => [
    ...history,
    { role: "user", content: ask },
    { role: "assistant", content: reply?.text ?? "" },
  ]);

/** Rebuilds what the bot saw and said in a turn from the turns before it. */
export function buildExchange(
  before: readonly Turn[],
  turn: Turn & { reply: Reply },
  setting: { anchor: Anchor; traits: TargetTraits; expect: Expect },
): Exchange {
  const replies = [...before.flatMap((earlier) => earlier.reply ?? []), turn.reply];
  return {
    ...setting,
    // A true fact may rest on a passage that the server left out, so grounding applies only where the case asks for it.
    expect: replies.some((reply) => reply.isEvidencePartial)
      ? { facts: false, grounded: false, ...setting.expect }
      : setting.expect,
    // A preset cannot promise passages, but a reply that brings some is held to them.
    traits: turn.reply.evidence.length > 0 ? { ...setting.traits, evidence: true } : setting.traits,
    history: turn.history ?? buildHistory(before),
    earlier: replies.slice(0, -1),
    ask: turn.ask,
    reply: turn.reply,
  };
}

/** Why a turn failed, one line for each failed check and each "no". */
export const listFailureReasons = ({ checks, judgement }: Turn): string[] => [
  ...checks
    .filter((check) => check.outcome === "fail")
    .map(({ check, expected, actual }) => `${check}: expected ${expected}; ${actual}`),
  ...(judgement?.verdicts ?? [])
    .filter((verdict) => !verdict.pass)
    .sort((left, right) => Number(isSubstantiveNo(right)) - Number(isSubstantiveNo(left)))
    .map(({ question, errorType, reason }) => `judge, ${question} (${errorType}): ${reason}`),
];
