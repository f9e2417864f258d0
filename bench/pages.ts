// Time and rows read of each page on the real Worker, as history grows tenfold: node bench/pages.ts [history|wide]
import { buildTrialId, createSortableId } from "../src/core/run/plan.ts";
import { computeMedian, measureWallMs, printTable } from "./support/measure.ts";
import { SECRETS, writeProject } from "./support/project.ts";
import { startServices } from "./support/services.ts";
import { type BenchWorker, startWorker } from "./support/worker.ts";

const ROUNDS = 41;
/** One real run of this many cases is copied to make the history. */
const REAL_CASES = 100;
const FAILED_CHECK = JSON.stringify([
  { check: "facts", outcome: "fail", expected: "support", actual: "none", quote: "ask anything" },
]);

interface Store {
  worker: BenchWorker;
  pages: Record<string, string>;
}

const services = await startServices();

/** `runs` hourly runs for each suite. Two cases in 100 always fail, and each other trial 1 time in 23. */
async function startStore({ suites, cases, runs }: Record<"suites" | "cases" | "runs", number>): Promise<Store> {
  const worker = await startWorker(writeProject(services.url, { suites, cases, schedule: "0 * * * *" }));
  const names = Array.from({ length: Math.min(cases, REAL_CASES) }, (_, index) => `case-${index}`);
  const sourceRun = await worker.run({ suite: "s0", cases: names, monitor: true });
  const createRunId = (age: number, suite = 0): string =>
    createSortableId(Date.parse(sourceRun.createdAt) + 1 - age * 3_600_000, String(suite).padStart(7, "0"));
  const perWrite = Math.min(1000, Math.ceil(10_000 / cases));
  const copiedRuns = Array.from({ length: runs * suites }, (_, index) => [
    createRunId(Math.floor(index / suites), index % suites),
    `s${index % suites}`,
    Math.floor(index / suites),
  ]);
  for (let from = 0; from < copiedRuns.length; from += perWrite) {
    const copies = `
      WITH RECURSIVE case_index(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM case_index WHERE n + 1 < ${cases}),
      copy AS MATERIALIZED (
        SELECT value ->> 0 AS run, value ->> 1 AS name, value ->> 2 AS age
        FROM json_each('${JSON.stringify(copiedRuns.slice(from, from + perWrite))}')),
      each AS (
        SELECT *, printf('%s-%05d-000', run, n) AS trial, printf('${sourceRun.id}-%05d-000', n % ${names.length}) AS source,
          n % 50 = 1 OR (7 * n + age) % 23 = 0 AS fails
        FROM copy, case_index)`;
    await worker.executeAndGetSize(`${copies}
      INSERT INTO runs (id, suite, target, monitor, status, head, traits_hash, created_at, finished_at, summary, assessment)
      SELECT run, name, name, 1, status, json_set(head, '$.id', run, '$.suite', name), traits_hash,
        created_at - age * 3600000, finished_at - age * 3600000, summary, assessment
      FROM copy, runs WHERE id = '${sourceRun.id}'`);
    await worker.executeAndGetSize(`${copies}
      INSERT INTO trials (id, run_id, suite, target, case_id, script_hash, position, repeat, extra, rank, critical, outcome, reason)
      SELECT trial, run, name, name, 'case-' || n, script_hash, n, 0, 0, rank, 0, iif(fails, 'fail', 'pass'), iif(fails, 'facts', NULL)
      FROM each CROSS JOIN trials WHERE id = source`);
    await worker.executeAndGetSize(`${copies}
      INSERT INTO turns (trial_id, position, evidence_hash, body)
      SELECT trial, 0, evidence_hash, iif(fails, json_set(body, '$.checks', json('${FAILED_CHECK}')), body)
      FROM each CROSS JOIN turns WHERE trial_id = source`);
  }
  const pages = {
    Overview: "/",
    Suite: "/suites/s0",
    Runs: "/suites/s0/runs",
    Run: `/runs/${createRunId(0)}`,
    "Run, all cases": `/runs/${createRunId(0)}?show=all`,
    Trial: `/trials/${buildTrialId(createRunId(0), 0, 0)}`,
    Case: "/suites/s0/case?id=case-0",
    Compare: `/compare?a=${createRunId(1)}&b=${createRunId(0)}`,
    Alerts: "/alerts",
    Review: "/review",
  };
  return { worker, pages };
}

async function loadPage({ worker, pages }: Store, name: string): Promise<number> {
  const response = await fetch(worker.url + pages[name], {
    headers: { authorization: `Bearer ${SECRETS.MIHENK_TOKEN}` },
  });
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return (await response.arrayBuffer()).byteLength;
}

/** Interleaves the stores, so that machine load affects each equally. */
async function measurePage(stores: Store[], name: string): Promise<{ ms: number; rows: number; kb: number }[]> {
  const times = stores.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, store] of stores.entries()) times[index]?.push(await measureWallMs(() => loadPage(store, name)));
  }
  const results = [];
  for (const [index, store] of stores.entries()) {
    const before = (await store.worker.getCounters()).rowsRead;
    const kb = Math.round((await loadPage(store, name)) / 1000);
    results.push({
      ms: computeMedian(times[index] ?? []),
      rows: (await store.worker.getCounters()).rowsRead - before,
      kb,
    });
  }
  return results;
}

async function printPageTable(
  shapes: Record<string, Parameters<typeof startStore>[0]>,
  withRatio: boolean,
): Promise<void> {
  const stores: Store[] = [];
  for (const shape of Object.values(shapes)) stores.push(await startStore(shape));
  const rows = [];
  for (const name of Object.keys(stores[0]?.pages ?? {})) {
    const results = await measurePage(stores, name);
    const ratio = ((results[1]?.ms ?? 0) / (results[0]?.ms ?? 1)).toFixed(2);
    rows.push([
      name,
      ...results.map(({ ms, rows, kb }) => `${Math.round(ms)} ms, ${rows} rows, ${kb} kB`),
      ...(withRatio ? [ratio] : []),
    ]);
  }
  printTable(["Page", ...Object.keys(shapes), ...(withRatio ? ["Time ratio"] : [])], rows);
  for (const { worker } of stores) await worker.close();
}

if (process.argv[2] !== "wide") {
  await printPageTable(
    { "10,000 trials": { suites: 1, cases: 100, runs: 100 }, "100,000 trials": { suites: 1, cases: 100, runs: 1000 } },
    true,
  );
}
if (process.argv[2] !== "history") {
  await printPageTable(
    {
      "10,000 cases, 10 runs": { suites: 1, cases: 10_000, runs: 10 },
      "200 suites of 5 cases, 40 runs each": { suites: 200, cases: 5, runs: 40 },
    },
    false,
  );
}
services.close();
