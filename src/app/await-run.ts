import { getRun, getRunState, type RunState } from "../adapters/d1/runs.ts";
import { NotFoundError } from "../core/errors.ts";
import type { Run } from "../core/run/records.ts";
import type { App } from "./app.ts";
import { pollUntil } from "./poll.ts";

function requireRun<Value>(run: Value | undefined, id: string): Value {
  if (!run) throw new NotFoundError(`There is no run "${id}".`);
  return run;
}

/** The run's state, as soon as it has ended or `waitMs` has passed. */
export const awaitRunState = (app: App, id: string, waitMs = 0): Promise<RunState> =>
  pollUntil(
    app,
    waitMs,
    async () => requireRun(await getRunState(app.db, id), id),
    (run) => run.finished,
  );

export async function awaitRun(app: App, id: string, waitMs = 0): Promise<Run> {
  if (waitMs > 0) await awaitRunState(app, id, waitMs);
  return requireRun(await getRun(app.db, id), id);
}
