import { join } from "node:path";
import { loadProject } from "../../src/cli/project/load.ts";
import { buildLocalWranglerConfig } from "../../src/cli/worker/local-config.ts";
import { writeWorker } from "../../src/cli/worker/write-worker.ts";
import type { Run } from "../../src/core/run/records.ts";
import { injectFaults } from "../../test/support/inject-faults.ts";
import { HARNESS_ENV, WRANGLER_ENV } from "../../test/support/wrangler-env.ts";
import { SECRETS } from "./project.ts";

/** `queries` is the maximum of one invocation, `bytes` the database's size, and the others are totals. */
export type Counters = Record<"queries" | "rowsRead" | "rowsWritten" | "messages" | "invocations" | "bytes", number>;

export interface BenchWorker {
  url: string;
  api<Body>(path: string, body?: unknown): Promise<Body>;
  run(body: object): Promise<Run>;
  tick(scheduledTime: number): Promise<unknown>;
  getCounters(): Promise<Counters>;
  /** The size of the database after one statement. */
  executeAndGetSize(statement: string): Promise<number>;
  close(): Promise<void>;
}

/** The built Worker in workerd, with its D1 and queue use counted. */
export async function startWorker(directory: string): Promise<BenchWorker> {
  Object.assign(process.env, WRANGLER_ENV, HARNESS_ENV, { WRANGLER_LOG: "error" });
  const { createTestHarness } = await import("wrangler");
  const main = await writeWorker(await loadProject(join(directory, "mihenk.yaml")), join(directory, ".mihenk"));
  injectFaults(main, {});
  const harness = createTestHarness({
    root: directory,
    workers: [{ config: { ...buildLocalWranglerConfig(main), vars: SECRETS } }],
  });
  const { origin: url } = (await harness.listen()).url;
  await harness.getWorker().applyD1Migrations("DB");
  async function callApi<Body>(path: string, body?: unknown): Promise<Body> {
    const headers = { authorization: `Bearer ${SECRETS.MIHENK_TOKEN}`, "content-type": "application/json" };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  return {
    url,
    api: callApi,
    async run(body) {
      const run = await callApi<Run>("/api/runs?wait=280", body);
      if (run.counts.pass !== run.counts.planned) throw new Error(`Not every case passed: ${JSON.stringify(run)}`);
      return run;
    },
    tick: (scheduledTime) =>
      harness.getWorker().scheduled({ cron: "* * * * *", scheduledTime: new Date(scheduledTime) }),
    getCounters: () => callApi("/counts"),
    executeAndGetSize: async (statement) =>
      (await (await harness.getWorker().getEnv()).DB.prepare(statement).run()).meta.size_after,
    close: () => harness.close(),
  };
}
