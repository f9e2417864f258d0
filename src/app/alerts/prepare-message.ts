// Adapts a queued message to the state at the time of sending. Suites that end together cannot see each other's alerts
// before then, and a silence may have started since.
import { getAlerts, getFiringAlertsByKind, getResolvedSince, putReceipt } from "../../adapters/d1/alerts.ts";
import type { Statement } from "../../adapters/d1/db.ts";
import { getActiveSilences } from "../../adapters/d1/silences.ts";
import type { Receipt, TrackedAlert } from "../../core/alerts/alert.ts";
import { maskAlert } from "../../core/alerts/mask-alert.ts";
import type { AlertEvent, AlertMessage } from "../../core/alerts/message.ts";
import { getReceipt } from "../../core/alerts/receipts.ts";
import type { Visibility } from "../../core/alerts/routing.ts";
import { findSilenceEnd, type Silence } from "../../core/alerts/silence.ts";
import { getIncidentId, getSiblings, isTargetLevel, planReceipt } from "../../core/alerts/target-incident.ts";
import { redactAlertForNotifier } from "../../core/alerts/visibility.ts";
import type { App } from "../app.ts";
import type { Notifier } from "./notifiers.ts";
import { updateAlerts } from "./update-alerts.ts";

export interface PreparedMessage {
  /** Undefined if no event is left to send. */
  message: AlertMessage | undefined;
  /** To write once the notifier has accepted it. */
  receiptWrites: Statement[];
  /** Whether silences removed every event. */
  isWithdrawn: boolean;
}

/**
 * Records new silences on the alerts first. An event may be withdrawn only after that, because the record triggers its
 * resend.
 */
async function loadAlerts(app: App, events: AlertEvent[], silences: Silence[]): Promise<TrackedAlert[]> {
  const ids = events.map(({ alert }) => alert.id);
  const alerts = await getAlerts(app.db, ids);
  const outdated = alerts.find(
    (alert) => alert.state === "firing" && !alert.told.isSuspended && findSilenceEnd(alert, silences),
  );
  if (!outdated) return alerts;
  await updateAlerts(app, outdated.suite);
  return getAlerts(app.db, ids);
}

function isWithdrawnBySilence(event: AlertEvent, stored: TrackedAlert, entry: Notifier, silences: Silence[]): boolean {
  const silenceCount = stored.told.silenceCount ?? 0;
  const isResolvedAndSilenced = stored.state === "resolved" && findSilenceEnd(stored, silences) !== null;
  if (event.type !== "resolved") return isResolvedAndSilenced || silenceCount > (event.silenceCount ?? 0);
  // A trigger that timed out may still have opened an incident, and PagerDuty ignores the resolve of an unknown key.
  if (entry.config.type === "pagerduty") return false;
  return (isResolvedAndSilenced || silenceCount > 0) && !getReceipt(stored, entry.id);
}

/** Without `event`, nothing is sent for it. */
interface PlannedEvent {
  event?: AlertEvent;
  receipt?: Receipt;
}

/**
 * Pages once per target outage: later suites' alerts go to Slack without a mention, and join the open PagerDuty
 * incident.
 */
async function planEvent(app: App, entry: Notifier, event: AlertEvent, stored: TrackedAlert): Promise<PlannedEvent> {
  const { id: notifier, config } = entry;
  const { alert } = event;
  const isResolve = event.type === "resolved";
  if (!isTargetLevel(alert) || config.type === "webhook")
    return isResolve ? { event } : { event, receipt: { onCall: alert.onCall } };
  if (isResolve && config.type === "slack") return { event };
  const siblings = getSiblings(alert, await getFiringAlertsByKind(app.db, [alert.kind]));
  if (isResolve) {
    const incidentId = getIncidentId(stored, notifier) ?? alert.id;
    // A resolved sibling keeps the incident open until its own resolve, which is later in the outbox, is sent.
    const resolved = getSiblings(alert, await getResolvedSince(app.db, [alert.kind], Date.parse(alert.firedAt)));
    const isShared = [...siblings, ...resolved].some((sibling) => getIncidentId(sibling, notifier) === incidentId);
    const receipt = { onCall: false, incidentId, isReleased: true };
    return isShared ? { receipt } : { event: { ...event, incidentId }, receipt };
  }
  const receipt = planReceipt(stored, alert.onCall, notifier, siblings);
  if (!receipt.pagedBy) return { event: { ...event, incidentId: receipt.incidentId }, receipt };
  return config.type === "pagerduty"
    ? { receipt }
    : { event: { ...event, alert: { ...alert, onCall: false } }, receipt };
}

export async function prepareMessage(
  app: App,
  entry: Notifier,
  visibility: Visibility,
  message: AlertMessage,
): Promise<PreparedMessage> {
  if (message.type !== "alerts") return { message, receiptWrites: [], isWithdrawn: false };
  const silences = await getActiveSilences(app.db, app.now());
  const alerts = await loadAlerts(app, message.events, silences);
  const events: AlertEvent[] = [];
  const receiptWrites: Statement[] = [];
  let isWithdrawn = true;
  for (const queued of message.events) {
    // Undefined if the alert was pruned while its delivery was pending.
    const stored = alerts.find(({ id }) => id === queued.alert.id);
    if (stored && isWithdrawnBySilence(queued, stored, entry, silences)) continue;
    isWithdrawn = false;
    // If the `firing` event was withdrawn or lost, this is the notifier's first event for the alert.
    const isFirst = stored && queued.type !== "resolved" && !getReceipt(stored, entry.id);
    const visible: AlertEvent = {
      ...queued,
      ...(isFirst && { type: "firing" }),
      alert: maskAlert(redactAlertForNotifier(queued.alert, stored, visibility), app.project),
    };
    const { event, receipt }: PlannedEvent = stored ? await planEvent(app, entry, visible, stored) : { event: visible };
    if (event) events.push(event);
    if (stored && receipt) receiptWrites.push(...putReceipt(stored, entry.id, receipt));
  }
  const [first, ...others] = events;
  return { message: first && { type: "alerts", events: [first, ...others] }, receiptWrites, isWithdrawn };
}
