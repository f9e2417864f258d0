// Presents one monitor run's findings as a symptom for each kind of alert.

import type { Findings, RunStatus } from "../health/findings.ts";
import { isFailureOrTargetError } from "../health/monitor-trial.ts";
import type { TargetHealth } from "../health/target-health.ts";
import { type Assessment, FAULT_KINDS } from "../run/assessment.ts";
import { MIN_COVERAGE, measureCoverage } from "../run/summary.ts";
import { formatCount, formatPercent } from "../text.ts";
import type { Alert, AlertKind, Cause, QualityKind } from "./alert.ts";
import { findBlindness, omitKnownCrashes } from "./blindness.ts";
import { createCondition, NOT_FIXED, type Symptom } from "./decide.ts";
import { SUMMARIES } from "./summaries.ts";

export interface SymptomContext {
  suite: string;
  caseCount: number;
  minDropFraction: number;
  firing: readonly Alert[];
  hasJudge: boolean;
  /** Whether the run made a paid call, which shows that the budget has room. */
  hasSpent: boolean;
}

export interface RunSymptoms {
  ofSuite: Symptom[];
  /** For the alerts of the whole monitor. */
  ofMonitor: Symptom[];
}

const describeOutage = ({ status, outage }: TargetHealth): Symptom => ({
  kind: "target-down",
  causes: status === "down" ? [createCondition("down")] : [],
  onCall: true,
  summary: `${outage.errorCount} of ${formatCount(outage.trialCount, "trial")} got no usable reply. ${outage.reason}`,
  getStatus: () => (status === "up" ? "clean" : "unknown"),
});

function describeDegradation({ status, degradation, measuredRate: { errorCount, callCount } }: TargetHealth): Symptom {
  return {
    kind: "target-degraded",
    causes: degradation && callCount > 0 ? [createCondition("errors")] : [],
    onCall: degradation === "page",
    summary: `${formatPercent(errorCount / (callCount || 1))} of first attempts got an error (${errorCount} of ${formatCount(Math.round(callCount), "call")}).`,
    getStatus: () => (status === "up" && !degradation ? "clean" : "unknown"),
  };
}

const METRIC_NAMES = { total: "A reply", firstToken: "The first token" };

function describeLatency({ latency }: Findings): Symptom {
  const regressed = latency.filter(
    ({ isRegressed, actualMs, expectedMs }) => isRegressed && actualMs > Math.SQRT2 * expectedMs,
  );
  const formatSeconds = (ms: number): string => `${Number((ms / 1000).toPrecision(2))} s`;
  return {
    kind: "latency-regressed",
    causes: regressed.map(({ metric }) => createCondition(metric)),
    onCall: false,
    isOneFault: true,
    summary: regressed
      .map(
        ({ metric, actualMs, expectedMs, caseCount }) =>
          `${METRIC_NAMES[metric]} takes ${formatSeconds(actualMs)}, where ${formatSeconds(expectedMs)} is usual (${formatCount(caseCount, "case")}).`,
      )
      .join(" "),
    getStatus({ id }) {
      // A bot that has stopped streaming has no first token any more.
      const finding = latency.find(({ metric }) => metric === id) ?? latency[0];
      return finding && !finding.isRegressed ? "clean" : "unknown";
    },
  };
}

function hasEnoughCoverage(findings: Findings): boolean {
  const trials = omitKnownCrashes(findings);
  return trials.every((trial) => trial.outcome !== "error")
    ? trials.length > 0
    : measureCoverage(trials).coverage >= MIN_COVERAGE;
}

function describeQuality(findings: Findings, { firing, caseCount, minDropFraction }: SymptomContext): Symptom[] {
  const { assessment, trials, stricterShare } = findings;
  const ifCovered: RunStatus = hasEnoughCoverage(findings) ? "clean" : "unknown";
  const getCauseStatus = ({ id }: Cause): RunStatus => {
    const status = findings.getRunStatus(id);
    return status === "clean" ? ifCovered : status;
  };
  const listCasesIn = (...kinds: AlertKind[]): string[] =>
    firing.filter(({ kind }) => kinds.includes(kind)).flatMap(({ cases }) => cases);
  const excludeIds = (ids: readonly string[], excluded: readonly string[]): string[] =>
    ids.length > 0 ? [...new Set(ids).difference(new Set(excluded))] : [];
  const createSymptom = (kind: QualityKind, cases: string[], onCall = false): Symptom => ({
    kind,
    causes: cases.map((id) => ({ type: "case", id, hash: findings.getCaseState(id)?.hash })),
    onCall,
    summary: SUMMARIES[kind]({ ...findings, cases, drop: assessment.drop }),
    getStatus: getCauseStatus,
  });

  const isCritical = (id: string): boolean => trials.some((trial) => trial.case === id && trial.critical);
  const paged = [...findings.criticalFailed, ...listCasesIn("critical-failed")];
  const flaky = excludeIds([...findings.criticalFlaky, ...findings.intermittent.filter(isCritical)], paged);
  const broken = assessment.broken.filter((id) => findings.getRunStatus(id) === "failing");
  const [isDropped, isSteady] = [assessment.state === "dropped", assessment.state === "steady"];
  // A drop names its cases, also through a run that cannot tell; a critical case has alerts of its own.
  const isInDrop =
    isDropped || (!isSteady && !findings.isRestarted && firing.some(({ kind }) => kind === "pass-rate-drop"));
  const regressed = isInDrop
    ? []
    : excludeIds([...broken, ...findings.intermittent], []).filter((id) => !isCritical(id));
  const alerted = [...paged, ...flaky, ...listCasesIn("critical-flaky", "case-regressed")];
  // On-call has those cases in `critical-failed` already, and without them there would be no drop.
  const unpaged = excludeIds(broken, paged);
  const pagedShare = (broken.length - unpaged.length) / caseCount;
  const isPagedAlready = broken.length > 0 && unpaged.length === 0 && assessment.drop - pagedShare < minDropFraction;
  const drop = createSymptom("pass-rate-drop", broken, !isPagedAlready);
  const stricter = createSymptom("judge-changed", findings.stricter);
  const getSuiteRunStatus = (): RunStatus => (trials.some(isFailureOrTargetError) ? "unknown" : ifCovered);
  return [
    createSymptom("critical-failed", findings.criticalFailed, true),
    {
      ...drop,
      causes: isDropped ? [createCondition("drop"), ...drop.causes] : [],
      getStatus: (cause) => (isSteady ? ifCovered : isDropped ? getCauseStatus(cause) : "unknown"),
      abandonment:
        findings.isRestarted && !isDropped
          ? `The suite was rewritten, so the drop can no longer be measured. ${NOT_FIXED}`
          : undefined,
    },
    createSymptom("critical-flaky", flaky),
    createSymptom("case-regressed", regressed),
    createSymptom("case-failing", excludeIds(findings.failing, alerted), findings.isMostlyFailing && !isInDrop),
    createSymptom("case-stale", excludeIds(findings.stale, paged), findings.isWidelyStale),
    {
      ...stricter,
      causes: [...(stricterShare ? [createCondition("stricter")] : []), ...stricter.causes],
      getStatus: (cause) => (cause.type === "case" ? getCauseStatus(cause) : getSuiteRunStatus()),
    },
  ];
}

/** A bot that is down says nothing about its answers, so the other alerts stay as they are. */
export function listSymptoms(findings: Findings, context: SymptomContext): RunSymptoms {
  const outage = describeOutage(findings.target);
  if (outage.causes.length > 0) return { ofSuite: [outage], ofMonitor: [] };
  const { ofSuite, ofMonitor } = findBlindness(findings, context);
  return {
    ofSuite: [
      outage,
      describeDegradation(findings.target),
      ofSuite,
      ...describeQuality(findings, context),
      describeLatency(findings),
    ],
    ofMonitor: [ofMonitor],
  };
}

/** For a run that goes on confirming other suspicions: critical cases that failed their rules page at once. */
export const describeEarlyFailures = (cases: { id: string; hash: string }[]): Symptom => ({
  kind: "critical-failed",
  causes: cases.map(({ id, hash }) => ({ type: "case", id, hash })),
  onCall: true,
  summary: `${formatCount(cases.length, "critical case")} failed.`,
});

/** What the run showed, to store with it. */
export const listFaults = ({ ofSuite, ofMonitor }: RunSymptoms): NonNullable<Assessment["faults"]> =>
  FAULT_KINDS.flatMap((kind) => {
    const shown = [...ofSuite, ...ofMonitor].filter((symptom) => symptom.kind === kind && symptom.causes.length > 0);
    const cases = shown.flatMap(({ causes }) => causes.flatMap(({ type, id }) => (type === "case" ? [id] : [])));
    return shown.length > 0 ? [{ kind, cases, onCall: shown.some(({ onCall }) => onCall) }] : [];
  });
