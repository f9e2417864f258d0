import type { Context, MiddlewareHandler } from "hono";
import { recordOrigin } from "../app/origin.ts";
import { type Caller, createQueries, type Queries } from "../app/queries/index.ts";
import { authenticateCookie } from "./auth-cookie.ts";
import { authenticateToken, describeTokenMisconfiguration } from "./auth-token.ts";
import type { HttpEnv } from "./router.ts";

declare module "hono" {
  interface ContextVariableMap {
    /** Undefined on the routes that need no token. */
    caller: Caller | undefined;
    /** Set by `requireToken`. */
    queries: Queries;
  }
}

const isApiRequest = (c: Context): boolean => c.req.path.startsWith("/api/") || c.req.path === "/openapi.json";
const isReadRequest = (c: Context): boolean => c.req.method === "GET" || c.req.method === "HEAD";

export const isPageRequest = (c: Context): boolean =>
  !isApiRequest(c) && Boolean(c.req.header("accept")?.includes("text/html"));

/** Classifies the request by `Sec-Fetch-Site` or `Origin`, which page scripts cannot set. */
export function classifyRequestOrigin(c: Context): "self" | "other" | "unknown" {
  const site = c.req.header("sec-fetch-site");
  if (site) return site === "same-origin" || site === "none" ? "self" : "other";
  const origin = c.req.header("origin");
  if (!origin) return "unknown";
  return origin === new URL(c.req.url).origin ? "self" : "other";
}

/** CSRF protection: on a cross-site request, the cookie authenticates only GET and HEAD of a page. */
const isCookieAllowed = (c: Context): boolean =>
  isReadRequest(c) ? !isApiRequest(c) || classifyRequestOrigin(c) !== "other" : classifyRequestOrigin(c) === "self";

function respondUnauthorized(c: Context<HttpEnv>): Response {
  if (isPageRequest(c) && !c.req.header("authorization")) {
    const returnUrl = URL.parse(isReadRequest(c) ? c.req.url : (c.req.header("referer") ?? ""));
    const next = returnUrl ? returnUrl.pathname + returnUrl.search : "/";
    return c.redirect(next === "/" ? "/login" : `/login?${new URLSearchParams({ next })}`, 303);
  }
  const error =
    describeTokenMisconfiguration(c.env.app.secrets) ?? "Send the header Authorization: Bearer $MIHENK_TOKEN.";
  return c.json({ error }, 401, { "www-authenticate": "Bearer" });
}

/** Authenticates a bearer token or a login cookie. Rejects every request if no token is configured. */
export const requireToken: MiddlewareHandler<HttpEnv> = async (c, next) => {
  const [, bearer] = /^Bearer +(\S.*)$/i.exec(c.req.header("authorization") ?? "") ?? [];
  const { app } = c.env;
  const caller = (await (bearer ? authenticateToken(app, bearer) : authenticateCookie(c)))?.caller;
  if (!caller) return respondUnauthorized(c);
  if (!bearer && !isCookieAllowed(c))
    return c.json({ error: "The login cookie is valid only for same-origin requests." }, 403);
  if (caller.role === "read" && !isReadRequest(c))
    return c.json({ error: "This token is read-only. Use MIHENK_TOKEN." }, 403);
  c.set("caller", caller);
  c.set("queries", createQueries(app, caller));
  // A customer may use a domain of its own, which must not become the base of every alert's links.
  if (!caller.suites) await recordOrigin(app, c.req.url);
  return next();
};
