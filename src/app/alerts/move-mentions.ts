import { getAlerts } from "../../adapters/d1/alerts.ts";
import type { TrackedAlert } from "../../core/alerts/alert.ts";
import { getReceipt, getReceipts } from "../../core/alerts/receipts.ts";
import { getPageRecipients } from "../../core/alerts/routing.ts";
import { createSortableId } from "../../core/run/plan.ts";
import type { App } from "../app.ts";
import type { Notifier } from "./notifiers.ts";
import { updateAlerts } from "./update-alerts.ts";

/** Each takes four queries. The next call handles the remaining alerts. */
const MAX_TRANSFERS = 10;

/**
 * Resends, with the on-call mention, a Slack alert that was sent without it, once the alert that had the mention has
 * resolved and a later run has failed. PagerDuty's incident stays open, so it needs no resend. Returns whether any
 * alert was due.
 */
export async function moveOnCallMentions(app: App, notifiers: Notifier[], firing: TrackedAlert[]): Promise<boolean> {
  const slackRoutes = notifiers.filter(({ config }) => config.type === "slack");
  const firingIds = new Set(firing.map(({ id }) => id));
  const primaryIds = firing
    .flatMap((alert) => slackRoutes.flatMap(({ id }) => getReceipt(alert, id)?.pagedBy ?? []))
    .filter((id) => !firingIds.has(id));
  if (primaryIds.length === 0) return false;
  const primaries = new Map((await getAlerts(app.db, [...new Set(primaryIds)])).map((alert) => [alert.id, alert]));

  function getRecipients(alert: TrackedAlert): string[] {
    if (alert.recovering || alert.silencedUntil) return [];
    return getPageRecipients(slackRoutes, alert).filter((notifier) => {
      const resolvedAt = primaries.get(getReceipt(alert, notifier)?.pagedBy ?? "")?.resolvedAt;
      // Run ids sort by start time.
      return resolvedAt && (alert.run ?? "") >= createSortableId(Date.parse(resolvedAt), "");
    });
  }

  function revokeReceipts(alert: TrackedAlert): TrackedAlert {
    const resendTo = getRecipients(alert);
    if (resendTo.length === 0) return alert;
    const revoked = Object.fromEntries(resendTo.map((notifier) => [notifier, { onCall: false }]));
    return { ...alert, told: { ...alert.told, receipts: { ...getReceipts(alert), ...revoked }, resendTo } };
  }

  const due = firing.filter((alert) => getRecipients(alert).length > 0).slice(0, MAX_TRANSFERS);
  for (const { suite } of due) await updateAlerts(app, suite, (alerts) => alerts.map(revokeReceipts));
  return due.length > 0;
}
