// Assesses each case of a monitor run, and gathers the results for the suite.
import type { Baseline } from "../detector/baseline.ts";
import { DETECTOR_PARAMETERS } from "../detector/parameters.ts";
import { countWhere } from "../detector/tally.ts";
import { computeWilsonInterval } from "../stats/wilson.ts";
import {
  countNeededTrials,
  hasPassHistory,
  hasRecovered,
  isFailing,
  isStale,
  isWorthStoring,
  STALE_STREAKS,
  updateCaseState,
} from "./case-state.ts";
import { assessCriticalCase, type CriticalResult } from "./critical-case.ts";
import type { Findings, RunStatus } from "./findings.ts";
import { hasReply, isFailureOrTargetError, isPlanned, type MonitorCase, type MonitorTrial } from "./monitor-trial.ts";
import type { CaseState, MonitorState } from "./state.ts";
import type { TargetHealth } from "./target-health.ts";

/** In one run, so that no case takes all of the confirming trials. */
const MAX_CASE_TRIALS = 32;
/** Fewer cases than this are a notice, even where they are most of the suite. */
const MIN_FAILING_CASES = 3;
/** The share of the suite beyond which stale cases page: a broken index looks the same as new content. */
const WIDELY_STALE_SHARE = 1 / 3;

export interface CaseAssessment {
  trials: readonly MonitorTrial[];
  state: CaseState;
  critical: CriticalResult | undefined;
  neededTrials: number;
}

export function assessCases(input: {
  state: MonitorState;
  cases: ReadonlyMap<string, MonitorCase>;
  trials: readonly MonitorTrial[];
  reportedCases: ReadonlySet<string>;
  target: TargetHealth;
  runsPerDay: number;
}): Map<string, CaseAssessment> {
  const { baseline, cases: previousStates } = input.state;
  const answered = new Set(input.trials.filter(hasReply).map((trial) => trial.case));
  const isTargetHealthy = input.target.status !== "down" && !input.target.degradation;
  const assessments = new Map<string, CaseAssessment>();
  for (const [id, trials] of Map.groupBy(input.trials, (trial) => trial.case)) {
    const hash = input.cases.get(id)?.hash;
    const countsErrors = isTargetHealthy && answered.size > Number(answered.has(id));
    const isCritical = trials.some((trial) => trial.critical && isPlanned(trial));
    const critical = isCritical ? assessCriticalCase(trials, countsErrors) : undefined;
    const history = baseline.cases.get(id);
    const context = {
      hash: hash ?? trials[0]?.hash ?? "",
      history,
      baseline,
      isReported: input.reportedCases.has(id),
      countsErrors,
      runsPerDay: input.runsPerDay,
    };
    const state = updateCaseState(previousStates.get(id), trials, context);
    const isAskable = (hash !== undefined && trials.at(-1)?.outcome !== "error") || (state.isCrashing && countsErrors);
    const isSettled = hash === undefined || !isAskable || critical?.status === "failed";
    const neededTrials = isSettled
      ? 0
      : Math.min(countNeededTrials(state, trials, context), MAX_CASE_TRIALS - trials.length);
    assessments.set(id, {
      trials,
      state,
      // With no way to ask again, the planned trials decide.
      critical: critical && hash === undefined ? { ...critical, neededTrials: 0 } : critical,
      neededTrials,
    });
  }
  return assessments;
}

type CaseFindings = Omit<
  Findings,
  "target" | "latency" | "assessment" | "trials" | "isUngrounded" | "isRestarted" | "stricterShare"
>;

function getCaseRunStatus(assessment: CaseAssessment | undefined): RunStatus {
  if (!assessment) return "unknown";
  const { trials, state } = assessment;
  if (trials.some(isFailureOrTargetError)) return "failing";
  return trials.every((trial) => trial.outcome !== "error") && hasRecovered(state) ? "clean" : "unknown";
}

export function summarizeCases(input: {
  /** Before this run was learned. */
  state: MonitorState;
  learned: Baseline;
  assessments: ReadonlyMap<string, CaseAssessment>;
  reportedCases: ReadonlySet<string>;
  size: number;
}): CaseFindings & { caseStates: Map<string, CaseState> } {
  const { learned, assessments, reportedCases, size } = input;
  const listCritical = (predicate: (result: CriticalResult) => boolean): string[] =>
    [...assessments].filter(([, { critical }]) => critical && predicate(critical)).map(([id]) => id);
  const criticalUnchecked = listCritical(({ status }) => status === "unchecked");
  const caseStates = new Map(input.state.cases);
  for (const [id, { state, critical, trials }] of assessments) {
    // A probe's trial may have read the page before the run did.
    const hasSourceError =
      trials.some(({ errorKind }) => errorKind === "source") && !trials.some(({ outcome }) => outcome === "pass");
    const next = {
      ...state,
      isUnchecked: critical?.status === "unchecked" || hasSourceError || undefined,
      sourceErrorRuns: hasSourceError ? (state.sourceErrorRuns ?? 0) + 1 : undefined,
    };
    const isFaulty =
      critical?.status === "failed" || critical?.isFlaky || learned.cases.get(id)?.brokenFrom !== undefined;
    if (isWorthStoring(next, reportedCases.has(id) || Boolean(isFaulty))) caseStates.set(id, next);
    else caseStates.delete(id);
  }
  // The streaks of an edited case that has not been asked since describe its earlier form.
  const currentStates = [...caseStates].filter(
    ([id, { hash }]) => hash === (learned.cases.get(id)?.hash ?? (assessments.has(id) && hash)),
  );
  const listCases = (predicate: (state: CaseState, id: string) => boolean): string[] =>
    currentStates.filter(([id, state]) => predicate(state, id)).map(([id]) => id);
  const isBroken = (id: string): boolean => learned.cases.get(id)?.brokenFrom !== undefined;
  const stricter = listCases(
    (state, id) =>
      state.stricterBy === "judge" &&
      !state.acceptance &&
      (state.failStreak > 0 || (state.isUnchecked === true && assessments.has(id))),
  );
  const failing = listCases(
    (state, id) =>
      isFailing(state, learned.cases.get(id)) &&
      !(isBroken(id) || state.isIntermittent || state.stricterBy === "judge" || isStale(state, learned.cases.get(id))),
  );
  const seenCount = Math.max(learned.cases.size, assessments.size);
  // A case that fails only on style, or since an edit made it stricter, never pages.
  const failingCount = countWhere(
    failing,
    (id) => caseStates.get(id)?.passStreak === 0 && !caseStates.get(id)?.stricterBy,
  );
  const failingShare = seenCount < size ? computeWilsonInterval(failingCount, seenCount).low : failingCount / seenCount;
  const suspectedStale = listCases((state, id) => isStale(state, learned.cases.get(id), STALE_STREAKS.suspected));
  // A large suite is searched only in part, so the cases that were asked stand for it.
  const staleShare =
    assessments.size >= DETECTOR_PARAMETERS.extraTrials.searchCases
      ? countWhere(suspectedStale, (id) => assessments.has(id) && !reportedCases.has(id)) / assessments.size
      : 0;
  const isWidelyStale = Math.max(staleShare, suspectedStale.length / size) > WIDELY_STALE_SHARE;
  return {
    caseStates,
    criticalFailed: listCritical(({ status }) => status === "failed"),
    criticalFlaky: listCritical(({ isFlaky }) => isFlaky),
    criticalUnchecked,
    criticalUncheckedTwice: criticalUnchecked.filter((id) => input.state.cases.get(id)?.isUnchecked),
    intermittent: listCases(
      (state, id) => state.isIntermittent === true && assessments.get(id)?.trials.some(isFailureOrTargetError) === true,
    ),
    failing,
    // So many cases confirm each other.
    stale: isWidelyStale ? suspectedStale : listCases((state, id) => isStale(state, learned.cases.get(id))),
    stricter,
    isMostlyFailing: failingCount >= MIN_FAILING_CASES && failingShare > 0.5,
    isWidelyStale,
    getCaseState: (id) => caseStates.get(id),
    hasPassHistory: (id) => hasPassHistory(learned.cases.get(id)),
    getRunStatus: (id) => getCaseRunStatus(assessments.get(id)),
  };
}
