import type { NotifierConfig } from "../../core/config/notify.ts";
import { getErrorMessage, isTransient } from "../../core/errors.ts";
import { type Runtime, USER_AGENT } from "../../core/runtime.ts";
import { truncateText } from "../../core/text.ts";
import { parseRetryAfterMs } from "../retry-after.ts";
import { buildPagerDutyRequest } from "./pagerduty.ts";
import type { Notification, PostRequest } from "./request.ts";
import { buildSlackRequest } from "./slack.ts";
import { buildWebhookRequest } from "./webhook.ts";

const TIMEOUT_MS = 10_000;
/** Each attempt at an unresponsive service takes `TIMEOUT_MS`, so such attempts are spaced out. */
const RETRY_DELAY_AFTER_TIMEOUT_MS = 60_000;
const MAX_ERROR_CHARS = 300;

export interface DeliveryError {
  /** With secrets redacted. */
  error: string;
  retryable: boolean;
  retryAfterMs?: number;
}

function buildRequest(config: NotifierConfig, notification: Notification, now: number): PostRequest {
  if (config.type === "slack") return buildSlackRequest(config, notification);
  return config.type === "webhook"
    ? buildWebhookRequest(config, notification, now)
    : buildPagerDutyRequest(config, notification);
}

/** The first chunk of an error body is enough to diagnose it, and the whole body is unbounded. */
async function readFirstChunk({ body }: Response): Promise<string> {
  for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) return text;
  return "";
}

/** Returns undefined if the service accepts the request, and otherwise the error. Never throws. */
export async function sendPostRequest(
  runtime: Runtime,
  createRequest: () => PostRequest,
): Promise<DeliveryError | undefined> {
  const sanitizeError = (text: string): string =>
    truncateText(runtime.secrets.redact(text).replace(/\s+/g, " ").trim(), MAX_ERROR_CHARS);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const { url, body, headers } = createRequest();
    // A literal URL in the config is redacted like one that comes from a secret.
    runtime.secrets.add("url", url);
    const response = await runtime.fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": USER_AGENT, ...headers },
      body,
      redirect: "manual",
      signal,
    });
    const { ok, status } = response;
    const responseText = await readFirstChunk(response).catch(() => "");
    if (ok) return undefined;
    return {
      error: sanitizeError(`HTTP ${status} ${responseText}`),
      retryable: isTransient(status),
      retryAfterMs: parseRetryAfterMs(response.headers, runtime.now()),
    };
  } catch (error) {
    if (!signal.aborted) return { error: sanitizeError(getErrorMessage(error)), retryable: true };
    return {
      error: `No answer in ${TIMEOUT_MS / 1000} s.`,
      retryable: true,
      retryAfterMs: RETRY_DELAY_AFTER_TIMEOUT_MS,
    };
  }
}

/** An unset secret is a retryable error, so the message is delivered once the secret is set. */
export const sendNotification = (
  runtime: Runtime,
  rawConfig: NotifierConfig,
  notification: Notification,
): Promise<DeliveryError | undefined> =>
  sendPostRequest(runtime, () => {
    const config = runtime.secrets.fill(rawConfig);
    if (config.type === "pagerduty") runtime.secrets.add("routingKey", config.routingKey);
    return buildRequest(config, notification, runtime.now());
  });
