// Nothing is wrong with the bot, so nobody is paged.
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { BLEEDING, createCase, createCases } from "../support/alerting.ts";
import {
  createConversation,
  createPriceCase,
  failOn,
  listIds,
  quotePrice,
  rejectAsUngrounded,
  rejectAsVerbose,
  repeatQuestion,
} from "./scripts.ts";
import { respondWith } from "./services.ts";
import { startTimeline, startWithBaseline } from "./timeline.ts";

describe("N1: not concise", () => {
  test.each([
    ["one critical case", { cases: [BLEEDING] }, 168],
    ["a sampled suite", { cases: [BLEEDING, ...createCases(20)], sample: 5 }, 48],
    ["a critical conversation", { cases: [createConversation("booking", { critical: true })] }, 48],
  ])("on a tenth of replies fails trials and sends nothing, for %s", async (_, suite, runCount) => {
    const { bot, judge, random, runMonitor, takeEvents, db } = await startTimeline({ suite, hasJudge: true });
    bot.answer = repeatQuestion;
    judge.decide = (record) => (random() < 0.1 ? rejectAsVerbose(record) : {});
    await runMonitor(runCount);
    expect(takeEvents()).toEqual([]);
    expect(db.rows("SELECT 1 FROM trials WHERE outcome = 'fail'").length).toBeGreaterThan(10);
  });

  test.each([
    ["one critical case", [BLEEDING]],
    ["a whole suite", [BLEEDING, ...createCases(8)]],
  ])("on every reply of %s is a notice, and never a page", async (_, cases) => {
    const { judge, runMonitor, takeEvents } = await startWithBaseline({ suite: { cases }, hasJudge: true });
    judge.decide = rejectAsVerbose;
    await runMonitor(8);
    expect(new Set(takeEvents().map((event) => event.replace(" (updated)", "")))).toEqual(
      new Set(["notice case-failing"]),
    );
  });

  test("is not asked with expect.concise: false", async () => {
    const suite = { defaults: { expect: { concise: false } }, cases: [BLEEDING] };
    const { judge, runMonitor } = await startTimeline({ suite, hasJudge: true });
    judge.decide = rejectAsVerbose;
    expect((await runMonitor()).counts).toMatchObject({ pass: 1, fail: 0 });
    expect(judge.records.filter(({ questions }) => questions.concise)).toEqual([]);
  });
});

describe("N2: a wrong verdict on substance", () => {
  test.each([
    ["one critical case", { cases: [BLEEDING] }, 168],
    ["a sampled suite", { cases: [BLEEDING, ...createCases(20)], sample: 5 }, 48],
  ])("on 3 in 100 replies, half of which repeat, sends nothing for %s", async (_, suite, runCount) => {
    const { bot, judge, random, runMonitor, takeEvents } = await startTimeline({ suite, hasJudge: true });
    const rejected = new Set();
    bot.answer = () => ({ answer: "All fine.", sources: [`Passage ${bot.calls.length}`] });
    judge.decide = (record) => {
      const [passage] = record.evidence;
      if (random() >= (rejected.has(passage) ? 0.5 : 0.03)) return {};
      rejected.add(passage);
      return rejectAsUngrounded(record);
    };
    await runMonitor(runCount);
    expect(rejected.size).toBeGreaterThan(3);
    expect(takeEvents()).toEqual([]);
  });

  test("that the second opinion contradicts fails its trial, and the bot is not asked again", async () => {
    const timeline = await startWithBaseline({ suite: { cases: [BLEEDING] }, hasJudge: true });
    const { bot, judge, runMonitor, takeEvents, listTrials } = timeline;
    const rejected = new Set();
    bot.answer = () => ({ answer: "All fine.", sources: [`Passage ${bot.calls.length}`] });
    judge.decide = (record) =>
      !rejected.has(record.evidence[0]) && rejected.add(record.evidence[0]) ? rejectAsUngrounded(record) : {};
    const trials = await listTrials(await runMonitor(), "bleeding");
    expect(trials).toMatchObject(Array(3).fill({ outcome: "fail", turns: [{ judgement: { secondOpinion: "pass" } }] }));
    expect(takeEvents()).toEqual([]);
  });

  test.each([1, 2])("that repeats for %i of three trials is dismissed by asking again", async (rejectedCount) => {
    const { bot, judge, runMonitor, takeEvents } = await startWithBaseline({
      suite: { cases: [BLEEDING] },
      hasJudge: true,
    });
    const replies = Array(rejectedCount).fill("Quite fine.");
    bot.answer = () => replies.pop() ?? "All fine.";
    judge.decide = (record) => (record.reply.text === "Quite fine." ? rejectAsUngrounded(record) : {});
    expect((await runMonitor()).trials.extra).toBeGreaterThan(0);
    await runMonitor(2);
    expect(takeEvents()).toEqual([]);
  });

  test("does not delay a failed rule, which pages with no extra trial", async () => {
    const { bot, runMonitor, takeEvents } = await startWithBaseline({ suite: { cases: [BLEEDING] }, hasJudge: true });
    const replies = ["Wrong.", "Wrong."];
    bot.answer = () => replies.pop() ?? "All fine.";
    await runMonitor();
    expect(takeEvents()).toEqual(["page critical-failed"]);
  });
});

describe.each([
  ["one critical case", { suite: { cases: [BLEEDING] } }],
  ["one ordinary case", { suite: { cases: createCases(1) } }],
  ["a judged suite", { suite: { cases: [BLEEDING, ...createCases(24)] }, hasJudge: true }],
  ["a sampled suite", { suite: { cases: createCases(30), sample: 5 }, target: { concurrency: 1 } }],
  [
    "conversations with side effects",
    { suite: { cases: ["a", "b", "c"].map((id) => createConversation(id, { critical: true, sideEffects: true })) } },
  ],
])("N3: with %s", (_, settings) => {
  test("a 502 for 150 ms, 3 s, 8 s, 30 s or 55 s as a run starts sends nothing, and every case gets its result", async () => {
    const { bot, runMonitor, takeEvents } = await startWithBaseline({
      ...settings,
      setUp: (timeline) => Object.assign(timeline.bot, { answer: repeatQuestion }),
    });
    for (const durationMs of [150, 3000, 8000, 30_000, 55_000]) {
      const firstCallIndex = bot.calls.length;
      bot.answer = (request) =>
        Date.now() < bot.calls[firstCallIndex].at + durationMs ? respondWith(502) : repeatQuestion(request);
      const run = await runMonitor();
      expect({ durationMs, events: takeEvents(), passRate: run.passRate }).toEqual({
        durationMs,
        events: [],
        passRate: 1,
      });
    }
    await runMonitor(2);
    expect(takeEvents()).toEqual([]);
  });
});

test.each([
  ["502", 200],
  ["a hang", 10 * MINUTE_MS],
])("N3: %s for 30 s in the middle of a run, or in the first run, sends nothing", async (_, latencyMs) => {
  const { bot, runMonitor, takeEvents } = await startTimeline({ suite: { cases: [BLEEDING, ...createCases(24)] } });
  for (const callsBefore of [0, 2, 10, 25, 26, 0]) {
    const firstCallIndex = bot.calls.length + callsBefore;
    const isDown = () => Date.now() < (bot.calls[firstCallIndex]?.at ?? 0) + 30_000;
    bot.answer = () => (isDown() ? respondWith(502) : "All fine.");
    bot.getLatencyMs = () => (isDown() ? latencyMs : 200);
    const run = await runMonitor();
    expect({ callsBefore, events: takeEvents(), passRate: run.passRate }).toEqual({
      callsBefore,
      events: [],
      passRate: 1,
    });
  }
});

test("N4: a healthy, flaky bot that is sampled 5 cases every 10 minutes is not paged for in a day", async () => {
  const timeline = await startTimeline({ suite: { cases: createCases(30), sample: 5, schedule: "*/10 * * * *" } });
  const { bot, random, advanceClock, tick, takeEvents, listItems } = timeline;
  bot.answer = ({ message }) => (random() < (listIds(4).includes(message) ? 0.3 : 0.02) ? "Wrong." : "All fine.");
  const startsAt = Date.now();
  for (let index = 1; index <= 144; index += 1) {
    await tick();
    await advanceClock(startsAt + index * 10 * MINUTE_MS - Date.now());
  }
  expect(takeEvents().filter((event) => event.startsWith("page"))).toEqual([]);
  const runs = await listItems("/api/runs?limit=100");
  // On the first day the history is short, and extra calls range from 5% to 60% by seed. bench/pager.ts has the month's.
  expect(runs.reduce((total, run) => total + run.trials.extra, 0)).toBeLessThan(0.75 * 5 * runs.length);
});

describe("N5: raised prices", () => {
  const OLD_PRICE = 749;
  const startPriced = ({ caseCount = 24, criticalIds = [], sample, hasJudge }) =>
    startWithBaseline({
      suite: {
        sample,
        cases: listIds(caseCount).map((id) => createPriceCase(id, OLD_PRICE, { critical: criticalIds.includes(id) })),
      },
      hasJudge,
      runCount: 10,
      setUp: ({ bot }) => Object.assign(bot, { answer: quotePrice(() => OLD_PRICE) }),
    });
  const raisePrices = (ids) => quotePrice((id) => (ids.includes(id) ? 799 : OLD_PRICE));

  test.each([
    ["rules only", {}],
    ["a judge", { hasJudge: true }],
    ["a sample", { caseCount: 30, sample: 8 }],
  ])("of six cases are one notice with both values, with %s", async (_, settings) => {
    const { bot, runMonitor, takeEvents, listFiring, getLastSlackText, acceptBaseline } = await startPriced(settings);
    bot.answer = raisePrices(listIds(6));
    await runMonitor(6);
    expect(takeEvents()).toEqual(["notice case-stale"]);
    expect((await listFiring())[0].cases.toSorted()).toEqual(listIds(6));
    expect(getLastSlackText()).toMatch(/749 TL.*799 TL/);
    await acceptBaseline();
    await runMonitor(16);
    expect(takeEvents()).toEqual(["resolved case-stale"]);
  });

  test("resolve once the cases are updated, and those cases can alert again", async () => {
    const { bot, runMonitor, takeEvents, deploy } = await startPriced({});
    const raised = listIds(6);
    bot.answer = raisePrices(raised);
    await runMonitor(2);
    await deploy({
      suite: { cases: listIds(24).map((id) => createPriceCase(id, raised.includes(id) ? 799 : OLD_PRICE)) },
    });
    await runMonitor(3);
    expect(takeEvents()).toEqual(["notice case-stale", "resolved case-stale"]);
    const { answer } = bot;
    bot.answer = (request) => (raised.includes(request.message) ? "I do not know." : answer(request));
    await runMonitor(2);
    expect(takeEvents()).toEqual(["page pass-rate-drop"]);
  });

  test("page for a critical case", async () => {
    const { bot, runMonitor, takeEvents } = await startPriced({ criticalIds: ["case-0"] });
    bot.answer = raisePrices(listIds(6));
    await runMonitor(3);
    expect(takeEvents()).toEqual(["page critical-failed", "notice case-stale"]);
  });

  test.each([undefined, 8])("page for over a third of the suite, with sample %s", async (sample) => {
    const { bot, runMonitor, takeEvents } = await startPriced({ sample });
    bot.answer = raisePrices(listIds(10));
    await runMonitor(2);
    expect(takeEvents()).toEqual(["page case-stale"]);
  });

  test("are a drop where the passages still hold the old price", async () => {
    const { bot, runMonitor, takeEvents } = await startPriced({});
    const answer = raisePrices(listIds(6));
    bot.answer = (request) => ({ ...answer(request), sources: ["The treatment costs 749 TL."] });
    await runMonitor();
    expect(takeEvents()).toEqual(["page pass-rate-drop"]);
  });
});

describe("N6: one judge outage and four suites", () => {
  const SUITE_NAMES = ["clinic", "shop", "salon", "garage"];

  async function startSuites(cases) {
    const suites = Object.fromEntries(SUITE_NAMES.map((name) => [name, { cases, schedule: "0 * * * *" }]));
    const timeline = await startTimeline({ suites, hasJudge: true });
    /** All four suites run at once. */
    async function runHourlyTicks(hourCount) {
      for (let hour = 0; hour < hourCount; hour += 1) {
        await timeline.advanceClock(60 * MINUTE_MS);
        await timeline.tick();
      }
    }
    await runHourlyTicks(3);
    return { ...timeline, runHourlyTicks };
  }

  test.each([503, 403])("with status %i are one alert, which pages once and resolves once", async (status) => {
    const { judge, runHourlyTicks, takeEvents, listItems } = await startSuites([BLEEDING, ...createCases(4)]);
    judge.decide = () => respondWith(status);
    await runHourlyTicks(1);
    expect(takeEvents()).toEqual(["notice monitor-blind"]);
    await runHourlyTicks(3);
    expect(takeEvents()).toEqual(["page monitor-blind (updated)"]);
    judge.decide = () => ({});
    await runHourlyTicks(3);
    expect(takeEvents()).toEqual(["resolved monitor-blind"]);
    expect(await listItems("/api/alerts")).toMatchObject([{ suite: null }]);
  });

  test("with no critical case are one notice, and a failed rule still alerts", async () => {
    const { bot, judge, runHourlyTicks, takeEvents, runMonitor } = await startSuites([
      ...createCases(7),
      createCase("hours"),
    ]);
    judge.decide = () => respondWith(503);
    await runHourlyTicks(3);
    expect(takeEvents()).toEqual(["notice monitor-blind"]);
    bot.answer = failOn(listIds(4));
    await runMonitor();
    expect(takeEvents()).toEqual(["page pass-rate-drop"]);
  });
});
