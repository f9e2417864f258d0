import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createScriptedMonitor, failOn, listIds } from "../../../test/support/scripted-monitor.ts";
import { assessmentSchema } from "../run/assessment.ts";

const failAtRandom =
  (suite, ids, rate, result = "rule") =>
  (id) =>
    ids.includes(id) && suite.random() < rate ? result : "pass";

test("an accepted failure stays quiet through a harmless edit, and is reported once it was repaired and returns", () => {
  const suite = createScriptedMonitor({ sample: 50, historyRuns: 0 });
  expect(suite.listEvents(4, failOn(["c1"]))).toEqual(["firing case-failing"]);
  suite.accept();
  suite.edit(["c1"]);
  expect(suite.listEvents(30, failOn(["c1"]))).toEqual([]);
  expect(suite.run().events).toEqual([]);
  expect(suite.run(failOn(["c1"])).events).toEqual(["firing case-regressed"]);
});

test("an accepted flaky case is reported when it stops passing altogether", () => {
  const suite = createScriptedMonitor({ sample: 50, historyRuns: 0 });
  suite.runMany(40, failAtRandom(suite, ["c1"], 0.35));
  suite.accept();
  expect(suite.listEvents(60, failAtRandom(suite, ["c1"], 0.35))).toEqual([]);
  expect(suite.listEvents(15, failOn(["c1"]))).toEqual(["firing case-failing"]);
});

test("a case that is never concise is a notice, critical or not, and never a page", () => {
  const suite = createScriptedMonitor({ sample: 50, critical: ["c0"] });
  expect(suite.listEvents(8, failOn(["c0"], "style"))).toEqual(["firing case-failing"]);
  suite.accept();
  expect(suite.listEvents(20, failOn(["c0"], "style"))).toEqual([]);
  expect(suite.run(failOn(["c0"])).events).toEqual(["firing critical-failed @"]);
});

test.each([1, 2, 3, 4, 5, 6])("a fault that comes and goes resolves only once it is over (seed %i)", (seed) => {
  const suite = createScriptedMonitor({ sample: 50, historyRuns: 30, seed });
  expect(suite.listEvents(40, failAtRandom(suite, ["c1"], 0.5))).toEqual(["firing case-regressed"]);
  expect(suite.listEvents(2)).toEqual(["resolved case-regressed"]);
});

test("stale cases are one notice, and a page once they are over a third of the suite", () => {
  expect(createScriptedMonitor().listEvents(6, failOn(listIds(16), "stale"))).toEqual(["firing case-stale"]);
  expect(createScriptedMonitor().listEvents(6, failOn(listIds(17), "stale"))).toEqual(["firing case-stale @"]);
  const large = createScriptedMonitor({ size: 600, sample: 200 });
  expect(large.run((id) => (Number(id.slice(1)) % 2 ? "stale" : "pass")).events).toContain("firing case-stale @");
});

test("an accepted stale case is quiet, and watched again after its edit", () => {
  const suite = createScriptedMonitor({ sample: 50 });
  suite.run(failOn(["c1"], "stale"));
  suite.accept();
  expect(suite.listEvents(10, failOn(["c1"], "stale"))).toEqual([]);
  suite.edit(["c1"]);
  expect(suite.listEvents(12)).toEqual([]);
  expect(suite.run(failOn(["c1"], "stale")).events).toEqual(["firing case-stale"]);
});

test.each([100, 3000, 30_000, 55_000])("errors for %i ms cost a run no result and send nothing", (durationMs) => {
  const suite = createScriptedMonitor({ critical: ["c0"] });
  const run = suite.run((_, elapsedMs) => (elapsedMs < durationMs ? "error" : "pass"));
  expect(run).toMatchObject({ state: "steady", events: [] });
  expect(run.trials.filter((trial) => !trial.extra).map((trial) => trial.outcome)).toEqual(Array(18).fill("pass"));
});

test("a bot that errors on most cases is down, though it answers the canaries", () => {
  expect(createScriptedMonitor({ sample: 50 }).run(failOn(listIds(40, 10), "error")).events).toEqual([
    "firing target-down @",
  ]);
});

test("a degradation is a notice, then a page, and resolves on two measured runs", () => {
  const suite = createScriptedMonitor({ sample: 50 });
  expect(suite.listEvents(8, failAtRandom(suite, listIds(50), 0.15, "error"))).toEqual(["firing target-degraded"]);
  expect(suite.listEvents(3, failAtRandom(suite, listIds(50), 0.5, "error"))).toEqual(["updated target-degraded @"]);
  expect(suite.listEvents(2)).toEqual(["resolved target-degraded"]);
});

test("accepting the baseline ends the blindness of a bot that no longer sends passages", () => {
  const suite = Object.assign(createScriptedMonitor(), { hasEvidence: false });
  expect(suite.listEvents(5)).toEqual(["firing monitor-blind"]);
  suite.accept();
  expect(suite.listEvents(2)).toEqual(["resolved monitor-blind"]);
});

const share = fc.constantFrom(0, 0, 0.05, 0.3, 0.7, 1);
const phase = fc.record({
  runCount: fc.integer({ min: 1, max: 4 }),
  result: fc.constantFrom("rule", "stale", "verdict", "unconfirmed", "style", "error", "unjudged"),
  brokenShare: share,
  randomShare: share,
  errorShare: share,
  control: fc.constantFrom("pass", "fail", "missing", "error"),
  change: fc.constantFrom("none", "accept", "edit", "judge"),
});

test("whatever happens, a run ends after bounded trials, its state is plain JSON, and a repaired bot leaves no alert", async () => {
  const setup = fc.record({
    size: fc.integer({ min: 1, max: 40 }),
    sample: fc.integer({ min: 1, max: 20 }),
    historyRuns: fc.nat(6),
    seed: fc.nat(),
  });
  const property = fc.property(setup, fc.array(phase, { minLength: 1, maxLength: 4 }), (options, phases) => {
    const suite = createScriptedMonitor({ ...options, critical: ["c0"] });
    for (const { runCount, result, brokenShare, randomShare, errorShare, control, change } of phases) {
      if (change === "accept") suite.accept();
      if (change === "edit") suite.edit(listIds(options.size).filter(() => suite.random() < 0.6));
      if (change === "judge") suite.judge += "+";
      suite.checkControl = () => control;
      const getResult = (id) => {
        if (suite.random() < errorShare) return "error";
        return Number(id.slice(1)) < brokenShare * options.size || suite.random() < randomShare ? result : "pass";
      };
      for (const { findings, trials } of suite.runMany(runCount, getResult)) {
        assessmentSchema.parse(findings.assessment);
        expect(trials.length).toBeLessThanOrEqual(2 * (options.size + 2) + 220 + 200 + 192 + 18);
      }
      const { baseline, suite: suiteState, cases } = suite.monitor.state;
      const stored = [baseline.suite, suiteState, ...baseline.cases.values(), ...cases.values()];
      expect(JSON.parse(JSON.stringify(stored))).toEqual(stored);
    }
    suite.checkControl = () => "pass";
    suite.runMany(30);
    expect(suite.monitor.firing.map(({ kind }) => kind)).toEqual([]);
  });
  await fc.assert(property, { seed: 11, numRuns: Number(process.env.SEEDS ?? 60) });
});
