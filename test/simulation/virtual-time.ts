import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { vi } from "vitest";

const TIMEOUT_ERROR = new DOMException("Timed out", "TimeoutError");

/** Fakes the clock and timers. `runUntil` jumps from timer to timer, waiting for real cryptography in between. */
export function createVirtualTime(start) {
  vi.useFakeTimers({ now: start, toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date"] });
  const restorers = [];
  /** Not `vi.spyOn`, which would retain the arguments and result of every call. */
  function replaceMethod(object, name, replacement) {
    const original = object[name];
    object[name] = replacement;
    restorers.push(() => Object.assign(object, { [name]: original }));
  }

  replaceMethod(AbortSignal, "timeout", (ms) => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(TIMEOUT_ERROR), ms);
    return controller.signal;
  });
  // Every trial hashes its evidence, and the thread pool would take most of a timeline's time.
  replaceMethod(
    crypto.subtle,
    "digest",
    async (algorithm, data) => new Uint8Array(hash(algorithm.name ?? algorithm, data, "buffer")).buffer,
  );
  let pendingCount = 0;
  let lastOperation = Promise.resolve();
  for (const name of ["importKey", "encrypt", "decrypt"]) {
    const original = crypto.subtle[name].bind(crypto.subtle);
    // One at a time, so that the thread pool cannot change the order.
    replaceMethod(crypto.subtle, name, (...args) => {
      pendingCount += 1;
      const result = lastOperation.then(() => original(...args)).finally(() => pendingCount--);
      lastOperation = result.catch(() => undefined);
      return result;
    });
  }

  async function runWhile(isRunning) {
    for (;;) {
      do await setImmediate();
      while (pendingCount > 0);
      if (!isRunning()) return;
      vi.advanceTimersToNextTimer();
    }
  }
  return {
    runWhile,
    runUntil(time) {
      let isReached = false;
      setTimeout(() => {
        isReached = true;
      }, time - Date.now());
      return runWhile(() => !isReached);
    },
    restore() {
      vi.clearAllTimers();
      vi.useRealTimers();
      for (const restoreMethod of restorers) restoreMethod();
    },
  };
}
