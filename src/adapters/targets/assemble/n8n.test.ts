import { expect, test } from "vitest";
import { askPreset } from "../../../../test/support/preset.ts";
import { createNdjsonResponse } from "../../../../test/support/target.ts";

const buildEvent = (nodeId, type, content) => ({ type, content, metadata: { nodeId, runIndex: 0, itemIndex: 0 } });
const buildRun = (nodeId, ...chunks) => [
  buildEvent(nodeId, "begin"),
  ...chunks.map((chunk) => buildEvent(nodeId, "item", chunk)),
  buildEvent(nodeId, "end"),
];
const answerRun = buildRun("agent", "14 ", "days.");
const toolError = buildEvent("tool", "error", "HTTP 500");
const readReply = async (response, keys) => (await askPreset("n8n", () => response, keys)).reply;

test.each([
  [[...buildRun("agent"), toolError, ...answerRun]],
  [[answerRun[0], toolError, ...answerRun.slice(1)]],
  [[buildEvent("first", "begin"), buildEvent("first", "error", "Timeout"), ...answerRun]],
])("an answer after a node's error is the reply (%#)", async (events) => {
  expect((await readReply(createNdjsonResponse(events))).text).toBe("14 days.");
});

test.each([[[...answerRun, toolError]], [[toolError, ...buildRun("agent", "")]]])(
  "an error with no answer after it is the target's (%#)",
  async (events) => {
    await expect(readReply(createNdjsonResponse(events))).rejects.toMatchObject({
      kind: "target",
      message: expect.stringContaining("HTTP 500"),
    });
  },
);

test.each([
  createNdjsonResponse(buildRun("respond", JSON.stringify({ output: 'Say "14 days."' }))),
  createNdjsonResponse(buildRun("chat", JSON.stringify({ type: "with-buttons", text: 'Say "14 days."', buttons: [] }))),
  { output: { type: "text", text: 'Say "14 days."' } },
])("decodes an item that wraps the text (%#)", async (response) => {
  expect((await readReply(response)).text).toBe('Say "14 days."');
});

test.each([
  [createNdjsonResponse(answerRun), { tools: true }, "When Last Node Finishes"],
  [createNdjsonResponse(answerRun), { tools: true, optional: "tools" }, "When Last Node Finishes"],
  [createNdjsonResponse(answerRun), { evidence: true }, "reply.evidence cannot be read"],
  [{ output: "OK" }, { tools: true }, "Return Intermediate Steps"],
])("a response that cannot show a mapped field names the remedy (%#)", async (response, reply, remedy) => {
  const result = await readReply(response, { reply }).catch((error) => error);
  // Only cases that check tools need them, while every reply is held to its evidence.
  const expected = reply.evidence
    ? { kind: "config", message: expect.stringContaining(remedy) }
    : { toolsProblem: expect.stringContaining(remedy) };
  expect(result).toMatchObject(expected);
});

test("no steps mean no tool call, and no answer is the target's error", async () => {
  expect((await readReply({ output: "OK", intermediateSteps: [] }, { reply: { tools: true } })).tools).toEqual([]);
  expect((await readReply({ output: "OK" }, { reply: { tools: true, optional: "tools" } })).tools).toEqual([]);
  await expect(readReply({}, { reply: { tools: true } })).rejects.toMatchObject({ kind: "target" });
});

test("sends USER:PASSWORD as Basic credentials, and names that form when a token is refused", async () => {
  const expected = `Basic ${Buffer.from("monitor:güç-7f3").toString("base64")}`;
  const respondAsTrigger = ({ headers }) =>
    headers.get("authorization") === expected
      ? { output: `Got ${expected}` }
      : new Response("", { status: 401, headers: { "www-authenticate": 'Basic realm="Webhook"' } });
  const { reply } = await askPreset("n8n", respondAsTrigger, { apiKey: "monitor:güç-7f3" });
  expect(reply.text).toMatch(/^Got Basic \[secret \w+\].{0,3}$/);
  await expect(askPreset("n8n", respondAsTrigger, { apiKey: "token-7f3" })).rejects.toThrow("USER:PASSWORD");
});
