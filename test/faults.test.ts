import { expect, test, vi } from "vitest";
import { processJob } from "../src/app/jobs.ts";
import { startFaultyMonitor } from "./support/faulty-monitor.ts";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const cases = Array.from({ length: 12 }, (_, index) => ({ id: `c${index}`, ask: `question ${index}` }));

async function startFaultyProject(faults, { getReply } = {}) {
  const bot = await startBot(getReply ?? (({ message }) => (message === "help" ? "" : "OK")));
  const judge = await startJudge();
  const webhook = await startServer(() => ({}));
  const monitor = await startFaultyMonitor(faults, {
    config: {
      targets: { bot: createBotTarget(bot) },
      judge: createJudgeConfig(judge),
      notify: [{ type: "webhook", url: webhook.url }],
    },
    suites: {
      s: { schedule: "* * * * *", cases: [{ id: "urgent", critical: true, ask: "help" }, ...cases] },
    },
  });
  return { bot, judge, webhook, monitor };
}

test.each([
  ["doubled ticks and queue messages", { copies: 3 }],
  ["late queue messages", { delaySeconds: 1 }],
  ["lost queue messages", { loseFirst: 2 }],
  ["writes that commit and then throw", { throwAfterEvery: 3 }],
])("%s make no double run, call, charge or alert, and lose none", async (_, faults) => {
  const { bot, judge, webhook, monitor } = await startFaultyProject(faults);
  const scheduledTime = new Date();
  const runs = await vi.waitFor(
    async () => {
      await Promise.all([monitor.tick(scheduledTime), monitor.tick(scheduledTime)]);
      const { items } = await monitor.api("/api/runs");
      expect(items[0].status).toBe("done");
      expect(webhook.requests).not.toEqual([]);
      return items;
    },
    { timeout: 150_000, interval: 500 },
  );
  expect(runs).toMatchObject([{ counts: { planned: 13, pass: 12, fail: 1, error: 0 } }]);
  expect(bot.requests).toHaveLength(runs[0].trials.ended);
  expect(bot.maxOpen).toBeLessThanOrEqual(4);
  expect(judge.requests).toHaveLength(bot.requests.filter(({ body }) => body.message !== "help").length);
  expect(runs[0].costUsd).toBeCloseTo(judge.requests.length * CALL_USD, 9);
  expect(webhook.requests.map(({ body }) => `${body.type} ${body.data.kind}`)).toEqual([
    "alert.firing critical-failed",
  ]);
  expect((await monitor.getCounters()).faults).toBeGreaterThan(0);
});

test("a trial that crashes its consumer every time is aborted, and the other trials pass", async () => {
  const getReply = ({ message }) => (message === "question 3" ? "POISON" : "OK");
  const { bot, monitor } = await startFaultyProject({ throwOn: "POISON" }, { getReply });
  const { counts, results } = await monitor.run({ suite: "s" });
  expect(counts).toEqual({ planned: 13, pass: 12, fail: 0, error: 1 });
  expect(results.find((result) => result.case === "c3").trials).toMatchObject([{ errorKind: "internal" }]);
  expect(bot.requests.filter(({ body }) => body.message === "question 3")).toHaveLength(4);
});

test("a consumer that outlives its lease changes nothing", async () => {
  const firstReply = Promise.withResolvers();
  const bot = await startBot(() => (bot.requests.length === 1 ? firstReply.promise : "new"));
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { s: { cases: [{ id: "a", ask: "hi", expect: { contains: "new" } }] } },
  });
  const { id } = await monitor.api("/api/runs", { suite: "s" });
  const staleConsumer = processJob(monitor.app(), monitor.queue.shift().body);
  await vi.waitFor(() => expect(bot.requests).toHaveLength(1), 100_000);
  monitor.advance(60_000);
  await monitor.tick();
  firstReply.resolve("old");
  await staleConsumer;
  const [result] = (await monitor.api(`/api/runs/${id}/results`)).items;
  expect(result).toMatchObject({ outcome: "pass", trials: [{ turns: [{ reply: { text: "new" } }] }] });
});

test.each(["bot", "judge"])("a slow %s delays another suite by at most one slice and one call", async (slowPart) => {
  const advanceClock = () => monitor.advance(10_000);
  const slowBot = await startBot(() => (slowPart === "bot" && advanceClock()) || "slow");
  const quickBot = await startBot();
  const judge = await startJudge(
    ({ reply }) => (slowPart === "judge" && reply.text === "slow" && advanceClock()) || {},
  );
  const conversation = { id: "talk", turns: Array(10).fill({ ask: "go on" }) };
  const monitor = await startSteppedMonitor({
    config: {
      targets: { slow: createBotTarget(slowBot, { concurrency: 1 }), quick: createBotTarget(quickBot) },
      judge: createJudgeConfig(judge),
    },
    suites: { slow: { target: "slow", cases: [conversation, ...cases] }, quick: { target: "quick", cases } },
  });
  const runs = [await monitor.api("/api/runs", { suite: "slow" }), await monitor.api("/api/runs", { suite: "quick" })];
  await monitor.drain();
  const [slowRun, quickRun] = await Promise.all(runs.map(({ id }) => monitor.api(`/api/runs/${id}`)));
  expect(Date.parse(quickRun.finishedAt) - Date.parse(quickRun.createdAt)).toBeLessThanOrEqual(15_000 + 10_000);
  expect([slowRun.counts.pass, slowBot.requests.length]).toEqual([13, 22]);
});

test("a stored reply is not asked again because judging failed", async () => {
  const bot = await startBot();
  const judge = await startJudge(() => (judge.requests.length < 3 ? new Response("", { status: 503 }) : {}));
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge) },
    suites: { s: { cases: cases.slice(0, 1) } },
  });
  expect((await monitor.run({ suite: "s" })).counts.pass).toBe(1);
  expect([bot.requests.length, judge.requests.length]).toEqual([1, 3]);
});
