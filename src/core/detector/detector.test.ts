import { expect, test } from "vitest";
import { createErrorOutcome, createTargetError, startSuite } from "../../../test/support/scripted-detector.ts";

const listIds = (count, from = 0) => Array.from({ length: count }, (_, index) => `c${from + index}`);
const failOn = (broken) => (id) => (broken.includes(id) ? "fail" : "pass");
const failByRuleOn =
  (broken, otherwise = "pass") =>
  (id) =>
    broken.includes(id) ? { outcome: "fail", errorKind: null, judged: null } : otherwise;
const listStates = (runs) => runs.map((run) => run.state);

function createTrainedSuite(options, runs = 12) {
  const suite = startSuite(options);
  suite.runs(runs);
  return suite;
}

test("a new suite repeats itself and says learning for three runs, then asks nothing extra", () => {
  const runs = startSuite().runs(5);
  expect(listStates(runs)).toEqual(["learning", "learning", "learning", "steady", "steady"]);
  expect(runs.map((run) => run.extra.length)).toEqual([30, 30, 30, 0, 0]);
  expect(runs[0].band).toBeNull();
});

test("after five runs of 30/30 the band keeps a width, and 29/30 pages nobody", () => {
  const suite = createTrainedSuite({ size: 30, sample: 30 }, 5);
  const run = suite.run((id, repeat) => (id === "c3" && repeat === 0 ? "fail" : "pass"));
  expect(run).toMatchObject({ state: "steady", broken: [], band: { high: 1 } });
  expect(run.band.low).toBeLessThanOrEqual(29 / 30);
  expect(run.band.low).toBeGreaterThan(0.85);
});

test("ten of fifty cases breaking is a drop in the first run, with all ten named and the rate below its band", () => {
  const run = createTrainedSuite().run(failOn(listIds(10)));
  expect(run).toMatchObject({ state: "dropped", broken: listIds(10) });
  expect(run.drop).toBeCloseTo(0.2, 1);
  expect(run.asked.rate).toBeLessThan(run.asked.band.low);
});

test("a drop is never learned, and ends with the first clean run", () => {
  const suite = createTrainedSuite();
  expect(new Set(listStates(suite.runs(100, failOn(listIds(10)))))).toEqual(new Set(["dropped"]));
  expect(suite.run()).toMatchObject({ state: "steady", broken: [], drop: 0 });
  expect(suite.runs(4, failOn(listIds(10))).at(-1).state).toBe("dropped");
});

test("neither errors nor a sample without the broken cases end a drop", () => {
  const suite = createTrainedSuite();
  suite.run(failOn(listIds(5)));
  const without = suite.run(failOn(listIds(5)), { only: listIds(15, 20) });
  const unjudged = suite.run((id) => (listIds(5).includes(id) ? createErrorOutcome("judge") : "pass"));
  const down = suite.run(createTargetError);
  expect(listStates([without, unjudged, down])).toEqual(["dropped", "dropped", "blind"]);
  for (const run of [without, unjudged, down]) expect(run.broken).toEqual(listIds(5));
  expect(suite.run(failOn(listIds(5))).state).toBe("dropped");
});

test("one lucky pass does not mend a broken case", () => {
  const suite = createTrainedSuite({ sample: 50 });
  suite.run(failOn(["c1"]));
  expect(suite.run((id, repeat) => (id === "c1" && repeat > 0 ? "fail" : "pass")).broken).toEqual(["c1"]);
});

test("every case getting a fifth worse is a drop that holds, and ends when they are better", () => {
  const suite = createTrainedSuite({ size: 97, sample: 30 }, 30);
  expect(listStates(suite.runs(6, suite.passing(0.8)))).toEqual(Array(6).fill("dropped"));
  expect(suite.run().state).toBe("steady");
});

test.each([2, 3, 6, 14])("a suite of %i cases leaves a drop once it is well again", (size) => {
  const suite = createTrainedSuite({ size, sample: 10 }, 20);
  expect(suite.runs(4, suite.passing(0.45)).at(-1).state).toBe("dropped");
  expect(suite.runs(2).at(-1).state).toBe("steady");
});

test("a broken case that passes every other time is no longer broken", () => {
  const suite = createTrainedSuite({ sample: 50 });
  suite.run(failOn(["c1"]));
  expect(suite.run((id, repeat) => (id === "c1" && repeat % 2 ? "fail" : "pass")).broken).toEqual([]);
});

test("one broken case is named but is no drop, even where it is a tenth of the suite and critical", () => {
  const runs = createTrainedSuite({ size: 10, sample: 5, critical: ["c0"] }).runs(60, failOn(["c0"]));
  for (const run of runs) expect(run).toMatchObject({ state: "steady", broken: ["c0"] });
});

test("a critical case that turns flaky is no drop, though it is in every run", () => {
  const suite = createTrainedSuite({ critical: ["c0"] }, 30);
  const half = suite.passing(0.5);
  expect(listStates(suite.runs(150, (id) => (id === "c0" ? half() : "pass")))).not.toContain("dropped");
});

test("a fall smaller than minDrop is no drop", () => {
  const runs = createTrainedSuite({ minDrop: 0.2 }).runs(10, failOn(listIds(4)));
  expect(listStates(runs)).not.toContain("dropped");
  expect(runs.at(-1).broken).toEqual(listIds(4));
});

test("a slow slide is caught before the baseline follows it", () => {
  const suite = createTrainedSuite({ size: 97, sample: 30 }, 60);
  const runs = Array.from({ length: 99 }, (_, run) => suite.run(suite.passing(1 - run * 0.00075)));
  const first = runs.find((run) => run.state === "dropped");
  expect(first.asked.rate).toBeLessThan(first.asked.band.low);
});

test.each([1, 2, 3, 4, 5, 6])("a fall just past minDrop holds until it is fixed (seed %i)", (seed) => {
  const suite = createTrainedSuite({ size: 97, sample: 30, seed }, 60);
  const seen = listStates(suite.runs(80, suite.passing(0.96)));
  expect(new Set(seen.slice(seen.indexOf("dropped")))).toEqual(new Set(["dropped"]));
  expect(suite.runs(3).at(-1).state).toBe("steady");
});

test("after a broad drop has ended, one failure in the next run is enough to look again", () => {
  const suite = createTrainedSuite({ size: 97, sample: 30 }, 30);
  expect(suite.runs(4, suite.passing(0.9)).at(-1).state).toBe("dropped");
  while (suite.run().state === "dropped");
  let failures = 1;
  expect(suite.run(() => (failures-- > 0 ? "fail" : "pass")).extra.length).toBeGreaterThan(8);
});

test("when a reliable case breaks, the flaky ones that failed with it are asked again and make it a drop", () => {
  const suite = startSuite({ size: 24, sample: 24 });
  const [flaky, half] = [listIds(3, 1), suite.passing(0.5)];
  suite.runs(60, (id) => (flaky.includes(id) ? half() : "pass"));
  expect(suite.run(failOn(["c0", ...flaky]))).toMatchObject({ state: "dropped", broken: ["c0"] });
});

test("a collapse in the fourth run of a suite of 10,000 cases is caught at once, with bounded trials", () => {
  const run = createTrainedSuite({ size: 10_000, sample: 30 }, 3).run((id) =>
    Number(id.slice(1)) % 2 ? "fail" : "pass",
  );
  expect(run.state).toBe("dropped");
  expect(run.drop).toBeGreaterThan(0.3);
  expect(run.extra.length).toBeLessThanOrEqual(220);
});

test("a case that keeps making the bot error is broken, but not when the bot goes down mid-run", () => {
  expect(createTrainedSuite({ sample: 50 }).run((id) => (id === "c1" ? createTargetError() : "pass")).broken).toEqual([
    "c1",
  ]);
  const run = createTrainedSuite({ sample: 50 }).run((id, repeat) =>
    id === "c1" || repeat > 0 ? createTargetError() : "pass",
  );
  expect(run).toMatchObject({ state: "steady", broken: [] });
});

test.each([
  ["a judge outage", () => createErrorOutcome("judge"), {}],
  ["a bot that is down", createTargetError, {}],
  ["a spent budget", () => createErrorOutcome("budget"), {}],
  ["zero cases", undefined, { only: [] }],
])("%s is blind: nothing more is asked and nothing is learned", (_, answer, options) => {
  const suite = createTrainedSuite();
  const before = suite.baseline;
  const run = suite.run(answer, options);
  expect(run).toMatchObject({ state: "blind", band: null, broken: [], extra: [] });
  expect(suite.baseline.suite).toEqual({ ...before.suite, runs: 13 });
  for (const [id, history] of suite.baseline.cases) {
    expect(history).toEqual({ ...before.cases.get(id), sampledIn: expect.any(Number) });
  }
});

test("in a judge outage, cases that always failed their rules are no drop, and nothing is learned", () => {
  const suite = startSuite();
  suite.runs(20, failByRuleOn(listIds(20)));
  const { age } = suite.baseline.suite;
  for (const run of suite.runs(30, failByRuleOn(listIds(20), createErrorOutcome("judge"))))
    expect(run).toMatchObject({ state: "blind", broken: [], extra: [] });
  expect(suite.baseline.suite.age).toBe(age);
});

test.each([
  ["before the run", () => createErrorOutcome("judge")],
  ["during the run", (extra) => (extra ? createErrorOutcome("judge") : "pass")],
  ["for want of budget", (extra) => (extra ? { ...createErrorOutcome("budget"), judged: false } : "pass")],
])("broken rules are a drop though the judge stops %s, and only verdicts end it", (_, verdict) => {
  const suite = createTrainedSuite();
  const run = suite.run((id, _repeat, extra) => failByRuleOn(listIds(10), verdict(extra))(id));
  expect(run).toMatchObject({ state: "dropped", broken: listIds(10) });
  for (const later of suite.runs(3, () => createErrorOutcome("judge")))
    expect(later).toMatchObject({ state: "blind", broken: listIds(10) });
  expect(suite.run().state).toBe("steady");
});

test("one rule that breaks in a judge outage is named, and is searched around only once", () => {
  const runs = createTrainedSuite({ sample: 50 }).runs(3, failByRuleOn(["c1"], createErrorOutcome("judge")));
  for (const run of runs) expect(run).toMatchObject({ state: "blind", broken: ["c1"] });
  expect(runs.at(-1).extra).toEqual([]);
});

test("the rotation moves on through blind runs", () => {
  const runs = startSuite({ size: 45 }).runs(3, createTargetError);
  expect(new Set(runs.flatMap((run) => run.planned)).size).toBe(45);
});

test("a few judge errors neither blind a run nor put it below its band", () => {
  const run = createTrainedSuite({ sample: 50 }).run((id) =>
    listIds(6).includes(id) ? createErrorOutcome("judge") : "pass",
  );
  expect(run).toMatchObject({ state: "steady", extra: [] });
  expect(run.band.low).toBeLessThanOrEqual(44 / 50);
});

test("cases that are edited into failing start again, and removed ones are forgotten", () => {
  const suite = createTrainedSuite();
  suite.edit(listIds(20));
  suite.cases = suite.cases.slice(0, 45);
  const runs = suite.runs(30, failOn(listIds(20)));
  expect(listStates(runs)).not.toContain("dropped");
  expect(runs.flatMap((run) => run.broken)).toEqual([]);
  expect([...suite.baseline.cases.keys()]).toEqual(listIds(45));
});

test("a case that always failed and was repaired is watched again", () => {
  const suite = startSuite({ sample: 50 });
  suite.runs(100, failOn(["c1"]));
  suite.runs(8);
  expect(suite.run(failOn(["c1"])).broken).toEqual(["c1"]);
});

test.each([
  ["broken cases", () => failOn(listIds(10)), 50],
  ["half of a large suite", () => (id) => (Number(id.slice(1)) % 2 ? "fail" : "pass"), 1000],
  ["a fall of every case", (suite) => suite.passing(0.7), 50],
])("accepting %s is quiet afterwards, and not blind", (_, faultOf, size) => {
  const suite = createTrainedSuite({ size, sample: 30 }, 40);
  const fault = faultOf(suite);
  expect(suite.runs(2, fault).at(-1).state).toBe("dropped");
  suite.accept();
  const accepted = suite.baseline;
  expect(listStates(suite.runs(60, fault))).not.toContain("dropped");
  suite.baseline = accepted;
  expect(suite.run(() => "fail").state).toBe("dropped");
});

test("a quiet run changes only the rows of the cases that it asked", () => {
  const suite = createTrainedSuite();
  const before = suite.baseline.cases;
  const { planned } = suite.run();
  const changed = [...suite.baseline.cases].filter(([id, history]) => history !== before.get(id));
  expect(changed.map(([id]) => id).sort()).toEqual(planned.toSorted());
});
