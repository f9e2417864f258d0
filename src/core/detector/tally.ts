import type { CaseBaseline, Counts, DetectorInput, Observation } from "./baseline.ts";

/** One case's trials in this run. */
export interface Tally {
  id: string;
  hash: string;
  critical: boolean;
  /** Undefined for a new or edited case. */
  history: CaseBaseline | undefined;
  trials: Observation[];
  counts: Counts;
  /** Trials on which the bot itself gave an error. */
  crashes: number;
}

export const countWhere = <Item>(items: readonly Item[], predicate: (item: Item) => boolean): number =>
  items.reduce((total, item) => total + Number(predicate(item)), 0);

export const isPass = (trial: Observation): boolean => trial.outcome === "pass";
export const isError = (trial: Observation): boolean => trial.outcome === "error";
export const hasTargetError = (trial: Observation): boolean => isError(trial) && trial.errorKind === "target";
/** The reply passed its rules, and then the judge, its key or the budget failed. */
export const isUnjudged = (trial: Observation): boolean =>
  isError(trial) && (trial.errorKind === "judge" || trial.judged === false);

export const countTrials = (trials: readonly Observation[]): Counts => [
  countWhere(trials, isPass),
  countWhere(trials, (trial) => trial.outcome === "fail"),
];

export function getCaseHistory(
  { baseline }: DetectorInput,
  { id, hash }: { id: string; hash: string },
): CaseBaseline | undefined {
  const history = baseline.cases.get(id);
  return history?.hash === hash ? history : undefined;
}

/** Leaves out the trials of a case that was edited or removed during the run. */
export function groupTrialsByCase(input: DetectorInput): Tally[] {
  const byCase = Map.groupBy(input.observations, (trial) => trial.case);
  const tallies: Tally[] = [];
  for (const testCase of input.cases) {
    const trials = byCase.get(testCase.id);
    if (!trials?.every((trial) => trial.hash === testCase.hash)) continue;
    const { id, hash, critical } = testCase;
    const history = getCaseHistory(input, testCase);
    tallies.push({
      id,
      hash,
      critical,
      history,
      trials,
      counts: countTrials(trials),
      crashes: countWhere(trials, hasTargetError),
    });
  }
  return tallies;
}

/** Whether the planned trials have too many errors to say anything about the bot. */
export function isBlind(tallies: readonly Tally[]): boolean {
  const planned = tallies.flatMap(({ trials, history }) =>
    // A case that is known to crash the bot is forced into every run, and is no sign of an outage.
    trials.filter((trial) => !trial.extra && !(hasTargetError(trial) && history?.brokenFrom !== undefined)),
  );
  const crashes = countWhere(planned, hasTargetError);
  const unjudged = countWhere(planned, isUnjudged);
  return (
    planned.every(isError) ||
    crashes > planned.length / 2 ||
    countWhere(planned, isError) - crashes > planned.length / 3 ||
    // Only replies that pass the rules reach the judge, so on a weak bot its outage touches few trials.
    (unjudged >= 3 && unjudged > countWhere(planned, isPass))
  );
}
