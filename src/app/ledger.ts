import { createD1Ledger } from "../adapters/d1/spend.ts";
import type { Ledger } from "../core/budget/budget.ts";
import { getMaxRateLimitWaitMs } from "../core/run/rate-limiter.ts";
import type { App } from "./app.ts";

const SETTLE_MARGIN_MS = 15_000;

/** Creates the ledger of one run or judging: it has its own run cap, and shares the day and month caps. */
export function createLedger({ db, project: { config }, now }: App, runId: string, yieldsToCritical = false): Ledger {
  const targetCallDurationsMs = Object.values(config.targets).map(
    (target) => getMaxRateLimitWaitMs(target) + target.timeout,
  );
  const longestCallMs = Math.max(config.judge?.timeout ?? 0, ...targetCallDurationsMs) + SETTLE_MARGIN_MS;
  return createD1Ledger(db, { runId, budget: config.budget, yieldsToCritical, longestCallMs, now });
}
