import type { App, Job } from "./app.ts";
import { MAX_CONCURRENT_CALLS } from "./slice.ts";

/** Returns one job for each consumer that is needed to reach the target's `concurrency`. */
export function buildWorkJobs({ project }: App, target: string): Job[] {
  const consumerCount = Math.ceil((project.config.targets[target]?.concurrency ?? 1) / MAX_CONCURRENT_CALLS);
  return Array.from({ length: consumerCount }, () => ({ job: "work", target }));
}
