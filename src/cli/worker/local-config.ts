import { join } from "node:path";
import type { Unstable_RawConfig } from "wrangler";
import { findPackageRoot } from "./package-root.ts";

/** The wrangler config of a Worker on this machine, for an entry file that `writeWorker` wrote. */
export const buildLocalWranglerConfig = (main: string): Unstable_RawConfig => ({
  name: "mihenk",
  main,
  compatibility_date: "2026-12-01",
  no_bundle: true,
  find_additional_modules: true,
  rules: [{ type: "ESModule", globs: ["mihenk.js"] }],
  d1_databases: [
    {
      binding: "DB",
      database_name: "mihenk",
      database_id: "mihenk",
      migrations_dir: join(findPackageRoot(), "migrations"),
    },
  ],
  queues: {
    producers: [{ binding: "QUEUE", queue: "mihenk" }],
    consumers: [{ queue: "mihenk", max_batch_size: 1, max_batch_timeout: 0 }],
  },
});
