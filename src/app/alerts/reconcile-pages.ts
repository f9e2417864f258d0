// After sending: compares the firing pages with what the notifiers have accepted.
import { getFiringAlerts } from "../../adapters/d1/alerts.ts";
import { getQueuedPages } from "../../adapters/d1/deliveries.ts";
import type { TrackedAlert } from "../../core/alerts/alert.ts";
import {
  getAcceptanceDeadline,
  getPageStatuses,
  getReofferRecipients,
  type PageStatus,
  type QueuedPage,
} from "../../core/alerts/page-status.ts";
import type { App } from "../app.ts";
import { setMuteDeadline } from "./health.ts";
import { moveOnCallMentions } from "./move-mentions.ts";
import { endNotifierFailures, isNotifierFailure } from "./notifier-failures.ts";
import type { Notifier } from "./notifiers.ts";
import { updateAlerts } from "./update-alerts.ts";

/** Each suite takes five queries. The next call handles the remaining suites. */
const MAX_REQUEUED_SUITES = 10;

/**
 * Reads the outbox only for notifiers that are missing an unsilenced page and could be sent it, so usually not at all.
 */
async function loadQueuedPages(
  app: App,
  statuses: PageStatus[],
  healthyNotifiers: ReadonlySet<string>,
): Promise<QueuedPage[]> {
  const notifiers = statuses.flatMap(({ alert, isAccepted, missing }) =>
    alert.silencedUntil ? [] : missing.filter((notifier) => !isAccepted || healthyNotifiers.has(notifier)),
  );
  return notifiers.length === 0 ? [] : getQueuedPages(app.db, [...new Set(notifiers)]);
}

/** Reads the outbox again inside the suite's transaction, so that concurrent invocations queue only one copy. */
function requeueLostPages(
  app: App,
  suite: string | null,
  notifiers: Notifier[],
  healthyNotifiers: ReadonlySet<string>,
): Promise<void> {
  return updateAlerts(app, suite, async (alerts, { now }) => {
    const statuses = getPageStatuses(alerts, notifiers);
    const queued = await loadQueuedPages(app, statuses, healthyNotifiers);
    return alerts.map((alert): TrackedAlert => {
      const status = statuses.find((candidate) => candidate.alert === alert);
      const resendTo = status ? getReofferRecipients(status, queued, healthyNotifiers, now) : [];
      return resendTo.length === 0 ? alert : { ...alert, told: { ...alert.told, resendTo, reofferedAt: now } };
    });
  });
}

/**
 * Updates the mute deadline that /health reads. With `canChangeAlerts`, also requeues lost pages and resolves
 * `notifier-failed`. `healthyNotifiers` are those whose latest attempt succeeded. Returns whether it may have queued
 * deliveries.
 */
export async function reconcilePages(
  app: App,
  notifiers: Notifier[],
  healthyNotifiers: ReadonlySet<string>,
  canChangeAlerts: boolean,
): Promise<boolean> {
  const firing = await getFiringAlerts(app.db);
  const statuses = getPageStatuses(firing, notifiers);
  const queued = await loadQueuedPages(app, statuses, healthyNotifiers);
  const failing = firing.find(isNotifierFailure)?.causes.map(({ id }) => id) ?? [];
  // With every notifier failing, `notifier-failed` reaches nobody, even as a notice.
  const isEveryNotifierFailing = failing.length > 0 && notifiers.every(({ id }) => failing.includes(id));
  const deadlines = statuses.map((status) => getAcceptanceDeadline(status, queued));
  await setMuteDeadline(app, isEveryNotifierFailing ? 0 : Math.min(...deadlines));
  if (!canChangeAlerts) return false;

  const lost = statuses.filter(
    (status) => getReofferRecipients(status, queued, healthyNotifiers, app.now()).length > 0,
  );
  const suites = [...new Set(lost.map(({ alert }) => alert.suite))].slice(0, MAX_REQUEUED_SUITES);
  for (const suite of suites) await requeueLostPages(app, suite, notifiers, healthyNotifiers);

  // A notifier that accepts a test but still refuses its page has not recovered.
  const notifiersMissingPages = new Set(statuses.flatMap(({ alert, missing }) => (alert.silencedUntil ? [] : missing)));
  const recovered = failing.filter(
    (notifier) => healthyNotifiers.has(notifier) && !notifiersMissingPages.has(notifier),
  );
  if (recovered.length > 0) await endNotifierFailures(app, recovered);

  const hasTransferred = await moveOnCallMentions(app, notifiers, firing);
  return suites.length > 0 || recovered.length > 0 || hasTransferred;
}
