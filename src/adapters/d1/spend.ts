import type { Admission, BudgetCap, Ledger } from "../../core/budget/budget.ts";
import type { Budget } from "../../core/config/config.ts";
import { formatUtcDay } from "../../core/time.ts";
import { type Db, type Statement, sql } from "./db.ts";

const getSpendScopes = (runId: string, now: number): Record<BudgetCap, string> => {
  const day = formatUtcDay(now);
  return { month: `month:${day.slice(0, 7)}`, day: `day:${day}`, run: `run:${runId}` };
};

/** Adds `usd` to the scopes of each reservation that matches `condition`, and deletes it. Idempotent. */
const settleReservations = (condition: Statement, usd: Statement): Statement[] => [
  sql`
    INSERT INTO spend (scope, usd)
    SELECT value, ${usd} FROM reservations, json_each(json_array(run_scope, day_scope, month_scope)) WHERE ${condition}
    ON CONFLICT (scope) DO UPDATE SET usd = usd + excluded.usd`,
  sql`DELETE FROM reservations WHERE ${condition}`,
];

/** An expired reservation has no reported usage, because its consumer crashed, so it is charged in full. */
export const settleExpired = (now: number): Statement[] =>
  settleReservations(sql`expires_at <= ${now}`, sql`reservations.usd`);

export interface LedgerOptions {
  /** The id of the run or judging that the run cap applies to. */
  runId: string;
  budget: Budget;
  /** Whether to keep budget available for the run's critical trials in flight. */
  yieldsToCritical: boolean;
  longestCallMs: number;
  now(): number;
}

export function createD1Ledger(db: Db, { runId, budget, yieldsToCritical, longestCallMs, now }: LedgerOptions): Ledger {
  return {
    async reserve(id, usd) {
      const reservedAt = now();
      const scopes = getSpendScopes(runId, reservedAt);
      const caps = Object.entries(scopes).map(([cap, scope]) => [cap, scope, budget[cap as BudgetCap]]);
      const selectExceededCaps = (additionalUsd: Statement): Statement => sql`
        SELECT value ->> 0 FROM json_each(${JSON.stringify(caps)})
        WHERE coalesce((SELECT usd FROM spend WHERE scope = value ->> 1), 0) + ${additionalUsd} > value ->> 2`;
      const reservedUsd = sql`SELECT total(usd) FROM reservations WHERE value ->> 1 IN (run_scope, day_scope, month_scope)`;
      const criticalTrialCount = sql`
        SELECT count(*) FROM trials INDEXED BY trials_open
        WHERE ${yieldsToCritical} AND run_id = ${runId} AND outcome IS NULL AND critical = 1 AND lease_until > ${reservedAt}`;
      const [row] = await db.batch<{ admission: Admission }>([
        sql`
          INSERT OR IGNORE INTO reservations (id, run_scope, day_scope, month_scope, usd, expires_at)
          SELECT ${id}, ${scopes.run}, ${scopes.day}, ${scopes.month}, ${usd}, ${reservedAt + longestCallMs}
          WHERE NOT EXISTS (${selectExceededCaps(sql`(${reservedUsd}) + ${usd} * (1 + (${criticalTrialCount}))`)})`,
        sql`
          SELECT coalesce(
            (SELECT 'reserved' FROM reservations WHERE id = ${id}),
            (${selectExceededCaps(sql`(${reservedUsd} AND expires_at <= ${reservedAt}) + ${usd}`)}),
            'wait') AS admission`,
      ]);
      return row?.admission ?? "wait";
    },
    async settle(id, usd) {
      await db.batch(settleReservations(sql`reservations.id = ${id}`, sql`${usd}`));
    },
  };
}

export async function getSpend(db: Db, now: number): Promise<{ dayUsd: number; monthUsd: number }> {
  const { day, month } = getSpendScopes("", now);
  const rows = await db.all<{ scope: string; usd: number }>(
    sql`SELECT scope, usd FROM spend WHERE scope IN (${day}, ${month})`,
  );
  const getScopeUsd = (scope: string): number => rows.find((row) => row.scope === scope)?.usd ?? 0;
  return { dayUsd: getScopeUsd(day), monthUsd: getScopeUsd(month) };
}
