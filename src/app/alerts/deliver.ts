import {
  claimDelivery,
  claimNextNewAlertDelivery,
  type DeliveryClaim,
  settleDelivery,
} from "../../adapters/d1/deliveries.ts";
import { type DeliveryError, sendNotification } from "../../adapters/notifiers/index.ts";
import type { Links } from "../../core/alerts/links.ts";
import { type AlertMessage, listMessageEvents } from "../../core/alerts/message.ts";
import { getVisibility, isRouted, isSuiteRouted } from "../../core/alerts/routing.ts";
import { MINUTE_MS } from "../../core/time.ts";
import type { App } from "../app.ts";
import { loadLinks, tryFillSecrets } from "./links.ts";
import { reportLostMessage } from "./notifier-failures.ts";
import { listNotifiers, type Notifier } from "./notifiers.ts";
import { prepareMessage } from "./prepare-message.ts";
import { reconcilePages } from "./reconcile-pages.ts";
import { enqueueDelivery } from "./update-alerts.ts";

const BACKOFF_MS = { initial: 2000, max: 5 * MINUTE_MS };
/** A longer Retry-After is more likely a mistake than a rate limit. */
const MAX_RETRY_AFTER_MS = 60 * MINUTE_MS;
/** About half a minute of retries. */
const BLOCKED_ATTEMPT_COUNT = 5;
const REPORT_AFTER_MS = 10 * MINUTE_MS;
const MAX_RETRY_AGE_MS = 24 * 60 * MINUTE_MS;
/** Limits of one invocation, in D1 queries and in time. A queue job continues from there. */
const MAX_QUERIES = 600;
const SLICE_MS = 30_000;

/** Returns whether the delivery will be tried again. */
async function settleFailedAttempt(
  app: App,
  claim: DeliveryClaim,
  { config }: Notifier,
  deliveryError: DeliveryError,
): Promise<boolean> {
  const { notifier, message, attempts } = claim;
  const ageMs = app.now() - claim.createdAt;
  const closesIncident = config.type === "pagerduty" && listMessageEvents(message)[0]?.type === "resolved";
  const willRetry = deliveryError.retryable && (ageMs < MAX_RETRY_AGE_MS || closesIncident);
  const backoffMs = Math.min(BACKOFF_MS.initial * 2 ** (attempts - 1), BACKOFF_MS.max);
  const waitMs = Math.max(backoffMs, Math.min(deliveryError.retryAfterMs ?? 0, MAX_RETRY_AFTER_MS));
  app.log("delivery.failed", {
    delivery: claim.id,
    notifier,
    attempts,
    retries: willRetry,
    error: deliveryError.error,
  });
  // Reported before settling, so that a crash in between repeats the attempt and does not lose the report.
  if (!willRetry || ageMs >= REPORT_AFTER_MS)
    await reportLostMessage(app, { notifier, error: deliveryError.error, isRetrying: willRetry }, message);
  await app.db.batch([
    settleDelivery(claim, willRetry ? "pending" : "failed", deliveryError.error, app.now() + waitMs),
  ]);
  if (willRetry) await app.enqueue([{ job: "deliver" }], waitMs);
  return willRetry;
}

/** Several entries may share a destination, each with its own suites and mention. */
function findNotifierEntry(notifiers: Notifier[], { notifier, message }: DeliveryClaim): Notifier | undefined {
  const entries = notifiers.filter(({ id }) => id === notifier);
  const alert = listMessageEvents(message)[0]?.alert;
  if (!alert) return entries[0];
  return (
    entries.find((entry) => isRouted(entry, alert)) ??
    entries.find((entry) => isSuiteRouted(entry, alert.suite)) ??
    entries[0]
  );
}

/** The state of one invocation of `deliverOutbox`. */
interface Sender {
  app: App;
  notifiers: Notifier[];
  /** A notifier is removed after a retryable error, so it delays the others by at most one timeout. */
  activeNotifiers: Set<string>;
  /** The notifiers whose latest attempt was accepted. */
  healthyNotifiers: Set<string>;
  endsAt: number;
  links?: Links;
}

const hasCapacity = ({ app, endsAt }: Sender): boolean => app.db.queries < MAX_QUERIES && app.now() < endsAt;

async function sendMessage(
  sender: Sender,
  { config }: Notifier,
  claim: DeliveryClaim,
  message: AlertMessage,
): Promise<DeliveryError | undefined> {
  const { app } = sender;
  sender.links ??= await loadLinks(app);
  // Without the signing secret, the message is sent without buttons.
  const effectiveConfig =
    config.type === "slack" && !tryFillSecrets(app, config.signingSecret)
      ? { ...config, signingSecret: undefined }
      : config;
  return sendNotification(app, effectiveConfig, { ...claim, message, links: sender.links });
}

/**
 * Sends the message, then settles the delivery and writes its receipts. On failure, returns the error and settles
 * nothing.
 */
async function tryDelivery(sender: Sender, entry: Notifier, claim: DeliveryClaim): Promise<DeliveryError | undefined> {
  const { app, notifiers, healthyNotifiers } = sender;
  const visibility = getVisibility(notifiers, entry.id);
  const { message, receiptWrites, isWithdrawn } = await prepareMessage(app, entry, visibility, claim.message);
  const deliveryError = message && (await sendMessage(sender, entry, claim, message));
  if (deliveryError) {
    healthyNotifiers.delete(entry.id);
    return deliveryError;
  }
  const settlement = isWithdrawn
    ? settleDelivery(
        claim,
        "dropped",
        "The alert was silenced. It is sent again if it is still firing when the silence ends.",
        app.now(),
      )
    : settleDelivery(claim, "sent", null, app.now());
  await app.db.batch([settlement, ...receiptWrites]);
  if (message) healthyNotifiers.add(entry.id);
  return undefined;
}

/**
 * Sends new alerts that are queued behind `blockedClaim`: the service may reject only that message, which must not
 * block a page.
 */
async function sendNewAlertsOutOfOrder(sender: Sender, blockedClaim: DeliveryClaim): Promise<void> {
  const { app, notifiers } = sender;
  while (app.db.queries < MAX_QUERIES) {
    const claim = await claimNextNewAlertDelivery(app.db, blockedClaim, app.uuid(), app.now());
    const entry = claim && findNotifierEntry(notifiers, claim);
    if (!claim || !entry) return;
    const deliveryError = await tryDelivery(sender, entry, claim);
    if (!deliveryError) continue;
    await app.db.batch([settleDelivery(claim, "pending", deliveryError.error, app.now())]);
    return;
  }
}

async function sendDueDeliveries(sender: Sender): Promise<void> {
  const { app, notifiers, activeNotifiers } = sender;
  while (activeNotifiers.size > 0 && hasCapacity(sender)) {
    const claim = await claimDelivery(app.db, [...activeNotifiers], app.uuid(), app.now());
    const entry = claim && findNotifierEntry(notifiers, claim);
    if (!claim || !entry) return;
    const deliveryError = await tryDelivery(sender, entry, claim);
    if (!deliveryError || !(await settleFailedAttempt(app, claim, entry, deliveryError))) continue;
    activeNotifiers.delete(entry.id);
    // A delay from Retry-After or from a timeout applies to all of the notifier's messages.
    if (claim.attempts >= BLOCKED_ATTEMPT_COUNT && !deliveryError.retryAfterMs)
      await sendNewAlertsOutOfOrder(sender, claim);
  }
}

/** Sends what is due in the outbox, one call at a time. A delivery is marked sent only once it is accepted. */
export async function deliverOutbox(app: App): Promise<void> {
  const notifiers = await listNotifiers(app);
  const activeNotifiers = new Set(notifiers.map(({ id }) => id));
  const sender: Sender = { app, notifiers, activeNotifiers, healthyNotifiers: new Set(), endsAt: app.now() + SLICE_MS };
  for (;;) {
    await sendDueDeliveries(sender);
    // `healthyNotifiers` is not stored, so it must be acted on in this invocation, even at about 100 queries over
    // MAX_QUERIES.
    const canChangeAlerts = hasCapacity(sender) || sender.healthyNotifiers.size > 0;
    const hasChangedAlerts = await reconcilePages(app, notifiers, sender.healthyNotifiers, canChangeAlerts);
    if (!hasCapacity(sender)) return enqueueDelivery(app);
    if (!hasChangedAlerts) return;
  }
}
