import { expect, test } from "vitest";
import { DAY_MS } from "../src/core/time.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

test("old transcripts are pruned, then old trials; rates, labelled trials and what a firing alert points to stay", async () => {
  let day = "first";
  const bot = await startBot(({ message }) => ({
    answer: message === "help" ? "" : "OK",
    sources: [`${day} ${message}`],
  }));
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: {
      quiet: { cases: ["a", "b"].map((id) => ({ id, ask: id })) },
      broken: { cases: [{ id: "urgent", critical: true, ask: "help" }] },
    },
  });
  const old = await monitor.run({ suite: "quiet" });
  const alerted = await monitor.run({ suite: "broken", monitor: true });
  const [labelled, unlabelled] = old.results.map((result) => result.trials[0].id);
  await monitor.api("/api/labels", { trial: labelled, outcome: "pass", author: "on-call" });
  const getEvidence = async (id) => (await monitor.api(`/api/trials/${id}`)).turns.map((turn) => turn.reply.evidence);

  monitor.advance(29 * DAY_MS);
  day = "later";
  const recent = await monitor.run({ suite: "quiet" });
  await monitor.tick();
  expect(await getEvidence(unlabelled)).toEqual([["first b"]]);

  monitor.advance(3 * DAY_MS);
  await monitor.tick();
  expect(await monitor.api(`/api/trials/${unlabelled}`)).toMatchObject({ outcome: "pass", turns: [] });
  expect(await monitor.d1.rows("SELECT 1 FROM contents WHERE instr(body, 'first b')")).toEqual([]);
  expect(await getEvidence(recent.results[1].trials[0].id)).toEqual([["later b"]]);

  monitor.advance(60 * DAY_MS);
  await monitor.tick();
  expect((await monitor.request(`/api/trials/${unlabelled}`)).status).toBe(404);
  expect(await getEvidence(labelled)).toEqual([["first a"]]);
  expect(await getEvidence(alerted.results[0].trials[0].id)).toEqual([["first help"]]);
  expect(await monitor.api(`/api/runs/${old.id}`)).toMatchObject({ passRate: 1, counts: { planned: 2, pass: 2 } });
});

test("a backlog is pruned in bounded steps, over several ticks", async () => {
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(await startBot()) } },
    suites: { s: { cases: [{ id: "a", ask: "a" }] } },
  });
  const { id } = await monitor.run({ suite: "s" });
  await monitor.d1.rows(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 14999)
     INSERT INTO turns (trial_id, position, body) SELECT printf('%s-%05d-000', ?, i), 0, '{}' FROM n`,
    id,
  );
  const countTurns = async () => (await monitor.d1.rows("SELECT count(*) AS count FROM turns"))[0].count;
  monitor.advance(31 * DAY_MS);
  await monitor.tick();
  expect(await countTurns()).toBe(5000);
  await monitor.tick();
  expect(await countTurns()).toBe(0);
});
