import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findFreePort } from "../src/cli/local/port.ts";
import { createClient } from "./support/client.ts";
import { spawnServer, startDev } from "./support/dev.ts";
import { createTempDirectory, runCli, TOKEN, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

const BOT_KEY = "bot-key-canary-4471";

async function createProject() {
  const bot = await startBot();
  const directory = writeProject({
    config: {
      targets: { bot: createBotTarget(bot, { headers: { "x-key": `\${BOT_KEY}` } }) },
      notify: [{ type: "slack", url: `\${NO_SLACK_YET}` }],
    },
    suites: { s: { schedule: "* * * * *", cases: [{ id: "hello", ask: "Hello?" }] } },
    files: { ".dev.vars": `BOT_KEY=${BOT_KEY}\n` },
  });
  return { bot, directory };
}

const readAllFiles = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("");

test("dev ticks at its start, writes no secret, and after a kill -9 resumes on the same port and data", async () => {
  const { bot, directory } = await createProject();
  const tempDirectory = createTempDirectory();
  const first = await startDev(directory, [], { TMPDIR: tempDirectory });
  await expect
    .poll(async () => (await first.api("/api/runs")).items.at(-1), { timeout: 120_000 })
    .toMatchObject({ status: "done", monitor: true, counts: { pass: 1 } });
  expect(bot.requests[0].headers.get("x-key")).toBe(BOT_KEY);
  await expect.poll(() => first.output.stderr, { timeout: 120_000 }).toMatch(/^\{"event":/m);
  const writtenText =
    readAllFiles(join(directory, ".mihenk")) + readAllFiles(tempDirectory) + JSON.stringify(first.output);
  expect([BOT_KEY, TOKEN].filter((secret) => writtenText.includes(secret))).toEqual([]);
  // Wrangler's own explorer would serve the database without the token.
  expect((await fetch(`${first.url}/cdn-cgi/local/explorer/api/d1/database`)).ok).toBe(false);
  await first.stop("SIGKILL");

  const second = await startDev(directory, ["--no-cron", "--port", new URL(first.url).port], { TMPDIR: tempDirectory });
  expect((await second.api("/api/runs")).items.at(-1)).toMatchObject({ status: "done", counts: { pass: 1 } });
  expect(await second.stop("SIGINT")).toBe(0);
  await expect(fetch(second.url)).rejects.toThrow();
  expect(readdirSync(tempDirectory).filter((name) => name.startsWith("mihenk"))).toEqual([]);
});

test("dev makes a token where none is set, only warns of a notifier's secret, and starts nothing with --no-cron", async () => {
  const { bot, directory } = await createProject();
  const dev = await startDev(directory, ["--no-cron"], { MIHENK_TOKEN: "" });
  const [, token] = await dev.waitForOutput(/Token +(\S+)/);
  expect(await dev.api("/api/runs", undefined, { headers: { authorization: `Bearer ${token}` } })).toMatchObject({
    items: [],
  });
  expect((await dev.request("/api/runs")).status).toBe(401);
  expect(bot.requests).toEqual([]);
  expect(dev.output.stderr).toContain("Not set: NO_SLACK_YET");
});

test("two instances run side by side, but not on the same data", async () => {
  const { directory } = await createProject();
  const instances = await Promise.all([startDev(directory), startDev(directory, ["--data", "other"])]);
  expect(await runCli(directory, ["dev", "--port", "0"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Another "mihenk dev" is using'),
  });
  for (const dev of instances) expect((await dev.request("/api/runs")).status).toBe(200);
});

test("dev names a busy port, a weak token and a missing secret", async () => {
  const { bot, directory } = await createProject();
  const { port } = new URL(bot.url);
  const results = await Promise.all([
    runCli(directory, ["dev", "--port", port]),
    runCli(directory, ["dev", "--port", "0"], { MIHENK_TOKEN: "short" }),
    runCli(directory, ["dev", "--port", "0"], { BOT_KEY: "" }),
  ]);
  expect(results).toMatchObject([
    { status: 2, stderr: expect.stringContaining(`Port ${port} is in use`) },
    { status: 2, stderr: expect.stringMatching(/MIHENK_TOKEN.*16/) },
    { status: 2, stderr: expect.stringContaining("Not set: BOT_KEY") },
  ]);
});

test("dev reloads an edit, keeps its data and a trial in progress, and keeps the last good project on an error", async () => {
  const { bot, directory } = await createProject();
  const dev = await startDev(directory, ["--no-cron"]);
  const listCaseIds = async () => (await dev.api("/api/suites/s/cases")).items.map(({ id }) => id);
  const reply = Promise.withResolvers();
  bot.answer = () => reply.promise;
  const openRun = await dev.api("/api/runs", { suite: "s" });
  await expect.poll(() => bot.requests.length, { timeout: 120_000 }).toBe(1);

  writeFileSync(join(directory, "cases/s.yaml"), "cases: [{ id: edited, ask: Edited? }]");
  writeFileSync(join(directory, ".dev.vars"), "BOT_KEY=rotated-key-canary-5582\n");
  expect(await listCaseIds()).toEqual(["edited"]);
  reply.resolve("OK");
  expect(await dev.api(`/api/runs/${openRun.id}?wait=200`)).toMatchObject({ status: "done", counts: { pass: 1 } });
  await dev.api("/api/runs?wait=200", { suite: "s", inline: [{ ask: "Inline?" }] });
  expect(bot.requests.map(({ body, headers }) => [body.message, headers.get("x-key")])).toEqual([
    ["Hello?", BOT_KEY],
    ["Inline?", "rotated-key-canary-5582"],
  ]);

  writeFileSync(join(directory, "cases/s.yaml"), "cases: [{ id: broken, aks: Edited? }]");
  await expect.poll(() => dev.output.stderr, { timeout: 120_000 }).toMatch(/s\.yaml:1: aks.*Not reloaded/s);
  expect(await listCaseIds()).toEqual(["edited"]);
  writeFileSync(join(directory, "cases/s.yaml"), "cases: [{ id: fixed, ask: Edited? }]");
  expect(await listCaseIds()).toEqual(["fixed"]);
});

test("a request that arrives before the migrations are applied waits for them", async () => {
  const { directory } = await createProject();
  const port = await findFreePort(0);
  spawnServer(directory, ["dev", "--no-cron", "--port", String(port)]);
  const { request } = createClient((path, init) => fetch(`http://127.0.0.1:${port}${path}`, init));
  // The connection is refused until the port opens.
  const response = await vi.waitFor(() => request("/api/runs"), { timeout: 120_000, interval: 5 });
  expect(response.status).toBe(200);
});
