import { expect, test } from "vitest";
import { createScriptedMonitor, failOn, listIds } from "../../../test/support/scripted-monitor.ts";

const failControlsOf = (ids) => (id) => (ids.includes(id) ? "fail" : "pass");
const listPages = (events) => events.filter((event) => event.endsWith("@"));

test("a harmless edit or a new judge keeps the history, and each case is checked once", () => {
  const suite = createScriptedMonitor();
  suite.edit(listIds(50));
  suite.judge = "judge@b";
  const runs = suite.runMany(10);
  expect(runs.map((run) => run.state)).toEqual(Array(10).fill("steady"));
  expect(runs.map((run) => run.judgeChanged ?? false)).toEqual([true, ...Array(9).fill(false)]);
  expect(suite.controlCount).toBe(50);
});

test.each(["rule", "verdict"])("%s failures that come with a new judge or an edit are the bot's", (result) => {
  for (const change of [(suite) => suite.edit(listIds(50)), (suite) => Object.assign(suite, { judge: "judge@b" })]) {
    const suite = createScriptedMonitor();
    change(suite);
    const run = suite.run(failOn(listIds(20), result));
    expect(run.events).toEqual(["firing pass-rate-drop @"]);
    expect(run.broken).toEqual(listIds(20));
  }
});

test("a judge that fails the control replies too is a notice, and the bot is still watched", () => {
  const suite = createScriptedMonitor();
  Object.assign(suite, { judge: "judge@b", checkControl: failControlsOf(listIds(15)) });
  const runs = suite.runMany(8, failOn(listIds(15), "verdict"));
  expect(runs.flatMap((run) => run.events).filter((event) => event !== "updated judge-changed")).toEqual([
    "firing judge-changed",
  ]);
  expect(runs.at(-1).doubted.toSorted()).toEqual(listIds(15).sort());
  suite.accept();
  expect(suite.listEvents(8, failOn(listIds(15), "verdict"))).toEqual([]);
  expect(suite.run(failOn(listIds(30), "verdict")).events).toEqual(["firing pass-rate-drop @"]);
});

test("failed rules are a drop even under a judge that fails every control reply", () => {
  const suite = createScriptedMonitor();
  Object.assign(suite, { judge: "judge@b", checkControl: () => "fail" });
  expect(suite.run((id) => (listIds(25).includes(id) ? "rule" : "verdict")).events).toContain(
    "firing pass-rate-drop @",
  );
});

test.each([1, 2, 3, 4, 5])("a judge that fails a third of all replies at random pages nobody (seed %i)", (seed) => {
  const suite = createScriptedMonitor({ size: 97, sample: 30, historyRuns: 30, seed });
  Object.assign(suite, { judge: "judge@b", checkControl: () => (suite.random() < 0.33 ? "fail" : "pass") });
  const events = suite.listEvents(20, () => (suite.random() < 0.33 ? "verdict" : "pass"));
  expect(events).toContain("firing judge-changed");
  expect(listPages(events)).toEqual([]);
  expect(suite.listEvents(2, () => "verdict")).toContain("firing pass-rate-drop @");
});

test("a new judge does not end a drop that began before it, nor add to its cases", () => {
  const suite = createScriptedMonitor();
  suite.run(failOn(listIds(10), "verdict"));
  Object.assign(suite, { judge: "judge@b", checkControl: failControlsOf(listIds(14)) });
  for (const run of suite.runMany(5, failOn(listIds(14), "verdict")))
    expect(run).toMatchObject({ state: "dropped", broken: listIds(10) });
});

test.each(["ab", "aabb", "aaaab", "abc"])(
  "served versions that take turns as %s are watched throughout",
  (versions) => {
    const suite = createScriptedMonitor({ sample: 50 });
    const runVersions = (count, getResult) =>
      Array.from({ length: count }, (_, index) =>
        Object.assign(suite, { judge: `judge@${versions[index % versions.length]}` }).run(getResult),
      );
    expect(runVersions(15).map((run) => run.state)).toEqual(Array(15).fill("steady"));
    expect(suite.controlCount).toBe(50 * (new Set(versions).size - 1));
    expect(runVersions(4, failOn(listIds(10), "verdict")).map((run) => run.state)).toEqual(Array(4).fill("dropped"));
  },
);

test.each(["ab", "aaaaaaaab", "abbbb"])(
  "in the roll-out %s, a stricter version blames nothing on the bot",
  (versions) => {
    const suite = createScriptedMonitor({ sample: 50 });
    const isFailed = (id) => suite.judge === "judge@b" && listIds(15).includes(id);
    suite.checkControl = (id) => (isFailed(id) ? "fail" : "pass");
    const runs = Array.from({ length: 40 }, (_, index) =>
      Object.assign(suite, { judge: `judge@${versions[index % versions.length]}` }).run((id) =>
        isFailed(id) ? "verdict" : "pass",
      ),
    );
    expect(listPages(runs.flatMap((run) => run.events))).toEqual([]);
    expect(runs.flatMap((run) => run.broken)).toEqual([]);
    expect(suite.listEvents(2, failOn(listIds(35), "verdict"))).toContain("firing pass-rate-drop @");
  },
);

test.each(["fail", "missing"])("cases that are edited into failing, with a %s control, are a notice", (outcome) => {
  const suite = createScriptedMonitor();
  suite.edit(listIds(10));
  suite.checkControl = () => outcome;
  expect(suite.listEvents(6, failOn(listIds(10)))).toEqual(["firing case-failing"]);
});

test("an edit that the bot already follows keeps the history and sends nothing", () => {
  const suite = createScriptedMonitor();
  suite.edit(listIds(10));
  suite.checkControl = () => "fail";
  expect(suite.run().events).toEqual([]);
  expect(suite.listEvents(4, failOn(listIds(10)))).toEqual(["firing pass-rate-drop @"]);
});

test.each([
  ["edited", ({ hash }) => ({ hash: `${hash}+` })],
  ["renamed", ({ id }) => ({ id: `${id}-new` })],
])("a drop goes on when every case is %s", (_, change) => {
  const suite = createScriptedMonitor({ critical: ["c0"] });
  const getResult = (id) => failOn(listIds(20))(id.replace("-new", ""));
  expect(suite.run(getResult).events).toEqual(["firing critical-failed @", "firing pass-rate-drop @"]);
  suite.changeCases(listIds(50), change);
  suite.checkControl = () => "missing";
  expect(suite.listEvents(6, getResult)).toEqual([]);
  expect(suite.listEvents(2)).toEqual(["resolved critical-failed", "resolved pass-rate-drop"]);
});

test.each([20, 50])("a drop that ends because %i cases were replaced says that nothing was fixed", (count) => {
  const suite = createScriptedMonitor();
  const getResult = (id) => failOn(listIds(20))(id.replace("-new", ""));
  suite.run(getResult);
  suite.changeCases(listIds(count), ({ id }) => ({ id: `${id}-new`, hash: `${id}-new` }));
  const events = suite.runMany(6, getResult).flatMap((run) => run.alertEvents);
  expect(events.find(({ type }) => type === "resolved").alert.resolution).toContain("Nothing was fixed");
  expect(suite.monitor.firing.map(({ kind, cases }) => [kind, cases.length])).toEqual([["case-failing", 20]]);
});
