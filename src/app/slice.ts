// A slice is one consumer's bounded share of leased work, on trials or on a judging.
import { LEASE_MS } from "../adapters/d1/leases.ts";
import { getErrorMessage } from "../core/errors.ts";
import type { Runtime } from "../core/runtime.ts";
import type { App } from "./app.ts";

/** Short, because Queues adds consumers only between batches, and other targets wait meanwhile. */
const SLICE_MS = 15_000;
/** Of D1's 1,000 queries per invocation. The remainder is for the calls in flight and the resulting alerts. */
export const SLICE_QUERIES = 700;
/**
 * An invocation may have six open connections. The sixth renews leases; a seventh would queue and inflate the measured
 * latency.
 */
export const MAX_CONCURRENT_CALLS = 5;
/** Work whose consumer has crashed this often is aborted. */
export const MAX_CRASHES = 4;

const RENEWAL_INTERVAL_MS = LEASE_MS / 4;
/** Allows for clocks that differ between machines. */
const CLOCK_SKEW_MS = 5000;

type Fetcher = Pick<Runtime, "fetch">;

export interface LeasedSlice<Lease> {
  /** Aborts when a lease could not be renewed in time. Another consumer is about to take it, so calls must stop. */
  leaseSignal: AbortSignal;
  /** The same fetcher, with calls that `leaseSignal` aborts. */
  bindFetcher(fetcher: Fetcher): Fetcher;
  /** Remaining time slice in milliseconds; at 0 no further call starts. */
  getRemainingMs(): number;
  /** Renews the lease until it is released. */
  trackLease(lease: Lease, leasedAt: number): void;
  releaseLease(lease: Lease): void;
}

export async function runLeasedSlice<Lease, Result>(
  app: App,
  renewLeases: (leases: Lease[], now: number) => Promise<unknown>,
  runWork: (slice: LeasedSlice<Lease>) => Promise<Result>,
): Promise<Result> {
  const endsAt = app.now() + SLICE_MS;
  const controller = new AbortController();
  const { signal: leaseSignal } = controller;
  const expiryTimers = new Map<Lease, ReturnType<typeof setTimeout>>();

  function trackLease(lease: Lease, leasedAt: number): void {
    clearTimeout(expiryTimers.get(lease));
    const abortCalls = (): void =>
      controller.abort(new Error(`A lease was not renewed within ${LEASE_MS - CLOCK_SKEW_MS} ms.`));
    const remainingMs = leasedAt + LEASE_MS - CLOCK_SKEW_MS - app.now();
    if (remainingMs <= 0) abortCalls();
    expiryTimers.set(lease, setTimeout(abortCalls, remainingMs));
  }

  function releaseLease(lease: Lease): void {
    clearTimeout(expiryTimers.get(lease));
    expiryTimers.delete(lease);
  }

  async function renewTrackedLeases(): Promise<void> {
    const [leases, now] = [[...expiryTimers.keys()], app.now()];
    await renewLeases(leases, now);
    for (const lease of leases) if (expiryTimers.has(lease)) trackLease(lease, now);
  }

  const renewalTimer = setInterval(
    () => renewTrackedLeases().catch((error) => app.log("lease.renewal-failed", { error: getErrorMessage(error) })),
    RENEWAL_INTERVAL_MS,
  );
  try {
    return await runWork({
      leaseSignal,
      trackLease,
      releaseLease,
      bindFetcher: (fetcher) => ({
        fetch: (input, init) =>
          fetcher.fetch(input, {
            ...init,
            signal: AbortSignal.any(init?.signal ? [leaseSignal, init.signal] : [leaseSignal]),
          }),
      }),
      getRemainingMs: () =>
        leaseSignal.aborted || app.db.queries >= SLICE_QUERIES ? 0 : Math.max(0, endsAt - app.now()),
    });
  } finally {
    clearInterval(renewalTimer);
    for (const lease of expiryTimers.keys()) releaseLease(lease);
  }
}
