// Classifies a model service's error responses. Services share no error codes, so this matches their wording.
import { isRecord } from "../../core/json.ts";
import { type Completion, ModelError, type ModelErrorDetails } from "../../core/model/model.ts";

/** These keys hold a copy of the prompt or the output, whose words must not decide the classification. */
const ECHO_KEYS = new Set(["input", "flagged_input", "failed_generation"]);
const MAX_BODY_DEPTH = 8;
const MAX_DESCRIPTION_CHARS = 4000;

const PROMPT_TOO_LONG =
  /context[ _](?:length|size)|context window|context_window_exceeded|(?:prompt|input|string)[ _](?:is )?too[ _]long|input token count|maximum (?:prompt|model|input) length|reduce the length|request[ _]too[ _]large/i;
const CONTENT_FILTERED =
  /content[ _]?(?:filter|management|exists risk)|content_?policy_?violation|ResponsibleAI|moderation|flagged|guardrail|invalid_prompt|inappropriate content|prohibited_content|\brefusal\b/i;
/** Groq and Workers AI validate the output after generating it. */
const INVALID_OUTPUT = /json_validate_failed|JSON mode couldn.t be met/i;
/** Gemini and Anthropic report these with HTTP 400 too. */
const ACCOUNT_OR_MODEL_FAULT =
  /api.?key|credit|billing|balance|quota|usage limit|location|region|country|organi[sz]ation|account|decommission|deprecat|retired|not.found|not exist|invalid.model/i;
const OUTPUT_LIMIT_TOO_HIGH = /less than|at most|range|too large|exceed|maximum|[<>]/i;
/** Four digits or more, which excludes HTTP statuses, and not part of a request id. */
const TOKEN_COUNT = /(?<![\w-])(\d{4,7})(?![\w-])( \(exclusive)?/g;

export const OUTPUT_LIMIT_PARAMETER = /max_?(?:completion_?|output_?|new_?)?tokens/i;

function listErrorStrings(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (depth === MAX_BODY_DEPTH) return [];
  return Object.entries(value ?? {}).flatMap(([key, item]) =>
    ECHO_KEYS.has(key) ? [] : listErrorStrings(item, depth + 1),
  );
}

/** An error response. `body` is its parsed error object, in whatever shape the service uses. */
export class ServiceError extends ModelError {
  /** The codes and messages of `body`, with those that a gateway nests in it. */
  readonly description: string;
  readonly isOutputCutOff: boolean;

  constructor(message: string, body: unknown, details: ModelErrorDetails) {
    super(message, details);
    this.description = listErrorStrings(body).join(" ").slice(0, MAX_DESCRIPTION_CHARS);
    const failedOutput = isRecord(body) ? body.failed_generation : undefined;
    this.isOutputCutOff = typeof failedOutput === "string" && failedOutput.startsWith("max completion tokens reached");
  }
}

/** Whether the status can refer to the request's content, rather than to the key, the balance or an outage. */
export const isRequestRejected = ({ status, retryable }: ServiceError): boolean =>
  !retryable && status !== 401 && status !== 402 && status !== 429;

export const isContentFiltered = (errorBody: unknown): boolean =>
  CONTENT_FILTERED.test(listErrorStrings(errorBody).join(" "));

const createRejection = (status: Completion["status"], { message }: ServiceError): Completion => ({
  status,
  text: message,
  tokens: { input: 0, output: 0 },
  model: undefined,
});

/** Converts an error that is known to concern only this prompt or its output. */
export function classifyPromptError(error: ServiceError): Completion | undefined {
  if (INVALID_OUTPUT.test(error.description)) {
    // The model ran and no usage is reported, so the whole reservation is charged.
    return { status: error.isOutputCutOff ? "cut-off" : "complete", text: "", tokens: undefined, model: undefined };
  }
  // Any status: OpenAI answers 429 to a prompt above the per-minute token limit, and local servers 500.
  if (error.status === 413 || PROMPT_TOO_LONG.test(error.description)) return createRejection("too-long", error);
  // OpenRouter answers 404 when the account's guardrails exclude every provider.
  const isFiltered = isRequestRejected(error) && error.status !== 404 && CONTENT_FILTERED.test(error.description);
  return isFiltered ? createRejection("blocked", error) : undefined;
}

/** For a service that has accepted another prompt with the same key, model and parameters. */
export function classifyUnknownError(error: ServiceError): Completion | undefined {
  const isBadRequest = error.status === 400 || error.status === 422;
  return isBadRequest && !ACCOUNT_OR_MODEL_FAULT.test(error.description)
    ? createRejection("blocked", error)
    : undefined;
}

/** The model's highest output limit, if the error says that `sentLimit` exceeds it. */
export function findMaxOutputTokens({ description }: ServiceError, sentLimit: number): number | undefined {
  if (!OUTPUT_LIMIT_PARAMETER.test(description) || !OUTPUT_LIMIT_TOO_HIGH.test(description)) return undefined;
  const limits = Array.from(description.matchAll(TOKEN_COUNT), ([, count, exclusive]) =>
    exclusive ? Number(count) - 1 : Number(count),
  ).filter((limit) => limit >= 1000 && limit < sentLimit);
  return limits.length > 0 ? Math.max(...limits) : undefined;
}
