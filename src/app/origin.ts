import { putKeyValue } from "../adapters/d1/key-value.ts";
import type { Bundle } from "../core/deploy/bundle.ts";
import { getErrorMessage } from "../core/errors.ts";
import type { App } from "./app.ts";

/** A bundle lives as long as its isolate, so the origin is written once per isolate. */
const bundlesWithOrigin = new WeakSet<Bundle>();

/** Stores the Worker's origin for the links in alerts, which are sent outside any request. Never throws. */
export async function recordOrigin({ project, db, log }: App, requestUrl: string): Promise<void> {
  if (bundlesWithOrigin.has(project)) return;
  try {
    await db.batch([putKeyValue("origin", new URL(requestUrl).origin)]);
    bundlesWithOrigin.add(project);
  } catch (error) {
    log("origin.failed", { error: getErrorMessage(error) });
  }
}
