// Large runs, many suites and slow services on the real Worker: node bench/scale.ts [size|suites|latency]
import { setTimeout } from "node:timers/promises";
import type { Page } from "../src/adapters/d1/db.ts";
import type { Run } from "../src/core/run/records.ts";
import { computeMedian, measureWallMs, printTable } from "./support/measure.ts";
import { writeProject } from "./support/project.ts";
import { startServices } from "./support/services.ts";
import { startWorker } from "./support/worker.ts";

const services = await startServices();
const getDurationMs = (run: Run): number => Date.parse(run.finishedAt ?? "") - Date.parse(run.createdAt);

async function measureRunSize(): Promise<void> {
  const sizes = [];
  for (const cases of [1000, 10_000]) {
    const worker = await startWorker(writeProject(services.url, { cases }));
    await worker.run({ suite: "s0", sample: 300 });
    sizes.push({ cases, worker, before: await worker.getCounters(), trials: 0, times: [] as number[] });
  }
  // Interleaved, so that machine load affects both sizes equally.
  for (let round = 0; round < 3; round += 1) {
    for (const sample of sizes) {
      const run = await sample.worker.run({ suite: "s0", monitor: true });
      sample.times.push(getDurationMs(run) / run.trials.ended);
      sample.trials += run.trials.ended;
    }
  }
  const rows = [];
  for (const { cases, worker, before, trials, times } of sizes) {
    const { queries, rowsRead } = await worker.getCounters();
    const ratio = computeMedian(times) / computeMedian(sizes[0]?.times ?? []);
    rows.push([
      cases,
      `${computeMedian(times).toFixed(2)} ms`,
      `${ratio.toFixed(2)}×`,
      ((rowsRead - before.rowsRead) / trials).toFixed(0),
      queries,
    ]);
    await worker.close();
  }
  printTable(
    ["Cases in a run", "Time a trial", "Ratio", "Rows read a trial", "Most D1 queries in an invocation"],
    rows,
  );
}

async function measureSuiteCount(): Promise<void> {
  const worker = await startWorker(
    writeProject(services.url, { suites: 200, cases: 50, sample: 10, schedule: "0 * * * *" }),
  );
  const finishedRunIds = new Set<string>();
  const hour = Math.ceil(Date.now() / 3_600_000) * 3_600_000;
  const rows = [];
  for (let round = 0; round < 3; round += 1) {
    const scheduledTime = hour + round * 3_600_000;
    const tickMs = await measureWallMs(() => worker.tick(scheduledTime));
    const allMs = await measureWallMs(async () => {
      const isNew = (run: Run): boolean => run.status === "done" && !finishedRunIds.has(run.id);
      for (;;) {
        const { items } = await worker.api<Page<Run>>("/api/runs?limit=200");
        if (items.filter(isNew).length === 200) return items.map((run) => finishedRunIds.add(run.id));
        await setTimeout(2000);
      }
    });
    const before = await worker.getCounters();
    const idleMs = await measureWallMs(() => worker.tick(scheduledTime + 60_000));
    const after = await worker.getCounters();
    rows.push([
      200 * (round + 1),
      `${tickMs.toFixed(0)} ms`,
      `${(allMs / 1000).toFixed(0)} s`,
      after.queries,
      `${idleMs.toFixed(0)} ms`,
      after.rowsRead - before.rowsRead,
    ]);
  }
  await worker.close();
  printTable(
    ["Runs stored", "Tick with 200 due", "Until all are done", "Most D1 queries", "Idle tick", "Its rows read"],
    rows,
  );
}

async function measureLatency(): Promise<void> {
  const rows = [];
  services.latencyMs = 200;
  for (const concurrency of [1, 4, 5, 10]) {
    const cases = 20 * concurrency;
    const worker = await startWorker(writeProject(services.url, { cases, concurrency, judged: true }));
    await worker.run({ suite: "s0", sample: 5 });
    const durationMs = getDurationMs(await worker.run({ suite: "s0" }));
    const idealMs = (cases * 2 * services.latencyMs) / concurrency;
    rows.push([concurrency, cases, `${(durationMs / 1000).toFixed(1)} s`, `${(durationMs / idealMs).toFixed(2)}×`]);
    await worker.close();
  }
  services.latencyMs = 0;
  printTable(["Concurrency", "Cases", "Run", "Against the ideal"], rows);
}

for (const [name, measure] of Object.entries({
  size: measureRunSize,
  suites: measureSuiteCount,
  latency: measureLatency,
})) {
  if ((process.argv[2] ?? name) === name) await measure();
}
services.close();
