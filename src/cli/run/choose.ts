import { parse } from "node:path";
import type { Case } from "../../core/config/case.ts";
import { filterCases, type RunRequest, splitRequest } from "../../core/run/plan.ts";
import { CASE_FILE_PATTERN } from "../project/load-files.ts";

/** Deduplicates suite names. Also accepts a suite's file path, which is what a shell completes. */
export const normalizeSuiteNames = (args: string[]): string[] => [
  ...new Set(args.map((name) => (CASE_FILE_PATTERN.test(name) ? parse(name).name.normalize() : name))),
];

/** Splits `request` by suite. `sample: 0` selects only critical cases, so a suite with none is omitted. */
export function chooseCases<SuiteLike extends { cases: Pick<Case, "id" | "tags" | "critical">[] }>(
  suites: SuiteLike[],
  request: RunRequest,
): { suite: SuiteLike; request: RunRequest }[] {
  const chosen = splitRequest(suites, request);
  if (request.sample !== 0) return chosen;
  const critical = chosen.filter((selection) =>
    filterCases(selection.suite.cases, selection.request).some((testCase) => testCase.critical),
  );
  // If no suite has one, the run reports zero cases.
  return critical.length > 0 ? critical : chosen;
}
