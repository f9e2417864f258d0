// Run and trial queries for alerting.
import type { Failure } from "../../core/alerts/alert.ts";
import type { SuiteDigest } from "../../core/alerts/message.ts";
import type { ComparedTrial } from "../../core/diagnosis/comparison.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { type Db, type Statement, sql } from "./db.ts";

/** Number of a case's latest trials that are searched for its last passing reply. */
const LOOKBACK_TRIAL_COUNT = 300;
/** Longer than any text in a notification, but bounds the read of a huge reply. */
const MAX_TEXT_CHARS = 4000;

const MAX_EARLIER_TURNS = 4;

/** For a row of `trials`: its case's last passing trial in an earlier run, preferably with the same script. */
const LAST_PASSING_ID = sql`(
  SELECT id FROM (
    SELECT id, outcome, script_hash FROM trials AS earlier
    WHERE earlier.suite = coalesce(nullif(trials.suite, ''), (SELECT head ->> 'suite' FROM runs WHERE id = trials.run_id))
      AND earlier.case_id = trials.case_id AND earlier.id < trials.run_id
    ORDER BY earlier.id DESC LIMIT ${LOOKBACK_TRIAL_COUNT}
  ) AS recent WHERE recent.outcome = 'pass'
  ORDER BY recent.script_hash = trials.script_hash DESC, id DESC LIMIT 1)`;

type FailureRow = Omit<Failure, "lastGood" | "earlier"> & {
  earlier: string;
  goodTrial: string | null;
  goodReply: string | null;
};

/**
 * Returns each trial's decisive turn, with the same turn of the case's last passing trial in an earlier run. Turns that
 * a user wrote do not line up between trials, so for those it is that trial's last turn.
 */
export async function getFailures(db: Db, trialIds: string[]): Promise<Failure[]> {
  const rows = await db.all<FailureRow>(sql`
    WITH failed AS MATERIALIZED (
      SELECT key, trials.id AS trial, case_id, reason,
        coalesce(signals ->> '$.failure.turnIndex', (SELECT max(position) FROM turns WHERE trial_id = trials.id)) AS turn,
        ${LAST_PASSING_ID} AS goodTrial
      FROM json_each(${JSON.stringify(trialIds)}) CROSS JOIN trials ON trials.id = value)
    SELECT trial, case_id AS "case", coalesce(reason, '') AS reason, goodTrial,
      coalesce(substr(bad.body ->> 'ask', 1, ${MAX_TEXT_CHARS}), '') AS question,
      substr(bad.body ->> '$.reply.text', 1, ${MAX_TEXT_CHARS}) AS reply,
      substr(good.body ->> '$.reply.text', 1, ${MAX_TEXT_CHARS}) AS goodReply,
      (SELECT json_group_array(json_object('question', question, 'reply', reply)) FROM (
        SELECT substr(body ->> 'ask', 1, ${MAX_TEXT_CHARS}) AS question,
          coalesce(substr(body ->> '$.reply.text', 1, ${MAX_TEXT_CHARS}), '') AS reply
        FROM turns WHERE trial_id = trial AND position < turn AND position >= turn - ${MAX_EARLIER_TURNS} ORDER BY position
      )) AS earlier
    FROM failed
    LEFT JOIN turns AS bad ON bad.trial_id = trial AND bad.position = turn
    LEFT JOIN turns AS good ON good.trial_id = goodTrial AND good.position = CASE
      WHEN bad.body ->> 'answers' IS NULL THEN turn ELSE (SELECT max(position) FROM turns WHERE trial_id = goodTrial) END
    ORDER BY key`);
  return rows.map(({ goodTrial, goodReply, earlier, ...failure }) => ({
    ...failure,
    ...(earlier !== "[]" && { earlier: JSON.parse(earlier) }),
    lastGood: goodTrial === null || goodReply === null ? null : { trial: goodTrial, reply: goodReply },
  }));
}

type PairedTrial = Omit<ComparedTrial, "turns"> & { id: string };

export interface TrialPair {
  failing: PairedTrial;
  passing?: PairedTrial;
}

/** Pairs each of `trialIds`, in order, with its case's last passing trial. Reads no transcript. */
export async function getTrialPairs(db: Db, trialIds: string[]): Promise<TrialPair[]> {
  const selectTrial = (id: Statement): Statement => sql`(
    SELECT json_object('id', trials.id, 'caseHash', script_hash, 'judgeFingerprint', head ->> 'judgeFingerprint',
      'locale', head ->> '$.anchor.locale')
    FROM trials CROSS JOIN runs ON runs.id = run_id WHERE trials.id = ${id})`;
  const rows = await db.all<{ failing: string; passing: string | null }>(sql`
    WITH pairs AS MATERIALIZED (
      SELECT key, trials.id AS failing_id, ${LAST_PASSING_ID} AS passing_id
      FROM json_each(${JSON.stringify(trialIds)}) CROSS JOIN trials ON trials.id = value)
    SELECT ${selectTrial(sql`failing_id`)} AS failing, ${selectTrial(sql`passing_id`)} AS passing FROM pairs ORDER BY key`);
  return rows.map(({ failing, passing }) => ({
    failing: JSON.parse(failing),
    passing: passing === null ? undefined : JSON.parse(passing),
  }));
}

export const getStartKey = async (db: Db, run: string): Promise<string | undefined> =>
  (await db.first<{ key: string }>(sql`SELECT start_key AS key FROM runs WHERE id = ${run}`))?.key;

const selectLatestRunIds = (limit: number, minRunId = ""): Statement => sql`
  SELECT id FROM runs INDEXED BY runs_monitor
  WHERE suite = suite_names.value AND monitor = 1 AND status = 'done' AND id >= ${minRunId} ORDER BY id DESC LIMIT ${limit}`;

const TOTAL_COST = sql`total((SELECT usd FROM spend WHERE scope = 'run:' || runs.id))`;

/**
 * Returns the mean trial cost in USD over each suite's last 10 monitor runs. Excludes trials with a budget error, which
 * would lower it, and runs with over 10% judge errors, whose calls may each cost a whole reservation.
 */
export async function getTrialCosts(db: Db, suites: string[]): Promise<Map<string, number>> {
  const rows = await db.all<{ suite: string; usd: number | null }>(sql`
    SELECT suite,
      ${TOTAL_COST} / total((summary ->> '$.trials.ended') - coalesce(summary ->> '$.errors.budget', 0)) AS usd
    FROM json_each(${JSON.stringify(suites)}) AS suite_names CROSS JOIN runs ON runs.id IN (${selectLatestRunIds(10)})
    WHERE coalesce(summary ->> '$.errors.judge', 0) <= (summary ->> '$.trials.planned') / 10.0
    GROUP BY suite`);
  return new Map(rows.flatMap(({ suite, usd }) => (usd === null ? [] : [[suite, usd]])));
}

export async function getLastRunTimes(db: Db, suites: string[]): Promise<Map<string, number>> {
  const rows = await db.all<{ suite: string; at: number }>(sql`
    SELECT suite, created_at AS at
    FROM json_each(${JSON.stringify(suites)}) AS suite_names CROSS JOIN runs ON runs.id = (${selectLatestRunIds(1)})`);
  return new Map(rows.map(({ suite, at }) => [suite, at]));
}

/** Returns those of `runIds` in which no trial has ended after `since`. */
export async function getIdleRunIds(db: Db, runIds: string[], since: number): Promise<Set<string>> {
  if (runIds.length === 0) return new Set();
  const rows = await db.all<{ id: string }>(sql`
    SELECT value AS id FROM json_each(${JSON.stringify(runIds)}) WHERE NOT EXISTS (
      SELECT 1 FROM trials WHERE trials.id > value || '-' AND trials.id < value || '.' AND ended_at > ${since})`);
  return new Set(rows.map(({ id }) => id));
}

/** One day of a schedule that runs every minute. */
const MAX_DIGEST_RUNS = 1440;

type DailyStatsRow = Pick<SuiteDigest, "suite" | "runs" | "passRate" | "costUsd">;

/** Aggregates each suite's monitor runs from `since` on. Omits suites that have none. */
export const getSuiteRunStats = (db: Db, suites: string[], since: number): Promise<DailyStatsRow[]> =>
  db.all(sql`
    SELECT suite, count(*) AS runs, ${TOTAL_COST} AS costUsd,
      total(summary ->> '$.counts.pass') / max(1, total(summary ->> '$.counts.planned')) AS passRate
    FROM json_each(${JSON.stringify(suites)}) AS suite_names
    CROSS JOIN runs ON runs.id IN (${selectLatestRunIds(MAX_DIGEST_RUNS, createSortableId(since, ""))})
    GROUP BY suite`);
