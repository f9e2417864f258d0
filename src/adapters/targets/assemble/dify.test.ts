import { describe, expect, test } from "vitest";
import { askPreset } from "../../../../test/support/preset.ts";
import { connectTarget, createSseResponse } from "../../../../test/support/target.ts";

const buildEvent = (event, fields) => ({ event, conversation_id: "c1", ...fields });
const buildNode = (node_type, outputs, fields) =>
  buildEvent("node_finished", { data: { node_type, outputs, ...fields } });
const buildWorkflowEnd = (status, error) => buildEvent("workflow_finished", { data: { status, error } });
const buildMessageEnd = (metadata = {}) => buildEvent("message_end", { metadata });
const answer = buildEvent("message", { answer: "94 TL." });
const readStream = async (events, keys) => (await askPreset("dify", () => createSseResponse(events), keys)).reply;

test.each(["succeeded", "partial-succeeded"])("a Chatflow that %s is complete without message_end", async (status) => {
  const usage = { prompt_tokens: 30, completion_tokens: 4, total_price: "0.25", currency: "USD" };
  const retrieval = buildNode("knowledge-retrieval", { result: [{ title: "prices.md", content: "Delivery: 94 TL" }] });
  const model = buildNode("llm", { text: "94 TL.", usage });
  expect(await readStream([retrieval, model, answer, model, buildWorkflowEnd(status)])).toMatchObject({
    text: "94 TL.",
    evidence: [{ document_name: "prices.md", content: "Delivery: 94 TL" }],
    usage: { inputTokens: 60, outputTokens: 8, costUsd: 0.5 },
  });
});

test.each([
  [[buildWorkflowEnd("stopped", "Stopped by user.")], "Stopped by user."],
  [[buildWorkflowEnd("stopped", null)], "stopped"],
  [[buildWorkflowEnd("stopped", "Stopped by output moderation.")], undefined],
  [[buildNode("llm", { text: "94 TL.", finish_reason: "length" })], "length"],
  [[buildNode("llm", { text: "A search query", finish_reason: "length" })], undefined],
])("%j has the cut-off reason %s", async (events, expected) => {
  expect((await readStream([answer, ...events, buildMessageEnd()])).cutOff).toBe(expected);
});

test.each([
  [
    [
      ...["49 ", "TL?"].map((reasoning) => buildEvent("reasoning_chunk", { data: { reasoning } })),
      buildNode("llm", { text: "94 TL.", reasoning_content: "49 TL?" }),
    ],
  ],
  [["49 TL?", "94 TL."].map((thought, id) => buildEvent("agent_thought", { id, thought }))],
])("keeps reasoning once, outside the text (%#)", async (events) => {
  expect(await readStream([...events, answer, buildMessageEnd()])).toMatchObject({
    text: "94 TL.",
    reasoning: "49 TL?",
  });
});

test("reads text chunks that are labelled as a file", async () => {
  const events = [
    answer,
    buildEvent("message_file", { url: "/a.png" }),
    buildEvent("message_file", { answer: " See." }),
  ];
  expect((await readStream([...events, buildMessageEnd()])).text).toBe("94 TL. See.");
});

test("gives each of a step's calls its own input, and none that Dify overwrote", async () => {
  const tool_input = JSON.stringify({ stock: { sku: "L2" }, book: { at: "14:30" } });
  const thoughts = [
    buildEvent("agent_thought", { id: 1, tool: "stock;book;stock", tool_input }),
    buildEvent("agent_thought", { id: 2, tool: "Final Answer" }),
  ];
  const { tools } = await readStream([...thoughts, answer, buildMessageEnd()]);
  expect(tools.map(({ name, input }) => [name, input])).toEqual([
    ["stock", undefined],
    ["book", { at: "14:30" }],
    ["stock", { sku: "L2" }],
  ]);
});

test("blocking mode maps no tools, however it is set", () => {
  const target = { type: "dify", url: "http://127.0.0.1/" };
  expect(connectTarget({ ...target, stream: true, body: { response_mode: "blocking" } }).traits.tools).toBe(false);
  expect(() => connectTarget({ ...target, stream: false, reply: { tools: true } })).toThrow("only a Dify stream");
});

describe("evidence", () => {
  const cited = { document_name: "faq.md", content: "Returns: 14 days" };
  const end = buildMessageEnd({ retriever_resources: [cited] });
  const buildRetrieval = (content, fields) =>
    buildNode("knowledge-retrieval", content && { result: [{ title: "faq.md", content }] }, fields);
  const retrievals = [buildRetrieval(cited.content), buildRetrieval("Delivery: 94 TL")];
  const model = buildNode("llm", { text: "94 TL." });

  test("includes a second retrieval's passages from a document that is already cited", async () => {
    const reply = await readStream([...retrievals, model, answer, end]);
    expect(reply.evidence).toEqual([cited, { document_name: "faq.md", content: "Delivery: 94 TL" }]);
    expect(reply.isEvidencePartial).toBeUndefined();
  });

  test("stays empty where the app has citations turned off", async () => {
    expect((await readStream([...retrievals, model, answer, buildMessageEnd()])).evidence).toEqual([]);
  });

  test.each([
    ["no nodes", [], undefined],
    ["one retrieval without outputs", [buildRetrieval(null), model], undefined],
    ["two retrievals without outputs", [buildRetrieval(null), buildRetrieval(null), model], true],
    ["truncated outputs", [retrievals[0], buildRetrieval("Deliv", { outputs_truncated: true }), model], true],
    ["an HTTP request before the model", [buildNode("http-request", {}), model], true],
    ["an HTTP request after the model", [model, buildNode("http-request", {})], undefined],
  ])("with %s has isEvidencePartial %s (%#)", async (_, nodes, expected) => {
    expect((await readStream([...nodes, answer, end])).isEvidencePartial).toBe(expected);
  });
});

test("a cost in another currency is refused, unless the target has a price or maps no cost", async () => {
  const events = [answer, buildMessageEnd({ usage: { prompt_tokens: 1e6, total_price: "7", currency: "RMB" } })];
  await expect(readStream(events)).rejects.toMatchObject({ kind: "config", message: expect.stringContaining("RMB") });
  expect((await readStream(events, { price: { input: 2, output: 2 } })).usage.costUsd).toBe(2);
  expect((await readStream(events, { reply: { costUsd: false } })).text).toBe("94 TL.");
});
