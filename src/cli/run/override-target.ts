import { assertCasesFitTarget } from "../../core/cases/parse-cases.ts";
import type { Config } from "../../core/config/config.ts";
import type { Suite } from "../../core/config/suite.ts";
import { filterCases, type RunRequest } from "../../core/run/plan.ts";

interface Selection {
  suite: Suite;
  request: RunRequest;
}

/** Points the selection at `target`, if set. Throws if a selected case fails that target's guards, such as `testMode`. */
export function overrideTarget({ suite, request }: Selection, config: Config, target: string | undefined): Selection {
  if (target === undefined) return { suite, request };
  const cases = filterCases(suite.cases, request).filter(({ critical }) => critical || request.sample !== 0);
  assertCasesFitTarget(suite.name, cases, config, target);
  return { suite: { ...suite, target }, request };
}
