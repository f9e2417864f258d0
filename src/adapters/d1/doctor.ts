import { type Db, type Statement, sql } from "./db.ts";
import { getKeyValue } from "./key-value.ts";

const PING_KEY = "queue-ping";

export const listTableNames = async (db: Db): Promise<string[]> =>
  (await db.all<{ name: string }>(sql`SELECT name FROM sqlite_schema WHERE type = 'table'`)).map(({ name }) => name);

/** Throws if wrangler's table `d1_migrations` does not exist. */
export const listAppliedMigrations = async (db: Db): Promise<string[]> =>
  (await db.all<{ name: string }>(sql`SELECT name FROM d1_migrations`)).map(({ name }) => name);

/** The highest sequence number of a ping that a queue consumer has received, or 0. */
export const getLastPing = async (db: Db): Promise<number> => (await getKeyValue<number>(db, PING_KEY)) ?? 0;

/** A late or duplicated ping never lowers the stored number. */
export const recordPing = (sequence: number): Statement => sql`
  INSERT INTO marks (name, body) VALUES (${PING_KEY}, ${JSON.stringify(sequence)})
  ON CONFLICT (name) DO UPDATE SET body = excluded.body WHERE CAST(body AS INTEGER) < ${sequence}`;
