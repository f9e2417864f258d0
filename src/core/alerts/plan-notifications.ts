import { DAY_MS } from "../time.ts";
import { ALERT_KINDS, type Alert, isQuality, KNOWN_FAILURE_KINDS, omitTracking, type TrackedAlert } from "./alert.ts";
import { getLostMessages } from "./lost-messages.ts";
import type { AlertEvent, AlertMessage } from "./message.ts";
import { getReceipt, getReceipts } from "./receipts.ts";
import { getVisibility, isRecipient, type Route } from "./routing.ts";
import { findSilenceEnd, type Silence } from "./silence.ts";

/** These two last for days by their nature, and say nothing about a bot. */
const SLOW_KINDS: Alert["kind"][] = ["budget-paced", "notifier-failed"];
const SLOW_REMINDER_MS = DAY_MS;

export interface RoutingContext {
  routes: readonly Route[];
  /** Those that are active at `now`. */
  silences: readonly Silence[];
  remindEveryMs: number;
  now: number;
}

export interface OutgoingMessage {
  notifier: string;
  message: AlertMessage;
}

/** A recovering alert sends no reminder, and nothing at the end of a silence. */
const isHeld = (alert: Alert): boolean => alert.silencedUntil !== null || alert.recovering;

function findDueReminders(alerts: TrackedAlert[], { remindEveryMs, now }: RoutingContext): Set<TrackedAlert> {
  const firing = alerts.filter((alert) => alert.state === "firing");
  const isDown = firing.some((alert) => alert.kind === "target-down");
  const unmuted = firing.filter((alert) => !isHeld(alert) && !(isDown && isQuality(alert.kind)));
  const isSlow = (alert: Alert): boolean =>
    SLOW_KINDS.includes(alert.kind) || (!alert.onCall && KNOWN_FAILURE_KINDS.includes(alert.kind));
  const due = unmuted.filter(
    (alert) => now - alert.told.at >= Math.max(remindEveryMs, isSlow(alert) ? SLOW_REMINDER_MS : 0),
  );
  // The others join in, so that a suite's reminders stay one message.
  return new Set(due.length > 0 ? [...due, ...unmuted.filter((alert) => !isSlow(alert))] : []);
}

function applySilences(alert: TrackedAlert, silences: readonly Silence[]): TrackedAlert {
  const { told } = alert;
  const until = findSilenceEnd(alert, silences);
  // The stored `silencedUntil` counts too, for an alert that was stored without `isSuspended`.
  const isNewlySuspended = !told.isSuspended && (until ?? alert.silencedUntil) !== null;
  const suspension = isNewlySuspended && { isSuspended: true, silenceCount: (told.silenceCount ?? 0) + 1 };
  return { ...alert, silencedUntil: until, told: { ...told, receipts: getReceipts(alert), ...suspension } };
}

/** The event for each notifier, and the alert as it is once they are queued. */
function planAlertEvents(
  given: TrackedAlert,
  isReminderDue: boolean,
  { routes, now }: RoutingContext,
): { alert: TrackedAlert; events: [notifier: string, AlertEvent][] } {
  const { resendTo = [], ...told } = given.told;
  const alert = { ...given, told };
  const buildEvent = (type: AlertEvent["type"], newCases: string[] = []): AlertEvent => ({
    type,
    alert: omitTracking(alert),
    newCases,
    silenceCount: told.silenceCount,
  });
  // No silence holds back a resolve: an incident that was opened must be closed.
  if (alert.state === "resolved") {
    const configured = told.notifiers.filter((id) => routes.some((route) => route.id === id));
    return { alert, events: configured.map((id) => [id, buildEvent("resolved")]) };
  }
  const recipients = [...new Set(routes.filter((route) => isRecipient(route, alert)).map(({ id }) => id))];
  // Where the first message was lost, the repeat is a `firing`, which may pass a stuck delivery.
  const buildRepeat = (id: string): AlertEvent => buildEvent(getReceipt(alert, id) ? "reminder" : "firing");
  if (isHeld(alert)) {
    // A page that was lost is still owed while it recovers.
    const resent = told.isSuspended ? [] : recipients.filter((id) => resendTo.includes(id));
    const notifiers = [...new Set([...told.notifiers, ...resent])];
    return { alert: { ...alert, told: { ...told, notifiers } }, events: resent.map((id) => [id, buildRepeat(id)]) };
  }

  const unannounced = alert.causes.filter((cause) => !cause.told);
  const newCases = unannounced.flatMap(({ type, id }) => (type === "case" ? [id] : []));
  const hasChanged = unannounced.length > 0 || alert.onCall !== told.onCall;
  function hasUpdateFor(id: string): boolean {
    if (alert.kind !== "notifier-failed") return hasChanged;
    const { suites } = getVisibility(routes, id);
    return (hasChanged && !suites) || getLostMessages(alert, suites).some(({ isAnnounced }) => !isAnnounced);
  }
  function selectEvent(id: string): AlertEvent | undefined {
    if (!told.notifiers.includes(id)) return buildEvent("firing");
    if (resendTo.includes(id)) return buildRepeat(id);
    if (hasUpdateFor(id)) return buildEvent("updated", newCases);
    return told.isSuspended || isReminderDue ? buildEvent("reminder") : undefined;
  }
  const events = recipients.flatMap((id): [string, AlertEvent][] => {
    const event = selectEvent(id);
    return event ? [[id, event]] : [];
  });
  return {
    alert: {
      ...alert,
      causes: alert.causes.map((cause) => ({ ...cause, told: true })),
      told: {
        ...told,
        notifiers: [...new Set([...told.notifiers, ...recipients])],
        at: hasChanged || isReminderDue || told.isSuspended ? now : told.at,
        onCall: alert.onCall,
        isSuspended: undefined,
        lostMessages: told.lostMessages?.map((entry) => ({ ...entry, isAnnounced: true })),
      },
    },
    events,
  };
}

/**
 * Compares one suite's firing and just resolved alerts with what was last said of them. Asked again with the alerts
 * that it returned, it has nothing more to send.
 */
export function planNotifications(
  given: readonly TrackedAlert[],
  context: RoutingContext,
): { alerts: TrackedAlert[]; outgoing: OutgoingMessage[] } {
  const alerts = given
    .map((alert) => (alert.state === "firing" ? applySilences(alert, context.silences) : alert))
    .sort((a, b) => ALERT_KINDS.indexOf(a.kind) - ALERT_KINDS.indexOf(b.kind));
  const reminders = findDueReminders(alerts, context);
  const plans = alerts.map((alert) => planAlertEvents(alert, reminders.has(alert), context));
  const outgoing: OutgoingMessage[] = [];
  for (const [notifier, event] of plans.flatMap(({ events }) => events)) {
    const groups = context.routes.some((route) => route.id === notifier && route.groups);
    const group = groups ? outgoing.find((entry) => entry.notifier === notifier)?.message : undefined;
    if (group?.type === "alerts") group.events.push(event);
    else outgoing.push({ notifier, message: { type: "alerts", events: [event] } });
  }
  return { alerts: plans.map(({ alert }) => alert), outgoing };
}
