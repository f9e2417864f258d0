import type { Tokens } from "../budget/usage.ts";
import type { Price } from "../config/price.ts";
import { isTransient } from "../errors.ts";

export interface ModelPrompt {
  instructions: string;
  /** JSON, so that nothing in a reply can close a delimiter and pose as instructions. */
  record: string;
  /** The JSON schema of the output. A client also sends `describeOutputShape(schema)` after `instructions`. */
  schema: Record<string, unknown>;
}

export interface Completion {
  /** `blocked` and `too-long` mean that the service rejected this prompt, and may accept others. */
  status: "complete" | "cut-off" | "blocked" | "too-long";
  /** The output, or the service's reason for rejecting the prompt. */
  text: string;
  tokens: Tokens | undefined;
  model: string | undefined;
  /** The limit that was sent, which is below the requested one if the model allows no more. */
  maxOutputTokens?: number;
}

export interface ModelErrorDetails {
  status?: number;
  isQuotaExhausted?: boolean;
  retryAfterMs?: number;
  /** The usage that the service reported for the failed call. */
  tokens?: Tokens;
}

/** A call that gave no completion. */
export class ModelError extends Error {
  /** Undefined if there was no HTTP error status, in which case the call may still be billed. */
  readonly status: number | undefined;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly tokens: Tokens | undefined;

  constructor(message: string, { status, isQuotaExhausted, retryAfterMs, tokens }: ModelErrorDetails = {}) {
    super(message);
    this.tokens = tokens;
    this.status = status;
    this.retryAfterMs = retryAfterMs;
    this.retryable = !isQuotaExhausted && (status === undefined || isTransient(status) || status === 409);
  }
}

/** Never retried: a second timeout would block the whole time slice, and be billed too. */
export class ModelTimeout extends ModelError {}

/** One attempt at a structured completion, with no retries of its own. Throws `ModelError`. */
export type Complete = (prompt: ModelPrompt, maxOutputTokens: number, signal: AbortSignal) => Promise<Completion>;

export interface Model {
  complete: Complete;
  price: Price;
  maxOutputTokens: number;
  timeoutMs: number;
}
