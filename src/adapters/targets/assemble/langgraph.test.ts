import { expect, test } from "vitest";
import { askPreset } from "../../../../test/support/preset.ts";
import { connectTarget } from "../../../../test/support/target.ts";

const readState = async (state, keys) =>
  (await askPreset("langgraph", () => state, { path: "/runs/wait", ...keys })).reply;
const readTurn = (...messages) => readState({ messages: [{ type: "human", content: "Hi" }, ...messages] });

test("other nodes' messages and thinking are reasoning", async () => {
  const content = [
    { type: "thinking", thinking: "Check.", signature: "c2ln" },
    { type: "text", text: "94 TL." },
  ];
  const draft = { type: "ai", content: "49 TL", additional_kwargs: { reasoning_content: "Guess." } };
  expect(await readTurn(draft, { type: "AIMessageChunk", content })).toMatchObject({
    text: "94 TL.",
    reasoning: "Guess.\n\n49 TL\n\nCheck.",
  });
});

test("a user message that a node adds does not hide the turn's earlier calls", async () => {
  const call = {
    type: "ai",
    content: "",
    tool_calls: [{ id: "t", type: "tool_call", name: "cancel", args: { id: 7 } }],
  };
  const reply = await readTurn(call, { type: "human", content: "Revise it" }, { type: "ai", content: "Done." });
  expect(reply.tools).toEqual([{ name: "cancel", input: { id: 7 }, output: null }]);
});

test("reads the last message's refusal and finish reason", async () => {
  const truncated = { type: "ai", content: "It costs", response_metadata: { stop_reason: "max_tokens" } };
  expect((await readTurn(truncated)).cutOff).toBe("max_tokens");
  const reply = await readTurn(truncated, { type: "ai", content: "", additional_kwargs: { refusal: "No." } });
  expect([reply.text, reply.cutOff]).toEqual(["No.", undefined]);
});

test.each([
  [{ __interrupt__: [{ value: "Approve?" }] }, { handoff: true }, 'Set "stream: true"'],
  [{ answer: "OK" }, { text: "$.answer" }, "set it to false"],
])("the state %j, which cannot show tools, says so", async (state, reply, remedy) => {
  expect((await readState(state, { reply })).toolsProblem).toContain(remedy);
});

test("a graph that takes the question under its own key maps tools only on request", async () => {
  const keys = { body: { input: { question: "{{message}}" } }, reply: { text: "$.answer" } };
  expect((await readState({ answer: "OK" }, keys)).text).toBe("OK");
  const getTraits = (reply) => connectTarget({ type: "langgraph", url: "http://127.0.0.1/", ...keys, reply }).traits;
  expect([getTraits({}).tools, getTraits({ tools: true }).tools]).toEqual([false, true]);
});
