// The child process that holds wrangler and workerd. `workerd.ts` starts it, and says why it is a process of its own.
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { D1Database } from "@cloudflare/workers-types";
import { getErrorMessage, UsageError } from "../../core/errors.ts";
import { findPackageRoot } from "../worker/package-root.ts";

export interface HostOptions {
  /** The wrangler config file. */
  config: string;
  data: string;
  port: number;
  variables: Record<string, string>;
}

export type HostReport =
  { type: "ready" } | { type: "log"; line: string } | { type: "failed"; message: string; isUsage: boolean };

const sendReport = (message: HostReport): void => void process.send?.(message, () => {});

/** Long enough for a just-killed Worker process to exit and release the lock. */
const LOCK_TIMEOUT_MS = 3000;

/** Prevents two workerd processes from sharing a database. The OS releases SQLite's lock even after kill -9. */
function lockData(data: string): void {
  const lock = new DatabaseSync(join(data, "lock"), { timeout: LOCK_TIMEOUT_MS });
  // The listener also keeps the lock from being collected.
  process.on("exit", () => lock.close());
  try {
    lock.exec("BEGIN EXCLUSIVE");
  } catch {
    throw new UsageError(`Another "mihenk dev" is using ${data}. Stop it, or choose another directory with --data.`);
  }
}

/** Records migrations in `d1_migrations`, so that `wrangler d1` works on the same data. */
async function applyMigrations(db: D1Database, split: (sql: string) => string[]): Promise<void> {
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(
      `CREATE TABLE IF NOT EXISTS d1_migrations (
         id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`,
    ),
    db.prepare("SELECT name FROM d1_migrations"),
  ]);
  const directory = join(findPackageRoot(), "migrations");
  for (const name of readdirSync(directory).sort()) {
    if (!name.endsWith(".sql") || applied?.results.some((row) => row.name === name)) continue;
    const statements = split(readFileSync(join(directory, name), "utf8")).map((sql) => db.prepare(sql));
    await db.batch([...statements, db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name)]);
  }
}

async function serveWorker(): Promise<void> {
  const [[options], wrangler] = await Promise.all([once(process, "message"), import("wrangler")]);
  const { config, data, port, variables }: HostOptions = options;
  lockData(data);
  const env = new wrangler.unstable_DevEnv();
  const failed = once(env, "error").then(([event]) => Promise.reject(event.cause ?? event));
  const loaded = once(env, "reloadComplete").catch(() => failed);
  const starting = env.startWorker({
    config,
    bindings: Object.fromEntries(
      Object.entries(variables).map(([name, value]) => [name, { type: "secret_text", value }]),
    ),
    dev: {
      server: { hostname: "127.0.0.1", port },
      persist: data,
      inspector: false,
      watch: false,
      logLevel: "none",
      structuredLogsHandler: ({ message }) => sendReport({ type: "log", line: message }),
    },
  });
  await Promise.race([failed, Promise.all([loaded, starting.then((worker) => worker.ready)])]);
  const db = await env.runtimes[0]?.mf?.getD1Database("DB");
  await applyMigrations(db as D1Database, wrangler.unstable_splitSqlQuery);
  sendReport({ type: "ready" });
}

// Exiting makes wrangler end its workerd processes.
process.on("disconnect", () => process.exit());
process.on("exit", () => rmSync(String(process.env.MIHENK_SCRATCH), { recursive: true, force: true, maxRetries: 3 }));
if (!process.connected) process.exit();
serveWorker().catch((error) =>
  sendReport({ type: "failed", message: getErrorMessage(error), isUsage: error instanceof UsageError }),
);
