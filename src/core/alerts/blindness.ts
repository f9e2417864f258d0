// When a run cannot vouch for the bot. A cause that all suites share is one alert of the whole monitor.

import { isSharedCapReason } from "../budget/budget.ts";
import { STRICTER_JUDGE_REASON } from "../health/controls.ts";
import type { Findings } from "../health/findings.ts";
import { UNGROUNDED_REASON } from "../health/grounding.ts";
import { findCommonestReason, isTargetError, type MonitorTrial } from "../health/monitor-trial.ts";
import { isJudgeOutageReason } from "../model/client.ts";
import { MIN_COVERAGE, measureCoverage } from "../run/summary.ts";
import { formatCount, formatPercent } from "../text.ts";
import type { Cause } from "./alert.ts";
import { createCondition, type Symptom } from "./decide.ts";

/** Fewer judge errors than this among the extra trials are chance. */
const MIN_UNJUDGED = 3;

/** A page's error in fewer runs than this may be a brief outage of its site. */
const MIN_SOURCE_ERROR_RUNS = 2;

interface Blindness {
  id: string;
  text: string;
  /** The trials whose errors cause it. */
  errors: readonly MonitorTrial[];
}

export interface BlindnessSymptoms {
  ofSuite: Symptom;
  ofMonitor: Symptom;
}

const filterByError = (trials: readonly MonitorTrial[], kind: MonitorTrial["errorKind"]): MonitorTrial[] =>
  trials.filter((trial) => trial.errorKind === kind);

const isSharedError = ({ errorKind, reason }: MonitorTrial): boolean =>
  errorKind === "judge" ? isJudgeOutageReason(reason ?? "") : errorKind === "budget" && isSharedCapReason(reason ?? "");

const isMostlyShared = (errors: readonly MonitorTrial[]): boolean =>
  errors.filter(isSharedError).length > errors.length / 2;

/** Cases that crash the bot are asked in every run, and are reported as failures. They must not count against coverage. */
export const omitKnownCrashes = ({ trials, getCaseState }: Findings): MonitorTrial[] =>
  trials.filter((trial) => !(isTargetError(trial) && getCaseState(trial.case)?.isCrashing));

function findLowCoverage(findings: Findings): Blindness | undefined {
  const { assessment, target, isUngrounded } = findings;
  // `judge-changed` reports the trials that a stricter judge leaves without a result, and a user's errors are reported by case.
  const trials = omitKnownCrashes(findings).filter(
    ({ reason, errorKind }) => reason !== STRICTER_JUDGE_REASON && errorKind !== "user",
  );
  const erred = trials.filter((trial) => trial.outcome === "error");
  if (findings.trials.length === 0)
    return { id: "zero-cases", text: "The run had zero cases, so nothing was checked.", errors: [] };
  if (isUngrounded) return { id: "grounding", text: `Grounding has stopped. ${UNGROUNDED_REASON}`, errors: [] };
  if (erred.length === 0) return undefined;
  const { counts, coverage, judgeCoverage } = measureCoverage(trials);
  const [unpaid, unjudged] = [filterByError(erred, "budget"), filterByError(erred, "judge")];
  const checked = `${counts.pass + counts.fail} of ${formatCount(counts.planned, "case")} got a result (${formatPercent(coverage)}).`;
  if (unpaid.some((trial) => !trial.extra))
    return { id: "budget", text: `${findCommonestReason(unpaid)} ${checked}`, errors: unpaid };
  if (Math.min(coverage, judgeCoverage ?? 1) >= MIN_COVERAGE && assessment.state !== "blind") return undefined;
  if (unjudged.length > erred.length / 2) {
    const text = `The judge gave too few usable verdicts: ${checked} ${findCommonestReason(unjudged)}`;
    return { id: "judge", text, errors: unjudged };
  }
  // `target-degraded` reports these errors.
  if (target.degradation && erred.every(isTargetError)) return undefined;
  return { id: "coverage", text: `Coverage is low: ${checked} ${findCommonestReason(erred)}`.trim(), errors: erred };
}

/** Such a run is steady only because it could not find out. */
function findUnconfirmed({ trials, assessment }: Findings): Blindness | undefined {
  if (assessment.state !== "steady") return undefined;
  const extra = trials.filter((trial) => trial.extra);
  const [unpaid, unjudged] = [filterByError(extra, "budget"), filterByError(extra, "judge")];
  const isJudgeOut = unjudged.length >= MIN_UNJUDGED && unjudged.length > extra.length / 2;
  const [id, errors] = unpaid.length > 0 ? ["budget", unpaid] : ["judge", isJudgeOut ? unjudged : []];
  const text = `A suspected failure could not be confirmed. ${findCommonestReason(errors)}`;
  return errors.length > 0 ? { id, text, errors } : undefined;
}

const describeUnchecked = (count: number, suffix: string): string =>
  count > 0 ? `${formatCount(count, "critical case")}${suffix} went unchecked for two runs. ` : "";

export function findBlindness(
  findings: Findings,
  run: { suite: string; hasJudge: boolean; hasSpent: boolean },
): BlindnessSymptoms {
  const { trials, criticalUnchecked } = findings;
  // A missing answer is fixed in the suite, which is no job for the night.
  const userErrors = filterByError(trials, "user");
  const unanswered = new Set(userErrors.map((trial) => trial.case));
  const criticalUncheckedTwice = findings.criticalUncheckedTwice.filter((id) => !unanswered.has(id));
  const blindness = findLowCoverage(findings) ?? findUnconfirmed(findings);
  const countErrorRuns = (trial: MonitorTrial): number => findings.getCaseState(trial.case)?.sourceErrorRuns ?? 0;
  const sourceErrors = filterByError(trials, "source").filter((trial) => countErrorRuns(trial) > 0);
  // Low coverage reports them already.
  const lastingSourceErrors = (blindness?.id === "coverage" ? [] : sourceErrors).filter(
    (trial) => countErrorRuns(trial) >= MIN_SOURCE_ERROR_RUNS,
  );
  const listErrors = (ids: readonly string[]): MonitorTrial[] =>
    trials.filter((trial) => trial.outcome === "error" && ids.includes(trial.case));
  const { shared: sharedTwice = [], suiteOnly: suiteOnlyTwice = [] } = Object.groupBy(criticalUncheckedTwice, (id) =>
    isMostlyShared(listErrors([id])) ? "shared" : "suiteOnly",
  );
  const isShared = blindness !== undefined && isMostlyShared(blindness.errors);
  const sharedErrors = [...(isShared ? blindness.errors : []), ...listErrors(sharedTwice)].filter(isSharedError);
  const sharedKinds = new Set(sharedErrors.map((trial) => trial.errorKind ?? ""));
  const criticalCause = createCondition(`critical:${run.suite}`);
  const isWorking = !trials.some(isSharedError);
  const hasEvidenceFor = ({ id }: Cause): boolean =>
    !run.hasJudge || (id === "budget" ? run.hasSpent : trials.some((trial) => trial.judged));
  return {
    ofSuite: {
      kind: "monitor-blind",
      causes: [
        ...(blindness && !isShared ? [createCondition(blindness.id)] : []),
        ...Array.from(
          new Set([...suiteOnlyTwice, ...unanswered, ...lastingSourceErrors.map((trial) => trial.case)]),
          (id): Cause => ({ type: "case", id }),
        ),
      ],
      onCall: suiteOnlyTwice.length > 0,
      summary: [
        describeUnchecked(suiteOnlyTwice.length, "") +
          (blindness && !isShared ? blindness.text : findCommonestReason(listErrors(suiteOnlyTwice))),
        findCommonestReason(userErrors),
        findCommonestReason(lastingSourceErrors.filter((trial) => !suiteOnlyTwice.includes(trial.case))),
      ]
        .filter(Boolean)
        .join(" ")
        .trim(),
      getStatus({ type, id }) {
        if (type === "condition") return blindness ? "failing" : "clean";
        return criticalUnchecked.includes(id) || unanswered.has(id) || sourceErrors.some((trial) => trial.case === id)
          ? "failing"
          : trials.some((trial) => trial.case === id)
            ? "clean"
            : "unknown";
      },
    },
    ofMonitor: {
      kind: "monitor-blind",
      causes: [...Array.from(sharedKinds, createCondition), ...(sharedTwice.length > 0 ? [criticalCause] : [])],
      onCall: sharedTwice.length > 0,
      isOneFault: true,
      summary: `${describeUnchecked(sharedTwice.length, ` of ${run.suite}`)}${findCommonestReason(sharedErrors)} This concerns every suite.`,
      getStatus(cause) {
        if (cause.id === criticalCause.id && trials.some((trial) => trial.critical))
          return criticalUnchecked.length > 0 ? "failing" : "clean";
        if (cause.id !== "judge" && cause.id !== "budget")
          return isWorking && hasEvidenceFor(createCondition("budget")) ? "clean" : "unknown";
        const isOver = !trials.some((trial) => trial.errorKind === cause.id && isSharedError(trial));
        return isOver && hasEvidenceFor(cause) ? "clean" : "unknown";
      },
    },
  };
}
