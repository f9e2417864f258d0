import { putContents } from "../adapters/d1/contents.ts";
import type { Statement } from "../adapters/d1/db.ts";
import { getMonitorState } from "../adapters/d1/monitor-state.ts";
import { insertRun, selectRunByKey } from "../adapters/d1/runs.ts";
import { insertTrials } from "../adapters/d1/trials.ts";
import { listForcedCases, listUnconfirmedSourceErrors } from "../core/alerts/forced-cases.ts";
import { findSuite, findTarget } from "../core/config/project.ts";
import { getTargetTraits } from "../core/config/target.ts";
import type { HashedCase, HashedSuite } from "../core/deploy/bundle.ts";
import { chooseSample } from "../core/detector/sample.ts";
import { UsageError } from "../core/errors.ts";
import { hashContent } from "../core/hash.ts";
import { filterCases, type PlannedTrial, planTrials, type RunRequest, sampleAdHocCases } from "../core/run/plan.ts";
import { createRunHeader, type RunHeader } from "../core/run/run-header.ts";
import { getMonitorSampling } from "./alerts/sampling.ts";
import type { App } from "./app.ts";
import { buildWorkJobs } from "./work-jobs.ts";

export interface StartOptions {
  /** Idempotency key: a second start with it returns the first run, or throws if the request differs. */
  key?: string;
  /** The time that the run's relative dates are resolved against. */
  at?: number;
  /** Written in the same batch as the run. */
  extraStatements?: Statement[];
}

/** A filter that matches nothing still makes a monitor run, so that its zero cases raise an alert. */
export async function selectMonitorCases(
  app: App,
  suite: HashedSuite,
  request: RunRequest,
  seed: number,
  probedCase?: string,
): Promise<HashedCase[]> {
  const { size, firing } = await getMonitorSampling(app, suite, request.sample ?? suite.sample);
  const { baseline, cases: caseStates } = await getMonitorState(app.db, suite.name);
  const forced = listForcedCases(firing, baseline).union(new Set(listUnconfirmedSourceErrors(caseStates)));
  if (probedCase !== undefined) forced.add(probedCase);
  return chooseSample({ baseline, cases: filterCases(suite.cases, request), size, forced, seed });
}

/** Stores the run with its trials, unless another run has its `startKey`. */
export async function planRunWrites(
  app: App,
  run: RunHeader,
  trials: PlannedTrial<HashedCase>[],
  keys: { startKey: string; requestHash?: string },
): Promise<Statement[]> {
  const traits = getTargetTraits(findTarget(app.project.config, run.target));
  const traitsHash = await hashContent(traits);
  return [
    insertRun(run, { ...keys, traitsHash }),
    ...putContents(new Map([[traitsHash, traits]]), app.now()),
    ...insertTrials(run, trials, app.now()),
  ];
}

/**
 * Stores the run with its trials, enqueues its work and returns its id, or the id of an existing run with the same
 * `key`.
 */
export async function createRun(
  app: App,
  { run, sample, request }: { run: RunHeader; sample: HashedCase[]; request: RunRequest },
  { key, extraStatements = [] }: StartOptions,
): Promise<string> {
  const startKey = key ?? run.id;
  const { cases, tags, sample: size, repeat } = request;
  // A request with no label keeps the hash that earlier versions stored for it.
  const labels = run.label === undefined ? [] : [run.label];
  const inline = run.inline ? [sample] : [];
  const requestHash = await hashContent([run.suite, run.monitor, cases, tags, size, repeat, ...labels, ...inline]);
  const [stored] = await app.db.batch<{ id: string; requestHash: string }>([
    ...(await planRunWrites(app, run, planTrials(run.id, sample, request.repeat), { startKey, requestHash })),
    ...extraStatements,
    selectRunByKey(startKey),
  ]);
  const id = stored?.id ?? run.id;
  if (stored && stored.requestHash !== requestHash) {
    throw new UsageError(`That Idempotency-Key started run ${id}, whose request was different. Use a new key.`);
  }
  if (id === run.id) {
    app.log("run.started", { run: id, suite: run.suite, cases: sample.length, monitor: run.monitor });
    await app.enqueue(buildWorkJobs(app, run.target));
  }
  return id;
}

/** Chooses the cases of a run and creates it. Returns its id. */
export async function startRun(
  app: App,
  request: RunRequest & { suite: string; monitor?: boolean; label?: string },
  options: StartOptions = {},
): Promise<string> {
  const suite = findSuite(app.project, request.suite);
  const run = await createRunHeader(app, app.project.config, suite, {
    monitor: request.monitor ?? false,
    at: options.at ?? app.now(),
    label: request.label,
  });
  const sample = run.monitor
    ? await selectMonitorCases(app, suite, request, run.seed)
    : sampleAdHocCases(suite.cases, request, run.seed);
  return createRun(app, { run, sample, request }, options);
}
