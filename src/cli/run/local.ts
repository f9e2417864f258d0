import pLimit from "p-limit";
import { createConfiguredJudge } from "../../adapters/models/index.ts";
import { loadSource, memoizeSources } from "../../adapters/sources/load-source.ts";
import { createTarget } from "../../adapters/targets/index.ts";
import { createMemoryBudget } from "../../core/budget/memory-ledger.ts";
import type { Config } from "../../core/config/config.ts";
import { findSuite, findTarget } from "../../core/config/project.ts";
import type { Suite } from "../../core/config/suite.ts";
import { TrialError } from "../../core/errors.ts";
import type { RunReport } from "../../core/report/report.ts";
import { type BreakerState, type BreakerTrip, updateCircuitBreaker } from "../../core/run/circuit-breaker.ts";
import { type PlannedTrial, planTrials, type RunRequest, sampleAdHocCases } from "../../core/run/plan.ts";
import { type CallCounter, createMemoryCallCounter, createRateLimiter } from "../../core/run/rate-limiter.ts";
import type { Trial } from "../../core/run/records.ts";
import { createRunHeader } from "../../core/run/run-header.ts";
import { groupResults, summarizeTrials } from "../../core/run/summary.ts";
import { runTrial } from "../../core/run/trial.ts";
import { buildTrialResult } from "../../core/run/trial-result.ts";
import type { Runtime } from "../../core/runtime.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { getCasesDirectory, loadProject } from "../project/load.ts";
import { chooseCases } from "./choose.ts";
import { overrideTarget } from "./override-target.ts";
import { showProgress } from "./progress.ts";
import { configureV8ForLargeRun } from "./v8-flags.ts";

const CANCELLED = buildTrialResult({ turns: [], retried: null }, new TrialError("cancelled", "The run was cancelled."));

export type LocalRunner = (suite: Suite, request: RunRequest, at?: number) => Promise<RunReport>;

/** Runs suites in this process, one after another. They share the day's and the month's caps. */
export function createLocalRunner(runtime: Runtime, config: Config, interrupted: AbortSignal): LocalRunner {
  const budget = createMemoryBudget(config.budget);
  const counters = new Map<string, CallCounter>();
  return async (suite, request, at = runtime.now()) => {
    const head = await createRunHeader(runtime, config, suite, { monitor: false, at });
    const planned = planTrials(head.id, sampleAdHocCases(suite.cases, request, head.seed), request.repeat);
    const targetConfig = findTarget(config, suite.target);
    const counter = counters.get(suite.target) ?? createMemoryCallCounter();
    counters.set(suite.target, counter);
    const shared = {
      runtime,
      runId: head.id,
      anchor: head.anchor,
      target: createTarget(runtime, targetConfig),
      judge: config.judge && createConfiguredJudge(runtime, config.judge),
      admit: createRateLimiter(runtime, targetConfig, counter),
      loadSource: memoizeSources((url) => loadSource(runtime, url)),
    };
    budget.startNextRun();
    const progress = showProgress(suite.name, planned.length);
    let criticalLeft = planned.filter((trial) => trial.case.critical).length;
    let breaker: { state: BreakerState; trip?: BreakerTrip } = { state: {} };
    async function runPlannedTrial({ id, case: testCase, repeat, extra }: PlannedTrial): Promise<Trial> {
      const ledger = budget.ledger(() => (testCase.critical ? 0 : criticalLeft));
      const startedAt = runtime.now();
      const unasked =
        breaker.trip && buildTrialResult({ turns: [], retried: null }, new TrialError("target", breaker.trip.message));
      const skipped = interrupted.aborted ? CANCELLED : unasked;
      const stop = skipped ? { ended: skipped } : await runTrial({ ...shared, script: testCase.script, ledger });
      if ("paused" in stop) throw new Error("A trial paused, although nothing asked it to.");
      criticalLeft -= Number(testCase.critical);
      const trial = { ...stop.ended, critical: testCase.critical, repeat, extra, isMonitorRun: false, startedAt };
      if (!breaker.trip) breaker = updateCircuitBreaker(breaker.state, trial, runtime.now());
      progress.advance(1, stop.ended.outcome === "pass" ? 0 : 1);
      const { signals: _signals, ...ending } = stop.ended;
      return { id, case: testCase.id, critical: testCase.critical, repeat, extra, ...ending };
    }
    const trials = (await pLimit(targetConfig.concurrency).map(planned, runPlannedTrial)).sort((a, b) =>
      a.id < b.id ? -1 : 1,
    );
    progress.end();
    const finishedAt = new Date(runtime.now()).toISOString();
    return {
      ...head,
      status: trials.some((trial) => trial.errorKind === "cancelled") ? "cancelled" : "done",
      finishedAt,
      ...summarizeTrials(trials),
      costUsd: budget.getRunSpentUsd(),
      assessment: null,
      results: groupResults(trials),
    };
  };
}

/** A time without an offset is the suite's local time. */
const parseTimeInZone = (time: string, timezone: string): number =>
  /T.*(Z|[+-]\d\d(:?\d\d)?)$/i.test(time)
    ? Date.parse(time)
    : Temporal.PlainDateTime.from(time).toZonedDateTime(timezone).epochMilliseconds;

export async function runLocally(
  names: string[],
  request: RunRequest,
  options: { config: string; now?: string; target?: string },
  interrupted: AbortSignal,
): Promise<RunReport[]> {
  configureV8ForLargeRun(getCasesDirectory(options.config));
  const project = await loadProject(options.config);
  const { config } = project;
  const chosen = chooseCases(
    names.length > 0 ? names.map((name) => findSuite(project, name)) : project.suites,
    request,
  ).map((selection) => overrideTarget(selection, config, options.target));
  const variables = readVariables(options.config);
  requireSecrets([config.judge, chosen.map(({ suite }) => config.targets[suite.target])], variables);
  const runSuite = createLocalRunner(createLocalRuntime(config, variables), config, interrupted);
  const runs: RunReport[] = [];
  for (const { suite, request: suiteRequest } of chosen) {
    runs.push(
      await runSuite(
        suite,
        suiteRequest,
        options.now === undefined ? undefined : parseTimeInZone(options.now, suite.timezone),
      ),
    );
  }
  return runs;
}
