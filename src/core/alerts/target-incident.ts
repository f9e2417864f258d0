// Deduplicates the alerts that several suites raise for one fault of their shared target.
import { HOUR_MS } from "../time.ts";
import type { Alert, AlertKind, Receipt, TrackedAlert } from "./alert.ts";
import { getReceipt } from "./receipts.ts";

/** Kinds that are raised per suite, but describe the target. Each kind is deduplicated separately. */
export const TARGET_KINDS: readonly AlertKind[] = ["target-down", "target-degraded"];

/** An older alert may be of an earlier outage, which its suite has not run often enough to resolve. */
const SAME_OUTAGE_MS = HOUR_MS;

export const isTargetLevel = ({ kind }: Alert): boolean => TARGET_KINDS.includes(kind);

/** The other suites' alerts of the same kind and target. */
export const getSiblings = (alert: Alert, candidates: readonly TrackedAlert[]): TrackedAlert[] =>
  candidates.filter(
    ({ suite, kind, target }) => suite !== alert.suite && kind === alert.kind && target === alert.target,
  );

/** The id in the dedup key under which `notifier` holds `alert`. Undefined where it holds none. */
export function getIncidentId(alert: TrackedAlert, notifier: string): string | undefined {
  const receipt = getReceipt(alert, notifier);
  return receipt && !receipt.isReleased ? (receipt.incidentId ?? alert.id) : undefined;
}

const hasPagedDirectly = (alert: TrackedAlert, notifier: string): boolean => {
  const receipt = getReceipt(alert, notifier);
  return receipt?.onCall === true && receipt.pagedBy === undefined;
};

/** The receipt to store once `notifier` accepts `alert`, given the firing `siblings`. */
export function planReceipt(alert: TrackedAlert, onCall: boolean, notifier: string, siblings: TrackedAlert[]): Receipt {
  const incidentId = [alert, ...siblings].map((member) => getIncidentId(member, notifier)).find(Boolean);
  const primary = siblings.find(
    (sibling) =>
      hasPagedDirectly(sibling, notifier) &&
      // Of two alerts that have both paged, the older one keeps the reminders.
      (!hasPagedDirectly(alert, notifier) || sibling.id < alert.id) &&
      Date.parse(alert.firedAt) - Date.parse(sibling.firedAt) <= SAME_OUTAGE_MS &&
      !sibling.recovering &&
      !sibling.silencedUntil,
  );
  return { onCall, incidentId, pagedBy: onCall ? primary?.id : undefined };
}

/**
 * One key for each piece of evidence that `alert` may be over. One run starts per key, so a suite that stays down is
 * rechecked twice per sibling at most: when that starts to recover, and when it resolves.
 */
export function getRecheckKeys(alert: TrackedAlert, siblings: TrackedAlert[]): string[] {
  const [lastResolved] = siblings
    .filter(({ resolvedAt }) => resolvedAt !== null && resolvedAt >= alert.firedAt)
    .sort((a, b) => Date.parse(b.resolvedAt ?? "") - Date.parse(a.resolvedAt ?? ""));
  const evidence = [lastResolved, siblings.find(({ recovering }) => recovering)].filter(
    (sibling) => sibling !== undefined,
  );
  if (evidence.length === 0) return [];
  // `run` is the latest run that failed, so it changes only with a relapse.
  if (alert.recovering) return [`recheck:${alert.id}:after:${alert.run}`];
  return evidence.map(({ state, id }) => `recheck:${alert.id}:${state}:${id}`);
}
