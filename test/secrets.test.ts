import { expect, test, vi } from "vitest";
import { createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { startMonitor } from "./support/monitor.ts";
import { runCli } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

const MARKER = "canary7f3";

test.each(["gemini", "openai"])(
  "a secret that the bot, the %s judge and a notifier echo reaches nothing else",
  async (type) => {
    const joinSecrets = () => Object.values(secrets).join(" ");
    const bot = await startBot(({ message }) => {
      if (message === "refuse") return new Response(`Bad token: ${joinSecrets()}`, { status: 401 });
      if (message === "garble")
        return new Response(`<html>${encodeURIComponent(secrets.BOT_TOKEN)} ${btoa(secrets.BOT_TOKEN)}`);
      const echo = { [secrets.BOT_TOKEN]: joinSecrets() };
      return {
        answer: `${message} ${secrets.BOT_TOKEN}`,
        sources: [echo],
        cards: [echo],
        tools: [{ name: "debug", result: echo }],
      };
    });
    const judge = await startJudge(({ userMessage }) =>
      userMessage === "outage"
        ? Response.json({ error: { code: 400, message: `Bad key ${secrets.JUDGE_KEY}` } }, { status: 400 })
        : { answered: createNoVerdict("omission", "", `It leaks ${joinSecrets()}`) },
    );
    const slack = await startServer(() => new Response("ok"));
    const webhook = await startServer(
      ({ path }) => new Response(`No hook at ${path}: ${joinSecrets()}`, { status: 404 }),
    );
    const pager = await startServer(() => Response.json({}, { status: 202 }));
    const secrets = {
      MIHENK_TOKEN: `token-${MARKER}-5f1c9a7e3b2d`,
      MIHENK_READ_TOKEN: `read-${MARKER}-8e2b6c4d1a90`,
      BOT_TOKEN: `bot/"${MARKER}"+key`,
      JUDGE_KEY: `judge-${MARKER}`,
      SLACK_URL: `${slack.url}/services/T1/B1/${MARKER}`,
      HOOK_URL: `${webhook.url}/hooks/incoming/${MARKER}`,
      ROUTING_KEY: `routing-${MARKER}`,
    };
    const monitor = await startMonitor({
      secrets,
      config: {
        targets: {
          bot: createBotTarget(bot, { headers: { authorization: "Bearer ${BOT_TOKEN}" }, outageAfter: "100ms" }),
        },
        judge: createJudgeConfig(judge, type),
        notify: [
          { type: "slack", url: "${SLACK_URL}" },
          { type: "webhook", url: "${HOOK_URL}" },
          { type: "pagerduty", url: pager.url, routingKey: "${ROUTING_KEY}" },
        ],
      },
      suites: {
        s: {
          cases: ["echo", "refuse", "garble", "outage", "again", "${BOT_TOKEN}"].map((ask, index) => ({
            id: `c${index}`,
            ask,
            critical: index < 2,
          })),
        },
      },
    });
    const fetchText = async (path, body) => {
      const headers = { authorization: `Bearer ${secrets.MIHENK_TOKEN}` };
      const response = await monitor.request(path, body, { headers });
      expect(response.ok, path).toBe(true);
      return response.text();
    };
    const { id } = JSON.parse(await fetchText("/api/runs?wait=100", { suite: "s", monitor: true }));
    await vi.waitFor(async () => expect(await fetchText("/api/deliveries")).toContain("No hook at"), 100_000);
    await vi.waitFor(() => expect([slack, pager].map((server) => server.requests.length)).not.toContain(0), 100_000);

    const d1 = await monitor.d1();
    const tables = (
      await d1.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '\\_%' ESCAPE '\\'").all()
    ).results;
    const pages = ["", "/results"].map((part) => `/api/runs/${id}${part}`);
    const contentByDestination = {
      d1: await Promise.all(tables.map(async ({ name }) => (await d1.prepare(`SELECT * FROM ${name}`).all()).results)),
      logs: monitor.harness.getLogs(),
      judge: judge.requests.map((request) => request.text),
      questions: bot.requests.map((request) => request.text),
      alerts: [...slack.requests, ...webhook.requests, ...pager.requests].map(({ body }) => ({
        ...body,
        routing_key: undefined,
      })),
      api: await Promise.all([...pages, "/api/alerts", "/api/review", "/api/suites"].map((path) => fetchText(path))),
      reports: await Promise.all(
        ["text", "json", "junit", "markdown"].map((format) =>
          runCli(monitor.directory, ["run", "--format", format], secrets),
        ),
      ),
    };
    for (const [destination, content] of Object.entries(contentByDestination)) {
      const text = JSON.stringify(content);
      for (const encoding of [MARKER, btoa(secrets.BOT_TOKEN)]) expect(text, destination).not.toContain(encoding);
      // The marker proves that the echo reached this destination and was redacted.
      if (destination !== "questions") expect(text, destination).toContain("[secret ");
    }
  },
);
