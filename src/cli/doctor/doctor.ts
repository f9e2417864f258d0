import pLimit from "p-limit";
import { listServiceChecks } from "../../app/doctor/services.ts";
import { createMemoryBudget } from "../../core/budget/memory-ledger.ts";
import type { Project } from "../../core/config/project.ts";
import type { Deployable } from "../../core/deploy/bundle.ts";
import { collectResults, type DoctorCheck, type DoctorResult } from "../../core/deploy/doctor-result.ts";
import { getErrorMessage } from "../../core/errors.ts";
import { createMemoryCallCounter } from "../../core/run/rate-limiter.ts";
import type { Runtime } from "../../core/runtime.ts";
import { createApiClient } from "../api-client.ts";
import { buildMappingAdvice } from "../ask/advice.ts";
import { findAlertingProblems } from "../deploy/readiness.ts";
import { createLocalRuntime, readVariables, type Variables } from "../project/env.ts";
import { loadDeployable } from "../project/examples.ts";
import { getCasesDirectory, loadConfig } from "../project/load.ts";
import { listFilesRecursively } from "../project/load-files.ts";
import { buildWorker } from "../worker/write-worker.ts";
import { checkMonitoring } from "./deployed.ts";
import { checkFromInside, MAX_CONCURRENT_CHECKS } from "./inside.ts";
import { checkNotifierConnection } from "./notifiers.ts";
import { printResults } from "./print.ts";

export interface DoctorOptions {
  config: string;
  remote?: string;
  send?: boolean;
}

type NamedCheck = [subject: string, check: DoctorCheck];

/** The checks that use this machine's secrets and network. */
function listLocalChecks(runtime: Runtime, project: Project, send: boolean): NamedCheck[] {
  const { budget, notify } = project.config;
  const memoryBudget = createMemoryBudget(budget);
  return [
    ...listServiceChecks({
      runtime,
      project,
      createLedger() {
        memoryBudget.startNextRun();
        return memoryBudget.ledger();
      },
      createCallCounter: createMemoryCallCounter,
      buildAdvice: (calls, target) => buildMappingAdvice(calls, target, runtime.secrets),
    }),
    ...notify.map(
      (notifier, index): NamedCheck => [
        `notifier ${notifier.name ?? `${index + 1}, ${notifier.type}`}`,
        (report) => checkNotifierConnection(runtime, notifier, send, report),
      ],
    ),
  ];
}

function listConfigChecks(runtime: Runtime, project: Project, isRemote: boolean): NamedCheck[] {
  const checkAlerting: DoctorCheck = (report) => {
    for (const problem of findAlertingProblems(project)) report("warn", problem);
  };
  // Never pinged from here: that would hide a Worker that has stopped.
  const checkHeartbeat: DoctorCheck = (report) => {
    const { heartbeat } = project.config;
    if (isRemote ? heartbeat : runtime.secrets.fill(heartbeat)) report("ok", "is set");
    else
      report(
        "warn",
        "There is none, so nobody would notice if Mihenk itself stopped. Set heartbeat: to a dead-man service's ping URL.",
      );
  };
  return [
    ["alerts", checkAlerting],
    ["heartbeat", checkHeartbeat],
  ];
}

async function* runChecks(
  runtime: Runtime,
  project: Deployable,
  variables: Variables,
  { remote, send = false }: DoctorOptions,
): AsyncGenerator<DoctorResult> {
  const isRemote = remote !== undefined;
  // With --remote only the Worker calls the services: their secrets need not be on this machine.
  const checks = [
    ...(isRemote ? [] : listLocalChecks(runtime, project, send)),
    ...listConfigChecks(runtime, project, isRemote),
  ];
  const limit = pLimit(MAX_CONCURRENT_CHECKS);
  for (const pendingResults of checks.map((check) => limit(() => collectResults(...check))))
    yield* await pendingResults;
  try {
    const url = remote ?? runtime.secrets.fill(project.config.publicUrl);
    if (url === undefined)
      return yield { state: "warn", subject: "Worker", message: "Not tried. Add --remote URL, or set publicUrl." };
    const api = createApiClient(url, variables);
    const buildId = (await buildWorker(project)).build.id;
    const isReachable = yield* checkFromInside({ api, clock: runtime, buildId, isJustDeployed: false });
    if (isReachable)
      yield* await collectResults("Worker", (report) => checkMonitoring(url, api, send && isRemote, report));
  } catch (error) {
    yield { state: "fail", subject: "Worker", message: getErrorMessage(error) };
  }
}

export async function executeDoctorCommand(options: DoctorOptions): Promise<number> {
  // `doctor` also works before the first suite exists.
  const hasCases = listFilesRecursively(getCasesDirectory(options.config), ["calibration"]).length > 0;
  const project = hasCases
    ? await loadDeployable(options.config)
    : { config: await loadConfig(options.config), suites: [] };
  const variables = readVariables(options.config);
  const runtime = createLocalRuntime(project.config, variables);
  return printResults(runChecks(runtime, project, variables, options), runtime.secrets);
}
