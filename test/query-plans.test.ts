import { expect, test } from "vitest";
import { createRoutes } from "../src/http/routes.ts";
import { startD1Replica } from "./support/d1-replica.ts";
import { FAILING_VERDICT } from "./support/examples.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

/** Tables whose size does not grow with history, with the reason. */
const BOUNDED_TABLES = { reservations: "one row for each call in flight" };

test("no query scans a table, and an idle tick reads no more rows as history grows", async () => {
  const { d1, valuesByText, wrapD1, replayStatements, countRowsRead } = await startD1Replica();
  const bot = await startBot(() => ({ answer: "OK", sources: ["passage"] }));
  const judge = await startJudge();
  const cases = [{ id: "urgent", critical: true, ask: "help" }, ...["a", "b", "c"].map((id) => ({ id, ask: id }))];
  const monitor = await startSteppedMonitor({
    wrapD1,
    config: {
      targets: { bot: createBotTarget(bot, { maxCallsPerDay: 1000 }) },
      judge: createJudgeConfig(judge),
      notify: [{ type: "webhook", url: (await startServer(() => ({}))).url }],
    },
    suites: { s: { schedule: "0 * * * *", cases } },
  });
  async function runHourlyTicks(count) {
    for (let hour = 0; hour < count; hour += 1) {
      await monitor.tick();
      monitor.advance(3_600_000);
    }
  }
  async function measureIdleTick() {
    monitor.advance(-1_800_000);
    await monitor.tick();
    const rowsRead = await countRowsRead(monitor.tick);
    monitor.advance(1_800_000);
    return rowsRead;
  }

  await runHourlyTicks(1);
  bot.answer = () => "";
  await runHourlyTicks(1);
  const run = await monitor.run({ suite: "s" });
  const trial = run.results[1].trials[0].id;
  await monitor.api("/api/labels", { trial, outcome: "fail", cause: "bot", author: "on-call" });
  for (const { method, path } of createRoutes().routes) {
    const id = path.includes("trials") ? trial : run.id;
    if (method === "GET")
      await monitor.request(
        path
          .replace(/:(name|suite)\b/, "s")
          .replace(/:case\b/, "a")
          .replace(":id", id),
      );
  }
  // Canaries and replacements, then control replies and second opinions.
  const recoversAt = monitor.now + 30_000;
  bot.answer = () => (monitor.now < recoversAt ? new Response("", { status: 502 }) : "OK");
  await monitor.run({ suite: "s", monitor: true });
  Object.assign(judge, {
    version: "scripted-002",
    decide: ({ userMessage }) => (userMessage === "a" ? FAILING_VERDICT : {}),
  });
  await monitor.run({ suite: "s", monitor: true });
  judge.decide = () => ({});
  monitor.advance(3_600_000 - (monitor.now % 3_600_000));
  await runHourlyTicks(2);
  const initialRowsRead = await measureIdleTick();
  expect(initialRowsRead).toBeGreaterThan(0);
  await runHourlyTicks(4);
  expect(await measureIdleTick()).toBeLessThanOrEqual(initialRowsRead);
  monitor.advance(100 * 86_400_000);
  await monitor.tick();

  await replayStatements();
  const tables = new Set((await d1.rows("SELECT name FROM sqlite_schema WHERE type = 'table'")).map((row) => row.name));
  // A partial index holds only what is open, firing or pending.
  const partialIndexes = (
    await d1.rows("SELECT name FROM sqlite_schema WHERE type = 'index' AND sql LIKE '%WHERE%'")
  ).map((row) => row.name);
  const scans = [];
  const statements = Array.from(valuesByText, ([text, values]) => ({ text: `EXPLAIN QUERY PLAN ${text}`, values }));
  for (const [statementIndex, { results }] of (await d1.batch(statements)).entries()) {
    const { text } = statements[statementIndex];
    for (const { detail } of results) {
      const [, table] = /^SCAN (\w+)/.exec(detail) ?? [];
      if (tables.has(table) && !BOUNDED_TABLES[table] && !partialIndexes.some((index) => detail.endsWith(index)))
        scans.push(`${detail}: ${text}`);
    }
  }
  expect(statements.length).toBeGreaterThan(60);
  expect(scans).toEqual([]);
});
