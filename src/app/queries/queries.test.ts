import { expect, test } from "vitest";
import { createBotTarget, startBot } from "../../../test/support/server.ts";
import { startSteppedMonitor } from "../../../test/support/stepped-monitor.ts";
import { createQueries } from "./index.ts";

const PAGE = { limit: 10 };

/** Two suites with one failed run each, and the queries of a caller who may read only `shop`. */
async function startTwoSuites() {
  const bot = await startBot(() => "");
  const cases = [{ id: "hours", ask: "When are you open?" }];
  const world = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { clinic: { cases }, shop: { cases } },
  });
  return {
    clinicRun: await world.run({ suite: "clinic" }),
    shopRun: await world.run({ suite: "shop" }),
    unscoped: createQueries(world.app(), { role: "read" }),
    scoped: createQueries(world.app(), { role: "read", suites: ["shop"] }),
  };
}

const getTrialId = (run) => run.results[0].trials[0].id;

test("lists hold only the caller's suites", async () => {
  const { scoped, unscoped, clinicRun, shopRun } = await startTwoSuites();
  const trialIds = [clinicRun, shopRun].map(getTrialId);
  const listSuiteNames = async (queries) => [
    queries.listSuites().map(({ name }) => name),
    [...(await queries.getDueTimes()).keys()],
    (await queries.getHealth()).suites.map(({ suite }) => suite.name),
    (await queries.listRuns(PAGE)).items.map(({ suite }) => suite).toSorted(),
    [...(await queries.getShownTurns(trialIds)).values()].map(({ suite }) => suite),
  ];
  expect(await listSuiteNames(unscoped)).toEqual(Array(5).fill(["clinic", "shop"]));
  expect(await listSuiteNames(scoped)).toEqual(Array(5).fill(["shop"]));
});

test("another suite's name or id gives the same result as an unknown one", async () => {
  const { scoped, unscoped, clinicRun, shopRun } = await startTwoSuites();
  const reads = [
    (queries, run) => queries.findSuite(run.suite),
    (queries, run) => queries.listRuns({ suite: run.suite, ...PAGE }),
    (queries, run) => queries.getPastCells(run.suite, ["hours"], 10),
    (queries, run) => queries.getNonPassingTrials(run, 10),
    (queries, run) => queries.findRun(run.id),
    (queries, run) => queries.awaitRun(run.id),
    (queries, run) => queries.listLabelledResults(run.id, PAGE),
    (queries, run) => queries.listRejudgings(run.id, PAGE),
    (queries, run) => queries.compareRuns(shopRun.id, run.id),
    (queries, run) => queries.findLabelledTrial(getTrialId(run)),
    (queries, run) => queries.getJudgeInputs(getTrialId(run)),
  ];
  const unknownRun = { id: "unknown", suite: "garage", results: [{ trials: [{ id: "unknown-0" }] }] };
  // An error message quotes the name or id that was passed, so that part is removed.
  const captureResult = (read, queries, run) =>
    Promise.try(read, queries, run).catch((error) => error.message.replace(/"[^"]*"/, ""));
  for (const read of reads) {
    const expected = await captureResult(read, scoped, unknownRun);
    expect(await captureResult(read, scoped, clinicRun), String(read)).toEqual(expected);
    expect(await captureResult(read, unscoped, clinicRun), String(read)).not.toEqual(expected);
    expect(await captureResult(read, scoped, shopRun), String(read)).toEqual(await read(unscoped, shopRun));
  }
});
