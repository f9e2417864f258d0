import { buildChunkedStatements, ConflictError, type Db, type Statement, sql } from "./db.ts";

const MAX_CONFLICTS = 8;

/** A statement that makes its batch throw `ConflictError` if the suite has changed since this call. */
export async function createVersionGuard(db: Db, suite: string): Promise<Statement> {
  const row = await db.first<{ version: number }>(sql`SELECT version FROM suites WHERE name = ${suite}`);
  // D1 has no interactive transactions. On a version mismatch the CASE yields NULL, whose NOT NULL violation rolls the
  // batch back.
  return sql`
    INSERT INTO suites (name, version) VALUES (${suite}, 1)
    ON CONFLICT (name) DO UPDATE SET version = CASE WHEN version = ${row?.version ?? 0} THEN version + 1 END`;
}

/**
 * Optimistic transaction: writes the result of `planStatements` if the suite's version is unchanged, and otherwise
 * retries. It also retries after a write that commits and then throws, so `planStatements` must detect work that is
 * already done.
 */
export async function runSuiteTransaction(
  db: Db,
  suite: string,
  planStatements: () => Promise<Statement[]>,
): Promise<void> {
  for (let conflictCount = 0; ; conflictCount += 1) {
    const guard = await createVersionGuard(db, suite);
    const statements = await planStatements();
    if (statements.length === 0) return;
    try {
      await db.batch([guard, ...statements]);
      return;
    } catch (error) {
      if (!(error instanceof ConflictError) || conflictCount >= MAX_CONFLICTS) throw error;
    }
  }
}

export interface DueTime {
  suite: string;
  schedule: string | null;
  dueAt: number | null;
}

export const getStoredDueTimes = (db: Db, suites: string[]): Promise<DueTime[]> =>
  db.all(sql`
    SELECT name AS suite, schedule, due_at AS dueAt
    FROM json_each(${JSON.stringify(suites)}) CROSS JOIN suites ON name = value`);

/** While the schedule is unchanged, `due_at` only increases, so a late tick cannot make a started run due again. */
export const putDueTimes = (dueTimes: DueTime[]): Statement[] =>
  buildChunkedStatements(
    dueTimes,
    (json) => sql`
    INSERT INTO suites (name, schedule, due_at)
    SELECT value ->> 'suite', value ->> 'schedule', value ->> 'dueAt' FROM json_each(${json}) WHERE true
    ON CONFLICT (name) DO UPDATE SET schedule = excluded.schedule, due_at = excluded.due_at
    WHERE schedule IS NOT excluded.schedule OR due_at < excluded.due_at OR excluded.due_at IS NULL`,
  );

/** Makes `suites` due at `dueAt`, unless they are due earlier. */
export const advanceDueTimes = (suites: string[], dueAt: number): Statement => sql`
  UPDATE suites SET due_at = ${dueAt}
  WHERE name IN (SELECT value FROM json_each(${JSON.stringify(suites)})) AND (due_at IS NULL OR due_at > ${dueAt})`;
