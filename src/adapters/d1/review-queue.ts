import type { ReviewItem } from "../../core/review/label.ts";
import { buildChunkedStatements, buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { matchSuites, type SuiteFilter } from "./filters.ts";

export interface QueueEntry {
  /** Deduplication key: entries with the same `kind` are one item. Its prefix is the hash of the entry's group. */
  kind: string;
  /** From 0 to 9; the highest is listed first. */
  priority: number;
  item: Omit<ReviewItem, "runs"> & { replyHash?: string };
}

/** An entry from the same run as the stored one, or an earlier run, changes nothing. */
export const putQueueEntries = (entries: QueueEntry[]): Statement[] =>
  buildChunkedStatements(
    entries,
    (json) => sql`
      INSERT INTO review_queue (kind, trial_id, suite, rank, body)
      SELECT value ->> 'kind', value ->> '$.item.trial', value ->> '$.item.suite',
        (value ->> 'priority') || (value ->> '$.item.trial'), value -> 'item'
      FROM json_each(${json}) WHERE NOT EXISTS (SELECT 1 FROM labels WHERE trial_id = value ->> '$.item.trial')
      ON CONFLICT (kind) DO UPDATE
      SET trial_id = excluded.trial_id, rank = excluded.rank, body = excluded.body, runs = runs + 1
      WHERE excluded.body ->> 'run' > body ->> 'run'`,
  );

/** Trims each group to its newest `keptCount` items, but never deletes an item of `runId`. */
export const trimQueueGroups = (runId: string, groups: { group: string; keptCount: number }[]): Statement[] =>
  buildChunkedStatements(
    groups,
    (json) => sql`
      DELETE FROM review_queue WHERE kind IN (
        SELECT kind FROM (
          SELECT kind, trial_id, value ->> 'keptCount' AS kept_count,
            row_number() OVER (PARTITION BY value ->> 'group' ORDER BY trial_id DESC) AS row_index
          FROM json_each(${json}) CROSS JOIN review_queue
            ON kind >= value ->> 'group' AND kind < (value ->> 'group') || ${LAST_ID})
        WHERE row_index > kept_count AND trial_id < ${runId})`,
  );

/** Removes the trial, and any other with the same reply. */
export const removeFromQueue = (suite: string, trial: string, replyHash: string | undefined): Statement => sql`
  DELETE FROM review_queue INDEXED BY review_queue_suite
  WHERE suite = ${suite} AND (trial_id = ${trial} OR body ->> 'replyHash' = ${replyHash})`;

export interface ReviewQuery extends SuiteFilter {
  suite?: string;
  cursor?: string;
  limit: number;
}

/** Highest priority first, then newest first. */
export async function listReviewQueue(db: Db, query: ReviewQuery): Promise<Page<ReviewItem>> {
  const { suite, cursor = LAST_ID, limit } = query;
  const rows = await db.all<{ id: string; runs: number; body: string }>(sql`
    SELECT rank AS id, runs, json_remove(body, '$.replyHash') AS body FROM review_queue
    ${query.suites ? sql`INDEXED BY review_queue_suite` : sql``} WHERE rank < ${cursor} ${matchSuites(query)}
    ${suite === undefined ? sql`` : sql`AND suite = ${suite}`} ORDER BY rank DESC LIMIT ${limit + 1}`);
  const { items, next } = buildPage(rows, limit);
  return { items: items.map(({ runs, body }) => ({ ...JSON.parse(body), runs })), next };
}
