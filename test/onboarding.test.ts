// The first commands that a user runs in a new project.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { renderProjectFiles, STARTERS } from "../src/cli/init/templates.ts";
import { createTempDirectory, runCli, spawnCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { CONFIG, getLoadError } from "./support/suites.ts";

const createSseResponse = (...events) =>
  new Response(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")}data: [DONE]\n\n`);
const generateCases = (count) => Array.from({ length: count }, (_, index) => ({ id: `c${index}`, ask: `q${index}` }));

const WIRE_FORMATS = {
  http: ["/chat", (answer) => ({ answer })],
  openai: ["/v1/chat/completions", (content) => ({ choices: [{ message: { content } }] })],
  "ai-sdk": [
    "/api/chat",
    (delta) => createSseResponse({ type: "text-start", id: "a" }, { type: "text-delta", id: "a", delta }),
  ],
  dify: ["/v1/chat-messages", (answer) => ({ event: "message", answer, conversation_id: "c1" })],
  rasa: ["/webhooks/rest/webhook", (text) => [{ text }]],
  flowise: ["/api/v1/prediction/FLOW_ID", (text) => ({ text })],
  n8n: ["/webhook/TRIGGER_ID/chat", (output) => ({ output })],
  langgraph: ["/threads/t1/runs/wait", (content) => ({ messages: [{ type: "human" }, { type: "ai", content }] })],
};

test.each(Object.keys(STARTERS))("init's project for %s passes lint and a run", async (type) => {
  const [endpoint, formatReply] = WIRE_FORMATS[type];
  const server = await startServer(({ path, text }) => {
    if (path === "/threads") return { thread_id: "t1" };
    if (path !== endpoint) return new Response(null, { status: 404 });
    return formatReply(text.includes("weekend") ? "We are closed." : "Monday to Friday, 9 to 6.");
  });
  const directory = createTempDirectory();
  const url = STARTERS[type].url.replace(/^https:\/\/[^/]+/, server.url);
  await runCli(directory, ["init", "--yes", "--type", type, "--url", url]);
  const results = await Promise.all([
    runCli(directory, ["lint"]),
    runCli(directory, ["run"], { BOT_TOKEN: "canary-7f3" }),
  ]);
  expect(results).toMatchObject([{ status: 0 }, { status: 0 }]);
});

test.each(["gemini", "openai"])("init's Turkish project with a key and a %s judge passes lint", async (judge) => {
  const answers = { type: "openai", url: "${BOT_URL}", model: "shop", needsKey: true, language: "tr", timezone: "UTC" };
  const { "mihenk.yaml": config, ...files } = renderProjectFiles(
    { ...answers, name: "shop", judge },
    "mihenk.yaml",
    "t",
  );
  expect((await runCli(writeProject({ config, files }), ["lint"])).status).toBe(0);
  expect(files[".dev.vars"]).toContain(`BOT_URL=\nBOT_TOKEN=\n${judge.toUpperCase()}_API_KEY=\n`);
});

test("ask and doctor work before there is a suite, and ask needs no name for the only target", async () => {
  const bot = await startBot(({ message }) => `You said ${message}`);
  const directory = writeProject({ config: { targets: { bot: createBotTarget(bot) } } });
  expect((await runCli(directory, ["ask", "Any lamps?"])).stdout).toContain("You said Any lamps?");
  expect(await runCli(directory, ["ask", "bot"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("question"),
  });
  expect((await runCli(directory, ["doctor"])).stdout).toMatch(/ok +target bot/);
});

test("ask suggests a stream's text, evidence and end", async () => {
  const bot = await startBot(() =>
    createSseResponse({ type: "token", text: "In 14 days." }, { type: "sources", items: ["14 days"] }),
  );
  const directory = writeProject({
    config: { targets: { bot: createBotTarget(bot, { reply: { text: "$.answer" } }) } },
  });
  const [, advice] = (await runCli(directory, ["ask", "Returns?"])).stdout.split("Suggestions");
  expect(advice).toContain(`text: "$[?@.type=='token'].text"`);
  expect(advice).toContain(`evidence: "$[?@.type=='sources'].items[*]"`);
  expect(advice).toContain('end: "[DONE]"');
  expect(advice).not.toContain('].type"');
});

test("a suite can be named by its file, a shared error is printed once, and the last line covers every suite", async () => {
  const bot = await startBot(({ message }) => (message === "hi" ? "Hello" : new Response("No.", { status: 401 })));
  const suites = { locked: { cases: generateCases(10) }, open: { cases: [{ id: "hi", ask: "hi" }] } };
  const directory = writeProject({ config: { targets: { bot: createBotTarget(bot) } }, suites });
  const { stdout, status } = await runCli(directory, ["run", "cases/locked.yaml", "open"]);
  expect(status).toBe(3);
  expect(stdout.match(/^ERROR.*\n.*/gm)).toEqual([
    "ERROR c0, c1, c2 and 7 more\n      target    The target answered HTTP 401: No. Check the target's key or headers.",
  ]);
  expect(stdout).toMatch(/1 of 2 suites have failures or errors: locked\n$/);
});

test("Ctrl-C tears down the open trial, asks no more and keeps what finished", async () => {
  const pendingReply = Promise.withResolvers();
  const bot = await startBot((body) => (body?.message === "q1" ? pendingReply.promise : "OK"));
  const teardown = { method: "DELETE", path: "/sessions/{{session}}" };
  const config = { targets: { bot: createBotTarget(bot, { concurrency: 1, teardown }) } };
  const directory = writeProject({ config, suites: { main: { cases: generateCases(6) } } });
  const { child, output } = spawnCli(directory, ["run", "--format", "json"]);
  await vi.waitUntil(() => bot.requests.length === 3, 120_000);
  child.kill("SIGINT");
  await vi.waitUntil(() => output.stderr.includes("Stopping"), 120_000);
  pendingReply.resolve("OK");
  expect(await once(child, "close")).toEqual([130, null]);
  expect(bot.requests.map(({ method }) => method)).toEqual(["POST", "DELETE", "POST", "DELETE"]);
  expect(JSON.parse(output.stdout).runs).toMatchObject([
    { status: "cancelled", counts: { planned: 6, pass: 2, error: 4 } },
  ]);
});

test.each([
  ["    headers: { Authorization: Bearer ${BOT_TOKEN} }", "put a secret in quotes"],
  ["    setup: { save: { id: $.ids[0] } }", "put a path in quotes"],
  ["    headers: { Authorization: Bearer $BOT_TOKEN }", "A secret is written ${BOT_TOKEN}"],
])("a target with %j reports: %s", async (line, remedy) => {
  expect(await getLoadError("cases: [{ id: a, ask: a }]", CONFIG + line)).toContain(remedy);
});

test("a conversation is refused where the bot could not know its earlier turns", async () => {
  const suite = "cases: [{ id: a, turns: [{ ask: a }, { ask: b }] }]";
  const statelessConfig = CONFIG.replace(', history: "{{history}}"', "");
  expect(await getLoadError(suite, statelessConfig)).toContain("cases/main.yaml:1: turns: the target");
  expect(await getLoadError(suite, `${statelessConfig}    cookies: true`)).toBe("loaded");
});

test("a closed pipe does not change the exit status, and a config in the parent directory is suggested", async () => {
  const config = { targets: { bot: createBotTarget(await startBot()) } };
  const directory = writeProject({ config, suites: { main: { cases: generateCases(1) } } });
  const { child } = spawnCli(directory, ["run"]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect(await once(child, "close")).toEqual([0, null]);
  expect((await runCli(join(directory, "cases"), ["run"])).stderr).toContain("--config ../mihenk.yaml");
});

test("deploy names the addresses that are left over from dev", async () => {
  const directory = createTempDirectory();
  await runCli(directory, ["init", "--yes", "--url", "http://localhost:3000/chat"]);
  const secrets = join(directory, ".dev.vars");
  writeFileSync(secrets, readFileSync(secrets, "utf8").replace("URL=", "URL=http://127.0.0.1:3000/slack"));
  const { stderr } = await runCli(directory, ["deploy", "--dry-run"]);
  expect(stderr).toContain("targets.bot.url is an address on this machine");
  expect(stderr).toContain("SLACK_WEBHOOK_URL is an address on this machine");
});
