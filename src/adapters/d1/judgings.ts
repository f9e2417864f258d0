// One consumer at a time holds a judging's lease, and every write is fenced by it, so no judge call is repeated.
import type { Calibration } from "../../core/review/calibration.ts";
import type { JudgingProgress } from "../../core/review/judging-progress.ts";
import type { Rejudging } from "../../core/review/rejudging.ts";
import { buildChunkedStatements, buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { LEASE_MS } from "./leases.ts";

export type Judging = Calibration | Rejudging;
export type JudgingHeadFor<Kind extends Judging> = Omit<Kind, "status" | "finishedAt" | "costUsd" | "report">;
export type JudgingHead = JudgingHeadFor<Calibration> | JudgingHeadFor<Rejudging>;

const CALIBRATION = "calibration";
const getSubjectKey = (head: JudgingHead): string => ("run" in head ? head.run : CALIBRATION);

/** `where` is the rest of the query, from WHERE on. */
async function queryJudgings<Kind extends Judging>(db: Db, where: Statement): Promise<Kind[]> {
  const rows = await db.all<{ head: string; report: string | null; finishedAt: number | null; usd: number | null }>(sql`
    SELECT head, report, finished_at AS finishedAt, (SELECT usd FROM spend WHERE scope = 'run:' || judgings.id) AS usd
    FROM judgings ${where}`);
  return rows.map(({ head, report, finishedAt, usd }) => ({
    ...JSON.parse(head),
    status: finishedAt === null ? "running" : report === null ? "cancelled" : "done",
    finishedAt: finishedAt === null ? null : new Date(finishedAt).toISOString(),
    costUsd: usd ?? 0,
    report: JSON.parse(report ?? "null"),
  }));
}

export const getJudging = async (db: Db, id: string): Promise<Judging | undefined> =>
  (await queryJudgings(db, sql`WHERE id = ${id}`))[0];

interface Paging {
  cursor?: string;
  limit: number;
}

const listJudgings = async <Kind extends Judging>(db: Db, subject: string, paging: Paging): Promise<Page<Kind>> =>
  buildPage(
    await queryJudgings<Kind>(
      db,
      sql`WHERE subject = ${subject} AND id < ${paging.cursor ?? LAST_ID} ORDER BY id DESC LIMIT ${paging.limit + 1}`,
    ),
    paging.limit,
  );

/** Newest first. */
export const listCalibrations = (db: Db, paging: Paging): Promise<Page<Calibration>> =>
  listJudgings(db, CALIBRATION, paging);

/** Newest first. */
export const listRejudgings = (db: Db, run: string, paging: Paging): Promise<Page<Rejudging>> =>
  listJudgings(db, run, paging);

/** Returns `head.id`, or the id of an existing judging that has the same `key` or is open on the same subject. */
export async function insertJudging(db: Db, head: JudgingHead, key: string, refs: string[]): Promise<string> {
  const [row] = await db.batch<{ id: string }>([
    sql`
      INSERT OR IGNORE INTO judgings (id, subject, start_key, head)
      VALUES (${head.id}, ${getSubjectKey(head)}, ${key}, ${JSON.stringify(head)})`,
    ...buildChunkedStatements(
      [...refs.entries()],
      (json) => sql`
        INSERT OR IGNORE INTO judging_items (judging_id, position, ref)
        SELECT ${head.id}, value ->> 0, value ->> 1 FROM json_each(${json})
        WHERE EXISTS (SELECT 1 FROM judgings WHERE id = ${head.id} AND finished_at IS NULL)`,
    ),
    sql`
      SELECT id FROM judgings WHERE start_key = ${key}
      UNION ALL SELECT id FROM judgings WHERE subject = ${getSubjectKey(head)} AND finished_at IS NULL`,
  ]);
  return row?.id ?? head.id;
}

/** Returns the ids of open judgings with no active lease. */
export async function getIdleJudgingIds(db: Db, now: number): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    SELECT id FROM judgings INDEXED BY judgings_open WHERE finished_at IS NULL AND lease_until <= ${now} LIMIT 100`);
  return rows.map((row) => row.id);
}

export interface JudgingLease {
  id: string;
  token: string;
}

const matchLease = ({ id, token }: JudgingLease): Statement =>
  sql`id = ${id} AND lease = ${token} AND finished_at IS NULL`;
const isLeaseHeld = (lease: JudgingLease): Statement => sql`EXISTS (SELECT 1 FROM judgings WHERE ${matchLease(lease)})`;

/**
 * Returns undefined if the judging has ended or another consumer holds its lease. An expired lease counts as a crash.
 */
export async function leaseJudging(
  db: Db,
  lease: JudgingLease,
  now: number,
): Promise<{ head: JudgingHead; crashes: number } | undefined> {
  const [row] = await db.batch<{ head: string; crashes: number }>([
    sql`
      UPDATE judgings SET lease = ${lease.token}, lease_until = ${now + LEASE_MS}, crashes = crashes + (lease IS NOT NULL)
      WHERE id = ${lease.id} AND finished_at IS NULL AND lease_until <= ${now}`,
    sql`SELECT head, crashes FROM judgings WHERE ${matchLease(lease)}`,
  ]);
  return row && { head: JSON.parse(row.head), crashes: row.crashes };
}

export const renewJudging = (lease: JudgingLease, now: number): Statement =>
  sql`UPDATE judgings SET lease_until = ${now + LEASE_MS} WHERE ${matchLease(lease)}`;

export const releaseJudging = (lease: JudgingLease, notBefore: number): Statement =>
  sql`UPDATE judgings SET lease = NULL, lease_until = ${notBefore}, crashes = 0 WHERE ${matchLease(lease)}`;

export interface JudgingItem {
  position: number;
  ref: string;
  progress: JudgingProgress | undefined;
}

export async function getJudgingItems(db: Db, id: string, pendingOnly?: { limit: number }): Promise<JudgingItem[]> {
  const rows = await db.all<{ position: number; ref: string; body: string | null }>(sql`
    SELECT position, ref, body FROM judging_items ${pendingOnly ? sql`INDEXED BY judging_items_waiting` : sql``}
    WHERE judging_id = ${id} ${pendingOnly ? sql`AND done = 0` : sql``} ORDER BY position LIMIT ${pendingOnly?.limit ?? -1}`);
  return rows.map(({ position, ref, body }) => ({ position, ref, progress: body ? JSON.parse(body) : undefined }));
}

/** Returns false if the lease is lost. */
export async function saveJudgingProgress(
  db: Db,
  lease: JudgingLease,
  position: number,
  progress: JudgingProgress,
): Promise<boolean> {
  const [row] = await db.batch<{ held: number }>([
    sql`
      UPDATE judging_items SET done = ${progress.done}, body = ${JSON.stringify(progress)}
      WHERE judging_id = ${lease.id} AND position = ${position} AND ${isLeaseHeld(lease)}`,
    sql`SELECT ${isLeaseHeld(lease)} AS held`,
  ]);
  return Boolean(row?.held);
}

/** A null `report` marks the judging as cancelled. */
export const finishJudging = (id: string, report: Judging["report"], now: number): Statement[] => [
  sql`
    UPDATE judgings SET finished_at = ${now}, report = ${report && JSON.stringify(report)}, lease = NULL
    WHERE id = ${id} AND finished_at IS NULL`,
  sql`DELETE FROM judging_items WHERE judging_id = ${id}`,
];
