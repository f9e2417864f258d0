import type { Baseline } from "../detector/baseline.ts";
import type { CaseState } from "../health/state.ts";
import { type Alert, KNOWN_FAILURE_KINDS } from "./alert.ts";

/** A suite can have hundreds of known failures, and asking them all in every run would show nothing new. */
const MAX_KNOWN_FAILURES = 20;

/** The cases of firing alerts, which a monitor run asks on top of its sample. Known failures take turns. */
export function listForcedCases(firing: readonly Alert[], baseline: Baseline): Set<string> {
  const getSampledIn = (id: string): number => baseline.cases.get(id)?.sampledIn ?? -1;
  return new Set(
    firing.flatMap(({ kind, cases }) =>
      KNOWN_FAILURE_KINDS.includes(kind)
        ? cases.toSorted((left, right) => getSampledIn(left) - getSampledIn(right)).slice(0, MAX_KNOWN_FAILURES)
        : cases,
    ),
  );
}

/** Cases whose page could not be used in one run. The next run shows whether that lasts. */
export const listUnconfirmedSourceErrors = (states: ReadonlyMap<string, CaseState>): string[] =>
  [...states].flatMap(([id, { sourceErrorRuns }]) => (sourceErrorRuns === 1 ? id : [])).slice(0, MAX_KNOWN_FAILURES);
