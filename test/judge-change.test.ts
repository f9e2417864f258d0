import { expect, test } from "vitest";
import { FAILING_VERDICT } from "./support/examples.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

test("a critical case that a changed judge leaves unverified for two runs reaches on-call as blindness", async () => {
  const [bot, judge] = [await startBot(), await startJudge()];
  const others = Array.from({ length: 12 }, (_, index) => ({ id: `ok${index}`, ask: "hello" }));
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge) },
    suites: { s: { cases: [{ id: "vital", critical: true, ask: "help" }, ...others] } },
  });
  await monitor.run({ suite: "s", monitor: true });
  judge.version = "scripted-002";
  judge.decide = ({ userMessage }) => (userMessage === "help" ? FAILING_VERDICT : {});
  await monitor.run({ suite: "s", monitor: true });
  await monitor.run({ suite: "s", monitor: true });
  expect((await monitor.api("/api/alerts")).items).toMatchObject([
    { kind: "monitor-blind", onCall: true, cases: ["vital"] },
    { kind: "judge-changed", onCall: false, cases: ["vital"] },
  ]);
});
