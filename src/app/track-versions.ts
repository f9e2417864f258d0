import type { Statement } from "../adapters/d1/db.ts";
import { getKeyValue, putKeyValue } from "../adapters/d1/key-value.ts";
import { advanceDueTimes, createVersionGuard } from "../adapters/d1/suites.ts";
import type { TrialRow } from "../adapters/d1/trials.ts";
import type { RunHeader } from "../core/run/run-header.ts";
import { recordVersions, summarizeVersions, type VersionHistory } from "../core/run/versions.ts";
import type { App } from "./app.ts";

/**
 * Returns the writes that record a run's versions, for the batch that ends it. A new version only moves the due time of
 * the target's monitored suites, so the tick starts them as it does any other: once, and subject to budget pacing.
 */
export async function planVersionWrites(app: App, run: RunHeader, trials: TrialRow[]): Promise<Statement[]> {
  if (!trials.some(({ signals }) => signals.version)) return [];
  // Runs of several suites may end at once, so the target has a guard of its own.
  const key = `versions/${run.target}`;
  const guard = await createVersionGuard(app.db, key);
  const stored = (await getKeyValue<VersionHistory>(app.db, key)) ?? { known: [] };
  const context = { isMonitorRun: run.monitor, now: app.now() };
  const { history, dueAt } = recordVersions(stored, summarizeVersions(trials), context);
  if (JSON.stringify(history) === JSON.stringify(stored)) return [];
  const suites = app.project.suites
    .filter(({ target, schedule, probe }) => target === run.target && (schedule ?? probe))
    .map(({ name }) => name);
  return [guard, putKeyValue(key, history), ...(dueAt === undefined ? [] : [advanceDueTimes(suites, dueAt)])];
}
