import { type Db, sql } from "./db.ts";

export interface RunStart {
  id: string;
  startKey: string | null;
  monitor: number;
  status: string;
  createdAt: number;
}

/** A suite's latest runs, newest first. */
export const getRunStarts = (db: Db, suite: string, limit: number): Promise<RunStart[]> =>
  db.all(sql`
    SELECT id, start_key AS startKey, monitor, status, created_at AS createdAt FROM runs INDEXED BY runs_suite
    WHERE suite = ${suite} ORDER BY id DESC LIMIT ${limit}`);

/** Those of `keys` that have started a run. */
export async function getUsedStartKeys(db: Db, keys: string[]): Promise<Set<string>> {
  const rows = await db.all<{ startKey: string }>(sql`
    SELECT start_key AS startKey FROM runs WHERE start_key IN (SELECT value FROM json_each(${JSON.stringify(keys)}))`);
  return new Set(rows.map(({ startKey }) => startKey));
}
