import type { CallCounter } from "../../core/run/rate-limiter.ts";
import { formatUtcDay } from "../../core/time.ts";
import { type Db, sql } from "./db.ts";

export const createD1CallCounter =
  (db: Db, target: string): CallCounter =>
  async ({ now, latest, gapMs, maxCalls }) => {
    const day = formatUtcDay(now);
    const hasCallsRemaining = sql`(day < ${day} OR calls < ${maxCalls})`;
    const reservedSlot = await db.first<{ next_at: number }>(sql`
      INSERT INTO target_calls (target, day, calls, next_at) VALUES (${target}, ${day}, 1, ${now + gapMs})
      ON CONFLICT (target) DO UPDATE SET day = max(day, excluded.day), next_at = max(next_at, ${now}) + ${gapMs},
        calls = CASE WHEN day < excluded.day THEN 1 ELSE calls + 1 END
      WHERE ${hasCallsRemaining} AND next_at <= ${latest}
      RETURNING next_at`);
    // Floating-point rounding must not move a reserved start time past `latest`.
    if (reservedSlot) return Math.min(reservedSlot.next_at - gapMs, latest);
    const nextSlot = await db.first<{ next_at: number }>(sql`
      SELECT next_at FROM target_calls WHERE target = ${target} AND ${hasCallsRemaining} AND next_at > ${latest}`);
    return nextSlot?.next_at;
  };

/** Today's calls by target. Only a target with a rate limit or a daily cap is counted. */
export async function getCallCounts(db: Db, targets: string[], now: number): Promise<Map<string, number>> {
  const rows = await db.all<{ target: string; calls: number }>(sql`
    SELECT target, calls FROM target_calls
    WHERE target IN (SELECT value FROM json_each(${JSON.stringify(targets)})) AND day >= ${formatUtcDay(now)}`);
  return new Map(rows.map(({ target, calls }) => [target, calls]));
}
