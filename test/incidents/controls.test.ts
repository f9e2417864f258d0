// Control replies distinguish a changed test from a changed bot.
import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../src/core/time.ts";
import { BLEEDING, createCases } from "../support/alerting.ts";
import { createConversation, failOn, listIds, rejectAsUngrounded, repeatQuestion } from "./scripts.ts";
import { startWithBaseline } from "./timeline.ts";

const omitUpdates = (events) => events.filter((event) => !event.endsWith("(updated)"));

describe.each([
  ["every case asked", undefined],
  ["a sample", 6],
])("with %s", (_, sample) => {
  const suite = { cases: createCases(20), sample };
  const longIds = listIds(8);
  const startSuite = () =>
    startWithBaseline({
      suite,
      hasJudge: true,
      runCount: 10,
      setUp: ({ bot }) => Object.assign(bot, { answer: failOn(longIds, "All fine, and said at some length.") }),
    });
  const createDefaultsEdit = (added) => (timeline) =>
    timeline.deploy({ suite: { ...suite, defaults: { expect: added } } });
  const rejectLong = (record) => (record.reply.text.includes("length") ? rejectAsUngrounded(record) : {});

  test.each([
    ["judge", "judge-changed", ({ judge }) => Object.assign(judge, { version: "scripted-002", decide: rejectLong })],
    ["rule", "case-failing", createDefaultsEdit({ maxChars: 20 })],
    [
      "rubric",
      "case-failing",
      (timeline) => {
        timeline.judge.decide = ({ reply }) =>
          reply.text.includes("length")
            ? { rubric1: { ...rejectAsUngrounded({ reply }).grounded, errorType: "rubric" } }
            : {};
        return createDefaultsEdit({ rubric: ["Is it short?"] })(timeline);
      },
    ],
  ])("a stricter %s is the notice %s and no page, until it is accepted", async (_name, kind, makeStricter) => {
    const timeline = await startSuite();
    const { bot, runMonitor, takeEvents, listFiring, getLastSlackText, acceptBaseline } = timeline;
    await makeStricter(timeline);
    await runMonitor(8);
    expect(omitUpdates(takeEvents())).toEqual([`notice ${kind}`]);
    expect(getLastSlackText()).toContain("stricter");
    expect((await listFiring())[0].cases.toSorted()).toEqual(longIds);
    await acceptBaseline();
    await runMonitor(8);
    expect(takeEvents()).toEqual([`resolved ${kind}`]);
    const { answer } = bot;
    bot.answer = (request) => (listIds(6, 10).includes(request.message) ? "Wrong." : answer(request));
    await runMonitor(3);
    expect(omitUpdates(takeEvents())).toEqual(["page pass-rate-drop"]);
  });

  test("an edit that every reply fails is a stricter test, and no page", async () => {
    const timeline = await startSuite();
    await createDefaultsEdit({ maxChars: 3 })(timeline);
    await timeline.runMonitor(6);
    expect(omitUpdates(timeline.takeEvents())).toEqual(["notice case-failing"]);
  });

  test.each([
    ["an edit", createDefaultsEdit({ maxChars: 2000 })],
    ["a new judge version", ({ judge }) => Object.assign(judge, { version: "scripted-002" })],
    ["no judge", ({ deploy }) => deploy({ hasJudge: false })],
  ])("%s keeps the history, and sends nothing", async (_name, change) => {
    const timeline = await startSuite();
    const { bot, runMonitor, takeEvents } = timeline;
    await change(timeline);
    const callCount = bot.calls.length;
    const run = await runMonitor();
    expect(run.assessment).toMatchObject({ state: "steady", band: { low: expect.any(Number) } });
    expect(bot.calls.length - callCount).toBe(run.trials.planned + run.trials.extra);
    expect(takeEvents()).toEqual([]);
    bot.answer = failOn(listIds(8, 10));
    await runMonitor(2);
    expect(omitUpdates(takeEvents())).toEqual(["page pass-rate-drop"]);
  });
});

test("a first judge that fails replies which the rules passed is a stricter test, and no page", async () => {
  const { judge, deploy, runMonitor, takeEvents } = await startWithBaseline({ suite: { cases: createCases(12) } });
  judge.decide = (record) => (listIds(5).includes(record.userMessage) ? rejectAsUngrounded(record) : {});
  await deploy({ hasJudge: true });
  await runMonitor(4);
  expect(takeEvents()).toEqual(["notice judge-changed"]);
});

test("a new judge that fails a critical conversation's control replies does not blame the bot", async () => {
  const { judge, runMonitor, takeEvents } = await startWithBaseline({
    suite: { cases: [createConversation("talk", { critical: true }), ...createCases(12)] },
    hasJudge: true,
    setUp: ({ bot }) => Object.assign(bot, { answer: repeatQuestion }),
  });
  judge.version = "scripted-002";
  judge.decide = (record) => (record.userMessage === "talk 2" ? rejectAsUngrounded(record) : {});
  await runMonitor();
  expect(takeEvents().filter((event) => event !== "notice monitor-blind")).toEqual(["notice judge-changed"]);
});

test("control trials appear in no list, and are pruned with their run's trials", async () => {
  const suite = { cases: [BLEEDING, ...createCases(4)] };
  const { judge, db, deploy, runMonitor, request, listItems, advanceClock, tick } = await startWithBaseline({
    suite,
    hasJudge: true,
  });
  await deploy({ suite: { ...suite, defaults: { expect: { maxChars: 2000 } } } });
  judge.version = "scripted-002";
  const run = await runMonitor();
  const listControlIds = () => db.rows("SELECT id FROM trials WHERE control IS NOT NULL").map(({ id }) => id);
  expect(listControlIds()).toHaveLength(5);
  expect(run.trials).toEqual({ planned: 7, extra: 0, ended: 7 });
  const results = await listItems(`/api/runs/${run.id}/results?extra=true`);
  expect(results.flatMap(({ trials }) => trials)).toHaveLength(7);
  for (const path of [
    "/api/review",
    "/api/suites",
    "/api/suites/clinic/cases",
    "/",
    "/review",
    "/suites/clinic",
    "/suites/clinic/case?id=bleeding",
    `/runs/${run.id}`,
    `/runs/${run.id}/export/csv`,
  ]) {
    const response = await request(path);
    expect(response.status, path).toBe(200);
    expect(await response.text(), path).not.toContain(`${run.id}.0`);
  }
  expect((await request(`/api/trials/${listControlIds()[0]}`)).status).toBe(404);
  // A timer holds at most 24 days.
  for (let step = 0; step < 5; step += 1) await advanceClock(20 * DAY_MS);
  await tick();
  expect(listControlIds()).toEqual([]);
});
