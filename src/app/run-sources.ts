import { getRunSource, putRunSource } from "../adapters/d1/sources.ts";
import { loadSource, memoizeSources } from "../adapters/sources/load-source.ts";
import type { TrialSetup } from "../core/run/trial-setup.ts";
import type { Runtime } from "../core/runtime.ts";
import type { App } from "./app.ts";

export type SourceLoaders = (runId: string) => TrialSetup["loadSource"];

/** A slice's loader for each run. `leaseSignal` aborts the calls of `runtime`. */
export function createSourceLoaders(app: App, runtime: Runtime, leaseSignal: AbortSignal): SourceLoaders {
  const loaders = new Map<string, TrialSetup["loadSource"]>();
  const createLoader = (runId: string): TrialSetup["loadSource"] =>
    memoizeSources(async (url) => {
      const stored = await getRunSource(app.db, runId, url);
      if (stored) return stored;
      const source = await loadSource(runtime, url);
      // An aborted fetch must not be stored as the page's error.
      leaseSignal.throwIfAborted();
      return putRunSource(app.db, runId, source, app.now());
    });
  return (runId) => loaders.getOrInsertComputed(runId, createLoader);
}
