import { type AlertQuery, getFiringAlerts, listAlerts } from "../../adapters/d1/alerts.ts";
import { type DeliveryQuery, listDeliveries } from "../../adapters/d1/deliveries.ts";
import { listSilences, type SilenceQuery } from "../../adapters/d1/silences.ts";
import { redactAlert } from "./redact.ts";
import type { Scope } from "./scope.ts";

export const createAlertQueries = ({ app: { db }, canRead, filterReadable, listPage }: Scope) => ({
  listAlerts: (query: AlertQuery) => listPage(listAlerts, query),

  async getFiringAlerts(suite?: string) {
    const alerts = await getFiringAlerts(db, suite);
    return canRead(null) ? alerts : filterReadable(alerts).map(redactAlert);
  },

  /** A silence of every suite is monitor-wide: its reason may name any of them. */
  listSilences: (query: SilenceQuery) => listPage(listSilences, query),

  /** Deliveries name notifiers, so they are monitor-wide. */
  listDeliveries: async (query: DeliveryQuery) =>
    canRead(null) ? listDeliveries(db, query) : { items: [], next: null },
});
