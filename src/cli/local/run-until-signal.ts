/** Runs `task` with a signal that aborts on SIGINT, on SIGTERM, or when `task` ends. An abort is not an error. */
export async function runUntilSignal(task: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => controller.abort());
  try {
    await task(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    controller.abort();
  }
}
