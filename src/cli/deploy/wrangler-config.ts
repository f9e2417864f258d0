import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Unstable_RawConfig } from "wrangler";
import { UsageError } from "../../core/errors.ts";
import { getMigrationsDirectory } from "../worker/write-worker.ts";

export type DatabaseBinding = NonNullable<Unstable_RawConfig["d1_databases"]>[number] & { database_name: string };

export interface WranglerConfig {
  raw: Unstable_RawConfig;
  /** The binding DB in `raw`. */
  database: DatabaseBinding;
}

/** Reads and validates the user's wrangler config in `directory`, and sets this version's `migrations_dir`. */
export async function readWranglerConfig(directory: string): Promise<WranglerConfig> {
  const file = ["wrangler.toml", "wrangler.jsonc", "wrangler.json"]
    .map((name) => join(directory, name))
    .find(existsSync);
  if (!file)
    throw new UsageError(
      `There is no wrangler.toml in ${directory}. "mihenk init" writes one, and overwrites nothing.`,
    );
  const raw: Unstable_RawConfig = (await import("wrangler")).experimental_readRawConfig({ config: file }).rawConfig;
  const database = raw.d1_databases?.find(({ binding }) => binding === "DB");
  if (!database?.database_name || !raw.queues?.producers?.some(({ binding }) => binding === "QUEUE")) {
    throw new UsageError(`${file} needs a D1 database bound as DB, with a database_name, and a queue bound as QUEUE.`);
  }
  if (!raw.triggers?.crons?.includes("* * * * *"))
    throw new UsageError(`${file} needs crons = ["* * * * *"] under [triggers].`);
  database.migrations_dir = getMigrationsDirectory();
  return { raw, database: database as DatabaseBinding };
}

/** Writes `raw` into `directory` without its build command, and returns the file. */
export function writeWranglerConfig(raw: Unstable_RawConfig, directory: string, main?: string): string {
  const file = join(directory, "wrangler.json");
  mkdirSync(directory, { recursive: true });
  writeFileSync(file, JSON.stringify({ ...raw, main, build: undefined }, null, 2));
  return file;
}
