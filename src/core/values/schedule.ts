import { Cron } from "croner";
import { getErrorMessage } from "../errors.ts";

// For UTC, `utcOffset` avoids the 10 ms that the first use of Intl costs.
const createCron = (schedule: string, timezone: string): Cron =>
  new Cron(schedule, { ...(timezone === "UTC" ? { utcOffset: 0 } : { timezone }), mode: "5-part" });

/** The first time after `after` at which a standard cron line is due. */
export const getNextDueTime = (schedule: string, timezone: string, after: number): number | undefined =>
  createCron(schedule, timezone).nextRun(new Date(after))?.getTime();

export function validateSchedule(schedule: string): string | undefined {
  try {
    return getNextDueTime(schedule, "UTC", 0) === undefined ? "matches no calendar date" : undefined;
  } catch (error) {
    return `must be standard cron with five fields, such as "0 * * * *" (${getErrorMessage(error)})`;
  }
}
