// Times every command and API route on a small and a large project: node bench/interfaces.ts
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { computeMedian, measureWallMs, printTable } from "./support/measure.ts";
import { SECRETS, writeProject } from "./support/project.ts";
import { startServices } from "./support/services.ts";
import { startWorker } from "./support/worker.ts";

const SIZES = [30, 10_000];
const services = await startServices();
const times = new Map<string, string[]>();

async function measureTask(name: string, rounds: number, task: () => Promise<unknown>): Promise<void> {
  const samples = [];
  for (let round = 0; round < rounds; round += 1) samples.push(await measureWallMs(task));
  times.set(name, [...(times.get(name) ?? []), `${computeMedian(samples).toFixed(0)} ms`]);
}

for (const cases of SIZES) {
  const directory = writeProject(services.url, { cases, schedule: "0 0 1 1 *" });
  const options = {
    cwd: directory,
    env: { ...process.env, ...SECRETS, WRANGLER_SEND_METRICS: "false" },
    maxBuffer: 1e9,
  };
  const runCli = (line: string): Promise<unknown> =>
    promisify(execFile)(process.execPath, [resolve("dist/cli.js"), ...line.split(" ")], options);
  const commands = ["init --yes", "ask s0 hello", "lint", "build", "doctor", "deploy --dry-run", "run --case case-1"];
  for (const line of commands) await measureTask(`mihenk ${line}`, 3, () => runCli(line));
  for (const line of ["run --save json=a.json", "compare a.json a.json"])
    await measureTask(`mihenk ${line}`, 1, () => runCli(line));

  // Its token would replace the benchmark's own.
  rmSync(join(directory, ".dev.vars"));
  const worker = await startWorker(directory);
  const { id } = await worker.run({ suite: "s0", monitor: true });
  const trial = `${id}-00001-000`;
  const routes: [string, object?][] = [
    ["/api/tick", {}],
    ["/health"],
    ["/openapi.json"],
    ["/api/suites"],
    ["/api/suites/s0/cases"],
    ["/api/runs"],
    [`/api/runs/${id}`],
    [`/api/runs/${id}/results`],
    [`/api/trials/${trial}`],
    [`/api/compare?a=${id}&b=${id}`],
    ["/api/review"],
    ["/api/labels", { trial, outcome: "pass", author: "bench" }],
    ["/api/alerts"],
    ["/api/silences", { suite: "s0", author: "bench", reason: "timing", duration: "1h" }],
    ["/api/suites/s0/baseline", { author: "bench", reason: "timing" }],
  ];
  for (const [path, body] of routes) {
    await measureTask(`${body ? "POST" : "GET"} ${path.replace(trial, "ID").replaceAll(id, "ID")}`, 7, () =>
      worker.api(path, body),
    );
  }
  await measureTask("POST /api/runs, then cancel", 3, async () => {
    const run = await worker.api<{ id: string }>("/api/runs", { suite: "s0" });
    await worker.api(`/api/runs/${run.id}/cancel`, {});
  });
  await worker.close();
}
services.close();
printTable(
  ["", ...SIZES.map((cases) => `${cases} cases`)],
  [...times].map(([name, cells]) => [`\`${name}\``, ...cells]),
);
