import type { Budget } from "../config/config.ts";
import type { BudgetCap, Ledger } from "./budget.ts";

export interface MemoryBudget {
  /** Starts the next run. Day and month caps go on counting across runs. */
  startNextRun(): void;
  /** `countPriorityTrials` returns the number of critical trials whose calls must fit before this one's. */
  ledger(countPriorityTrials?: () => number): Ledger;
  getRunSpentUsd(): number;
}

/** The caps of one command, which has no database and so knows only its own spend. */
export function createMemoryBudget(budget: Budget): MemoryBudget {
  const spent = { run: 0, day: 0, month: 0 };
  const openReservations = new Map<string, number>();
  const findExceededCap = (usd: number): BudgetCap | undefined =>
    (["month", "day", "run"] as const).find((cap) => spent[cap] + usd > (budget[cap] ?? Infinity));
  return {
    startNextRun: () => {
      spent.run = 0;
    },
    getRunSpentUsd: () => spent.run,
    ledger: (countPriorityTrials = () => 0) => ({
      async reserve(id, usd) {
        const cap = findExceededCap(usd);
        if (cap) return cap;
        if (
          findExceededCap(
            openReservations
              .values()
              .reduce((sum, reservedUsd) => sum + reservedUsd, usd * (1 + countPriorityTrials())),
          )
        )
          return "wait";
        openReservations.set(id, usd);
        return "reserved";
      },
      async settle(id, usd) {
        openReservations.delete(id);
        for (const cap of ["run", "day", "month"] as const) spent[cap] += usd;
      },
    }),
  };
}
