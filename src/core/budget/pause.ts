import type { Runtime } from "../runtime.ts";

/** The longest Retry-After that is waited for: a per-minute quota, and a second to spare. */
export const MAX_RETRY_AFTER_MS = 61_000;

/** Thrown in place of a wait that would outlast the slice. Another invocation resumes once `waitMs` has passed. */
export class Pause extends Error {
  readonly waitMs: number;

  constructor(waitMs: number) {
    super("The work is suspended until another invocation resumes it.");
    this.waitMs = waitMs;
  }
}

/** Called between two requests, with 0 if there is no delay. May throw `Pause`. */
export type Wait = (ms: number) => Promise<void>;

/** `getRemainingMs` returns the remaining time slice. */
export const createWait =
  (runtime: Runtime, getRemainingMs = (): number => Infinity): Wait =>
  async (ms) => {
    if (ms >= getRemainingMs()) throw new Pause(ms);
    if (ms > 0) await runtime.sleep(ms);
  };
