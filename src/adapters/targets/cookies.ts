import { isCredential, isOrdinaryText } from "../../core/secrets/credentials.ts";
import type { Secrets } from "../../core/secrets/secrets.ts";

/** A raw Set-Cookie header. The cookie jar is built lazily, when a later request needs it. */
export type ReceivedCookie = { header: string; url: string; at: number };

export function registerCookieSecret({ header }: ReceivedCookie, secrets: Secrets): void {
  const [, name = "", value = ""] = /^\s*([^=;]*)="?([^;"]*)/.exec(header) ?? [];
  if (isCredential(name, value) || /sess/i.test(name) || !isOrdinaryText(value)) secrets.add("cookie", value.trim());
}

export async function buildCookieHeader(received: ReceivedCookie[], url: string): Promise<string> {
  const { CookieJar } = await import("tough-cookie");
  const jar = new CookieJar();
  for (const cookie of received) {
    jar.setCookieSync(cookie.header, cookie.url, { ignoreError: true, now: new Date(cookie.at) });
  }
  return jar.getCookieStringSync(url);
}
