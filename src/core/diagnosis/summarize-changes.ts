import { formatCount } from "../text.ts";
import { type Change, SAME_EVIDENCE_RULE } from "./classify-change.ts";
import { CHANGE_KINDS, type ChangeKind, type Diagnosis, PREDICATES } from "./diagnosis.ts";

const MAX_OBSERVATIONS = 2;

/** Distinct, most frequent first. */
function formatObservations(observations: (string | undefined)[], separator: string): string {
  const groups = [...Map.groupBy(observations.filter(Boolean), String)].sort((a, b) => b[1].length - a[1].length);
  const shown = groups.slice(0, MAX_OBSERVATIONS).map(([observation]) => observation);
  return [...shown, ...(groups.length > shown.length ? [`${groups.length - shown.length} more`] : [])].join(separator);
}

/**
 * Groups changes by kind, largest first. `changes` has one element for each compared failure, undefined where nothing
 * was observed. A `failureCount` above its length makes it a sample.
 */
export function summarizeChanges(changes: readonly (Change | undefined)[], failureCount = changes.length): Diagnosis {
  const observed = changes.filter((change) => change !== undefined);
  const isSample = failureCount > changes.length;
  const total = isSample
    ? `${formatCount(changes.length, "failure")} (a sample of ${failureCount})`
    : formatCount(changes.length, "failure");

  function describeGroup(kind: ChangeKind, group: Change[]): string {
    const subject = `${group.length} of ${total}`;
    if (kind === "version-changed") {
      const versions = formatObservations(
        group.map(({ newVersion }) => newVersion),
        " and ",
      );
      return `${group.length === failureCount ? "Began" : `${subject} began`} with version ${versions}.`;
    }
    if (group.every(({ rule }) => rule === SAME_EVIDENCE_RULE))
      return `${subject} ${PREDICATES[kind]} from the same evidence.`;
    const observations = formatObservations(
      group.map(({ observation }) => observation),
      "; ",
    );
    return `${subject} ${PREDICATES[kind]}${observations && `: ${observations}`}.`;
  }

  return CHANGE_KINDS.flatMap((kind) => {
    // A version change is counted beside whatever else changed.
    const group = observed.filter((change) => (kind === "version-changed" ? change.newVersion : change.kind === kind));
    return group.length > 0 ? [{ kind, caseCount: group.length, detail: describeGroup(kind, group) }] : [];
  }).sort((left, right) => right.caseCount - left.caseCount);
}
