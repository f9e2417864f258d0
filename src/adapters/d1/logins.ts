import { MINUTE_MS } from "../../core/time.ts";
import { type Db, sql } from "./db.ts";

export const LOGIN_LIMIT = { attempts: 10, minutes: 15 };
/**
 * Older attempts beyond this count are deleted, so a flood from many addresses neither fills D1 nor locks out other
 * clients.
 */
const MAX_ROWS = 10_000;

/**
 * Records the attempt before the token is verified, so parallel attempts cannot exceed `LOGIN_LIMIT`. Returns false at
 * the limit.
 */
export async function reserveLoginAttempt(db: Db, id: string, client: string, now: number): Promise<boolean> {
  const insertedRows = await db.batch([
    sql`DELETE FROM login_attempts WHERE client = ${client} AND expires_at <= ${now}`,
    sql`
      INSERT OR IGNORE INTO login_attempts (id, client, expires_at)
      SELECT ${id}, ${client}, ${now + LOGIN_LIMIT.minutes * MINUTE_MS}
      WHERE (SELECT count(*) FROM login_attempts WHERE client = ${client}) < ${LOGIN_LIMIT.attempts}`,
    sql`DELETE FROM login_attempts WHERE rowid <= (SELECT max(rowid) FROM login_attempts) - ${MAX_ROWS}`,
    sql`SELECT 1 FROM login_attempts WHERE id = ${id}`,
  ]);
  return insertedRows.length > 0;
}

/**
 * Deletes only the successful attempt, so that a login with the read-only token does not reset the limit on guesses.
 */
export async function deleteLoginAttempt(db: Db, id: string): Promise<void> {
  await db.batch([sql`DELETE FROM login_attempts WHERE id = ${id}`]);
}
