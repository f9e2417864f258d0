// Whether a reply meets a case's `until`, and the four ways in which a conversation fails to get there.
import type { Exchange } from "../checks/check.ts";
import type { CheckResult } from "../checks/reply.ts";
import { runChecks } from "../checks/run-checks.ts";
import type { Expect } from "../config/expect.ts";
import type { UserScript } from "../config/user.ts";
import type { Verdict } from "../judge/judgement.ts";
import { foldText, truncateText } from "../text.ts";
import { MAX_TIMES_GIVEN, type UserDecision } from "./decide-answer.ts";

const MAX_QUOTE_CHARS = 150;

/** The checks of `until` that do not pass. A turn's own `expect` decides about its facts and its form. */
export const listUnmetChecks = (exchange: Exchange, until: Expect): CheckResult[] =>
  runChecks({ ...exchange, expect: { facts: false, ...until } }).filter(
    ({ check, outcome }) => outcome !== "pass" && (check !== "action" || until.action !== undefined),
  );

/** Whether the judge's question comes from `until`, so that a "no" means "not yet". */
export const isUntilVerdict = ({ question }: Verdict, { rubric, reference, action }: Expect): boolean =>
  Boolean(rubric?.includes(question)) ||
  (question === "reference" && reference !== undefined) ||
  (question === "answered" && (action === "decline" || action === "clarify"));

/** The failed input check of a tool that was called, and with no input that `until` expects. */
export function findWrongInput(exchange: Exchange, { tools = [] }: Expect): CheckResult | undefined {
  const toolsByName = Map.groupBy(tools, (tool) => foldText(typeof tool === "string" ? tool : tool.name));
  for (const name of new Set(exchange.reply.tools.map((call) => foldText(call.name)))) {
    const expectedTools = toolsByName.get(name) ?? [];
    const failures = listUnmetChecks(exchange, { tools: expectedTools }).filter(({ check }) => check === "tools");
    const [failure] = failures;
    if (failure && failures.length === expectedTools.length)
      return { ...failure, actual: `the bot called it with other input: ${failure.actual}` };
  }
  return undefined;
}

const createFailure = (expected: string, actual: string, quote?: string): CheckResult => ({
  check: "until",
  outcome: "fail",
  expected,
  actual,
  ...(quote && { quote }),
});

/** `unmet` says what the last reply lacks. Undefined if the conversation can go on. */
export function findUntilFailure(
  decision: UserDecision,
  { maxTurns }: UserScript,
  turnCount: number,
  unmet: string,
): CheckResult | undefined {
  if (decision.type === "completion") {
    const claim = truncateText(decision.quote, MAX_QUOTE_CHARS);
    return createFailure(
      "the outcome before the bot says that it is done",
      `it says "${claim}" without ${unmet}`,
      decision.quote,
    );
  }
  if (decision.type === "loop") {
    const actual = decision.keys.length
      ? `the bot keeps asking for ${decision.keys.join(" and ")}, which it was given ${MAX_TIMES_GIVEN} times`
      : `the bot keeps asking: it gave the same reply ${MAX_TIMES_GIVEN + 1} times`;
    return createFailure("progress after each answer", actual);
  }
  if (turnCount < maxTurns) return undefined;
  return createFailure(`the outcome within ${maxTurns} turns`, `maxTurns is used up without ${unmet}`);
}
