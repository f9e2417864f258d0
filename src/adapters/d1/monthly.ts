// The monthly report's queries. None reads a trial or a transcript.
import { fillAlertDefaults, type TrackedAlert } from "../../core/alerts/alert.ts";
import { type Defect, MAX_QUESTION_CHARS } from "../../core/monthly/defects.ts";
import type { ReportRun } from "../../core/monthly/figures.ts";
import type { Period, TimeSpan } from "../../core/monthly/period.ts";
import type { CutList, SeenDefect } from "../../core/monthly/schema.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { FIRED_AT } from "./alerts.ts";
import { buildChunkedStatements, type Db, LAST_ID, type Statement, sql } from "./db.ts";
import { matchTimeRange } from "./filters.ts";

/** A run every minute is 44,640 a month, which one response should not hold. */
const RUNS_PER_QUERY = 5000;
const MAX_ALERTS = 200;
const MAX_DEFECTS = 50;

/** Newest first. The case ids of an assessment are left out, because a run may name thousands. */
async function queryReportRuns(db: Db, suite: string, range: Statement, limit: number): Promise<[string, ReportRun][]> {
  const rows = await db.all<{ id: string; body: string }>(sql`
    SELECT id, json_object(
      'at', created_at, 'finishedAt', finished_at, 'counts', summary -> 'counts', 'errors', summary -> 'errors',
      'trials', summary -> 'trials', 'latencyMs', summary -> 'latencyMs', 'groundingChecked', head -> 'groundingChecked',
      'hasJudge', json(iif(head ->> 'judge' IS NULL, 'false', 'true')),
      'assessment', json_replace(json_remove(assessment, '$.asked', '$.doubted'), '$.broken', json_array(), '$.band', NULL,
        '$.faults', json((SELECT json_group_array(json_set(value, '$.cases', json_array())) FROM json_each(assessment, '$.faults'))))
    ) AS body
    FROM runs INDEXED BY runs_monitor
    WHERE suite = ${suite} AND monitor = 1 AND status = 'done' ${range} ORDER BY id DESC LIMIT ${limit}`);
  return rows.map(({ id, body }) => [id, JSON.parse(body)]);
}

/** The suite's finished monitor runs in `span`, and the last one before it. Oldest first. */
export async function getReportRuns(db: Db, suite: string, { from, to }: TimeSpan): Promise<ReportRun[]> {
  const createdAt = sql`created_at`;
  const pages = [await queryReportRuns(db, suite, matchTimeRange({ until: from }, createdAt, LAST_ID), 1)];
  for (let cursor: string | undefined = LAST_ID; cursor !== undefined;) {
    const range = matchTimeRange({ since: from, until: to }, createdAt, cursor);
    const page = await queryReportRuns(db, suite, range, RUNS_PER_QUERY);
    pages.push(page);
    cursor = page[RUNS_PER_QUERY - 1]?.[0];
  }
  return pages.flatMap((page) => page.map(([, run]) => run)).sort((left, right) => left.at - right.at);
}

/** The suite's alerts that fired at some time in `span`, oldest first. Beyond `MAX_ALERTS`, pages are kept first. */
export async function getReportAlerts(db: Db, suite: string, { from, to }: TimeSpan): Promise<CutList<TrackedAlert>> {
  const rows = await db.all<{ body: string; total: number }>(sql`
    SELECT body, count(*) OVER () AS total FROM alerts INDEXED BY alerts_suite
    WHERE suite = ${suite} AND coalesce(resolved_at, ${from}) >= ${from} ${matchTimeRange({ until: to }, FIRED_AT, LAST_ID)}
    ORDER BY body ->> 'onCall' DESC, id LIMIT ${MAX_ALERTS}`);
  const items = rows.map(({ body }) => fillAlertDefaults<TrackedAlert>(JSON.parse(body)));
  return { total: rows[0]?.total ?? 0, items: items.sort((left, right) => (left.id < right.id ? -1 : 1)) };
}

export interface DefectRow {
  hash: string;
  trialIds: string[];
  defect: Defect;
}

/** Adds one run's trials to each defect's row for `day`. Idempotent. */
export const putDefects = (suite: string, day: string, rows: DefectRow[]): Statement[] =>
  buildChunkedStatements(
    rows,
    (json) => sql`
      INSERT INTO defects (day, suite, hash, trial_ids, body)
      SELECT ${day}, ${suite}, value ->> 'hash', value -> 'trialIds', value -> 'defect' FROM json_each(${json}) WHERE true
      ON CONFLICT (day, suite, hash) DO UPDATE SET trial_ids = rtrim(trial_ids, ']') || ',' || ltrim(excluded.trial_ids, '[')
      WHERE instr(trial_ids, excluded.trial_ids -> 0) = 0`,
  );

/** Deletes only the oldest day, which keeps the write short. */
export const deleteOldDefects = (beforeDay: string): Statement => sql`
  DELETE FROM defects WHERE day = (SELECT min(day) FROM defects WHERE day < ${beforeDay})`;

/**
 * The defects of `period`, most frequent first. Labels count whenever they were given: a pass removes the defects of its
 * trial, and the cause `content` adds one.
 */
export async function getReportDefects(
  db: Db,
  suite: string,
  period: Period,
): Promise<Record<"inventedValues" | "contentToFix", CutList<SeenDefect>>> {
  const days = period.days.map(({ date, from, to }) => [date, createSortableId(from, ""), createSortableId(to, "")]);
  const [fromId, toId] = [createSortableId(period.from, ""), createSortableId(period.to, "")];
  const rows = await db.all<{ body: string; isInvented: number; total: number }>(sql`
    WITH days AS MATERIALIZED (
      SELECT value ->> 0 AS day, value ->> 1 AS from_id, value ->> 2 AS to_id FROM json_each(${JSON.stringify(days)})),
    month_labels AS MATERIALIZED (
      SELECT trial_id, case_id, body ->> 'outcome' AS outcome, body ->> 'cause' AS cause, body ->> 'note' AS note,
        iif(body ->> 'cause' = 'content', example ->> '$.turns[#-1].ask', NULL) AS question
      FROM labels INDEXED BY labels_suite
      WHERE suite = ${suite} AND id >= ${fromId} AND latest = 1 AND trial_id >= ${fromId} AND trial_id < ${toId}),
    sightings AS (
      SELECT hash, day, body, json_array_length(trial_ids) AS trial_count,
        EXISTS (SELECT 1 FROM json_each(trial_ids) WHERE value IN (SELECT trial_id FROM month_labels WHERE outcome = 'pass'))
          AS is_overruled
      FROM days CROSS JOIN defects USING (day) WHERE suite = ${suite}
      UNION ALL
      SELECT json_array(case_id, note), day,
        json_patch('{}', json_object('kind', 'labelled-content', 'case', case_id, 'foundBy', 'label', 'note', note,
          'question', coalesce(substr(question, 1, ${MAX_QUESTION_CHARS}), ''))), 1, false
      FROM month_labels JOIN days ON trial_id >= from_id AND trial_id < to_id WHERE cause = 'content'),
    grouped AS (
      SELECT hash, max(body) AS body, sum(trial_count) AS trial_count, min(day) AS first_day, max(day) AS last_day,
        max(body) ->> 'kind' = 'invented-value' AS isInvented
      FROM sightings GROUP BY hash HAVING NOT max(is_overruled))
    SELECT json_set(body, '$.trialCount', trial_count, '$.firstDay', first_day, '$.lastDay', last_day) AS body,
      isInvented, total
    FROM (
      SELECT *, count(*) OVER (PARTITION BY isInvented) AS total,
        row_number() OVER (PARTITION BY isInvented ORDER BY trial_count DESC, last_day DESC, hash) AS row_index
      FROM grouped)
    WHERE row_index <= ${MAX_DEFECTS} ORDER BY row_index`);
  const buildList = (isInvented: number): CutList<SeenDefect> => {
    const matching = rows.filter((row) => row.isInvented === isInvented);
    return { total: matching[0]?.total ?? 0, items: matching.map(({ body }) => JSON.parse(body)) };
  };
  return { inventedValues: buildList(1), contentToFix: buildList(0) };
}
