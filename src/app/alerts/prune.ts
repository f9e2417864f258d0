import { deleteResolvedAlerts } from "../../adapters/d1/alerts.ts";
import { deleteSettledDeliveries } from "../../adapters/d1/deliveries.ts";
import { deleteOldDefects } from "../../adapters/d1/monthly.ts";
import { deleteExpiredSilences } from "../../adapters/d1/silences.ts";
import { DAY_MS, formatUtcDay } from "../../core/time.ts";
import type { App } from "../app.ts";

export const RETENTION_MS = { deliveries: 30 * DAY_MS, history: 400 * DAY_MS };
const MAX_ROWS_PER_TABLE = 2000;

/** One query. Firing alerts, active silences and pending deliveries stay whatever their age. */
export async function pruneAlerting(app: App): Promise<void> {
  const now = app.now();
  await app.db.batch([
    deleteSettledDeliveries(now - RETENTION_MS.deliveries, MAX_ROWS_PER_TABLE),
    deleteResolvedAlerts(now - RETENTION_MS.history, MAX_ROWS_PER_TABLE),
    deleteExpiredSilences(now - RETENTION_MS.history, MAX_ROWS_PER_TABLE),
    // A day later than alerts, because `day` is a local date.
    deleteOldDefects(formatUtcDay(now - RETENTION_MS.history - DAY_MS)),
  ]);
}
