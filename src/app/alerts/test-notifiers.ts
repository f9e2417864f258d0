import { insertDelivery } from "../../adapters/d1/deliveries.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { App } from "../app.ts";
import { listNotifiers } from "./notifiers.ts";
import { enqueueDelivery } from "./update-alerts.ts";

/** Sends a test through the outbox to every notifier, and returns the deliveries. */
export async function testNotifiers(app: App): Promise<{ id: string; notifier: string }[]> {
  const notifiers = new Set((await listNotifiers(app)).map(({ id }) => id));
  const deliveries = [...notifiers].map((notifier) => ({ id: createSortableId(app.now(), app.uuid()), notifier }));
  await app.db.batch(
    deliveries.map(({ id, notifier }) => insertDelivery(id, { notifier, message: { type: "test" } }, app.now())),
  );
  await enqueueDelivery(app);
  return deliveries;
}
