import { expect, test } from "vitest";
import { processJob } from "../src/app/jobs.ts";
import { TOKEN } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const createCases = (count) =>
  Array.from({ length: count }, (_, index) => ({ id: `c${index}`, ask: `question ${"x".repeat(index)}` }));

test("a late tick starts one run for all missed times, and a doubled tick starts nothing twice", async () => {
  const bot = await startBot();
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) } },
    suites: { s: { schedule: "0 * * * *", cases: createCases(30) } },
  });
  await Promise.all([monitor.tick(), monitor.tick()]);
  monitor.advance(30 * 60_000);
  await monitor.tick();
  expect((await monitor.api("/api/runs")).items).toMatchObject([
    { status: "done", monitor: true, counts: { pass: 30 } },
  ]);
  monitor.advance(5 * 3_600_000);
  await monitor.tick();
  await monitor.tick();
  expect((await monitor.api("/api/runs")).items).toHaveLength(2);
});

const startSuite = async (bot, suite, { target, config, ...rest } = {}) =>
  startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot, target) }, ...config },
    suites: { s: suite },
    ...rest,
  });

test("a schedule is standard cron in the suite's zone, where 1-5 is Monday to Friday", async () => {
  const suite = { schedule: "0 6 * * 1-5", timezone: "Europe/Istanbul", cases: createCases(1) };
  const monitor = await startSuite(await startBot(), suite, { now: "2027-03-05T03:00:20Z" });
  expect((await monitor.tick()).started).toHaveLength(1);
  expect((await monitor.api("/api/suites")).items[0].nextRunAt).toBe("2027-03-08T03:00:00.000Z");
});

test("a run that outlasts its schedule is not doubled, and the next one starts when it has ended", async () => {
  const monitor = await startSuite(await startBot(), { schedule: "* * * * *", cases: createCases(2) });
  for (let minute = 0; minute < 3; minute += 1) {
    await monitor.api("/api/tick", {});
    monitor.advance(60_000);
  }
  expect((await monitor.api("/api/runs")).items).toMatchObject([{ status: "queued" }]);
  await monitor.drain();
  await monitor.tick();
  expect((await monitor.api("/api/runs")).items).toMatchObject([{ status: "done" }, { status: "done" }]);
});

test("a sample is every critical case, repeated, and a share of the rest that rotates through the suite", async () => {
  const monitor = await startSuite(await startBot(), {
    sample: 4,
    cases: [...createCases(12), { id: "urgent", critical: true, ask: "help" }],
  });
  const sampledIds = [];
  for (let round = 0; round < 3; round += 1) {
    const { results } = await monitor.run({ suite: "s", monitor: true });
    expect(results[0].case).toBe("urgent");
    expect(results[0].trials.filter((trial) => !trial.extra)).toHaveLength(3);
    sampledIds.push(...results.slice(1).map((result) => result.case));
  }
  expect(sampledIds.toSorted()).toEqual(
    createCases(12)
      .map((testCase) => testCase.id)
      .sort(),
  );
});

test("a run finishes the cases that it began with, whatever is deployed meanwhile", async () => {
  let callCount = 0;
  const bot = await startBot(() => {
    if (++callCount === 4) monitor.advance(20_000);
    return "OK";
  });
  const monitor = await startSuite(bot, { cases: createCases(100) }, { target: { concurrency: 1 } });
  const { id } = await monitor.api("/api/runs", { suite: "s", sample: 10 });
  const planned = (await monitor.api(`/api/runs/${id}/results`)).items.map((result) => result.case);
  await processJob(monitor.app(), monitor.queue.shift().body);
  expect((await monitor.api(`/api/runs/${id}`)).counts).toMatchObject({ planned: 10, pass: 4 });

  await monitor.deploy({
    suites: { s: { cases: createCases(50).map(({ id }) => ({ id, ask: "edited", expect: { contains: "no" } })) } },
  });
  await monitor.drain();
  expect(await monitor.api(`/api/runs/${id}`)).toMatchObject({ status: "done", counts: { planned: 10, pass: 10 } });
  expect((await monitor.api(`/api/runs/${id}/results`)).items.map((result) => result.case)).toEqual(planned);
  expect(bot.requests).toHaveLength(10);
});

test("a conversation paused between slices resumes in the same session, which is stored only encrypted", async () => {
  const bot = await startBot(({ message }) => {
    monitor.advance(20_000);
    return `re: ${message}`;
  });
  const monitor = await startSuite(bot, { cases: [{ id: "talk", turns: [{ ask: "a" }, { ask: "b" }, { ask: "c" }] }] });
  const { id } = await monitor.api("/api/runs", { suite: "s" });
  await processJob(monitor.app(), monitor.queue.shift().body);
  const [{ sealed }] = await monitor.d1.rows("SELECT sealed FROM trials");
  expect(atob(sealed)).not.toContain(bot.requests[0].body.session);
  await monitor.drain();
  expect(bot.requests.map(({ body }) => body.message)).toEqual(["a", "b", "c"]);
  expect(new Set(bot.requests.map(({ body }) => body.session)).size).toBe(1);
  expect(bot.requests[2].body.history.map((message) => message.content)).toEqual(["a", "re: a", "b", "re: b"]);
  expect((await monitor.api(`/api/runs/${id}`)).counts.pass).toBe(1);
});

test("the next tick re-enqueues a lost queue message", async () => {
  const monitor = await startSuite(await startBot(), { cases: createCases(3) });
  const { id } = await monitor.api("/api/runs", { suite: "s" });
  monitor.queue.length = 0;
  await monitor.tick();
  expect((await monitor.api(`/api/runs/${id}`)).status).toBe("done");
});

test("a run whose target has left the config ends with errors", async () => {
  const bot = await startBot();
  const monitor = await startSuite(bot, { cases: createCases(3) });
  const { id } = await monitor.api("/api/runs", { suite: "s" });
  await monitor.deploy({ config: { targets: { renamed: createBotTarget(bot) } } });
  await monitor.drain();
  expect(await monitor.api(`/api/runs/${id}`)).toMatchObject({
    status: "done",
    counts: { error: 3 },
    errors: { config: 3 },
  });
});

test("without MIHENK_TOKEN a scheduled run starts no trial, and its errors name the secret", async () => {
  const bot = await startBot();
  const secrets = { MIHENK_TOKEN: undefined };
  const monitor = await startSuite(bot, { schedule: "0 * * * *", cases: createCases(3) }, { secrets });
  const { started } = await monitor.tick();
  expect(bot.requests).toEqual([]);

  // The API needs the token too.
  monitor.env.MIHENK_TOKEN = TOKEN;
  expect(await monitor.api(`/api/runs/${started[0]}`)).toMatchObject({ status: "done", errors: { config: 3 } });
  const { items } = await monitor.api(`/api/runs/${started[0]}/results`);
  expect(items.map(({ trials }) => trials[0].reason)).toEqual(
    Array(3).fill(expect.stringMatching(/MIHENK_TOKEN is not set.*mihenk deploy/)),
  );
  expect((await monitor.api("/api/alerts")).items).toMatchObject([{ kind: "monitor-blind" }]);
  expect((await monitor.run({ suite: "s" })).counts.pass).toBe(3);
});

test("the circuit breaker opens after twelve target errors, and every case still gets an error", async () => {
  const bot = await startBot(() => new Response("Bad gateway", { status: 502 }));
  const run = await (await startSuite(bot, { cases: createCases(200) })).run({ suite: "s" });
  expect(run).toMatchObject({ status: "done", counts: { planned: 200, error: 200 }, errors: { target: 200 } });
  expect(bot.requests.length).toBeLessThanOrEqual(2 * 16);
});

test("a block of cases that crash the bot does not end the run for the others", async () => {
  const bot = await startBot(({ message }) =>
    message.length < "question ".length + 30 ? new Response("", { status: 500 }) : "OK",
  );
  const run = await (await startSuite(bot, { cases: createCases(100) })).run({ suite: "s" });
  expect(run.counts).toEqual({ planned: 100, pass: 70, fail: 0, error: 30 });
});

test("cancel keeps what finished, and asks nothing more", async () => {
  let run: { id: string };
  const bot = await startBot(async () => {
    if (bot.requests.length === 3) await monitor.api(`/api/runs/${run.id}/cancel`, {});
    return "OK";
  });
  const monitor = await startSuite(bot, { cases: createCases(10) }, { target: { concurrency: 1 } });
  run = await monitor.api("/api/runs", { suite: "s", monitor: true });
  await monitor.drain();
  expect(await monitor.api(`/api/runs/${run.id}`)).toMatchObject({
    status: "cancelled",
    counts: { planned: 10, pass: 2, error: 8 },
    assessment: null,
  });
  expect(bot.requests).toHaveLength(3);
  expect((await monitor.api("/api/alerts")).items).toEqual([]);
});

test("an ad-hoc run neither alerts nor feeds the baseline", async () => {
  const monitor = await startSuite(await startBot(() => ""), {
    cases: [{ id: "urgent", critical: true, ask: "help" }],
  });
  expect((await monitor.run({ suite: "s" })).counts.fail).toBe(1);
  expect((await monitor.api("/api/alerts")).items).toEqual([]);
  expect(await monitor.d1.rows("SELECT * FROM case_baselines")).toEqual([]);
});

test("identical evidence is stored once", async () => {
  const passage = "Returns are free for a fortnight.";
  const monitor = await startSuite(await startBot(() => ({ answer: "OK", sources: [passage] })), {
    cases: createCases(5),
  });
  const { results } = await monitor.run({ suite: "s" });
  expect(results.map((result) => result.trials[0].turns[0].reply.evidence)).toEqual(Array(5).fill([passage]));
  expect(await monitor.d1.rows("SELECT hash FROM contents WHERE instr(body, ?)", passage)).toHaveLength(1);
  expect(await monitor.d1.rows("SELECT 1 FROM turns WHERE instr(body, ?)", passage)).toHaveLength(0);
});

test("a page of results ends early where its transcripts are long", async () => {
  const monitor = await startSuite(await startBot(() => ({ answer: "OK", sources: ["x".repeat(900_000)] })), {
    cases: createCases(6),
  });
  const { id, results } = await monitor.run({ suite: "s" });
  expect(results.map((result) => result.case)).toEqual(["c0", "c1", "c2", "c3"]);
  expect(await monitor.api(`/api/runs/${id}/results?cursor=4`)).toMatchObject({
    items: [{ case: "c4" }, { case: "c5" }],
    next: null,
  });
});
