// Every alert update passes through here: compute the new alerts, plan their notifications, and write both atomically.
import { getFiringAlerts, putAlert } from "../../adapters/d1/alerts.ts";
import type { Statement } from "../../adapters/d1/db.ts";
import { cancelBackoff, insertDelivery } from "../../adapters/d1/deliveries.ts";
import { getActiveSilences } from "../../adapters/d1/silences.ts";
import { runSuiteTransaction } from "../../adapters/d1/suites.ts";
import type { TrackedAlert } from "../../core/alerts/alert.ts";
import { type AlertContext, dropCauses, dropRemovedCauses } from "../../core/alerts/decide.ts";
import { planNotifications, type RoutingContext } from "../../core/alerts/plan-notifications.ts";
import type { Suite } from "../../core/config/suite.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { App } from "../app.ts";
import { listNotifiers } from "./notifiers.ts";

/** Each update takes four queries. The next tick handles the remaining suites. */
const MAX_RECONCILED_SUITES = 40;

export type SyncAlertUpdate = (firing: TrackedAlert[], alertContext: AlertContext) => TrackedAlert[];
type AlertUpdate = (firing: TrackedAlert[], alertContext: AlertContext) => TrackedAlert[] | Promise<TrackedAlert[]>;

const returnUnchanged: SyncAlertUpdate = (alerts) => alerts;

const findDeployedSuite = (app: App, name: string | null): Suite | undefined =>
  app.project.suites.find((suite) => suite.name === name);

const createAlertContext = (app: App, suite: string | null): AlertContext => ({
  suite,
  target: findDeployedSuite(app, suite)?.target ?? null,
  now: app.now(),
  newId: () => createSortableId(app.now(), app.uuid()),
});

const loadRoutingContext = async (app: App): Promise<RoutingContext> => ({
  routes: await listNotifiers(app),
  silences: await getActiveSilences(app.db, app.now()),
  remindEveryMs: app.project.config.remindEvery,
  now: app.now(),
});

function dropObsoleteCauses(app: App, alert: TrackedAlert, { routes, now }: RoutingContext): TrackedAlert {
  if (alert.kind !== "notifier-failed") return dropRemovedCauses(alert, findDeployedSuite(app, alert.suite), now);
  return dropCauses(
    alert,
    ({ id }) => !routes.some((route) => route.id === id),
    "The notifier was removed from the config.",
    now,
  );
}

function buildStatements(
  app: App,
  before: TrackedAlert[],
  decided: TrackedAlert[],
  routingContext: RoutingContext,
): Statement[] {
  const { alerts, outgoing } = planNotifications(
    decided.map((alert) => dropObsoleteCauses(app, alert, routingContext)),
    routingContext,
  );
  const stored = new Set(before.map((alert) => JSON.stringify(alert)));
  const suspendedBefore = new Set(before.filter(({ told }) => told.isSuspended).map(({ id }) => id));
  const newlySuspended = alerts.filter(({ id, told }) => told.isSuspended && !suspendedBefore.has(id));
  return [
    ...newlySuspended.map(({ id, told }) => cancelBackoff(id, told.notifiers, routingContext.now)),
    ...alerts.filter((alert) => !stored.has(JSON.stringify(alert))).map(putAlert),
    ...outgoing.map((message) =>
      insertDelivery(createSortableId(routingContext.now, app.uuid()), message, routingContext.now),
    ),
  ];
}

/** Call inside `runSuiteTransaction`. A null `suite` selects the monitor-wide alerts. */
export async function planAlertWrites(app: App, suite: string | null, update: AlertUpdate): Promise<Statement[]> {
  const firing = await getFiringAlerts(app.db, suite);
  const decided = await update(firing, createAlertContext(app, suite));
  return decided.length === 0 ? [] : buildStatements(app, firing, decided, await loadRoutingContext(app));
}

/** Writes notifications to the outbox without sending them. `update` may run more than once. */
export const updateAlerts = (app: App, suite: string | null, update: AlertUpdate = returnUnchanged): Promise<void> =>
  runSuiteTransaction(app.db, suite ?? "", () => planAlertWrites(app, suite, update));

/** Delivers the outbox from a queue job, so that a slow notifier does not block the current request. */
export const enqueueDelivery = (app: App): Promise<void> => app.enqueue([{ job: "deliver" }]);

/**
 * Updates alerts for elapsed time and deploys: reminders, silences, and added or removed suites, cases and notifiers.
 * Reads all firing alerts once, and opens a transaction only for the suites that need a write.
 */
export async function reconcileAlerts(app: App, updates = new Map<string | null, SyncAlertUpdate>()): Promise<void> {
  const firing = Map.groupBy(await getFiringAlerts(app.db), (alert) => alert.suite);
  const suites = new Set([...updates.keys(), ...firing.keys()]);
  if (suites.size === 0) return;
  const routingContext = await loadRoutingContext(app);
  const outdatedSuites = [...suites].filter((suite) => {
    const alerts = firing.get(suite) ?? [];
    const decided = (updates.get(suite) ?? returnUnchanged)(alerts, createAlertContext(app, suite));
    return buildStatements(app, alerts, decided, routingContext).length > 0;
  });
  for (const suite of outdatedSuites.slice(0, MAX_RECONCILED_SUITES))
    await updateAlerts(app, suite, updates.get(suite));
}
