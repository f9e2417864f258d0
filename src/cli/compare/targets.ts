import { assertCasesFitTarget } from "../../core/cases/parse-cases.ts";
import { type Comparison, compareRunResults } from "../../core/compare/compare.ts";
import { findSuite, findTarget } from "../../core/config/project.ts";
import { UsageError } from "../../core/errors.ts";
import { filterCases, splitRequest } from "../../core/run/plan.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { loadProject } from "../project/load.ts";
import { createInterruptSignal } from "../run/interruption.ts";
import { createLocalRunner } from "../run/local.ts";
import type { CompareOptions } from "./compare.ts";

/** The minimum trial count at which a non-critical case can be classified as `broke`. */
const DEFAULT_REPEAT_COUNT = 3;

/** Runs each suite of either target against both. */
export async function compareTargets(a: string, b: string, options: CompareOptions): Promise<Comparison[]> {
  const project = await loadProject(options.config);
  const { config } = project;
  const targets = [a, b].map((name) => ({ name, target: findTarget(config, name) }));
  const suites =
    options.suite?.map((name) => findSuite(project, name)) ??
    project.suites.filter((suite) => suite.target === a || suite.target === b);
  if (suites.length === 0) throw new UsageError(`Zero cases: no suite is for "${a}" or "${b}". Name one with --suite.`);
  const chosen = splitRequest(suites, {
    cases: options.case,
    tags: options.tag,
    repeat: options.repeat ?? DEFAULT_REPEAT_COUNT,
  });
  for (const { suite, request } of chosen)
    for (const name of [a, b]) assertCasesFitTarget(suite.name, filterCases(suite.cases, request), config, name);
  const variables = readVariables(options.config);
  requireSecrets([config.judge, targets], variables);
  const runSuite = createLocalRunner(createLocalRuntime(config, variables), config, createInterruptSignal());
  // One "today" for both, even across midnight.
  const anchorTime = Date.now();
  const comparisons: Comparison[] = [];
  for (const { suite, request } of chosen) {
    const runA = await runSuite({ ...suite, target: a }, request, anchorTime);
    comparisons.push(compareRunResults(runA, await runSuite({ ...suite, target: b }, request, anchorTime)));
  }
  return comparisons;
}
