// Asks the cases that can go stale, and asks again those that look so.
import { listExpectedTexts } from "../../authoring/update/plan-case.ts";
import { listExpects } from "../../core/cases/script.ts";
import type { Case, Script } from "../../core/config/case.ts";
import type { Expect } from "../../core/config/expect.ts";
import type { Project } from "../../core/config/project.ts";
import type { Suite } from "../../core/config/suite.ts";
import type { RunReport } from "../../core/report/report.ts";
import type { RunRequest } from "../../core/run/plan.ts";
import type { Result } from "../../core/run/records.ts";
import { createApiClient } from "../api-client.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { createLocalRunner } from "../run/local.ts";
import { runRemotely } from "../run/remote.ts";

/** One reply may rest on a retrieval that missed the right passage. */
const CONFIRMING_TRIALS = 2;

export interface AskedSuite extends Pick<RunReport, "suite" | "anchor"> {
  results: Result[];
}

type Runner = (suite: Suite, request: RunRequest & { cases: string[] }) => Promise<RunReport | undefined>;

export const hasStaleTurn = ({ trials }: Result): boolean =>
  trials.some(({ turns }) => turns.some(({ stale }) => stale));

const canGoStale = ({ script }: Case): boolean => listExpects(script).flatMap(listExpectedTexts).length > 0;

/** Only rules mark a turn stale, so a local run calls no judge. */
function omitJudgeQuestions({ turns, adaptive, ...script }: Script): Script {
  const toRules = ({ rubric: _rubric, grounded: _grounded, action, ...rules }: Expect): Expect =>
    action === "handoff" ? { ...rules, action } : rules;
  return {
    ...script,
    turns: turns.map(({ ask, expect }) => ({ ask, expect: toRules(expect) })),
    adaptive: adaptive && { ...adaptive, expect: toRules(adaptive.expect), until: toRules(adaptive.until) },
  };
}

function createRulesRunner({ config, suites }: Project, configFile: string, interrupted: AbortSignal): Runner {
  const variables = readVariables(configFile);
  const targets = suites.map(({ target }) => config.targets[target]);
  requireSecrets(targets, variables);
  const runSuite = createLocalRunner(
    createLocalRuntime(config, variables),
    { ...config, judge: undefined },
    interrupted,
  );
  return (suite, request) => {
    const cases = suite.cases.map((testCase) => ({ ...testCase, script: omitJudgeQuestions(testCase.script) }));
    return runSuite({ ...suite, cases }, request);
  };
}

function createRemoteRunner(options: { config: string; remote: string }, interrupted: AbortSignal): Runner {
  const api = createApiClient(options.remote, readVariables(options.config));
  return async ({ name }, request) => {
    const deployed = await api.list<{ id: string }>(`/api/suites/${encodeURIComponent(name)}/cases`);
    const cases = [...new Set(request.cases).intersection(new Set(deployed.map(({ id }) => id)))];
    return cases.length > 0 ? (await runRemotely([name], { ...request, cases }, options, interrupted))[0] : undefined;
  };
}

export async function askCases(
  project: Project,
  { config, remote }: { config: string; remote?: string },
  interrupted: AbortSignal,
): Promise<AskedSuite[]> {
  const suites = project.suites.filter(({ cases }) => cases.some(canGoStale));
  const runCases = remote
    ? createRemoteRunner({ config, remote }, interrupted)
    : createRulesRunner({ ...project, suites }, config, interrupted);
  const asked: AskedSuite[] = [];
  for (const suite of suites) {
    const run = await runCases(suite, { cases: suite.cases.filter(canGoStale).map(({ id }) => id), repeat: 1 });
    if (!run) continue;
    const cases = run.results.filter(hasStaleTurn).map((result) => result.case);
    const confirmation = cases.length > 0 ? await runCases(suite, { cases, repeat: CONFIRMING_TRIALS }) : undefined;
    const laterTrials = new Map(confirmation?.results.map((result) => [result.case, result.trials]));
    const results = run.results.map((result) => ({
      ...result,
      trials: [...result.trials, ...(laterTrials.get(result.case) ?? [])],
    }));
    asked.push({ suite: suite.name, anchor: run.anchor, results });
  }
  return asked;
}
