// What the timelines of probes share.
import { runTick } from "../../src/app/tick.ts";
import { MINUTE_MS } from "../../src/core/time.ts";
import { BLEEDING, createCases } from "../support/alerting.ts";

export const SUITE = { cases: [BLEEDING, ...createCases(24)], probe: "2m", schedule: "0 0 1 1 *", sample: 12 };

/** Ticks at the start of each of the next minutes, as the cron trigger does, whatever work is open. */
export async function startTicks(timeline, minuteCount, isDone = () => false) {
  for (let minute = 0; minute < minuteCount && !isDone(); minute += 1) {
    await timeline.advanceClock(MINUTE_MS - (Date.now() % MINUTE_MS));
    timeline.cloud.runInvocation((app) => runTick(app, Date.now()));
  }
}

export async function tickForMinutes(timeline, minuteCount, isDone = undefined) {
  await startTicks(timeline, minuteCount, isDone);
  await timeline.drainQueue();
}

export const breakCases = (bot, ...ids) =>
  Object.assign(bot, { answer: ({ message }) => (ids.includes(message) ? "Wrong." : "All fine.") });
export const listProbes = ({ listItems }) => listItems("/api/suites/clinic/probes");
export const countRuns = async ({ listItems }) => (await listItems("/api/runs?limit=100")).length;
export const getHealth = async ({ listItems }) => (await listItems("/api/suites"))[0].health;
