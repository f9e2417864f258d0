// Chooses the case whose answer would tell most: critical ones often, reliable ones in turn, and every case in time.
import type { Baseline, CaseRef } from "../detector/baseline.ts";
import { sumHistoryCounts } from "../detector/history.ts";
import { computeMeanProbability, computePosterior } from "../detector/pass-probability.ts";
import { sumValues } from "../detector/weights.ts";
import { PROBE_PARAMETERS } from "./parameters.ts";
import type { ProbeState } from "./state.ts";

const GOLDEN_SECTION = (3 - Math.sqrt(5)) / 2;

const computeGcd = (left: number, right: number): number => (right === 0 ? left : computeGcd(right, left % right));

/** A step that visits every index once a round and spreads neighbours, since cases on one topic break together. */
function computeStride(caseCount: number): number {
  let stride = Math.ceil(caseCount * GOLDEN_SECTION);
  while (computeGcd(stride, caseCount) > 1) stride += 1;
  return stride;
}

function getPeriod({ id, hash }: CaseRef, { suite, cases }: Baseline): number {
  const history = cases.get(id);
  const counts = history?.hash === hash ? sumHistoryCounts(history) : undefined;
  if (!counts || !suite.profile || sumValues(counts) === 0) return 1;
  const passProbability = computeMeanProbability(computePosterior(suite.profile.prior, counts));
  return PROBE_PARAMETERS.periods.find(({ minPassProbability }) => passProbability >= minPassProbability)?.period ?? 1;
}

export function computeCriticalShare(criticalCount: number, ordinaryCount: number): number {
  const weight = PROBE_PARAMETERS.criticalWeight * Math.sqrt(criticalCount);
  return weight / (weight + Math.sqrt(ordinaryCount));
}

/** Returns `state` with `nextCase` set, and the rotation moved past it. */
export function chooseNextCase(state: ProbeState, cases: readonly CaseRef[], baseline: Baseline): ProbeState {
  const critical = cases.filter((testCase) => testCase.critical);
  const ordinary = cases.filter((testCase) => !testCase.critical);
  const share = computeCriticalShare(critical.length, ordinary.length);
  const probeCount = state.probeCount + 1;
  if (Math.floor(probeCount * share) > Math.floor(state.probeCount * share)) {
    const nextCase = critical[state.criticalCount % critical.length]?.id;
    return { ...state, probeCount, criticalCount: state.criticalCount + 1, nextCase };
  }
  const stride = computeStride(ordinary.length);
  for (let cursor = state.cursor; ; cursor += 1) {
    const [round, offset] = [Math.floor(cursor / ordinary.length), cursor % ordinary.length];
    const testCase = ordinary[(offset * stride) % ordinary.length];
    if (!testCase || (round + offset) % getPeriod(testCase, baseline) === 0)
      return { ...state, probeCount, cursor: cursor + 1, nextCase: testCase?.id };
  }
}
