import { describe, expect, test } from "vitest";
import { askPreset } from "../../../../test/support/preset.ts";
import { createSseResponse } from "../../../../test/support/target.ts";

describe.each([true, false])("chat completions (stream: %s)", (stream) => {
  const readMessage = async (message, finish_reason = "stop") => {
    const response = stream
      ? createSseResponse([
          { choices: [{ delta: message }] },
          { choices: [{ delta: {}, finish_reason }] },
          "data: [DONE]",
        ])
      : { choices: [{ message, finish_reason }] };
    return (await askPreset("openai", () => response)).reply;
  };

  test.each([
    { content: "94 TL.", reasoning_content: "49 TL?" },
    { content: "94 TL.", reasoning: "49 TL?", reasoning_details: [{ type: "reasoning.text", text: "49 TL?" }] },
    {
      content: [
        { type: "thinking", thinking: [{ type: "text", text: "49 TL?" }] },
        { type: "text", text: "94 TL." },
      ],
    },
  ])("separates the reasoning in %j", async (message) => {
    expect(await readMessage(message)).toMatchObject({ text: "94 TL.", reasoning: "49 TL?" });
  });

  test.each([{ content: "", refusal: "No." }, { content: [{ type: "refusal", refusal: "No." }] }])(
    "the refusal in %j is the text",
    async (message) => {
      expect((await readMessage(message)).text).toBe("No.");
    },
  );

  test.each([
    [{ content: "It costs" }, "length", "length"],
    [{}, "content_filter", "content_filter"],
    [{ content: "94 TL." }, "eos", undefined],
  ])("%j with the finish reason %s has the cut-off reason %s", async (message, finishReason, expected) => {
    expect((await readMessage(message, finishReason)).cutOff).toBe(expected);
  });

  test.each([
    { function_call: { name: "book", arguments: '{"at":9}' } },
    { tool_calls: [{ function: { name: "book", arguments: { at: 9 } } }] },
  ])("reads the call in %j", async (message) => {
    expect((await readMessage(message)).tools).toMatchObject([{ name: "book", input: { at: 9 } }]);
  });
});

test("joins a stream's reasoning chunks", async () => {
  const deltas = [
    { reasoning_content: "49 " },
    { reasoning_content: "TL?" },
    { content: "94 TL.", reasoning_content: "" },
  ];
  const response = createSseResponse([...deltas.map((delta) => ({ choices: [{ delta }] })), "data: [DONE]"]);
  expect((await askPreset("openai", () => response)).reply.reasoning).toBe("49 TL?");
});

describe("responses", () => {
  const readResponse = async (response) => (await askPreset("openai", () => response, { api: "responses" })).reply;
  const message = { type: "message", content: [{ type: "output_text", text: "94 TL." }] };
  const reasoning = { type: "reasoning", summary: [{ type: "summary_text", text: "49 TL?" }] };

  test("an incomplete response is cut off, with or without text", async () => {
    const response = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: [reasoning] };
    const expected = { text: "", reasoning: "49 TL?", cutOff: "max_output_tokens" };
    expect(await readResponse(response)).toMatchObject(expected);
    expect(await readResponse(createSseResponse([{ type: "response.incomplete", response }]))).toMatchObject(expected);
    expect((await readResponse({ status: "cancelled", output: [message] })).cutOff).toBe("cancelled");
  });

  test("evidence is partial only beside a search that returns no passages", async () => {
    const output = [{ type: "file_search_call", results: [{ text: "14 days" }] }, message];
    expect((await readResponse({ output })).isEvidencePartial).toBeUndefined();
    expect((await readResponse({ output: [{ type: "web_search_call" }, ...output] })).isEvidencePartial).toBe(true);
  });
});
