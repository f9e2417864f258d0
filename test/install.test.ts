// Mihenk as a user gets it: installed into an empty directory, from a tarball or from git (the last commit).
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startDev } from "./support/dev.ts";
import { createTempDirectory, runCli } from "./support/project.ts";
import { startBot } from "./support/server.ts";

const env = { ...process.env, WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true" };
const runProgram = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 });

const sources = {
  async "a tarball"() {
    const directory = createTempDirectory();
    await runProgram(".", "npm", "pack", "--pack-destination", directory);
    return join(directory, readdirSync(directory)[0]);
  },
  "a git URL": () => `git+${pathToFileURL(resolve("."))}`,
};

test.each(Object.keys(sources))(
  "installed from %s, init, run, dev, demo and both ways to deploy work",
  async (name) => {
    const directory = createTempDirectory();
    await runProgram(directory, "npm", "init", "-y");
    await runProgram(directory, "npm", "install", "--no-audit", "--no-fund", await sources[name]());
    const installed = { MIHENK_CLI: join(directory, "node_modules/.bin/mihenk") };
    const bot = await startBot(({ history }) =>
      history.length ? "We are closed on Sunday." : "Monday to Friday, from 9.",
    );

    await runProgram(directory, "npx", "--no", "mihenk", "init", "--yes");
    const config = join(directory, "mihenk.yaml");
    writeFileSync(config, readFileSync(config, "utf8").replace("https://bot.example", bot.url));
    expect(await runCli(directory, ["run"], installed)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("2 of 2 passed"),
    });

    const dev = await startDev(directory, [], installed);
    expect(await dev.api("/api/runs?wait=100", { suite: "main" })).toMatchObject({ status: "done", passRate: 1 });
    await dev.stop();

    const demo = await runCli(directory, ["demo", "--port", "0", "--once"], installed);
    expect(demo).toMatchObject({ status: 0, stdout: expect.stringContaining("critical-failed") });

    expect((await runCli(directory, ["deploy", "--dry-run"], installed)).status).toBe(0);
    expect((await runProgram(directory, "npx", "--no", "wrangler", "deploy", "--dry-run")).stdout).toContain("env.DB");
  },
);

test("plain wrangler bundles this repository", async () => {
  expect((await runProgram(".", "npx", "--no", "wrangler", "deploy", "--dry-run")).stdout).toContain("env.QUEUE");
});
