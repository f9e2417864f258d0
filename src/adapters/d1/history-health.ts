// The digest's case query, which covers all suites in one statement.
import type { CaseBaseline } from "../../core/detector/baseline.ts";
import type { CaseState } from "../../core/health/state.ts";
import { type Db, sql } from "./db.ts";

export interface StoredCase {
  history?: CaseBaseline;
  state?: CaseState;
}

/** By suite and case id: the cases with a stored state, an open regression or a failure among their newest trials. */
export async function getRecentlyFailedCases(db: Db, suites: string[]): Promise<Map<string, Map<string, StoredCase>>> {
  const inSuites = sql`suite IN (SELECT value FROM json_each(${JSON.stringify(suites)}))`;
  const rows = await db.all<{ suite: string; id: string; history: string | null; state: string | null }>(sql`
    SELECT suite, case_id AS id, case_baselines.body AS history, case_states.body AS state
    FROM case_states LEFT JOIN case_baselines USING (suite, case_id) WHERE ${inSuites}
    UNION ALL
    SELECT suite, case_id, case_baselines.body, NULL
    FROM case_baselines LEFT JOIN case_states USING (suite, case_id)
    WHERE ${inSuites} AND case_states.body IS NULL AND (case_baselines.body ->> 'brokenFrom' IS NOT NULL
      OR EXISTS (SELECT 1 FROM json_each(case_baselines.body, '$.held') WHERE value ->> 2 > 0))`);
  const bySuite = new Map(suites.map((suite) => [suite, new Map<string, StoredCase>()]));
  for (const { suite, id, history, state } of rows)
    bySuite
      .get(suite)
      ?.set(id, { history: history ? JSON.parse(history) : undefined, state: state ? JSON.parse(state) : undefined });
  return bySuite;
}
