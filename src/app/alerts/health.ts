import { getKeyValue, putKeyValue } from "../../adapters/d1/key-value.ts";
import { getUnroutedSuites } from "../../core/alerts/routing.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { App } from "../app.ts";

const MAX_TICK_AGE_MS = 5 * MINUTE_MS;

export const HEALTH_PROBLEMS = {
  stopped: { title: "The schedule is not running", remedy: "Check the Worker's cron trigger and logs." },
  stalled: { title: "A run has stalled", remedy: "Check the Worker's queue and logs." },
  mute: {
    title: "No notifier can send an alert",
    remedy: "See the failed deliveries among the alerts, and check that a notifier takes the pages of every suite.",
  },
};

export type HealthProblem = keyof typeof HEALTH_PROBLEMS;

/** Stores the time from which /health reports `mute`. Infinity, for never, is stored as null. */
export async function setMuteDeadline(app: App, deadline: number): Promise<void> {
  await app.db.batch([putKeyValue("mute-deadline", Number.isFinite(deadline) ? deadline : null)]);
}

/** Reads only the config and key-value entries, because /health is unauthenticated. */
export async function findHealthProblem(app: App): Promise<HealthProblem | undefined> {
  const tickedAt = (await getKeyValue<number>(app.db, "tick")) ?? 0;
  if (app.now() - tickedAt >= MAX_TICK_AGE_MS) return "stopped";
  const problem = await getKeyValue<HealthProblem | false>(app.db, "unhealthy");
  if (problem) return problem;
  // With no notifier at all, as under `mihenk dev`, only a firing page is a problem.
  if (app.project.config.notify.length > 0 && getUnroutedSuites(app.project).length > 0) return "mute";
  const deadline = (await getKeyValue<number | null>(app.db, "mute-deadline")) ?? Infinity;
  return app.now() >= deadline ? "mute" : undefined;
}
