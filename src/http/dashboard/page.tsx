import type { Context } from "hono";
import { raw } from "hono/html";
import { type Child, createContext, useContext } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { HttpEnv } from "../router.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style/index.ts";

export type PageContext = Context<HttpEnv>;
export type Html = JSX.Element;

interface View {
  now: number;
  canWrite: boolean;
  url: URL;
}

const ViewContext = createContext<View | null>(null);

/** The request's state, available to every component. */
export const useView = (): View => useContext(ViewContext) as View;

/** The current URL with `changes` applied to its query parameters. */
export function useLink(changes: Record<string, string | number | undefined>): string {
  const url = new URL(useView().url);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

const SECTIONS = { Overview: "/", Alerts: "/alerts", Review: "/review", Compare: "/compare", Runbook: "/runbook" };

/** The logo, which depicts a gold streak on a touchstone. */
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" aria-hidden="true" class="logo"><rect width="24" height="24" rx="7" fill="#2b2a28"/><path d="M6.5 16 17.5 8" stroke="#e9b949" stroke-width="3" stroke-linecap="round"/></svg>`;

export const Logo = (): Html => raw(LOGO);

interface PageOptions {
  title: string;
  section?: keyof typeof SECTIONS;
  /** The auto-refresh interval. Undefined disables it. */
  refreshSeconds?: number;
  status?: ContentfulStatusCode;
  /** The page's first tab stop, which leads to a form. A read-only login has none. */
  skipLink?: [id: string, text: string];
}

function Header({ section }: Pick<PageOptions, "section">): Html {
  return (
    <header class="top">
      <a class="brand" href="/" aria-label="Mihenk">
        <Logo />
        <span>Mihenk</span>
      </a>
      <nav aria-label="Sections">
        {Object.entries(SECTIONS).map(([name, href]) => (
          <a href={href} aria-current={name === section ? "page" : undefined}>
            {name}
          </a>
        ))}
      </nav>
    </header>
  );
}

export function renderPage(c: PageContext, options: PageOptions, content: Child): Response | Promise<Response> {
  const { title, section, refreshSeconds, skipLink, status = 200 } = options;
  const role = c.var.caller?.role;
  const nonce = c.env.app.uuid();
  const document = (
    <ViewContext.Provider value={{ now: c.env.app.now(), canWrite: role === "write", url: new URL(c.req.url) }}>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{`${title} · Mihenk`}</title>
          <link rel="icon" href={`data:image/svg+xml,${encodeURIComponent(LOGO)}`} />
          <style nonce={nonce}>{raw(STYLE)}</style>
        </head>
        <body>
          {role === "write" && skipLink && (
            <nav aria-label="Skip link">
              <a class="button skip" href={`#${skipLink[0]}`}>
                {skipLink[1]}
              </a>
            </nav>
          )}
          {role && <Header section={section} />}
          <p id="outdated" role="alert" hidden>
            This page is out of date. Reload it.
          </p>
          <p id="paused" role="status" hidden>
            Updates are paused while text is selected.
          </p>
          <main data-renew={refreshSeconds}>{content}</main>
          {role && (
            <footer>
              {role === "read" && <span>Read-only login</span>}
              <a href="/openapi.json">API</a>
              <form method="post" action="/logout">
                <button type="submit" class="plain">
                  Log out
                </button>
              </form>
            </footer>
          )}
          <script nonce={nonce}>{raw(SCRIPT)}</script>
        </body>
      </html>
    </ViewContext.Provider>
  );
  return c.html(document, status, {
    "content-security-policy": `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'`,
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
  });
}

/** Prevents open redirects: returns "/" unless `target` is a path on this Worker. */
export function sanitizeRedirectPath(target: unknown): string {
  const base = "https://mihenk.invalid";
  const url = typeof target === "string" ? URL.parse(target, base) : null;
  return url?.origin === base && !url.pathname.startsWith("//") ? url.pathname + url.search + url.hash : "/";
}
