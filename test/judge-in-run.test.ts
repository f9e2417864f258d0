// The judge through each real SDK, over HTTP.
import { describe, expect, test } from "vitest";
import { createErrorResponse, createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

describe("in a run", () => {
  async function runJudgedCases({ answer, decide, cases, judge = {}, target = {} }) {
    const [bot, server] = [await startBot(answer), await startJudge(decide)];
    const config = {
      targets: { bot: createBotTarget(bot, { concurrency: 10, ...target }) },
      judge: createJudgeConfig(server, "gemini", judge),
    };
    const result = await runCli(writeProject({ config, suites: { s: { cases } } }), ["run", "--format", "json"]);
    return { ...result, bot, server, run: result.stdout && JSON.parse(result.stdout).runs[0] };
  }
  const createCases = (...asks) => asks.map((ask, index) => ({ id: `c${index}`, ask }));

  test("judge errors stay in the denominator", async () => {
    const result = await runJudgedCases({
      cases: createCases(...Array(5).fill("good"), ...Array(5).fill("bad")),
      decide: (record) => (record.userMessage === "bad" ? "Not a verdict." : {}),
    });
    expect(result.run).toMatchObject({ counts: { pass: 5, fail: 0, error: 5 }, passRate: 0.5, judgeCoverage: 0.5 });
    expect(result.status).toBe(3);
  });

  test("in an outage a rule failure still counts, and the bot is not asked again", async () => {
    const cases = [...createCases("one"), { id: "rule", ask: "two", expect: { contains: ["missing"] } }];
    const result = await runJudgedCases({ cases, decide: () => createErrorResponse(503, {}) });
    expect(result.run).toMatchObject({ counts: { pass: 0, fail: 1, error: 1 }, errors: { judge: 1 } });
    expect(result.bot.requests).toHaveLength(2);
  });

  test("an invention in turn 3 fails at turn 3, judged on that turn's evidence", async () => {
    const result = await runJudgedCases({
      cases: [{ id: "talk", turns: [{ ask: "hi" }, { ask: "well" }, { ask: "price" }, { ask: "bye" }] }],
      answer: ({ message }) => ({
        answer: message === "price" ? "It is free." : `So, ${message}.`,
        sources: [message],
      }),
      decide: (record) =>
        record.userMessage === "price" ? { grounded: createNoVerdict("invented-detail", "free") } : {},
    });
    expect(result.run.results[0].trials[0].reason).toMatch(/^Turn 3: judge, grounded/);
    expect(result.server.records.at(-1)).toMatchObject({ evidence: ["price"], history: { length: 4 } });
  });

  test.each([
    ["of the target's family", { target: { family: "Google" } }, /mihenk.yaml:\d+.*allowSameFamily/],
    ["with no known price", { judge: { model: "gemini-helium", price: undefined } }, /mihenk.yaml:\d+.*judge.price/],
  ])("a judge %s is refused before any call", async (_, setting, message) => {
    const result = await runJudgedCases({ cases: createCases("one"), ...setting });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message), bot: { requests: [] } });
  });

  test("a listed model needs no price, and allowSameFamily permits a judge of the same family", async () => {
    const result = await runJudgedCases({
      cases: createCases("one"),
      target: { family: "google" },
      judge: { price: undefined, allowSameFamily: true },
    });
    expect(result.run.costUsd).toBeCloseTo((200 * 0.3 + 800 * 0.03 + 940 * 2.5) / 1e6, 10);
  });
});
