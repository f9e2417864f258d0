import { timingSafeEqual } from "hono/utils/buffer";
import { tryFillSecrets } from "../../app/alerts/links.ts";
import type { App } from "../../app/app.ts";
import { MINUTE_MS } from "../../core/time.ts";

const MAX_AGE_MS = 5 * MINUTE_MS;

async function computeSignature(secret: string, text: string): Promise<string> {
  const encoder = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const digest = await crypto.subtle.sign("HMAC", key, encoder.encode(text));
  return `v0=${Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Whether `body` was signed within `MAX_AGE_MS` with a configured `signingSecret`. False if none is set. */
export async function isFromSlack(app: App, headers: Headers, body: string): Promise<boolean> {
  const timestamp = headers.get("x-slack-request-timestamp");
  const signature = headers.get("x-slack-signature");
  if (!signature || !(Math.abs(app.now() - Number(timestamp) * 1000) <= MAX_AGE_MS)) return false;
  const templates = app.project.config.notify.map((notifier) =>
    notifier.type === "slack" ? notifier.signingSecret : undefined,
  );
  for (const secret of new Set(templates.map((template) => tryFillSecrets(app, template)))) {
    if (secret && (await timingSafeEqual(await computeSignature(secret, `v0:${timestamp}:${body}`), signature)))
      return true;
  }
  return false;
}
