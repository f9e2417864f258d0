// How a person's decision changes what the health model remembers.
import type { CaseBaseline, Counts } from "../detector/baseline.ts";
import { NO_TRIALS, sumHistoryCounts } from "../detector/history.ts";
import { acceptBaseline, replaceCounts } from "../detector/learn.ts";
import { sumValues } from "../detector/weights.ts";
import { isFailing, isStale, STALE_STREAKS } from "./case-state.ts";
import { type CaseState, createCaseState, type MonitorState } from "./state.ts";

/** A case that fails less often than this is not accepted: it is held to its history. */
const MIN_ACCEPTED_FAIL_RATE = 0.2;

/** What the case does now, where its history does not show that yet. */
function getFaultCounts(state: CaseState | undefined, history: CaseBaseline | undefined): Counts | undefined {
  if (!state || history?.brokenFrom !== undefined) return undefined;
  if (state.isIntermittent) return state.window;
  return isStale(state, history, STALE_STREAKS.suspected) || isFailing(state, history)
    ? [0, state.failStreak]
    : undefined;
}

/** Takes what the bot does now as normal, and acknowledges each case that fails. */
export function acceptCurrentBehaviour({ baseline, suite, cases }: MonitorState, author: string): MonitorState {
  const histories = new Map(baseline.cases);
  // The slower times become normal by being learned from the start.
  const isSlow = Object.values(suite.latency ?? {}).some((metricState) => metricState?.isRegressed);
  const faultCounts = new Map<string, Counts>();
  for (const [id, history] of histories) {
    const counts = getFaultCounts(cases.get(id), history);
    if (counts) faultCounts.set(id, counts);
    // A case that fails only on style still passes in its history, and stays watched by it.
    const relearned =
      counts && (counts[0] > 0 || cases.get(id)?.passStreak === 0) ? replaceCounts(history, counts) : history;
    histories.set(id, {
      ...relearned,
      ...(suite.isUngrounded && { hasEvidence: undefined }),
      ...(isSlow && { latency: undefined }),
    });
  }
  const accepted = acceptBaseline({ suite: baseline.suite, cases: histories });
  const caseStates = new Map(cases);
  for (const id of new Set([...accepted.cases.keys(), ...cases.keys()])) {
    const [history, state] = [accepted.cases.get(id), cases.get(id)];
    const counts =
      faultCounts.get(id) ?? (history ? sumHistoryCounts(history) : (getFaultCounts(state, history) ?? NO_TRIALS));
    const isAccepted = counts[1] > 0 && counts[1] >= MIN_ACCEPTED_FAIL_RATE * sumValues(counts);
    if (!state && !isAccepted) continue;
    const {
      isIntermittent: _isIntermittent,
      window: _window,
      stricterBy: _stricterBy,
      ...rest
    } = state ?? createCaseState(history?.hash ?? "");
    caseStates.set(id, { ...rest, acceptance: isAccepted ? { author, counts } : rest.acceptance });
  }
  return {
    baseline: accepted,
    suite: { ...suite, isUngrounded: undefined, ...(isSlow && { latency: undefined }) },
    cases: caseStates,
  };
}
