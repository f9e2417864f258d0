// Which notifiers have accepted an alert.
import type { Receipt, TrackedAlert } from "./alert.ts";

/** An alert stored without `receipts` counts as accepted by every notifier that it was announced to. */
export const getReceipts = ({ told }: TrackedAlert): Record<string, Receipt> =>
  told.receipts ?? Object.fromEntries(told.notifiers.map((id) => [id, { onCall: told.onCall }]));

export function getReceipt(alert: TrackedAlert, notifier: string): Receipt | undefined {
  const receipts = getReceipts(alert);
  return Object.hasOwn(receipts, notifier) ? receipts[notifier] : undefined;
}

export const hasAcceptedPage = (alert: TrackedAlert, notifier: string): boolean =>
  getReceipt(alert, notifier)?.onCall === true;
