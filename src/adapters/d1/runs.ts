import type { Assessment } from "../../core/run/assessment.ts";
import type { BreakerState } from "../../core/run/circuit-breaker.ts";
import type { Run, Summary } from "../../core/run/records.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { summarizeTrials } from "../../core/run/summary.ts";
import { buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { matchSuites, matchTimeRange, type SuiteFilter, type TimeFilter } from "./filters.ts";
import { getListedSuite, getTrialRows } from "./trials.ts";

interface RunRow {
  head: string;
  status: Run["status"];
  finished_at: number | null;
  summary: string | null;
  assessment: string | null;
  cost_usd: number | null;
}

const SELECT_RUNS = sql`
  SELECT head, status, finished_at, summary, assessment,
    (SELECT usd FROM spend WHERE scope = 'run:' || runs.id) AS cost_usd
  FROM runs`;

async function toRun(db: Db, row: RunRow): Promise<Run> {
  const head: RunHeader = JSON.parse(row.head);
  const summary: Summary = row.summary ? JSON.parse(row.summary) : summarizeTrials(await getTrialRows(db, head.id));
  return {
    ...head,
    status: row.status,
    finishedAt: row.finished_at === null ? null : new Date(row.finished_at).toISOString(),
    ...summary,
    costUsd: row.cost_usd ?? 0,
    assessment: JSON.parse(row.assessment ?? "null"),
  };
}

export async function getRun(db: Db, id: string): Promise<Run | undefined> {
  const row = await db.first<RunRow>(sql`${SELECT_RUNS} WHERE id = ${id}`);
  return row && toRun(db, row);
}

export interface RunQuery extends SuiteFilter, TimeFilter {
  suite?: string;
  /** True keeps only monitor runs, and false only ad-hoc ones. */
  monitor?: boolean;
  cursor?: string;
  limit: number;
}

/** Newest first. */
export async function listRuns(db: Db, query: RunQuery): Promise<Page<Run>> {
  const { suite, monitor, cursor = LAST_ID, limit } = query;
  const rows = await db.all<RunRow>(sql`
    ${SELECT_RUNS} ${!query.suites ? sql`` : monitor ? sql`INDEXED BY runs_monitor` : sql`INDEXED BY runs_suite`}
    WHERE suite != '' ${matchTimeRange(query, sql`created_at`, cursor)} ${matchSuites(query)}
    ${suite === undefined ? sql`` : sql`AND suite = ${suite}`}
    ${monitor === undefined ? sql`` : monitor ? sql`AND monitor = 1` : sql`AND monitor = 0`}
    ORDER BY id DESC LIMIT ${limit + 1}`);
  const runs: Run[] = [];
  for (const row of rows) runs.push(await toRun(db, row));
  return buildPage(runs, limit);
}

export type RunState = RunHeader & {
  status: Run["status"];
  finished: boolean;
  traitsHash: string;
  breaker: BreakerState;
};

/** Returns the run without its counts, which would require reading its trials. */
export async function getRunState(db: Db, id: string): Promise<RunState | undefined> {
  const row = await db.first<RunRow & { traits_hash: string; breaker: string | null }>(sql`
    SELECT head, status, finished_at, traits_hash, breaker FROM runs WHERE id = ${id}`);
  return (
    row && {
      ...JSON.parse(row.head),
      status: row.status,
      finished: row.finished_at !== null,
      traitsHash: row.traits_hash,
      breaker: JSON.parse(row.breaker ?? "{}"),
    }
  );
}

export const insertRun = (
  head: RunHeader,
  { startKey, requestHash, traitsHash }: { startKey: string; requestHash?: string; traitsHash: string },
): Statement => sql`
  INSERT OR IGNORE INTO runs (id, suite, target, monitor, status, start_key, request_hash, head, traits_hash, created_at)
  VALUES (${head.id}, ${getListedSuite(head)}, ${head.target}, ${head.monitor}, ${head.probe ? "running" : "queued"},
    ${startKey}, ${requestHash}, ${JSON.stringify(head)}, ${traitsHash}, ${Date.parse(head.createdAt)})`;

export const selectRunByKey = (startKey: string): Statement =>
  sql`SELECT id, request_hash AS requestHash FROM runs WHERE start_key = ${startKey}`;

export const markRunning = (id: string): Statement =>
  sql`UPDATE runs SET status = 'running' WHERE id = ${id} AND status = 'queued'`;

export const finishRun = (id: string, summary: Summary, assessment: Assessment | null, now: number): Statement => sql`
  UPDATE runs SET status = CASE status WHEN 'cancelled' THEN status ELSE 'done' END, finished_at = ${now},
    summary = ${JSON.stringify(summary)}, assessment = ${assessment && JSON.stringify(assessment)}
  WHERE id = ${id} AND finished_at IS NULL`;

export const markCancelled = (id: string): Statement =>
  sql`UPDATE runs SET status = 'cancelled' WHERE id = ${id} AND finished_at IS NULL`;

export interface OpenRun {
  id: string;
  suite: string;
  target: string;
  monitor: number;
  probe: number;
  createdAt: number;
  /** Whether any of its trials has not ended. */
  waiting: number;
}

export const getOpenRuns = (db: Db, target?: string): Promise<OpenRun[]> =>
  db.all(sql`
    SELECT id, head ->> 'suite' AS suite, target, monitor, runs.suite = '' AS probe, created_at AS createdAt,
      EXISTS (SELECT 1 FROM trials INDEXED BY trials_open WHERE run_id = runs.id AND outcome IS NULL) AS waiting
    FROM runs INDEXED BY runs_open
    WHERE finished_at IS NULL ${target === undefined ? sql`` : sql`AND target = ${target}`}`);
