// Removes from a suite's own records what they say about other suites, the spend and the notifiers.
import type { TrackedAlert } from "../../core/alerts/alert.ts";
import { RUNBOOK } from "../../core/alerts/runbook.ts";
import type { HealthReason, SuiteHealth } from "../../core/health/suite-health.ts";

/** By reason code: the alert kind whose code and title replace it. The state and the severity do not change. */
const REPLACEMENT_KINDS: Record<string, keyof typeof RUNBOOK> = {
  "shared-target-down": "target-down",
  "shared-target-degraded": "target-degraded",
  "shared-monitor-blind": "monitor-blind",
  "budget-spent": "monitor-blind",
  // The stalled run may be another suite's.
  "run-stalled": "monitor-blind",
};

function redactReason(reason: HealthReason): HealthReason {
  const kind = REPLACEMENT_KINDS[reason.code];
  return kind ? { ...reason, code: kind, text: RUNBOOK[kind].title } : reason;
}

export function redactSuiteHealth(health: SuiteHealth): SuiteHealth {
  const reasonsByCode = Map.groupBy(health.reasons.map(redactReason), ({ code }) => code);
  return { ...health, reasons: [...reasonsByCode.values()].flatMap((reasons) => reasons.slice(0, 1)) };
}

/** `told` names notifiers, and in its receipts the alerts of other suites. */
export const redactAlert = (alert: TrackedAlert): TrackedAlert => ({
  ...alert,
  told: { notifiers: [], at: alert.told.at, onCall: alert.told.onCall },
});
