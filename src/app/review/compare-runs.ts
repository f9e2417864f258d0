import { getTrialRows } from "../../adapters/d1/trials.ts";
import { type ComparedRun, type Comparison, compareRunResults } from "../../core/compare/compare.ts";
import { UsageError } from "../../core/errors.ts";
import { groupResults } from "../../core/run/summary.ts";
import type { App } from "../app.ts";
import { awaitRun } from "../await-run.ts";

async function loadFinishedRun(app: App, id: string): Promise<ComparedRun> {
  const run = await awaitRun(app, id);
  if (run.finishedAt === null) throw new UsageError(`The run "${id}" has not ended yet.`);
  return { ...run, results: groupResults(await getTrialRows(app.db, id)) };
}

export const compareRuns = async (app: App, idA: string, idB: string): Promise<Comparison> =>
  compareRunResults(await loadFinishedRun(app, idA), await loadFinishedRun(app, idB));
