import { describe, expect, test } from "vitest";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const ordinaryCases = Array.from({ length: 30 }, (_, index) => ({ id: `c${index}`, ask: "hello" }));
const cases = [...ordinaryCases, { id: "urgent", critical: true, ask: "help" }];

async function createProject(budget, { answer: getReply, target, hasJudge = true } = {}) {
  const bot = await startBot(getReply);
  const judge = await startJudge();
  const config = {
    targets: { bot: createBotTarget(bot, target) },
    judge: hasJudge ? createJudgeConfig(judge) : undefined,
    budget,
  };
  return { bot, judge, files: { config, suites: { s: { cases } } } };
}

const runners = {
  "the Worker": async (files) => (await startSteppedMonitor(files)).run({ suite: "s" }),
  "mihenk run": async (files) =>
    JSON.parse((await runCli(writeProject(files), ["run", "--format", "json"])).stdout).runs[0],
};

describe.each(Object.entries(runners))("%s", (_, run) => {
  test.each(["run", "day", "month"])(
    "stops at the %s cap, keeps finished results and makes the rest errors",
    async (cap) => {
      const { judge, files } = await createProject({ [cap]: 0.04 });
      const { costUsd, counts, results, errors, judgeCoverage } = await run(files);
      expect(costUsd).toBeCloseTo(judge.requests.length * CALL_USD, 9);
      expect(costUsd).toBeLessThanOrEqual(0.04);
      // Only the last reservation's worth, about a cent, is left unused.
      expect(costUsd).toBeGreaterThan(0.025);
      expect(counts).toEqual({ planned: 31, pass: judge.requests.length - 2, fail: 0, error: errors.budget });
      expect(judgeCoverage).toBeCloseTo(judge.requests.length / 33);
      expect(results.findLast((result) => result.outcome === "error").trials[0].reason).toContain(`budget.${cap}`);
    },
  );

  test("spends a tight budget on critical cases, even when the bot answers them last", async () => {
    const getReply = async ({ message }) => {
      if (message === "help") await new Promise((resolve) => setTimeout(resolve, 400));
      return "OK";
    };
    const { results } = await run((await createProject({ run: 0.018 }, { answer: getReply })).files);
    expect(results[0]).toMatchObject({ case: "urgent", outcome: "pass" });
    expect(results.at(-1).outcome).toBe("error");
  });

  test("counts the target's usage, and stops asking when the budget is spent", async () => {
    const reply = { text: "$.answer", inputTokens: "$.usage.in", outputTokens: "$.usage.out" };
    const { bot, files } = await createProject(
      { run: 0.1 },
      {
        answer: () => ({ answer: "OK", usage: { in: 8000, out: 1000 } }),
        target: { reply, price: { input: 1, output: 2 }, concurrency: 1 },
        hasJudge: false,
      },
    );
    const { costUsd, tokens, errors } = await run(files);
    expect(bot.requests).toHaveLength(10);
    expect(costUsd).toBeCloseTo(0.1);
    expect(tokens).toEqual({ input: 80_000, output: 10_000 });
    expect(errors).toEqual({ budget: 23 });
  });

  test("holds maxCallsPerDay", async () => {
    const { bot, files } = await createProject({}, { target: { maxCallsPerDay: 7 }, hasJudge: false });
    expect((await run(files)).errors).toEqual({ budget: 26 });
    expect(bot.requests).toHaveLength(7);
  });
});

test("the day's cap holds across runs and opens again the next day", async () => {
  const monitor = await startSteppedMonitor((await createProject({ day: 0.09 })).files);
  expect((await monitor.run({ suite: "s" })).counts.error).toBe(0);
  expect((await monitor.run({ suite: "s" })).counts.error).toBeGreaterThan(20);
  monitor.advance(86_400_000);
  expect((await monitor.run({ suite: "s" })).counts.error).toBe(0);
});
