import { getRunStarts } from "../adapters/d1/start-keys.ts";
import { findSuite } from "../core/config/project.ts";
import type { App } from "./app.ts";
import { startRun } from "./start-run.ts";

/** A run of a fast bot can end between the two clicks of a double click. */
const DOUBLE_CLICK_MS = 5000;
const LOOKBACK_RUN_COUNT = 20;

/** For a button: returns the id of an equivalent run that is open or has just started, or else starts one. */
export async function startOrJoinRun(app: App, request: Parameters<typeof startRun>[1]): Promise<string> {
  const latestRuns = await getRunStarts(app.db, findSuite(app.project, request.suite).name, LOOKBACK_RUN_COUNT);
  const requestKey = JSON.stringify(request);
  const equivalent = latestRuns.find(({ startKey, monitor, status, createdAt }) => {
    const isSameRequest = startKey?.endsWith(requestKey) === true;
    if (status === "done") return isSameRequest && app.now() - createdAt < DOUBLE_CLICK_MS;
    return status !== "cancelled" && (isSameRequest || Boolean(monitor && request.monitor));
  });
  // Concurrent requests read the same latest run, so they share the idempotency key.
  return equivalent?.id ?? startRun(app, request, { key: `page:${latestRuns[0]?.id ?? ""}:${requestKey}` });
}
