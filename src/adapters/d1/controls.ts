// Control trials are leased like other trials. An empty `suite` and ids outside the run's id range exclude them from
// lists.

import type { Outcome } from "../../core/checks/reply.ts";
import type { HashedCase } from "../../core/deploy/bundle.ts";
import type { ControlResult } from "../../core/health/controls.ts";
import { type ControlSource, NO_CONTROL_REPLY } from "../../core/run/control.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { putContents } from "./contents.ts";
import { buildChunkedStatements, type Db, type Statement, sql } from "./db.ts";

/** How many of a case's latest trials are searched for a control reply. */
const LOOKBACK_TRIAL_COUNT = 200;

export function insertControlTrials(
  run: RunHeader,
  controls: { case: HashedCase; source: ControlSource }[],
  offset: number,
  now: number,
): Statement[] {
  const rows = controls.map(({ case: { id, hash }, source }, index) => ({
    id: `${run.id}.${String(offset + index).padStart(5, "0")}`,
    case: id,
    hash,
    source,
    rank: index,
  }));
  return [
    ...putContents(new Map(controls.map((control) => [control.case.hash, control.case.script])), now),
    ...buildChunkedStatements(
      rows,
      (json) => sql`
        INSERT OR IGNORE INTO trials
          (run_id, suite, target, id, case_id, script_hash, position, repeat, extra, rank, critical, control)
        SELECT ${run.id}, '', ${run.target}, value ->> 'id', value ->> 'case', value ->> 'hash', 0,
          value ->> '$.source.index', 1, value ->> 'rank', 0, value -> 'source'
        FROM json_each(${json})`,
    ),
  ];
}

/** Returns undefined while any control trial of the run is open. */
export async function getControlResults(db: Db, runId: string): Promise<ControlResult[] | undefined> {
  const rows = await db.all<{ case: string; index: number; outcome: Outcome | null; reason: string | null }>(sql`
    SELECT case_id AS "case", repeat AS "index", outcome, reason FROM trials
    WHERE id > ${`${runId}.`} AND id < ${`${runId}/`}`);
  const results = rows.flatMap(({ outcome, reason, ...row }): ControlResult[] =>
    outcome === null ? [] : [{ ...row, outcome: reason === NO_CONTROL_REPLY ? "missing" : outcome }],
  );
  return results.length === rows.length ? results : undefined;
}

/** The id of the passing trial that `source` selects, among those before the run that still have a transcript. */
export async function findControlReply(
  db: Db,
  run: Pick<RunHeader, "id" | "suite">,
  caseId: string,
  { hash, judge, index }: ControlSource,
): Promise<string | undefined> {
  const row = await db.first<{ id: string }>(sql`
    SELECT recent.id FROM (
      SELECT id, run_id, outcome, script_hash, judge_version FROM trials INDEXED BY trials_case
      WHERE suite = ${run.suite} AND case_id = ${caseId} AND id < ${run.id} ORDER BY id DESC LIMIT ${LOOKBACK_TRIAL_COUNT}
    ) AS recent CROSS JOIN runs ON runs.id = run_id
    WHERE outcome = 'pass' AND script_hash = ${hash}
      AND coalesce((head ->> 'judgeFingerprint') || '@' || judge_version, '') IS NOT ${judge}
      AND EXISTS (SELECT 1 FROM turns WHERE trial_id = recent.id)
    ORDER BY recent.id DESC LIMIT 1 OFFSET ${index}`);
  return row?.id;
}
