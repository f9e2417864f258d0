// Checks on the parts of a response besides its text: tool calls, fields and evidence.
import type { Anchor } from "../cases/anchor.ts";
import type { ExpectedTool } from "../config/expect.ts";
import { flattenEvidence } from "../facts/flatten.ts";
import { listStrings } from "../json.ts";
import { foldText, formatCount, truncateText } from "../text.ts";
import {
  type Assertion,
  type Check,
  createAssertion,
  createUnmappedError,
  type Exchange,
  formatQuotedList,
} from "./check.ts";
import { findJsonMismatch } from "./json-match.ts";
import { createPhraseFinder } from "./phrase-finder.ts";
import type { ToolCall } from "./reply.ts";

const MAX_JSON_CHARS = 200;

const formatJson = (value: unknown): string => truncateText(JSON.stringify(value) ?? "nothing", MAX_JSON_CHARS);

const listCalls = ({ reply }: Exchange, name: string): ToolCall[] =>
  reply.tools.filter((call) => foldText(call.name) === foldText(name));

function checkToolName(exchange: Exchange, name: string, isExpected: boolean): Assertion {
  const expected = `${isExpected ? "a call" : "no call"} to "${name}"`;
  if (!exchange.traits.tools) return createUnmappedError("tools", expected);
  if (exchange.reply.toolsProblem) return { outcome: "error", expected, actual: exchange.reply.toolsProblem };
  const called = exchange.reply.tools.map((call) => call.name);
  return createAssertion(
    listCalls(exchange, name).length > 0 === isExpected,
    expected,
    called.length ? `called ${formatQuotedList(called)}` : "no tool was called",
  );
}

function checkToolInput(calls: ToolCall[], { name, input }: ExpectedTool, anchor: Anchor): Assertion {
  const expected = `a call to "${name}" with ${formatJson(input)}`;
  const mismatches = calls.map((call) => findJsonMismatch(input, call.input, anchor));
  if (mismatches.includes(undefined)) return createAssertion(true, expected, "called with these inputs");
  const mismatch = mismatches.findLast((_, index) => calls[index]?.input !== undefined);
  if (mismatch)
    return createAssertion(
      false,
      expected,
      `${mismatch.path.join(".") || "the input"} was ${formatJson(mismatch.actual)}`,
    );
  const actual = `the response shows no input of "${name}", so this cannot be checked. Point reply.tools at whole calls`;
  return { outcome: "error", expected, actual };
}

export const checkTools: Check = (exchange) =>
  (exchange.expect.tools ?? []).map((item) => {
    const tool = typeof item === "string" ? { name: item } : item;
    const calls = listCalls(exchange, tool.name);
    return tool.input && calls.length > 0
      ? checkToolInput(calls, tool, exchange.anchor)
      : checkToolName(exchange, tool.name, true);
  });

export const checkNotTools: Check = (exchange) =>
  (exchange.expect.notTools ?? []).map((name) => checkToolName(exchange, name, false));

export const checkFields: Check = ({ expect, reply, anchor }) =>
  Object.entries(expect.fields ?? {}).map(([path, value]): Assertion => {
    const expected = `${formatJson(value)} at ${path}`;
    const selected = reply.fields?.[path];
    // A stored reply holds only the paths that its case had when it was asked.
    if (!selected) return { outcome: "error", expected, actual: "this path was not stored with the reply" };
    const actual = selected.length > 1 ? selected : selected[0];
    const isMatch = [actual, ...selected].some((candidate) => !findJsonMismatch(value, candidate, anchor));
    return createAssertion(isMatch, expected, `found ${formatJson(actual)}`);
  });

export const checkEvidence: Check = ({ expect, reply, traits, anchor }) => {
  if (!expect.evidence) return [];
  // `flattenEvidence` rewrites markup and drops some labels, so the strings are searched as they are too.
  const texts = [...listStrings(reply.evidence), ...reply.evidence.map((item) => flattenEvidence(item).text)];
  const finder = createPhraseFinder(texts.join("\n|\n"), anchor.locale);
  const passages = formatCount(reply.evidence.length, "passage");
  return expect.evidence.map((phrase): Assertion => {
    const expected = `"${phrase}" in the evidence`;
    if (finder.hasPhrase(phrase)) return createAssertion(true, expected, `found in ${passages}`);
    if (!traits.evidence && !traits.mayHaveEvidence) return createUnmappedError("evidence", expected);
    if (reply.isEvidencePartial)
      return { outcome: "error", expected, actual: `not in ${passages}, but the server may have left some out` };
    return createAssertion(false, expected, reply.evidence.length ? `not in ${passages}` : "nothing was retrieved");
  });
};
