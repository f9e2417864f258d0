import type { Context } from "hono";
import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import { type Credential, listCredentials } from "./auth-token.ts";
import type { HttpEnv } from "./router.ts";

const COOKIE_NAME = "mihenk";
const MAX_AGE_SECONDS = 30 * 86_400;

const getCookieOptions = (c: Context<HttpEnv>): CookieOptions => ({
  httpOnly: true,
  // Strict would drop the cookie from a link that is tapped in Slack.
  sameSite: "Lax",
  // The __Host- prefix stops a sibling workers.dev subdomain from setting the cookie. Plain HTTP is `mihenk dev`.
  ...(c.req.url.startsWith("https:") && { secure: true, prefix: "host" }),
});

/** Derived from the token, so that changing or removing it invalidates its cookies. */
const getSigningKey = ({ id, token }: Credential): string => `login:${id}:${token}`;

/** The cookie holds only its expiry. What it grants is read from the config on each request. */
export async function setLoginCookie(c: Context<HttpEnv>, credential: Credential): Promise<void> {
  const expiresAt = c.env.app.now() + MAX_AGE_SECONDS * 1000;
  const options = { ...getCookieOptions(c), maxAge: MAX_AGE_SECONDS };
  await setSignedCookie(c, COOKIE_NAME, String(expiresAt), getSigningKey(credential), options);
}

export const deleteLoginCookie = (c: Context<HttpEnv>): unknown => deleteCookie(c, COOKIE_NAME, getCookieOptions(c));

export async function authenticateCookie(c: Context<HttpEnv>): Promise<Credential | undefined> {
  const { project, secrets, now } = c.env.app;
  for (const credential of listCredentials(project.config, secrets)) {
    const expiresAt = await getSignedCookie(c, getSigningKey(credential), COOKIE_NAME, getCookieOptions(c).prefix);
    if (expiresAt && Number(expiresAt) > now()) return credential;
  }
  return undefined;
}
