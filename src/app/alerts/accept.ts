import { getMonitorState, putMonitorState } from "../../adapters/d1/monitor-state.ts";
import { runSuiteTransaction } from "../../adapters/d1/suites.ts";
import { isAgainstBaseline } from "../../core/alerts/alert.ts";
import { resolveAlert } from "../../core/alerts/decide.ts";
import { findSuite } from "../../core/config/project.ts";
import { acceptCurrentBehaviour } from "../../core/health/accept.ts";
import type { App } from "../app.ts";
import { enqueueDelivery, planAlertWrites } from "./update-alerts.ts";

/**
 * Accepts the target's current behaviour as the baseline. Alerts on critical cases do not use the baseline, so they
 * keep firing.
 */
export async function acceptNewBaseline(
  app: App,
  suiteName: string,
  { author, reason }: { author: string; reason?: string },
): Promise<void> {
  const { name } = findSuite(app.project, suiteName);
  const resolution = app.secrets.redact(`${author} accepted this as the new baseline${reason ? `: ${reason}` : "."}`);
  await runSuiteTransaction(app.db, name, async () => {
    const state = await getMonitorState(app.db, name);
    const alertStatements = await planAlertWrites(app, name, (alerts, { now }) =>
      alerts.map((alert) => (isAgainstBaseline(alert.kind) ? resolveAlert(alert, resolution, now) : alert)),
    );
    return [
      ...putMonitorState(name, state, acceptCurrentBehaviour(state, app.secrets.redact(author))),
      ...alertStatements,
    ];
  });
  app.log("baseline.accepted", { suite: name, author, reason });
  await enqueueDelivery(app);
}
