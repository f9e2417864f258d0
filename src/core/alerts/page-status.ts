// The invariant behind /health: while an unsilenced page fires, a notifier that takes pages has accepted it.
import { MINUTE_MS } from "../time.ts";
import type { TrackedAlert } from "./alert.ts";
import { hasAcceptedPage } from "./receipts.ts";
import { getPageRecipients, type Route } from "./routing.ts";

/** How long a page may wait in the outbox without a refusal. Covers one lost queue message, which a tick replaces. */
const MAX_QUEUED_MS = 1.5 * MINUTE_MS;
const REOFFER_INTERVAL_MS = 5 * MINUTE_MS;

/** A page event in a pending delivery. */
export interface QueuedPage {
  alertId: string;
  notifier: string;
  createdAt: number;
  /** 1 where an attempt has failed. */
  wasRefused: number;
}

export interface PageStatus {
  alert: TrackedAlert;
  isAccepted: boolean;
  /** The notifiers that take this page and have not accepted it. */
  missing: string[];
}

/** Leaves out a page that began to recover under a silence: it is withheld on purpose, until it fails again. */
export function getPageStatuses(firing: readonly TrackedAlert[], routes: readonly Route[]): PageStatus[] {
  return firing
    .filter(({ onCall, recovering, told }) => onCall && !(recovering && told.isSuspended))
    .map((alert) => {
      const recipients = getPageRecipients(routes, alert);
      const missing = recipients.filter((notifier) => !hasAcceptedPage(alert, notifier));
      return { alert, isAccepted: missing.length < recipients.length, missing };
    });
}

const getQueuedCopies = ({ alert, missing }: PageStatus, queued: readonly QueuedPage[]): QueuedPage[] =>
  queued.filter(({ alertId, notifier }) => alertId === alert.id && missing.includes(notifier));

/** The time from which this page makes /health fail: 0 for at once, and Infinity for never. */
export function getAcceptanceDeadline(status: PageStatus, queued: readonly QueuedPage[]): number {
  const { silencedUntil, told } = status.alert;
  if (status.isAccepted) return Infinity;
  if (silencedUntil) return Date.parse(silencedUntil) + MAX_QUEUED_MS;
  const copies = getQueuedCopies(status, queued);
  if (copies.length === 0 || told.reofferedAt !== undefined || copies.some(({ wasRefused }) => wasRefused)) return 0;
  return Math.min(...copies.map(({ createdAt }) => createdAt)) + MAX_QUEUED_MS;
}

/** The notifiers to offer the page to again. `working` are those that have just accepted another message. */
export function getReofferRecipients(
  status: PageStatus,
  queued: readonly QueuedPage[],
  healthyNotifiers: ReadonlySet<string>,
  now: number,
): string[] {
  const { silencedUntil, told } = status.alert;
  if (silencedUntil) return [];
  const isDue = !status.isAccepted && now - Math.max(told.at, told.reofferedAt ?? 0) >= REOFFER_INTERVAL_MS;
  const waiting = new Set(getQueuedCopies(status, queued).map(({ notifier }) => notifier));
  return status.missing.filter((notifier) => !waiting.has(notifier) && (isDue || healthyNotifiers.has(notifier)));
}
