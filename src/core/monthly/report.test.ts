import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";
import { getPeriod } from "./period.ts";
import { computeMonthlyReport } from "./report.ts";
import { monthlyReportSchema } from "./schema.ts";

const START = Date.parse("2027-01-01T00:00:00Z");
const EMPTY_LIST = { total: 0, items: [] };
const toTime = (hours) => START + hours * HOUR_MS;

/** A run of 10 passing cases at `hour`, after which the next one is due in an hour. */
const createRun = (hour, { assessment, ...fields } = {}) => ({
  at: toTime(hour),
  finishedAt: toTime(hour) + MINUTE_MS,
  counts: { planned: 10, pass: 10, fail: 0, error: 0 },
  errors: {},
  trials: { planned: 10, extra: 0, ended: 10 },
  latencyMs: { p50: 500, p95: 900 },
  groundingChecked: true,
  hasJudge: true,
  assessment: {
    state: "steady",
    faults: [],
    defectCount: 0,
    nextDueAt: new Date(toTime(hour + 1)).toISOString(),
    ...assessment,
  },
  ...fields,
});

const createErrorRun = (hour, errorKind) =>
  createRun(hour, {
    counts: { planned: 10, pass: 0, fail: 0, error: 10 },
    errors: { [errorKind]: 10 },
    latencyMs: null,
    assessment: { state: "blind", faults: errorKind === "target" ? [{ kind: "target-down" }] : [] },
  });

const createProbe = (hour, errorKind) => ({
  at: toTime(hour),
  case: "price",
  ...(errorKind ? { outcome: "error", errorKind } : { outcome: "pass", latencyMs: 2000 }),
});

/** The report of the first `hours` of January. */
const computeReport = (hours, { suite, ...input } = {}) =>
  computeMonthlyReport({
    suite: { name: "shop", locale: "en-US", timezone: "UTC", schedule: "0 * * * *", ...suite },
    period: getPeriod("2027-01", "UTC", toTime(hours) - 1),
    runs: [],
    probes: [],
    maintenance: [],
    alerts: EMPTY_LIST,
    inventedValues: EMPTY_LIST,
    contentToFix: EMPTY_LIST,
    isHistoryExpired: false,
    now: toTime(hours),
    ...input,
  });

const toHours = (timeMs) => Object.fromEntries(Object.entries(timeMs).map(([key, ms]) => [key, ms / HOUR_MS]));

const listBlindHours = ({ blindPeriods }) =>
  blindPeriods.items.map(({ from, to, reason }) => [
    reason,
    ...[from, to].map((time) => (Date.parse(time) - START) / HOUR_MS),
  ]);

test("a month with no run is blind throughout, and has no rates", () => {
  const report = computeReport(31 * 24 + 1);
  expect(report).toMatchObject({
    isComplete: true,
    passRate: null,
    interval: null,
    latencyMs: null,
    availability: { rate: null },
  });
  expect(toHours(report.timeMs)).toEqual({ monitored: 0, down: 0, blind: 31 * 24, maintenance: 0 });
});

test("time is blind from when a run was due, but not for a short delay", () => {
  const report = computeReport(10, { runs: [1, 2.2, 3, 7].map((hour) => createRun(hour)) });
  expect(listBlindHours(report)).toEqual([
    ["not-started", 0, 1],
    ["not-run", 4, 7],
    ["not-run", 8, 10],
  ]);
  expect(report.passRate).toBe(1);
});

test("the last run of the month before sets the state at the start, and is not counted", () => {
  const report = computeReport(2, { runs: [createErrorRun(-0.5, "target"), createRun(0.5), createRun(1.5)] });
  expect([report.runCount, toHours(report.timeMs)]).toEqual([
    2,
    { monitored: 1.5, down: 0.5, blind: 0, maintenance: 0 },
  ]);
  expect(listBlindHours(computeReport(2, { runs: [createRun(-100)] }))).toEqual([["not-run", 0, 2]]);
});

test("a run is held to the schedule of its time, and an old run to the current one", () => {
  const daily = createRun(0, { assessment: { nextDueAt: new Date(toTime(24)).toISOString() } });
  expect(listBlindHours(computeReport(24, { runs: [daily] }))).toEqual([]);
  const old = createRun(0, { assessment: { nextDueAt: undefined } });
  expect(listBlindHours(computeReport(24, { runs: [old] }))).toEqual([["not-run", 1, 24]]);
  expect(listBlindHours(computeReport(30, { runs: [old], suite: { schedule: undefined } }))).toEqual([
    ["not-run", 24, 30],
  ]);
});

test("a stalled run does not cover the hours in which it was open", () => {
  const runs = [createRun(0, { finishedAt: toTime(6) }), createRun(6)];
  expect(listBlindHours(computeReport(7, { runs }))).toEqual([["not-run", 1, 6]]);
});

test("a blind run is never good: not in the time, the pass rate or the checked share", () => {
  const runs = [createRun(0), createErrorRun(1, "judge"), createErrorRun(2, "budget"), createErrorRun(3, "target")];
  const report = computeReport(4, { runs, probes: [createProbe(1.5)] });
  expect(listBlindHours(report)).toEqual([
    ["judge", 1, 2],
    ["budget", 2, 3],
  ]);
  expect(toHours(report.timeMs)).toEqual({ monitored: 1, down: 1, blind: 2, maintenance: 0 });
  expect(report).toMatchObject({
    passRate: 0.25,
    questions: { asked: 41, checked: 11 },
    // A judge error follows a reply. A budget error may precede the call, so it counts for neither side.
    availability: { replies: 21, targetErrors: 10 },
  });
});

test("maintenance is apart, and a run that it defers is not overdue", () => {
  const maintenance = [{ from: toTime(0.5), to: toTime(3) }];
  const deferred = computeReport(4, { maintenance, runs: [createRun(0), createRun(3.125)] });
  expect(toHours(deferred.timeMs)).toEqual({ monitored: 1.5, down: 0, blind: 0, maintenance: 2.5 });
  expect(listBlindHours(computeReport(4, { maintenance, runs: [createRun(0)] }))).toEqual([["not-run", 3, 4]]);
});

test("probes count for questions, availability, latency and time, but not for the pass rate", () => {
  const assessment = { nextDueAt: new Date(toTime(24)).toISOString(), probeMs: HOUR_MS / 4 };
  const probes = Array.from({ length: 15 }, (_, index) =>
    createProbe((index + 1) / 4, index === 1 ? "target" : undefined),
  );
  const run = createRun(0, { assessment, counts: { planned: 10, pass: 5, fail: 5, error: 0 } });
  const report = computeReport(6, { runs: [run], probes });
  expect(report).toMatchObject({
    passRate: 0.5,
    questions: { asked: 25, checked: 24 },
    availability: { replies: 24, targetErrors: 1 },
    latencyMs: { p50: 2000, p95: 2000 },
  });
  expect(toHours(report.timeMs)).toEqual({ monitored: 3.75, down: 0.25, blind: 2, maintenance: 0 });
});

test("failures whose defects were not recorded are reported as a limit", () => {
  const counts = { planned: 10, pass: 9, fail: 1, error: 0 };
  const assessment = { defectCount: undefined };
  const runs = [createRun(0, { counts, assessment }), createRun(1, { assessment }), createRun(2, { counts })];
  expect(computeReport(3, { runs }).limits.runsWithoutDefects).toBe(1);
});

test("the month and its days are in the suite's time zone, across a change of the clock", () => {
  const now = Date.parse("2027-03-31T22:30:00Z");
  const { from, to, days, isComplete } = getPeriod("2027-03", "Europe/Berlin", now);
  expect([from, to, isComplete]).toEqual([
    Date.parse("2027-02-28T23:00:00Z"),
    Date.parse("2027-03-31T22:00:00Z"),
    true,
  ]);
  expect(days.filter((day) => day.to - day.from !== DAY_MS).map(({ date }) => date)).toEqual(["2027-03-28"]);
  expect(getPeriod(undefined, "Europe/Berlin", now).month).toBe("2027-04");
  expect(() => getPeriod("2027-04", "UTC", now)).toThrow("has not begun");
});

test("for any history, the states divide the period, and the days add up to the month", async () => {
  const hour = fc.integer({ min: -240, max: 719 }).map((tenths) => tenths / 10);
  const errorKind = fc.constantFrom(undefined, undefined, "target", "judge", "budget", "config");
  const records = fc
    .array(fc.tuple(hour, errorKind), { maxLength: 30 })
    .map((items) => items.toSorted(([a], [b]) => a - b));
  await fc.assert(
    fc.property(records, records, fc.array(hour, { maxLength: 3 }), (runs, probes, windowStarts) => {
      const report = computeReport(72, {
        runs: runs.map(([at, kind]) => (kind ? createErrorRun(at, kind) : createRun(at))),
        probes: probes.map(([at, kind]) => createProbe(at, kind)),
        maintenance: windowStarts.map((at) => ({ from: toTime(at), to: toTime(at + 2) })),
      });
      monthlyReportSchema.parse(report);
      const sumDays = (getValue) => report.days.reduce((sum, day) => sum + getValue(day), 0);
      expect(Object.values(report.timeMs).reduce((sum, ms) => sum + ms)).toBeCloseTo(72 * HOUR_MS);
      expect(sumDays((day) => day.timeMs.blind)).toBeCloseTo(report.timeMs.blind);
      expect(sumDays((day) => day.questions.asked)).toBe(report.questions.asked);
      // After the first run, only a run without errors can vouch for time, and for at most its hour and the grace time.
      const cleanRunCount = runs.filter(([, kind]) => kind === undefined || kind === "target").length;
      const hoursBeforeFirstRun = Math.max(0, runs[0]?.[0] ?? 72);
      const maxHours = hoursBeforeFirstRun + 1.5 * cleanRunCount + 2 * windowStarts.length;
      expect(report.timeMs.monitored).toBeLessThanOrEqual(maxHours * HOUR_MS + 1);
    }),
    { seed: 1 },
  );
});
