import type { Budget } from "../config/config.ts";
import { TrialError } from "../errors.ts";
import type { Runtime } from "../runtime.ts";

export type BudgetCap = keyof Budget;

/** `wait`: it may fit once open reservations settle. A cap's name: it will not fit under that cap. */
export type Admission = "reserved" | "wait" | BudgetCap;

/** The spend of one trial, held against every cap. In D1 for the Worker, in memory for the command line. */
export interface Ledger {
  reserve(id: string, usd: number): Promise<Admission>;
  settle(id: string, usd: number): Promise<void>;
}

// Waits grow, because each try is a D1 query and an invocation may make only 1,000.
const WAIT_MS = { first: 50, longest: 2000 };

/** Whether a trial's `reason` names a cap that all suites share. */
export const isSharedCapReason = (reason: string): boolean => /The (day|month)'s budget is spent/.test(reason);

/** Reserve, call, settle. The call gives its real cost through `charge`; one that does not costs the worst case. */
export async function runWithReservation<Value>(
  runtime: Runtime,
  ledger: Ledger,
  worstCaseUsd: number,
  call: (charge: (usd: number) => void) => Promise<Value>,
): Promise<Value> {
  const id = runtime.uuid();
  let admission = await ledger.reserve(id, worstCaseUsd);
  for (let waitMs = WAIT_MS.first; admission === "wait"; waitMs = Math.min(2 * waitMs, WAIT_MS.longest)) {
    await runtime.sleep(waitMs);
    admission = await ledger.reserve(id, worstCaseUsd);
  }
  if (admission !== "reserved") {
    throw new TrialError(
      "budget",
      `The ${admission}'s budget is spent. Raise budget.${admission} or sample fewer cases.`,
    );
  }
  let costUsd = worstCaseUsd;
  try {
    return await call((usd) => {
      costUsd = usd;
    });
  } finally {
    await ledger.settle(id, costUsd);
  }
}
