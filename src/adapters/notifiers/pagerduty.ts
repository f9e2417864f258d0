import { buildAlertLinks } from "../../core/alerts/links.ts";
import { formatAlertHeadline, formatAlertRate, joinTruncated } from "../../core/alerts/wording.ts";
import { truncateText } from "../../core/text.ts";
import type { Notification, PostRequest } from "./request.ts";

const EVENTS_URL = "https://events.pagerduty.com/v2/enqueue";
const MAX_SUMMARY_CHARS = 1024;

function buildEvent({ id, message, links }: Notification): object {
  // PagerDuty accepts and ignores the resolve of an unknown key, so a test message opens no incident.
  if (message.type !== "alerts") return { event_action: "resolve", dedup_key: `mihenk-${id}` };
  const [{ type, alert, incidentId = alert.id }] = message.events;
  const dedup_key = `mihenk-${incidentId}`;
  if (type === "resolved") return { event_action: "resolve", dedup_key };
  return {
    event_action: "trigger",
    dedup_key,
    payload: {
      summary: truncateText(
        `${formatAlertHeadline(alert)} (${alert.kind}). ${alert.summary} ${joinTruncated(alert.cases, 5)}`.trim(),
        MAX_SUMMARY_CHARS,
      ),
      source: alert.target ?? "mihenk",
      severity: alert.onCall ? "critical" : "warning",
      timestamp: alert.firedAt,
      group: alert.suite ?? undefined,
      class: alert.kind,
      custom_details: {
        rate: alert.rate && formatAlertRate(alert.rate),
        cases: joinTruncated(alert.cases, 100),
        failures: alert.failures,
        since: alert.firedAt,
      },
    },
    links: Object.entries(buildAlertLinks(alert, links)).flatMap(([text, href]) => (href ? [{ href, text }] : [])),
  };
}

/** Events API v2. Updates and reminders are triggers too: they join the open incident. */
export const buildPagerDutyRequest = (
  { routingKey, url = EVENTS_URL }: { routingKey: string; url?: string },
  notification: Notification,
): PostRequest => ({ url, body: JSON.stringify({ routing_key: routingKey, ...buildEvent(notification) }) });
