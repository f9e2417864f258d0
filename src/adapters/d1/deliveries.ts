import { toIsoTimestamp } from "../../core/alerts/alert.ts";
import { type AlertMessage, type Delivery, listMessageEvents } from "../../core/alerts/message.ts";
import type { QueuedPage } from "../../core/alerts/page-status.ts";
import type { OutgoingMessage } from "../../core/alerts/plan-notifications.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";

/** Far longer than the send timeout, so the lease expires only after a crash. */
const LEASE_MS = 60_000;

export function insertDelivery(id: string, { notifier, message }: OutgoingMessage, now: number): Statement {
  const events = listMessageEvents(message);
  const about = events.map(({ type, alert }) => `${alert.kind} ${type}`).join(", ") || message.type;
  return sql`
    INSERT OR IGNORE INTO deliveries (id, notifier, suite, about, created_at, due_at, body)
    VALUES (${id}, ${notifier}, ${events[0]?.alert.suite}, ${about}, ${now}, ${now}, ${JSON.stringify(message)})`;
}

export interface DeliveryClaim {
  id: string;
  lease: string;
  notifier: string;
  /** Includes the current attempt. */
  attempts: number;
  createdAt: number;
  message: AlertMessage;
}

async function claimFirstDue(
  db: Db,
  fromClause: Statement,
  filter: Statement,
  lease: string,
  now: number,
): Promise<DeliveryClaim | undefined> {
  const [row] = await db.batch<Omit<DeliveryClaim, "message"> & { body: string }>([
    sql`
      UPDATE deliveries SET lease = ${lease}, due_at = ${now + LEASE_MS}, attempts = attempts + 1
      WHERE position = (SELECT position ${fromClause} ${filter} AND due_at <= ${now} ORDER BY attempts, position LIMIT 1)
        AND NOT EXISTS (SELECT 1 ${fromClause} AND lease = ${lease})`,
    sql`SELECT id, lease, notifier, attempts, created_at AS createdAt, body ${fromClause} AND lease = ${lease}`,
  ]);
  return row && { ...row, message: JSON.parse(row.body) };
}

/**
 * Leases a due delivery that is the oldest pending one of its notifier, which keeps each notifier's order. The delivery
 * with the fewest attempts is chosen first.
 */
export function claimDelivery(
  db: Db,
  notifiers: string[],
  lease: string,
  now: number,
): Promise<DeliveryClaim | undefined> {
  const oldest = sql`
    FROM deliveries WHERE position IN (
      SELECT (SELECT min(position) FROM deliveries INDEXED BY deliveries_pending WHERE state = 'pending' AND notifier = value)
      FROM json_each(${JSON.stringify(notifiers)}))`;
  return claimFirstDue(db, oldest, sql``, lease, now);
}

/** Number of a notifier's pending deliveries that are searched for a new alert. */
const MAX_LOOKAHEAD_DELIVERIES = 200;

/**
 * Leases a later delivery with a `firing` event. That is an alert's first event, so each alert's events stay in order.
 */
export function claimNextNewAlertDelivery(
  db: Db,
  blockedClaim: DeliveryClaim,
  lease: string,
  now: number,
): Promise<DeliveryClaim | undefined> {
  const pendingDeliveries = sql`
    FROM deliveries WHERE position IN (
      SELECT position FROM deliveries INDEXED BY deliveries_pending
      WHERE state = 'pending' AND notifier = ${blockedClaim.notifier} ORDER BY position LIMIT ${MAX_LOOKAHEAD_DELIVERIES})`;
  return claimFirstDue(db, pendingDeliveries, sql`AND id != ${blockedClaim.id} AND about LIKE '% firing%'`, lease, now);
}

export const settleDelivery = (
  { id, lease }: DeliveryClaim,
  state: Delivery["state"],
  error: string | null,
  dueAt: number,
): Statement => sql`
  UPDATE deliveries SET state = ${state}, error = ${error}, due_at = ${dueAt}, lease = NULL
  WHERE id = ${id} AND lease = ${lease}`;

/**
 * Ends the backoff of each notifier's oldest delivery if it contains `alertId`, so that a silenced alert is withdrawn
 * at once and delays no other. The backoff after HTTP 429 is kept, because the rate limit also applies to later
 * messages.
 */
export const cancelBackoff = (alertId: string, notifiers: string[], now: number): Statement => sql`
  UPDATE deliveries SET due_at = ${now}
  WHERE position IN (
    SELECT (SELECT min(position) FROM deliveries INDEXED BY deliveries_pending WHERE state = 'pending' AND notifier = value)
    FROM json_each(${JSON.stringify(notifiers)}))
    AND lease IS NULL AND due_at > ${now} AND error NOT LIKE 'HTTP 429%' AND instr(body, ${JSON.stringify(alertId)})`;

/** A page beyond this many pending deliveries counts as lost. */
const MAX_INSPECTED_DELIVERIES = 5000;

export const getQueuedPages = (db: Db, notifiers: string[]): Promise<QueuedPage[]> =>
  db.all(sql`
    SELECT event.value ->> '$.alert.id' AS alertId, notifier, min(created_at) AS createdAt,
      max(error IS NOT NULL) AS wasRefused
    FROM (
      SELECT notifier, created_at, error, body FROM deliveries INDEXED BY deliveries_pending
      WHERE state = 'pending' AND notifier IN (SELECT value FROM json_each(${JSON.stringify(notifiers)}))
      LIMIT ${MAX_INSPECTED_DELIVERIES}) AS pending, json_each(pending.body, '$.events') AS event
    WHERE event.value ->> '$.alert.onCall' AND event.value ->> '$.type' != 'resolved'
    GROUP BY alertId, notifier`);

/** The recursive query seeks to each distinct notifier in the index, so that a long backlog is not scanned. */
export const dropDeliveriesExcept = (notifiers: string[]): Statement => sql`
  WITH RECURSIVE waiting (name) AS (
    SELECT '' UNION ALL
    SELECT (SELECT min(notifier) FROM deliveries INDEXED BY deliveries_pending WHERE state = 'pending' AND notifier > name)
    FROM waiting WHERE name IS NOT NULL)
  UPDATE deliveries INDEXED BY deliveries_pending SET state = 'dropped', error = 'The notifier was removed from the config.'
  WHERE state = 'pending'
    AND notifier IN (SELECT name FROM waiting EXCEPT SELECT value FROM json_each(${JSON.stringify(notifiers)}))`;

export interface DeliveryQuery {
  state?: Delivery["state"];
  cursor?: string;
  limit: number;
}

/** Newest first. */
export async function listDeliveries(
  db: Db,
  { state, cursor = LAST_ID, limit }: DeliveryQuery,
): Promise<Page<Delivery>> {
  const rows = await db.all<Omit<Delivery, "createdAt"> & { createdAt: number }>(sql`
    SELECT id, notifier, suite, about, state, attempts, error, created_at AS createdAt FROM deliveries
    WHERE id < ${cursor} ${state === undefined ? sql`` : sql`AND state = ${state}`} ORDER BY id DESC LIMIT ${limit + 1}`);
  return buildPage(
    rows.map((row) => ({ ...row, createdAt: toIsoTimestamp(row.createdAt) })),
    limit,
  );
}

export const deleteSettledDeliveries = (before: number, limit: number): Statement => sql`
  DELETE FROM deliveries WHERE position IN (
    SELECT position FROM deliveries WHERE state IN ('sent', 'failed', 'dropped') AND id < ${createSortableId(before, "")} LIMIT ${limit})`;
