import { hashContent } from "../../core/hash.ts";
import type { Turn } from "../../core/run/records.ts";
import { putContents } from "./contents.ts";
import { chunkBySize, type Db, type Statement, sql } from "./db.ts";

/**
 * If `condition` holds, stores the last of `turns` and deletes stored turns after it. Evidence is deduplicated by hash.
 */
export async function putLastTurn(
  trialId: string,
  turns: Turn[],
  condition: Statement,
  now: number,
): Promise<Statement[]> {
  const deleteLaterTurns = sql`DELETE FROM turns WHERE trial_id = ${trialId} AND position >= ${turns.length} AND ${condition}`;
  const turn = turns.at(-1);
  if (!turn) return [deleteLaterTurns];
  const evidence = turn.reply?.evidence ?? [];
  const hash = evidence.length > 0 ? await hashContent(evidence) : null;
  const body = JSON.stringify({ ...turn, reply: turn.reply && { ...turn.reply, evidence: [] } });
  return [
    deleteLaterTurns,
    ...(hash ? putContents(new Map([[hash, evidence]]), now) : []),
    sql`
      INSERT INTO turns (trial_id, position, evidence_hash, body)
      SELECT ${trialId}, ${turns.length - 1}, ${hash}, ${body} WHERE ${condition}
      ON CONFLICT (trial_id, position) DO UPDATE SET evidence_hash = excluded.evidence_hash, body = excluded.body`,
  ];
}

export async function getTurns(db: Db, trialIds: string[]): Promise<Map<string, Turn[]>> {
  const rows = await db.all<{ trial_id: string; body: string; evidence: string | null }>(sql`
    SELECT trial_id, body, (SELECT contents.body FROM contents WHERE hash = evidence_hash) AS evidence
    FROM turns WHERE trial_id IN (SELECT value FROM json_each(${JSON.stringify(trialIds)}))
    ORDER BY trial_id, position`);
  const turns = new Map<string, Turn[]>(trialIds.map((id) => [id, []]));
  for (const row of rows) {
    const turn: Turn = JSON.parse(row.body);
    if (turn.reply && row.evidence) turn.reply.evidence = JSON.parse(row.evidence);
    turns.get(row.trial_id)?.push(turn);
  }
  return turns;
}

/** In characters, evidence included, without reading the transcripts into the Worker. */
export async function getTranscriptSizes(db: Db, trialIds: string[]): Promise<Map<string, number>> {
  const rows = await db.all<{ id: string; chars: number }>(sql`
    SELECT trial_id AS id,
      sum(length(body) + coalesce((SELECT length(contents.body) FROM contents WHERE hash = evidence_hash), 0)) AS chars
    FROM turns WHERE trial_id IN (SELECT value FROM json_each(${JSON.stringify(trialIds)})) GROUP BY trial_id`);
  return new Map(rows.map(({ id, chars }) => [id, chars]));
}

/** Maximum transcript characters in one read, which keeps memory well below the Worker's 128 MB. */
export const MAX_READ_CHARS = 4_000_000;

/** Loads transcripts in chunks of `MAX_READ_CHARS`, so memory does not grow with the number of trials. */
export async function* iterateTrialsWithTurns<Trial extends { id: string }>(
  db: Db,
  trials: Trial[],
): AsyncGenerator<[Trial, Turn[]]> {
  if (trials.length === 0) return;
  const getIds = (subset: Trial[]): string[] => subset.map((trial) => trial.id);
  const sizes = await getTranscriptSizes(db, getIds(trials));
  for (const group of chunkBySize(trials, (trial) => sizes.get(trial.id) ?? 0, MAX_READ_CHARS)) {
    const turns = await getTurns(db, getIds(group));
    for (const trial of group) yield [trial, turns.get(trial.id) ?? []];
  }
}
