// A probe is a run of one trial and its confirmations. Only a record of it remains once it has passed.
import type { AdoptedTrial } from "../../core/probe/adopt.ts";
import { createProbeState, type ProbeState } from "../../core/probe/state.ts";
import type { ProbeRecord } from "../../core/run/probe-record.ts";
import type { RunHeader } from "../../core/run/run-header.ts";
import { toUtcDayNumber } from "./contents.ts";
import { type Db, type Statement, sql } from "./db.ts";
import { matchRunTrials, type TrialRow } from "./trials.ts";

/** Oldest first, from `since` up to `until`. Reads one row a day. */
export async function getProbes(db: Db, suite: string, since: number, until: number): Promise<ProbeRecord[]> {
  const rows = await db.all<{ body: string }>(sql`
    SELECT body FROM probe_days
    WHERE suite = ${suite} AND day BETWEEN ${toUtcDayNumber(since)} AND ${toUtcDayNumber(until)} ORDER BY day`);
  return rows.flatMap(({ body }): ProbeRecord[] => JSON.parse(body)).filter(({ at }) => at >= since && at < until);
}

/** Of the probes from `since` on. Omits suites that have none. */
export async function getProbeStats(
  db: Db,
  suites: string[],
  since: number,
): Promise<Map<string, { probeCount: number; costUsd: number }>> {
  const rows = await db.all<{ suite: string; probeCount: number; costUsd: number }>(sql`
    SELECT suite, count(*) AS probeCount, total(probe.value ->> 'costUsd') AS costUsd
    FROM json_each(${JSON.stringify(suites)}) AS suite_names
    CROSS JOIN probe_days ON suite = suite_names.value AND day >= ${toUtcDayNumber(since)}
    CROSS JOIN json_each(body) AS probe
    WHERE probe.value ->> 'at' >= ${since} GROUP BY suite`);
  return new Map(rows.map((row) => [row.suite, row]));
}

/** Not idempotent: call inside `runSuiteTransaction`. */
export const appendProbe = (suite: string, record: ProbeRecord): Statement => sql`
  INSERT INTO probe_days (suite, day, body) VALUES (${suite}, ${toUtcDayNumber(record.at)}, ${JSON.stringify([record])})
  ON CONFLICT (suite, day) DO UPDATE SET body = json_insert(body, '$[#]', excluded.body -> 0)`;

export interface ProbeSchedule {
  suite: string;
  probedAt: number | null;
  nextCase: string | null;
}

export const getProbeSchedules = (db: Db, suites: string[]): Promise<ProbeSchedule[]> =>
  db.all(sql`
    SELECT name AS suite, probed_at AS probedAt, probe_state ->> 'nextCase' AS nextCase
    FROM json_each(${JSON.stringify(suites)}) CROSS JOIN suites ON name = value`);

export const putProbedAt = (suite: string, probedAt: number): Statement => sql`
  INSERT INTO suites (name, probed_at) VALUES (${suite}, ${probedAt})
  ON CONFLICT (name) DO UPDATE SET probed_at = max(coalesce(probed_at, 0), excluded.probed_at)`;

export async function getProbeState(db: Db, suite: string): Promise<ProbeState> {
  const row = await db.first<{ body: string | null }>(
    sql`SELECT probe_state AS body FROM suites WHERE name = ${suite}`,
  );
  return row?.body ? JSON.parse(row.body) : createProbeState();
}

export const putProbeState = (suite: string, state: ProbeState): Statement =>
  sql`UPDATE suites SET probe_state = ${JSON.stringify(state)} WHERE name = ${suite}`;

export const deleteProbeRun = (id: string): Statement[] => [
  sql`DELETE FROM turns WHERE trial_id > ${`${id}-`} AND trial_id < ${`${id}.`}`,
  sql`DELETE FROM trials WHERE ${matchRunTrials(id)}`,
  sql`DELETE FROM spend WHERE scope = ${`run:${id}`}`,
  sql`DELETE FROM runs WHERE id = ${id}`,
];

/** Moves a probe's trials, with their transcripts and cost, into `run`. */
export const adoptProbeTrials = (probeId: string, run: RunHeader, trials: AdoptedTrial<TrialRow>[]): Statement[] => [
  ...trials.flatMap(({ probeTrialId, id, position, repeat, role }) => [
    sql`
      UPDATE trials SET id = ${id}, run_id = ${run.id}, suite = ${run.suite}, position = ${position}, repeat = ${repeat},
        extra = 1, role = ${role}
      WHERE id = ${probeTrialId}`,
    sql`UPDATE turns SET trial_id = ${id} WHERE trial_id = ${probeTrialId}`,
  ]),
  sql`UPDATE spend SET scope = ${`run:${run.id}`} WHERE scope = ${`run:${probeId}`}`,
];

/** Deletes the failed probes before `beforeRunId` whose trials have been pruned. */
export function pruneProbeRuns(beforeRunId: string): Statement[] {
  const pruned = sql`
    SELECT id FROM runs INDEXED BY runs_suite WHERE suite = '' AND id < ${beforeRunId}
      AND NOT EXISTS (SELECT 1 FROM trials WHERE trials.id > runs.id || '-' AND trials.id < runs.id || '.')`;
  return [
    sql`DELETE FROM spend WHERE scope IN (SELECT 'run:' || id FROM (${pruned}))`,
    sql`DELETE FROM runs WHERE id IN (${pruned})`,
  ];
}
