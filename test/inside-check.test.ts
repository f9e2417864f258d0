// POST /api/doctor and its client, in virtual time.
import { expect, test } from "vitest";
import { createApp } from "../src/app/app.ts";
import { checkWorker } from "../src/app/doctor/check-worker.ts";
import { createApiClient } from "../src/cli/api-client.ts";
import { planSecrets } from "../src/cli/deploy/readiness.ts";
import { checkFromInside } from "../src/cli/doctor/inside.ts";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { SECRETS } from "./support/project.ts";
import { createBotTarget, fetchInProcess, startBot, startServer } from "./support/server.ts";
import { startSqlite, startSteppedMonitor } from "./support/stepped-monitor.ts";

const BOOKING = { id: "books", ask: "Book me in", expect: { tools: "book" } };
const HOURS = { id: "hours", ask: "When are you open?" };

async function setUp({ target = {}, config = {}, ...files } = {}) {
  const bot = await startBot();
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot, target) }, ...config },
    suites: { a: { cases: [BOOKING] }, b: { cases: [BOOKING, HOURS] } },
    ...files,
  });
  /** Returns "STATE: MESSAGE" for each result. A sleep advances the clock, and then runs `onSleep`. */
  async function checkSubject(subject, { hostname = "localhost", onSleep = () => {} } = {}) {
    const sleep = async (ms) => {
      monitor.advance(ms);
      await onSleep();
    };
    const app = createApp(monitor.project, monitor.env, { now: () => monitor.now, sleep, fetch: fetchInProcess });
    const { results } = await checkWorker(app, subject, hostname);
    expect(app.db.queries).toBeLessThan(200);
    return results.map(({ state, message }) => `${state}: ${message}`);
  }
  return { bot, monitor, checkSubject };
}

const matchAll = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test("the route needs the write token, takes only a subject's name, and calls one of 200 targets", async () => {
  const bot = await startBot();
  const readToken = "read-token-7d2b9c41e6f0a385";
  const targets = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`t${index}`, createBotTarget(bot)]));
  const monitor = await startSteppedMonitor({
    config: { targets },
    suites: { s: { target: "t7", cases: [HOURS] } },
    secrets: { MIHENK_READ_TOKEN: readToken },
  });
  const getStatus = async (body, token = SECRETS.MIHENK_TOKEN) =>
    (await monitor.request("/api/doctor", body, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await getStatus({ subject: "target t7" }, "wrong")).toBe(401);
  expect(await getStatus({ subject: "target t7" }, readToken)).toBe(403);
  expect(await getStatus({ subject: "target t7", url: bot.url })).toBe(400);
  expect(await getStatus({ subject: `target ${bot.url}` })).toBe(404);
  expect((await monitor.api("/api/doctor", {})).subjects).toHaveLength(204);
  expect(bot.requests).toEqual([]);
  expect((await monitor.api("/api/doctor", { subject: "target t7" })).results).toMatchObject([{ state: "ok" }]);
  expect(bot.requests).toHaveLength(1);
  expect((await monitor.api("/api/runs")).items).toEqual([]);
});

test("a target gets a question with no side effects and its teardown, even after an error", async () => {
  const { bot, checkSubject } = await setUp({ target: { teardown: { path: "/end", body: { end: "{{session}}" } } } });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^ok: answered/));
  bot.answer = ({ end }) => (end ? "OK" : new Response("Bad key", { status: 401 }));
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*401.*key/));
  expect(bot.requests.map(({ path, body }) => body.message ?? path)).toEqual([HOURS.ask, "/end", HOURS.ask, "/end"]);
});

test("a transient error is retried once, and a long Retry-After is not waited for", async () => {
  const { bot, checkSubject } = await setUp();
  bot.answer = () => (bot.requests.length === 1 ? new Response("", { status: 502 }) : "OK");
  expect(await checkSubject("target bot")).toEqual(matchAll(/^ok/, /^warn: The first attempt failed.*502/));
  bot.answer = () => new Response("", { status: 503, headers: { "retry-after": "50" } });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*503/));
  expect(bot.requests).toHaveLength(3);
});

test("a target that is down within its maintenance window is only a warning", async () => {
  const { bot, monitor, checkSubject } = await setUp({
    target: { maintenance: { schedule: "0 9 * * *", duration: "30m" } },
  });
  bot.answer = () => new Response("", { status: 503 });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^warn: .*503/, /^warn: .*maintenance window/));
  monitor.advance(1_800_000);
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*503/));
});

test("the check shares a target's rate limit and daily cap with the runs", async () => {
  const { bot, monitor, checkSubject } = await setUp({ target: { rateLimit: 0.02, maxCallsPerDay: 2 } });
  await monitor.run({ suite: "b", cases: [HOURS.id] });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^warn: Not asked: its rateLimit/));
  monitor.advance(40_000);
  const startedAt = monitor.now;
  expect(await checkSubject("target bot")).toEqual(matchAll(/^ok/));
  expect(monitor.now - startedAt).toBe(10_000);
  monitor.advance(60_000);
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*Raise maxCallsPerDay/));
  expect(bot.requests).toHaveLength(2);
});

test("paid calls are charged to the budget, and stop at its cap", async () => {
  const judge = await startJudge();
  const reply = { text: "$.answer", evidence: "$.sources[*]", tools: "$.tools[*]", costUsd: "$.cost" };
  const { bot, monitor, checkSubject } = await setUp({
    target: { reply },
    config: { judge: createJudgeConfig(judge), budget: { day: 0.5 } },
  });
  bot.answer = () => ({ answer: "OK", cost: 0.5 });
  expect(await checkSubject("judge")).toEqual(matchAll(/^ok/, /^warn: It passed an invented price/));
  expect(await checkSubject("target bot")).toEqual(matchAll(/^ok/));
  const [{ usd }] = await monitor.d1.rows("SELECT usd FROM spend WHERE scope LIKE 'day:%'");
  expect(usd).toBeCloseTo(0.5 + CALL_USD, 8);
  for (const subject of ["judge", "target bot"])
    expect(await checkSubject(subject)).toEqual(matchAll(/^fail: .*Raise budget\.day/));
  expect([judge.requests.length, bot.requests.length]).toEqual([1, 1]);
});

test("a missing service binding fails with its remedy, and a bound one is called", async () => {
  const { bot, monitor, checkSubject } = await setUp({ target: { url: undefined, service: "BOT" } });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*\[\[services\]\]/));
  monitor.env.BOT = { fetch: (_, init) => fetchInProcess(bot.url, init) };
  expect(await checkSubject("target bot")).toEqual(matchAll(/^ok/));
});

test("missing secrets and unreachable addresses are named, and no value is returned", async () => {
  const { bot, monitor, checkSubject } = await setUp({
    target: { url: "${BOT_URL}", apiKey: "${BOT_KEY}" },
    config: { heartbeat: "${PING_URL}" },
    secrets: { BOT_URL: "https://bot.example", PING_URL: "http://203.0.113.7/canary" },
  });
  expect(await checkSubject("secrets", { hostname: "mihenk.example" })).toEqual(
    matchAll(/^fail: BOT_KEY is not set.*secret put BOT_KEY/, /^fail: PING_URL is an IP address\D+$/),
  );
  Object.assign(monitor.env, { BOT_URL: bot.url, BOT_KEY: "canary-key-4e1f09b7" });
  expect(await checkSubject("secrets")).toEqual(matchAll(/^ok/));
  bot.answer = () => new Response("Unknown key canary-key-4e1f09b7", { status: 401 });
  expect(await checkSubject("target bot")).toEqual(matchAll(/^fail: .*Unknown key \[secret BOT_KEY\]/));
});

const createPageCase = (id, url) => ({ id, ask: `What does ${id} cost?`, expect: { agreesWith: url } });

test("each distinct agreesWith URL is one subject, which fails if the page cannot be read", async () => {
  const site = await startServer(({ path }) =>
    path === "/faq" ? new Response("Haircut: $30") : new Response("", { status: 404 }),
  );
  const [faqUrl, longUrl] = [`${site.url}/faq`, `${site.url}/${"a".repeat(400)}`];
  const { monitor } = await setUp({
    suites: {
      a: { cases: [createPageCase("cut", `${faqUrl}#cut`), createPageCase("dye", `${longUrl}1`)] },
      b: { cases: [createPageCase("cut", faqUrl), createPageCase("dye", `${longUrl}2`)] },
    },
  });
  const subjects = (await monitor.api("/api/doctor", {})).subjects.filter((subject) => subject.startsWith("page "));
  expect(site.requests).toEqual([]);
  const results = [];
  for (const subject of subjects) results.push(...(await monitor.api("/api/doctor", { subject })).results);
  const failure = { state: "fail", message: expect.stringContaining("404") };
  expect(results).toMatchObject([{ state: "ok", subject: `page ${faqUrl}` }, failure, failure]);
  expect(site.requests).toHaveLength(3);
});

test("an agreesWith URL at an IP address is refused once, with its first case", async () => {
  const site = await startServer(() => new Response("Haircut: $30"));
  const urls = {
    named: "https://shop.example/faq",
    ip: "http://203.0.113.7/faq",
    repeat: "http://203.0.113.7/faq#a",
    local: site.url,
  };
  const cases = Object.entries(urls).map(([id, url]) => createPageCase(id, url));
  const { monitor, checkSubject } = await setUp({ target: { url: "https://bot.example" }, suites: { a: { cases } } });
  const expected = [/agreesWith of a\/ip is an IP address/, /agreesWith of a\/local is an address on this machine/];
  expect(planSecrets(monitor.project, SECRETS, []).problems).toEqual(matchAll(...expected));
  expect(await checkSubject("secrets", { hostname: "mihenk.example" })).toEqual(matchAll(...expected));
  expect(await checkSubject("secrets")).toEqual(matchAll(/^ok/));
  expect(site.requests).toEqual([]);
});

test("a database with no tables fails, and the route still answers", async () => {
  const { monitor } = await setUp({ d1: startSqlite([]) });
  expect((await monitor.api("/api/doctor", { subject: "migrations" })).results).toMatchObject([
    { state: "fail", message: expect.stringContaining("mihenk deploy") },
  ]);
});

test("the queue passes only when a consumer receives a message of this check", async () => {
  const { monitor, checkSubject } = await setUp();
  expect(await checkSubject("queue", { onSleep: monitor.drain })).toEqual(matchAll(/^ok/));
  expect(await checkSubject("queue")).toEqual(matchAll(/^fail: .*\[\[queues\.consumers\]\]/));
  // Only the previous check's messages arrive.
  const staleMessages = monitor.queue.splice(0);
  const deliverStaleMessages = () => {
    monitor.queue = staleMessages.splice(0);
    return monitor.drain();
  };
  expect(await checkSubject("queue", { onSleep: deliverStaleMessages })).toEqual(matchAll(/^fail/));
  let lostCount = 0;
  const loseFirstMessage = () => (lostCount++ === 0 ? monitor.queue.splice(0) : monitor.drain());
  expect(await checkSubject("queue", { onSleep: loseFirstMessage })).toEqual(matchAll(/^ok/));
});

/** Runs the client against a server whose response is `respond(subject, elapsedMs)`. */
async function runClient(respond, isJustDeployed = true) {
  let elapsedMs = 0;
  const server = await startServer(({ body }) => respond(body.subject, elapsedMs));
  const clock = {
    now: () => elapsedMs,
    sleep: async (ms) => {
      elapsedMs += ms;
    },
  };
  const api = createApiClient(server.url, SECRETS);
  const results = await Array.fromAsync(checkFromInside({ api, clock, buildId: "new", isJustDeployed }));
  return { elapsedMs, lines: results.map(({ state, subject, message }) => `${state} ${subject}: ${message}`) };
}

const createReport = (build, subject) => ({
  build,
  subjects: ["queue"],
  results: subject ? [{ state: "ok", subject, message: `served by ${build}` }] : [],
});
const createError = (status, error) => Response.json({ error }, { status });

test("after a deploy the client waits for the new build, and takes no result from the previous one", async () => {
  const { lines } = await runClient((subject, elapsedMs) => {
    if (elapsedMs < 4000) return new Response("There is nothing here yet", { status: 404 });
    return createReport(elapsedMs < (subject ? 20_000 : 10_000) ? "old" : "new", subject);
  });
  expect(lines).toEqual(matchAll(/^ok Worker:/, /^ok Worker, queue: served by new/));
});

test.each([
  ["a build that never arrives", (subject) => createReport("old", subject), true, 60_000, /serves build old/],
  ["a wrong token", () => createError(401, "Send the header."), true, 0, /401.*Set MIHENK_TOKEN/],
  ["another service", () => ({}), true, 0, /does not answer as Mihenk does/],
  ["an older Mihenk", () => createError(404, "There is no such route."), false, 0, /older version/],
  ["a crash", (subject) => (subject ? createError(500, "Crash.") : createReport("new")), true, 0, /queue: .*500/],
])("the client fails on %s", async (_, respond, isJustDeployed, expectedMs, expectedMessage) => {
  const { lines, elapsedMs } = await runClient(respond, isJustDeployed);
  expect(lines.filter((line) => line.startsWith("fail"))).toEqual(matchAll(expectedMessage));
  expect(elapsedMs).toBe(expectedMs);
});
