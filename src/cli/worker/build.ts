import { dirname, join } from "node:path";
import { formatCount } from "../../core/text.ts";
import { loadDeployable } from "../project/examples.ts";
import { assertWorkerSize } from "./size-limit.ts";
import { buildWorker, writeModules } from "./write-worker.ts";

export async function executeBuildCommand(configFile: string): Promise<void> {
  const project = await loadDeployable(configFile);
  const worker = await buildWorker(project);
  assertWorkerSize(worker, project);
  const entry = writeModules(worker, join(dirname(configFile), ".mihenk"));
  const { suites, examples } = project;
  console.error(
    `Wrote ${entry} with ${formatCount(suites.length, "suite")} and ${formatCount(examples.length, "calibration example")}.`,
  );
}
