// Extreme config values, tested against the limits that only production enforces.
import { expect, test } from "vitest";
import { startRun } from "../../src/app/start-run.ts";
import { createRoutes } from "../../src/http/routes.ts";
import { createClient } from "../support/client.ts";
import { respondAllYes } from "./judge.ts";
import { createBotResponse, startSimulation } from "./single-suite.ts";

test("no invocation exceeds the limits on queries, connections, subrequests, rows and statements", async () => {
  const large = { answer: "ğ".repeat(100_000), sources: ["ü".repeat(250_000)] };
  const { cloud, db, advanceClock, runTicks } = await startSimulation({
    target: { concurrency: 50, reply: { text: "$.answer", evidence: "$.sources[*]" } },
    cases: Array.from({ length: 400 }, (_, index) => ({ id: `c${index}`, ask: index === 0 ? "large" : "small" })),
    async bot({ body, waitMs }) {
      await waitMs(20);
      return Response.json(JSON.parse(body).message === "large" ? large : { answer: "OK", sources: [] });
    },
    judge: ({ body }) => respondAllYes(body),
  });
  const { batch } = db;
  let [maxRowBytes, maxStatementBytes] = [0, 0];
  db.batch = (statements) => {
    for (const { text, values } of statements) {
      maxStatementBytes = Math.max(maxStatementBytes, Buffer.byteLength(text));
      maxRowBytes = Math.max(maxRowBytes, Buffer.byteLength(values.join("")));
    }
    return batch(statements);
  };
  // Only the first consumer starts, so that it reaches the query limit of a slice.
  cloud.runInvocation(async (app) => {
    await startRun({ ...app, enqueue: (jobs) => app.enqueue(jobs.slice(0, 1)) }, { suite: "s", monitor: true });
  });
  await advanceClock(10_000);
  await runTicks(2);

  const [{ id, status }] = db.rows("SELECT id, status FROM runs");
  expect(status).toBe("done");
  const { api } = createClient((path, init) =>
    cloud.runInvocation(async (app) => createRoutes().fetch(new Request(`https://mihenk.test${path}`, init), { app })),
  );
  const [{ items }] = await Promise.all([api(`/api/runs/${id}/results?limit=1`), advanceClock(5000)]);
  expect(items[0].trials[0].turns[0].reply.evidence).toEqual(large.sources);
  expect(cloud.peak.queries).toBeGreaterThan(500);
  expect(cloud.peak.queries).toBeLessThanOrEqual(1000);
  expect(cloud.peak.connections).toBeLessThanOrEqual(6);
  expect(cloud.peak.subrequests).toBeLessThanOrEqual(10_000);
  expect(maxRowBytes).toBeLessThan(2_000_000);
  expect(maxStatementBytes).toBeLessThan(100_000);
});

test("waiting for a slow rate limit blocks no invocation for long, and records every cost", async () => {
  const target = { rateLimit: "36/h", concurrency: 20, reply: { text: "$.answer", costUsd: "$.cost" } };
  const { cloud, db, runTicks } = await startSimulation({ target, cases: 20 });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(36);
  expect(db.rows("SELECT id FROM trials WHERE outcome = 'pass'")).toHaveLength(20);
  expect.soft(cloud.peak.wallMs).toBeLessThan(16_000);
  expect(db.rows("SELECT usd FROM spend WHERE scope LIKE 'month:%'")[0].usd).toBeCloseTo(0.2);
});

test("an expired lease also aborts a call through a service binding", async () => {
  let signal: AbortSignal;
  const fetchBinding = (_url, init) => {
    signal = init.signal;
    return new Promise(() => {});
  };
  const { cloud, db, advanceClock } = await startSimulation({
    target: { service: "BOT", timeout: "5m" },
    bindings: { BOT: { fetch: fetchBinding } },
  });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await advanceClock(5000);
  db.batch = () => {
    throw new Error("D1_ERROR: Network connection lost.");
  };
  await advanceClock(45_000);
  expect(signal.aborted).toBe(true);
});

test("many runs that are ready to end at once stay within an invocation's queries", async () => {
  const { cloud, db, advanceClock, runTicks } = await startSimulation({});
  for (let count = 0; count < 200; count += 1)
    cloud.runInvocation((app) => startRun({ ...app, enqueue: async () => {} }, { suite: "s" }));
  await advanceClock(5000);
  db.rows("UPDATE trials SET outcome = 'pass'");
  await runTicks(6);
  expect(db.rows("SELECT id FROM runs WHERE status = 'done'")).toHaveLength(200);
  expect(cloud.peak.queries).toBeLessThanOrEqual(1000);
});

test("a reply is stored after a D1 outage of 8 s, so that the bot is not asked twice", async () => {
  let callCount = 0;
  const fetchBinding = async () => {
    if (callCount++ === 0) recoversAt = Date.now() + 8000;
    return Response.json({ answer: "Booked." });
  };
  const { cloud, db, runTicks } = await startSimulation({
    target: { service: "BOT" },
    bindings: { BOT: { fetch: fetchBinding } },
  });
  const { batch } = db;
  let recoversAt = 0;
  db.batch = (statements) => {
    if (Date.now() < recoversAt) throw new Error("D1_ERROR: Network connection lost.");
    return batch(statements);
  };
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(3);
  expect([callCount, db.rows("SELECT outcome FROM trials")]).toEqual([1, [{ outcome: "pass" }]]);
});

test("a run whose consumer crashes as it ends still has its failures in the review queue", async () => {
  const { cloud, db, runTicks } = await startSimulation({ bot: () => createBotResponse("") });
  const { batch } = db;
  db.batch = (statements) => {
    if (db.rows("SELECT id FROM runs WHERE finished_at NOT NULL").length > 0) throw new Error("SQLITE_ERROR");
    return batch(statements);
  };
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(1);
  expect(db.rows("SELECT body ->> 'why' AS why FROM review_queue")).toEqual([{ why: "failed-check" }]);
});

test("long transcripts are read a few at a time when a run ends", async () => {
  const { cloud, db, runTicks } = await startSimulation({
    cases: Array.from({ length: 60 }, (_, index) => ({ id: `c${index}`, ask: "hi", expect: { maxChars: 10 } })),
    bot: () => createBotResponse("word ".repeat(60_000)),
  });
  const { batch } = db;
  let maxResultChars = 0;
  db.batch = (statements) => {
    const results = batch(statements);
    maxResultChars = Math.max(maxResultChars, JSON.stringify(results).length);
    return results;
  };
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(1);
  expect(db.rows("SELECT kind FROM review_queue")).toHaveLength(60);
  expect(maxResultChars).toBeLessThan(4_100_000);
});
