import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { dump } from "js-yaml";
import { cleanUp } from "./cleanup.ts";
import { HARNESS_ENV } from "./wrangler-env.ts";

export const TOKEN = "test-token-5f1c9a7e3b2d4c68a0e1";
export const SECRETS = { MIHENK_TOKEN: TOKEN, JUDGE_KEY: "judge-key-canary-91d" };

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "mihenk-"));
  cleanUp(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

/** Writes mihenk.yaml, cases/NAME.yaml and any other files. Each is text, bytes, or a value to write as YAML. */
export function writeProject({ config, suites = {}, files = {} }, directory = createTempDirectory()) {
  const cases = Object.entries(suites).map(([name, suite]) => [`cases/${name}.yaml`, suite]);
  for (const [name, content] of [["mihenk.yaml", config], ...cases, ...Object.entries(files)]) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(directory, name), isRaw ? content : dump(content, { skipInvalid: true, noRefs: true }));
  }
  return directory;
}

/** Starts the built command line, or the one at `env.MIHENK_CLI`, in `directory`. `output` accumulates what it prints. */
export function spawnCli(directory, args, env = {}) {
  // `mihenk dev` must turn off wrangler's tracing and explorer by itself.
  const inheritedEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !(name in HARNESS_ENV)));
  const child = spawn(process.execPath, [env.MIHENK_CLI ?? resolve("dist/cli.js"), ...args], {
    cwd: directory,
    env: { ...inheritedEnv, ...SECRETS, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return { child, output };
}

/** Runs the built command line until it exits. */
export async function runCli(directory, args, env = {}) {
  const { child, output } = spawnCli(directory, args, env);
  const [status] = await once(child, "close");
  return { status, ...output };
}
