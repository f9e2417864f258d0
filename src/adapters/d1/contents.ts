import { DAY_MS } from "../../core/time.ts";
import { buildChunkedStatements, type Db, type Statement, sql } from "./db.ts";

export const toUtcDayNumber = (now: number): number => Math.floor(now / DAY_MS);

export const putContents = (entries: ReadonlyMap<string, unknown>, now: number): Statement[] =>
  buildChunkedStatements(
    [...entries],
    (json) => sql`
      INSERT INTO contents (hash, used_on, body)
      SELECT value ->> 0, ${toUtcDayNumber(now)}, value -> 1 FROM json_each(${json}) WHERE true
      ON CONFLICT (hash) DO UPDATE SET used_on = excluded.used_on WHERE used_on < excluded.used_on`,
  );

export async function getContent<Content>(db: Db, hash: string): Promise<Content | undefined> {
  const row = await db.first<{ body: string }>(sql`SELECT body FROM contents WHERE hash = ${hash}`);
  return row && JSON.parse(row.body);
}
