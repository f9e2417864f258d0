import { sumUsage } from "../budget/usage.ts";
import type { Outcome } from "../checks/reply.ts";
import { computeWilsonInterval } from "../stats/wilson.ts";
import type { Result, Summary, TrialSummary } from "./records.ts";
import type { TrialSignals } from "./trial-result.ts";
import { summarizeVersions } from "./versions.ts";

/** A run in which fewer cases got a pass or a fail is blind. */
export const MIN_COVERAGE = 0.9;

const countMatching = <Item>(items: readonly Item[], predicate: (item: Item) => boolean): number =>
  items.filter(predicate).length;

type CountedTrial = Pick<TrialSummary, "case" | "critical" | "extra" | "outcome" | "judged">;

/** A critical case must pass every trial; any other needs more than half. */
function combineOutcomes(trials: readonly CountedTrial[]): Outcome | null {
  if (trials.length === 0 || trials.some((trial) => trial.outcome === null)) return null;
  const passes = countMatching(trials, (trial) => trial.outcome === "pass");
  const fails = countMatching(trials, (trial) => trial.outcome === "fail");
  if (trials[0]?.critical) return fails > 0 ? "fail" : passes === trials.length ? "pass" : "error";
  return passes > trials.length / 2 ? "pass" : fails >= trials.length / 2 ? "fail" : "error";
}

export function groupResults<OfTrial extends CountedTrial>(trials: readonly OfTrial[]): Result<OfTrial>[] {
  return Array.from(
    Map.groupBy(trials, (trial) => trial.case),
    ([id, caseTrials]) => ({
      case: id,
      critical: caseTrials.some((trial) => trial.critical),
      outcome: combineOutcomes(caseTrials.filter((trial) => !trial.extra)),
      trials: caseTrials,
    }),
  );
}

export function computeLatencyPercentiles(trials: readonly { latencyMs?: number | null }[]): Summary["latencyMs"] {
  const sorted = trials.flatMap((trial) => trial.latencyMs ?? []).sort((a, b) => a - b);
  const getPercentile = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return sorted.length ? { p50: getPercentile(0.5), p95: getPercentile(0.95) } : null;
}

export function measureCoverage(
  trials: readonly CountedTrial[],
): Pick<Summary, "counts" | "coverage" | "judgeCoverage" | "critical"> {
  const planned = trials.filter((trial) => !trial.extra);
  const results = groupResults(planned);
  const withOutcome = (outcome: Outcome): number => countMatching(results, (result) => result.outcome === outcome);
  const counts = {
    planned: results.length,
    pass: withOutcome("pass"),
    fail: withOutcome("fail"),
    error: withOutcome("error"),
  };
  const critical = results.filter((result) => result.critical);
  const needJudge = planned.filter((trial) => trial.judged !== null);
  return {
    counts,
    coverage: (counts.pass + counts.fail) / (counts.planned || 1),
    judgeCoverage: needJudge.length
      ? countMatching(needJudge, (trial) => trial.judged === true) / needJudge.length
      : null,
    critical: { planned: critical.length, pass: countMatching(critical, (result) => result.outcome === "pass") },
  };
}

export function summarizeTrials(trials: readonly (TrialSummary & { signals?: TrialSignals })[]): Summary {
  const planned = trials.filter((trial) => !trial.extra);
  const { counts, ...coverage } = measureCoverage(planned);
  const errors: Summary["errors"] = {};
  for (const { errorKind } of planned) if (errorKind) errors[errorKind] = (errors[errorKind] ?? 0) + 1;
  const usage = sumUsage(trials);
  const { versions } = summarizeVersions(trials);
  return {
    counts,
    passRate: counts.pass / (counts.planned || 1),
    interval: computeWilsonInterval(counts.pass, counts.planned),
    ...coverage,
    errors,
    trials: {
      planned: planned.length,
      extra: trials.length - planned.length,
      ended: countMatching(trials, (trial) => trial.outcome !== null),
    },
    latencyMs: computeLatencyPercentiles(planned),
    tokens: { input: usage.inputTokens, output: usage.outputTokens },
    ...(versions.length > 0 && { versions }),
  };
}
