import { UsageError } from "../../core/errors.ts";
import type { RunReport } from "../../core/report/report.ts";
import type { RunRequest } from "../../core/run/plan.ts";
import type { Result, Run } from "../../core/run/records.ts";
import { type ApiClient, createApiClient } from "../api-client.ts";
import { readVariables } from "../project/env.ts";
import { chooseCases } from "./choose.ts";
import { showProgress } from "./progress.ts";

async function pollRun(api: ApiClient, started: Run, interrupted: AbortSignal): Promise<RunReport> {
  const progress = showProgress(started.suite, started.trials.planned);
  let run = started;
  let reportedCount = 0;
  while (run.finishedAt === null) {
    if (interrupted.aborted) await api.post(`/api/runs/${run.id}/cancel`, {});
    run = await api.get<Run>(`/api/runs/${run.id}?wait=2`);
    progress.advance(run.trials.ended - reportedCount, 0);
    reportedCount = run.trials.ended;
  }
  progress.end();
  return { ...run, results: await api.list<Result>(`/api/runs/${run.id}/results`) };
}

/** Runs the deployed suites, which may differ from the local files. */
export async function runRemotely(
  names: string[],
  request: RunRequest,
  options: { config: string; remote: string; now?: string; target?: string },
  interrupted: AbortSignal,
): Promise<RunReport[]> {
  if (options.now) throw new UsageError("--now cannot be used with --remote: the Worker goes by its own clock.");
  if (options.target !== undefined)
    throw new UsageError("--target cannot be used with --remote: the Worker runs a suite on its own target.");
  const api = createApiClient(options.remote, readVariables(options.config));
  const suiteNames =
    names.length > 0 ? names : (await api.list<{ name: string }>("/api/suites")).map((suite) => suite.name);
  const suites = await Promise.all(
    suiteNames.map(async (name) => ({
      name,
      cases: await api.list<{ id: string; tags: string[]; critical: boolean }>(
        `/api/suites/${encodeURIComponent(name)}/cases`,
      ),
    })),
  );
  const runs: RunReport[] = [];
  for (const { suite, request: suiteRequest } of chooseCases(suites, request)) {
    if (interrupted.aborted) break;
    runs.push(
      await pollRun(api, await api.post<Run>("/api/runs", { suite: suite.name, ...suiteRequest }), interrupted),
    );
  }
  return runs;
}
