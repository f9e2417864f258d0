import {
  convertToModelMessages,
  createUIMessageStream,
  createUIMessageStreamResponse,
  stepCountIs,
  streamText,
  tool,
  validateUIMessages,
} from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { expect, test } from "vitest";
import * as z from "zod";
import { startServer } from "../../../test/support/server.ts";
import { createSseResponse, runTestConversation } from "../../../test/support/target.ts";

const buildFinishPart = (unified) => ({
  type: "finish",
  finishReason: { unified },
  usage: { inputTokens: { total: 20 }, outputTokens: { total: 5 } },
});
const buildStreamParts = (kind, ...deltas) => [
  { type: `${kind}-start`, id: "0" },
  ...deltas.map((delta) => ({ type: `${kind}-delta`, id: "0", delta })),
  { type: `${kind}-end`, id: "0" },
];

/** A chat route on the real SDK. Only the model is scripted: one list of parts for each step. */
async function startRoute(steps) {
  const model = new MockLanguageModelV4({
    doStream: async () => ({ stream: convertArrayToReadableStream(steps.shift()) }),
  });
  const stock = tool({
    inputSchema: z.object({ sku: z.string() }),
    async *execute() {
      yield { left: "counting" };
      yield { left: 3 };
    },
  });
  const server = await startServer(async ({ body }) => {
    const messages = await convertToModelMessages(await validateUIMessages({ messages: body.messages }));
    const result = streamText({ model, messages, tools: { stock }, stopWhen: stepCountIs(3), onError() {} });
    return result.toUIMessageStreamResponse({
      messageMetadata: ({ part: buildStreamParts }) =>
        buildStreamParts.totalUsage && { usage: buildStreamParts.totalUsage },
    });
  });
  return { model, server, target: { type: "ai-sdk", url: server.url } };
}

async function askWithChunks(chunks, keys) {
  const writeChunks = ({ writer }) => chunks.forEach((chunk) => void writer.write(chunk));
  const server = await startServer(() =>
    createUIMessageStreamResponse({ stream: createUIMessageStream({ execute: writeChunks }) }),
  );
  return runTestConversation({ type: "ai-sdk", url: server.url, ...keys });
}

const lookUp = () => [
  [
    ...buildStreamParts("text", "Let me look."),
    { type: "tool-call", toolCallId: "t1", toolName: "stock", input: '{"sku":"L1"}' },
    buildFinishPart("tool-calls"),
  ],
  [
    ...buildStreamParts("reasoning", "Three."),
    ...buildStreamParts("text", "Yes, ", "3 left."),
    buildFinishPart("stop"),
  ],
];

test("reads the answer without reasoning, and each tool's last output", async () => {
  const { server, target } = await startRoute(lookUp());
  expect(await runTestConversation({ ...target, reply: { evidence: true } })).toMatchObject({
    text: "Let me look.\nYes, 3 left.",
    reasoning: "Three.",
    tools: [{ name: "stock", input: { sku: "L1" }, output: { left: 3 } }],
    evidence: [{ left: 3 }],
    usage: { inputTokens: 40, outputTokens: 10 },
    firstTokenMs: expect.any(Number),
  });
  expect(server.requests[0].path).toBe("/api/chat");
});

test("gives the model scripted history and its earlier tool results, as a browser would", async () => {
  const { model, target } = await startRoute([
    ...lookUp(),
    [...buildStreamParts("text", "Done."), buildFinishPart("stop")],
  ]);
  const history = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "Hello" },
  ];
  expect((await runTestConversation(target, ["Any lamps?", "Order one"], { history })).text).toBe("Done.");
  const { prompt } = model.doStreamCalls.at(-1);
  expect(prompt.map(({ role }) => role)).toEqual([
    "user",
    "assistant",
    "user",
    "assistant",
    "tool",
    "assistant",
    "user",
  ]);
  expect(prompt[4].content[0].output.value).toEqual({ left: 3 });
});

test("reports an error where the model fails, or the stream breaks off", async () => {
  const { target } = await startRoute([
    [...buildStreamParts("text", "Yes"), { type: "error", error: new Error("overloaded") }],
  ]);
  await expect(runTestConversation(target)).rejects.toThrow("error inside HTTP 200");
  const cut = await startServer(() => createSseResponse(buildStreamParts("text", "Yes")));
  await expect(runTestConversation({ type: "ai-sdk", url: cut.url })).rejects.toThrow("cut off");
});

test("keeps the last state of each card, and nothing transient or reset", async () => {
  const reply = await askWithChunks([
    { type: "data-card", id: "k1", data: { price: null } },
    { type: "data-status", data: "thinking", transient: true },
    { type: "start-step" },
    ...buildStreamParts("text", "Wrong."),
    { type: "tool-input-available", toolCallId: "t1", toolName: "book", input: {} },
    { type: "reset-step" },
    ...buildStreamParts("text", "Right."),
    { type: "data-card", id: "k1", data: { price: 5 } },
  ]);
  expect(reply).toMatchObject({ text: "Right.", tools: [], cards: [{ data: { price: 5 } }] });
});

test.each([
  ["length", "length"],
  ["content-filter", "content-filter"],
  ["stop", undefined],
  ["other", undefined],
])("maps the finish reason %s to the cut-off reason %s", async (finishReason, expected) => {
  const { target } = await startRoute([[...buildStreamParts("text", "Yes"), buildFinishPart(finishReason)]]);
  expect((await runTestConversation(target)).cutOff).toBe(expected);
});

test("an aborted stream is a reply that is cut off", async () => {
  const reply = await askWithChunks([...buildStreamParts("text", "Yes"), { type: "abort" }]);
  expect(reply).toMatchObject({ text: "Yes", cutOff: "abort" });
});
