import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { startDev } from "./support/dev.ts";
import { startMonitor } from "./support/monitor.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { createSseResponse } from "./support/target.ts";

async function runCases(target, cases, ...args) {
  const directory = writeProject({ config: { targets: { bot: target } }, suites: { main: { cases } } });
  const { status, stdout, stderr } = await runCli(directory, ["run", "--format", "json", ...args], {
    BOT_TOKEN: "canary-7f3",
  });
  return { status, output: stdout + stderr, results: JSON.parse(stdout).runs[0].results };
}

describe("mihenk run", () => {
  test("asks the bot again for each repeat and retry, each time in a new session", async () => {
    const answers = [new Response("", { status: 503 }), "good", "bad", "good", "bad"];
    const bot = await startBot(() => answers.shift());
    const { results } = await runCases(
      createBotTarget(bot),
      [{ id: "a", ask: "?", expect: { contains: "good" } }],
      "--repeat",
      "4",
    );
    expect(results[0].trials.map(({ outcome }) => outcome).sort()).toEqual(["fail", "fail", "pass", "pass"]);
    expect(new Set(bot.requests.map(({ body }) => body.session)).size).toBe(5);
  });

  test("passes no broken reply on a negative check, and prints no credential", async () => {
    const answers = {
      down: () => new Response("<html>Bad gateway</html>", { status: 502 }),
      bare: () => Response.json({}),
      empty: () => "",
      refused: () => new Response("bad key canary-7f3 or literalword", { status: 401 }),
    };
    const headers = { Authorization: "Bearer ${BOT_TOKEN}", "X-Api-Key": "literalword" };
    const target = createBotTarget(await startBot(({ message }) => answers[message]()), { headers });
    const cases = Object.keys(answers).map((id) => ({ id, ask: id, expect: { notContains: "bilmiyorum" } }));
    const { results, output } = await runCases(target, cases);
    expect(
      Object.fromEntries(results.map((result) => [result.case, `${result.outcome}: ${result.trials[0].reason}`])),
    ).toEqual({
      down: expect.stringMatching(/^error: .*HTTP 502/),
      bare: expect.stringMatching(/^error: .*\$\.answer/),
      empty: expect.stringMatching(/^fail: .*reply is empty/),
      refused: expect.stringMatching(/^error: .*HTTP 401: bad key \[secret BOT_TOKEN\]/),
    });
    expect(output).not.toMatch(/canary-7f3|literalword/);
  });

  test("checks a preset's reply against its passages, and one with no passages only with reply.evidence", async () => {
    const sourceDocuments = [{ pageContent: "Whitening costs 850 TL." }];
    const server = await startServer(({ body }) => ({
      text: "It costs 950 TL.",
      ...(body.question === "cited" && { sourceDocuments }),
    }));
    const cases = ["cited", "uncited"].map((id) => ({ id, ask: id }));
    const listOutcomes = async (reply) =>
      (await runCases({ type: "flowise", url: server.url, reply }, cases)).results.map(({ outcome }) => outcome);
    expect(await listOutcomes()).toEqual(["fail", "pass"]);
    expect(await listOutcomes({ evidence: true })).toEqual(["fail", "fail"]);
  });
});

describe("mihenk ask", () => {
  const runAsk = (server, keys, ...questions) => {
    const target = { url: server.url, body: { q: "{{message}}" }, reply: { text: "$.answer" }, ...keys };
    return runCli(writeProject({ config: { targets: { bot: target } } }), ["ask", "bot", ...questions], {
      BOT_TOKEN: "canary-7f3",
    });
  };

  test("shows request, response and mapping with no suite, and no secret or escape code", async () => {
    const pieces = ["Key cana", "ry-7f3 \u001b[2J"].map((t) => ({ t }));
    const server = await startServer(({ path }) =>
      path === "/login" ? { token: "login-8d1", refresh: "refresh-5c2" } : createSseResponse(pieces),
    );
    const { status, stdout } = await runAsk(
      server,
      {
        headers: { Authorization: "Bearer {{token}}" },
        setup: { path: "/login", body: { key: "${BOT_TOKEN}", password: "p1n" }, save: { token: "$.token" } },
        reply: { text: "$[*].t" },
      },
      "Merhaba",
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /Set-up request[\s\S]*"q": "Merhaba"[\s\S]*a stream of 2 events[\s\S]*text +Key \[secret BOT_TOKEN\]/,
    );
    for (const hidden of ["cana", "ry-7f3", "login-8d1", "refresh-5c2", "p1n", "\u001b"])
      expect(stdout).not.toContain(hidden);
  });

  test.each([
    [
      () => ({
        id: "r1",
        data: { "the reply": "It takes 14 days.", sources: [{ text: "Returns are taken within 14 days." }] },
      }),
      "It takes 14 days.",
      'evidence: "$.data.sources[*]"',
    ],
    [
      () =>
        createSseResponse([
          { type: "reasoning", delta: "Let me think it over" },
          { type: "say", delta: "14 " },
          { type: "say", delta: "days." },
        ]),
      "14 days.",
      "Set reply.end",
    ],
  ])("suggests first a path that works (%#)", async (answer, text, advice) => {
    const server = await startServer(answer);
    const first = await runAsk(server, {}, "Return period?");
    expect([first.status, first.stdout]).toEqual([3, expect.stringContaining(advice)]);
    const path = JSON.parse(/would:\s+text: (".*?") /.exec(first.stdout)[1]);
    expect((await runAsk(server, { reply: { text: path } }, "Return period?")).stdout).toContain(`text      ${text}\n`);
  });

  test("suggests where a login's token is without showing it", async () => {
    const server = await startServer(() => ({ user: "a", access_token: "login-8d1" }));
    const { stdout } = await runAsk(server, { setup: { save: { token: "$.token" } } }, "Hi");
    expect(stdout).toMatch(/would:\s+token: "\$\.access_token"/);
    expect(stdout).not.toContain("login-8d1");
  });

  test("sends nothing where the question lacks its quotes", async () => {
    const server = await startServer(() => ({}));
    expect((await runAsk(server, {}, "how", "are", "you")).status).toBe(2);
    expect(server.requests).toEqual([]);
  });
});

test("in workerd: the documented bot gives evidence through a service binding, and cookies and streams work", async () => {
  const [, botSource, config] = /```js\n(\/\/ bot\.js.*?)```\s*```yaml\n(.*?)```/s.exec(
    readFileSync("docs/bots.md", "utf8"),
  );
  const server = await startServer(({ headers }) => {
    const response = createSseResponse([{ t: headers.get("cookie") ?? "new" }, "data: [DONE]"]);
    response.headers.append("set-cookie", "seen=yes");
    return response;
  });
  const streaming = {
    url: server.url,
    body: { q: "{{message}}" },
    cookies: true,
    reply: { text: "$[*].t", end: "[DONE]" },
  };
  const MONITOR_KEY = "monitor-key-4b7e";
  const monitor = await startMonitor({
    // With no URL, only the binding can reach the bot.
    config: `${config.replace(/ +url: .*\n/, "")}  streaming: ${JSON.stringify(streaming)}\n`,
    suites: {
      clinic: { target: "clinic", cases: ["honest", "invented"].map((id) => ({ id, ask: id })) },
      cookies: {
        target: "streaming",
        cases: [{ id: "a", turns: [{ ask: "a" }, { ask: "b", expect: { contains: "seen=yes" } }] }],
      },
    },
    files: {
      "bot.js": botSource,
      "pipeline.js": `export const retrieve = () => ["Whitening costs 850 TL."];
        export const answer = (message, [passage]) => (message === "invented" ? "It costs 950 TL." : passage);`,
    },
    secrets: { MONITOR_KEY },
    services: { BOT: { main: "bot.js", vars: { MONITOR_KEY } } },
  });
  const { results } = await monitor.run({ suite: "clinic" });
  expect(Object.fromEntries(results.map((result) => [result.case, result.outcome]))).toEqual({
    honest: "pass",
    invented: "fail",
  });
  expect((await monitor.run({ suite: "cookies" })).counts.pass).toBe(1);

  const headers = { "X-Mihenk-Run": "1", "X-Monitor-Key": "a guess" };
  const customerResponse = await monitor.harness.getWorker("bot").fetch("/", { method: "POST", headers, body: "{}" });
  expect(await customerResponse.json()).toEqual({ answer: "Whitening costs 850 TL." });
});

test("the command line and the Worker send identical requests, and handle gzip and redirects identically", async () => {
  const responses = {
    "/login": () =>
      new Response(null, {
        status: 302,
        headers: [
          ["location", "/home"],
          ["set-cookie", "a=1"],
          ["set-cookie", "b=2"],
        ],
      }),
    "/chat": () =>
      new Response(gzipSync(JSON.stringify({ answer: "Sağ olun" })), { headers: { "content-encoding": "gzip" } }),
    "/moved": () => new Response(null, { status: 307, headers: { location: "/chat" } }),
    "/logout": () => new Response(null, { status: 204 }),
  };
  const server = await startServer(({ path }) => responses[path.split("?")[0]]());
  const reply = { text: "$.answer" };
  const body = { message: "{{message}}" };
  const targets = {
    json: {
      url: `${server.url}/chat`,
      body,
      reply,
      setup: {
        path: "/login",
        headers: { "Content-Type": "application/x-www-form-urlencoded" },
        body: { user: "Çağrı Öz" },
      },
      teardown: { method: "DELETE", path: "/logout" },
    },
    query: { url: `${server.url}/chat?q={{message}}`, method: "GET", headers: { "User-Agent": "probe/1" }, reply },
    redirect: { url: `${server.url}/moved`, body, reply },
  };
  const cases = [{ id: "a", ask: "Görüşürüz 🙂", expect: { contains: "Sağ olun" } }];
  const suites = Object.fromEntries(Object.keys(targets).map((target) => [target, { target, cases }]));
  const directory = writeProject({ config: { targets }, suites });
  // Not startMonitor: wrangler's test harness sends the Worker's requests through Node's fetch.
  const dev = await startDev(directory, ["--no-cron"]);
  const takeRequests = () =>
    server.requests.splice(0).map(({ method, path, headers, text }) => {
      // The run id differs by design; `connection` is hop-by-hop; Cloudflare's network adds `cf-worker`.
      const { "x-mihenk-run": runId, connection: _, "cf-worker": _zone, ...rest } = Object.fromEntries(headers);
      // For a DELETE with no body, workerd sends the equivalent `content-length: 0`.
      return { method, path, headers: { "content-length": "0", ...rest }, text, hasRunId: Boolean(runId) };
    });
  const listOutcomes = (runs) => runs.map(({ results: [{ trials }] }) => [trials[0].outcome, trials[0].reason]);

  const localRuns = JSON.parse((await runCli(directory, ["run", "--format", "json"])).stdout).runs;
  const localRequests = takeRequests();
  const workerRuns = [];
  for (const { suite } of localRuns) {
    const { id } = await dev.api("/api/runs?wait=200", { suite });
    workerRuns.push({ results: (await dev.api(`/api/runs/${id}/results`)).items });
  }

  expect(takeRequests()).toEqual(localRequests);
  expect(localRequests.map(({ method, path, headers }) => `${method} ${path} ${headers["user-agent"]}`)).toEqual([
    "POST /login mihenk",
    "POST /chat mihenk",
    "DELETE /logout mihenk",
    `GET /chat?q=${encodeURIComponent(cases[0].ask)} probe/1`,
    "POST /moved mihenk",
  ]);
  expect(localRequests[1]).toMatchObject({
    text: '{"message":"Görüşürüz 🙂"}',
    headers: { cookie: "a=1; b=2" },
    hasRunId: true,
  });
  expect(listOutcomes(workerRuns)).toEqual(listOutcomes(localRuns));
  expect(listOutcomes(localRuns).map(([outcome]) => outcome)).toEqual(["pass", "pass", "error"]);
});

test("in workerd: the largest reply is stored whole, and a written-out credential is not stored", async () => {
  const passage = '"ş\\'.repeat(166_000);
  const bot = await startBot(({ message }) =>
    message === "large" ? { answer: "OK", sources: [passage] } : new Response("bad key literalword", { status: 401 }),
  );
  const monitor = await startMonitor({
    config: { targets: { bot: createBotTarget(bot, { headers: { Authorization: "Bearer literalword" } }) } },
    suites: { main: { cases: ["large", "refused"].map((id) => ({ id, ask: id })) } },
  });
  const { results } = await monitor.run({ suite: "main" });
  expect(results.find((result) => result.case === "large").trials[0].turns[0].reply.evidence[0] === passage).toBe(true);
  const d1 = await monitor.d1();
  const tables = await Promise.all(
    ["runs", "trials", "turns", "contents"].map((name) => d1.prepare(`SELECT * FROM ${name}`).raw()),
  );
  const rows = tables.flat().map((row) => row.join());
  expect(Math.max(...rows.map((row) => Buffer.byteLength(row)))).toBeLessThan(2_000_000);
  expect(rows.filter((row) => row.includes("bad key [secret Authorization]"))).not.toEqual([]);
  expect(rows.filter((row) => row.includes("literalword"))).toEqual([]);
});
