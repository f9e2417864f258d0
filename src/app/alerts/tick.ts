import { dropDeliveriesExcept } from "../../adapters/d1/deliveries.ts";
import { putKeyValue } from "../../adapters/d1/key-value.ts";
import { sendPostRequest } from "../../adapters/notifiers/index.ts";
import type { App } from "../app.ts";
import { deliverOutbox } from "./deliver.ts";
import { queueDigest } from "./digest.ts";
import { findHealthProblem, type HealthProblem } from "./health.ts";
import { listNotifiers } from "./notifiers.ts";
import { startRechecks } from "./rechecks.ts";
import { findStalls } from "./stalls.ts";
import { reconcileAlerts, type SyncAlertUpdate } from "./update-alerts.ts";

export async function runAlertTick(app: App): Promise<void> {
  try {
    const notifiers = (await listNotifiers(app)).map(({ id }) => id);
    const stalls = await findStalls(app);
    // A suite that is being rechecked is skipped, so that no reminder is sent just before the recheck's result.
    const skipped = (await startRechecks(app)).map((suite): [string, SyncAlertUpdate] => [suite, () => []]);
    await reconcileAlerts(app, new Map([...skipped, ...stalls]));
    await queueDigest(app);
    const problem: HealthProblem | false = stalls.size > 0 && "stalled";
    await app.db.batch([dropDeliveriesExcept(notifiers), putKeyValue("unhealthy", problem)]);
  } finally {
    // Delivers the outbox even if a step above threw, or the queue has stopped.
    await deliverOutbox(app);
  }
}

/**
 * Stores the tick's time and sends the heartbeat, unless /health would fail, so that monitoring either one is
 * sufficient.
 */
export async function recordSuccessfulTick(app: App): Promise<void> {
  await app.db.batch([putKeyValue("tick", app.now())]);
  const { heartbeat } = app.project.config;
  if (!heartbeat || (await findHealthProblem(app))) return;
  const deliveryError = await sendPostRequest(app, () => ({ url: app.secrets.fill(heartbeat), body: "{}" }));
  if (deliveryError) app.log("heartbeat.failed", { error: deliveryError.error });
}
