// An alert resolves only when its fault has ended.
import { expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, createCase, createCases, startAlerting } from "./support/alerting.ts";

const createBadRequest = () => new Response("", { status: 400 });

async function startWithBaseline(cases, sample) {
  const services = await startAlerting({ suites: { clinic: { cases, sample } } });
  await services.runMonitor(5);
  return services;
}

test("a drop whose cases are edited and still fail keeps firing", async () => {
  const cases = createCases(10);
  const { monitor, broken, runMonitor, listAlerts } = await startWithBaseline(cases);
  broken.add("case-0").add("case-1").add("case-2");
  await runMonitor();
  const edited = cases.map(({ id }) => createCase(id, broken.has(id) && { expect: { contains: ["All fine"] } }));
  await monitor.deploy({ suites: { clinic: { cases: edited } } });
  await runMonitor(3);
  expect(await listAlerts("?state=firing")).toMatchObject([{ kind: "pass-rate-drop", cases: [...broken] }]);
});

test("a drop that review has overruled does not page again", async () => {
  const { monitor, broken, runMonitor, listPagerActions, overruleFailure } = await startWithBaseline(
    createCases(12),
    4,
  );
  for (const { id } of createCases(3)) broken.add(id);
  const run = await runMonitor(3);
  for (const id of broken) await overruleFailure(run, id);
  broken.clear();
  await monitor.run({ suite: "clinic", monitor: true, cases: ["case-9"] });
  expect(listPagerActions()).toEqual(["trigger", "resolve"]);
});

test("overruling the one case that a broad drop names does not resolve it", async () => {
  const { bot, runMonitor, listAlerts, overruleFailure } = await startWithBaseline(createCases(12));
  const callCounts = new Map();
  bot.answer = ({ message }) => {
    callCounts.set(message, (callCounts.get(message) ?? 0) + 1);
    return message === "case-0" || callCounts.get(message) % 2 ? "Wrong." : "All fine.";
  };
  const run = await runMonitor();
  expect(await listAlerts()).toMatchObject([{ kind: "pass-rate-drop", cases: ["case-0"] }]);
  await overruleFailure(run, "case-0");
  expect(await listAlerts()).toMatchObject([{ state: "firing", cases: [] }]);
});

test("cases that crash the bot page once, and do not hide a critical failure by being asked in every run", async () => {
  const cases = [BLEEDING, ...createCases(20)];
  const { monitor, bot, runMonitor, listAlerts } = await startWithBaseline(cases);
  let bleedingReply = "All fine.";
  const isCrashingCase = (message) => Number(message.slice("case-".length)) < 7;
  bot.answer = ({ message }) =>
    message === "bleeding" ? bleedingReply : isCrashingCase(message) ? createBadRequest() : "All fine.";
  await runMonitor();
  await monitor.deploy({ suites: { clinic: { cases, sample: 2 } } });
  expect(await listAlerts("?kind=pass-rate-drop")).toMatchObject([{ cases: { length: 7 } }]);
  bleedingReply = "Wrong.";
  await runMonitor();
  expect(await listAlerts("?kind=critical-failed")).toHaveLength(1);
  expect(await listAlerts("?kind=target-down")).toEqual([]);
  bot.answer = createBadRequest;
  await runMonitor();
  expect(await listAlerts("?kind=target-down")).toHaveLength(1);
});

test("a suite that seldom runs does not page for an outage that ended according to another suite", async () => {
  const suite = { cases: [BLEEDING] };
  const { bot, runMonitor, tickAfter, listPagerActions } = await startAlerting({
    suites: { hourly: suite, daily: suite },
  });
  const { answer } = bot;
  bot.answer = createBadRequest;
  for (const name of ["hourly", "daily"]) await runMonitor(1, name);
  bot.answer = answer;
  await runMonitor(2, "hourly");
  // Each tick starts one recheck of `daily`.
  await tickAfter(4 * HOUR_MS);
  await tickAfter(MINUTE_MS);
  expect(listPagerActions()).toEqual(["trigger", "resolve"]);
  bot.answer = createBadRequest;
  await runMonitor(1, "daily");
  expect(listPagerActions()).toEqual(["trigger", "resolve", "trigger"]);
});
