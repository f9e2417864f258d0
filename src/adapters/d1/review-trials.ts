import { type Db, sql } from "./db.ts";

/** How many of a case's latest trials a search reads at most. */
const LOOKBACK_TRIAL_COUNT = 200;

/**
 * Returns the last monitor run that included the case, and the last in which it had a substantive failure or a target
 * error.
 */
export async function getLastRunsOfCase(
  db: Db,
  suite: string,
  caseId: string,
): Promise<{ lastRun?: string | null; failedRun?: string | null }> {
  const row = await db.first<{ lastRun: string | null; failedRun: string | null }>(sql`
    SELECT max(run_id) AS lastRun, max(run_id) FILTER (
      WHERE (outcome = 'fail' AND coalesce(signals ->> '$.failure.type', '') NOT IN ('style', 'unconfirmed'))
        OR error_kind = 'target') AS failedRun
    FROM (
      SELECT run_id, outcome, error_kind, role, signals FROM trials INDEXED BY trials_case
      WHERE suite = ${suite} AND case_id = ${caseId} ORDER BY id DESC LIMIT ${LOOKBACK_TRIAL_COUNT})
    WHERE coalesce(role, '') NOT IN ('canary', 'superseded') AND (SELECT monitor FROM runs WHERE runs.id = run_id)`);
  return row ?? {};
}
