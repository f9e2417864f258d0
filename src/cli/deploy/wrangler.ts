import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { UsageError } from "../../core/errors.ts";

export interface Wrangler {
  /** Runs wrangler with inherited stdio, and `env` added to the environment. Throws on a non-zero exit status. */
  run(args: string[], env?: Record<string, string>): Promise<void>;
  /** Returns wrangler's JSON output, or undefined if it fails with output matching `notFoundPattern`. */
  read<Output>(args: string[], notFoundPattern?: RegExp): Promise<Output | undefined>;
}

/** Wrangler's errors where it would have prompted, had its output been a terminal. */
const SEVERAL_ACCOUNTS = /More than one account/;
const NOT_LOGGED_IN = /non-interactive environment|Not logged in/i;

function createReadError(args: string[], output: string): Error {
  if (SEVERAL_ACCOUNTS.test(output))
    return new UsageError(
      `${output}\nThe login has several accounts. Put account_id = "ID" at the top of wrangler.toml, or set CLOUDFLARE_ACCOUNT_ID.`,
    );
  const remedy = NOT_LOGGED_IN.test(output) ? ' Run "npx wrangler login", or set CLOUDFLARE_API_TOKEN.' : "";
  return new Error(`${output}\n"wrangler ${args.slice(0, 3).join(" ")}" failed.${remedy}`);
}

/** Runs the wrangler installed with Mihenk, with `--config configFile`. */
export function createWranglerClient(configFile: string): Wrangler {
  const bin = join(dirname(createRequire(import.meta.url).resolve("wrangler/package.json")), "bin", "wrangler.js");
  async function spawnWrangler(
    args: string[],
    output: "inherit" | "pipe",
    addedEnv: Record<string, string> = {},
  ): Promise<{ ok: boolean; stdout: string; stderr: string }> {
    const env = {
      ...process.env,
      WRANGLER_HIDE_BANNER: "true",
      WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
      ...(output === "pipe" && { WRANGLER_LOG: "log" }),
      ...addedEnv,
    };
    const child = spawn(process.execPath, [bin, ...args, "--config", configFile], {
      stdio: ["inherit", output, output],
      env,
    });
    const [stdout, stderr, [status]] = await Promise.all([
      child.stdout ? text(child.stdout) : "",
      child.stderr ? text(child.stderr) : "",
      once(child, "close"),
    ]);
    return { ok: status === 0, stdout, stderr };
  }
  return {
    async run(args, env) {
      if (!(await spawnWrangler(args, "inherit", env)).ok)
        throw new Error(`"wrangler ${args.slice(0, 3).join(" ")}" failed. Fix that and run this command again.`);
    },
    async read(args, notFoundPattern) {
      let result = await spawnWrangler(args, "pipe");
      // With --json, some commands write their error to stdout.
      const getOutput = (): string => `${result.stdout}${result.stderr}`.trim();
      if (!result.ok && SEVERAL_ACCOUNTS.test(getOutput()) && process.stdin.isTTY && process.stdout.isTTY) {
        // A read-only command on the terminal shows wrangler's account picker, and wrangler caches the choice.
        await spawnWrangler(["d1", "list"], "inherit");
        result = await spawnWrangler(args, "pipe");
      }
      if (result.ok) return JSON.parse(result.stdout.slice(result.stdout.search(/^[[{]/m)));
      if (notFoundPattern?.test(getOutput())) return undefined;
      throw createReadError(args, getOutput());
    },
  };
}
