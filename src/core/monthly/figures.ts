// The counts and rates of a set of runs and probes.
import { sumValues } from "../detector/weights.ts";
import type { ProbeRecord } from "../run/probe-record.ts";
import type { Run } from "../run/records.ts";
import { computeLatencyPercentiles } from "../run/summary.ts";
import { computeWilsonInterval } from "../stats/wilson.ts";
import type { Figures } from "./schema.ts";

/** What the report reads of a finished monitor run. Times are in epoch milliseconds. */
export type ReportRun = Pick<Run, "counts" | "errors" | "trials" | "latencyMs" | "assessment" | "groundingChecked"> & {
  at: number;
  finishedAt: number;
  hasJudge: boolean;
};

export interface DayRecords {
  runs: readonly ReportRun[];
  probes: readonly ProbeRecord[];
}

type Latency = NonNullable<Figures["latencyMs"]>;

/** These errors come after a reply. A trial with any other error may never have called the target. */
const POST_REPLY_ERRORS = ["judge", "user"] as const;

const countRunReplies = ({ trials, errors }: ReportRun): number =>
  trials.planned - sumValues(Object.values(errors)) + sumValues(POST_REPLY_ERRORS.map((kind) => errors[kind] ?? 0));

const hasProbeReply = ({ outcome, errorKind }: ProbeRecord): boolean =>
  outcome !== "error" || POST_REPLY_ERRORS.some((kind) => kind === errorKind);

/** Percentiles cannot be merged exactly, so each is the median over the batches, weighted by their replies. */
function mergeLatencies(days: readonly DayRecords[]): Figures["latencyMs"] {
  const batches = days
    .flatMap(({ runs, probes }) => [
      ...runs.map((run) => ({ latency: run.latencyMs, weight: Math.max(1, countRunReplies(run)) })),
      { latency: computeLatencyPercentiles(probes), weight: probes.filter(hasProbeReply).length },
    ])
    .flatMap(({ latency, weight }) => (latency ? [{ ...latency, weight }] : []));
  function computeWeightedMedian(key: keyof Latency): number {
    let remainingWeight = sumValues(batches.map(({ weight }) => weight)) / 2;
    for (const batch of batches.toSorted((left, right) => left[key] - right[key])) {
      remainingWeight -= batch.weight;
      if (remainingWeight <= 0) return batch[key];
    }
    return 0;
  }
  return batches.length > 0 ? { p50: computeWeightedMedian("p50"), p95: computeWeightedMedian("p95") } : null;
}

const computeShare = (count: number, total: number): number | null => (total > 0 ? count / total : null);

/** Probes favour reliable and critical cases, so they would bias the pass rate, and are left out of it. */
export function computeFigures(days: readonly DayRecords[]): Omit<Figures, "timeMs"> {
  const [runs, probes] = [days.flatMap((day) => day.runs), days.flatMap((day) => day.probes)];
  const sumRuns = (getValue: (run: ReportRun) => number): number => sumValues(runs.map(getValue));
  const sumCounts = (key: keyof Run["counts"]): number => sumRuns((run) => run.counts[key]);
  const counts = {
    planned: sumCounts("planned"),
    pass: sumCounts("pass"),
    fail: sumCounts("fail"),
    error: sumCounts("error"),
  };
  const asked = counts.planned + probes.length;
  const checked = counts.pass + counts.fail + probes.filter(({ outcome }) => outcome !== "error").length;
  const replies = sumRuns(countRunReplies) + probes.filter(hasProbeReply).length;
  const targetErrors =
    sumRuns(({ errors }) => errors.target ?? 0) + probes.filter(({ errorKind }) => errorKind === "target").length;
  return {
    runCount: runs.length,
    probeCount: probes.length,
    counts,
    passRate: computeShare(counts.pass, counts.planned),
    interval: counts.planned > 0 ? computeWilsonInterval(counts.pass, counts.planned) : null,
    questions: { asked, checked, coverage: computeShare(checked, asked) },
    availability: { replies, targetErrors, rate: computeShare(replies, replies + targetErrors) },
    latencyMs: mergeLatencies(days),
  };
}
