// Every tuning constant of probes. `node bench/probes.ts` measures their effect.
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";

export const PROBE_PARAMETERS = {
  /** Critical cases get the share w√c / (w√c + √n) of the probes, for c critical and n other cases: a quarter at 3 and 97. */
  criticalWeight: 1.8,
  /** A case is asked in every `period`th round of the rotation. The failure of one that often fails says little. */
  periods: [
    { minPassProbability: 0.87, period: 1 },
    { minPassProbability: 0.75, period: 4 },
    { minPassProbability: 0, period: 32 },
  ],
  /** The detector is tuned for hourly runs, so it learns an hour of probes as one run. */
  batch: { durationMs: HOUR_MS, minProbes: 10 },
  /** A suspicion that needs more trials than this is left to a run. */
  maxConfirmations: 28,
  /** Without the detector: so many failures confirm a probe's failure, within so many trials. */
  confirmation: { critical: { failures: 2, trials: 5 }, ordinary: { failures: 3, trials: 3 } },
  /** A critical case's failed rule is also confirmed by another one within this time. */
  criticalFailureMemoryMs: DAY_MS,
  /** Probes in a row that confirm an error which one case alone, or a degraded target, could explain. */
  errorStreak: 2,
  /** Probes in a row that tell an outage from a degradation that has already paged. */
  degradedErrorStreak: 8,
  /** Each error adds 1, and each turn subtracts the `allowance`, or `ownRateFactor` times the target's rate if larger. */
  errorScore: { limit: 3, allowance: { none: 0.05, notice: 0.2 }, ownRateFactor: 1.5 },
  /** A fault that a notice already reports starts a run this often, since only a run can turn it into a page. */
  escalationMs: HOUR_MS,
  /** Clean probes in a row that suggest the end of a drop or a degradation. */
  recoveryStreak: 10,
  /** A token bucket on the runs that probes start. Rechecks leave `reserve` tokens for new faults. */
  starts: { capacity: 6, refillMs: HOUR_MS, reserve: 2 },
  /** The wait between rechecks is half of the alert's age, within these bounds. Only a page has the upper one. */
  recheckMs: { min: 4 * MINUTE_MS, max: HOUR_MS },
};
