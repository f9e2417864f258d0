// Removes from an alert what a notifier's `suites` or `transcripts: false` excludes.
import type { Alert, AlertKind, TrackedAlert } from "./alert.ts";
import { describeLostMessages, getLostMessages } from "./lost-messages.ts";
import type { Visibility } from "./routing.ts";
import { RUNBOOK } from "./runbook.ts";

/**
 * Kinds whose summary quotes the bot or the judge only after a colon or a quotation mark. Any other kind gets its
 * runbook title instead, so that a new kind discloses nothing by default.
 */
const TRUNCATABLE_KINDS: readonly AlertKind[] = [
  "target-down",
  "critical-failed",
  "pass-rate-drop",
  "monitor-blind",
  "critical-flaky",
  "case-regressed",
  "case-stale",
];
/** Kinds whose summary never holds text from a bot. */
const QUOTE_FREE_KINDS: readonly AlertKind[] = [
  "target-degraded",
  "case-failing",
  "latency-regressed",
  "judge-changed",
  "judge-drift",
  "budget-paced",
];

const getTitle = (kind: AlertKind): string => `${RUNBOOK[kind].title}.`;

function removeQuotedText({ kind, summary }: Alert): string {
  if (QUOTE_FREE_KINDS.includes(kind)) return summary;
  const prefix = TRUNCATABLE_KINDS.includes(kind) ? summary.split(/: |["“]/, 1)[0]?.trim() : undefined;
  return prefix ? prefix.replace(/\.?$/, ".") : getTitle(kind);
}

/** `alert` is the state in the message, and `tracked` the stored one. */
function redactNotifierFailure(alert: Alert, tracked: TrackedAlert | undefined, { suites }: Visibility): Alert {
  const entries = tracked ? getLostMessages(tracked, suites) : [];
  const summary = describeLostMessages(entries, false) || getTitle(alert.kind);
  if (!suites) return { ...alert, summary };
  const onCall = alert.onCall && entries.some((entry) => entry.onCall);
  return { ...alert, summary, onCall, resolution: alert.resolution && "No notifier is failing any more." };
}

export function redactAlertForNotifier(alert: Alert, tracked: TrackedAlert | undefined, visibility: Visibility): Alert {
  const { suites, transcripts } = visibility;
  if (!suites && transcripts) return alert;
  if (alert.kind === "notifier-failed") return redactNotifierFailure(alert, tracked, visibility);
  // Queued or announced before the notifier had `suites`.
  if (suites && alert.suite === null) {
    const resolution = alert.resolution && "Resolved.";
    return { ...alert, summary: getTitle(alert.kind), resolution, cases: [], failures: [] };
  }
  return transcripts ? alert : { ...alert, summary: removeQuotedText(alert), failures: [] };
}
