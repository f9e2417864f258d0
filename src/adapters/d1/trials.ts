import type { HashedCase } from "../../core/deploy/bundle.ts";
import type { ErrorKind } from "../../core/errors.ts";
import type { MonitorTrial } from "../../core/health/monitor-trial.ts";
import { buildTrialId, type PlannedTrial } from "../../core/run/plan.ts";
import { type Result, type Trial, type TrialSummary, trialSummarySchema } from "../../core/run/records.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { groupResults } from "../../core/run/summary.ts";
import type { TrialSignals } from "../../core/run/trial-result.ts";
import { putContents } from "./contents.ts";
import { buildChunkedStatements, type Db, type Page, type Statement, sql } from "./db.ts";
import { getTranscriptSizes, getTurns, MAX_READ_CHARS } from "./turns.ts";

/** A trial's summary with what the detector and alerts need of its plan. */
export type TrialRow = TrialSummary & MonitorTrial & { position: number };

const SELECT_TRIALS = sql`
  SELECT id, case_id AS "case", critical, repeat, extra, outcome, error_kind AS errorKind, reason, judged,
    judge_version AS judgeVersion, retried, latency_ms AS latencyMs, input_tokens AS inputTokens,
    output_tokens AS outputTokens, cost_usd AS costUsd, script_hash AS hash, position, page_after AS pageAfter,
    role, signals, ended_at AS endedAt
  FROM trials`;

type StoredRow = Omit<TrialRow, "signals"> & { signals: string | null };

/** A trial of format 1 has no signals. There, only a failure that no rule found has a verdict. */
function parseSignals({ signals, outcome, judged }: StoredRow): TrialSignals {
  if (signals !== null) return JSON.parse(signals);
  return outcome === "fail" ? { failure: { type: judged ? "verdict" : "rule", signature: "" } } : {};
}

/** `where` is the rest of the query, from WHERE on. */
export async function queryTrials(db: Db, where: Statement): Promise<TrialRow[]> {
  const rows = await db.all<StoredRow>(sql`${SELECT_TRIALS} ${where}`);
  return rows.map((row) => ({
    ...row,
    critical: Boolean(row.critical),
    extra: Boolean(row.extra),
    signals: parseSignals(row),
    judged: row.judged === null ? null : Boolean(row.judged),
  }));
}

export const matchRunTrials = (runId: string): Statement => sql`id > ${`${runId}-`} AND id < ${`${runId}.`}`;

export const getCaseTrials = (db: Db, run: { id: string; suite: string }, id: string): Promise<TrialRow[]> =>
  queryTrials(
    db,
    sql`INDEXED BY trials_case WHERE suite = ${run.suite} AND case_id = ${id} AND ${matchRunTrials(run.id)} ORDER BY id`,
  );

export const getTrialRows = (db: Db, runId: string): Promise<TrialRow[]> =>
  queryTrials(db, sql`WHERE ${matchRunTrials(runId)} ORDER BY id`);

async function withTurns(db: Db, rows: TrialRow[]): Promise<Trial[]> {
  const turns = await getTurns(
    db,
    rows.map((row) => row.id),
  );
  return rows.map((row) => ({ ...trialSummarySchema.parse(row), turns: turns.get(row.id) ?? [] }));
}

/** A control trial has no transcript of its own, and is not found. */
export const getTrialRow = async (db: Db, id: string): Promise<TrialRow | undefined> =>
  (await queryTrials(db, sql`WHERE id = ${id} AND control IS NULL`))[0];

export async function getTrial(db: Db, id: string): Promise<Trial | undefined> {
  const row = await getTrialRow(db, id);
  return row && (await withTurns(db, [row]))[0];
}

export interface ResultQuery {
  /** Also the cases that have only extra trials. They come after the planned ones. */
  extra?: boolean;
  cursor?: string;
  limit: number;
}

/**
 * Returns the position of the first case that exceeds `MAX_READ_CHARS`, or `defaultEnd`. The first case is always
 * included.
 */
async function findPageEnd(db: Db, rows: TrialRow[], defaultEnd: number): Promise<number> {
  const sizes = await getTranscriptSizes(
    db,
    rows.map((row) => row.id),
  );
  let chars = 0;
  for (const { id, position } of rows) {
    chars += sizes.get(id) ?? 0;
    if (chars > MAX_READ_CHARS && position !== rows[0]?.position) return position;
  }
  return defaultEnd;
}

export async function listResults(db: Db, runId: string, { extra, cursor, limit }: ResultQuery): Promise<Page<Result>> {
  const from = Number(cursor ?? 0);
  const rows = await queryTrials(
    db,
    sql`WHERE id >= ${buildTrialId(runId, from, 0)} AND id <= ${buildTrialId(runId, from + limit, 0)} ORDER BY id`,
  );
  const planned = new Set(rows.filter((row) => !row.extra).map((row) => row.position));
  const matchingRows = rows.filter((row) => extra || planned.has(row.position));
  const end = await findPageEnd(
    db,
    matchingRows.filter((row) => row.position < from + limit),
    from + limit,
  );
  const pageRows = matchingRows.filter((row) => row.position < end);
  return {
    items: groupResults(await withTurns(db, pageRows)),
    next: pageRows.length < matchingRows.length ? String(end) : null,
  };
}

/** The `suite` column of a run and its trials. It is empty for a probe, which keeps it out of lists and histories. */
export const getListedSuite = ({ suite, probe }: RunHeader): string => (probe ? "" : suite);

/** Also stores each case's script, so that a deploy does not affect a run in progress. */
export function insertTrials(run: RunHeader, trials: PlannedTrial<HashedCase>[], now: number): Statement[] {
  const rows = trials.map(({ case: testCase, ...plannedTrial }) => ({
    ...plannedTrial,
    case: testCase.id,
    hash: testCase.hash,
    critical: testCase.critical,
    pageAfter: testCase.pageAfter,
  }));
  return [
    ...putContents(new Map(trials.map((trial) => [trial.case.hash, trial.case.script])), now),
    ...buildChunkedStatements(
      rows,
      (json) => sql`
      INSERT OR IGNORE INTO trials
        (run_id, suite, target, id, case_id, script_hash, position, repeat, extra, rank, critical, page_after, role)
      SELECT ${run.id}, ${getListedSuite(run)}, ${run.target},
        value ->> 'id', value ->> 'case', value ->> 'hash', value ->> 'position', value ->> 'repeat',
        value ->> 'extra', value ->> 'rank', value ->> 'critical', value ->> 'pageAfter', value ->> 'role'
      FROM json_each(${json}) WHERE EXISTS (SELECT 1 FROM runs WHERE id = ${run.id})`,
    ),
  ];
}

/** Excludes planned trials that have replacements from the run's counts. */
export const markTrialsSuperseded = (ids: readonly string[]): Statement[] =>
  buildChunkedStatements(
    ids,
    (json) => sql`UPDATE trials SET extra = 1, role = 'superseded' WHERE id IN (SELECT value FROM json_each(${json}))`,
  );

/**
 * Ends the run's open trials as errors. One in flight keeps its slot until its call returns, but its result is dropped.
 * One with a stored session is leased once more, for its teardown.
 */
export const abandonTrials = (
  runId: string,
  error: { kind: ErrorKind; message: string },
  now: number,
  filter: Statement = sql`true`,
): Statement => sql`
  UPDATE trials INDEXED BY trials_open
  SET outcome = 'error', error_kind = ${error.kind}, reason = ${error.message}, ended_at = ${now},
    lease_until = CASE WHEN lease IS NOT NULL THEN lease_until END
  WHERE ${filter} AND run_id = ${runId} AND outcome IS NULL`;
