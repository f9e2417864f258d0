// A scripted judge behind the simulated network. It is no model.
import { YES } from "../support/judge-server.ts";

export const JUDGE = {
  type: "openai",
  model: "scripted",
  apiKey: "${JUDGE_KEY}",
  baseUrl: "https://judge.test",
  price: { input: 1, output: 1 },
  maxOutputTokens: 1000,
};
export const CALL_USD = 0.002;

export const createCompletion = (content, finish_reason = "stop") =>
  Response.json({
    model: "scripted",
    choices: [{ message: { content }, finish_reason }],
    usage: { prompt_tokens: 1500, completion_tokens: 500 },
  });

export function respondAllYes(body) {
  const { questions } = JSON.parse(JSON.parse(body).messages[1].content);
  return createCompletion(JSON.stringify(Object.fromEntries(Object.keys(questions).map((key) => [key, YES]))));
}

export const createRateLimitResponse = (seconds) =>
  Response.json({}, { status: 429, headers: { "retry-after": `${seconds}` } });
