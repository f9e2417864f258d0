import { renderText } from "../../core/cases/render.ts";
import type { ToolCall } from "../../core/checks/reply.ts";
import { extractVisibleText } from "../../core/checks/visible-text.ts";
import type { ExampleReply } from "../../core/config/case.ts";
import type { Expect } from "../../core/config/expect.ts";
import { mapStrings } from "../../core/json.ts";
import { needsJudge } from "../../core/judge/questions.ts";
import { listFailureReasons } from "../../core/run/turn.ts";
import { truncateText } from "../../core/text.ts";
import { createLintNote, type LintContext, type LintNote } from "./note.ts";
import { checkSyntheticReply, toFields } from "./synthetic-reply.ts";

/** A tool that an example gives with no input has the expected one. */
const toToolCalls = (tools: (string | ToolCall)[] = [], expect: Expect): ToolCall[] =>
  tools.map((tool) => {
    const call = typeof tool === "string" ? { name: tool } : tool;
    return {
      ...expect.tools?.filter((item) => typeof item !== "string").find(({ name }) => name === call.name),
      ...call,
    };
  });

function checkExample(subject: LintContext, { turn, accepted, path, reply }: ExampleReply): LintNote[] {
  const { ask = "", expect = {} } = subject.renderedScript.turns[turn] ?? {};
  const renderExampleText = (text: string): string => renderText(text, subject.case.script, subject.anchor);
  const hasToolResult = reply.tools?.some(({ output, result }) => (output ?? result) !== undefined);
  // Omitted fields default to the expected values, so that only the example's own fields decide the outcome.
  const checks = checkSyntheticReply(subject, turn, {
    ...extractVisibleText(renderExampleText(reply.text)),
    handoff: reply.handoff ?? expect.action === "handoff",
    tools: reply.tools
      ? toToolCalls(mapStrings(reply.tools, renderExampleText), expect)
      : toToolCalls(expect.tools, expect),
    fields: toFields({ ...expect.fields, ...mapStrings(reply.fields, renderExampleText) }),
    cards: Array.from({ length: reply.cards ?? expect.cards?.min ?? 0 }, () => ({})),
    // A tool's result is evidence too, so it turns the facts check on.
    evidence: mapStrings(reply.evidence, renderExampleText) ?? (hasToolResult ? [] : undefined),
  }).filter(({ check }) => check !== "evidence" || reply.evidence);
  const [failure] = listFailureReasons({ ask, checks });
  const quote = `"${truncateText(reply.text, 80)}"`;
  if (accepted)
    return failure ? [createLintNote(subject, path, "error", "accepts", `rejects ${quote} (${failure})`)] : [];
  // Only a run has the page, which may reject it.
  if (failure || expect.agreesWith) return [];
  return needsJudge(expect) || (expect.reference && subject.hasJudge)
    ? [createLintNote(subject, path, "advice", "rejects", `its rules accept ${quote}, so only the judge can reject it`)]
    : [createLintNote(subject, path, "error", "rejects", `accepts ${quote}. Add a rule that this reply fails`)];
}

/** Runs a case's checks against its `accepts` and `rejects` examples. */
export const checkCaseExamples = (subject: LintContext): LintNote[] =>
  (subject.case.examples ?? []).flatMap((example) => checkExample(subject, example));
