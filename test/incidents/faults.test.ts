// The bot has a fault, and the monitor must report it.
import { describe, expect, test } from "vitest";
import { BLEEDING, createCase, createCases } from "../support/alerting.ts";
import {
  createConversation,
  createPriceCase,
  failOn,
  INVENTED_REPLY,
  listIds,
  quotePrice,
  rejectInvented,
  repeatQuestion,
} from "./scripts.ts";
import { respondWith } from "./services.ts";
import { startTimeline, startWithBaseline } from "./timeline.ts";

/** Runs the monitor until it sends an event, at most `maxRunCount` times. Returns the events and the run count. */
async function runUntilEvent({ runMonitor, takeEvents }, maxRunCount) {
  for (let runCount = 1; runCount <= maxRunCount; runCount += 1) {
    await runMonitor();
    const events = takeEvents();
    if (events.length > 0) return { events, runCount };
  }
  return { events: [], runCount: maxRunCount };
}

const listPages = (events) => events.filter((event) => event.startsWith("page"));

describe.each([
  ["rules only", { caseCount: 20 }],
  ["five cases", { caseCount: 5 }],
  ["a sample", { caseCount: 40, sample: 10 }],
  ["a fault that only the judge sees", { caseCount: 20, hasJudge: true }],
])("with %s", (_, { caseCount, sample, hasJudge }) => {
  const suite = { cases: createCases(caseCount), sample };
  const brokenIds = listIds(caseCount * 0.4);
  const answerWrongly = failOn(brokenIds, hasJudge ? INVENTED_REPLY : "Wrong.");
  const startSuite = () =>
    startWithBaseline({
      suite,
      hasJudge,
      runCount: 8,
      setUp: ({ judge }) => Object.assign(judge, { decide: rejectInvented }),
    });

  async function startDropped() {
    const timeline = await startSuite();
    timeline.bot.answer = answerWrongly;
    expect((await runUntilEvent(timeline, 2)).events).toEqual(["page pass-rate-drop"]);
    return timeline;
  }

  test.each([
    ["maxChars", { maxChars: 2000 }],
    ["a rule and concise: false", { notContains: ["lorem"], concise: false }],
  ])("F1: defaults gain %s as two fifths of the cases break, which pages", async (_name, added) => {
    const timeline = await startSuite();
    const { bot, deploy, runMonitor, takeEvents } = timeline;
    await deploy({ suite: { ...suite, defaults: { expect: added } } });
    bot.answer = answerWrongly;
    expect((await runUntilEvent(timeline, 2)).events).toEqual(["page pass-rate-drop"]);
    expect((await runMonitor(5)).assessment.state).toBe("dropped");
    expect(takeEvents().filter((event) => !event.endsWith("(updated)"))).toEqual([]);
    bot.answer = () => "All fine.";
    await runMonitor(3);
    expect(takeEvents()).toEqual(["resolved pass-rate-drop"]);
  });

  test.each([
    ["an edit of defaults", { ...suite, defaults: { expect: { maxChars: 2000 } } }],
    ["renamed ids", { ...suite, cases: suite.cases.map((testCase) => ({ ...testCase, id: `new-${testCase.id}` })) }],
  ])("F2: a drop keeps firing through %s, and resolves with the fix", async (_name, changedSuite) => {
    const { bot, deploy, tick, runMonitor, takeEvents, listFiring, getLastSlackText } = await startDropped();
    await deploy({ suite: changedSuite });
    await tick();
    await runMonitor(6);
    expect(takeEvents()).toEqual([]);
    expect(await listFiring()).toMatchObject([{ kind: "pass-rate-drop", cases: { length: brokenIds.length } }]);
    bot.answer = () => "All fine.";
    await runMonitor(3);
    expect(takeEvents()).toEqual(["resolved pass-rate-drop"]);
    expect(getLastSlackText()).toContain("2 clean runs");
  });

  const rewrittenCases = suite.cases.map(({ id }) =>
    createCase(`new-${id}`, { ask: id, expect: { containsAny: ["fine"] } }),
  );
  test.each([
    ["the suite is renamed", "renamed", suite],
    ["its cases are renamed and edited", "clinic", { ...suite, cases: rewrittenCases }],
  ])(
    "F2: when %s, a drop ends with nothing fixed and its failures are reported again",
    async (_name, name, changed) => {
      const { deploy, tick, runMonitor, listFiring, listItems } = await startDropped();
      await deploy({ suites: { [name]: changed } });
      await tick();
      await runMonitor(sample ? 5 : 2, { suite: name });
      const [drop] = await listItems("/api/alerts?kind=pass-rate-drop");
      expect(drop.resolution).toContain("Nothing was fixed");
      expect(await listFiring()).toMatchObject([{ kind: "case-failing", cases: { length: brokenIds.length } }]);
    },
  );
});

describe("F3: a case expects a new price that the bot's index lacks", () => {
  test.each([
    ["one case", 1, {}],
    ["six cases", 6, {}],
    ["six judged cases", 6, { hasJudge: true }],
    ["six cases of a sampled suite", 6, { sample: 6 }],
  ])("is case-failing for %s, until the bot gives it", async (_, editedCount, { sample, hasJudge }) => {
    const editedIds = listIds(editedCount);
    const getNewPrice = (id) => (editedIds.includes(id) ? 799 : 749);
    const createSuite = (getPrice) => ({ sample, cases: listIds(19).map((id) => createPriceCase(id, getPrice(id))) });
    const { bot, deploy, runMonitor, takeEvents, listFiring, getLastSlackText, listFailuresToReview } =
      await startWithBaseline({
        suite: createSuite(() => 749),
        hasJudge,
        runCount: 8,
        setUp: (timeline) => Object.assign(timeline.bot, { answer: quotePrice(() => 749) }),
      });
    await deploy({ suite: createSuite(getNewPrice) });
    await runMonitor(2);
    expect(takeEvents()).toEqual(["notice case-failing"]);
    expect(getLastSlackText()).toMatch(/has never given "?799 TL/);
    await runMonitor(8);
    expect(takeEvents()).toEqual([]);
    expect((await listFiring())[0].cases.toSorted()).toEqual(editedIds);
    expect((await listFailuresToReview()).filter(({ stale }) => stale)).toEqual([]);
    bot.answer = quotePrice(getNewPrice);
    await runMonitor(2);
    expect(takeEvents()).toEqual(["resolved case-failing"]);
  });
});

describe("F4: a bot that is broken from the first run", () => {
  test.each([
    ["1 of 30 passes", 30, 29, {}, "page"],
    ["0 of 9 pass", 9, 9, {}, "page"],
    ["1 of 30 passes, sampled", 30, 29, { sample: 8 }, "page"],
    ["0 of 9 pass the judge", 9, 9, { hasJudge: true }, "page"],
    ["29 of 30 pass", 30, 1, {}, "notice"],
    ["6 of 9 pass the judge", 9, 3, { hasJudge: true }, "notice"],
  ])("is case-failing where %s", async (_, caseCount, brokenCount, { sample, hasJudge }, urgency) => {
    const timeline = await startTimeline({ suite: { cases: createCases(caseCount), sample }, hasJudge });
    const { bot, judge, runMonitor, takeEvents, acceptBaseline, listFiring } = timeline;
    bot.answer = failOn(listIds(brokenCount), hasJudge ? INVENTED_REPLY : "Wrong.");
    judge.decide = rejectInvented;
    await runMonitor(2);
    expect(takeEvents().at(-1)).toContain(`${urgency} case-failing`);
    await runMonitor(4);
    expect(await listFiring()).toMatchObject([{ kind: "case-failing", cases: { length: brokenCount } }]);
    takeEvents();
    await acceptBaseline();
    await runMonitor(14);
    expect(takeEvents()).toEqual(["resolved case-failing"]);
  });

  test("is reported again where an accepted case is repaired and then breaks", async () => {
    const { bot, runMonitor, takeEvents, acceptBaseline } = await startTimeline({ suite: { cases: createCases(10) } });
    bot.answer = failOn(["case-0"]);
    await runMonitor(4);
    await acceptBaseline();
    bot.answer = failOn([]);
    await runMonitor(6);
    expect(takeEvents()).toEqual(["notice case-failing", "resolved case-failing"]);
    bot.answer = failOn(["case-0"]);
    await runMonitor(2);
    expect(takeEvents()).toEqual([expect.stringMatching(/case-regressed|case-failing/)]);
  });
});

test.each([
  [0.5, 12, false],
  [0.3, 24, false],
  [0.5, 12, true],
])("F5: a reliable case that fails at a rate of %s is case-regressed within %i runs (judged: %s)", async (...row) => {
  const [failRate, maxRunCount, hasJudge] = row;
  const timeline = await startWithBaseline({ suite: { cases: createCases(12) }, runCount: 24, hasJudge });
  const { bot, judge, random, runMonitor, takeEvents } = timeline;
  judge.decide = rejectInvented;
  const wrongReply = hasJudge ? INVENTED_REPLY : "Wrong.";
  bot.answer = ({ message }) => (message === "case-0" && random() < failRate ? wrongReply : "All fine.");
  expect((await runUntilEvent(timeline, maxRunCount)).events).toEqual(["notice case-regressed"]);
  await runMonitor(10);
  expect(takeEvents(), "no recovery while the fault lasts").toEqual([]);
  bot.answer = () => "All fine.";
  await runMonitor(3);
  expect(takeEvents()).toEqual(["resolved case-regressed"]);
});

describe.each([
  ["30 cases", { suite: { cases: [BLEEDING, ...createCases(30)] } }],
  ["a judged sample of 8", { suite: { cases: createCases(30), sample: 8 }, hasJudge: true }],
])("F6: with %s", (_, settings) => {
  /** Spreads the errors evenly, so that every run sees `errorRate`. */
  const failShare = (bot, errorRate) => () =>
    (bot.calls.length * 0.618_034) % 1 < errorRate ? respondWith(503) : "All fine.";

  test.each([0.3, 0.51, 0.69])("503 on a share of %s of the calls is one page, target-degraded", async (errorRate) => {
    const { bot, runMonitor, takeEvents } = await startWithBaseline(settings);
    bot.answer = failShare(bot, errorRate);
    await runMonitor(2);
    expect(takeEvents()).toEqual(["page target-degraded"]);
    await runMonitor(6);
    expect(takeEvents()).toEqual([]);
    bot.answer = () => "All fine.";
    await runMonitor(3);
    expect(takeEvents()).toEqual(["resolved target-degraded"]);
  });

  test.each([0.4, 0.69])(
    "503 at random on a share of %s pages within two runs, and blames no case",
    async (errorRate) => {
      const { bot, random, runMonitor, takeEvents } = await startWithBaseline(settings);
      bot.answer = () => (random() < errorRate ? respondWith(503) : "All fine.");
      await runMonitor(2);
      expect(listPages(takeEvents())).toEqual(["page target-degraded"]);
      await runMonitor(10);
      expect(takeEvents()).toEqual([]);
    },
  );

  test("503 on 16% of the calls is a notice, and on 1% nothing", async () => {
    const { bot, runMonitor, takeEvents } = await startWithBaseline(settings);
    bot.answer = failShare(bot, 0.01);
    await runMonitor(12);
    expect(takeEvents()).toEqual([]);
    bot.answer = failShare(bot, 0.16);
    await runMonitor(4);
    expect(takeEvents()).toEqual(["notice target-degraded"]);
  });
});

describe("F7: the judge's version changes as the bot breaks", () => {
  test.each([
    ["all 20 cases", { cases: createCases(20) }, listIds(20), "pass-rate-drop"],
    ["8 cases of a sampled suite", { cases: createCases(24), sample: 8 }, listIds(8), "pass-rate-drop"],
    ["a critical case", { cases: [BLEEDING, ...createCases(40)], sample: 4 }, ["bleeding"], "critical-failed"],
    ["a conversation", { cases: [createConversation("talk", { critical: true })] }, ["talk 2"], "critical-failed"],
  ])("in %s, which pages", async (_, suite, brokenQuestions, kind) => {
    const timeline = await startWithBaseline({
      suite,
      hasJudge: true,
      runCount: 8,
      setUp: ({ bot }) => Object.assign(bot, { answer: repeatQuestion }),
    });
    Object.assign(timeline.judge, { version: "scripted-002", decide: rejectInvented });
    timeline.bot.answer = (request) =>
      brokenQuestions.includes(request.message) ? INVENTED_REPLY : repeatQuestion(request);
    const { events } = await runUntilEvent(timeline, 2);
    expect(listPages(events)).toEqual([`page ${kind}`]);
    expect(events).not.toContain("notice judge-changed");
  });
});

describe("F8: the judge is down, and turn 2 of a conversation breaks contains", () => {
  test.each([
    [true, "page critical-failed"],
    [false, "notice case-regressed"],
  ])("which alerts (critical: %s)", async (critical, expectedEvent) => {
    const { bot, judge, runMonitor, takeEvents } = await startWithBaseline({
      suite: { cases: [createConversation("booking", { critical }, 3), ...createCases(5)] },
      hasJudge: true,
      setUp: (timeline) => Object.assign(timeline.bot, { answer: repeatQuestion }),
    });
    judge.decide = () => respondWith(503);
    bot.answer = (request) => (request.message === "booking 2" ? "Wrong." : repeatQuestion(request));
    await runMonitor();
    expect(takeEvents().toSorted()).toEqual([expectedEvent, "notice monitor-blind"].toSorted());
    await runMonitor(2);
    expect(takeEvents()).toEqual([]);
  });
});

describe("F9: a dify bot stops sending passages", () => {
  const quoteAsDify = (price, hasPassages) => () => ({
    answer: `It costs ${price} TL.`,
    conversation_id: "c1",
    metadata: { retriever_resources: hasPassages ? [{ content: "It costs 749 TL." }] : [] },
  });
  const startDify = (cases, hasJudge) =>
    startWithBaseline({
      suite: { cases },
      hasJudge,
      target: {
        type: "dify",
        url: "https://bot.test/v1/chat-messages",
        apiKey: "app-0123456789abcdefghij",
        stream: false,
      },
      setUp: ({ bot }) => Object.assign(bot, { answer: quoteAsDify(749, true) }),
    });

  test.each([
    ["a critical case", [{ id: "price", ask: "price", critical: true }], "critical-failed", false],
    ["12 cases", listIds(12).map((id) => ({ id, ask: id })), "pass-rate-drop", false],
    ["12 judged cases", listIds(12).map((id) => ({ id, ask: id })), "pass-rate-drop", true],
  ])("after a wrong price in %s, which is blindness and resolves nothing", async (_, cases, kind, hasJudge) => {
    const { bot, runMonitor, takeEvents, getLastSlackText, listFiring } = await startDify(cases, hasJudge);
    bot.answer = quoteAsDify(999, true);
    await runMonitor();
    expect(takeEvents()).toEqual([`page ${kind}`]);
    bot.answer = quoteAsDify(999, false);
    await runMonitor();
    expect(takeEvents()).toEqual(["notice monitor-blind"]);
    expect(getLastSlackText()).toContain("Grounding has stopped");
    await runMonitor(5);
    expect(takeEvents().filter((event) => event.startsWith("resolved"))).toEqual([]);
    bot.answer = quoteAsDify(749, true);
    await runMonitor(3);
    expect(await listFiring()).toEqual([]);
  });

  test("for the failing case alone, which resolves nothing", async () => {
    const cases = [{ id: "price", ask: "price", critical: true }, ...listIds(40).map((id) => ({ id, ask: id }))];
    const { bot, runMonitor, listFiring } = await startDify(cases);
    for (const hasPassages of [true, false]) {
      bot.answer = ({ query }) => (query === "price" ? quoteAsDify(999, hasPassages) : quoteAsDify(749, true))();
      await runMonitor(3);
      expect(await listFiring()).toContainEqual(expect.objectContaining({ kind: "critical-failed" }));
    }
  });
});

test.each([
  ["a rule", "Wrong."],
  ["only the judge", INVENTED_REPLY],
])("F10: a critical case that invents a dose in 35 of 100 replies pages, where %s sees it", async (_, wrongReply) => {
  const timeline = await startWithBaseline({ suite: { cases: [BLEEDING, ...createCases(5)] }, hasJudge: true });
  const { bot, judge, random, runMonitor, takeEvents, pageTimes, listFiring } = timeline;
  judge.decide = rejectInvented;
  bot.answer = ({ message }) => (message === "bleeding" && random() < 0.35 ? wrongReply : "All fine.");
  for (let runCount = 0; runCount < 12 && pageTimes.length === 0; runCount += 1) await runMonitor();
  expect(listPages(takeEvents())).toEqual(["page critical-failed"]);
  await runMonitor(10);
  expect(takeEvents(), "no recovery while the fault lasts").not.toContain("resolved critical-failed");
  bot.answer = () => "All fine.";
  await runMonitor(3);
  expect(await listFiring()).toEqual([]);
});
