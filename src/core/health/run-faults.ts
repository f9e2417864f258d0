// Reads the faults that a stored run confirmed.
import type { Assessment, FaultKind } from "../run/assessment.ts";
import type { Run } from "../run/records.ts";

export type Fault = NonNullable<Assessment["faults"]>[number];

export type AssessedRun = Partial<Pick<Run, "assessment" | "errors" | "trials" | "critical">>;

/** Most urgent first. An ad-hoc run confirms nothing. */
export function getRunFaults({ assessment, errors, trials, critical }: AssessedRun): Fault[] {
  if (!assessment || assessment.faults) return assessment?.faults ?? [];
  // Version 0.1 stored no faults, so they are inferred from the run's summary.
  const { state, broken } = assessment;
  if (trials && (errors?.target ?? 0) > trials.planned / 2) return [{ kind: "target-down", cases: [], onCall: true }];
  const faults: (Fault | false | undefined)[] = [
    critical &&
      critical.pass < critical.planned &&
      state !== "blind" && { kind: "critical-failed", cases: [], onCall: true },
    state === "dropped" && { kind: "pass-rate-drop", cases: broken, onCall: true },
    state === "blind" && { kind: "monitor-blind", cases: [], onCall: false },
    state !== "dropped" && broken.length > 0 && { kind: "case-regressed", cases: broken, onCall: false },
  ];
  return faults.flatMap((fault) => fault || []);
}

export const hasFault = (run: AssessedRun, kind: FaultKind): boolean =>
  getRunFaults(run).some((fault) => fault.kind === kind);

export const isBlindRun = (run: AssessedRun): boolean =>
  run.assessment?.state === "blind" || hasFault(run, "monitor-blind");

/** The cases that the run confirmed to fail. `monitor-blind` names cases that it could not check. */
export const listFaultyCases = (run: AssessedRun): string[] =>
  getRunFaults(run).flatMap(({ kind, cases }) => (kind === "monitor-blind" ? [] : cases));
