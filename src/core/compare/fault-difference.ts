// What one run confirmed and the other did not. Confirmation uses extra trials and history, which the paired test lacks.
import { type AssessedRun, type Fault, getRunFaults, isBlindRun, listFaultyCases } from "../health/run-faults.ts";
import type { FaultKind } from "../run/assessment.ts";

const MAX_NAMED_CASES = 5;

const FAULT_NAMES: Record<FaultKind, string> = {
  "target-down": "an outage",
  "critical-failed": "a critical failure",
  "pass-rate-drop": "a drop of the pass rate",
  "target-degraded": "errors on many calls",
  "monitor-blind": "that the monitor could not see",
  "critical-flaky": "a flaky critical case",
  "case-regressed": "a regression",
  "case-failing": "a case that keeps failing",
  "case-stale": "a stale case",
  "latency-regressed": "slower replies",
  "judge-changed": "a stricter test",
};

export interface FaultDifference {
  verdict: "worse" | "unknown" | "better";
  headline: string;
}

export const formatCaseList = (ids: string[]): string =>
  ids.slice(0, MAX_NAMED_CASES).join(", ") + (ids.length > MAX_NAMED_CASES ? ", …" : "");

/** The faults of `run` whose kind or cases `other` lacks, each with only the cases that it lacks. */
function listExclusiveFaults(run: AssessedRun, other: AssessedRun): Fault[] {
  const otherKinds = new Set(getRunFaults(other).map(({ kind }) => kind));
  const otherCases = new Set(listFaultyCases(other));
  return getRunFaults(run)
    .map((fault) => ({ ...fault, cases: fault.cases.filter((id) => !otherCases.has(id)) }))
    .filter(({ kind, cases }) => !otherKinds.has(kind) || (kind !== "monitor-blind" && cases.length > 0));
}

const isTargetFault = ({ kind }: Fault): boolean => kind !== "monitor-blind" && kind !== "judge-changed";

/** B's faults come first. A run that is ad hoc or blind could not have confirmed the other's, so the verdict is unknown. */
export function findFaultDifference(runA: AssessedRun, runB: AssessedRun): FaultDifference | undefined {
  const [onlyInA, onlyInB] = [listExclusiveFaults(runA, runB), listExclusiveFaults(runB, runA)];
  const [faults, name, otherName, other, verdict] =
    onlyInB.length > 0 ? ([onlyInB, "B", "A", runA, "worse"] as const) : ([onlyInA, "A", "B", runB, "better"] as const);
  if (faults.length === 0) return undefined;
  const cases = [...new Set(faults.flatMap((fault) => fault.cases))];
  const names = faults.map(({ kind }) => FAULT_NAMES[kind]).join(" and ");
  return {
    verdict: faults.some(isTargetFault) && other.assessment && !isBlindRun(other) ? verdict : "unknown",
    headline: `${name} confirmed ${names}, which ${otherName} did not${cases.length > 0 ? `: ${formatCaseList(cases)}` : ""}`,
  };
}
