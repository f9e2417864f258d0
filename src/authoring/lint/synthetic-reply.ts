import type { CheckResult, Reply } from "../../core/checks/reply.ts";
import { runChecks } from "../../core/checks/run-checks.ts";
import type { Message } from "../../core/config/message.ts";
import { foldText, hasPhrase } from "../../core/text.ts";
import type { LintContext } from "./note.ts";

export const toFields = (values: Record<string, unknown>): Reply["fields"] =>
  Object.fromEntries(Object.entries(values).map(([path, value]) => [path, [value]]));

/** Runs the checks on a synthetic reply to one turn. `facts` runs only if `reply.evidence` is set. */
export function checkSyntheticReply(
  { renderedScript, anchor, traits, handoffPhrases }: LintContext,
  turn: number,
  reply: Partial<Reply>,
): CheckResult[] {
  const { ask = "", expect = {} } = renderedScript.turns[turn] ?? {};
  const before = renderedScript.turns.slice(0, turn).flatMap((earlier): Message[] => [
    { role: "user", content: earlier.ask },
    { role: "assistant", content: "…" },
  ]);
  const { text = "", evidence = [] } = reply;
  const handoff =
    handoffPhrases?.some((phrase) => hasPhrase(foldText(text), foldText(phrase))) ?? reply.handoff ?? false;
  const fields = Object.fromEntries(Object.keys(expect.fields ?? {}).map((path) => [path, []]));
  return runChecks({
    anchor,
    traits,
    history: [...renderedScript.history, ...before],
    earlier: [],
    ask,
    // Lint has no network, so it has no page.
    expect: { ...expect, agreesWith: undefined, ...(!reply.evidence && { facts: false }) },
    reply: { tools: [], cards: [], latencyMs: 0, fields, ...reply, text, evidence, handoff },
  });
}
