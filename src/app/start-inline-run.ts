import { parseInlineCases } from "../core/cases/inline.ts";
import { toInlineCaseId } from "../core/cases/inline-id.ts";
import { findSuite } from "../core/config/project.ts";
import type { Source } from "../core/config/source.ts";
import { createBundle } from "../core/deploy/bundle.ts";
import { UsageError } from "../core/errors.ts";
import type { RunRequest } from "../core/run/plan.ts";
import { createRunHeader } from "../core/run/run-header.ts";
import type { App } from "./app.ts";
import { createRun, type StartOptions } from "./start-run.ts";

/** Starts an ad-hoc run of `caseSources` under the suite's target, guards and budget. Returns its id. */
export async function startInlineRun(
  app: App,
  request: RunRequest & { suite: string; monitor?: boolean; label?: string },
  caseSources: Source[],
  options: StartOptions = {},
): Promise<string> {
  const { config } = app.project;
  const suite = findSuite(app.project, request.suite);
  if (request.monitor)
    throw new UsageError("monitor: cannot be true with inline cases, which never feed the baseline.");
  const filterKey = (["cases", "tags", "sample"] as const).find((key) => request[key] !== undefined);
  if (filterKey) throw new UsageError(`${filterKey}: selects deployed cases, so it cannot be combined with inline.`);
  const cases = parseInlineCases(caseSources, suite, config, app.secrets).map(({ examples: _, ...testCase }) => ({
    ...testCase,
    id: toInlineCaseId(testCase.id),
  }));
  const storedIds = new Set(cases.map(({ id }) => id));
  const conflict = suite.cases.find(({ id }) => storedIds.has(id));
  if (conflict)
    throw new UsageError(`An inline case would be stored as the deployed case "${conflict.id}": rename it.`);
  const { suites } = await createBundle({ config, suites: [{ ...suite, cases }] });
  const header = await createRunHeader(app, config, suite, { monitor: false, at: app.now(), label: request.label });
  return createRun(
    app,
    { run: { ...header, inline: true }, sample: suites.flatMap((hashed) => hashed.cases), request },
    options,
  );
}
