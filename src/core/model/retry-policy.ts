// When a failed call to a model's service is retried.
import { MAX_RETRY_AFTER_MS } from "../budget/pause.ts";
import { type ModelError, ModelTimeout } from "./model.ts";

/** The retries of one request so far. Stored as JSON, so that another invocation can continue. */
export interface RetryState {
  /** Whether an output was cut off, or unusable. Each is retried once. */
  cutOff: boolean;
  unreadable: boolean;
  /** Consecutive calls that gave no completion. */
  failures: number;
  waitedLong: boolean;
}

const RETRY_DELAYS_MS = [250, 1000];
/** A wait this long is made only once. */
const LONG_WAIT_MS = 5000;
/** `max` is the output limit of current models; a higher one is refused. */
const RAISED_OUTPUT_LIMIT = { factor: 4, max: 65_536 };

export const createRetryState = (): RetryState => ({
  cutOff: false,
  unreadable: false,
  failures: 0,
  waitedLong: false,
});

export const getOutputTokenLimit = ({ cutOff }: RetryState, maxOutputTokens: number): number =>
  cutOff ? Math.min(maxOutputTokens * RAISED_OUTPUT_LIMIT.factor, RAISED_OUTPUT_LIMIT.max) : maxOutputTokens;

/** Records the failure in `state`. Returns the delay before the next call, or undefined where a retry will not help. */
export function planRetry(state: RetryState, error: ModelError): number | undefined {
  const isRetryable = error.retryable && !(error instanceof ModelTimeout) && !state.waitedLong;
  const minDelayMs = isRetryable ? RETRY_DELAYS_MS[state.failures] : undefined;
  const retryAfterMs = error.retryAfterMs ?? 0;
  if (minDelayMs === undefined || retryAfterMs > MAX_RETRY_AFTER_MS) return undefined;
  state.failures += 1;
  state.waitedLong = retryAfterMs > LONG_WAIT_MS;
  return Math.max(minDelayMs, retryAfterMs);
}
