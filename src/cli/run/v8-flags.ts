import { statSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { join } from "node:path";
import { listFilesRecursively } from "../project/load-files.ts";

/** About 250 short cases. Below this size memory stays low anyway, and changing flags costs about 60 ms of CPU. */
const MIN_CASE_BYTES = 40_000;

/** A run calls many functions once for each trial and has no hot loop, which is not what V8's defaults are for. */
const FLAGS = [
  // Stops the young generation from growing to about 50 MB.
  "--semi-space-growth-factor=1",
  // Reaches the mid-tier compiler, Maglev, within the first hundred trials.
  "--no-lazy-feedback-allocation",
  "--invocation-count-for-maglev=100",
  // These optimizations take more CPU time than they save.
  "--no-turbofan",
  "--no-maglev-inlining",
  // All per-trial functions are compiled together, and their finished jobs would hold about 15 MB while queued.
  "--no-maglev-destroy-on-background",
];

/**
 * Cuts the CPU time and the peak memory of a 1,000-case run by a fifth. It goes by file size, because loading the cases
 * would already grow the heap. Measure any change with bench/promptfoo.ts.
 */
export function configureV8ForLargeRun(casesDirectory: string): void {
  const getSize = (file: string): number => statSync(join(casesDirectory, file), { throwIfNoEntry: false })?.size ?? 0;
  if (listFilesRecursively(casesDirectory).reduce((sum, file) => sum + getSize(file), 0) < MIN_CASE_BYTES) return;
  // V8 rejects bytecode cached under other flags, so load Node's `fetch` and write the compile cache first.
  void Response;
  flushCompileCache();
  process.getBuiltinModule("node:v8").setFlagsFromString(FLAGS.join(" "));
}
