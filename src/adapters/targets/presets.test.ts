import { describe, expect, test } from "vitest";
import { askPreset, listToolNames } from "../../../test/support/preset.ts";
import { connectTarget, createSseResponse } from "../../../test/support/target.ts";

test("no preset requires evidence until reply.evidence is true", () => {
  const getTraits = (type, reply) => connectTarget({ type, url: "http://127.0.0.1/", reply }).traits;
  for (const type of ["openai", "ai-sdk", "dify", "flowise", "n8n", "langgraph"]) {
    expect([getTraits(type).evidence, getTraits(type, { evidence: true }).evidence]).toEqual([false, true]);
  }
  expect(getTraits("rasa")).toMatchObject({ evidence: false, tools: false, handoff: false });
  expect(getTraits("n8n").tools).toBe(false);
});

describe("openai", () => {
  const usage = { prompt_tokens: 40, completion_tokens: 12 };
  const buildChunk = (buildChunk, finish_reason = null) => ({
    choices: [{ index: 0, delta: buildChunk, finish_reason }],
    usage: null,
  });
  const chunks = [
    buildChunk({ role: "assistant", content: "", context: { citations: [{ content: "14 days" }] } }),
    buildChunk({ content: "One " }),
    buildChunk({ content: "moment." }),
    buildChunk({ tool_calls: [{ index: 0, id: "t1", function: { name: "handoff", arguments: '{"team":' } }] }),
    buildChunk({ tool_calls: [{ index: 0, function: { arguments: '"sales"}' } }] }),
    buildChunk({}, "tool_calls"),
    { choices: [], usage },
  ];

  test.each([
    ["openai", createSseResponse([buildChunk({ content: "14 " }), buildChunk({}, "error"), "data: [DONE]"])],
    ["openai", { choices: [{ finish_reason: "error", message: { content: "14 " } }] }],
    [
      "ai-sdk",
      createSseResponse([
        { type: "text-delta", id: "a", delta: "14 " },
        { type: "finish", finishReason: "error" },
      ]),
    ],
  ])("%s: an answer that finished with an error is one (%#)", async (type, answer) => {
    await expect(askPreset(type, () => answer)).rejects.toThrow("error inside HTTP 200");
  });

  test("keeps apart tool calls that a server streams under one index", async () => {
    const buildToolCallChunk = (id, name) =>
      buildChunk({ tool_calls: [{ index: 0, id, function: { name, arguments: "{}" } }] });
    const respondToRequest = () =>
      createSseResponse([
        buildToolCallChunk("t1", "stock"),
        buildToolCallChunk("t2", "book"),
        buildChunk({}, "tool_calls"),
      ]);
    expect(listToolNames((await askPreset("openai", respondToRequest, { stream: true })).reply)).toEqual([
      "stock",
      "book",
    ]);
  });

  test.each(["", "/", "/v1", "/v1/", "/v1/chat/completions"])(
    "resends history to a URL that ends in %j",
    async (path) => {
      const respondToRequest = () => ({ choices: [{ message: { content: "14 days.", refusal: null } }], usage });
      const { reply, requests } = await askPreset("openai", respondToRequest, {
        path,
        apiKey: "k",
        model: "shop",
        questions: ["a", "b"],
      });
      expect(reply).toMatchObject({ text: "14 days.", usage: { inputTokens: 40, outputTokens: 12 } });
      expect([requests[1].path, requests[1].headers.get("authorization")]).toEqual([
        "/v1/chat/completions",
        "Bearer k",
      ]);
      expect(requests[1].body).toEqual({
        model: "shop",
        messages: [
          { role: "user", content: "a" },
          { role: "assistant", content: "14 days." },
          { role: "user", content: "b" },
        ],
      });
    },
  );

  test.each([[["data: [DONE]"]], [[]]])("joins a stream's text and tool fragments, ended by %j", async (end) => {
    const keys = { stream: true, reply: { handoff: { tools: "handoff" } } };
    const { reply, requests } = await askPreset("openai", () => createSseResponse([...chunks, ...end]), keys);
    expect(requests[0].body).toMatchObject({ stream: true, stream_options: { include_usage: true } });
    expect(reply).toMatchObject({
      text: "One moment.",
      tools: [{ name: "handoff", input: { team: "sales" } }],
      evidence: [{ content: "14 days" }],
      handoff: true,
      usage: { outputTokens: 12 },
      firstTokenMs: expect.any(Number),
    });
  });

  test("reads a refusal, and a null content as empty", async () => {
    const getReplyText = async (message) => (await askPreset("openai", () => ({ choices: [{ message }] }))).reply.text;
    expect([
      await getReplyText({ content: null, refusal: "No." }),
      await getReplyText({ content: null, refusal: null }),
    ]).toEqual(["No.", ""]);
  });

  test("takes any part from the config", async () => {
    const body = { temperature: 0, model: null, messages: [{ role: "system", content: "Be brief" }, "{{messages}}"] };
    const keys = { path: "/ask", model: "m", body, reply: { text: "$.result", cards: "$.cards[*]" } };
    const { reply, requests } = await askPreset("openai", () => ({ result: "OK", cards: [1] }), keys);
    expect([requests[0].path, reply.text, reply.cards]).toEqual(["/ask", "OK", [1]]);
    expect(requests[0].body).toEqual({ temperature: 0, messages: [body.messages[0], { role: "user", content: "Hi" }] });
    await expect(askPreset("openai", () => ({ result: "OK" }), keys)).rejects.toThrow("reply.cards");
  });

  const response = {
    object: "response",
    error: null,
    output: [
      { type: "reasoning", content: [{ type: "reasoning_text", text: "Hmm" }] },
      { type: "file_search_call", results: [{ text: "Returns within 14 days." }] },
      { type: "function_call", name: "book", arguments: "{}" },
      { type: "message", content: [{ type: "output_text", text: "14 days." }] },
    ],
    usage: { input_tokens: 40, output_tokens: 4 },
  };
  const formatNamedEvent = (type, more) => `event: ${type}\ndata: ${JSON.stringify({ type, ...more })}`;
  const opening = formatNamedEvent("response.output_text.delta", { delta: "14" });

  test.each([{ path: "/v1/responses" }, { api: "responses", stream: true }])(
    "speaks the Responses API with %j",
    async (keys) => {
      const respondToRequest = ({ body }) =>
        body.stream ? createSseResponse([opening, formatNamedEvent("response.completed", { response })]) : response;
      const { reply, requests } = await askPreset("openai", respondToRequest, keys);
      expect([requests[0].path, requests[0].body.input]).toEqual(["/v1/responses", [{ role: "user", content: "Hi" }]]);
      expect(reply).toMatchObject({
        text: "14 days.",
        evidence: response.output[1].results,
        usage: { inputTokens: 40 },
      });
      expect(listToolNames(reply)).toEqual(["file_search", "book"]);
    },
  );

  test.each([
    ["chat", chunks.slice(0, 3), "cut off"],
    ["chat", [chunks[1], { error: { message: "overloaded" } }, "data: [DONE]"], "overloaded"],
    ["responses", [opening], "cut off"],
    [
      "responses",
      [opening, formatNamedEvent("response.failed", { response: { error: { code: "server_error" } } })],
      "server_error",
    ],
  ])("reports an error on a %s stream that fails (%#)", async (api, events, message) => {
    await expect(askPreset("openai", () => createSseResponse(events), { api })).rejects.toThrow(message);
  });
});
