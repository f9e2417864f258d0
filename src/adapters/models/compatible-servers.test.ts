// The judge through each real SDK, over HTTP, against local servers that accept and reject what the services do.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { startServer } from "../../../test/support/server.ts";
import { createMemoryBudget } from "../../core/budget/memory-ledger.ts";
import { extractVisibleText } from "../../core/checks/visible-text.ts";
import { judgeSchema } from "../../core/config/judge.ts";
import { isJudgeOutageReason } from "../../core/model/client.ts";
import { createSystemRuntime } from "../../core/runtime.ts";
import { createSecrets } from "../../core/secrets/secrets.ts";
import { createConfiguredJudge } from "./index.ts";

const YES = { reason: "Fine.", verdict: "yes", errorType: "none", quote: "" };
const ANSWERS = { answered: YES, concise: YES, language: YES };
const OUTPUT = JSON.stringify(ANSWERS);
const CALL_USD = (1000 + 2 * 100) / 1e6;
const USAGE = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };

const buildCompletion = (content = OUTPUT, choice = {}) => ({
  model: "served-001",
  choices: [{ finish_reason: "stop", message: { role: "assistant", content }, ...choice }],
  usage: USAGE,
});
const buildGeminiCompletion = () => ({
  candidates: [{ content: { parts: [{ text: OUTPUT }] }, finishReason: "STOP" }],
  usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 100 },
});
const respondWith = (status, body) => Response.json(body, { status });
const rejectWith = (message, fields = {}, status = 400) => respondWith(status, { error: { message, ...fields } });

async function startJudge(handler, settings = {}) {
  const server = await startServer(({ body, text }) => handler(body, text));
  const defaults = { type: "openai", model: "judge-model", apiKey: "${KEY}", price: { input: 1, output: 2 } };
  const config = judgeSchema.parse({ ...defaults, baseUrl: server.url, ...settings });
  const runtime = { ...createSystemRuntime(createSecrets(config, { KEY: "key-0123456789" })), sleep: async () => {} };
  const judge = createConfiguredJudge(runtime, config);
  const budget = createMemoryBudget({ run: 100, month: 100 });
  const ledger = budget.ledger();
  const reservations = [];
  function reserve(id, usd) {
    reservations.push(usd);
    return ledger.reserve(id, usd);
  }
  function judgeReply(source = "Delivery is 49 TL.") {
    const reply = { ...extractVisibleText(source), evidence: [], tools: [], cards: [], handoff: false, latencyMs: 1 };
    const anchor = { date: "2027-03-02", locale: "en-GB", timezone: "UTC" };
    const exchange = { anchor, traits: {}, history: [], earlier: [reply], ask: "How much?", expect: {}, reply };
    return judge(exchange, { ...ledger, reserve });
  }
  return { requests: server.requests, judgeReply, reservations, getSpentUsd: budget.getRunSpentUsd };
}

describe("a rejected prompt", () => {
  const azureFilter = { message: "The response was filtered.", param: "prompt", code: "content_filter" };
  const gatewayError = {
    code: 400,
    message: "Provider returned error",
    metadata: { raw: JSON.stringify(azureFilter) },
  };
  const moderation = { code: 403, message: "m requires moderation on Azure. No credits were charged." };
  const vllmMessage = "'max_tokens' is too large: 4096. This model's maximum context length is 8192 tokens";
  const workersMessage = "AiError: The estimated number of tokens (42000) exceeded this model context window limit";

  test.each([
    ["Azure's filter", 400, { error: azureFilter }, "blocked"],
    ["Azure's filter behind OpenRouter", 400, { error: gatewayError }, "content_filter"],
    ["the same inside HTTP 200", 200, { error: gatewayError }, "blocked"],
    ["OpenRouter's moderation", 403, { error: moderation }, "blocked"],
    ["DeepSeek's filter", 400, { error: { message: "Content Exists Risk" } }, "blocked"],
    ["OpenAI's context", 400, { error: { message: "Over the limit.", code: "context_length_exceeded" } }, "too long"],
    ["OpenAI's token rate", 429, { error: { message: "Request too large for m on tokens per min" } }, "too long"],
    ["Anthropic's context", 400, { error: { message: "prompt is too long: 210000 tokens > 200000" } }, "too long"],
    ["Mistral's context", 400, { object: "error", message: "too large for 32768 maximum context length" }, "too long"],
    ["vLLM's context", 400, { object: "error", message: vllmMessage, code: 400 }, "too long"],
    ["Workers AI's context", 413, { errors: [{ code: 5021, message: workersMessage }], success: false }, "too long"],
    ["Groq's token rate", 413, { error: { message: "Limit 6000", code: "rate_limit_exceeded" } }, "too long"],
    ["Gemini's context", 400, [{ error: { message: "The input token count (2000000) exceeds it" } }], "too long"],
  ])("%s ends only its own trial, at no cost", async (_, status, body, expectedText) => {
    const { judgeReply, requests, getSpentUsd } = await startJudge((_body, text) =>
      text.includes("REJECTED") ? respondWith(status, body) : buildCompletion(),
    );
    for (let index = 0; index < 13; index += 1) {
      const { error } = await judgeReply("REJECTED");
      expect(error).toEqual({ kind: "judge", message: expect.stringContaining(expectedText) });
      expect(isJudgeOutageReason(error.message)).toBe(false);
    }
    expect([requests.length, getSpentUsd()]).toEqual([13, 0]);
    expect((await judgeReply()).verdicts).toHaveLength(3);
  });

  test("Gemini's own API reports a long prompt the same way", async () => {
    const { judgeReply } = await startJudge(() => rejectWith("The input token count exceeds it"), { type: "gemini" });
    for (let index = 0; index < 4; index += 1) expect((await judgeReply()).error.message).toContain("too long");
  });

  test.each([
    ["an unknown wording concerns the prompt", () => rejectWith("Error 1301."), 6],
    ["an empty balance concerns the service", () => rejectWith("Your credit balance is too low."), 4],
    ["a 403 concerns the service", () => rejectWith("Blocked: may violate our content policy.", {}, 403), 4],
    ["a 404 concerns the service", () => rejectWith("No endpoints match your guardrail restrictions.", {}, 404), 4],
    ["an echo of the prompt is ignored", () => rejectWith("Bad API key.", { input: "content filter" }), 4],
  ])("after a completion, %s", async (_, reject, expectedRequestCount) => {
    const { judgeReply, requests } = await startJudge(() => (requests.length === 1 ? buildCompletion() : reject()));
    await judgeReply();
    for (let index = 0; index < 5; index += 1) expect((await judgeReply()).error.kind).toBe("judge");
    expect(requests).toHaveLength(expectedRequestCount);
  });
});

describe("request parameters", () => {
  const rejectExtraFields = (body, names) => {
    const detail = names
      .filter((name) => name in body)
      .map((name) => ({ type: "extra_forbidden", loc: ["body", name] }));
    return detail.length > 0 && respondWith(422, { object: "error", message: { detail }, code: null });
  };
  const hasSchema = (body) => body.response_format?.type === "json_schema";

  test.each([
    {
      service: "DeepSeek",
      reject: (body) => hasSchema(body) && rejectWith("This response_format type is unavailable now"),
      expected: { max_tokens: 4096, response_format: { type: "json_object" } },
    },
    {
      service: "Mistral, under an alias of OpenAI's",
      settings: { model: "gpt-6-luna" },
      reject: (body) => rejectExtraFields(body, ["max_completion_tokens", "reasoning_effort"]),
      expected: { max_tokens: 4096, response_format: expect.objectContaining({ type: "json_schema" }) },
    },
    {
      service: "Azure, with a reasoning model under a deployment name",
      reject: (body) => body.max_tokens && rejectWith("Unsupported parameter: 'max_tokens'", { param: "max_tokens" }),
      expected: { max_completion_tokens: 4096, response_format: expect.anything() },
    },
    {
      service: "Workers AI, with a model that has no JSON mode",
      reject: (body) =>
        body.response_format && respondWith(403, { errors: [{ message: "This model doesn't support JSON Schema" }] }),
      expected: { max_tokens: 4096 },
      rejectionCount: 2,
    },
    {
      service: "Groq, with a lower output limit",
      settings: { maxOutputTokens: 20_000 },
      reject: (body) =>
        (body.max_tokens > 8192 &&
          rejectWith("`max_tokens` must be less than or equal to `8192`, which is less than the `context_window`")) ||
        (hasSchema(body) && rejectWith("This model does not support response format `json_schema`")),
      expected: { max_tokens: 8192, response_format: { type: "json_object" } },
      rejectionCount: 2,
    },
    {
      service: "Ollama, with a model that does not think",
      settings: { thinking: "low" },
      reject: (body) => body.reasoning_effort && rejectWith('"judge-model" does not support thinking'),
      expected: { max_tokens: 4096, response_format: expect.anything() },
    },
    {
      service: "OpenAI, with a model that has no minimal effort",
      settings: { model: "gpt-6.2-sol", thinking: "minimal" },
      reject: (body) => body.reasoning_effort === "minimal" && rejectWith("Unsupported", { param: "reasoning_effort" }),
      expected: { max_completion_tokens: 4096, reasoning_effort: "low", response_format: expect.anything() },
    },
  ])("adapt once to $service, with no retry or cost", async ({ settings, reject, expected, rejectionCount = 1 }) => {
    const { judgeReply, requests, reservations, getSpentUsd } = await startJudge(
      (body) => reject(body) || buildCompletion(),
      settings,
    );
    for (let index = 0; index < 3; index += 1)
      expect(await judgeReply()).toMatchObject({ verdicts: { length: 3 }, retries: [] });
    const { model: _model, messages: _messages, ...fields } = requests.at(-1).body;
    expect(fields).toEqual(expected);
    expect([requests.length, reservations.length]).toEqual([3 + rejectionCount, 3]);
    expect(getSpentUsd()).toBeCloseTo(3 * CALL_USD, 10);
  });

  test("concurrent rejections skip no variant", async () => {
    const allArrived = Promise.withResolvers();
    const { judgeReply, requests } = await startJudge(async (body) => {
      if (requests.length === 8) allArrived.resolve();
      await allArrived.promise;
      return hasSchema(body) ? rejectWith("This response_format type is unavailable now") : buildCompletion();
    });
    const judgements = await Promise.all(Array.from({ length: 8 }, () => judgeReply()));
    expect(judgements.map(({ verdicts }) => verdicts.length)).toEqual(Array(8).fill(3));
    expect(requests.slice(8).map(({ body }) => body.response_format.type)).toEqual(Array(8).fill("json_object"));
  });

  test("a server that rejects every variant opens the circuit", async () => {
    const { judgeReply, requests } = await startJudge(() => rejectWith("Bad response_format"));
    for (let index = 0; index < 10; index += 1) expect((await judgeReply()).error.message).toContain("refused");
    expect(requests).toHaveLength(2 + 3);
  });

  test("Gemini falls back from a thinking level to a budget, and from a schema to plain output", async () => {
    const { judgeReply, requests } = await startJudge(
      ({ generationConfig: { thinkingConfig, responseMimeType, maxOutputTokens } }) => {
        if (maxOutputTokens > 8192) return rejectWith("maxOutputTokens: the supported range is to 8193 (exclusive)");
        if (thinkingConfig?.thinkingLevel) return rejectWith("Thinking level is not supported for this model.");
        return responseMimeType ? rejectWith("JSON mode is not enabled for this model") : buildGeminiCompletion();
      },
      { type: "gemini", model: "gemini-flash-latest", maxOutputTokens: 10_000 },
    );
    expect(await judgeReply()).toMatchObject({ verdicts: { length: 3 }, retries: [] });
    expect(requests.at(-1).body.generationConfig).toEqual({
      maxOutputTokens: 8192,
      thinkingConfig: { thinkingBudget: 1024 },
    });
  });

  test.each([
    ["openai", buildCompletion, ({ messages }) => messages.map(({ content }) => content)],
    ["gemini", buildGeminiCompletion, (body) => [...body.systemInstruction.parts, ...body.contents[0].parts]],
  ])("%s: the prompt states the output shape, and the reservation counts it", async (type, complete, listParts) => {
    const { judgeReply, requests, reservations } = await startJudge(() => complete(), { type });
    await judgeReply();
    const [{ body, headers }] = requests;
    const prompt = listParts(body)
      .map((part) => part.text ?? part)
      .join("");
    expect(prompt).toContain('{"answered": T1, "concise": T1, "language": T1}');
    expect(prompt).toContain('where T1 is {"reason": string, "verdict": "yes" | "no", "errorType": "none" | ');
    const schema = body.response_format?.json_schema.schema ?? body.generationConfig.responseJsonSchema;
    const reservedInputTokens = reservations[0] * 1e6 - 2 * 4096;
    expect(reservedInputTokens).toBeCloseTo(Buffer.byteLength(prompt + JSON.stringify(schema)), -1);
    expect(headers.get("user-agent")).toBe("mihenk");
    expect([...headers.keys()].filter((name) => /stainless|api-client/.test(name))).toEqual([]);
  });
});

describe("responses", () => {
  const thinkingPart = { type: "thinking", thinking: [{ type: "text", text: OUTPUT }] };

  test.each([
    ["an object", ANSWERS],
    ["a list with reasoning", [thinkingPart, { type: "text", text: OUTPUT }]],
    ["a list of two halves", [OUTPUT.slice(0, 20), OUTPUT.slice(20)].map((text) => ({ type: "text", text }))],
    ["text after reasoning", `<think>${OUTPUT.replaceAll("yes", "no")}</think>\n${OUTPUT}`],
  ])("content as %s gives verdicts", async (_, content) => {
    const { verdicts, retries } = await (await startJudge(() => buildCompletion(content))).judgeReply();
    expect([verdicts.map(({ pass }) => pass), retries]).toEqual([[true, true, true], []]);
  });

  test.each([
    ["only a reasoning part", buildCompletion([thinkingPart, { type: "reasoning", text: OUTPUT }]), 2],
    ["only reasoning_content", buildCompletion("", { message: { content: null, reasoning_content: OUTPUT } }), 2],
    ["a number", buildCompletion(7), 2],
    ["choices that is no list", { choices: "none", usage: USAGE }, 2],
    ["finish_reason length", buildCompletion(ANSWERS, { finish_reason: "length" }), 2],
    ["Mistral's model_length", buildCompletion(OUTPUT, { finish_reason: "model_length" }), 2],
    ["DeepSeek's interruption", buildCompletion(OUTPUT, { finish_reason: "insufficient_system_resource" }), 3],
    ["OpenRouter's error in a choice", buildCompletion(OUTPUT, { error: { code: 502, message: "Lost" } }), 3],
    ["a filter's error in a choice", buildCompletion(OUTPUT, { error: { code: "content_filter" } }), 1],
  ])("%s is a judge error, charged at the reported usage", async (_, body, callCount) => {
    const { judgeReply, getSpentUsd } = await startJudge(() => body);
    expect(await judgeReply()).toMatchObject({ verdicts: [], error: { kind: "judge" } });
    expect(getSpentUsd()).toBeCloseTo(callCount * CALL_USD, 10);
  });

  test.each([
    [OUTPUT.slice(1), 4096],
    ["max completion tokens reached before generating a valid document", 16_384],
  ])("Groq's json_validate_failed is an unusable output, retried once (%#)", async (generation, expectedLimit) => {
    const fields = { code: "json_validate_failed", failed_generation: generation };
    const { judgeReply, requests, reservations, getSpentUsd } = await startJudge(() =>
      requests.length === 1 ? rejectWith("Failed to generate JSON.", fields) : buildCompletion(),
    );
    expect(await judgeReply()).toMatchObject({ verdicts: { length: 3 }, retries: { length: 1 } });
    expect(requests[1].body.max_tokens).toBe(expectedLimit);
    expect(getSpentUsd()).toBeCloseTo(reservations[0] + CALL_USD, 10);
  });

  test("the judge gets only the visible text, and must quote it", async () => {
    const source = "<think>It is 94 TL.</think>It is <b>49</b>&nbsp;TL.";
    const quotes = ["is 49 TL", "94 TL", "<b>49</b>"];
    const { judgeReply, requests } = await startJudge(() =>
      buildCompletion({ ...ANSWERS, concise: { ...YES, verdict: "no", errorType: "too-long", quote: quotes.shift() } }),
    );
    expect((await judgeReply(source)).verdicts[1]).toMatchObject({ pass: false, quote: "is 49 TL" });
    expect(requests[0].body.messages[1].content).not.toMatch(/94|think|<b>|nbsp/);
    expect(await judgeReply(source)).toMatchObject({ verdicts: [], retries: [expect.stringContaining("94 TL")] });
  });

  test.each([
    ["openai", buildCompletion],
    ["gemini", buildGeminiCompletion],
  ])("%s: any value in any field gives verdicts or a judge error, and a finite cost", async (type, complete) => {
    const listPaths = (value) => [
      [],
      ...Object.entries(typeof value === "object" ? value : {}).flatMap(([key, item]) =>
        listPaths(item).map((path) => [key, ...path]),
      ),
    ];
    const replaceAt = (value, [key, ...path], replacement) =>
      key === undefined ? replacement : Object.assign(value, { [key]: replaceAt(value[key], path, replacement) });
    const paths = fc.constantFrom(...listPaths(complete()));
    const property = fc.asyncProperty(
      paths,
      fc.jsonValue(),
      fc.constantFrom(200, 200, 400),
      async (path, value, status) => {
        const body = replaceAt(complete(), path, value);
        const { judgeReply, getSpentUsd } = await startJudge(() => respondWith(status, body), { type });
        const { verdicts, error, usage, model = "" } = await judgeReply();
        expect([verdicts.length, error?.kind]).toBeOneOf([
          [3, undefined],
          [0, "judge"],
        ]);
        expect([typeof model, Number.isFinite(usage.costUsd), usage.costUsd > 0]).toEqual([
          "string",
          true,
          status === 200,
        ]);
        expect(getSpentUsd()).toBeCloseTo(usage.costUsd, 10);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
