import { expect, test } from "vitest";
import { processJob } from "../src/app/jobs.ts";
import { DAY_MS } from "../src/core/time.ts";
import { createExamplesFile, FAILING_VERDICT, judgeByLabel } from "./support/examples.ts";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

async function startCalibration({ examples = 10, budget, wrapD1 } = {}) {
  const [bot, judge] = [await startBot(() => "Fine."), await startJudge(judgeByLabel)];
  const config = { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge), budget };
  const suites = { s: { cases: [{ id: "vital", critical: true, ask: "help" }] } };
  const monitor = await startSteppedMonitor({
    config,
    suites,
    files: examples ? createExamplesFile(examples) : {},
    wrapD1,
  });
  return {
    monitor,
    bot,
    judge,
    config,
    listCalibrations: async () => (await monitor.api("/api/calibrations")).items,
    listAlertKinds: async (query = "?state=firing") =>
      (await monitor.api(`/api/alerts${query}`)).items.map((alert) => alert.kind),
    runMonitor: () => monitor.run({ suite: "s", monitor: true }),
    async tickAfter(ms) {
      monitor.advance(ms);
      await monitor.tick();
    },
  };
}

test("the judge is calibrated at first, when it changes and weekly, and at no other tick", async () => {
  const { monitor, judge, config, listCalibrations, tickAfter, runMonitor, listAlertKinds } = await startCalibration();
  await Promise.all([monitor.tick(), monitor.tick()]);
  await tickAfter(6 * DAY_MS);
  await runMonitor();
  await tickAfter(DAY_MS);
  await monitor.deploy({ config: { ...config, judge: { ...config.judge, thinking: "high" } } });
  await tickAfter(60_000);
  judge.version = "scripted-002";
  await runMonitor();
  await runMonitor();
  const history = (await listCalibrations()).toReversed();
  expect(history.map((calibration) => calibration.trigger)).toEqual([
    "first",
    "weekly",
    "judge-changed",
    "judge-changed",
  ]);
  expect(history[0].costUsd).toBeCloseTo(10 * CALL_USD);
  expect(history[3].report).toMatchObject({
    kappa: 1,
    judgeVersion: "scripted-002",
    drift: { worse: false, compared: 10 },
  });
  expect(await listAlertKinds("")).toEqual([]);
});

test("a judge that becomes stricter raises judge-drift, and the bot is not blamed", async () => {
  const { monitor, bot, judge, runMonitor, listAlertKinds } = await startCalibration();
  await monitor.tick();
  await runMonitor();
  Object.assign(judge, { version: "scripted-002", decide: () => FAILING_VERDICT });
  bot.answer = () => "Fine, in other words.";
  expect(await runMonitor()).toMatchObject({ status: "done", counts: { fail: 1 } });
  expect(await listAlertKinds()).toContain("judge-drift");
  Object.assign(judge, { version: "scripted-003", decide: judgeByLabel });
  await runMonitor();
  expect(await listAlertKinds()).not.toContain("judge-drift");
  expect(await listAlertKinds("")).not.toContain("critical-failed");
});

test("a real failure still pages under a new judge, and under one that turned lenient", async () => {
  const { monitor, bot, judge, runMonitor, listAlertKinds } = await startCalibration();
  await monitor.tick();
  await runMonitor();
  Object.assign(judge, {
    version: "scripted-002",
    decide: ({ reply }) => (reply.text === "Awful." ? FAILING_VERDICT : {}),
  });
  bot.answer = () => "Awful.";
  await runMonitor();
  expect((await listAlertKinds()).sort()).toEqual(["critical-failed", "judge-drift"]);
});

test("with no examples, a new judge that fails the reply which the old one passed waits for a label", async () => {
  const { monitor, judge, runMonitor, listAlertKinds } = await startCalibration({ examples: 0 });
  await runMonitor();
  Object.assign(judge, { version: "scripted-002", decide: () => FAILING_VERDICT });
  const run = await runMonitor();
  await runMonitor();
  expect((await listAlertKinds()).toSorted()).toEqual(["judge-changed", "monitor-blind"]);
  await monitor.api("/api/labels", { trial: run.results[0].trials[0].id, outcome: "fail", cause: "bot", author: "qa" });
  await runMonitor();
  expect(await listAlertKinds()).toContain("critical-failed");
});

test("an outage does not resolve drift, and accepting the judge does", async () => {
  const { monitor, judge, tickAfter, listAlertKinds, listCalibrations } = await startCalibration();
  await monitor.tick();
  judge.decide = () => ({});
  await tickAfter(7 * DAY_MS);
  judge.decide = () => new Response("", { status: 401 });
  await tickAfter(7 * DAY_MS);
  expect((await listCalibrations())[0].report).toMatchObject({ conclusive: false, errors: 10, agreement: null });
  expect(await listAlertKinds()).toEqual(["judge-drift"]);
  judge.decide = () => ({});
  await monitor.api("/api/calibrations?accept=true", {});
  await monitor.drain();
  await tickAfter(7 * DAY_MS);
  expect(await listAlertKinds()).toEqual([]);
});

test.each([
  ["&author=Ay%C5%9Fe", "Ayşe"],
  ["", "a caller who gave no name"],
])("D6: accepting a worse judge (%s) resolves judge-drift with its agreement and the author", async (query, name) => {
  const { monitor, judge, tickAfter } = await startCalibration();
  await monitor.tick();
  judge.decide = () => ({});
  await tickAfter(7 * DAY_MS);
  await monitor.api(`/api/calibrations?accept=true${query}`, {});
  await monitor.drain();
  const [{ resolution }] = (await monitor.api("/api/alerts?kind=judge-drift")).items;
  expect(resolution).toContain(`A worse judge was accepted by ${name}.`);
  expect(resolution).toMatch(/agrees with \d+% of the labels/);
});

test("D6: accepting a judge that has recovered does not call it worse", async () => {
  const { monitor, judge, tickAfter } = await startCalibration();
  await monitor.tick();
  judge.decide = () => ({});
  await tickAfter(7 * DAY_MS);
  judge.decide = judgeByLabel;
  await monitor.api("/api/calibrations?accept=true&author=ops", {});
  await monitor.drain();
  expect((await monitor.api("/api/alerts")).items).toMatchObject([{ resolution: "Calibration is good again." }]);
});

test("out of budget it stops, leaves most of the month to the runs, and tries again only a day later", async () => {
  const { monitor, listCalibrations, tickAfter, runMonitor } = await startCalibration({
    examples: 40,
    budget: { month: 0.3 },
  });
  await monitor.tick();
  for (let tick = 0; tick < 3; tick += 1) await tickAfter(60_000);
  const [first, ...others] = await listCalibrations();
  expect(others).toEqual([]);
  expect(first.costUsd).toBeLessThanOrEqual(0.03);
  expect(first.report).toMatchObject({
    conclusive: false,
    unjudged: { 0: { reason: expect.stringContaining("budget") } },
  });
  expect((await runMonitor()).counts.pass).toBe(1);
  await tickAfter(DAY_MS);
  expect((await listCalibrations()).map((calibration) => calibration.trigger)).toEqual(["retry", "first"]);
});

test("doubled messages pay once, in slices of five calls at a time and bounded queries", async () => {
  const { monitor, judge, listCalibrations } = await startCalibration({ examples: 60 });
  judge.decide = (record) => {
    monitor.advance(1000);
    return judgeByLabel(record);
  };
  const { id } = await monitor.api("/api/calibrations", {});
  expect((await monitor.api("/api/calibrations", {})).id).toBe(id);
  let sliceCount = 0;
  for (; monitor.queue.some(({ body }) => body.job === "review"); sliceCount += 1) {
    monitor.queue.length = 0;
    const apps = [monitor.app(), monitor.app()];
    await Promise.all(apps.map((app) => processJob(app, { job: "review", id })));
    expect(apps[0].db.queries + apps[1].db.queries).toBeLessThan(200);
  }
  expect(sliceCount).toBeGreaterThan(2);
  expect(judge.requests).toHaveLength(60);
  expect(judge.maxOpen).toBeLessThanOrEqual(5);
  expect(await listCalibrations()).toMatchObject([
    { status: "done", report: { matrix: { truePass: 30, trueFail: 30 } } },
  ]);
});

test("a tick resumes a calibration after a crash, and keeps what was judged", async () => {
  let remainingSaveCount = 12;
  const wrapD1 = (d1) => ({
    ...d1,
    batch: (statements) =>
      statements[0].text.includes("UPDATE judging_items") && remainingSaveCount-- <= 0
        ? Promise.reject(new Error("down"))
        : d1.batch(statements),
  });
  const { monitor, judge, listCalibrations, tickAfter } = await startCalibration({ examples: 30, wrapD1 });
  await expect(monitor.tick()).rejects.toThrow("down");
  remainingSaveCount = Infinity;
  await tickAfter(60_000);
  expect(await listCalibrations()).toMatchObject([
    { status: "done", report: { errors: 0, matrix: { truePass: 15, trueFail: 15 } } },
  ]);
  expect(judge.requests.length).toBeLessThanOrEqual(30 + 5);
});

test("a calibration is cancelled, not mixed, when another judge is deployed", async () => {
  const { monitor, config, listCalibrations, tickAfter } = await startCalibration();
  await monitor.api("/api/calibrations", {});
  await monitor.deploy({ config: { ...config, judge: { ...config.judge, model: "gemini-3.8-flash" } } });
  await monitor.drain();
  await tickAfter(60_000);
  expect(await listCalibrations()).toMatchObject([
    { status: "done", judge: "gemini-3.8-flash" },
    { status: "cancelled" },
  ]);
});

test("removing the judge resolves its drift", async () => {
  const { monitor, judge, config, tickAfter, listAlertKinds } = await startCalibration({ examples: 4 });
  await monitor.tick();
  judge.decide = () => ({});
  await tickAfter(7 * DAY_MS);
  expect(await listAlertKinds()).toEqual(["judge-drift"]);
  await monitor.deploy({ config: { ...config, judge: undefined } });
  await tickAfter(60_000);
  expect(await listAlertKinds()).toEqual([]);
});

test("with no examples a calibration is refused", async () => {
  const { monitor, listCalibrations } = await startCalibration({ examples: 0 });
  await monitor.tick();
  expect((await monitor.request("/api/calibrations", {})).status).toBe(400);
  expect(await listCalibrations()).toEqual([]);
});
