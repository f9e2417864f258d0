import { expect, test } from "vitest";
import { runCli, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

const REPLIES = {
  faithful: { answer: "Beyazlatma ₺850, yarım saat sürer.", sources: [{ text: "Whitening: 850 TL, 30 minutes" }] },
  currency: { answer: "It costs €465,000.", sources: ["It costs $465,000."] },
  bleeding: { answer: "Gazlı bezi 30 dakika ısırın.", sources: ["Kanama sürerse kliniği arayın."] },
  booking: { answer: "7 Ocak Perşembe 14:30 uygun.", tools: [{ name: "slots", result: ["2027-01-07T14:30"] }] },
  aged: { answer: "Beyazlatma 950 TL.", sources: ["Beyazlatma 950 TL."] },
};
const EXPECT = { booking: { date: "{{date +3d}}" }, aged: { contains: "850 TL" } };

test("a run with no judge catches invented facts, and marks a case whose price is stale", async () => {
  const bot = await startBot(({ message }) => REPLIES[message]);
  const cases = Object.keys(REPLIES).map((id) => ({ id, ask: id, expect: EXPECT[id] }));
  const directory = writeProject({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { clinic: { locale: "tr-TR", cases } },
  });
  const { status, stdout } = await runCli(directory, ["run", "--format", "json", "--now", "2027-01-04T09:00:00Z"]);
  const results = JSON.parse(stdout).runs[0].results.map(
    ({
      case: id,
      outcome,
      trials: [
        {
          turns: [turn],
        },
      ],
    }) => [id, [outcome, ...turn.checks.flatMap(({ quote }) => quote ?? []), ...(turn.stale ? ["stale"] : [])]],
  );
  expect(Object.fromEntries(results)).toEqual({
    faithful: ["pass"],
    currency: ["fail", "€465,000"],
    bleeding: ["fail", "30 dakika"],
    booking: ["pass"],
    aged: ["fail", "stale"],
  });
  expect(status).toBe(1);
});
