import { createAnchor } from "../cases/anchor.ts";
import type { Config } from "../config/config.ts";
import { findTarget } from "../config/project.ts";
import type { Suite } from "../config/suite.ts";
import { getTargetTraits } from "../config/target.ts";
import { computeJudgeFingerprint } from "../judge/fingerprint.ts";
import type { Runtime } from "../runtime.ts";
import { deriveSeed } from "../stats/random.ts";
import { createSortableId } from "./plan.ts";
import type { Run, Summary } from "./records.ts";

/** What is fixed when a run starts. */
export type RunHeader = Omit<Run, keyof Summary | "status" | "finishedAt" | "costUsd" | "assessment">;

export async function createRunHeader(
  runtime: Runtime,
  config: Config,
  suite: Suite,
  options: { monitor: boolean; at: number },
): Promise<RunHeader> {
  const uuid = runtime.uuid();
  return {
    id: createSortableId(runtime.now(), uuid),
    suite: suite.name,
    target: suite.target,
    monitor: options.monitor,
    seed: deriveSeed(uuid),
    anchor: createAnchor(options.at, suite),
    judge: config.judge?.model ?? null,
    judgeFingerprint: config.judge ? await computeJudgeFingerprint(config.judge) : null,
    groundingChecked: getTargetTraits(findTarget(config, suite.target)).evidence,
    createdAt: new Date(runtime.now()).toISOString(),
  };
}
