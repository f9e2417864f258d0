import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { expect, test } from "vitest";
import { executablePath, shouldSkipBrowser } from "./support/chromium.ts";
import { cleanUp } from "./support/cleanup.ts";
import { spawnServer } from "./support/dev.ts";
import { startJudge } from "./support/judge-server.ts";
import { createTempDirectory, runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

const NO_KEYS = { GEMINI_API_KEY: "", OPENAI_API_KEY: "" };
const SCENARIO_OUTPUT =
  /FIRING critical-failed.*FIRING pass-rate-drop.*RESOLVED critical-failed.*RESOLVED pass-rate-drop/s;

/** The shipped project with a short `outageAfter`, so that `target-down` fires without a minute of real waiting. */
function writeDemoConfig() {
  const config = readFileSync("mihenk.yaml", "utf8").replace(/^( +)timeout: .*/m, "$&\n$1outageAfter: 100ms");
  const directory = writeProject({ config });
  cpSync("cases", join(directory, "cases"), { recursive: true });
  return join(directory, "mihenk.yaml");
}

async function expectBrowsableDemo(login, inbox) {
  const browser = await chromium.launch({ executablePath });
  cleanUp(() => browser.close());
  const page = await browser.newPage();
  await page.goto(login);
  await page.getByText("clinic-tr").first().waitFor();
  await page.goto(inbox);
  await page.getByText("Bite on gauze").first().waitFor();
  await page.getByText("Resolved:").first().waitFor();
  await page.getByLabel("down").check();
  await page.getByRole("button", { name: "Apply and run now" }).click();
  await page.getByText("target-down").first().waitFor({ timeout: 150_000 });
}

test("P5: the demo shows both alerts and the recovery, calls no judge without --judge, and stays up", async () => {
  const directory = createTempDirectory();
  const [slack, judge] = [await startServer(() => ({})), await startJudge()];
  const demo = spawnServer(directory, ["demo", "--config", writeDemoConfig()], {
    GEMINI_API_KEY: "judge-key-canary-5521",
    GOOGLE_GEMINI_BASE_URL: judge.url,
    OPENAI_API_KEY: "judge-key-canary-5522",
    OPENAI_BASE_URL: `${judge.url}/v1`,
    SLACK_WEBHOOK_URL: slack.url,
    TMPDIR: directory,
  });
  const [, login, inbox, bot] = await demo.waitForOutput(/Dashboard +(\S+)\n +Inbox +(\S+).*CLINIC_BOT_URL=(\S+) /s);
  expect(demo.output.stdout).toMatch(/The judge is off: --judge.*other-branch/s);
  expect(demo.output.stdout).toMatch(SCENARIO_OUTPUT);

  const args = ["run", "--config", resolve("mihenk.yaml"), "--tag", "booking,follow-up,clinic,handoff"];
  expect(await runCli(directory, args, { CLINIC_BOT_URL: bot })).toMatchObject({ status: 0 });

  if (!shouldSkipBrowser) await expectBrowsableDemo(login, inbox);

  expect(await demo.stop("SIGINT")).toBe(0);
  expect(demo.output.stderr).toBe("");
  expect([...slack.requests, ...judge.requests]).toEqual([]);
  expect(readdirSync(directory).filter((name) => name.includes("mihenk"))).toEqual([]);
});

test.each([
  ["GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL", ""],
  ["OPENAI_API_KEY", "OPENAI_BASE_URL", "/v1"],
])(
  "with --judge and %s the demo uses the judge, states its budget and leaves no case out",
  async (key, baseUrl, path) => {
    const judge = await startJudge();
    const env = { ...NO_KEYS, [key]: "judge-key-canary-5521", [baseUrl]: judge.url + path };
    const { status, stdout, stderr } = await runCli(createTempDirectory(), ["demo", "--once", "--judge"], env);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(stdout).toContain(`your ${key}: at most $3.00 a day`);
    expect(stdout).toMatch(SCENARIO_OUTPUT);
    expect(JSON.stringify(judge.records)).toContain("branch in Ankara");
    // The scenario must fit its budget at about $0.004 a verdict.
    expect(judge.records.length).toBeLessThan(3 / 0.004);
  },
);

test("P5: --judge without a key is a usage error that names the keys", async () => {
  const { status, stdout, stderr } = await runCli(createTempDirectory(), ["demo", "--once", "--judge"], NO_KEYS);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain("--judge needs GEMINI_API_KEY or OPENAI_API_KEY");
});

test("a refused judge key stops the demo with the cause", async () => {
  const judge = await startJudge(() => Response.json({ error: { message: "API key not valid" } }, { status: 401 }));
  const env = { ...NO_KEYS, GEMINI_API_KEY: "judge-key-canary-5521", GOOGLE_GEMINI_BASE_URL: judge.url };
  const { status, stderr } = await runCli(createTempDirectory(), ["demo", "--once", "--judge"], env);
  expect(status).toBe(3);
  expect(stderr).toMatch(/cannot go on.*401.*Without --judge/s);
});

test("the demo never asks a real bot", async () => {
  const bot = await startBot();
  const directory = writeProject({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { s: { cases: [{ id: "hello", ask: "Hello?" }] } },
  });
  const { status, stderr } = await runCli(directory, ["demo", "--config", "mihenk.yaml"], NO_KEYS);
  expect({ status, requests: bot.requests }).toEqual({ status: 2, requests: [] });
  expect(stderr).toContain("not the demo's");
});
