// `latency-regressed`, through the app, its API and its notifiers.
import { expect, test } from "vitest";
import { startWithBaseline } from "./timeline.ts";

const cases = Array.from({ length: 8 }, (_, index) => ({ id: `case-${index}`, ask: `${index}` }));

/** Each case has a time of its own, from `baseMs` to twice that. */
const scaleLatency = (bot, baseMs) =>
  Object.assign(bot, { getLatencyMs: ({ message }) => baseMs * (1 + Number(message) / 7) });
// `baseMs` is among the settings so that each value gets its own baseline.
const startTimed = (baseMs) =>
  startWithBaseline({ baseMs, suite: { cases }, setUp: ({ bot }) => scaleLatency(bot, baseMs) });

test.each([
  [55, 1600],
  [500, 1000],
])("a bot that goes from %i ms to %i ms is a notice in two runs, until it is fast again", async (baseMs, slowMs) => {
  const { bot, runMonitor, takeEvents, getLastSlackText, listItems, api, request, tick } = await startTimed(baseMs);
  const before = await runMonitor();
  scaleLatency(bot, slowMs);
  const run = await runMonitor(2);
  expect(takeEvents()).toEqual(["notice latency-regressed"]);
  expect(getLastSlackText()).toMatch(/A reply takes [\d.]+ s, where [\d.]+ s is usual \(8 cases\)/);
  await tick();
  expect([run.passRate, (await listItems("/api/suites"))[0].health.state]).toEqual([1, "degraded"]);
  expect(await (await request(`/runs/${run.id}`)).text()).toContain("The bot got slower");
  const { a, b } = await api(`/api/compare?a=${before.id}&b=${run.id}`);
  expect(b.latencyMs / a.latencyMs).toBeCloseTo(slowMs / baseMs, 0);
  await runMonitor(26);
  expect(takeEvents()).toEqual([]);
  scaleLatency(bot, baseMs);
  await runMonitor(3);
  expect(takeEvents()).toEqual(["resolved latency-regressed"]);
});

test("one slow run, one slow case and a doubling that adds little send nothing", async () => {
  const { bot, runMonitor, takeEvents } = await startTimed(100);
  for (const baseMs of [2000, 100, 100, 100, 200, 200, 200]) {
    scaleLatency(bot, baseMs);
    await runMonitor();
  }
  bot.getLatencyMs = ({ message }) => (message === "0" ? 9000 : 200);
  await runMonitor(3);
  expect(takeEvents()).toEqual([]);
});

test("accepting the baseline makes the slower times normal", async () => {
  const { bot, runMonitor, takeEvents, acceptBaseline } = await startTimed(500);
  scaleLatency(bot, 1500);
  await runMonitor(2);
  await acceptBaseline();
  await runMonitor(4);
  expect(takeEvents()).toEqual(["notice latency-regressed", "resolved latency-regressed"]);
  scaleLatency(bot, 4500);
  await runMonitor(2);
  expect(takeEvents()).toEqual(["notice latency-regressed"]);
});
