import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { HARNESS_ENV, WRANGLER_ENV } from "./wrangler-env.ts";

export default function buildProject() {
  // The compile cache is shared by every child process, and wrangler alone is 9 MB of source.
  Object.assign(process.env, WRANGLER_ENV, HARNESS_ENV, { NODE_COMPILE_CACHE: resolve("node_modules/.cache/node") });
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
