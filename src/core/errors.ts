/** The cause of a trial that ends with neither a pass nor a fail. */
export const ERROR_KINDS = ["target", "judge", "source", "budget", "config", "user", "cancelled", "internal"] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];

export interface TrialErrorOptions {
  /** Whether the same call may succeed a moment later. */
  retryable?: boolean;
  retryAfterMs?: number;
  /** HTTP 429: the monitor's own rate caused it, so it is no sign of a degraded target. */
  isThrottled?: boolean;
}

/** Ends a trial with the outcome `error`. The message names the cause and, where there is one, the remedy. */
export class TrialError extends Error {
  readonly kind: ErrorKind;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly isThrottled: boolean;

  constructor(kind: ErrorKind, message: string, options: TrialErrorOptions = {}) {
    super(message);
    this.kind = kind;
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.isThrottled = options.isThrottled ?? false;
  }
}

/** Input that the person can correct: exit status 2 on the command line, 400 in the API. */
export class UsageError extends Error {}

/** A name that matches nothing: 404 in the API. */
export class NotFoundError extends UsageError {}

/** Includes the cause, where fetch hides "connection refused". */
export function getErrorMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error && error.cause.message
    ? `${error.message}: ${error.cause.message}`
    : error.message;
}

/** Whether an HTTP status says that the same request may succeed later. */
export const isTransient = (status: number): boolean => status >= 500 || status === 408 || status === 429;
