import {
  ApiError,
  type GenerateContentConfig,
  GoogleGenAI,
  type ThinkingConfig,
  ThinkingLevel,
} from "@google/genai/web";
import * as z from "zod";
import type { JudgeConfig } from "../../core/config/judge.ts";
import { getErrorMessage } from "../../core/errors.ts";
import { isRecord, parseJson } from "../../core/json.ts";
import { type Complete, type Completion, ModelError } from "../../core/model/model.ts";
import { describeOutputShape } from "../../core/model/output-shape.ts";
import type { Runtime } from "../../core/runtime.ts";
import {
  type AdaptiveParameter,
  createAdaptiveClient,
  OUTPUT_FORMAT_PARAMETER,
  THINKING_PARAMETER,
} from "./adaptive-client.ts";
import { createModelFetch } from "./model-fetch.ts";
import { optionalText, tokenCount } from "./response-fields.ts";
import { OUTPUT_LIMIT_PARAMETER, ServiceError } from "./service-error.ts";

const THINKING_BUDGETS = { minimal: 512, low: 1024, medium: 2048, high: -1 };

/** MALFORMED_RESPONSE counts as complete, so that parsing fails and the call is retried once. */
const STATUS_BY_FINISH_REASON = new Map<string, Completion["status"]>([
  ["STOP", "complete"],
  ["MALFORMED_RESPONSE", "complete"],
  ["MAX_TOKENS", "cut-off"],
  ["CONTINUATION", "cut-off"],
]);

const partSchema = z.object({ text: optionalText, thought: z.unknown().optional() });
const candidateSchema = z.object({
  finishReason: optionalText,
  content: z.object({ parts: z.array(partSchema) }).catch({ parts: [] }),
});
const responseSchema = z.object({
  candidates: z.array(candidateSchema).catch([]),
  promptFeedback: z.object({ blockReason: optionalText }).catch({}),
  modelVersion: optionalText,
  usageMetadata: z
    .object({
      promptTokenCount: tokenCount,
      cachedContentTokenCount: tokenCount,
      candidatesTokenCount: tokenCount,
      thoughtsTokenCount: tokenCount,
    })
    .catch({}),
});

/** Gemini 2 takes a budget and refuses a level; later models do the reverse. An alias does not show which it is. */
function listThinkingConfigs({ model, thinking = "low" }: JudgeConfig): ThinkingConfig[] {
  if (thinking === "default") return [];
  const budget = { thinkingBudget: THINKING_BUDGETS[thinking] };
  const levels = [thinking.toUpperCase() as ThinkingLevel, ...(thinking === "minimal" ? [ThinkingLevel.LOW] : [])];
  const levelConfigs = levels.map((thinkingLevel) => ({ thinkingLevel }));
  return /gemini-2\./.test(model) ? [budget, ...levelConfigs] : [...levelConfigs, budget];
}

const listParameters = (config: JudgeConfig): AdaptiveParameter<GenerateContentConfig>[] => [
  { errorPattern: OUTPUT_LIMIT_PARAMETER, listVariants: ({ maxOutputTokens }) => [{ maxOutputTokens }] },
  {
    errorPattern: OUTPUT_FORMAT_PARAMETER,
    listVariants: ({ schema }) => [
      { responseMimeType: "application/json", responseJsonSchema: schema },
      { responseMimeType: "application/json" },
      {},
    ],
  },
  {
    errorPattern: THINKING_PARAMETER,
    listVariants: () => [...listThinkingConfigs(config).map((thinkingConfig) => ({ thinkingConfig })), {}],
  },
];

function toModelError(error: unknown): ModelError {
  if (!(error instanceof ApiError)) return new ModelError(getErrorMessage(error));
  const [, retryDelaySeconds] = /"retryDelay":\s*"([\d.]+)s"/.exec(error.message) ?? [];
  // The SDK's message is the whole body as JSON.
  const body = parseJson(error.message);
  const message = isRecord(body) && isRecord(body.error) ? body.error.message : undefined;
  return new ServiceError(`HTTP ${error.status} ${typeof message === "string" ? message : error.message}`, body, {
    status: error.status,
    // A daily quota carries a short retryDelay too.
    isQuotaExhausted: error.message.includes("PerDay"),
    retryAfterMs: retryDelaySeconds ? Number(retryDelaySeconds) * 1000 : undefined,
  });
}

function toCompletion(response: unknown): Completion {
  const { candidates, promptFeedback, usageMetadata: usage, modelVersion } = responseSchema.parse(response);
  const reason = promptFeedback.blockReason ?? candidates[0]?.finishReason ?? "STOP";
  const status = STATUS_BY_FINISH_REASON.get(reason) ?? "blocked";
  const output = (candidates[0]?.content.parts ?? []).map((part) => (part.thought ? "" : (part.text ?? ""))).join("");
  return {
    status,
    text: status === "blocked" ? reason : output,
    model: modelVersion,
    tokens: !usage.promptTokenCount
      ? undefined
      : {
          input: usage.promptTokenCount,
          cached: usage.cachedContentTokenCount,
          output: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
        },
  };
}

export function createGeminiClient(config: JudgeConfig, runtime: Runtime): Complete {
  const httpOptions = { baseUrl: config.baseUrl, fetch: createModelFetch(runtime) };
  const client = new GoogleGenAI({ apiKey: config.apiKey, httpOptions });
  return createAdaptiveClient(listParameters(config), async ({ instructions, record, schema }, fields, abortSignal) => {
    try {
      const response = await client.models.generateContent({
        model: config.model,
        contents: record,
        config: {
          systemInstruction: [instructions, describeOutputShape(schema)],
          ...fields,
          // Each continuation would be billed beyond what was reserved.
          automaticContinuation: false,
          abortSignal,
        },
      });
      return toCompletion(response);
    } catch (error) {
      throw toModelError(error);
    }
  });
}
