// The dashboard's run queries. No query here reads more rows as history grows.

import type { Run, Summary } from "../../core/run/records.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { type Db, LAST_ID, sql } from "./db.ts";

export type DoneRun = RunHeader & Summary & Pick<Run, "assessment" | "costUsd"> & { finishedAt: string };

/** Each suite's latest finished monitor runs, oldest first. */
export async function getMonitorRuns(
  db: Db,
  suites: string[],
  limit: number,
  beforeRunId = LAST_ID,
): Promise<Map<string, DoneRun[]>> {
  const rows = await db.all<{
    head: string;
    summary: string;
    assessment: string | null;
    finishedAt: number;
    usd: number;
  }>(sql`
    SELECT head, summary, assessment, finished_at AS finishedAt,
      (SELECT total(usd) FROM spend WHERE scope = 'run:' || runs.id) AS usd
    FROM json_each(${JSON.stringify(suites)}) AS suite_names CROSS JOIN runs
    WHERE runs.id IN (
      SELECT id FROM runs INDEXED BY runs_monitor
      WHERE suite = suite_names.value AND monitor = 1 AND status = 'done' AND id < ${beforeRunId} ORDER BY id DESC LIMIT ${limit})`);
  const runs = rows.map(
    (row): DoneRun => ({
      ...JSON.parse(row.head),
      ...JSON.parse(row.summary),
      assessment: JSON.parse(row.assessment ?? "null"),
      finishedAt: new Date(row.finishedAt).toISOString(),
      costUsd: row.usd,
    }),
  );
  return Map.groupBy(
    runs.sort((a, b) => (a.id < b.id ? -1 : 1)),
    (run) => run.suite,
  );
}

export async function getSuiteRuns(db: Db, suite: string, limit: number, beforeRunId?: string): Promise<DoneRun[]> {
  return (await getMonitorRuns(db, [suite], limit, beforeRunId)).get(suite) ?? [];
}
