import type { AlertKind } from "../alerts/alert.ts";
import type { MonitorTrial } from "../health/monitor-trial.ts";
import type { MonitorState } from "../health/state.ts";
import type { BatchContext } from "./batch.ts";
import { PROBE_PARAMETERS } from "./parameters.ts";
import type { ProbeState } from "./state.ts";

export interface ProbeInput extends BatchContext {
  state: MonitorState;
  probeState: ProbeState;
  /** The probe's trial and then its confirmations, with labels applied. */
  trials: readonly [MonitorTrial, ...MonitorTrial[]];
  intervalMs: number;
  /** When the suite's last monitor run started. */
  lastRunAt: number;
  hasSchedule: boolean;
}

export const hasAlert = ({ firing }: ProbeInput, kind: AlertKind): boolean =>
  firing.some((alert) => alert.kind === kind);

export const isNamedBy = ({ firing }: ProbeInput, kind: AlertKind, id: string): boolean =>
  firing.some((alert) => alert.kind === kind && alert.cases.includes(id));

/** Whether an alert reports the case's failures. `monitor-blind` names cases that could not be checked. */
export const isReported = ({ firing }: ProbeInput, id: string): boolean =>
  firing.some(({ kind, cases }) => kind !== "monitor-blind" && cases.includes(id));

export const isEscalationDue = ({ lastRunAt, now }: ProbeInput): boolean =>
  now - lastRunAt >= PROBE_PARAMETERS.escalationMs;
