/** The exit status of a process ended by SIGINT (128 + 2). */
export const INTERRUPTED_EXIT_CODE = 130;

/** npx forwards the signal that the terminal has already sent; a repeat within this window is ignored. */
const DUPLICATE_SIGNAL_WINDOW_MS = 500;

/** Fires at Ctrl-C or SIGTERM, so that open trials can be torn down and results kept. A second one exits at once. */
export function createInterruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt: number | undefined;
  function handleSignal(): void {
    firstAt ??= Date.now();
    if (Date.now() - firstAt > DUPLICATE_SIGNAL_WINDOW_MS) process.exit(INTERRUPTED_EXIT_CODE);
    if (!controller.signal.aborted) console.error("\nStopping after the open trials. Ctrl-C again stops at once.");
    controller.abort();
  }
  process.on("SIGINT", handleSignal).on("SIGTERM", handleSignal);
  return controller.signal;
}
