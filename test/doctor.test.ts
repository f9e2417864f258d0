import { expect, test } from "vitest";
import { createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { startMonitor } from "./support/monitor.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

async function setUp() {
  const [bot, judge] = [
    await startBot(),
    await startJudge(() => ({ grounded: createNoVerdict("invented-detail", "$9") })),
  ];
  const slack = await startServer(() => new Response("ok"));
  const cases = [
    { id: "books", ask: "Book me in", expect: { tools: "book" } },
    { id: "hours", ask: "When are you open?" },
  ];
  const config = {
    targets: { bot: createBotTarget(bot) },
    judge: createJudgeConfig(judge),
    notify: [{ type: "slack", url: "${SLACK_URL}" }],
  };
  const secrets = { SLACK_URL: `${slack.url}/services/T1/B1/canary-path` };
  return { bot, judge, slack, secrets, files: { config, suites: { s: { schedule: "0 0 1 1 *", cases } } } };
}

test("a healthy set-up passes with a question free of side effects, pages nobody, and warns of a missing heartbeat", async () => {
  const { bot, slack, secrets, files } = await setUp();
  const directory = writeProject(files);
  const { status, stdout } = await runCli(directory, ["doctor"], secrets);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ok +target bot.*\nok +judge.*\nok +notifier.*\nwarn +heartbeat: .*Set heartbeat:/);
  expect(bot.requests.map(({ body }) => body.message)).toEqual(["When are you open?"]);
  expect(slack.requests).toEqual([]);
  expect((await runCli(directory, ["doctor", "--send"], secrets)).stdout).toContain("accepted a test message");
  expect(slack.requests).toHaveLength(1);
});

test("each part that fails is named with its remedy", async () => {
  const { bot, judge, slack, secrets, files } = await setUp();
  bot.answer = () => Response.json({ reply: "Hi" });
  judge.decide = () => Response.json({ error: { code: 403, message: "API key not valid" } }, { status: 403 });
  slack.handler = ({ path }) => new Response(`no_service ${path}`, { status: 404 });
  const { status, stdout } = await runCli(writeProject(files), ["doctor", "--send"], secrets);
  expect(status).toBe(1);
  expect(stdout).toMatch(/fail +target bot: .*\$\.answer.*mihenk ask bot/);
  expect(stdout).toMatch(/fail +judge: .*Check its key/);
  expect(stdout).toMatch(/fail +notifier.*no_service.*Check its URL/);
  expect(stdout).not.toContain("canary-path");
  expect((await runCli(writeProject(files), ["doctor"])).stdout).toMatch(/fail +notifier.*SLACK_URL is not set/);
});

test("a deployed Worker is checked for its token, its ticks and its own notifiers", async () => {
  const { slack, secrets, files } = await setUp();
  const monitor = await startMonitor({ ...files, secrets });
  const runDoctor = (env, ...args) =>
    runCli(monitor.directory, ["doctor", "--remote", monitor.url, ...args], { ...secrets, ...env });
  expect((await runDoctor({ MIHENK_TOKEN: "another-token-8c1d77e0" })).stdout).toMatch(/fail +Worker: .*401/);
  expect((await runDoctor({})).stdout).toMatch(/fail +Worker: Ticks or due runs have stopped/);
  await monitor.tick();
  expect(await runDoctor({}, "--send")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/ok +Worker: .*accepted a test/),
  });
  expect(slack.requests).toHaveLength(1);
});

test("with --remote the Worker makes the calls with its own secrets, and a stale build is a warning", async () => {
  const { bot, judge, secrets, files } = await setUp();
  files.config.targets.bot.headers = { authorization: "Bearer ${BOT_KEY}" };
  const monitor = await startMonitor({ ...files, secrets: { ...secrets, BOT_KEY: "worker-key-canary" } });
  await monitor.tick();
  const runDoctor = (directory) => runCli(directory, ["doctor", "--remote", monitor.url], { JUDGE_KEY: "" });
  expect(await runDoctor(monitor.directory)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/ok +Worker: .*build.*ok +Worker, target bot.*ok +Worker, judge/s),
  });
  expect(bot.requests.map(({ headers }) => headers.get("authorization"))).toEqual(["Bearer worker-key-canary"]);
  expect(judge.requests).toHaveLength(1);

  await (await monitor.d1()).prepare("DELETE FROM d1_migrations WHERE name = '0007_run_labels.sql'").run();
  files.suites.s.cases[1].ask = "Are you open today?";
  expect(await runDoctor(writeProject(files))).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/warn +Worker: .*differ.*\nfail +Worker, migrations: .*lacks 0007_run_labels.sql/),
  });
});
