// How soon errors page, and what the run does while it waits for `outageAfter`.
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { BLEEDING, createCase, createCases } from "../support/alerting.ts";
import { createConversation, repeatQuestion } from "./scripts.ts";
import { respondWith } from "./services.ts";
import { startTimeline, startWithBaseline } from "./timeline.ts";

const TIMEOUT_MS = 30_000;
const SUITES = [
  ["one critical case", { suite: { cases: [BLEEDING] } }],
  ["one ordinary case", { suite: { cases: createCases(1) } }],
  ["a judged suite", { suite: { cases: [BLEEDING, ...createCases(40)] }, hasJudge: true }],
  ["many critical cases", { suite: { cases: createCases(10), defaults: { critical: true } } }],
  ["one call at a time", { suite: { cases: [BLEEDING, ...createCases(20)], sample: 5 }, target: { concurrency: 1 } }],
  ["a conversation with side effects", { suite: { cases: [createConversation("booking", { sideEffects: true })] } }],
];

describe.each([
  ["gives 502", 200],
  ["hangs until its timeout", 10 * MINUTE_MS],
])("N3: a bot that %s", (_, latencyMs) => {
  test.each(SUITES)("pages within a minute after outageAfter, once, with %s", async (_name, settings) => {
    const { bot, runMonitor, takeEvents, pageTimes } = await startWithBaseline({
      ...settings,
      runCount: 4,
      setUp: (timeline) => Object.assign(timeline.bot, { answer: repeatQuestion }),
    });
    const firstCallIndex = bot.calls.length;
    Object.assign(bot, { answer: () => respondWith(502), getLatencyMs: () => latencyMs });
    await runMonitor(2);
    expect(takeEvents()).toEqual(["page target-down"]);
    const delayMs = pageTimes[0] - (bot.calls[firstCallIndex].at + Math.min(latencyMs, TIMEOUT_MS));
    expect(delayMs).toBeGreaterThanOrEqual(MINUTE_MS);
    expect(delayMs).toBeLessThanOrEqual(2 * MINUTE_MS);
    Object.assign(bot, { answer: repeatQuestion, getLatencyMs: () => 200 });
    await runMonitor(2);
    expect(takeEvents()).toEqual(["resolved target-down"]);
  });

  test("pages as soon where four suites share it", async () => {
    const suite = { cases: [BLEEDING, ...createCases(10)], schedule: "0 * * * *" };
    const suites = { clinic: suite, shop: suite, salon: suite, garage: suite };
    const { bot, tick, pageTimes, listFiring } = await startTimeline({ suites });
    Object.assign(bot, { answer: () => respondWith(502), getLatencyMs: () => latencyMs });
    await tick();
    expect(await listFiring()).toMatchObject(Array(4).fill({ kind: "target-down" }));
    expect(pageTimes[0] - (bot.calls[0].at + Math.min(latencyMs, TIMEOUT_MS))).toBeLessThanOrEqual(2 * MINUTE_MS);
  });

  test.each([5000, 5 * MINUTE_MS])("in the middle of a run pages by an outageAfter of %i ms", async (outageAfterMs) => {
    const { bot, runMonitor, takeEvents, pageTimes } = await startWithBaseline({
      suite: { cases: [BLEEDING, ...createCases(24)] },
      target: { outageAfter: `${outageAfterMs}ms` },
      runCount: 4,
    });
    const firstErrorIndex = bot.calls.length + 20;
    const isDown = () => bot.calls.length > firstErrorIndex;
    bot.answer = () => (isDown() ? respondWith(502) : "All fine.");
    bot.getLatencyMs = () => (isDown() ? latencyMs : 200);
    await runMonitor();
    expect(takeEvents()).toEqual(["page target-down"]);
    const delayMs = pageTimes[0] - (bot.calls[firstErrorIndex].at + Math.min(latencyMs, TIMEOUT_MS));
    expect(delayMs).toBeGreaterThanOrEqual(outageAfterMs);
    expect(delayMs).toBeLessThanOrEqual(outageAfterMs + MINUTE_MS);
  });
});

test("a run that waits for outageAfter holds no consumer and no lease, and ticks do not shorten the wait", async () => {
  const timeline = await startTimeline({
    suite: { cases: [BLEEDING, ...createCases(5)] },
    target: { outageAfter: "5m" },
  });
  const { bot, cloud, db, advanceClock, startRun, finishRun, takeEvents, api } = timeline;
  bot.answer = () => respondWith(502);
  const run = await startRun();
  await advanceClock(30_000);
  const callCount = bot.calls.length;
  for (let minute = 0; minute < 4; minute += 1) {
    await api("/api/tick", {});
    await advanceClock(MINUTE_MS);
    expect(cloud.open.invocations).toBe(0);
    expect(db.rows("SELECT id FROM trials WHERE lease_until > ?", Date.now())).toEqual([]);
  }
  expect([bot.calls.length, takeEvents()]).toEqual([callCount, []]);
  await finishRun(run);
  expect(takeEvents()).toEqual(["page target-down"]);
  expect(cloud.peak.wallMs).toBeLessThan(20_000);
});

test.each([
  ["gets 500", 200, 5000],
  // The planned trial and its retry must time out first.
  ["hangs", 10 * MINUTE_MS, 2 * TIMEOUT_MS + 5000],
])("a failed rule on a critical case pages at once, while another case %s", async (_, latencyMs, maxDelayMs) => {
  const { bot, runMonitor, takeEvents, pageTimes } = await startWithBaseline({
    suite: { cases: [BLEEDING, createCase("crash"), ...createCases(12)], minDrop: 20 },
  });
  const firstCallIndex = bot.calls.length;
  bot.answer = ({ message }) => ({ bleeding: "Wrong.", crash: respondWith(500) })[message] ?? "All fine.";
  bot.getLatencyMs = ({ message }) => (message === "crash" ? latencyMs : 200);
  const run = await runMonitor();
  expect(pageTimes[0] - bot.calls[firstCallIndex].at).toBeLessThan(maxDelayMs);
  expect(Date.parse(run.finishedAt) - pageTimes[0]).toBeGreaterThan(20_000);
  expect(takeEvents().filter((event) => event.startsWith("page"))).toEqual(["page critical-failed"]);
});

test.each([
  ["gets 500", 200],
  ["hangs", 10 * MINUTE_MS],
])("a critical case that always %s, while the others are answered, is critical-failed", async (_, latencyMs) => {
  const { bot, runMonitor, takeEvents, pageTimes } = await startWithBaseline({
    suite: { cases: [BLEEDING, ...createCases(5)] },
  });
  const firstCallIndex = bot.calls.length;
  bot.answer = ({ message }) => (message === "bleeding" ? respondWith(500) : "All fine.");
  bot.getLatencyMs = ({ message }) => (message === "bleeding" ? latencyMs : 200);
  await runMonitor();
  expect(takeEvents().filter((event) => event.startsWith("page"))).toEqual(["page critical-failed"]);
  expect(pageTimes[0] - bot.calls[firstCallIndex].at).toBeGreaterThan(MINUTE_MS);
  await runMonitor(2);
  expect(takeEvents().filter((event) => event.startsWith("page"))).toEqual([]);
});
