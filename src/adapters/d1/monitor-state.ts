// A suite's stored detector baseline and health state.
import { createEmptyBaseline } from "../../core/detector/baseline.ts";
import type { MonitorState } from "../../core/health/state.ts";
import { buildChunkedStatements, type Db, type Statement, sql } from "./db.ts";

type Row = { source: "suite" | "state" | "baseline" | "case"; id: string; body: string | null };

/** With `caseIds`, the maps hold only those cases. */
export async function getMonitorState(db: Db, suite: string, caseIds?: readonly string[]): Promise<MonitorState> {
  const caseFilter = caseIds ? sql`AND case_id IN (SELECT value FROM json_each(${JSON.stringify(caseIds)}))` : sql``;
  const rows = await db.all<Row>(sql`
    SELECT 'suite' AS source, '' AS id, baseline AS body FROM suites WHERE name = ${suite}
    UNION ALL SELECT 'state', '', state FROM suites WHERE name = ${suite}
    UNION ALL SELECT 'baseline', case_id, body FROM case_baselines WHERE suite = ${suite} ${caseFilter}
    UNION ALL SELECT 'case', case_id, body FROM case_states WHERE suite = ${suite} ${caseFilter}`);
  const bySource = Map.groupBy(rows, (row) => row.source);
  const parseRows = <Value>(source: Row["source"]): Map<string, Value> =>
    new Map(bySource.get(source)?.flatMap(({ id, body }) => (body ? [[id, JSON.parse(body)] as const] : [])));
  return {
    baseline: {
      suite: parseRows<MonitorState["baseline"]["suite"]>("suite").get("") ?? createEmptyBaseline().suite,
      cases: parseRows("baseline"),
    },
    suite: parseRows<MonitorState["suite"]>("state").get("") ?? {},
    cases: parseRows("case"),
  };
}

function putChangedCases(
  table: Statement,
  suite: string,
  before: ReadonlyMap<string, unknown>,
  after: ReadonlyMap<string, unknown>,
): Statement[] {
  const changed = [...after].filter(([id, value]) => before.get(id) !== value);
  const removed = [...before.keys()].filter((id) => !after.has(id));
  return [
    ...buildChunkedStatements(
      changed,
      (json) => sql`
        INSERT OR REPLACE INTO ${table} (suite, case_id, body)
        SELECT ${suite}, value ->> 0, value -> 1 FROM json_each(${json})`,
    ),
    ...buildChunkedStatements(
      removed,
      (json) => sql`DELETE FROM ${table} WHERE suite = ${suite} AND case_id IN (SELECT value FROM json_each(${json}))`,
    ),
  ];
}

/** Writes only the cases that changed. Call inside `runSuiteTransaction`. */
export const putMonitorState = (suite: string, before: MonitorState, after: MonitorState): Statement[] => [
  sql`
    UPDATE suites SET baseline = ${JSON.stringify(after.baseline.suite)}, state = ${JSON.stringify(after.suite)}
    WHERE name = ${suite}`,
  ...putChangedCases(sql`case_baselines`, suite, before.baseline.cases, after.baseline.cases),
  ...putChangedCases(sql`case_states`, suite, before.cases, after.cases),
];
