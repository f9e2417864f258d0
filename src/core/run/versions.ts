// The versions that a target's replies report, and when a new one makes its suites due.
import { MINUTE_MS } from "../time.ts";
import type { TrialSignals } from "./trial-result.ts";

export interface RunVersions {
  /** Most frequent first. Empty if volatile. */
  versions: string[];
  /** Whether the value changes from reply to reply, as a request id does. Undefined with too few replies to tell. */
  isVolatile?: boolean;
}

/** Stored as JSON, once for each target. */
export interface VersionHistory {
  /** Newest first. */
  known: string[];
  isVolatile?: boolean;
  /** When a new version last made, or will make, the target's suites due. */
  dueAt?: number;
}

/** A rollout or a model router may serve a few at once. */
const MAX_RUN_VERSIONS = 5;
const MIN_CONCLUSIVE_REPLIES = 3;
const MAX_KNOWN_VERSIONS = 50;
const MIN_TRIGGER_INTERVAL_MS = 15 * MINUTE_MS;

export function summarizeVersions(trials: readonly { signals?: TrialSignals }[]): RunVersions {
  const reported = trials.flatMap(({ signals }) => signals?.version ?? []);
  const groups = [...Map.groupBy(reported, String)].sort((left, right) => right[1].length - left[1].length);
  const versions = groups.map(([version]) => version);
  if (reported.length < MIN_CONCLUSIVE_REPLIES) return { versions };
  const isVolatile = versions.length > MAX_RUN_VERSIONS || versions.length === reported.length;
  return { versions: isVolatile ? [] : versions, isVolatile };
}

/**
 * Adds a run's versions to `history`. Returns `dueAt` if the target's suites must run: a version that arrives within
 * `MIN_TRIGGER_INTERVAL_MS` of the last trigger waits for the end of that interval.
 */
export function recordVersions(
  history: VersionHistory,
  { versions, isVolatile = history.isVolatile }: RunVersions,
  { isMonitorRun, now }: { isMonitorRun: boolean; now: number },
): { history: VersionHistory; dueAt?: number } {
  const added = isVolatile ? [] : versions.filter((version) => !history.known.includes(version));
  const updated = { ...history, known: [...added, ...history.known].slice(0, MAX_KNOWN_VERSIONS), isVolatile };
  if (isMonitorRun || added.length === 0 || history.known.length === 0) return { history: updated };
  const { dueAt: lastDueAt = -Infinity } = history;
  const dueAt = lastDueAt > now ? lastDueAt : Math.max(now, lastDueAt + MIN_TRIGGER_INTERVAL_MS);
  return { history: { ...updated, dueAt }, dueAt };
}
