import { expect, test } from "vitest";
import { parseConfig } from "./parse-project.ts";

function loadConfig(target, judge) {
  const data = {
    targets: { bot: { type: "openai", url: "https://bot.example/v1", ...target } },
    judge: { type: "openai", baseUrl: "https://judge.example/v1", apiKey: "${KEY}", ...judge },
  };
  return parseConfig({ data, locate: () => "mihenk.yaml:1" });
}

test.each([
  ["gpt-4o", "gpt-6-luna", "openai"],
  ["o3", "openai/gpt-oss-120b", "openai"],
  ["openrouter/openai/o4-mini", "prod-gpt4o", "openai"],
  ["ft:gpt-4.1:acme::a1", "openai/codex-mini", "openai"],
  ["us.anthropic.claude-haiku-4-5-v1:0", "claude-sonnet-5", "anthropic"],
  ["gemma3:27b", "models/gemini-3.5-flash-lite", "google"],
  ["openai/Meta-Llama-3.1-8B", "@cf/meta/llama-3.3-70b-instruct", "meta"],
  ["mistralai/Mixtral-8x7B", "magistral-small", "mistral"],
  ["Qwen/Qwen3-32B", "ollama/qwq", "qwen"],
  ["deepseek-r1-distill-llama-70b", "deepseek-chat", "deepseek"],
  ["acme-7b", "ACME-7B", "acme-7b"],
])("the target model %s and the judge %s are refused as %s", (targetModel, model, family) => {
  expect(() => loadConfig({ model: targetModel }, { model })).toThrow(
    new RegExp(`family \\(${family}\\).*allowSameFamily.*inferred from its model "${RegExp.escape(targetModel)}"`),
  );
});

test.each([
  ["gpt-4o", "claude-sonnet-5"],
  ["openai/llama-3.1-8b", "gpt-6-luna"],
  ["ollama/phi4", "llama-3.3-70b"],
  ["privategpt", "gpt-6-luna"],
  ["clinic-gpt", "gpt-6-luna"],
  ["gpt-neox-20b", "gpt-6-luna"],
  ["google-ads-helper", "gemini-3.5-flash-lite"],
  ["${GEMINI_OR_OTHER}", "gemini-3.5-flash-lite"],
  [undefined, "gpt-6-luna"],
])("the target model %s and the judge %s are accepted", (targetModel, model) => {
  expect(loadConfig({ model: targetModel }, { model }).judge.model).toBe(model);
});

test("family and allowSameFamily override the inference", () => {
  const [target, judge] = [{ model: "gpt-4o" }, { model: "gpt-6-luna" }];
  expect(() => loadConfig({ ...target, family: "anthropic" }, judge)).not.toThrow();
  expect(() => loadConfig(target, { ...judge, family: "mistral" })).not.toThrow();
  expect(() => loadConfig(target, { ...judge, allowSameFamily: true })).not.toThrow();
  expect(() => loadConfig({ model: "qwen3", family: "Azure OpenAI" }, judge)).toThrow(/allowSameFamily: true$/);
  expect(() => loadConfig(target, { model: "deployment-1", family: "GPT" })).toThrow("same family");
});

test("a model in a custom body counts, and a LangGraph assistant does not", () => {
  const judge = { model: "gpt-6-luna" };
  const custom = { type: undefined, body: { model: "gpt-4o", q: "{{message}}" }, reply: { text: "$.answer" } };
  expect(() => loadConfig(custom, judge)).toThrow("same family");
  expect(() => loadConfig({ type: "langgraph", model: "gpt-4o" }, judge)).not.toThrow();
});
