// The dashboard's case queries. No query here reads more rows as history grows.

import type { Outcome } from "../../core/checks/reply.ts";
import { createSearchMatcher } from "../../core/report/case-search.ts";
import { findShownTurnIndex } from "../../core/report/shown-turn.ts";
import type { Turn } from "../../core/run/records.ts";
import { type Db, LAST_ID, type Statement, sql } from "./db.ts";
import { matchRunTrials, queryTrials, type TrialRow } from "./trials.ts";

/** A canary tests the target, and a superseded trial has a replacement, so neither counts towards its case. */
const COUNTS_FOR_CASE = sql`coalesce(role, '') NOT IN ('canary', 'superseded')`;

/** A case's history omits cancelled trials, which say nothing about the bot. */
const matchHistory = (isMonitorOnly: boolean): Statement => sql`${COUNTS_FOR_CASE} AND error_kind IS NOT 'cancelled'
  ${isMonitorOnly ? sql`AND (SELECT monitor FROM runs WHERE runs.id = past.run_id)` : sql``}`;

const IS_SUBSTANTIVE = sql`coalesce(signals ->> '$.failure.type', '') NOT IN ('style', 'unconfirmed')`;

/** A target error in a monitor run that found the target neither down nor degraded. */
const IS_CRASH = sql`error_kind IS 'target' AND (
  SELECT assessment -> 'faults' IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM json_each(assessment, '$.faults') AS fault
    WHERE fault.value ->> 'kind' IN ('target-down', 'target-degraded'))
  FROM runs WHERE runs.id = run_id)`;

/** One case in one run, extra trials included. */
export interface Cell {
  case: string;
  run: string;
  at: number;
  /** 0 in an ad-hoc run. */
  monitor: number;
  hash: string;
  trials: number;
  pass: number;
  fail: number;
  error: number;
  /** Of `error`, the target errors that count against the case. */
  crash: number;
  /** Of `pass`, `fail` and `crash`, the extra trials. */
  extraPass: number;
  extraFail: number;
  extraCrash: number;
  /** The trial to link to: the first substantive failure, else the first failure, else the first error. */
  trial: string;
  reason: string | null;
  latencyMs: number | null;
}

/**
 * Returns cells by case id, oldest first. `from` is the FROM and WHERE clauses, and must include the table `trials`.
 */
async function queryCells(db: Db, from: Statement): Promise<Map<string, Cell[]>> {
  // With exactly one min() in a query, SQLite takes the bare columns from the row that holds it.
  const cells = await db.all<Cell>(sql`
    SELECT case_id AS "case", run_id AS run, (SELECT created_at FROM runs WHERE runs.id = run_id) AS at,
      (SELECT monitor FROM runs WHERE runs.id = run_id) AS monitor,
      script_hash AS hash, count(*) AS trials, sum(outcome IS 'pass') AS pass, sum(outcome IS 'fail') AS fail,
      sum(outcome IS 'error') AS error, sum(extra AND outcome IS 'pass') AS extraPass,
      sum(extra AND outcome IS 'fail') AS extraFail, sum(${IS_CRASH}) AS crash,
      sum(extra AND ${IS_CRASH}) AS extraCrash, trials.id AS trial, reason, latency_ms AS latencyMs,
      min(CASE outcome WHEN 'fail' THEN NOT ${IS_SUBSTANTIVE} WHEN 'error' THEN 2 ELSE 3 END || trials.id) AS worst
    ${from} GROUP BY case_id, run_id ORDER BY case_id, run_id`);
  return Map.groupBy(cells, (cell) => cell.case);
}

export const getCells = (db: Db, suite: string, cases: string[], runs: string[]): Promise<Map<string, Cell[]>> =>
  queryCells(
    db,
    sql`
      FROM json_each(${JSON.stringify(cases)}) AS case_ids CROSS JOIN json_each(${JSON.stringify(runs)}) AS run_ids
      CROSS JOIN trials INDEXED BY trials_case
      WHERE suite = ${suite} AND case_id = case_ids.value AND ${COUNTS_FOR_CASE}
        AND trials.id > run_ids.value || '-' AND trials.id < run_ids.value || '.'`,
  );

/** Each case's last `trialLimit` trials before `beforeRunId`, regardless of how often it is sampled. */
export const getPastCells = (
  db: Db,
  suite: string,
  cases: string[],
  trialLimit: number,
  beforeRunId = LAST_ID,
  isMonitorOnly = false,
): Promise<Map<string, Cell[]>> =>
  queryCells(
    db,
    sql`
      FROM json_each(${JSON.stringify(cases)}) AS case_ids CROSS JOIN trials
      WHERE trials.id IN (
        SELECT id FROM trials AS past INDEXED BY trials_case
        WHERE suite = ${suite} AND case_id = case_ids.value AND id < ${beforeRunId} AND ${matchHistory(isMonitorOnly)}
        ORDER BY id DESC LIMIT ${trialLimit})`,
  );

const selectNonPassing = (suite: string): Statement =>
  sql`FROM trials INDEXED BY trials_trouble WHERE suite = ${suite} AND outcome IN ('fail', 'error') AND ${COUNTS_FOR_CASE}`;

/**
 * Returns the failed cases among a suite's last `trialLimit` non-passing trials after `sinceRunId`, most recently
 * failed first.
 */
export async function getFailingCases(
  db: Db,
  suite: string,
  sinceRunId: string,
  trialLimit: number,
): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    SELECT case_id AS id
    FROM (SELECT case_id, run_id, outcome ${selectNonPassing(suite)} AND id > ${sinceRunId} ORDER BY id DESC LIMIT ${trialLimit})
    WHERE outcome = 'fail' GROUP BY case_id ORDER BY max(run_id) DESC, count(*) DESC`);
  return rows.map((row) => row.id);
}

export interface NonPassingTrial {
  id: string;
  case: string;
  critical: number;
  extra: number;
  outcome: "fail" | "error";
  errorKind: string | null;
  reason: string | null;
  /** 0 for a style-only failure, or one that the second opinion contradicts. */
  isSubstantive: number;
  /** The outcome of the case's last trial before this run. For a monitor run, ad-hoc trials are ignored. */
  before: Outcome | null;
}

/** A run's trials with a failure or an error, in planned order: critical cases first. */
export const getNonPassingTrials = (
  db: Db,
  run: { id: string; suite: string; monitor?: boolean },
  limit: number,
): Promise<NonPassingTrial[]> =>
  db.all(sql`
    SELECT id, case_id AS "case", critical, extra, outcome, error_kind AS errorKind, reason, ${IS_SUBSTANTIVE} AS isSubstantive,
      (SELECT outcome FROM trials AS past INDEXED BY trials_case
        WHERE past.suite = trials.suite AND past.case_id = trials.case_id AND past.id < ${run.id}
          AND ${matchHistory(run.monitor === true)}
        ORDER BY past.id DESC LIMIT 1) AS before
    ${selectNonPassing(run.suite)} AND ${matchRunTrials(run.id)} ORDER BY id LIMIT ${limit}`);

export interface CaseQuery {
  critical: boolean;
  search: string;
  /** A trial's id: the page starts with its case. */
  cursor?: string;
  limit: number;
}

/** The first trial of each of a run's cases. */
export async function getFirstTrials(db: Db, run: string, query: CaseQuery): Promise<TrialRow[]> {
  const where = sql`
    WHERE id >= max(${`${run}-`}, ${query.cursor ?? ""}) AND id < ${`${run}.`} AND repeat = 0
      AND critical >= ${query.critical} ORDER BY id`;
  if (query.search === "") return queryTrials(db, sql`${where} LIMIT ${query.limit}`);
  // SQLite's lower() folds only ASCII, so the case ids are matched here.
  const isMatch = createSearchMatcher(query.search);
  const candidates = await db.all<{ id: string; caseId: string }>(
    sql`SELECT id, case_id AS caseId FROM trials ${where}`,
  );
  const ids = candidates.filter(({ caseId }) => isMatch(caseId)).map(({ id }) => id);
  return queryTrials(
    db,
    sql`WHERE id IN (SELECT value FROM json_each(${JSON.stringify(ids.slice(0, query.limit))})) ORDER BY id`,
  );
}

export const getTrialRowsById = (db: Db, ids: string[]): Promise<TrialRow[]> =>
  queryTrials(db, sql`WHERE id IN (SELECT value FROM json_each(${JSON.stringify(ids)}))`);

export type IndexedTurn = Turn & {
  suite: string;
  position: number;
  /** The reply that the case's `user` answered with this turn. */
  precedingReply?: string;
};

/** The turn that explains each trial's outcome, without its evidence. A pruned trial has none. */
export async function getShownTurns(db: Db, trials: string[]): Promise<Map<string, IndexedTurn>> {
  const rows = await db.all<{ id: string; suite: string; outcome: Outcome | null; body: string }>(sql`
    SELECT trial_id AS id, suite, outcome, turns.body FROM turns CROSS JOIN trials ON trials.id = trial_id
    WHERE trial_id IN (SELECT value FROM json_each(${JSON.stringify(trials)})) ORDER BY trial_id, turns.position`);
  const shownTurns = new Map<string, IndexedTurn>();
  for (const [id, trialRows] of Map.groupBy(rows, (row) => row.id)) {
    const { suite = "", outcome = null } = trialRows[0] ?? {};
    const turns = trialRows.map(({ body }): Turn => JSON.parse(body));
    const position = findShownTurnIndex({ outcome, turns });
    const turn = turns[position];
    const precedingReply = turn?.answers && turns[position - 1]?.reply?.text;
    if (turn) shownTurns.set(id, { ...turn, suite, position, precedingReply });
  }
  return shownTurns;
}
