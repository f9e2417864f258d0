import type { LoadedSource, SourcePage } from "../../core/checks/source-page.ts";
import type { Turn } from "../../core/run/records.ts";
import { getContent, putContents } from "./contents.ts";
import { type Db, type Statement, sql } from "./db.ts";

type SourceRow = { body: string | null; error: string | null };

const selectSource = (runId: string, url: string): Statement => sql`
  SELECT error, (SELECT body FROM contents WHERE contents.hash = run_sources.hash) AS body
  FROM run_sources WHERE run_id = ${runId} AND url = ${url}`;

const parseRow = (url: string, row: SourceRow | undefined): LoadedSource | undefined =>
  row?.error ? { url, error: row.error } : row?.body ? JSON.parse(row.body) : undefined;

export const getRunSource = async (db: Db, runId: string, url: string): Promise<LoadedSource | undefined> =>
  parseRow(url, await db.first<SourceRow>(selectSource(runId, url)));

/** Returns the run's copy, which is another consumer's if that was stored first. */
export async function putRunSource(db: Db, runId: string, source: LoadedSource, now: number): Promise<LoadedSource> {
  const [hash, error] = "hash" in source ? [source.hash, null] : [null, source.error];
  const [row] = await db.batch<SourceRow>([
    ...(hash ? putContents(new Map([[hash, source]]), now) : []),
    sql`
      INSERT OR IGNORE INTO run_sources (run_id, url, hash, error)
      SELECT id, ${source.url}, ${hash}, ${error} FROM runs WHERE id = ${runId}`,
    selectSource(runId, source.url),
  ]);
  return parseRow(source.url, row) ?? source;
}

/** The page that each turn was checked against. */
export function getTurnPages(db: Db, turns: readonly Turn[]): Promise<(SourcePage | undefined)[]> {
  const pages = new Map<string, Promise<SourcePage | undefined>>();
  return Promise.all(
    turns.map(({ source }) => source && pages.getOrInsertComputed(source.hash, (hash) => getContent(db, hash))),
  );
}

/** `beforeRunId` must not be above the id of any open run. */
export const pruneRunSources = (beforeRunId: string): Statement =>
  sql`DELETE FROM run_sources WHERE run_id < ${beforeRunId}`;
