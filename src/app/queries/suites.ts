import type { Budget } from "../../core/config/config.ts";
import { listMaintenanceWindows, type MaintenanceWindow } from "../../core/config/maintenance.ts";
import { findSuite } from "../../core/config/project.ts";
import { loadHealth, type MonitorHealth } from "../health.ts";
import { loadDueTimes } from "../start-due-runs.ts";
import { redactAlert, redactSuiteHealth } from "./redact.ts";
import type { Scope } from "./scope.ts";

/** `spend` is absent for a caller with `suites`. */
export type VisibleHealth = Omit<MonitorHealth, "spend"> & Partial<Pick<MonitorHealth, "spend">>;

interface MonitorSettings {
  budget: Budget;
  hasJudge: boolean;
  hasNotifier: boolean;
}

export const createSuiteQueries = ({ app, canRead, filterReadable }: Scope) => ({
  listSuites: () => app.project.suites,

  findSuite: (name: string) => findSuite(app.project, name),

  listMaintenanceWindows(name: string, since: number, until: number): MaintenanceWindow[] {
    const { target, timezone } = findSuite(app.project, name);
    return listMaintenanceWindows(app.project.config.targets[target]?.maintenance, timezone, since, until);
  },

  /** What pages show of the config. It is monitor-wide, so it is undefined for a caller with `suites`. */
  getMonitorSettings(): MonitorSettings | undefined {
    const { budget, judge, notify } = app.project.config;
    return canRead(null) ? { budget, hasJudge: judge !== undefined, hasNotifier: notify.length > 0 } : undefined;
  },

  /** By suite name, in epoch milliseconds. Null for a suite with no schedule. */
  async getDueTimes(): Promise<Map<string, number | null>> {
    return new Map((await loadDueTimes(app, app.now())).map(({ suite, due }) => [suite.name, due.dueAt]));
  },

  /** Of one suite, or of all of them. A suite's state is the same for every caller. */
  async getHealth(suite?: string): Promise<VisibleHealth> {
    const monitor = await loadHealth(app, { suites: suite ? [findSuite(app.project, suite)] : undefined });
    if (canRead(null)) return monitor;
    return {
      suites: monitor.suites.map((status) => ({
        ...status,
        health: redactSuiteHealth(status.health),
        firing: status.firing.map(redactAlert),
      })),
      firing: filterReadable(monitor.firing).map(redactAlert),
      // `mute` is about notifiers, and `stalled` may be about another suite.
      problem: monitor.problem === "stopped" ? monitor.problem : undefined,
    };
  },
});
