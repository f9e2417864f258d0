// Counts what runs and probes write and read, and prices a month of them: node bench/bill.ts
import { setTimeout } from "node:timers/promises";
import { DAY_MS, MINUTE_MS } from "../src/core/time.ts";
import { printTable } from "./support/measure.ts";
import { writeProject } from "./support/project.ts";
import { startServices } from "./support/services.ts";
import { type Counters, startWorker } from "./support/worker.ts";

const DAYS_PER_MONTH = 30;
const TICKS_PER_MONTH = (DAYS_PER_MONTH * DAY_MS) / MINUTE_MS;
const WARM_RUNS = 15;
const MEASURED_RUNS = 40;
/** Two batches, so that the writes which teach the baseline are included. */
const MEASURED_PROBES = 60;
const PROBE_INTERVAL_MS = 2 * MINUTE_MS;
/** By day. A probe's confirmations and the runs that it starts are priced as 5 runs, above what `bench/probes.ts` counts. */
const SCHEDULES = [
  { name: "30 cases hourly", runCount: 24, probeCount: 0 },
  { name: "probe: 2m", runCount: 2 + 5, probeCount: DAY_MS / PROBE_INTERVAL_MS },
];
/** Workers Paid: [included a month, USD for each million or gigabyte beyond]. */
const PLAN = {
  baseUsd: 5,
  written: [50, 1],
  read: [25_000, 0.001],
  queue: [1, 0.4],
  requests: [10, 0.3],
  gb: [5, 0.75],
} as const;

const services = await startServices();
const shape = { cases: 97, critical: 3, sample: 30, judged: true, probe: "2m" };
const worker = await startWorker(writeProject(services.url, shape));

async function measureUsage(iterationCount: number, task: (iteration: number) => Promise<unknown>): Promise<Counters> {
  const before = await worker.getCounters();
  for (let iteration = 0; iteration < iterationCount; iteration += 1) await task(iteration);
  const after = await worker.getCounters();
  return Object.fromEntries(
    Object.entries(after).map(([name, value]) => [name, (value - before[name as keyof Counters]) / iterationCount]),
  ) as Counters;
}

const startedAt = Date.now();
/** Includes its tick, and the requests that wait for it. */
async function runProbe(index: number): Promise<void> {
  await worker.tick(startedAt + index * PROBE_INTERVAL_MS);
  while ((await worker.api<{ items: unknown[] }>("/api/suites/s0/probes")).items.length <= index) await setTimeout(200);
}

const runMonitor = (): Promise<unknown> => worker.run({ suite: "s0", monitor: true });
// Warm-up runs store every script and passage, and learn the baseline.
await measureUsage(WARM_RUNS, runMonitor);
const run = await measureUsage(MEASURED_RUNS, runMonitor);
await runProbe(0);
const tick = await measureUsage(5, () => worker.tick(startedAt));
const probe = await measureUsage(MEASURED_PROBES, (index) => runProbe(1 + index));
const probeBytes = JSON.stringify(await worker.api("/api/suites/s0/probes")).length / (1 + MEASURED_PROBES);
const sizes = [
  await worker.executeAndGetSize("SELECT 1"),
  await worker.executeAndGetSize("DELETE FROM turns"),
  await worker.executeAndGetSize("DELETE FROM trials"),
];
const [totalBytes = 0, withoutTurns = 0, withoutTrials = 0] = sizes.map((bytes) => bytes / (WARM_RUNS + MEASURED_RUNS));
const [transcriptBytes, trialBytes] = [totalBytes - withoutTurns, withoutTurns - withoutTrials];
await worker.close();
services.close();

printTable(
  ["", "Rows written", "Rows read", "Queue messages", "Bytes stored"],
  Object.entries({
    "One run": run,
    "One probe": { ...probe, bytes: probeBytes },
    "One idle tick": { ...tick, bytes: 0 },
  }).map(([name, usage]) => [
    name,
    usage.rowsWritten.toFixed(0),
    usage.rowsRead.toFixed(0),
    usage.messages.toFixed(1),
    usage.bytes.toFixed(0),
  ]),
);

/** A run's own row, its spend and their indexes: rounded up, as it is too small to measure in pages of 4 KB. */
const RUN_BYTES = 2000;
const computeOverageUsd = (used: number, [included, usd]: readonly [number, number]): number =>
  Math.max(0, used - included) * usd;
printTable(
  ["Schedule", "Bots", "Rows written a month", "Stored after a year", "Cloudflare a month, CPU time apart"],
  SCHEDULES.flatMap(({ name, runCount, probeCount }) =>
    [7, 200].map((bots) => {
      const [runs, probes] = [bots * DAYS_PER_MONTH * runCount, bots * DAYS_PER_MONTH * probeCount];
      // Default retention, after a year: a month of transcripts, three of trials, twelve of runs and probes.
      const gb = (runs * (transcriptBytes + 3 * trialBytes + 12 * RUN_BYTES) + 12 * probes * probeBytes) / 1e9;
      const computeMonthlyMillions = (counter: keyof Counters): number =>
        (runs * run[counter] +
          probes * probe[counter] +
          TICKS_PER_MONTH * tick[counter] * (counter === "rowsRead" ? bots : 1)) /
        1e6;
      // Pruning deletes each stored row once more; half as many again is an upper estimate.
      const written = 1.5 * computeMonthlyMillions("rowsWritten");
      const usd =
        PLAN.baseUsd +
        computeOverageUsd(written, PLAN.written) +
        computeOverageUsd(computeMonthlyMillions("rowsRead"), PLAN.read) +
        computeOverageUsd(3 * computeMonthlyMillions("messages"), PLAN.queue) +
        computeOverageUsd(computeMonthlyMillions("invocations"), PLAN.requests) +
        computeOverageUsd(gb, PLAN.gb);
      return [name, bots, `${written.toFixed(1)} M`, `${gb.toFixed(2)} GB`, `$${usd.toFixed(0)}`];
    }),
  ),
);
