// Decides what a monitor run does once its trials have ended: wait, ask more, or conclude. Pure, so the Worker and
// the benchmark run the same decisions.
import type { Baseline, Observation } from "../detector/baseline.ts";
import { detectDrop } from "../detector/detector.ts";
import { replaceCounts } from "../detector/learn.ts";
import { DETECTOR_PARAMETERS } from "../detector/parameters.ts";
import { countWhere } from "../detector/tally.ts";
import { assessCases, type CaseAssessment, summarizeCases } from "./assess-cases.ts";
import { isStale, STALE_STREAKS } from "./case-state.ts";
import {
  applyControls,
  type ControlRequest,
  type ControlResult,
  listRemainingControls,
  STRICTER_JUDGE_REASON,
} from "./controls.ts";
import { assessCriticalCase } from "./critical-case.ts";
import type { Findings } from "./findings.ts";
import { hasGroundingStopped, markUngrounded, updateEvidenceFlag } from "./grounding.ts";
import { assessLatency } from "./latency.ts";
import {
  isSkipped,
  isStaleFailure,
  isSubstantiveFailure,
  isVerdictFailure,
  type MonitorCase,
  type MonitorTrial,
  requestConfirmations,
  type TrialRequest,
} from "./monitor-trial.ts";
import { LATENCY_METRICS, type MonitorState } from "./state.ts";
import { planTargetStep } from "./target-health.ts";

/** Of one run. Critical cases are confirmed beyond it. */
const MAX_CONFIRMATIONS = 200;

export interface MonitorInput {
  state: MonitorState;
  /** The whole suite. */
  cases: readonly MonitorCase[];
  /** In the order of their ids, with labels applied. */
  trials: readonly MonitorTrial[];
  controls: readonly ControlResult[];
  /** The cases that a firing alert names. */
  reportedCases: ReadonlySet<string>;
  /** With its served version; "" in a rules-only run, and undefined where no verdict came to tell it from. */
  judge: string | undefined;
  isEvidencePromised: boolean;
  minDropFraction: number;
  runsPerDay: number;
  outageAfterMs: number;
  seed: number;
  now: number;
}

export type MonitorStep =
  | { waitUntil: number }
  | { requests: TrialRequest[] }
  | { controlRequests: ControlRequest[] }
  | { findings: Findings; state: MonitorState };

/** The critical cases that fail their rules often enough to page, which no confirmation can change. */
export const findObservedCriticalFailures = (trials: readonly MonitorTrial[]): { id: string; hash: string }[] =>
  [...Map.groupBy(trials, (trial) => trial.case)]
    .filter(([, caseTrials]) => caseTrials[0]?.critical)
    .filter(
      ([, caseTrials]) =>
        assessCriticalCase(
          caseTrials.filter((trial) => !trial.extra),
          false,
        ).isObserved,
    )
    .map(([id, caseTrials]) => ({ id, hash: caseTrials[0]?.hash ?? "" }));

/** A case that a deploy edited during the run can no longer confirm what its earlier form showed. */
function getAskableCases({ cases, trials }: MonitorInput, all: ReadonlyMap<string, MonitorCase>): typeof all {
  const edited = new Set(trials.filter((trial) => all.get(trial.case)?.hash !== trial.hash).map((trial) => trial.case));
  return edited.size === 0
    ? all
    : new Map(cases.filter(({ id }) => !edited.has(id)).map((testCase) => [testCase.id, testCase]));
}

/** Turns into errors the trials whose outcome the monitor cannot vouch for. */
function markUnverifiable(
  trials: readonly MonitorTrial[],
  { baseline, cases }: MonitorState,
  needsEvidence: (id: string) => boolean,
): MonitorTrial[] {
  return trials.map((trial) => {
    if (trial.critical && isVerdictFailure(trial) && !trial.isLabelled && cases.get(trial.case)?.stricterBy === "judge")
      return { ...trial, outcome: "error", errorKind: "judge", judged: false, reason: STRICTER_JUDGE_REASON };
    return baseline.cases.get(trial.case)?.hasEvidence && needsEvidence(trial.case) ? markUngrounded(trial) : trial;
  });
}

/** The detector sees only failures on substance, and no case that may merely be stale. */
function toObservations(assessments: ReadonlyMap<string, CaseAssessment>, baseline: Baseline): Observation[] {
  const observations: Observation[] = [];
  for (const [id, { trials, state }] of assessments) {
    const mayBeStale = isStale(state, baseline.cases.get(id), 1) && trials.every(isStaleFailure);
    for (const trial of trials) {
      if (trial.role === "confirmation") continue;
      const isExcused = trial.isLabelled || (trial.outcome === "fail" && (mayBeStale || !isSubstantiveFailure(trial)));
      const outcome = isExcused && !trial.isLabelled ? "pass" : (trial.outcome ?? "error");
      const { hash, repeat, extra, errorKind, judged } = trial;
      observations.push({
        case: id,
        hash,
        repeat,
        extra,
        outcome,
        errorKind,
        judged,
        isExcused: isExcused && outcome === "pass",
      });
    }
  }
  return observations;
}

function planConfirmations(
  input: MonitorInput,
  assessments: ReadonlyMap<string, CaseAssessment>,
  baseline: Baseline,
): TrialRequest[] {
  const confirmations = input.trials.filter((trial) => trial.role === "confirmation");
  const isFutile =
    countWhere(confirmations, (trial) => trial.outcome === "error") > Math.max(3, confirmations.length / 2);
  if (isFutile || input.trials.some((trial) => trial.errorKind === "budget")) return [];
  const requests = [...assessments].flatMap(([id, { neededTrials }]) => requestConfirmations(id, neededTrials));
  // Prices seldom change alone, and one notice should name them all.
  const hasNewStaleCase = [...assessments].some(
    ([id, { state }]) =>
      !input.reportedCases.has(id) && isStale(state, baseline.cases.get(id), STALE_STREAKS.suspected),
  );
  const unasked = hasNewStaleCase
    ? input.cases.filter(({ id }) => !input.trials.some((trial) => trial.case === id))
    : [];
  const search = unasked
    .slice(0, Math.max(0, DETECTOR_PARAMETERS.extraTrials.searchCases - assessments.size))
    .flatMap(({ id }) => requestConfirmations(id, 1));
  return [...search, ...requests].slice(0, Math.max(0, MAX_CONFIRMATIONS - confirmations.length));
}

export function planMonitorStep(input: MonitorInput): MonitorStep {
  const { reportedCases, judge, controls } = input;
  const allCases = new Map(input.cases.map((testCase) => [testCase.id, testCase]));
  const cases = getAskableCases(input, allCases);
  const targetStep = planTargetStep({
    ...input,
    cases,
    state: input.state.suite,
    isKnownToCrash: (id) => input.state.cases.get(id)?.isCrashing === true,
  });
  if (!("health" in targetStep)) return targetStep;
  const { health: target } = targetStep;
  const isDown = target.status === "down";

  const evidence = input.trials.filter(
    (trial) => trial.role !== "canary" && trial.role !== "superseded" && !(trial.extra && isSkipped(trial)),
  );
  const current = evidence.filter((trial) => cases.has(trial.case));
  const trialsByCase = Map.groupBy(isDown ? [] : current, (trial) => trial.case);
  const controlled = applyControls({ state: input.state, cases: allCases, trialsByCase, controls, judge });
  if ("requests" in controlled) return { controlRequests: controlled.requests };
  const { state } = controlled;

  const watchesEvidence = !input.isEvidencePromised;
  const isUngrounded = watchesEvidence && hasGroundingStopped(trialsByCase, state.baseline.cases);
  const trials = markUnverifiable(evidence, state, (id) => watchesEvidence && (isUngrounded || reportedCases.has(id)));
  const assessments = assessCases({ state, cases, trials, reportedCases, target, runsPerDay: input.runsPerDay });
  const detection = detectDrop({
    baseline: state.baseline,
    cases: input.cases,
    observations: toObservations(assessments, state.baseline),
    minDrop: input.minDropFraction,
    runsPerDay: input.runsPerDay,
    seed: input.seed,
  });
  const requests: TrialRequest[] = [
    ...[...assessments].flatMap(([id, { critical }]) => requestConfirmations(id, critical?.neededTrials ?? 0)),
    ...detection.extraCases.filter((id) => cases.has(id)).map((id) => ({ case: id })),
  ];
  if (!isDown && requests.length > 0) return { requests };

  const { assessment, baseline } = detection.conclude();
  const open = new Map([...assessments].filter(([id]) => reportedCases.has(id) || !assessment.broken.includes(id)));
  const isDropStarting = assessment.state === "dropped" && !state.baseline.suite.drop;
  const controlRequests = isDropStarting
    ? listRemainingControls(state.baseline, { judge, controls, trialsByCase })
    : [];
  if (controlRequests.length > 0) return { controlRequests };
  const confirmations = isDown || isDropStarting ? [] : planConfirmations(input, open, state.baseline);
  if (confirmations.length > 0) return { requests: confirmations };

  const histories = new Map(baseline.cases);
  for (const [id, caseTrials] of watchesEvidence && !isUngrounded ? trialsByCase : []) {
    const history = histories.get(id);
    if (history) histories.set(id, updateEvidenceFlag(history, caseTrials, reportedCases.has(id)));
  }
  for (const [id, { state: caseState }] of assessments) {
    const history = histories.get(id);
    const isRepaired = state.cases.get(id)?.acceptance && !caseState.acceptance && caseState.passStreak > 0;
    // Its accepted failures would keep it from counting as reliable.
    if (history && isRepaired) histories.set(id, replaceCounts(history, [caseState.passStreak, 0]));
  }
  const latency = LATENCY_METRICS.map((metric) => ({
    metric,
    ...assessLatency({ ...input, trials: isDown ? [] : current }, metric, histories, state.suite.latency?.[metric]),
  }));
  const learned: Baseline = { suite: baseline.suite, cases: histories };
  const { caseStates, ...caseFindings } = summarizeCases({
    state,
    learned,
    assessments,
    reportedCases,
    size: allCases.size,
  });
  const { isJudgeChanged, isRestarted, stricterShare } = controlled;
  const { degradation, errorRate, recentErrors } = target;
  return {
    findings: {
      ...caseFindings,
      target,
      trials,
      latency: latency.flatMap(({ finding }) => finding ?? []),
      assessment: {
        ...assessment,
        ...(isJudgeChanged && { judgeChanged: true }),
        ...(caseFindings.stricter.length > 0 && { doubted: caseFindings.stricter }),
      },
      isUngrounded,
      isRestarted,
      stricterShare,
    },
    state: {
      baseline: learned,
      suite: {
        ...state.suite,
        latency: Object.fromEntries(latency.map((result) => [result.metric, result.state])),
        degradation,
        errorRate,
        recentErrors,
        isUngrounded: isUngrounded || undefined,
      },
      cases: caseStates,
    },
  };
}
