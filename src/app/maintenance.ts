import { listMaintenanceWindows, type MaintenanceWindow } from "../core/config/maintenance.ts";
import type { Project } from "../core/config/project.ts";
import type { Suite } from "../core/config/suite.ts";

/** The window of the suite's target that holds `time`, or that ended within `graceMs` before it. */
export const findMaintenanceWindow = (
  { project }: { project: Pick<Project, "config"> },
  { target, timezone }: Suite,
  time: number,
  graceMs = 0,
): MaintenanceWindow | undefined =>
  listMaintenanceWindows(project.config.targets[target]?.maintenance, timezone, time - graceMs, time + 1).at(-1);
