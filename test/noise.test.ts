import { expect, test } from "vitest";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

test("a drop is confirmed by extra trials that stay out of the counts, and ends with the first clean run", async () => {
  const cases = ["a", "b", "c", "d", "e", "f", "g", "h"].map((id) => ({ id, ask: id, expect: { contains: ["OK"] } }));
  const bot = await startBot();
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { s: { sample: 6, cases } },
  });
  const runMonitor = () => monitor.run({ suite: "s", monitor: true });
  for (const state of ["learning", "learning", "learning", "steady"])
    expect((await runMonitor()).assessment.state).toBe(state);

  bot.answer = ({ message }) => ("abcd".includes(message) ? "No idea" : "OK");
  const previousCallCount = bot.requests.length;
  const dropped = await runMonitor();
  expect(dropped.assessment).toMatchObject({ state: "dropped", broken: ["a", "b", "c", "d"] });
  expect(dropped.counts.planned).toBe(6);
  expect(dropped.counts.pass + dropped.counts.fail).toBe(6);
  expect(dropped.trials.extra).toBe(bot.requests.length - previousCallCount - 6);
  expect(dropped.trials.extra).toBeGreaterThan(8);
  expect(dropped.passRate).toBeLessThan(dropped.assessment.band.low);
  expect((await runMonitor()).assessment.state).toBe("dropped");

  bot.answer = () => "OK";
  expect((await runMonitor()).assessment).toMatchObject({ state: "steady", broken: [] });
});

test("with the defaults, one failed trial sends nothing, one broken case is a notice, and five page once and resolve once", async () => {
  const cases = Array.from({ length: 24 }, (_, index) => ({
    id: `c${index}`,
    ask: `c${index}`,
    expect: { contains: ["OK"] },
  }));
  const bot = await startBot();
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { s: { cases } },
  });
  const runAndListFiring = async (isFailing) => {
    bot.answer = ({ message }) => (isFailing(message) ? "No idea" : "OK");
    await monitor.run({ suite: "s", monitor: true });
    return (await monitor.api("/api/alerts")).items.filter((alert) => !alert.resolvedAt);
  };
  const [failsNone, failsOne, failsFive] = [0, 1, 5].map((size) => (id) => Number(id.slice(1)) < size);
  for (let run = 0; run < 4; run += 1) expect(await runAndListFiring(failsNone)).toEqual([]);

  const misses = new Set(["c7"]);
  expect(await runAndListFiring((id) => misses.delete(id))).toEqual([]);

  const notice = [{ kind: "case-regressed", onCall: false, cases: ["c0"] }];
  for (const isFailing of [failsOne, failsOne, failsNone])
    expect(await runAndListFiring(isFailing)).toMatchObject(notice);
  expect(await runAndListFiring(failsNone)).toEqual([]);

  const page = await runAndListFiring(failsFive);
  expect(page).toMatchObject([{ kind: "pass-rate-drop", onCall: true, cases: ["c0", "c1", "c2", "c3", "c4"] }]);
  for (const isFailing of [failsFive, failsNone])
    expect(await runAndListFiring(isFailing)).toMatchObject([{ id: page[0].id }]);
  for (const isFailing of [failsNone, failsNone]) expect(await runAndListFiring(isFailing)).toEqual([]);
});
