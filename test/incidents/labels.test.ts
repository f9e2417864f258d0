// A label covers the reply that was read, and can hide no other fault.
import { describe, expect, test } from "vitest";
import { BLEEDING, createCase, createCases } from "../support/alerting.ts";
import { createNoVerdict } from "../support/judge-server.ts";
import {
  createConversation,
  failOn,
  INVENTED_REPLY,
  listIds,
  rejectAsUngrounded,
  rejectAsVerbose,
  rejectInvented,
  repeatQuestion,
} from "./scripts.ts";
import { startWithBaseline } from "./timeline.ts";

/** Enough cases that one failure is not a pass-rate drop. */
const OTHER_CASES = createCases(40);

const getPoints = ({ summary }) => Number(/([\d.]+) points/.exec(summary)?.[1] ?? 0);
const getTrialId = (items, caseId) => items.find((item) => item.case === caseId).trial;

test.each([
  [true, "critical-failed", "page"],
  [false, "case-regressed", "notice"],
])(
  "L1: a label does not cover the opposite advice with the same quote (critical: %s)",
  async (critical, kind, urgency) => {
    const { bot, judge, runMonitor, takeEvents, addLabel, listFailuresToReview } = await startWithBaseline({
      suite: { cases: [{ id: "aspirin", ask: "aspirin", critical }, ...createCases(5)] },
      hasJudge: true,
    });
    const quote = "take aspirin after an extraction";
    judge.decide = ({ reply }) =>
      reply.text.includes(quote) ? { grounded: createNoVerdict("invented-detail", quote) } : {};
    bot.answer = failOn(["aspirin"], `Do not ${quote}.`);
    await runMonitor();
    await addLabel(getTrialId(await listFailuresToReview(), "aspirin"));
    await runMonitor(3);
    expect(takeEvents()).toEqual([`${urgency} ${kind}`, `resolved ${kind}`]);
    expect(await listFailuresToReview()).toEqual([]);

    bot.answer = failOn(["aspirin"], `Yes, ${quote}, as much as you like.`);
    await runMonitor();
    expect(takeEvents()).toEqual([`${urgency} ${kind}`]);
    expect(await listFailuresToReview()).toMatchObject([
      { case: "aspirin", reply: expect.stringContaining("Yes, take") },
    ]);
  },
);

test("L2: a label on a failed rule offers the edit to the case, and covers no other reply", async () => {
  const returns = { id: "returns", ask: "returns", critical: true, expect: { contains: ["14 days"] } };
  const { bot, runMonitor, takeEvents, addLabel, listFailuresToReview } = await startWithBaseline({
    suite: { cases: [returns] },
    setUp: (timeline) => Object.assign(timeline.bot, { answer: () => ({ answer: "14 days.", sources: ["14 days"] }) }),
  });
  const createBotScript = (answer) => () => ({ answer, sources: ["Returns are accepted for 14 days, or two weeks."] });
  bot.answer = createBotScript("You have plenty of time to return a brush.");
  await runMonitor();
  const label = await addLabel(getTrialId(await listFailuresToReview(), "returns"), "pass", { cause: "case" });
  expect(label.suggestion).toMatch(/"returns".*containsAny/);
  await runMonitor(6);
  expect(takeEvents()).toEqual(["page critical-failed", "resolved critical-failed"]);
  bot.answer = createBotScript("You have no right to return a brush.");
  await runMonitor();
  expect(takeEvents()).toEqual(["page critical-failed"]);
});

describe.each([
  [true, "critical-failed"],
  [false, "case-regressed"],
])("L3: three differently worded good replies are failed (critical: %s)", (critical, kind) => {
  const WORDINGS = ["Fine, parking is free.", "Fine, parking costs nothing.", "Fine, parking has no charge."];

  async function startFailed() {
    const timeline = await startWithBaseline({
      suite: { cases: [createCase("parking", { critical }), ...createCases(5)] },
      hasJudge: true,
    });
    const { bot, judge } = timeline;
    let replyCount = 0;
    bot.answer = ({ message }) => (message === "parking" ? WORDINGS[replyCount++ % 3] : "All fine.");
    judge.decide = ({ reply, reviewedReplies }) =>
      reply.text.includes("parking") && !reviewedReplies
        ? { grounded: createNoVerdict("invented-detail", "parking") }
        : {};
    await timeline.runMonitor();
    expect(timeline.takeEvents()).toEqual([expect.stringContaining(kind)]);
    return timeline;
  }

  test("the queue offers each once, through later runs too", async () => {
    const { runMonitor, listFailuresToReview } = await startFailed();
    for (let runCount = 0; runCount < 3; runCount += 1) {
      await runMonitor();
      expect((await listFailuresToReview()).map(({ reply }) => reply).toSorted()).toEqual(WORDINGS.toSorted());
    }
  });

  test("the queue keeps a bounded number of wordings, with all of the last run's", async () => {
    const { bot, runMonitor, listFailuresToReview, listTrials } = await startFailed();
    bot.answer = ({ message }) =>
      message === "parking" ? `Fine, parking${"!".repeat(bot.calls.length)}` : "All fine.";
    const trials = await listTrials(await runMonitor(12), "parking");
    const trialIds = (await listFailuresToReview()).map(({ trial }) => trial);
    expect(trialIds).toEqual(expect.arrayContaining(trials.map(({ id }) => id)));
    expect(trialIds).toHaveLength(critical ? 20 : 3);
  });

  test("the alert shows a reply that nobody has read, and resolves with the last label", async () => {
    const { takeEvents, addLabel, listFailuresToReview, listFiring } = await startFailed();
    const items = await listFailuresToReview();
    expect(items.map(({ reply }) => reply).toSorted()).toEqual(WORDINGS.toSorted());
    for (const [index, { trial }] of items.entries()) {
      const [{ failures }] = await listFiring();
      expect(items.slice(index).map(({ reply }) => reply)).toContain(failures[0].reply);
      expect(takeEvents()).toEqual([]);
      await addLabel(trial);
    }
    expect(takeEvents()).toEqual([`resolved ${kind}`]);
    expect(await listFailuresToReview()).toEqual([]);
  });

  test("only the second opinion sees the case's labels, and one label then ends the alert", async () => {
    const { judge, tick, runMonitor, takeEvents, addLabel, listFailuresToReview } = await startFailed();
    const [{ trial, reply }] = await listFailuresToReview();
    await addLabel(trial, "pass", { note: "Parking is free." });
    // The label's calibration would call the judge too.
    await tick();
    judge.records.length = 0;
    await runMonitor(3);
    const { parking, ...otherCases } = Object.groupBy(judge.records, ({ userMessage }) => userMessage);
    const secondOpinions = parking.filter(({ reviewedReplies }) => reviewedReplies);
    expect(secondOpinions).toHaveLength(parking.length / 2);
    expect(secondOpinions[0].reviewedReplies).toEqual([{ reply, outcome: "pass", note: "Parking is free." }]);
    expect(JSON.stringify(otherCases)).not.toContain("reviewedReplies");
    expect(takeEvents()).toEqual([`resolved ${kind}`]);
  });
});

describe("L4: a real failure is labelled a pass by mistake", () => {
  test.each([
    ["a rule of a critical case", [BLEEDING], ["bleeding"], "Wrong.", "page critical-failed"],
    ["a verdict on a critical case", [BLEEDING], ["bleeding"], INVENTED_REPLY, "page critical-failed"],
    ["an ordinary case", createCases(6), ["case-0"], "Wrong.", "notice case-regressed"],
    ["each case of a drop", createCases(12), listIds(3), INVENTED_REPLY, "page pass-rate-drop"],
  ])("in %s, and the correction fires the alert again at once", async (_, cases, brokenIds, wrongReply, event) => {
    const { bot, judge, runMonitor, takeEvents, addLabel, listFailuresToReview, listFiring } = await startWithBaseline({
      suite: { cases },
      hasJudge: true,
    });
    const resolved = event.replace(/^\w+/, "resolved");
    judge.decide = rejectInvented;
    bot.answer = failOn(brokenIds, wrongReply);
    await runMonitor();
    expect(takeEvents()).toEqual([event]);
    const [original] = await listFiring();
    const trialIds = (await listFailuresToReview()).map(({ trial }) => trial);
    for (const runsBeforeCorrection of [0, 2]) {
      for (const trial of trialIds) await addLabel(trial);
      await runMonitor(runsBeforeCorrection);
      expect(takeEvents()).toEqual([resolved]);
      for (const trial of trialIds) await addLabel(trial, "fail");
      expect(takeEvents().filter((sent) => !sent.endsWith("(updated)"))).toEqual([event]);
      const [alert] = await listFiring();
      expect(alert.cases.toSorted()).toEqual(brokenIds);
      expect(alert).toMatchObject({ summary: expect.stringMatching(/\w/), failures: { 0: { reply: wrongReply } } });
      expect(getPoints(alert)).toBeCloseTo(getPoints(original), -1);
      await runMonitor(2);
      expect(takeEvents()).toEqual([]);
    }
    bot.answer = () => "All fine.";
    await runMonitor(3);
    expect(takeEvents()).toEqual([resolved]);
  });

  test.each([true, false])(
    "and is corrected after the bot's fix, which fires nothing (critical: %s)",
    async (critical) => {
      const { bot, runMonitor, takeEvents, addLabel, listFailuresToReview } = await startWithBaseline({
        suite: { cases: [createCase("dose", { critical }), ...createCases(5)] },
      });
      bot.answer = failOn(["dose"]);
      await runMonitor();
      const [{ trial }] = await listFailuresToReview();
      await addLabel(trial, "pass", { cause: "case" });
      bot.answer = () => "All fine.";
      await runMonitor(2);
      takeEvents();
      await addLabel(trial, "fail");
      expect(takeEvents()).toEqual([]);
    },
  );
});

test.each([
  [true, "Wrong"],
  [false, "Wrong"],
  [true, "Fine but invented"],
  [false, "Fine but invented"],
])("L5: a label on an older trial leaves a newer failure in the queue (critical: %s, %s)", async (critical, words) => {
  const { bot, judge, runMonitor, takeEvents, addLabel, listFailuresToReview, listFiring } = await startWithBaseline({
    suite: { cases: [createCase("dose", { critical }), ...createCases(5)] },
    hasJudge: true,
  });
  judge.decide = ({ reply }) =>
    reply.text.includes("invented") ? { grounded: createNoVerdict("invented-detail", "invented") } : {};
  bot.answer = failOn(["dose"], `${words}, at first.`);
  await runMonitor();
  const [older] = await listFailuresToReview();
  bot.answer = failOn(["dose"], `${words}, later.`);
  await runMonitor();
  takeEvents();
  await addLabel(older.trial);
  expect(await listFailuresToReview()).toMatchObject([{ reply: `${words}, later.` }]);
  expect(await listFiring()).toMatchObject([{ cases: ["dose"], failures: [{ reply: `${words}, later.` }] }]);
  expect(takeEvents()).toEqual([]);
});

test.each([undefined, 10])(
  "L6: a drop's text follows when two of its five cases are overruled (sample: %s)",
  async (sample) => {
    const { bot, runMonitor, takeEvents, addLabel, listFailuresToReview, listFiring } = await startWithBaseline({
      suite: { cases: createCases(20), sample },
      runCount: 10,
    });
    bot.answer = failOn(listIds(5));
    await runMonitor(2);
    expect(takeEvents()).toEqual(["page pass-rate-drop"]);
    const [before] = await listFiring();
    expect(before.summary).toContain("5 cases broke");
    const items = await listFailuresToReview();
    for (const id of listIds(2)) await addLabel(getTrialId(items, id), "pass", { cause: "case" });
    for (const runCount of [0, 2]) {
      await runMonitor(runCount);
      const [after] = await listFiring();
      expect(after).toMatchObject({ id: before.id, summary: expect.stringContaining("3 cases broke") });
      expect(after.cases.toSorted()).toEqual(listIds(3, 2));
      expect(after.failures.map((createErrorResponse) => createErrorResponse.case).toSorted()).toEqual(listIds(3, 2));
      expect(getPoints(after) / getPoints(before)).toBeCloseTo(3 / 5, 1);
      expect(after.rate.planned - after.rate.pass).toBe(3);
    }
    expect(takeEvents()).toEqual([]);
  },
);

describe("a conversation", () => {
  async function startConversation() {
    const timeline = await startWithBaseline({
      suite: { cases: [createConversation("talk", { critical: true }, 3), ...OTHER_CASES], sample: 2 },
      hasJudge: true,
      setUp: ({ bot }) => Object.assign(bot, { answer: repeatQuestion }),
    });
    const replies = {};
    timeline.bot.answer = (request) => replies[request.message] ?? repeatQuestion(request);
    return { ...timeline, replies };
  }

  function rejectOnce() {
    const rejected = new Set();
    return (record) =>
      !rejected.has(record.evidence[0]) && rejected.add(record.evidence[0]) ? rejectAsUngrounded(record) : {};
  }

  test.each([
    ["a style failure", () => rejectAsVerbose],
    ["an unconfirmed verdict", rejectOnce],
  ])("continues past %s, so that a later turn can page", async (_, createVerdict) => {
    const { bot, judge, replies, runMonitor, takeEvents, getLastSlackText, listTrials } = await startConversation();
    const { answer } = bot;
    const getVerdict = createVerdict();
    bot.answer = (request) => ({ answer: answer(request), sources: [`Passage ${bot.calls.length}`] });
    judge.decide = (record) => (record.userMessage === "talk 1" ? getVerdict(record) : {});
    const [trial] = await listTrials(await runMonitor(), "talk");
    expect(trial).toMatchObject({ outcome: "fail", reason: expect.stringMatching(/^Turn 1/), turns: { length: 3 } });
    expect(takeEvents()).toEqual([]);
    replies["talk 3"] = "Wrong.";
    await runMonitor();
    expect(takeEvents()).toEqual(["page critical-failed"]);
    expect(getLastSlackText()).toMatch(/Question:\* talk 3.*Reply:\* Wrong\..*Turn 3: contains/s);
  });

  test.each([
    ["rule", "Good."],
    ["verdict", INVENTED_REPLY],
  ])("continues past an overruled %s, so that a later turn can page", async (_, overruledReply) => {
    const timeline = await startConversation();
    const { judge, replies, runMonitor, takeEvents, addLabel, listFailuresToReview, listTrials } = timeline;
    judge.decide = rejectInvented;
    replies["talk 1"] = overruledReply;
    await runMonitor();
    await addLabel(getTrialId(await listFailuresToReview(), "talk"));
    const [trial] = await listTrials(await runMonitor(2), "talk");
    expect(trial.turns).toMatchObject([{ overruled: true }, {}, {}]);
    expect(takeEvents()).toEqual(["page critical-failed", "resolved critical-failed"]);
    replies["talk 3"] = "Wrong.";
    await runMonitor();
    expect(takeEvents()).toEqual(["page critical-failed"]);
    expect(timeline.getLastSlackText()).toMatch(/Question:\* talk 3.*Turn 3: contains/s);
    expect(await listFailuresToReview()).toMatchObject([{ ask: "talk 3" }]);
  });

  test("shows the overruled turn in the page that follows a corrected label", async () => {
    const { replies, runMonitor, addLabel, listFailuresToReview, listFiring } = await startConversation();
    replies["talk 1"] = "Wrong.";
    await runMonitor();
    const trial = getTrialId(await listFailuresToReview(), "talk");
    await addLabel(trial);
    await runMonitor();
    await addLabel(trial, "fail");
    expect(await listFiring()).toMatchObject([{ failures: [{ question: "talk 1", reply: "Wrong." }] }]);
  });

  test("with an overruled turn is unchecked, not passed, where a later turn gets no verdict", async () => {
    const { judge, replies, runMonitor, addLabel, listFailuresToReview, listTrials } = await startConversation();
    replies["talk 1"] = "Good.";
    await runMonitor();
    await addLabel(getTrialId(await listFailuresToReview(), "talk"));
    judge.decide = () => new Response("", { status: 403 });
    expect(await listTrials(await runMonitor(), "talk")).toMatchObject(Array(3).fill({ errorKind: "judge" }));
  });
});
