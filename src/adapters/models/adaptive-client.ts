// Adapts a request to the parameters that a server accepts.
import type { Complete, Completion, ModelPrompt } from "../../core/model/model.ts";
import {
  classifyPromptError,
  classifyUnknownError,
  findMaxOutputTokens,
  isRequestRejected,
  ServiceError,
} from "./service-error.ts";

export interface AdaptiveParameter<Fields> {
  /** Matches an error that names this parameter. */
  errorPattern: RegExp;
  /** The request fields that can express it, most preferred first. */
  listVariants(request: { schema: ModelPrompt["schema"]; maxOutputTokens: number }): Fields[];
}

export const OUTPUT_FORMAT_PARAMETER =
  /response.?(?:format|mime|schema)|json.?(?:schema|object|mode)|structured.output|guided.(?:json|decoding)|grammar/i;
export const THINKING_PARAMETER = /reasoning|thinking/i;

/** Enough to reach the last variant of every parameter, and to lower the output limit. */
const MAX_REQUESTS_PER_CALL = 8;

/**
 * When the server rejects a parameter, sends its next variant within the same call, and uses that variant for all
 * later calls. A rejected request is not billed, so the call needs no second reservation.
 */
export function createAdaptiveClient<Fields extends object>(
  parameters: readonly AdaptiveParameter<Fields>[],
  sendRequest: (prompt: ModelPrompt, fields: Fields, signal: AbortSignal) => Promise<Completion>,
): Complete {
  const variantIndexes = new Map<AdaptiveParameter<Fields>, number>();
  let modelOutputLimit = Number.POSITIVE_INFINITY;
  let hasCompletion = false;

  function selectVariants(schema: ModelPrompt["schema"], maxOutputTokens: number) {
    return parameters.map((parameter) => {
      const variants = parameter.listVariants({ schema, maxOutputTokens });
      const index = variantIndexes.get(parameter) ?? 0;
      return { parameter, index, fields: variants[index], hasNext: index + 1 < variants.length };
    });
  }

  /** Returns whether the next request will differ from the rejected one. */
  function recordRejection(error: ServiceError, sent: ReturnType<typeof selectVariants>, sentLimit: number): boolean {
    if (!isRequestRejected(error)) return false;
    const limit = findMaxOutputTokens(error, sentLimit);
    if (limit !== undefined) {
      modelOutputLimit = Math.min(modelOutputLimit, limit);
      return true;
    }
    const rejected = sent.filter(({ parameter, hasNext }) => hasNext && parameter.errorPattern.test(error.description));
    // Relative to the variant that was sent, so that concurrent rejections advance the index only once.
    for (const { parameter, index } of rejected)
      variantIndexes.set(parameter, Math.max(variantIndexes.get(parameter) ?? 0, index + 1));
    return rejected.length > 0;
  }

  return async (prompt, requestedLimit, signal) => {
    for (let requestCount = 1; ; requestCount += 1) {
      const maxOutputTokens = Math.min(requestedLimit, modelOutputLimit);
      const variants = selectVariants(prompt.schema, maxOutputTokens);
      try {
        const fields: Fields = Object.assign({}, ...variants.map((variant) => variant.fields));
        const completion = await sendRequest(prompt, fields, signal);
        hasCompletion = true;
        return { ...completion, maxOutputTokens };
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        const promptError = classifyPromptError(error);
        if (promptError) return { ...promptError, maxOutputTokens };
        if (recordRejection(error, variants, maxOutputTokens) && requestCount < MAX_REQUESTS_PER_CALL) continue;
        const unknownError = hasCompletion ? classifyUnknownError(error) : undefined;
        if (unknownError) return unknownError;
        throw error;
      }
    }
  };
}
