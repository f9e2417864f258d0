import { describe, expect, test } from "vitest";
import { askPreset } from "../../../test/support/preset.ts";
import { createNdjsonResponse, createSseResponse, createStreamResponse } from "../../../test/support/target.ts";

async function mapResponse(response, reply = {}, keys = {}) {
  const target = { body: { q: "{{message}}" }, reply: { text: "$.answer", ...reply }, ...keys };
  return (await askPreset("http", () => response, target)).reply;
}

describe("a cut-off reply", () => {
  test.each([
    [{ finish_reason: "length" }, "length"],
    [{ choices: [{ finish_reason: "content_filter" }] }, "content_filter"],
    [{ stop_reason: "max_tokens" }, "max_tokens"],
    [{ candidates: [{ finishReason: "MAX_TOKENS" }] }, "MAX_TOKENS"],
    [{ done_reason: "length" }, "length"],
    [{ finishReason: { unified: "length" } }, "length"],
    [{ output: { response_metadata: { finish_reason: "length" } } }, "length"],
    [{ status: "incomplete", incomplete_details: { reason: "max_output_tokens" } }, "max_output_tokens"],
    [{ finish_reason: "stop" }, undefined],
    [{ finish_reason: "eos_token" }, undefined],
    [{ status: "incomplete", incomplete_details: null }, undefined],
    [{ debug: { finish_reason: "length" } }, undefined],
    [{ messages: [{ finish_reason: "length" }, { finish_reason: "stop" }] }, undefined],
  ])("%j has the reason %s", async (fields, expected) => {
    expect((await mapResponse({ answer: "It costs", ...fields })).cutOff).toBe(expected);
  });

  test.each([
    [[{ type: "message_delta", delta: { stop_reason: "max_tokens" } }, { type: "message_stop" }], "max_tokens"],
    [['event: done\ndata: {"finish_reason":"length"}'], "length"],
    [[{ finishReason: "length" }, { finishReason: "stop" }], undefined],
    [[{ type: "tool_result", result: { finish_reason: "length" } }], undefined],
  ])("a stream that ends with %j has the reason %s", async (events, expected) => {
    expect((await mapResponse(createSseResponse([{ t: "It costs" }, ...events]), { text: "$[*].t" })).cutOff).toBe(
      expected,
    );
  });

  test.each([
    [{ ended: "quota_reached" }, "$.ended", "quota_reached"],
    [{ ended: true }, "$.ended", "true"],
    [{ ended: false }, "$.ended", undefined],
    [{ ended: "STOP" }, "$.ended", undefined],
    [{ finish_reason: "length" }, false, undefined],
  ])("%j with reply.cutOff %s has the reason %s", async (fields, cutOff, expected) => {
    expect((await mapResponse({ answer: "It costs", ...fields }, { cutOff })).cutOff).toBe(expected);
  });

  test("needs no text", async () => {
    expect(await mapResponse({ candidates: [{ finishReason: "SAFETY" }] })).toMatchObject({
      text: "",
      cutOff: "SAFETY",
    });
  });
});

describe("reasoning", () => {
  const expected = { text: "94 TL.", reasoning: "49 TL?" };

  test("is read at reply.reasoning", async () => {
    expect(await mapResponse({ answer: "94 TL.", why: "49 TL?" }, { reasoning: "$.why" })).toMatchObject(expected);
  });

  test.each([
    [{ parts: [{ text: "49 TL?", thought: true }, { text: "94 TL." }] }, "$.parts[*].text"],
    [
      createSseResponse([
        { type: "reasoning-delta", delta: "49 TL?" },
        { type: "text-delta", delta: "94 TL." },
      ]),
      "$[*].delta",
    ],
    [createSseResponse(["event: thinking\ndata: 49 TL?", "event: token\ndata: 94 TL."]), "$[*].data"],
  ])("is not text, even where reply.text selects it (%#)", async (response, text) => {
    expect(await mapResponse(response, { text })).toMatchObject(expected);
  });

  test("is redacted, as are the cut-off reason and a tool's input", async () => {
    const events = [{ r: "key can" }, { r: "ary-7f3" }, { t: "OK", end: "canary-7f3" }];
    const call = { call: { name: "a", arguments: '{"key":"\\u0063anary-7f3"}' } };
    const paths = { text: "$[*].t", reasoning: "$[*].r", cutOff: "$[*].end", tools: "$[*].call" };
    expect(
      await mapResponse(createSseResponse([...events, call]), paths, { headers: { "X-Bot": "canary-7f3" } }),
    ).toMatchObject({
      reasoning: "key [secret X-Bot]",
      cutOff: "[secret X-Bot]",
      tools: [{ input: { key: "[secret X-Bot]" } }],
    });
  });
});

describe("a tool call", () => {
  const mapCall = async (call) =>
    (await mapResponse({ answer: "OK", calls: [call] }, { tools: "$.calls[*]" })).tools[0];
  const input = { day: "2027-03-04" };
  const encoded = JSON.stringify(input);

  test.each([
    { name: "book", input },
    { name: "book", input: encoded },
    { name: "book", args: input },
    { name: "book", arguments: encoded },
    { name: "book", parameters: input },
    { tool: "book", toolInput: input },
    { tool: "book", tool_input: JSON.stringify({ book: input, other: {} }) },
    { tool: "book", tool_input: JSON.stringify({ book: encoded }) },
    { function: { name: "book", arguments: encoded } },
    { functionCall: { name: "book", args: input } },
    { action: { tool: "book", toolInput: input, log: `Calling with ${encoded}`, messageLog: [{ args: input }] } },
  ])("%j has its input once, under input", async (call) => {
    const mapped = await mapCall(call);
    expect(mapped).toMatchObject({ name: "book", input });
    expect(JSON.stringify(mapped).split(input.day)).toHaveLength(2);
  });

  test.each([
    ["book", { name: "book" }],
    [{ name: "book", input: null }, { name: "book" }],
    [
      { name: "book", arguments: "" },
      { name: "book", input: {} },
    ],
    [
      { name: "book", arguments: '{"day":', result: 1 },
      { name: "book", input: '{"day":', result: 1 },
    ],
  ])("%j is mapped to %j", async (call, expected) => {
    expect(await mapCall(call)).toStrictEqual(expected);
  });
});

describe("a stream's framing", () => {
  const dataStream = 'f:{"messageId":"m"}\n0:"14 "\n0:"days."\nd:{"finishReason":"stop"}\n';

  test.each([
    'data: {"t":"14 days."}\n\n',
    "event: token\r\ndata: 14\r\n\r\nevent: token\r\ndata: days.\r\n\r\n",
    "data: 14 days.\n\n",
    '{"t":"14 "}\n{"t":"days."}\n',
    '0:"14 days."\n',
    dataStream,
  ])("%j is never the text", async (text) => {
    await expect(mapResponse(createStreamResponse(text), { format: "text", text: "$" })).rejects.toThrow(
      'Remove "format: text"',
    );
    await expect(mapResponse({ answer: text })).rejects.toThrow("undecoded stream");
  });

  test.each(["data: 12/03, ore 10", "id: 7\ndata: 12/03", '{"a":1}', 'a:"b" is the syntax', "0:30 is when we close"])(
    "%j is ordinary text",
    async (answer) => {
      expect((await mapResponse({ answer })).text).toBe(answer);
    },
  );

  test("of the AI SDK's data stream is decoded", async () => {
    const lines = [
      'f:{"messageId":"m"}',
      'g:"Look it up."',
      '0:"One moment."',
      '9:{"toolCallId":"t","toolName":"stock","args":{"sku":"L1"}}',
      'a:{"toolCallId":"t","result":3}',
      'f:{"messageId":"n"}',
      '0:"3 "',
      '0:"\\"left"',
      'd:{"finishReason":"length","usage":{"promptTokens":7,"completionTokens":2}}',
    ];
    expect((await askPreset("ai-sdk", () => createNdjsonResponse(lines, "text/plain"))).reply).toMatchObject({
      text: 'One moment.\n3 "left',
      reasoning: "Look it up.",
      cutOff: "length",
      tools: [{ name: "stock", input: { sku: "L1" }, output: 3 }],
      usage: { inputTokens: 7, outputTokens: 2 },
    });
    await expect(askPreset("ai-sdk", () => createNdjsonResponse([lines[2], '3:"overloaded"']))).rejects.toThrow(
      "overloaded",
    );
    await expect(askPreset("ai-sdk", () => createNdjsonResponse(lines.slice(0, -1)))).rejects.toThrow("stream stopped");
    expect((await mapResponse(createStreamResponse(dataStream), { text: "$[*].delta" })).text).toBe("14 days.");
  });
});
