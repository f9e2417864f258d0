import { type Db, type Statement, sql } from "./db.ts";

export const putKeyValue = (name: string, value: unknown): Statement => sql`
  INSERT INTO marks (name, body) VALUES (${name}, ${JSON.stringify(value)})
  ON CONFLICT (name) DO UPDATE SET body = excluded.body WHERE body != excluded.body`;

export async function getKeyValue<Value>(db: Db, name: string): Promise<Value | undefined> {
  const row = await db.first<{ body: string }>(sql`SELECT body FROM marks WHERE name = ${name}`);
  return row && JSON.parse(row.body);
}
