import OpenAI, { APIError } from "openai";
import type { JudgeConfig } from "../../core/config/judge.ts";
import { getErrorMessage } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { type Complete, ModelError } from "../../core/model/model.ts";
import { describeOutputShape } from "../../core/model/output-shape.ts";
import type { Runtime } from "../../core/runtime.ts";
import { parseRetryAfterMs } from "../retry-after.ts";
import {
  type AdaptiveParameter,
  createAdaptiveClient,
  OUTPUT_FORMAT_PARAMETER,
  THINKING_PARAMETER,
} from "./adaptive-client.ts";
import { createModelFetch } from "./model-fetch.ts";
import { parseChatCompletion } from "./openai-completion.ts";
import { OUTPUT_LIMIT_PARAMETER, ServiceError } from "./service-error.ts";

type RequestFields = Partial<OpenAI.ChatCompletionCreateParamsNonStreaming>;

const QUOTA_EXHAUSTED_CODE = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded/;
const OPENAI_REASONING_MODEL = /(^|\/)(gpt-([5-9]|\d\d)|o\d)/;

function listReasoningEfforts({ model, thinking }: JudgeConfig): OpenAI.ReasoningEffort[] {
  if (thinking === "default") return [];
  if (thinking === "minimal") return ["minimal", "low"];
  if (thinking) return [thinking];
  return OPENAI_REASONING_MODEL.test(model) ? ["low"] : [];
}

const listParameters = (config: JudgeConfig): AdaptiveParameter<RequestFields>[] => [
  {
    errorPattern: OUTPUT_LIMIT_PARAMETER,
    listVariants({ maxOutputTokens }) {
      const variants = [{ max_completion_tokens: maxOutputTokens }, { max_tokens: maxOutputTokens }];
      // Some compatible servers silently ignore `max_completion_tokens`, so the output could exceed the reservation.
      return !config.baseUrl || OPENAI_REASONING_MODEL.test(config.model) ? variants : variants.toReversed();
    },
  },
  {
    errorPattern: OUTPUT_FORMAT_PARAMETER,
    listVariants: ({ schema }) => [
      { response_format: { type: "json_schema", json_schema: { name: "verdicts", strict: true, schema } } },
      { response_format: { type: "json_object" } },
      {},
    ],
  },
  {
    errorPattern: THINKING_PARAMETER,
    listVariants: () => [...listReasoningEfforts(config).map((effort) => ({ reasoning_effort: effort })), {}],
  },
];

function toModelError(error: unknown, now: number): ModelError {
  if (error instanceof ModelError) return error;
  if (!(error instanceof APIError) || error.status === undefined) return new ModelError(getErrorMessage(error));
  // OpenRouter's message is generic, and the provider's own is in `metadata.raw`.
  const providerBody = isRecord(error.error) && isRecord(error.error.metadata) ? error.error.metadata.raw : undefined;
  const message = `HTTP ${error.message}${typeof providerBody === "string" ? `: ${providerBody}` : ""}`;
  return new ServiceError(message, error.error ?? error.message, {
    status: error.status,
    isQuotaExhausted: QUOTA_EXHAUSTED_CODE.test(JSON.stringify([error.type, error.code])),
    retryAfterMs: parseRetryAfterMs(error.headers, now),
  });
}

/** Chat Completions, because compatible servers offer nothing else. */
export function createOpenAiClient(config: JudgeConfig, runtime: Runtime): Complete {
  const client = new OpenAI({
    apiKey: config.apiKey,
    baseURL: config.baseUrl ?? "https://api.openai.com/v1",
    fetch: createModelFetch(runtime),
    maxRetries: 0,
    // Otherwise the SDK takes these from the environment, and sends them to whichever server this is.
    organization: null,
    project: null,
    logLevel: "off",
  });
  return createAdaptiveClient(listParameters(config), async ({ instructions, record, schema }, fields, signal) => {
    try {
      const response = await client.chat.completions.create(
        {
          model: config.model,
          messages: [
            { role: "system", content: `${instructions}\n\n${describeOutputShape(schema)}` },
            { role: "user", content: record },
          ],
          ...fields,
        },
        // The SDK's own timeout ends at the headers; this one covers the body.
        { signal },
      );
      return parseChatCompletion(response);
    } catch (error) {
      throw toModelError(error, runtime.now());
    }
  });
}
