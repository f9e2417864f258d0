// Runs an npm script from a fresh clone. Plain JavaScript with no imports from npm, because it runs before
// anything is installed and on whatever Node is on PATH.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const build = ["node", "scripts/build.mjs"];
const tasks = {
  build: [build],
  demo: [build, ["node", "dist/cli.js", "demo"]],
  test: [["vitest", "run", "--project=unit", "--project=e2e"]],
  "test:install": [["vitest", "run", "--project=install"]],
  check: [["biome", "ci", "--error-on-warnings", "."], ["tsc"], ["knip"]],
};

if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Mihenk needs Node 26 or later, and this is ${process.version}: install it from nodejs.org.`);
  process.exit(1);
}

const PATH = [dirname(process.execPath), join(root, "node_modules", ".bin"), process.env.PATH].join(delimiter);

async function run([command, ...args]) {
  const options = { cwd: root, stdio: "inherit", env: { ...process.env, PATH }, shell: process.platform === "win32" };
  const child = spawn(command, args, options);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const status = await new Promise((resolve) => child.on("close", resolve));
  if (status !== 0) process.exit(status ?? 1);
}

const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  await run(["npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"]);
}

const [task, ...extra] = process.argv.slice(2);
for (const step of tasks[task]) await run(step === tasks[task].at(-1) ? [...step, ...extra] : step);
