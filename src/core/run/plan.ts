import type { Case } from "../config/case.ts";
import { UsageError } from "../errors.ts";
import { createSeededRandom, shuffleItems } from "../stats/random.ts";
import { suggestName } from "../suggest.ts";

export interface Filter {
  cases?: string[];
  tags?: string[];
}

export interface RunRequest extends Filter {
  /** How many cases on top of the critical ones. */
  sample?: number;
  repeat?: number;
}

const MAX_TRIALS = 50_000;

/**
 * Why a monitor run added a trial, or set one aside. `canary`: tests whether the target's errors last. `replacement`:
 * replaces the `superseded` planned trial that got such an error. `confirmation`: settles one case's health. `probe`: a
 * probe's first trial, in the run that it started.
 */
export type TrialRole = "canary" | "replacement" | "superseded" | "confirmation" | "probe";

export interface PlannedTrial<OfCase = Case> {
  id: string;
  case: OfCase;
  /** The case's index in the run. */
  position: number;
  repeat: number;
  extra: boolean;
  role?: TrialRole;
  /** Its queue order. A target's trials are asked in this order over all runs, so a long run does not block a short one. */
  rank: number;
}

type CaseLabels = Pick<Case, "id" | "tags">;

export const filterCases = <OfCase extends CaseLabels>(allCases: OfCase[], { cases, tags }: Filter): OfCase[] => {
  const ids = new Set(cases);
  return allCases.filter(
    (testCase) => (!cases || ids.has(testCase.id)) && (!tags || testCase.tags.some((tag) => tags.includes(tag))),
  );
};

/** Refuses a filter with a name that matches nothing, even where its other names do. */
function checkFilter(allCases: CaseLabels[], filter: Filter): void {
  const known = {
    cases: new Set(allCases.map((testCase) => testCase.id)),
    tags: new Set(allCases.flatMap((testCase) => testCase.tags)),
  };
  for (const [key, noun] of [
    ["cases", "id"],
    ["tags", "tag"],
  ] as const) {
    const unknown = filter[key]?.find((name) => !known[key].has(name));
    if (unknown !== undefined) {
      throw new UsageError(`Zero cases have the ${noun} "${unknown}". ${suggestName(unknown, [...known[key]])}`);
    }
  }
  if (filterCases(allCases, filter).length === 0) throw new UsageError("Zero cases match that filter.");
}

/** One request over several suites: each name must match somewhere, and a suite in which none does is left out. */
export function splitRequest<OfSuite extends { cases: CaseLabels[] }>(
  suites: OfSuite[],
  request: RunRequest,
): { suite: OfSuite; request: RunRequest }[] {
  checkFilter(
    suites.flatMap((suite) => suite.cases),
    request,
  );
  if (!request.cases && !request.tags) return suites.map((suite) => ({ suite, request }));
  return suites.flatMap((suite) => {
    const cases = filterCases(suite.cases, request).map((testCase) => testCase.id);
    return cases.length > 0 ? [{ suite, request: { ...request, cases, tags: undefined } }] : [];
  });
}

/** The cases of a run that has no history to rotate by: all that match, or the critical ones and a random share. */
export function sampleAdHocCases<OfCase extends Case>(allCases: OfCase[], request: RunRequest, seed: number): OfCase[] {
  checkFilter(allCases, request);
  const matching = filterCases(allCases, request);
  if (request.sample === undefined) return matching;
  const drawn = new Set(
    shuffleItems(
      matching.filter((testCase) => !testCase.critical),
      createSeededRandom(seed),
    ).slice(0, request.sample),
  );
  const sample = matching.filter((testCase) => testCase.critical || drawn.has(testCase));
  if (sample.length === 0) throw new UsageError("Zero cases are left: the sample is 0 and no case is critical.");
  return sample;
}

/** Sorts by time, so that "newest first" needs no other column. */
export const createSortableId = (now: number, uuid: string): string =>
  now.toString(36).padStart(9, "0") + uuid.slice(-7);

/** Sorts by run, case and repeat, so that a run's or a case's trials are one range of keys. */
export const buildTrialId = (runId: string, position: number, repeat: number): string =>
  `${runId}-${String(position).padStart(5, "0")}-${String(repeat).padStart(3, "0")}`;

/** Every run id and trial id that a text holds. */
export const extractIds = (text: string): string[] => [...new Set(text.match(/\b[0-9a-z]{16}(-\d{5}-\d{3})?\b/g))];

export const getRunId = (trial: string): string => trial.slice(0, trial.indexOf("-"));

const INTERLEAVE_GROUPS = 16;

/** Reorders so that any 16 neighbours come from all over the list, and a streak of errors represents the whole suite. */
function interleaveItems<Item>(items: readonly Item[]): Item[] {
  const stride = Math.ceil(items.length / INTERLEAVE_GROUPS);
  return [...Map.groupBy(items, (_, index) => index % stride).values()].flat();
}

/** In the order of asking. Critical cases go first, so that a budget cap or a cancellation skips only the others. */
export function planTrials<OfCase extends Case>(
  runId: string,
  sample: OfCase[],
  repeat?: number,
): PlannedTrial<OfCase>[] {
  const getRepeatCount = (testCase: Case): number =>
    testCase.critical ? Math.max(repeat ?? 0, testCase.repeats) : (repeat ?? testCase.repeats);
  const total = sample.reduce((sum, testCase) => sum + getRepeatCount(testCase), 0);
  if (total > MAX_TRIALS)
    throw new UsageError(`That is ${total} trials, and a run takes ${MAX_TRIALS}. Repeat less or sample fewer cases.`);
  const entries = sample
    .toSorted((a, b) => Number(b.critical) - Number(a.critical))
    .map((testCase, position) => ({ case: testCase, position }));
  const critical = entries.filter((entry) => entry.case.critical);
  return [...critical, ...interleaveItems(entries.slice(critical.length))].flatMap((entry, index) =>
    Array.from({ length: getRepeatCount(entry.case) }, (_, count) => ({
      id: buildTrialId(runId, entry.position, count),
      ...entry,
      repeat: count,
      extra: false,
      rank: entry.case.critical ? -1 : index,
    })),
  );
}

/** Extra trials follow their case's earlier ones; a case that is new to the run goes last. */
export function planExtraTrials<OfCase extends { id: string }>(
  runId: string,
  requests: { case: OfCase; role?: TrialRole }[],
  earlier: readonly { case: string; position: number; repeat: number }[],
): PlannedTrial<OfCase>[] {
  const lastTrials = new Map(earlier.map(({ case: id, position, repeat }) => [id, { position, repeat }]));
  return requests.map(({ case: testCase, role }, rank) => {
    const before = lastTrials.get(testCase.id) ?? { position: lastTrials.size, repeat: -1 };
    const coordinates = { position: before.position, repeat: before.repeat + 1 };
    lastTrials.set(testCase.id, coordinates);
    return {
      id: buildTrialId(runId, coordinates.position, coordinates.repeat),
      case: testCase,
      ...coordinates,
      extra: role !== "replacement",
      role,
      // Before the critical cases of other runs, which would each hold a slot until their timeout.
      rank: role === "canary" ? -2 : rank,
    };
  });
}
