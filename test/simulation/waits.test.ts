// A wait longer than a slice is stored in D1 and resumed by a delayed message, so that it blocks no consumer.
import { expect, test } from "vitest";
import { startRejudging } from "../../src/app/review/start-judging.ts";
import { startRun } from "../../src/app/start-run.ts";
import { CALL_USD, createCompletion, createRateLimitResponse, respondAllYes } from "./judge.ts";
import { createBotResponse, startSimulation } from "./single-suite.ts";

const SLICE_MS = 15_000;
const TIMEOUT_MS = 30_000;
const listOutcomes = (db) => db.rows("SELECT outcome FROM trials").map((row) => row.outcome);

/** Returns 429 for 50 s after the first call, and counts those responses in `rejectedCount`. */
function createQuota(handleAllowed) {
  const state = { opensAt: undefined, rejectedCount: 0 };
  const handleRequest = (request) => {
    state.opensAt ??= Date.now() + 50_000;
    if (Date.now() >= state.opensAt) return handleAllowed(request);
    state.rejectedCount += 1;
    return createRateLimitResponse(Math.ceil((state.opensAt - Date.now()) / 1000));
  };
  return { state, handleRequest };
}

test("a judge's per-minute quota delays the trials without blocking a consumer, and the bot is asked once", async () => {
  let callCount = 0;
  const { state, handleRequest } = createQuota(({ body }) => respondAllYes(body));
  const handleBotRequest = () => ++callCount && createBotResponse();
  const { cloud, db, advanceClock } = await startSimulation({ cases: 12, bot: handleBotRequest, judge: handleRequest });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await advanceClock(56_000);
  expect(listOutcomes(db)).toEqual(Array(12).fill("pass"));
  expect([callCount, state.rejectedCount]).toEqual([12, 4]);
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS);
});

test("a bot's per-minute quota delays the trials too, and is no target error", async () => {
  const { state, handleRequest } = createQuota(() => createBotResponse());
  const { cloud, db, advanceClock } = await startSimulation({ cases: 20, bot: handleRequest });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await advanceClock(56_000);
  expect(listOutcomes(db)).toEqual(Array(20).fill("pass"));
  expect(state.rejectedCount).toBe(4);
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS);
});

test("a judge that always returns 429 is retried once for each turn, and the run ends", async () => {
  let calls = 0;
  const { cloud, db, runTicks } = await startSimulation({ judge: () => ++calls && createRateLimitResponse(50) });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(3);
  expect([calls, db.rows("SELECT error_kind FROM trials")]).toEqual([2, [{ error_kind: "judge" }]]);
});

test("a slow judge's retries continue in later slices, which keep the retry state", async () => {
  const answers = [
    () => new Response("", { status: 503 }),
    () => createCompletion("", "length"),
    () => createCompletion("{"),
  ];
  const outputLimits = [];
  async function handleJudgeRequest({ body, waitMs }) {
    outputLimits.push(JSON.parse(body).max_tokens);
    await waitMs(25_000);
    return (answers.shift() ?? respondAllYes)(body);
  }
  const { cloud, db, runTicks } = await startSimulation({ judge: handleJudgeRequest });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(3);
  expect(outputLimits).toEqual([1000, 1000, 4000, 4000]);
  const [{ outcome, cost_usd }] = db.rows("SELECT outcome, cost_usd FROM trials");
  expect([outcome, cost_usd]).toEqual(["pass", expect.closeTo(3 * CALL_USD, 9)]);
  expect(JSON.parse(db.rows("SELECT body FROM turns")[0].body).judgement.retries).toHaveLength(3);
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS + TIMEOUT_MS);
});

test("judging a stored run again waits for a quota without blocking a consumer", async () => {
  let handleJudgeRequest = ({ body }) => respondAllYes(body);
  const { cloud, db, advanceClock } = await startSimulation({
    cases: 8,
    judge: (request) => handleJudgeRequest(request),
  });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await advanceClock(5000);
  handleJudgeRequest = createQuota(handleJudgeRequest).handleRequest;
  cloud.runInvocation((app) => startRejudging(app, db.rows("SELECT id FROM runs")[0].id));
  await advanceClock(56_000);
  expect(JSON.parse(db.rows("SELECT report FROM judgings")[0].report).after).toEqual({ pass: 8, fail: 0, error: 0 });
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS);
});

test("a rate limit is kept across slices, and a question that waited is counted once", async () => {
  const times = [];
  const handleBotRequest = () => times.push(Date.now()) && createBotResponse(`Reply ${times.length}`);
  const cases = ["a", "b", "c", "d"].map((id) => ({ id, turns: [{ ask: "one" }, { ask: "two" }, { ask: "three" }] }));
  const { cloud, db, runTicks } = await startSimulation({
    target: { rateLimit: "7/m", maxCallsPerDay: 12 },
    cases,
    bot: handleBotRequest,
  });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(2);
  expect(listOutcomes(db)).toEqual(Array(4).fill("pass"));
  expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThan(8400);
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS + 1000);
});

test("a slow login and a long replay continue in later slices, with no request sent twice", async () => {
  const calls = [];
  async function handleBotRequest({ url, body, headers, waitMs }) {
    const { message, session } = JSON.parse(body ?? "{}");
    calls.push([message ?? url.pathname, session, headers.authorization]);
    await waitMs(25_000);
    return Response.json({ answer: `re ${message}`, token: "t0k3n-of-the-login", cost: 0.01 });
  }
  const target = {
    setup: [{ path: "/login", headers: { authorization: "none" }, save: { token: "$.token" } }, { path: "/open" }],
    headers: { authorization: "Bearer {{token}}" },
    body: { message: "{{message}}", session: "{{session}}" },
    reply: { text: "$.answer", costUsd: "$.cost" },
  };
  const history = ["a", "b", "c"].flatMap((user) => [{ user }, { assistant: "scripted" }]);
  const { cloud, db, runTicks } = await startSimulation({
    target,
    cases: [{ id: "long", history, ask: "last" }],
    bot: handleBotRequest,
  });
  cloud.runInvocation((app) => startRun(app, { suite: "s" }));
  await runTicks(4);
  const session = calls[2][1];
  expect(calls.slice(0, 2).map(([path]) => path)).toEqual(["/login", "/open"]);
  expect(calls.slice(2)).toEqual(["a", "b", "c", "last"].map((ask) => [ask, session, "Bearer t0k3n-of-the-login"]));
  const turn = JSON.parse(db.rows("SELECT body FROM turns")[0].body);
  expect(turn.history.map(({ content }) => content)).toEqual(["a", "re a", "b", "re b", "c", "re c"]);
  expect(turn.reply.usage.costUsd).toBeCloseTo(0.04);
  expect(cloud.peak.wallMs).toBeLessThan(SLICE_MS + TIMEOUT_MS);
});
