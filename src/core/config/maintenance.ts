// The recurring windows in which a target is not monitored.
import type * as z from "zod";
import { DAY_MS } from "../time.ts";
import { getNextDueTime, validateSchedule } from "../values/schedule.ts";
import { createDurationSchema, createStrictSchema, schedule, timezone } from "./fields.ts";

export interface MaintenanceWindow {
  from: number;
  to: number;
}

const OVERLAP_CHECK_WINDOWS = 8;

function hasOverlap({ schedule: cron, duration }: { schedule: string; duration: number }): boolean {
  let from = validateSchedule(cron) ? undefined : getNextDueTime(cron, "UTC", 0);
  for (let index = 0; from !== undefined && index < OVERLAP_CHECK_WINDOWS; index += 1) {
    const next = getNextDueTime(cron, "UTC", from);
    if (next !== undefined && next <= from + duration) return true;
    from = next;
  }
  return false;
}

export const maintenanceSchema = createStrictSchema({
  schedule,
  duration: createDurationSchema(3 * DAY_MS),
  timezone: timezone.optional(),
}).refine((maintenance) => !hasOverlap(maintenance), {
  path: ["duration"],
  error: 'reaches the start of the next window. The schedule gives only the start of each, such as "0 3 * * *"',
});
export type Maintenance = z.output<typeof maintenanceSchema>;

/** The windows that overlap the span from `since` up to `until`, unclipped. */
export function listMaintenanceWindows(
  maintenance: Maintenance | undefined,
  suiteTimezone: string,
  since: number,
  until: number,
): MaintenanceWindow[] {
  if (!maintenance) return [];
  const { schedule: cron, duration, timezone: zone = suiteTimezone } = maintenance;
  const windows: MaintenanceWindow[] = [];
  let from = getNextDueTime(cron, zone, since - duration);
  for (; from !== undefined && from < until; from = getNextDueTime(cron, zone, from))
    windows.push({ from, to: from + duration });
  return windows;
}
