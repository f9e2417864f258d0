import { Webhook } from "standardwebhooks";
import { toIsoTimestamp } from "../../core/alerts/alert.ts";
import { buildAlertLinks } from "../../core/alerts/links.ts";
import { getErrorMessage } from "../../core/errors.ts";
import type { Notification, PostRequest } from "./request.ts";

function buildEvent({ message, links }: Notification): { type: string; data: object } {
  if (message.type === "digest") return { type: "digest", data: message.digest };
  if (message.type !== "alerts") return { type: message.type, data: {} };
  const [{ type, alert, newCases }] = message.events;
  return { type: `alert.${type}`, data: { ...alert, newCases, links: buildAlertLinks(alert, links) } };
}

function createSigner(secret: string): Webhook {
  try {
    return new Webhook(secret);
  } catch (error) {
    throw new Error(`The webhook's secret must be "whsec_" and then base64 (${getErrorMessage(error)}).`);
  }
}

/** Standard Webhooks. */
export function buildWebhookRequest(
  { url, secret }: { url: string; secret?: string },
  notification: Notification,
  now: number,
): PostRequest {
  const body = JSON.stringify({ ...buildEvent(notification), timestamp: toIsoTimestamp(notification.createdAt) });
  const headers: Record<string, string> = {
    "webhook-id": notification.id,
    "webhook-timestamp": String(Math.floor(now / 1000)),
  };
  if (secret) headers["webhook-signature"] = createSigner(secret).sign(notification.id, new Date(now), body);
  return { url, body, headers };
}
