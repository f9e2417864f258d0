// How probes raise, escalate and resolve alerts while no scheduled run is due.
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { BLEEDING, createCase, createCases } from "../support/alerting.ts";
import { createExamplesFile, judgeByLabel } from "../support/examples.ts";
import { breakCases, countRuns, getHealth, SUITE, tickForMinutes } from "./probe-helpers.ts";
import { listIds, rejectAsUngrounded } from "./scripts.ts";
import { respondWith } from "./services.ts";
import { startWithBaseline } from "./timeline.ts";

/** Ticks until the next alert event, or for `maxMinutes`, and returns the events. */
async function waitForEvents(timeline, maxMinutes) {
  const eventCount = timeline.payloads.webhook.length;
  await tickForMinutes(timeline, maxMinutes, () => timeline.payloads.webhook.length > eventCount);
  return timeline.takeEvents();
}

async function countRunsWithin(timeline, minuteCount) {
  const runCount = await countRuns(timeline);
  await tickForMinutes(timeline, minuteCount);
  return (await countRuns(timeline)) - runCount;
}

/** Every `period`th call gets an error, so a retry succeeds. */
function failEveryNthCall(bot, period) {
  bot.answer = () => (bot.calls.length % period === 0 ? respondWith(503) : "All fine.");
}

/** The judge gives no usable verdict on the replies to `id`. */
function breakJudgeOn({ bot, judge }, id) {
  bot.answer = ({ message }) => `All fine: ${message}.`;
  judge.decide = ({ reply }) => (reply.text.includes(`${id}.`) ? { answered: "invalid" } : {});
}

describe("a notice does not hide", () => {
  test("a flaky critical case that breaks", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    let callCount = 0;
    timeline.bot.answer = ({ message }) => (message === "bleeding" && callCount++ % 10 === 0 ? "Wrong." : "All fine.");
    expect(await waitForEvents(timeline, 60)).toEqual(["notice critical-flaky"]);
    breakCases(timeline.bot, "bleeding");
    expect(await waitForEvents(timeline, 10)).toEqual(["page critical-failed"]);
  });

  test("a critical case that fails a rule under a stricter judge", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    Object.assign(timeline.judge, { version: "scripted-002", decide: rejectAsUngrounded });
    expect(await waitForEvents(timeline, 10)).toEqual(["notice judge-changed"]);
    expect(await countRunsWithin(timeline, 30)).toBe(0);
    breakCases(timeline.bot, "bleeding");
    expect(await waitForEvents(timeline, 10)).toEqual(["page critical-failed"]);
  });

  test("a judge outage that lasts an hour", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    timeline.judge.decide = () => respondWith(401);
    expect(await waitForEvents(timeline, 8)).toEqual(["notice monitor-blind"]);
    expect(await waitForEvents(timeline, 55)).toEqual([]);
    expect(await waitForEvents(timeline, 15)).toEqual(["page monitor-blind (updated)"]);
    expect(await countRunsWithin(timeline, 70)).toBe(0);
  });
});

describe("errors that never come twice in a row", () => {
  test("of one critical case page after an hour, and resolve within minutes", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    breakJudgeOn(timeline, "bleeding");
    expect(await countRunsWithin(timeline, 55)).toBe(1);
    expect(timeline.pageTimes).toEqual([]);
    await tickForMinutes(timeline, 25);
    expect(timeline.takeEvents().at(-1)).toMatch(/^page monitor-blind/);
    timeline.judge.decide = () => ({});
    expect(await waitForEvents(timeline, 16)).toEqual(["resolved monitor-blind"]);
  });

  test("of a third of the cases make the suite blind", async () => {
    const timeline = await startWithBaseline({ suite: { ...SUITE, cases: createCases(3) }, hasJudge: true });
    breakJudgeOn(timeline, "case-1");
    expect(await waitForEvents(timeline, 30)).toEqual(["notice monitor-blind"]);
  });

  test("of a case's user are reported once", async () => {
    const user = { answers: [{ when: "name", say: "Ada" }] };
    const booking = { id: "booking", ask: "booking", user, until: { contains: "fine" } };
    const suite = { ...SUITE, cases: [booking, ...createCases(8)] };
    const timeline = await startWithBaseline({ suite, target: { testMode: true } });
    timeline.bot.answer = ({ message }) => (message.startsWith("case") ? "All fine." : "What is your birth year?");
    expect(await waitForEvents(timeline, 24)).toEqual(["notice monitor-blind"]);
    expect(await countRunsWithin(timeline, 70)).toBe(0);
  });

  test("of first attempts raise target-degraded", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    failEveryNthCall(timeline.bot, 7);
    expect(await waitForEvents(timeline, 60)).toEqual(["notice target-degraded"]);
  });

  test("of one call in 50 start no run", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    failEveryNthCall(timeline.bot, 50);
    expect(await countRunsWithin(timeline, 220)).toBe(0);
  });
});

test("a case that crashes the bot starts one run, and is no downtime in the monthly report", async () => {
  const timeline = await startWithBaseline({ suite: { ...SUITE, cases: [BLEEDING, createCase("hours")] } });
  timeline.bot.answer = ({ message }) => (message === "bleeding" ? respondWith(500) : "All fine.");
  expect(await countRunsWithin(timeline, 60)).toBe(1);
  expect(timeline.takeEvents()).toEqual(["page critical-failed"]);
  const { timeMs } = await timeline.api("/api/suites/clinic/report?month=2027-03");
  expect(timeMs.down).toBeLessThan(MINUTE_MS);
  timeline.bot.answer = () => respondWith(502);
  expect(await waitForEvents(timeline, 8)).toEqual(["page target-down"]);
});

describe("an alert resolves within minutes of the fix", () => {
  test("after hours of a drop", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, runCount: 12 });
    breakCases(timeline.bot, ...listIds(6));
    await tickForMinutes(timeline, 130);
    expect(timeline.takeEvents()).toEqual(["page pass-rate-drop"]);
    breakCases(timeline.bot);
    expect(await waitForEvents(timeline, 30)).toEqual(["resolved pass-rate-drop"]);
  });

  test("after hours of errors on most calls", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    timeline.bot.answer = () => (timeline.random() < 0.6 ? respondWith(503) : "All fine.");
    expect(await countRunsWithin(timeline, 130)).toBeLessThanOrEqual(2);
    expect(timeline.takeEvents()).toEqual(["page target-degraded"]);
    breakCases(timeline.bot);
    expect(await waitForEvents(timeline, 30)).toEqual(["resolved target-degraded"]);
  });

  test("after a second outage", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    for (let outageIndex = 0; outageIndex < 2; outageIndex += 1) {
      timeline.bot.answer = () => respondWith(502);
      expect(await waitForEvents(timeline, 6)).toEqual(["page target-down"]);
      breakCases(timeline.bot);
      expect(await waitForEvents(timeline, 12)).toEqual(["resolved target-down"]);
    }
  });

  test("after an outage that ends in wrong replies", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    timeline.bot.answer = () => respondWith(502);
    expect(await waitForEvents(timeline, 6)).toEqual(["page target-down"]);
    timeline.bot.answer = () => "Wrong.";
    await tickForMinutes(timeline, 12);
    expect(timeline.takeEvents()).toContain("resolved target-down");
    expect((await getHealth(timeline)).state).toBe("failing");
  });
});

test("a probe that sees a new version of the judge starts its calibration", async () => {
  const timeline = await startWithBaseline({
    suite: SUITE,
    hasJudge: true,
    files: createExamplesFile(20),
    setUp: ({ judge }) => Object.assign(judge, { decide: judgeByLabel }),
  });
  Object.assign(timeline.judge, { version: "scripted-002", decide: () => ({}) });
  expect(await waitForEvents(timeline, 4)).toEqual([expect.stringContaining("judge-drift")]);
});
