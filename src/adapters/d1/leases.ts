// A lease is a consumer's claim on a trial and on one of its target's slots. Every write under it is fenced by the
// lease's token, so a consumer that outlives its lease changes nothing.
import type { Script } from "../../core/config/case.ts";
import type { BreakerState, BreakerTrip } from "../../core/run/circuit-breaker.ts";
import type { ControlSource } from "../../core/run/control.ts";
import type { TrialRole } from "../../core/run/plan.ts";
import type { Turn } from "../../core/run/records.ts";
import type { TrialResult } from "../../core/run/trial-result.ts";
import { type Db, type Statement, sql } from "./db.ts";
import { abandonTrials } from "./trials.ts";
import { putLastTurn } from "./turns.ts";

/** With a tick every minute, a trial resumes within two minutes of its consumer's crash. */
export const LEASE_MS = 45_000;

export interface Lease {
  token: string;
  leasedAt: number;
  trialId: string;
  caseId: string;
  runId: string;
  critical: boolean;
  repeat: number;
  extra: boolean;
  script: Script;
  hash: string;
  role: TrialRole | null;
  control: ControlSource | null;
  /** Whether an earlier lease may have stored turns. */
  resumed: boolean;
  /** Whether the trial has already ended, and only its teardown remains. */
  abandoned: boolean;
  /** Whether the previous lease ended in a crash. */
  cut: boolean;
  crashes: number;
  sealed: string | null;
  retried: string | null;
}

/** A trial with this many consumer crashes runs in isolation, so that another crash affects no other trial. */
const ISOLATION_CRASH_COUNT = 2;

const ABANDONED = sql`FROM trials INDEXED BY trials_abandoned WHERE outcome IS NOT NULL AND sealed IS NOT NULL`;

export interface LeaseRequest {
  target: string;
  token: string;
  maxCount: number;
  /**
   * Whether the consumer holds no other lease. Only then may it lease a trial that needs isolation, and no other with
   * it.
   */
  isConsumerIdle: boolean;
  concurrency: number;
  now: number;
}

export async function leaseTrials(
  db: Db,
  { target, token, maxCount, isConsumerIdle, concurrency, now }: LeaseRequest,
): Promise<Lease[]> {
  const activeLeases = sql`FROM trials INDEXED BY trials_leased WHERE target = ${target} AND lease_until > ${now}`;
  const needsIsolation = sql`crashes + (lease IS NOT NULL) >= ${ISOLATION_CRASH_COUNT}`;
  const isLeasable = sql`target = ${target} AND coalesce(lease_until, 0) <= ${now}`;
  const acquireLeases = (candidates: Statement, limit: number): Statement => sql`
    UPDATE trials SET lease = ${token}, lease_until = ${now + LEASE_MS}, leases = leases + 1,
      cut = lease IS NOT NULL, crashes = crashes + (lease IS NOT NULL)
    WHERE id IN (${candidates} LIMIT max(0, min(${limit}, ${concurrency} - (SELECT count(*) ${activeLeases}))))
      AND NOT EXISTS (SELECT 1 ${activeLeases} AND lease = ${token})`;
  const isolatedTrials = sql`
    SELECT id FROM trials INDEXED BY trials_leased
    WHERE target = ${target} AND lease_until <= ${now} AND outcome IS NULL AND ${needsIsolation}`;
  const pendingTrials = sql`
    SELECT id FROM trials INDEXED BY trials_waiting
    WHERE ${isLeasable} AND outcome IS NULL AND NOT (${needsIsolation}) ORDER BY rank, id`;
  const rows = await db.batch<
    Omit<Lease, "script" | "control" | "leasedAt"> & { script: string; control: string | null }
  >([
    ...(isConsumerIdle ? [acquireLeases(isolatedTrials, 1)] : []),
    acquireLeases(sql`SELECT id ${ABANDONED} AND ${isLeasable}`, maxCount),
    acquireLeases(pendingTrials, maxCount),
    sql`
      SELECT lease AS token, id AS trialId, case_id AS caseId, run_id AS runId, critical, repeat, extra, leases > 1 AS resumed,
        outcome IS NOT NULL AS abandoned, cut, crashes, sealed, retried, script_hash AS hash, role, control,
        (SELECT body FROM contents WHERE hash = script_hash) AS script
      ${activeLeases} AND lease = ${token} ORDER BY rank, id`,
  ]);
  return rows.map((row) => ({
    ...row,
    leasedAt: now,
    critical: Boolean(row.critical),
    extra: Boolean(row.extra),
    resumed: Boolean(row.resumed),
    abandoned: Boolean(row.abandoned),
    cut: Boolean(row.cut),
    script: JSON.parse(row.script),
    control: JSON.parse(row.control ?? "null"),
  }));
}

const matchLease = ({ trialId, token }: Lease): Statement => sql`id = ${trialId} AND lease = ${token}`;
const isLeaseHeld = (lease: Lease): Statement =>
  sql`EXISTS (SELECT 1 FROM trials WHERE ${matchLease(lease)} AND outcome IS NULL)`;

export async function renewLeases(db: Db, leases: Lease[], now: number): Promise<void> {
  const expiresAt = now + LEASE_MS;
  await db.batch(
    leases.map(
      (lease) => sql`UPDATE trials SET lease_until = ${expiresAt} WHERE ${matchLease(lease)} AND lease_until > ${now}`,
    ),
  );
}

/** Frees the slot at once. An expired lease counts as a crash when the trial is leased again. */
export async function expireLease(db: Db, lease: Lease): Promise<void> {
  await db.batch([sql`UPDATE trials SET lease_until = 0 WHERE ${matchLease(lease)}`]);
}

interface TrialSnapshot {
  turns: Turn[];
  sealed: string | null;
}

/** Returns false if the lease is lost or the run is cancelled. */
export async function saveTurn(db: Db, lease: Lease, { turns, sealed }: TrialSnapshot, now: number): Promise<boolean> {
  const [row] = await db.batch<{ held: number }>([
    ...(await putLastTurn(lease.trialId, turns, isLeaseHeld(lease), now)),
    ...(sealed ? [sql`UPDATE trials SET sealed = ${sealed} WHERE ${matchLease(lease)} AND outcome IS NULL`] : []),
    sql`SELECT ${isLeaseHeld(lease)} AS held`,
  ]);
  return Boolean(row?.held);
}

/** The trial keeps its slot for `waitMs`, so that no other trial uses it to call a service that requested a delay. */
export async function pauseTrial(
  db: Db,
  lease: Lease,
  { turns, sealed, retried, waitMs }: TrialSnapshot & { retried: string | null; waitMs: number },
  now: number,
): Promise<void> {
  await db.batch([
    ...(await putLastTurn(lease.trialId, turns, isLeaseHeld(lease), now)),
    sql`
      UPDATE trials SET lease = NULL, retried = ${retried}, sealed = ${sealed},
        lease_until = CASE WHEN outcome IS NULL THEN ${waitMs > 0 ? now + waitMs : 0} END
      WHERE ${matchLease(lease)}`,
  ]);
}

/** Frees the slot of an abandoned trial whose conversation has ended, and deletes its stored session. */
export const releaseTrial = (lease: Lease): Statement =>
  sql`UPDATE trials SET lease = NULL, lease_until = NULL, sealed = NULL WHERE ${matchLease(lease)}`;

const SKIPPED_TRIALS: Record<BreakerTrip["scope"], Statement> = {
  planned: sql`NOT extra`,
  all: sql`control IS NULL`,
  canaries: sql`role = 'canary'`,
};

function putBreaker(
  lease: Lease,
  { state, trip }: { state: BreakerState; trip?: BreakerTrip },
  now: number,
): Statement[] {
  const json = JSON.stringify(state);
  const update = sql`
    UPDATE runs SET breaker = ${json} WHERE id = ${lease.runId} AND coalesce(breaker, '{}') != ${json} AND ${isLeaseHeld(lease)}`;
  if (!trip) return [update];
  const skipped = sql`${isLeaseHeld(lease)} AND lease IS NULL AND ${SKIPPED_TRIALS[trip.scope]}`;
  return [update, abandonTrials(lease.runId, { kind: "target", message: trip.message }, now, skipped)];
}

/** Returns whether the run has no open trial left. */
export async function endTrial(
  db: Db,
  lease: Lease,
  { ending, breaker }: { ending: TrialResult; breaker: { state: BreakerState; trip?: BreakerTrip } },
  now: number,
): Promise<boolean> {
  const openTrials = await db.batch([
    ...(await putLastTurn(lease.trialId, ending.turns, isLeaseHeld(lease), now)),
    ...putBreaker(lease, breaker, now),
    sql`
      UPDATE trials SET outcome = ${ending.outcome}, error_kind = ${ending.errorKind}, reason = ${ending.reason},
        judged = ${ending.judged}, judge_version = ${ending.judgeVersion}, retried = ${ending.retried},
        latency_ms = ${ending.latencyMs}, input_tokens = ${ending.inputTokens}, output_tokens = ${ending.outputTokens},
        cost_usd = ${ending.costUsd}, signals = ${JSON.stringify(ending.signals)},
        ended_at = ${now}, lease = NULL, lease_until = NULL, sealed = NULL
      WHERE ${matchLease(lease)} AND outcome IS NULL`,
    // Has an effect only if the trial was abandoned while its call was in flight.
    releaseTrial(lease),
    sql`SELECT 1 FROM trials INDEXED BY trials_open WHERE run_id = ${lease.runId} AND outcome IS NULL LIMIT 1`,
  ]);
  return openTrials.length === 0;
}

/** The targets of abandoned trials that wait for their teardown. */
export async function getTargetsAwaitingTeardown(db: Db): Promise<string[]> {
  return (await db.all<{ target: string }>(sql`SELECT DISTINCT target ${ABANDONED}`)).map((row) => row.target);
}

/** Returns those of `targets` that have no active lease. */
export async function getIdleTargets(db: Db, targets: string[], now: number): Promise<string[]> {
  const rows = await db.all<{ target: string }>(sql`
    SELECT value AS target FROM json_each(${JSON.stringify(targets)})
    WHERE NOT EXISTS (SELECT 1 FROM trials INDEXED BY trials_leased WHERE target = value AND lease_until > ${now})`);
  return rows.map((row) => row.target);
}
