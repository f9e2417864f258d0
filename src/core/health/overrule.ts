// A label can take a case out of its alerts, and a corrected label puts it back.
import { type CaseState, createCaseState, type MonitorState, type Overruling } from "./state.ts";

function replaceCase(
  state: MonitorState,
  id: string,
  caseState: CaseState,
  brokenFrom: number | undefined,
): MonitorState {
  const { suite, cases } = state.baseline;
  const history = cases.get(id);
  const histories = history ? new Map(cases).set(id, { ...history, brokenFrom, faulty: undefined }) : cases;
  return { ...state, baseline: { suite, cases: histories }, cases: new Map(state.cases).set(id, caseState) };
}

/** Review found that the case's failures were none. Left broken, it would start its drop again in the next run. */
export function clearCaseRegression(
  state: MonitorState,
  { id, hash }: { id: string; hash: string },
  alerts: Overruling["alerts"],
): MonitorState {
  const previous = state.cases.get(id) ?? createCaseState(hash);
  const overruling = previous.overruling ?? { alerts, previous, brokenFrom: state.baseline.cases.get(id)?.brokenFrom };
  return replaceCase(state, id, { ...createCaseState(hash), acceptance: previous.acceptance, overruling }, undefined);
}

export function restoreCaseRegression(state: MonitorState, id: string): MonitorState {
  const overruling = state.cases.get(id)?.overruling;
  return overruling ? replaceCase(state, id, overruling.previous, overruling.brokenFrom) : state;
}
