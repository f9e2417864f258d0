// How symptoms change a suite's alerts. Each result includes all input alerts, changed or not.
import type { RunStatus } from "../health/findings.ts";
import { formatCount } from "../text.ts";
import {
  type Alert,
  type AlertKind,
  type Cause,
  isAgainstBaseline,
  type TrackedAlert,
  toIsoTimestamp,
} from "./alert.ts";

const CLEAN_RUNS = 2;

/** What one run, or one look at the monitor, says about one kind. */
export interface Symptom {
  kind: AlertKind;
  /** What is wrong now. Empty fires nothing. */
  causes: Cause[];
  onCall: boolean;
  summary: string;
  /** How an earlier cause that is not among `causes` did. */
  getStatus?(cause: Cause): RunStatus;
  /** Why its alert ends now, though no run showed the fault to be over. */
  abandonment?: string;
  /** A further cause of a firing alert is the same fault, and sends no update. */
  isOneFault?: boolean;
}

export interface AlertContext extends Pick<Alert, "suite" | "target"> {
  now: number;
  newId(): string;
  seenIn?: Pick<Alert, "run" | "rate">;
}

export const createCondition = (id: string): Cause => ({ type: "condition", id });

export const getCauseKey = ({ type, id }: Cause): string => `${type} ${id}`;

function withCauses(alert: TrackedAlert, causes: TrackedAlert["causes"]): TrackedAlert {
  const cases = causes.flatMap(({ type, id }) => (type === "case" ? [id] : []));
  const gone = new Set(alert.cases).difference(new Set(cases));
  const recovering = causes.every(({ cleanRuns }) => cleanRuns > 0);
  return { ...alert, recovering, causes, cases, failures: alert.failures.filter((failure) => !gone.has(failure.case)) };
}

/** Keeps its cases, as the record of what it was about. */
export const resolveAlert = (alert: TrackedAlert, resolution: string, now: number): TrackedAlert =>
  alert.state === "resolved"
    ? alert
    : {
        ...alert,
        state: "resolved",
        recovering: false,
        resolvedAt: toIsoTimestamp(now),
        resolution,
        silencedUntil: null,
      };

/** Takes causes out of the alert, and resolves it if none is left. */
export function dropCauses(
  alert: TrackedAlert,
  isGone: (cause: Cause) => boolean,
  resolution: string,
  now: number,
): TrackedAlert {
  const remaining = alert.causes.filter((cause) => !isGone(cause));
  if (remaining.length === alert.causes.length) return alert;
  return remaining.length === 0 ? resolveAlert(alert, resolution, now) : withCauses(alert, remaining);
}

const createAlert = (kind: AlertKind, { suite, target, now, newId }: AlertContext): TrackedAlert => ({
  id: newId(),
  kind,
  suite,
  target,
  state: "firing",
  onCall: false,
  recovering: false,
  summary: "",
  cases: [],
  diagnosis: [],
  failures: [],
  rate: null,
  run: null,
  firedAt: toIsoTimestamp(now),
  resolvedAt: null,
  resolution: null,
  silencedUntil: null,
  causes: [],
  told: { notifiers: [], at: now, onCall: false },
});

export const NOT_FIXED = "Nothing was fixed: whatever still fails is reported again.";

function describeRecovery({ removedCaseCount }: TrackedAlert): string {
  if (!removedCaseCount) return `${CLEAN_RUNS} clean runs.`;
  return `${formatCount(removedCaseCount, "failing case")} left the suite, and the rest passes. For those removed: ${NOT_FIXED}`;
}

function applySymptom(alert: TrackedAlert, symptom: Symptom, { now, seenIn }: AlertContext): TrackedAlert {
  if (symptom.abandonment) return resolveAlert(alert, symptom.abandonment, now);
  const found = new Map(symptom.causes.map((cause) => [getCauseKey(cause), cause]));
  const known = new Set(alert.causes.map(getCauseKey));
  const earlier = alert.causes.map((cause) => {
    const status = found.has(getCauseKey(cause)) ? "failing" : (symptom.getStatus?.(cause) ?? "unknown");
    const cleanRuns = { failing: 0, clean: cause.cleanRuns + 1, unknown: cause.cleanRuns }[status];
    return { ...cause, ...found.get(getCauseKey(cause)), cleanRuns };
  });
  const added = symptom.causes.filter((cause) => !known.has(getCauseKey(cause)));
  const causes = [
    ...added.map((cause) => ({ ...cause, cleanRuns: 0, told: Boolean(symptom.isOneFault) && known.size > 0 })),
    ...earlier.filter((cause) => cause.cleanRuns < CLEAN_RUNS),
  ];
  if (causes.length === 0) return resolveAlert({ ...alert, ...seenIn }, describeRecovery(alert), now);
  // Resolves the alert when no remaining cause has `onCall` set, so that the incident closes and its reminders stop.
  const shrank = earlier.some((cause) => cause.cleanRuns >= CLEAN_RUNS);
  if (alert.onCall && !symptom.onCall && shrank && causes.every((cause) => found.has(getCauseKey(cause))))
    return resolveAlert({ ...alert, ...seenIn }, "What needed on-call is over. The rest goes on as a new alert.", now);
  // `onCall` is never cleared, so that the notifiers that were paged also get the resolve.
  const latest = found.size > 0 && { ...seenIn, summary: symptom.summary, onCall: alert.onCall || symptom.onCall };
  return withCauses({ ...alert, ...latest }, causes);
}

export function decideAlerts(
  alerts: readonly TrackedAlert[],
  symptoms: Symptom[],
  context: AlertContext,
): TrackedAlert[] {
  const decided = [...alerts];
  for (const symptom of symptoms) {
    const index = decided.findIndex(({ kind, state }) => kind === symptom.kind && state === "firing");
    const firing = decided[index];
    if (firing) decided[index] = applySymptom(firing, symptom, context);
    if (symptom.causes.length > 0 && decided[index]?.state !== "firing")
      decided.push(applySymptom(createAlert(symptom.kind, context), symptom, context));
  }
  return decided;
}

/** Follows renamed cases, and drops what a deploy removed, which no run will ever clear. `suite` is undefined once it is gone. */
export function dropRemovedCauses(
  alert: TrackedAlert,
  suite: { cases: readonly { id: string; hash?: string; critical: boolean }[] } | undefined,
  now: number,
): TrackedAlert {
  if (alert.suite === null || alert.state === "resolved") return alert;
  if (!suite) return resolveAlert(alert, `The suite was removed or renamed. ${NOT_FIXED}`, now);
  if (alert.cases.length === 0) return alert;
  const anyCase = isAgainstBaseline(alert.kind) || alert.kind === "monitor-blind";
  const watched = suite.cases.filter((testCase) => anyCase || testCase.critical);
  const [watchedIds, namedIds] = [new Set(watched.map(({ id }) => id)), new Set(alert.cases)];
  if (namedIds.isSubsetOf(watchedIds)) return alert;
  const unnamedByHash = Map.groupBy(
    watched.filter(({ id }) => !namedIds.has(id)),
    ({ hash }) => hash,
  );
  const causes = alert.causes.flatMap((cause) => {
    if (cause.type !== "case" || watchedIds.has(cause.id)) return [cause];
    const renamed = cause.hash === undefined ? undefined : unnamedByHash.get(cause.hash)?.shift();
    return renamed ? [{ ...cause, id: renamed.id }] : [];
  });
  const why = anyCase ? "Its cases were removed." : "Its cases were removed, or are no longer critical.";
  if (causes.length === 0) return resolveAlert(alert, `${why} ${NOT_FIXED}`, now);
  const removedCaseCount = (alert.removedCaseCount ?? 0) + alert.causes.length - causes.length;
  return withCauses({ ...alert, removedCaseCount }, causes);
}
