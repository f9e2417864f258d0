import type { MonitorTrial } from "../health/monitor-trial.ts";
import { type PlannedTrial, planExtraTrials } from "../run/plan.ts";

export type AdoptedTrial<Trial> = Trial & { probeTrialId: string; position: number };

/** Renumbers a probe's trials as extra trials of the run that it starts. A first trial that passed has no transcript. */
export function planAdoptedTrials<Trial extends MonitorTrial>(
  runId: string,
  probeTrials: readonly Trial[],
  planned: readonly PlannedTrial[],
): AdoptedTrial<Trial>[] {
  const adopted = probeTrials.filter((trial) => trial.extra || trial.outcome !== "pass");
  const earlier = planned.map((trial) => ({ ...trial, case: trial.case.id }));
  const requests = adopted.map((trial) => ({ case: { id: trial.case, trial } }));
  return planExtraTrials(runId, requests, earlier).map(({ case: { trial }, id, position, repeat }) => ({
    ...trial,
    probeTrialId: trial.id,
    id,
    position,
    repeat,
    extra: true,
    role: trial.extra ? trial.role : "probe",
  }));
}
