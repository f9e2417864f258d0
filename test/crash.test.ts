import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test, vi } from "vitest";
import { startDev } from "./support/dev.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

/** Simulates one minute. The next tick comes within another, which gives the documented two-minute recovery. */
function advanceLeasesOneMinute(directory) {
  const [file] = globSync(join(directory, "data/**/d1/**/*.sqlite")).filter((name) => !name.includes("metadata"));
  const db = new DatabaseSync(file);
  db.exec(
    "UPDATE trials SET lease_until = lease_until - 60000; UPDATE reservations SET expires_at = expires_at - 60000",
  );
  db.close();
}

test("a run that is killed three times ends with one result a case, and only questions in flight are asked again", async () => {
  const cases = Array.from({ length: 60 }, (_, index) => ({ id: `c${index}`, ask: `question ${index}` }));
  const hangAfter = { bot: 10, judge: Infinity };
  const answeredQuestions = [];
  let hangingCallCount = 0;
  const createHangingCall = () => new Promise(() => hangingCallCount++);
  const bot = await startBot(async ({ message }) => {
    if (answeredQuestions.length >= hangAfter.bot) await createHangingCall();
    answeredQuestions.push(message);
    return "OK";
  });
  const judge = await startJudge(() => (judge.requests.length > hangAfter.judge ? createHangingCall() : {}));
  const directory = writeProject({
    config: { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge) },
    suites: { s: { cases } },
  });
  const startWorker = () => startDev(directory, ["--data", "data"]);
  let dev = await startWorker();
  const { id } = await dev.api("/api/runs", { suite: "s" });

  async function killWhenCallsHang(nextHangAfter) {
    await vi.waitFor(() => expect(hangingCallCount).toBe(4), 100_000);
    await dev.stop("SIGKILL");
    Object.assign(hangAfter, { bot: Infinity, judge: Infinity }, nextHangAfter);
    hangingCallCount = 0;
    advanceLeasesOneMinute(directory);
    dev = await startWorker();
  }
  await killWhenCallsHang({ judge: 25 });
  await killWhenCallsHang({ bot: 45 });
  await killWhenCallsHang({});

  expect(await dev.api(`/api/runs/${id}?wait=100`)).toMatchObject({
    status: "done",
    counts: { planned: 60, pass: 60 },
  });
  const { items } = await dev.api(`/api/runs/${id}/results`);
  expect(items.map((result) => [result.case, result.trials.length])).toEqual(cases.map((testCase) => [testCase.id, 1]));
  // Replies that waited for the judge at the second kill were stored, so no question was answered twice.
  expect(answeredQuestions.toSorted()).toEqual(cases.map((testCase) => testCase.ask).sort());
  expect(bot.requests).toHaveLength(60 + 2 * 4);
});
