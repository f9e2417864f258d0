// The use cases and routes in this process, with a manual clock and queue.
import { join } from "node:path";
import { createApp } from "../../src/app/app.ts";
import { processJob } from "../../src/app/jobs.ts";
import { runTick } from "../../src/app/tick.ts";
import { loadDeployable } from "../../src/cli/project/examples.ts";
import { createBundle } from "../../src/core/deploy/bundle.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";
import { createRoutes } from "../../src/http/routes.ts";
import { openSqlite } from "../simulation/sqlite.ts";
import { cleanUp } from "./cleanup.ts";
import { createClient } from "./client.ts";
import { SECRETS, writeProject } from "./project.ts";
import { fetchInProcess } from "./server.ts";
import { createUuidSource } from "./uuid.ts";

const loadBundle = async (files) => createBundle(await loadDeployable(join(writeProject(files), "mihenk.yaml")));

/** In-process SQLite with the interface of `startD1`. */
export function startSqlite(scripts = undefined) {
  const db = openSqlite(scripts);
  cleanUp(db.close);
  return {
    batch: async (statements) => db.batch(statements),
    prepare: (text) => ({ bind: (...values) => ({ text, values }) }),
    rows: async (text, ...values) => db.batch([{ text, values }])[0].results,
  };
}

/**
 * Takes what `writeProject` takes, with `secrets`, `now` (ISO), `seed` for ids and samples, and `wrapD1` to inject
 * faults. `d1`, from `startD1`, replaces in-process SQLite where a test checks what only D1 can show.
 */
export async function startSteppedMonitor({
  secrets = {},
  now = "2027-03-01T09:00:00Z",
  seed = 1,
  d1 = startSqlite(),
  wrapD1 = (database) => database,
  ...files
}) {
  const uuid = createUuidSource(createSeededRandom(seed));
  const routes = createRoutes();
  const monitor = {
    d1,
    project: await loadBundle(files),
    now: Date.parse(now),
    /** Messages not yet consumed, as `{ body, dueAt }`. */
    queue: [],
    logs: [],
    /** The promises that requests passed to `waitUntil`. */
    backgroundTasks: [],
    env: { ...SECRETS, ...secrets, DB: wrapD1(d1), QUEUE: { sendBatch } },
    /** The App of a new invocation. */
    app() {
      const app = createApp(monitor.project, monitor.env, {
        now: () => monitor.now,
        uuid,
        fetch: fetchInProcess,
        sleep: () => new Promise((resolve) => setTimeout(resolve, 1)),
        log: (event, fields) => monitor.logs.push(app.secrets.redact({ event, ...fields })),
      });
      return app;
    },
    advance(ms) {
      monitor.now += ms;
    },
    async deploy(changed) {
      monitor.project = await loadBundle({ ...files, ...changed });
    },
    /** Consumes every due message, one at a time. */
    async drain() {
      for (;;) {
        const index = monitor.queue.findIndex((message) => message.dueAt <= monitor.now);
        if (index === -1) return;
        await processJob(monitor.app(), monitor.queue.splice(index, 1)[0].body);
      }
    },
    /** Drains the queue, advancing the clock to each delayed `work` message, such as the wait for `outageAfter`. */
    async finishRuns() {
      for (;;) {
        await monitor.drain();
        const dueTimes = monitor.queue.filter(({ body }) => body.job === "work").map(({ dueAt }) => dueAt);
        if (dueTimes.length === 0) return;
        monitor.now = Math.min(...dueTimes);
      }
    },
    async tick() {
      const ticked = await runTick(monitor.app(), monitor.now);
      await monitor.drain();
      return ticked;
    },
    fetch: (path, init) =>
      routes.fetch(new Request(`https://mihenk.example${path}`, init), { app: monitor.app() }, executionContext),
    /** Advances the clock by 1 s, executes a run to completion and returns it with its results. */
    async run(body) {
      monitor.advance(1000);
      const { id } = await monitor.api("/api/runs", body);
      await monitor.finishRuns();
      return {
        ...(await monitor.api(`/api/runs/${id}`)),
        results: (await monitor.api(`/api/runs/${id}/results`)).items,
      };
    },
  };
  const executionContext = { waitUntil: (task) => monitor.backgroundTasks.push(task) };
  async function sendBatch(messages) {
    for (const { body, delaySeconds = 0 } of messages)
      monitor.queue.push({ body, dueAt: monitor.now + delaySeconds * 1000 });
  }
  return Object.assign(monitor, createClient(monitor.fetch));
}
