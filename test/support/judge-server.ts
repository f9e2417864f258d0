// Speaks Gemini's and OpenAI's wire formats. Its verdicts are scripted by the test: it is no model.
import { startServer } from "./server.ts";

export const YES = { reason: "Fine.", verdict: "yes", errorType: "none", quote: "" };
export const createNoVerdict = (errorType, quote = "", reason = "Not supported.") => ({
  reason,
  verdict: "no",
  errorType,
  quote,
});

const createGeminiReply = (text, model) => ({
  candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
  modelVersion: model,
  usageMetadata: {
    promptTokenCount: 1000,
    cachedContentTokenCount: 800,
    candidatesTokenCount: 40,
    thoughtsTokenCount: 900,
  },
});

const createOpenaiReply = (content, model) => ({
  id: "c1",
  object: "chat.completion",
  model,
  choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content, refusal: null } }],
  usage: {
    prompt_tokens: 1000,
    completion_tokens: 940,
    total_tokens: 1940,
    prompt_tokens_details: { cached_tokens: 800 },
    completion_tokens_details: { reasoning_tokens: 900 },
  },
});

/**
 * `judge.decide(record, request)` returns the answers that are not YES by key, a string as the raw output, or a
 * Response. `judge.records` holds what it was sent, and `judge.version` is the model version that it reports.
 */
export async function startJudge(decide = () => ({})) {
  const judge = await startServer(async (request) => {
    const isGemini = request.path.includes(":generateContent");
    const record = JSON.parse(isGemini ? request.body.contents[0].parts[0].text : request.body.messages[1].content);
    judge.records.push(record);
    const decided = await judge.decide(record, request);
    if (decided instanceof Response) return decided;
    const defaultAnswers = Object.fromEntries(Object.keys(record.questions).map((key) => [key, YES]));
    const output = typeof decided === "string" ? decided : JSON.stringify({ ...defaultAnswers, ...decided });
    return (isGemini ? createGeminiReply : createOpenaiReply)(output, judge.version);
  });
  return Object.assign(judge, { decide, records: [], version: "scripted-001" });
}

/** What one call costs at the price in `createJudgeConfig`: 200 fresh and 800 cached tokens in, 940 out. */
export const CALL_USD = (200 * 1 + 800 * 0.1 + 940 * 2) / 1e6;

export const createJudgeConfig = (judge, type = "gemini", overrides = {}) => ({
  type,
  model: type === "gemini" ? "gemini-3.5-flash-lite" : "gpt-6-luna",
  apiKey: "${JUDGE_KEY}",
  baseUrl: type === "gemini" ? judge.url : `${judge.url}/v1`,
  price: { input: 1, cachedInput: 0.1, output: 2 },
  ...overrides,
});

export const createErrorResponse = (status, error, headers) => Response.json({ error }, { status, headers });
export const waitForever = () => new Promise(() => {});
