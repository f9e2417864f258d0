import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cleanUp } from "./support/cleanup.ts";
import { startCloudflare } from "./support/cloudflare-api.ts";
import { startMonitor } from "./support/monitor.ts";
import { createTempDirectory, runCli } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { WRANGLER_ENV } from "./support/wrangler-env.ts";

const SLACK = { SLACK_WEBHOOK_URL: "https://hooks.slack.example/services/first" };
const readText = (directory, name) => readFileSync(join(directory, name), "utf8");
const replaceInFile = (directory, name, pattern, text) =>
  writeFileSync(join(directory, name), readText(directory, name).replace(pattern, text));

async function createProject() {
  const directory = createTempDirectory();
  expect((await runCli(directory, ["init", "--yes"])).status).toBe(0);
  return directory;
}

test("init writes a project whose secrets and local data stay out of git", async () => {
  const directory = await createProject();
  expect((await runCli(directory, ["build"])).status).toBe(0);
  execFileSync("git", ["init", "-q"], { cwd: directory });
  const untracked = execFileSync("git", ["ls-files", "--others", "--exclude-standard"], {
    cwd: directory,
    encoding: "utf8",
  });
  expect(untracked.trim().split("\n")).toEqual([".gitignore", "cases/main.yaml", "mihenk.yaml", "wrangler.toml"]);
  expect(readText(directory, ".dev.vars")).toMatch(/^MIHENK_TOKEN=\S{32}$/m);
});

test("init names draft as a next step only if the project has no suite", async () => {
  const directory = createTempDirectory();
  expect((await runCli(directory, ["init", "--yes"])).stdout).toContain("npx mihenk draft");
  expect((await runCli(directory, ["init", "--yes"])).stdout).not.toContain("npx mihenk draft");
});

test("init overwrites nothing, and only adds to ignore rules that are there", async () => {
  const directory = createTempDirectory();
  const existingFiles = { "mihenk.yaml": "# mine", "wrangler.toml": "# mine", ".dev.vars": "A=1" };
  for (const [name, text] of Object.entries({ ...existingFiles, ".gitignore": "dist" }))
    writeFileSync(join(directory, name), text);
  await runCli(directory, ["init", "--yes"]);
  for (const [name, text] of Object.entries(existingFiles)) expect(readText(directory, name)).toBe(text);
  expect(readText(directory, ".gitignore")).toMatch(/^dist\n[\s\S]*\.dev\.vars/);
});

test("init without a terminal asks for --yes", async () => {
  const directory = createTempDirectory();
  expect(await runCli(directory, ["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(readdirSync(directory)).toEqual([]);
});

test("a first deploy creates the database in its jurisdiction; it and an upgrade both migrate before the code goes live, and keep deployed secrets", async () => {
  const [directory, cloud] = [await createProject(), await startCloudflare()];
  replaceInFile(directory, "wrangler.toml", 'binding = "DB"', 'binding = "DB"\njurisdiction = "eu"');
  const first = await runCli(directory, ["deploy", "--no-check"], { ...cloud.env, ...SLACK });
  expect(first).toMatchObject({ status: 0 });
  expect(first.stderr).toMatch(/not checked.*doctor --remote https:\/\/[\w-]+\.team\.workers\.dev"/);
  expect(cloud.databases).toMatchObject([{ jurisdiction: "eu" }]);
  const migrations = readdirSync("migrations").map(() => "migrate");
  expect(cloud.events.splice(0)).toEqual(["create database", ...migrations, "create queue", "deploy"]);
  expect(cloud.secrets).toEqual({ ...SLACK, MIHENK_TOKEN: expect.any(String) });
  expect(cloud.bindings).toContainEqual(expect.objectContaining({ name: "DB", database_id: cloud.databases[0].uuid }));
  expect(cloud.crons).toEqual([{ cron: "* * * * *" }]);
  expect(cloud.consumer.settings).toMatchObject({ batch_size: 1, max_wait_time_ms: 0 });
  expect(first.stdout + first.stderr).not.toContain("services/first");

  // As if the first deploy had been of a version without the last migration.
  const names = readdirSync("migrations").sort();
  cloud.db.close();
  cloud.db.open();
  cloud.db.exec("CREATE TABLE d1_migrations (id INTEGER PRIMARY KEY, name TEXT, applied_at TIMESTAMP)");
  for (const name of names.slice(0, -1))
    cloud.db.exec(`${readText("migrations", name)}; INSERT INTO d1_migrations (name) VALUES ('${name}')`);
  // With no schedule the config cannot alert, which --allow-mute accepts.
  replaceInFile(directory, "cases/main.yaml", /^probe.*\nschedule.*/m, "");
  const upgradeEnv = { ...cloud.env, SLACK_WEBHOOK_URL: "https://only.for/testing" };
  const upgrade = await runCli(directory, ["deploy", "--allow-mute", "--no-check"], upgradeEnv);
  expect(upgrade.status, upgrade.stderr).toBe(0);
  expect(cloud.events).toEqual(["migrate", "deploy"]);
  expect(cloud.secrets).toMatchObject(SLACK);
});

test("deploy refuses missing secrets, an IP address and a config that cannot alert, before it changes anything", async () => {
  const [directory, cloud] = [await createProject(), await startCloudflare()];
  const getDeployError = async (env) => {
    const { status, stderr } = await runCli(directory, ["deploy", "--no-check"], { ...cloud.env, ...env });
    expect(status).toBe(2);
    return stderr;
  };
  expect(await getDeployError({ MIHENK_TOKEN: "short" })).toMatch(
    /MIHENK_TOKEN is shorter[\s\S]*Missing secrets: SLACK_WEBHOOK_URL/,
  );
  replaceInFile(directory, "mihenk.yaml", "https://bot.example", "http://203.0.113.7:8080");
  expect(await getDeployError(SLACK)).toMatch(/^targets.bot.url is an IP address.*DNS name/);
  replaceInFile(directory, "mihenk.yaml", /^notify:[\s\S]*/m, "");
  expect(await getDeployError()).toMatch(/no notifier[\s\S]*--allow-mute/);
  replaceInFile(directory, "cases/main.yaml", /^probe.*\nschedule.*/m, "");
  expect(await getDeployError()).toContain("No suite has a schedule");
  expect(cloud.events).toEqual([]);
});

test("deploy requires MIHENK_TOKEN, locally or on the Worker", async () => {
  const [directory, cloud] = [await createProject(), await startCloudflare()];
  const result = await runCli(directory, ["deploy", "--allow-mute", "--no-check"], {
    ...cloud.env,
    ...SLACK,
    MIHENK_TOKEN: " ",
  });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("Missing secrets: MIHENK_TOKEN") });
  expect(cloud.events).toEqual([]);
});

test("deploy ends with the Worker's check of itself, and fails with the remedy if that fails", async () => {
  const [bot, cloud] = [await startBot(), await startCloudflare()];
  // The stand-in runs no code, so a local workerd serves the same project, with its own value of BOT_URL.
  const monitor = await startMonitor({
    config: { targets: { bot: createBotTarget({ url: "${BOT_URL}" }) }, publicUrl: "${PUBLIC_URL}" },
    suites: { s: { cases: [{ id: "hours", ask: "When are you open?" }] } },
    files: { "wrangler.toml": readText(await createProject(), "wrangler.toml") },
    secrets: { BOT_URL: bot.url, PUBLIC_URL: "https://mihenk.example" },
  });
  Object.assign(cloud, { bindings: [], secrets: { BOT_URL: "set", PUBLIC_URL: "set" } });
  const deploy = (env, ...args) =>
    runCli(monitor.directory, ["deploy", "--allow-mute", ...args], { ...cloud.env, ...env });

  const passed = await deploy({ PUBLIC_URL: monitor.url });
  expect(passed.status, passed.stdout + passed.stderr).toBe(0);
  expect(passed.stdout).toMatch(
    /ok +Worker: .*this project's build\nok +Worker, migrations.*\nok +Worker, secrets.*\nok +Worker, queue.*\nok +Worker, target bot/,
  );
  bot.answer = () => new Response("Forbidden", { status: 403 });
  expect(await deploy({}, "--remote", monitor.url)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/fail +Worker, target bot: .*403.*Check the target's key/),
    stderr: expect.stringContaining("deployed, but its check failed"),
  });
  expect(await deploy({ MIHENK_TOKEN: " " }, "--remote", monitor.url)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("not checked, because MIHENK_TOKEN is not set here"),
  });
  expect(bot.requests).toHaveLength(2);
});

async function setUpTwoAccounts() {
  const [directory, cloud] = [await createProject(), await startCloudflare()];
  cloud.accounts = ["agency", "personal"].map((name) => ({ id: `${name}-id`, name }));
  const env = { ...cloud.env, CLOUDFLARE_ACCOUNT_ID: undefined, WRANGLER_CACHE_DIR: createTempDirectory() };
  return { directory, cloud, env };
}

test("with several accounts and no terminal, deploy lists them and says how to choose", async () => {
  const { directory, cloud, env } = await setUpTwoAccounts();
  const { status, stderr } = await runCli(directory, ["deploy", "--no-check"], { ...env, ...SLACK });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/agency-id.*personal-id.*account_id = "ID"/s)]);
  expect(stderr).not.toContain("wrangler login");
  expect(cloud.events).toEqual([]);
});

// util-linux's `script` provides the pseudo-terminal.
test.runIf(process.platform === "linux")(
  "with several accounts on a terminal, deploy uses the one picked",
  async () => {
    const { directory, cloud, env } = await setUpTwoAccounts();
    const command = `'${process.execPath}' '${resolve("dist/cli.js")}' deploy --no-check`;
    // Without the variables of a CI service, under which wrangler never prompts. A missing secret ends the deploy early.
    const child = spawn("script", ["-qec", command, "/dev/null"], {
      cwd: directory,
      env: { ...WRANGLER_ENV, ...env, PATH: process.env.PATH, HOME: directory },
    });
    cleanUp(() => child.kill());
    let output = "";
    child.stdout.on("data", (chunk) => {
      const hadPicker = output.includes("personal");
      output += chunk;
      if (!hadPicker && output.includes("personal")) child.stdin.write("j\r");
    });
    await once(child, "close");
    expect(output).toMatch(/Select an account.*Missing secrets: SLACK_WEBHOOK_URL/s);
    expect(cloud.requests.at(-1).path).toMatch(/^\/accounts\/personal-id\/.*secrets/);
  },
);

test("--dry-run calls nobody, and only warns", async () => {
  const [directory, cloud] = [await createProject(), await startCloudflare()];
  replaceInFile(directory, "cases/main.yaml", /^probe.*\nschedule.*/m, "");
  const { status, stderr } = await runCli(directory, ["deploy", "--dry-run"], cloud.env);
  expect(status).toBe(0);
  expect(stderr).toMatch(/Warning: No suite has a schedule[\s\S]*Warning: Missing secrets: SLACK_WEBHOOK_URL/);
  expect(cloud.requests).toEqual([]);
});
