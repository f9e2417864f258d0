import { getReportAlerts, getReportDefects, getReportRuns } from "../../adapters/d1/monthly.ts";
import { getProbes } from "../../adapters/d1/probes.ts";
import { listMaintenanceWindows } from "../../core/config/maintenance.ts";
import { findSuite, findTarget } from "../../core/config/project.ts";
import { getPeriod } from "../../core/monthly/period.ts";
import { computeMonthlyReport } from "../../core/monthly/report.ts";
import type { MonthlyReport, ReportLanguage } from "../../core/monthly/schema.ts";
import { DAY_MS } from "../../core/time.ts";
import { RETENTION_MS } from "../alerts/prune.ts";
import type { Scope } from "./scope.ts";

export const createMonthlyQueries = ({ app }: Scope) => ({
  async getMonthlyReport(
    name: string,
    { month, lang }: { month?: string; lang?: ReportLanguage },
  ): Promise<MonthlyReport> {
    const { db, project } = app;
    const suite = findSuite(project, name);
    const now = app.now();
    const period = getPeriod(month, suite.timezone, now);
    // The longest probe interval, so that the probe in effect at the start of the month is read too.
    const lookbackFrom = period.from - DAY_MS;
    const [runs, probes, alerts, defects] = await Promise.all([
      getReportRuns(db, name, period),
      getProbes(db, name, lookbackFrom, period.to),
      getReportAlerts(db, name, period),
      getReportDefects(db, name, period),
    ]);
    const { maintenance } = findTarget(project.config, suite.target);
    return computeMonthlyReport({
      ...{ suite, period, lang, runs, probes, alerts, now, ...defects },
      maintenance: listMaintenanceWindows(maintenance, suite.timezone, lookbackFrom, period.to),
      isHistoryExpired: period.from < now - RETENTION_MS.history,
    });
  },
});
