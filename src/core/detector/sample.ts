import { createSeededRandom, shuffleItems } from "../stats/random.ts";
import type { Baseline, CaseRef } from "./baseline.ts";

export interface SampleInput<OfCase extends CaseRef> {
  baseline: Baseline;
  cases: readonly OfCase[];
  /** How many on top of the critical and the forced ones; undefined takes all. */
  size: number | undefined;
  /** Cases with a firing alert. */
  forced: ReadonlySet<string>;
  seed: number;
}

/** Every critical and forced case, and the others that have waited longest. */
export function chooseSample<OfCase extends CaseRef>({
  baseline,
  cases,
  size,
  forced,
  seed,
}: SampleInput<OfCase>): OfCase[] {
  if (size === undefined) return [...cases];
  const isAlwaysSampled = (testCase: OfCase): boolean => testCase.critical || forced.has(testCase.id);
  // A new or edited case goes first, so that a wrong edit shows in the next run.
  const getLastSampledRun = ({ id, hash }: OfCase): number => {
    const history = baseline.cases.get(id);
    return history?.hash === hash && history.controlHash === undefined ? history.sampledIn : -1;
  };
  const rest = shuffleItems(
    cases.filter((testCase) => !isAlwaysSampled(testCase)),
    createSeededRandom(seed),
  );
  const byWait = rest.map((testCase) => ({ testCase, run: getLastSampledRun(testCase) })).sort((a, b) => a.run - b.run);
  return [...cases.filter(isAlwaysSampled), ...byWait.slice(0, size).map(({ testCase }) => testCase)];
}
