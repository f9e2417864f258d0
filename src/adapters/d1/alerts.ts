import {
  type Alert,
  fillAlertDefaults,
  omitTracking,
  type Receipt,
  type TrackedAlert,
} from "../../core/alerts/alert.ts";
import { getReceipt, getReceipts } from "../../core/alerts/receipts.ts";
import { buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { matchSuites, matchTimeRange, type SuiteFilter, type TimeFilter } from "./filters.ts";

export interface AlertQuery extends SuiteFilter, TimeFilter {
  suite?: string;
  kind?: Alert["kind"];
  state?: Alert["state"];
  cursor?: string;
  limit: number;
}

async function queryAlerts(db: Db, clauses: Statement): Promise<TrackedAlert[]> {
  const rows = await db.all<{ body: string }>(sql`SELECT body FROM alerts ${clauses}`);
  return rows.map((row) => fillAlertDefaults(JSON.parse(row.body)));
}

const FIRING = sql`INDEXED BY alerts_firing WHERE state = 'firing'`;
export const FIRED_AT = sql`round(1000 * unixepoch(body ->> 'firedAt', 'subsec'))`;

/** Newest first. `since` and `until` apply to `firedAt`. */
export async function listAlerts(db: Db, query: AlertQuery): Promise<Page<Alert>> {
  const { suite, kind, state, cursor = LAST_ID, limit } = query;
  const index = query.suites ? sql`INDEXED BY alerts_suite` : sql``;
  const alerts = await queryAlerts(
    db,
    sql`${state === "firing" ? FIRING : sql`${index} WHERE state = coalesce(${state}, state)`}
      ${matchTimeRange(query, FIRED_AT, cursor)} ${matchSuites(query)}
      ${suite === undefined ? sql`` : sql`AND suite = ${suite}`} AND kind = coalesce(${kind}, kind)
      ORDER BY id DESC LIMIT ${limit + 1}`,
  );
  return buildPage(alerts.map(omitTracking), limit);
}

/** `suite` selects one suite's alerts; null selects the monitor-wide ones, and undefined all alerts. */
export const getFiringAlerts = (db: Db, suite?: string | null): Promise<TrackedAlert[]> =>
  queryAlerts(db, sql`${FIRING} ${suite === undefined ? sql`` : sql`AND suite = ${suite ?? ""}`}`);

const selectValues = (values: readonly string[]): Statement =>
  sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;

export const getFiringAlertsByKind = (db: Db, kinds: readonly Alert["kind"][]): Promise<TrackedAlert[]> =>
  queryAlerts(db, sql`INDEXED BY alerts_firing_kind WHERE state = 'firing' AND kind IN ${selectValues(kinds)}`);

export const getAlerts = (db: Db, ids: string[]): Promise<TrackedAlert[]> =>
  queryAlerts(db, sql`WHERE id IN ${selectValues(ids)}`);

const MAX_RESOLVED = 200;

/** Returns at most `MAX_RESOLVED` alerts, most recently resolved first. */
export const getResolvedSince = (db: Db, kinds: readonly Alert["kind"][], since: number): Promise<TrackedAlert[]> =>
  queryAlerts(
    db,
    sql`WHERE resolved_at >= ${since} AND kind IN ${selectValues(kinds)} ORDER BY resolved_at DESC LIMIT ${MAX_RESOLVED}`,
  );

export const putAlert = (alert: TrackedAlert): Statement => sql`
  INSERT INTO alerts (id, suite, kind, state, resolved_at, body)
  VALUES (${alert.id}, ${alert.suite ?? ""}, ${alert.kind}, ${alert.state},
    ${alert.resolvedAt && Date.parse(alert.resolvedAt)}, ${JSON.stringify(alert)})
  ON CONFLICT (id) DO UPDATE SET state = excluded.state, resolved_at = excluded.resolved_at, body = excluded.body`;

/** Increments the suite's version, so that a concurrent `runSuiteTransaction` retries and keeps the receipt. */
export function putReceipt(alert: TrackedAlert, notifier: string, receipt: Receipt): Statement[] {
  if (JSON.stringify(getReceipt(alert, notifier)) === JSON.stringify(receipt)) return [];
  // In a merge patch, null removes the key.
  const { onCall, incidentId = null, pagedBy = null, isReleased = null } = receipt;
  const patch = { told: { receipts: { [notifier]: { onCall, incidentId, pagedBy, isReleased } } } };
  return [
    sql`
      UPDATE alerts SET body = json_patch(
        json_insert(body, '$.told.receipts', json(${JSON.stringify(getReceipts(alert))})), ${JSON.stringify(patch)})
      WHERE id = ${alert.id}`,
    sql`UPDATE suites SET version = version + 1 WHERE name = ${alert.suite ?? ""}`,
  ];
}

export const deleteResolvedAlerts = (before: number, limit: number): Statement => sql`
  DELETE FROM alerts WHERE id IN (SELECT id FROM alerts WHERE resolved_at < ${before} LIMIT ${limit})`;
