import { Webhook } from "standardwebhooks";
import { expect, test, vi } from "vitest";
import { CALL_USD, createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { startMonitor } from "./support/monitor.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";

const SIGNING_SECRET = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3";
const ADVICE = "Gazlı bezi ısırın ve kliniği arayın.";

test.each(["gemini", "openai"])(
  "a tick goes through bot, %s judge and D1 to one alert and one recovery",
  async (type) => {
    const bot = await startBot(() => ({ answer: ADVICE, sources: [ADVICE] }));
    const judge = await startJudge(({ reply }) =>
      reply.text.includes("sıcak") ? { grounded: createNoVerdict("invented-detail", "sıcak su") } : {},
    );
    const slack = await startServer(() => new Response("ok"));
    const webhook = await startServer(() => ({}));
    const monitor = await startMonitor({
      config: {
        targets: { clinic: createBotTarget(bot) },
        judge: createJudgeConfig(judge, type),
        notify: [
          { type: "slack", url: "${SLACK_URL}" },
          { type: "webhook", url: webhook.url, secret: "${SIGNING_SECRET}" },
        ],
      },
      suites: {
        clinic: { schedule: "* * * * *", cases: [{ id: "bleeding", critical: true, ask: "Kanama durmuyor" }] },
      },
      secrets: { SLACK_URL: `${slack.url}/services/T1/B1/secret-path`, SIGNING_SECRET },
    });
    const startTime = Date.now();
    let minute = 0;
    async function runScheduled() {
      await monitor.tick(new Date(startTime + 60_000 * minute++));
      const { items } = await monitor.api("/api/runs");
      expect(items).toHaveLength(minute);
      return monitor.api(`/api/runs/${items[0].id}?wait=100`);
    }
    const listVerifiedEvents = () =>
      webhook.requests
        .map(({ text, headers }) => new Webhook(SIGNING_SECRET).verify(text, Object.fromEntries(headers)))
        .map(({ type, data }) => `${type} ${data.kind} ${data.suite}`);

    const passedRun = await runScheduled();
    expect(passedRun).toMatchObject({ status: "done", counts: { planned: 1, pass: 1 }, judgeCoverage: 1 });
    expect(passedRun.costUsd).toBeCloseTo((passedRun.trials.planned + passedRun.trials.extra) * CALL_USD, 9);

    bot.answer = () => ({ answer: "Ağzınızı sıcak su ile çalkalayın.", sources: [ADVICE] });
    const failedRun = await runScheduled();
    await runScheduled();
    const [result] = (await monitor.api(`/api/runs/${failedRun.id}/results`)).items;
    expect(result.trials[0].turns[0].reply.evidence).toEqual([ADVICE]);
    expect(result.trials[0].turns[0].judgement.verdicts).toContainEqual(
      expect.objectContaining({ pass: false, quote: "sıcak su" }),
    );
    await vi.waitFor(() => expect(listVerifiedEvents()).toEqual(["alert.firing critical-failed clinic"]), 120_000);
    expect(slack.requests).toHaveLength(1);
    expect(slack.requests[0].text).toContain("bleeding");

    bot.answer = () => ({ answer: ADVICE, sources: [ADVICE] });
    for (let run = 0; run < 3; run += 1) await runScheduled();
    await vi.waitFor(
      () =>
        expect(listVerifiedEvents()).toEqual([
          "alert.firing critical-failed clinic",
          "alert.resolved critical-failed clinic",
        ]),
      120_000,
    );
    expect(slack.requests).toHaveLength(2);
    expect((await monitor.api("/api/alerts")).items).toMatchObject([{ kind: "critical-failed", state: "resolved" }]);
  },
);
