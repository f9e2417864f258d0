import { describe, expect, test } from "vitest";
import { createRoutes } from "../src/http/routes.ts";
import { TOKEN } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const READ_TOKEN = "read-7c2e91b04af35d68e2";
const ORIGIN = "https://mihenk.example";
/** Slack's routes check Slack's signature instead. */
const PUBLIC_ROUTES = [
  "GET /health",
  "GET /login",
  "POST /login",
  "POST /logout",
  "POST /slack/commands",
  "POST /slack/actions",
];

const monitor = await startSteppedMonitor({
  config: { targets: { bot: createBotTarget(await startBot()) } },
  suites: { clinic: { cases: [{ id: "hours", ask: "Open?" }] } },
  secrets: { MIHENK_READ_TOKEN: READ_TOKEN },
});

const allRoutes = new Set(
  createRoutes().routes.flatMap(({ method, path }) => (method === "ALL" ? [] : `${method} ${path}`)),
);
const protectedRoutes = [...allRoutes]
  .filter((route) => !PUBLIC_ROUTES.includes(route))
  .map((route) => route.replace(/:\w+|\*/g, "x").split(" "));
const writeRoutes = protectedRoutes.filter(([method]) => method !== "GET");

const createBearerHeader = (token) => ({ authorization: `Bearer ${token}` });
const getStatus = async (path, headers, method = "GET") => (await monitor.fetch(path, { method, headers })).status;

async function expectAll(routes, headers, status) {
  for (const [method, path] of routes) expect(await getStatus(path, headers, method), `${method} ${path}`).toBe(status);
}

const submitLogin = (token, { next = "/", ...headers } = {}) =>
  monitor.fetch("/login", {
    method: "POST",
    body: new URLSearchParams({ token, next }),
    headers: { origin: ORIGIN, ...headers },
  });
const getLoginCookie = async (token, headers) =>
  (await submitLogin(token, headers)).headers.get("set-cookie").split(";")[0];

async function withSecrets(secrets, check) {
  const { env } = monitor;
  monitor.env = { ...env, ...secrets };
  await check().finally(() => Object.assign(monitor, { env }));
}

describe("every route but the public ones", () => {
  test("is found in the route table", () => {
    expect([...allRoutes]).toEqual(
      expect.arrayContaining([...PUBLIC_ROUTES, "GET /", "POST /api/runs", "GET /openapi.json", "POST /silences"]),
    );
  });

  test.each([
    ["no token", {}],
    ["a wrong token", createBearerHeader("wrong-0b7d4e19c6a2f853")],
    ["a part of the token", createBearerHeader(TOKEN.slice(0, -1))],
    ["a forged cookie", { cookie: `__Host-mihenk=9999999999999.${"A".repeat(43)}%3D`, origin: ORIGIN }],
  ])("refuses %s", (_, headers) => expectAll(protectedRoutes, headers, 401));

  test("sends a browser to the login if it is a page, and answers 401 if not", async () => {
    for (const [method, path] of protectedRoutes) {
      const response = await monitor.fetch(path, { method, headers: { accept: "text/html" } });
      if (/^\/(api\/|openapi)/.test(path)) expect(response.status, path).toBe(401);
      else expect(response.headers.get("location"), path).toMatch(/^\/login/);
    }
  });

  test("is refused where no token is set", () =>
    withSecrets({ MIHENK_TOKEN: undefined, MIHENK_READ_TOKEN: "" }, async () => {
      for (const token of ["", "undefined", TOKEN]) await expectAll(protectedRoutes, createBearerHeader(token), 401);
      const response = await submitLogin("");
      expect([response.status, await response.text()]).toEqual([
        401,
        expect.stringContaining("MIHENK_TOKEN is not set"),
      ]);
    }));

  test("refuses a weak token, and says why", () =>
    withSecrets({ MIHENK_TOKEN: "hunter2" }, async () => {
      await expectAll(protectedRoutes, createBearerHeader("hunter2"), 401);
      const response = await submitLogin("hunter2");
      expect([response.status, await response.text()]).toEqual([401, expect.stringContaining("shorter than 16")]);
    }));
});

test("the read-only token reads and changes nothing, as a header or a login", async () => {
  for (const headers of [
    createBearerHeader(READ_TOKEN),
    { cookie: await getLoginCookie(READ_TOKEN), origin: ORIGIN },
  ]) {
    await expectAll(writeRoutes, headers, 403);
    expect(await getStatus("/api/runs", headers)).toBe(200);
    const html = await (await monitor.fetch("/suites/clinic", { headers })).text();
    expect(html).toContain("Read-only login");
    expect(html).not.toContain('action="/suites');
  }
});

describe("a login", () => {
  test("sets a cookie that scripts cannot read, without the token in it", async () => {
    const cookie = (await submitLogin(TOKEN)).headers.get("set-cookie");
    for (const part of ["__Host-mihenk=", "HttpOnly", "Secure", "SameSite=Lax", "Max-Age="])
      expect(cookie).toContain(part);
    expect(cookie).not.toContain(TOKEN);
  });

  test("leads back to the link, but never to another site", async () => {
    const getRedirectLocation = async (next) => (await submitLogin(TOKEN, { next })).headers.get("location");
    expect(await getRedirectLocation("/runs/1?show=all")).toBe("/runs/1?show=all");
    for (const next of [
      "//other.example",
      "/\\other.example",
      "https://other.example/x",
      "/.//other.example",
      "javascript:1",
    ]) {
      expect(await getRedirectLocation(next), next).toBe("/");
    }
  });

  test("opens a page from another site's link, but no form and no API route", async () => {
    const cookie = await getLoginCookie(TOKEN);
    const apiRoutes = protectedRoutes.filter(([, path]) => path.startsWith("/api/"));
    for (const originHeaders of [
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site" },
      { origin: "https://other.example" },
      { origin: "null" },
    ]) {
      expect(await getStatus("/runbook", { cookie, ...originHeaders })).toBe(200);
      await expectAll([...writeRoutes, ...apiRoutes], { cookie, ...originHeaders }, 403);
      expect((await submitLogin(TOKEN, originHeaders)).status).toBe(403);
    }
    await expectAll(writeRoutes, { cookie }, 403);
    expect(await getStatus("/api/runs", { cookie, "sec-fetch-site": "same-origin" })).toBe(200);
  });

  test("ends when its token changes, and after 30 days", async () => {
    const cookie = await getLoginCookie(TOKEN);
    await withSecrets({ MIHENK_TOKEN: `${TOKEN}2` }, async () =>
      expect(await getStatus("/runbook", { cookie })).toBe(401),
    );
    monitor.advance(29 * 86_400_000);
    expect(await getStatus("/runbook", { cookie })).toBe(200);
    monitor.advance(86_400_000);
    expect(await getStatus("/runbook", { cookie })).toBe(401);
  });

  test("is limited for a client that guesses, while its session and other clients still work", async () => {
    const createClientHeader = (address) => ({ "cf-connecting-ip": address });
    const cookie = await getLoginCookie(TOKEN, createClientHeader("2001:db8::1"));
    const guesses = await Promise.all(
      Array.from({ length: 13 }, (_, index) => submitLogin("guess", createClientHeader(`2001:db8::${index + 1}`))),
    );
    expect(guesses.map((guess) => guess.status).sort()).toEqual([...Array(10).fill(401), 429, 429, 429]);
    expect((await submitLogin(TOKEN, createClientHeader("2001:db8::1"))).status).toBe(429);
    expect(await getStatus("/runbook", { cookie, ...createClientHeader("2001:db8::1") })).toBe(200);
    expect((await submitLogin(TOKEN, createClientHeader("192.0.2.7"))).status).toBe(303);
    monitor.advance(15 * 60_000);
    expect((await submitLogin(TOKEN, createClientHeader("2001:db8::1"))).status).toBe(303);
  });

  test("keeps a bounded number of attempts", async () => {
    await monitor.d1.rows(`
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10050)
      INSERT INTO login_attempts SELECT i, i, 9e15 FROM n`);
    await submitLogin("guess");
    expect(await monitor.d1.rows("SELECT count(*) AS kept FROM login_attempts")).toEqual([{ kept: 10_000 }]);
  });
});

test("the origin is stored once, and only after a request with the token", async () => {
  const takeStoredOrigin = () => monitor.d1.rows("DELETE FROM marks WHERE name = 'origin' RETURNING body");
  await takeStoredOrigin();
  await monitor.deploy({});
  await getStatus("/runbook", {});
  expect(await takeStoredOrigin()).toEqual([]);
  await getStatus("/runbook", createBearerHeader(TOKEN));
  expect(await takeStoredOrigin()).toEqual([{ body: JSON.stringify(ORIGIN) }]);
  await getStatus("/runbook", createBearerHeader(TOKEN));
  expect(await takeStoredOrigin()).toEqual([]);
});
