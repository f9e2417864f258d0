import { expect, test } from "vitest";
import { getNextDueTime } from "../values/schedule.ts";
import { computeThrottle, estimateRunCount, getMonthEnd, shouldSkipRun } from "./budget-throttle.ts";

const HOUR = 3_600_000;

test.each([
  ["0 * * * *", "UTC", "2027-03-01T00:00:00Z"],
  ["*/7 * * * *", "Europe/Istanbul", "2027-03-29T13:31:00Z"],
  ["0,30 9-17 * * 1-5", "America/New_York", "2027-03-03T15:10:00Z"],
  ["0 6 * * 1", "UTC", "2027-02-02T00:00:00Z"],
  ["15 */4 * * *", "Asia/Kolkata", "2027-03-31T09:00:00Z"],
  ["0 0 1 1 *", "UTC", "2027-03-01T00:00:00Z"],
])("the runs left of %s in %s are counted to within 5%%", (schedule, timezone, start) => {
  const from = Date.parse(start);
  let exact = 0;
  for (
    let due = getNextDueTime(schedule, timezone, from - 1);
    due < getMonthEnd(from);
    due = getNextDueTime(schedule, timezone, due)
  )
    exact += 1;
  expect(Math.abs(estimateRunCount(schedule, timezone, from, getMonthEnd(from)) - exact)).toBeLessThanOrEqual(
    exact / 20,
  );
});

/** A month of hourly runs of 6 critical trials and a sample of 30, at a cent a trial: $268 in full. */
function simulateMonth(capUsd) {
  const start = Date.parse("2027-03-01T00:00:00Z");
  const runs = [];
  let [spent, wasPaced] = [0, false];
  for (let now = start; now < getMonthEnd(start); now += HOUR) {
    const left = (getMonthEnd(start) - now) / HOUR;
    const pace = computeThrottle([{ runs: left, trialUsd: 0.01, least: 6, sampled: 30 }], spent, capUsd, wasPaced);
    wasPaced = pace.isPaced;
    if (shouldSkipRun(pace, left, runs.at(-1)?.now ?? 0, now)) continue;
    const size = Math.floor(30 * pace.sampleShare);
    spent += (6 + size) * 0.01;
    runs.push({ now, size, hoursLeft: left });
  }
  return { runs, spent };
}

test("a month that fits is not paced", () => {
  expect(simulateMonth(270).runs.every(({ size }) => size === 30)).toBe(true);
});

test("samples shrink evenly, and the last hour's run still fits", () => {
  const { runs, spent } = simulateMonth(100);
  expect(runs).toHaveLength(744);
  expect(spent).toBeLessThan(100);
  expect(new Set(runs.slice(3).map(({ size }) => size))).toEqual(new Set([6, 7]));
});

test.each([20, 4])("where critical cases alone pass a cap of $%d, runs are thinned up to the last day", (capUsd) => {
  const { runs, spent } = simulateMonth(capUsd);
  expect(spent).toBeLessThan(capUsd);
  expect(spent).toBeGreaterThan(0.8 * capUsd);
  expect(runs.at(-1).hoursLeft).toBeLessThanOrEqual(24);
});

test("a first run's forecast cuts nothing, and a spent budget hides behind no skipped run", () => {
  const demands = [{ runs: 700, trialUsd: 0.1, least: 6, sampled: 30 }];
  expect(computeThrottle(demands, 0.5, 100, false)).toMatchObject({ isPaced: false, sampleShare: 1, runShare: 1 });
  const now = Date.parse("2027-03-02T00:00:00Z");
  expect(shouldSkipRun(computeThrottle(demands, 50, 100, true), 700, now - HOUR, now)).toBe(true);
  expect(shouldSkipRun(computeThrottle(demands, 99, 100, true), 700, now - HOUR, now)).toBe(false);
});
