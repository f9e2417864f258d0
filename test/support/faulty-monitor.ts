import { injectFaults } from "./inject-faults.ts";
import { startMonitor } from "./monitor.ts";

/** `startMonitor` with faults at its bindings. `getCounters()` returns the counters of faulty-worker.js. */
export async function startFaultyMonitor(faults, files) {
  const monitor = await startMonitor({ ...files, patchWorker: (main) => injectFaults(main, faults) });
  return { ...monitor, getCounters: () => monitor.api("/counts") };
}
