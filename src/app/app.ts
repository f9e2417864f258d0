import type { D1Database, Queue } from "@cloudflare/workers-types";
import { createDb, type Db } from "../adapters/d1/db.ts";
import type { Bindings } from "../adapters/targets/index.ts";
import type { Bundle } from "../core/deploy/bundle.ts";
import { getErrorMessage } from "../core/errors.ts";
import { createSystemRuntime, type Runtime } from "../core/runtime.ts";
import { createSecrets } from "../core/secrets/secrets.ts";

/** A queue message. It only triggers a consumer: the state is in D1, so a lost or duplicated message is harmless. */
export type Job =
  | { job: "work"; target: string }
  | { job: "start-due"; at: number }
  | { job: "deliver" }
  | { job: "review"; id?: string }
  | { job: "ping"; sequence: number }
  | { job: "prune" };

export type Env = Bindings & { DB: D1Database; QUEUE: Pick<Queue<Job>, "sendBatch"> };

/** The dependencies of every use case. Created for each invocation. */
export interface App extends Runtime {
  project: Bundle;
  db: Db;
  bindings: Bindings;
  /** Never throws: the next tick re-enqueues a job that was not sent. */
  enqueue(jobs: Job[], delayMs?: number): Promise<void>;
  /** Writes one line of JSON, with secrets redacted. */
  log(event: string, fields?: Record<string, unknown>): void;
}

const MAX_MESSAGES_PER_SEND = 100;

export function createApp(project: Bundle, env: Env, overrides: Partial<Runtime & Pick<App, "log">> = {}): App {
  const runtime = { ...createSystemRuntime(createSecrets(project.config, env)), ...overrides };
  const log: App["log"] =
    overrides.log ?? ((event, fields) => console.log(JSON.stringify(runtime.secrets.redact({ event, ...fields }))));
  async function enqueueJobs(jobs: Job[], delayMs = 0): Promise<void> {
    // Rounded up, so that no consumer wakes before its work is due.
    const delaySeconds = delayMs > 0 ? Math.ceil(delayMs / 1000) : undefined;
    for (let offset = 0; offset < jobs.length; offset += MAX_MESSAGES_PER_SEND) {
      const messages = jobs.slice(offset, offset + MAX_MESSAGES_PER_SEND).map((body) => ({ body, delaySeconds }));
      await env.QUEUE.sendBatch(messages).catch((error) => log("enqueue.failed", { error: getErrorMessage(error) }));
    }
  }
  return { ...runtime, project, db: createDb(env.DB, runtime.sleep), bindings: env, enqueue: enqueueJobs, log };
}
