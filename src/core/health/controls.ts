// Control replies tell a changed test from a changed bot: see docs/noise.md.
import type { Baseline, CaseBaseline } from "../detector/baseline.ts";
import { createCaseHistory, NO_TRIALS } from "../detector/history.ts";
import { lowerBaseline, resetBaseline } from "../detector/learn.ts";
import { DETECTOR_PARAMETERS } from "../detector/parameters.ts";
import type { ControlSource } from "../run/control.ts";
import { computeWilsonInterval } from "../stats/wilson.ts";
import { hasPassHistory } from "./case-state.ts";
import {
  isSubstantiveFailure,
  isSubstantivePass,
  isVerdictFailure,
  type MonitorCase,
  type MonitorTrial,
} from "./monitor-trial.ts";
import { type CaseState, createCaseState, type MonitorState, type TestChange } from "./state.ts";

/** A served version can come back, and then needs no second control. */
const MAX_JUDGES = 3;
/** The test is broadly stricter where surely more than this share of cases has one failed and one passed control. */
const CONTROL_NOISE = { share: 0.02, minCaseCount: 3 };
/** With a history for less than this share of its cases, the rest cannot speak for the suite. */
const MIN_CARRIED_SHARE = 0.25;

export const STRICTER_JUDGE_REASON =
  "The judge has changed, and now fails this case's stored passing replies too. Label the trial to settle it.";

export interface ControlRequest {
  case: string;
  source: ControlSource;
}

export interface ControlResult {
  case: string;
  index: number;
  /** `missing`: no stored passing reply answers the case's current questions. */
  outcome: "pass" | "fail" | "missing" | "error";
}

export interface ControlInput {
  state: MonitorState;
  cases: ReadonlyMap<string, MonitorCase>;
  trialsByCase: ReadonlyMap<string, readonly MonitorTrial[]>;
  controls: readonly ControlResult[];
  /** With its served version; "" in a rules-only run, and undefined where no verdict came to tell it from. */
  judge: string | undefined;
}

export interface ControlOutcome {
  state: MonitorState;
  isJudgeChanged: boolean;
  /** The share of passing replies that the changed test now fails, where that reaches across the suite. */
  stricterShare?: number;
  /** The suite was rewritten, so nothing is left to compare with. */
  isRestarted: boolean;
}

/** Follows a renamed case by its hash, and forgets a removed one. */
function mapToCurrentIds<Entry extends { hash: string }>(
  entries: ReadonlyMap<string, Entry>,
  cases: ReadonlyMap<string, MonitorCase>,
): Map<string, Entry> {
  const current = new Map(entries);
  const orphans = new Map<string, Entry>();
  for (const [id, entry] of entries) if (!cases.has(id) && current.delete(id)) orphans.set(entry.hash, entry);
  for (const { id, hash } of orphans.size > 0 ? cases.values() : []) {
    const orphan = orphans.get(hash);
    if (orphan && !current.has(id) && orphans.delete(hash)) current.set(id, orphan);
  }
  return current;
}

/** Carries each edited case's history over, until a control reply says otherwise. */
function moveHistoriesToCurrentHashes(histories: Map<string, CaseBaseline>, cases: ControlInput["cases"]): void {
  for (const [id, history] of histories) {
    const hash = cases.get(id)?.hash ?? history.hash;
    if (hash === history.hash) continue;
    const learnedUnder = history.controlHash ?? history.hash;
    // Only passes end a fault, so a broken case stays broken through any edit.
    if (history.brokenFrom !== undefined) histories.set(id, { ...history, hash, controlHash: undefined });
    else if (!hasPassHistory(history)) histories.delete(id);
    else histories.set(id, { ...history, hash, controlHash: learnedUnder === hash ? undefined : learnedUnder });
  }
}

/** Undefined where the history holds under the current settings. */
function getControlSource(
  { hash, controlHash, judges, brokenFrom }: CaseBaseline,
  judge?: string,
): ControlSource | undefined {
  const newJudge = judge && judges && !judges.includes(judge) ? judge : undefined;
  const isPending = brokenFrom === undefined && (controlHash ?? newJudge) !== undefined;
  return isPending ? { hash: controlHash ?? hash, judge: newJudge, index: 0 } : undefined;
}

/** An extra trial that passed can wait for the rotation, and a new judge has no part in a failed rule. */
const needsControl = (trials: readonly MonitorTrial[], { controlHash }: CaseBaseline): boolean =>
  trials.some((trial) => (trial.extra ? isSubstantiveFailure(trial) : trial.outcome !== "error")) &&
  (controlHash !== undefined || trials.some((trial) => trial.judged));

/** Before a drop pages, the other cases' control replies must show that the test did not cause it. */
export function listRemainingControls(
  { cases }: Baseline,
  { judge, controls, trialsByCase }: Pick<ControlInput, "judge" | "controls" | "trialsByCase">,
): ControlRequest[] {
  const checked = new Set(controls.map((result) => result.case));
  const hasVerdictFailure = [...trialsByCase.values()].some((trials) => trials.some(isVerdictFailure));
  return [...cases]
    .flatMap(([id, history]) => {
      const source =
        hasPassHistory(history) && !checked.has(id) && getControlSource(history, hasVerdictFailure ? judge : undefined);
      return source && !trialsByCase.get(id)?.every((trial) => trial.outcome !== "pass") ? [{ case: id, source }] : [];
    })
    .slice(0, Math.max(0, DETECTOR_PARAMETERS.extraTrials.searchCases - checked.size));
}

/** One failed reply may be the judge's noise, so a second one is checked. Returns the next index while undecided. */
function combineControls(results: readonly ControlResult[]): number | ControlResult["outcome"] | "mixed" {
  const [first, second] = [0, 1].map((index) => results.find((result) => result.index === index)?.outcome);
  if (first !== "fail") return first ?? 0;
  return second === undefined ? 1 : second === "pass" ? "mixed" : "fail";
}

/** The control trials that the run still needs, or else the state with their results applied. */
export function applyControls(input: ControlInput): { requests: ControlRequest[] } | ControlOutcome {
  const { state, cases, judge } = input;
  const { suite } = state.baseline;
  const histories = mapToCurrentIds(state.baseline.cases, cases);
  const caseStates: Map<string, CaseState> = mapToCurrentIds(state.cases, cases);
  moveHistoriesToCurrentHashes(histories, cases);
  const isJudgeChanged = judge !== undefined && suite.judge !== undefined && judge !== suite.judge;
  for (const [id, history] of isJudgeChanged ? histories : [])
    if (!history.judges) histories.set(id, { ...history, judges: [suite.judge ?? ""] });

  const controlsByCase = Map.groupBy(input.controls, (result) => result.case);
  const requests: ControlRequest[] = [];
  let [passedCount, mixedCount] = input.controls.length > 0 ? (state.suite.controlCounts ?? NO_TRIALS) : NO_TRIALS;
  for (const id of new Set([...input.trialsByCase.keys(), ...controlsByCase.keys()])) {
    const [history, trials = []] = [histories.get(id), input.trialsByCase.get(id)];
    const source = history && getControlSource(history, judge);
    if (!history || !source || !(controlsByCase.has(id) || needsControl(trials, history))) continue;
    const { controlHash, judges } = history;
    const result = hasPassHistory(history) ? combineControls(controlsByCase.get(id) ?? []) : undefined;
    if (typeof result === "number") {
      requests.push({ case: id, source: { ...source, index: result } });
      continue;
    }
    const change: TestChange = controlHash === undefined ? "judge" : "edit";
    const hasPassed = trials.some(isSubstantivePass);
    passedCount += Number(result === "pass");
    mixedCount += Number(result === "mixed");
    // With no trial to go by, a failed or missing control waits for the run that asks the case.
    if (trials.length === 0 && result !== "pass" && result !== "mixed") continue;
    // An edit that the bot already follows, such as a new price, fails the old replies and is no stricter.
    const isStricter = result === "fail" && !(change === "edit" && trials.every(isSubstantivePass));
    if (isStricter || (result === "missing" && change === "edit" && !suite.drop)) {
      histories.set(id, { ...createCaseHistory(history.hash, history.sampledIn), judges: hasPassed ? undefined : [] });
      if (isStricter)
        caseStates.set(id, { ...(caseStates.get(id) ?? createCaseState(history.hash)), stricterBy: change });
    } else if (result !== "error" && (result !== undefined || hasPassed)) {
      const verified = source.judge ? [source.judge, ...(judges ?? [])].slice(0, MAX_JUDGES) : judges;
      histories.set(id, { ...history, controlHash: undefined, judges: verified });
    }
  }
  if (requests.length > 0) return { requests };

  const mixedShare = mixedCount / (passedCount + mixedCount || 1);
  const isBroad =
    !suite.drop &&
    mixedCount >= CONTROL_NOISE.minCaseCount &&
    computeWilsonInterval(mixedCount, passedCount + mixedCount).low > CONTROL_NOISE.share;
  const isRestarted = histories.size < MIN_CARRIED_SHARE * Math.min(state.baseline.cases.size, cases.size);
  // The lowered histories are estimates under the current test, so they need no further control.
  for (const [id, history] of isBroad ? histories : [])
    if (hasPassHistory(history)) histories.set(id, { ...history, controlHash: undefined, judges: undefined });
  // A level that is too low is soon relearned, while one that is too high would page for the stricter test.
  const lowestLevel = computeWilsonInterval(passedCount, passedCount + mixedCount).low;
  const carried: Baseline = { suite: { ...suite, judge: judge ?? suite.judge }, cases: histories };
  const baseline = isRestarted ? resetBaseline(carried) : isBroad ? lowerBaseline(carried, lowestLevel) : carried;
  const controlCounts = isBroad || passedCount + mixedCount === 0 ? undefined : ([passedCount, mixedCount] as const);
  return {
    state: { baseline, suite: { ...state.suite, controlCounts }, cases: caseStates },
    isJudgeChanged,
    stricterShare: isBroad ? mixedShare : undefined,
    isRestarted,
  };
}
