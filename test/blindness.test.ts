// Attribution of failures when the judge, its key or the budget fails, with a healthy or a broken bot.
import { expect, test } from "vitest";
import { acceptNewBaseline } from "../src/app/alerts/accept.ts";
import { BLEEDING, createCases, startAlerting } from "./support/alerting.ts";
import { FAILING_VERDICT } from "./support/examples.ts";
import { CALL_USD, createErrorResponse, createJudgeConfig, startJudge } from "./support/judge-server.ts";

async function startJudged(cases, sample) {
  const judge = await startJudge();
  const config = { judge: createJudgeConfig(judge, "gemini", { maxOutputTokens: 1000 }) };
  return { judge, ...(await startAlerting({ config, suites: { clinic: { cases, sample } } })) };
}

const OUTAGES = {
  "a judge outage": ({ judge }) => Object.assign(judge, { decide: () => createErrorResponse(403, {}) }),
  "a missing judge key": ({ monitor }) => Object.assign(monitor.env, { JUDGE_KEY: undefined }),
  "a spent budget": ({ monitor, config }) => monitor.deploy({ config: { ...config, budget: { month: CALL_USD } } }),
};

test.each(Object.keys(OUTAGES))("%s pages nobody, until the rules show a broken bot", async (outage) => {
  const services = await startJudged(createCases(12), 6);
  const { broken, runMonitor, listAlerts, getLastSlackText, listPagerActions } = services;
  await runMonitor(5);
  await OUTAGES[outage](services);
  await runMonitor(2);
  expect(listPagerActions()).toEqual([]);
  for (const { id } of createCases(7)) broken.add(id);
  await runMonitor();
  expect(await listAlerts("?kind=pass-rate-drop")).toMatchObject([{ onCall: true, cases: [...broken] }]);
  expect(getLastSlackText()).not.toContain("Pass rate 0%");
  broken.clear();
  await runMonitor(3);
  expect(listPagerActions()).toEqual(["trigger"]);
});

async function startDropWithNewJudge(prepare) {
  const services = await startJudged(createCases(8));
  const { judge, bot, runMonitor } = services;
  await runMonitor(4);
  await prepare?.(services);
  judge.version = "scripted-002";
  judge.decide = ({ reply }) => (reply.text.includes("invented") ? FAILING_VERDICT : {});
  bot.answer = ({ message }) => (message < "case-4" ? "A fine, invented price." : "All fine.");
  await runMonitor();
  return services;
}

test("a drop that coincides with a new judge that passes the control replies pages, until someone accepts it", async () => {
  const { monitor, runMonitor, listEvents, getLastSlackText, listPagerActions } = await startDropWithNewJudge();
  expect(getLastSlackText()).toMatch(/4 cases broke.*invented price.*Last good reply:\* All fine/s);
  await runMonitor(5);
  expect(listEvents()).toEqual(["alert.firing pass-rate-drop"]);
  await acceptNewBaseline(monitor.app(), "clinic", { author: "ops" });
  await runMonitor(2);
  expect(listEvents()).toEqual(["alert.firing pass-rate-drop", "alert.resolved pass-rate-drop"]);
  expect(listPagerActions()).toEqual(["trigger", "resolve"]);
});

test("it also pages where the new judge ends an outage, and resolves with the bot's fix", async () => {
  const { bot, runMonitor, listAlerts } = await startDropWithNewJudge(async (services) => {
    OUTAGES["a judge outage"](services);
    await services.runMonitor();
  });
  expect(await listAlerts("?kind=pass-rate-drop")).toMatchObject([{ state: "firing", cases: { length: 4 } }]);
  bot.answer = () => "All fine.";
  await runMonitor(2);
  expect(await listAlerts("?state=firing")).toEqual([]);
});

test("a stricter judge is a notice also while the suite is learning", async () => {
  const { judge, runMonitor, listEvents, getLastSlackText } = await startJudged(createCases(8));
  await runMonitor();
  judge.version = "scripted-002";
  judge.decide = ({ userMessage }) => (userMessage < "case-2" ? FAILING_VERDICT : {});
  await runMonitor();
  expect(listEvents()).toEqual(["alert.firing judge-changed"]);
  expect(getLastSlackText()).toContain("The new judge fails 2 cases");
});

test("a missing secret is monitor-blind, is named, and pages at the second run though a filtered one came between", async () => {
  const { monitor, runMonitor, listEvents, getLastSlackText, listPagerActions } = await startJudged([
    BLEEDING,
    ...createCases(2),
  ]);
  monitor.env.JUDGE_KEY = undefined;
  await runMonitor();
  await monitor.run({ suite: "clinic", monitor: true, cases: ["case-0"] });
  expect([listEvents(), listPagerActions()]).toEqual([["alert.firing monitor-blind"], []]);
  await runMonitor();
  expect(listPagerActions()).toEqual(["trigger"]);
  expect(getLastSlackText()).toMatch(/JUDGE_KEY is not set.*Newly unchecked: bleeding/s);
  expect(getLastSlackText()).not.toMatch(/Pass rate|failing/);
});

test("a run cap that covers the sample but no confirming trial is reported", async () => {
  const { monitor, config, judge, runMonitor, listEvents, getLastSlackText } = await startJudged(createCases(12));
  await runMonitor(4);
  // The failing reply is judged twice.
  await monitor.deploy({ config: { ...config, budget: { run: 16 * CALL_USD } } });
  judge.decide = ({ userMessage }) => (userMessage === "case-0" ? FAILING_VERDICT : {});
  expect(await runMonitor()).toMatchObject({ counts: { error: 0, fail: 1 } });
  expect(listEvents()).toEqual(["alert.firing monitor-blind"]);
  expect(getLastSlackText()).toContain("could not be confirmed. The run's budget is spent.");
});
