import { mkdtempDisposableSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../../core/errors.ts";
import { ensureDatabase } from "../deploy/database.ts";
import { createWranglerClient, type Wrangler } from "../deploy/wrangler.ts";
import { readWranglerConfig, writeWranglerConfig } from "../deploy/wrangler-config.ts";
import { buildLocalWranglerConfig } from "../worker/local-config.ts";
import { convertBackup, RESTORED_KEY } from "./convert-backup.ts";

export interface RestoreOptions {
  config: string;
  data?: string;
}

interface Destination {
  wrangler: Wrangler;
  /** The arguments with which wrangler executes SQL there. */
  executeArgs: string[];
  description: string;
  /** How to get an empty database instead. */
  remedy: string;
  nextCommand: string;
}

async function openDestination({ config, data }: RestoreOptions, tempDirectory: string): Promise<Destination> {
  if (data !== undefined) {
    return {
      wrangler: createWranglerClient(writeWranglerConfig(buildLocalWranglerConfig(""), tempDirectory)),
      executeArgs: ["d1", "execute", "DB", "--local", "--persist-to", resolve(data)],
      description: `The database in ${data}`,
      remedy: "Pass a new directory as --data.",
      nextCommand: `mihenk dev --data ${data} --no-cron`,
    };
  }
  const { raw, database } = await readWranglerConfig(resolve(dirname(config)));
  const wrangler = createWranglerClient(writeWranglerConfig(raw, tempDirectory));
  await ensureDatabase(wrangler, database);
  return {
    wrangler,
    executeArgs: ["d1", "execute", "DB", "--remote"],
    description: `The database "${database.database_name}"`,
    remedy: "Put a new database_name in wrangler.toml, remove any database_id, and restore before you deploy.",
    nextCommand: "mihenk deploy",
  };
}

async function queryColumn({ wrangler, executeArgs }: Destination, query: string): Promise<unknown[]> {
  const output = await wrangler.read<{ results: object[] }[]>([...executeArgs, "--json", "--command", query]);
  return output?.[0]?.results.flatMap(Object.values) ?? [];
}

export async function executeRestoreCommand(file: string, options: RestoreOptions): Promise<void> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new UsageError(`There is no file ${file}.`);
  using tempDirectory = mkdtempDisposableSync(join(tmpdir(), "mihenk-"));
  const importFile = join(tempDirectory.path, "restore.sql");
  const digest = await convertBackup(file, importFile);
  const destination = await openDestination(options, tempDirectory.path);
  const { wrangler, executeArgs, description, remedy, nextCommand } = destination;

  const names = await queryColumn(destination, "SELECT name FROM sqlite_schema WHERE type = 'table'");
  const tables = names.filter((name) => !/^(sqlite|_cf)_/.test(String(name)));
  if (tables.length > 0) {
    const markerQuery = `SELECT body ->> '$' FROM marks WHERE name = '${RESTORED_KEY}'`;
    const [restoredDigest] = tables.includes("marks") ? await queryColumn(destination, markerQuery) : [];
    if (restoredDigest !== digest)
      throw new UsageError(`${description} is not empty, and a restore never overwrites data. ${remedy}`);
    return console.log(`${description} was already restored from ${file}, so nothing changed. Next: ${nextCommand}`);
  }
  console.error(`Importing ${file}. If this is interrupted, run the same command again.`);
  // One import is one transaction: after an interruption the database is either empty or complete.
  await wrangler.read([...executeArgs, "--json", "--yes", "--file", importFile]);
  console.log(`${description} is restored from ${file}. Next: ${nextCommand}`);
}
