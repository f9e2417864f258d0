import { toUtcDayNumber } from "./contents.ts";
import { type Db, type Statement, sql } from "./db.ts";

/** Rows deleted by one statement, which keeps each write short. */
const STEP_ROWS = 500;

export interface PruneStep {
  /** `cursor` and `before` are exclusive bounds on trial ids. */
  cursor: string;
  before: string;
  /** Ids of the runs and trials that firing alerts refer to. */
  pinned: string[];
  now: number;
}

const isRetained = (trialId: Statement, pinned: string[]): Statement => sql`(
  EXISTS (SELECT 1 FROM labels WHERE labels.trial_id = ${trialId})
  OR ${trialId} IN (SELECT value FROM json_each(${JSON.stringify(pinned)}))
  OR substr(${trialId}, 1, instr(${trialId}, '-') - 1) IN (SELECT value FROM json_each(${JSON.stringify(pinned)})))`;

async function findStepEndId(
  db: Db,
  table: Statement,
  id: Statement,
  { cursor, before }: PruneStep,
): Promise<string | undefined> {
  const row = await db.first<{ last: string | null }>(sql`
    SELECT max(id) AS last FROM (
      SELECT ${id} AS id FROM ${table} WHERE ${id} > ${cursor} AND ${id} < ${before} ORDER BY ${id} LIMIT ${STEP_ROWS})`);
  return row?.last ?? undefined;
}

/** Returns the next cursor, or undefined when no old transcript is left. */
export async function pruneTranscripts(db: Db, step: PruneStep): Promise<string | undefined> {
  const lastId = await findStepEndId(db, sql`turns`, sql`trial_id`, step);
  if (lastId === undefined) return undefined;
  const inStep = sql`trial_id > ${step.cursor} AND trial_id <= ${lastId}`;
  const today = toUtcDayNumber(step.now);
  await db.batch([
    sql`DELETE FROM turns WHERE ${inStep} AND NOT ${isRetained(sql`turns.trial_id`, step.pinned)}`,
    // Marks the evidence, pages, scripts and traits of the retained turns as used, so that `pruneContents` keeps them.
    sql`
      UPDATE contents SET used_on = ${today} WHERE used_on < ${today} AND hash IN (
        SELECT value FROM turns JOIN trials ON trials.id = trial_id JOIN runs ON runs.id = run_id,
          json_each(json_array(evidence_hash, turns.body ->> '$.source.hash', script_hash, traits_hash))
        WHERE ${inStep})`,
  ]);
  return lastId;
}

/** Returns the next cursor, or undefined when no old trial is left. */
export async function pruneTrials(db: Db, step: PruneStep): Promise<string | undefined> {
  const lastId = await findStepEndId(db, sql`trials`, sql`id`, step);
  if (lastId === undefined) return undefined;
  await db.batch([
    sql`
      DELETE FROM trials WHERE id > ${step.cursor} AND id <= ${lastId} AND NOT ${isRetained(sql`trials.id`, step.pinned)}
        AND NOT EXISTS (SELECT 1 FROM turns WHERE trial_id = trials.id)`,
  ]);
  return lastId;
}

/** Returns whether there may be more. */
export async function pruneContents(db: Db, unusedSince: number): Promise<boolean> {
  const deleted = await db.all(sql`
    DELETE FROM contents
    WHERE hash IN (SELECT hash FROM contents WHERE used_on < ${toUtcDayNumber(unusedSince)} LIMIT ${STEP_ROWS})
    RETURNING 1`);
  return deleted.length === STEP_ROWS;
}
