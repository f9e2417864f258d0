import type { Runtime } from "../core/runtime.ts";

// The interval grows, so that the longest wait stays below D1's 1,000 queries per invocation.
const POLL_MS = { initial: 25, max: 1000, growth: 1.15 };

/** Calls `read` until `hasEnded` accepts its value or `waitMs` has elapsed, and returns the last value. */
export async function pollUntil<Value>(
  runtime: Runtime,
  waitMs: number,
  read: () => Promise<Value>,
  hasEnded: (value: Value) => boolean,
): Promise<Value> {
  const deadline = runtime.now() + waitMs;
  for (let pollMs = POLL_MS.initial; ; pollMs = Math.min(pollMs * POLL_MS.growth, POLL_MS.max)) {
    const value = await read();
    if (hasEnded(value) || runtime.now() >= deadline) return value;
    await runtime.sleep(Math.min(pollMs, deadline - runtime.now()));
  }
}
