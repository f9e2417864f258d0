import type { ContentfulStatusCode } from "hono/utils/http-status";
import { convertIPv6ToBinary } from "hono/utils/ipaddr";
import { processLogin } from "../../../app/logins.ts";
import { hashContent } from "../../../core/hash.ts";
import { classifyRequestOrigin } from "../../auth.ts";
import { authenticateCookie, deleteLoginCookie, setLoginCookie } from "../../auth-cookie.ts";
import { authenticateToken, describeTokenMisconfiguration } from "../../auth-token.ts";
import type { Router } from "../../router.ts";
import { Logo, type PageContext, renderPage, sanitizeRedirectPath } from "../page.tsx";
import { Notice } from "../parts/basics.tsx";

function renderLoginPage(
  c: PageContext,
  next: string,
  rejection?: [ContentfulStatusCode, string],
): Response | Promise<Response> {
  const problems = [rejection?.[1], describeTokenMisconfiguration(c.env.app.secrets)];
  return renderPage(
    c,
    { title: "Log in", status: rejection?.[0] },
    <form class="login card stack" method="post" action="/login" data-login>
      <Logo />
      <h1>Log in to Mihenk</h1>
      {problems.map((problem) => problem && <Notice tone="bad">{problem}</Notice>)}
      <input type="hidden" name="next" value={next} />
      {/* Lets a password manager store the token. */}
      <input autocomplete="username" value="mihenk" hidden />
      <label>
        Token
        <input type="password" name="token" autocomplete="current-password" required autofocus />
      </label>
      <button type="submit" class="primary">
        Log in
      </button>
      <p class="soft small">
        The token that you were given, or the value of <code>MIHENK_TOKEN</code> or <code>MIHENK_READ_TOKEN</code>.
      </p>
    </form>,
  );
}

/** Cloudflare sets the header, so a client cannot. IPv6 is keyed by /64, the prefix of one subscriber. */
function getClientKey(c: PageContext): Promise<string> {
  const address = c.req.header("cf-connecting-ip") ?? "";
  return hashContent(address.includes(":") ? String(convertIPv6ToBinary(address) >> 64n) : address);
}

/** Routes that need no login. */
export function registerLoginRoutes(router: Router): void {
  router.get("/login", async (c) => {
    const next = sanitizeRedirectPath(c.req.query("next"));
    // The empty fragment stops the browser from copying a one-click link's #token to the redirect target.
    return (await authenticateCookie(c))?.caller.role === "write"
      ? c.redirect(`${next}#`, 303)
      : renderLoginPage(c, next);
  });

  router.post("/login", async (c) => {
    const { app } = c.env;
    const form = await c.req.parseBody().catch((): Record<string, unknown> => ({}));
    const next = sanitizeRedirectPath(form.next);
    if (classifyRequestOrigin(c) === "other")
      return renderLoginPage(c, next, [403, "That form came from another site. Log in here."]);
    const token = String(form.token ?? "").trim();
    const login = await processLogin(app, await getClientKey(c), () => authenticateToken(app, token));
    if (login.outcome === "throttled") {
      const minutes = login.retryAfterMinutes;
      c.header("retry-after", String(minutes * 60));
      return renderLoginPage(c, next, [429, `Too many wrong tokens from your address. Wait ${minutes} minutes.`]);
    }
    if (login.outcome === "rejected") return renderLoginPage(c, next, [401, "That token is not right."]);
    await setLoginCookie(c, login.grant);
    return c.redirect(next, 303);
  });

  router.post("/logout", (c) => {
    if (classifyRequestOrigin(c) !== "other") deleteLoginCookie(c);
    return c.redirect("/login", 303);
  });
}
