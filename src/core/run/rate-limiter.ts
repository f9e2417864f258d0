import { Pause } from "../budget/pause.ts";
import type { TargetConfig } from "../config/target.ts";
import { TrialError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";

/**
 * Counts one call and returns the time at which it may start, or undefined where the day's calls are used up.
 * A call that could not start by `latest` is not counted.
 */
export type CallCounter = (call: {
  now: number;
  latest: number;
  gapMs: number;
  maxCalls: number;
}) => Promise<number | undefined>;

/** Delays a question until the target's rate limit and daily cap allow it. Throws `Pause` to wait past `remainingMs`. */
export type RateLimiter = (remainingMs?: number) => Promise<void>;

export function createMemoryCallCounter(): CallCounter {
  let callCount = 0;
  let nextAt = 0;
  return async ({ now, latest, gapMs, maxCalls }) => {
    if (callCount >= maxCalls) return undefined;
    if (nextAt > latest) return nextAt;
    callCount += 1;
    nextAt = Math.max(nextAt, now) + gapMs;
    return nextAt - gapMs;
  };
}

/** No more trials at once than the rate limit admits in a minute: the rest would only wait. */
export const getSlotCount = ({ concurrency, rateLimit = Infinity }: TargetConfig): number =>
  Math.min(concurrency, Math.ceil(rateLimit * 60));

/** How long the rate limit can delay a question, with every slot in the queue. */
export const getMaxRateLimitWaitMs = (target: TargetConfig): number =>
  (1000 * getSlotCount(target)) / (target.rateLimit ?? Infinity);

export const createRateLimiter =
  (runtime: Runtime, { rateLimit, maxCallsPerDay }: TargetConfig, countCall: CallCounter): RateLimiter =>
  async (remainingMs = Infinity) => {
    if (rateLimit === undefined && maxCallsPerDay === undefined) return;
    const maxCalls = maxCallsPerDay ?? Number.MAX_SAFE_INTEGER;
    const now = runtime.now();
    const latest = rateLimit ? Math.min(now + remainingMs, Number.MAX_SAFE_INTEGER) : Number.MAX_SAFE_INTEGER;
    const startAt = await countCall({ now, latest, gapMs: rateLimit ? 1000 / rateLimit : 0, maxCalls });
    if (startAt === undefined) {
      throw new TrialError(
        "budget",
        `The target's ${maxCalls} calls for today are used up. Raise maxCallsPerDay or sample fewer cases.`,
      );
    }
    if (startAt > latest) throw new Pause(Math.ceil(startAt - now));
    if (startAt > runtime.now()) await runtime.sleep(startAt - runtime.now());
  };
