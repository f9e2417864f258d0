// Parses a Chat Completions response, whose shape differs between compatible servers.
import * as z from "zod";
import type { Tokens } from "../../core/budget/usage.ts";
import { isRecord } from "../../core/json.ts";
import { type Completion, ModelError } from "../../core/model/model.ts";
import { optionalText, tokenCount } from "./response-fields.ts";
import { isContentFiltered } from "./service-error.ts";

const CUT_OFF_REASON = /length|max.*tokens|context_window/i;
const BLOCKED_REASON = /filter|refusal|safety|sensitive|prohibited|blocklist|recitation|guardrail/i;
const FAILED_REASON = /error|abort|cancel|insufficient|timeout/i;

const usageSchema = z.object({
  prompt_tokens: tokenCount,
  completion_tokens: tokenCount,
  total_tokens: tokenCount,
  prompt_tokens_details: z.object({ cached_tokens: tokenCount, cache_write_tokens: tokenCount }).catch({}),
});

const choiceSchema = z.object({
  finish_reason: optionalText,
  error: z.unknown().optional(),
  message: z.object({ content: z.unknown().optional(), refusal: optionalText }).catch({}),
});

const responseSchema = z.object({
  model: optionalText,
  error: z.unknown().optional(),
  choices: z.array(choiceSchema).catch([]),
  usage: usageSchema.optional().catch(undefined),
});

function toTokens(usage: z.infer<typeof usageSchema> | undefined): Tokens | undefined {
  // Some servers send zeros where they did not count.
  if (!usage?.prompt_tokens || (usage.completion_tokens ?? usage.total_tokens) === undefined) return undefined;
  return {
    input: usage.prompt_tokens,
    cached: usage.prompt_tokens_details.cached_tokens,
    cacheWrite: usage.prompt_tokens_details.cache_write_tokens,
    // Some servers count reasoning only in the total.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - usage.prompt_tokens),
  };
}

/** Returns undefined for any part that is not answer text, such as reasoning. */
function getPartText(part: unknown): string | undefined {
  if (typeof part === "string") return part;
  if (!isRecord(part) || part.thought || typeof part.text !== "string") return undefined;
  return part.type === "text" || part.type === "output_text" ? part.text : undefined;
}

/** Mistral sends a list of parts, and Workers AI the parsed object. */
function getContentText(content: unknown): string {
  if (Array.isArray(content)) return content.map((part) => getPartText(part) ?? "").join("");
  return getPartText(content) ?? (isRecord(content) ? JSON.stringify(content) : "");
}

/** A malformed field counts as absent, so that the reported usage is still charged. */
export function parseChatCompletion(body: unknown): Completion {
  const response = responseSchema.catch({ choices: [] }).parse(body);
  const [choice] = response.choices;
  const finishReason = choice?.finish_reason ?? "";
  const error = choice?.error || response.error;
  const billing = { model: response.model, tokens: toTokens(response.usage) };
  const detail = error ? JSON.stringify(isRecord(error) ? (error.message ?? error) : error) : finishReason;
  if (choice?.message.refusal) return { status: "blocked", text: choice.message.refusal, ...billing };
  if (BLOCKED_REASON.test(finishReason) || isContentFiltered(error))
    return { status: "blocked", text: detail, ...billing };
  if (error || FAILED_REASON.test(finishReason))
    throw new ModelError(`the service interrupted the output: ${detail}`, { tokens: billing.tokens });
  const status = CUT_OFF_REASON.test(finishReason) ? "cut-off" : "complete";
  return { status, text: getContentText(choice?.message.content), ...billing };
}
