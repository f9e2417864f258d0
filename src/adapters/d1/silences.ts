import type { Silence } from "../../core/alerts/silence.ts";
import { buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { matchSuites, type SuiteFilter } from "./filters.ts";

async function querySilences(db: Db, clauses: Statement): Promise<Silence[]> {
  return (await db.all<{ body: string }>(sql`SELECT body FROM silences ${clauses}`)).map((row) => JSON.parse(row.body));
}

const filterActive = (at: number): Statement => sql`INDEXED BY silences_expiry WHERE expires_at > ${at}`;

export interface SilenceQuery extends SuiteFilter {
  /** Excludes silences that have expired by this time. */
  activeAt?: number;
  cursor?: string;
  limit: number;
}

/** Newest first. */
export async function listSilences(db: Db, query: SilenceQuery): Promise<Page<Silence>> {
  const { activeAt, cursor = LAST_ID, limit } = query;
  const inSuites = matchSuites(query, sql`body ->> 'suite'`);
  const where = activeAt === undefined ? sql`WHERE true` : filterActive(activeAt);
  return buildPage(
    await querySilences(db, sql`${where} ${inSuites} AND id < ${cursor} ORDER BY id DESC LIMIT ${limit + 1}`),
    limit,
  );
}

export const getActiveSilences = (db: Db, now: number): Promise<Silence[]> => querySilences(db, filterActive(now));

export const getSilence = async (db: Db, id: string): Promise<Silence | undefined> =>
  (await querySilences(db, sql`WHERE id = ${id}`))[0];

export const putSilence = (silence: Silence): Statement => sql`
  INSERT OR REPLACE INTO silences (id, expires_at, body)
  VALUES (${silence.id}, ${Date.parse(silence.expiresAt)}, ${JSON.stringify(silence)})`;

export const deleteExpiredSilences = (before: number, limit: number): Statement => sql`
  DELETE FROM silences WHERE id IN (SELECT id FROM silences WHERE expires_at < ${before} LIMIT ${limit})`;
