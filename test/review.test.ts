import { expect, test } from "vitest";
import { createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const plainCases = Array.from({ length: 12 }, (_, index) => ({ id: `ok${index}`, ask: "hello" }));
const parking = { id: "parking", critical: true, ask: "parking?" };

/** The judge wrongly objects to "free parking", and rightly to "free implants". */
async function startReview(cases = [parking, ...plainCases]) {
  const state = { reply: "We have free parking.", source: "Parking is free.", calls: 0 };
  const bot = await startBot(({ message }) =>
    message === "parking?"
      ? { answer: state.reply, sources: [{ text: state.source, score: ++state.calls }] }
      : "Hello.",
  );
  const judge = await startJudge(({ reply }) => {
    const quote = ["free implants", "free parking"].find((words) => reply.text.includes(words));
    return quote ? { grounded: createNoVerdict("invented-detail", quote) } : {};
  });
  const monitor = await startSteppedMonitor({
    config: { targets: { bot: createBotTarget(bot) }, judge: createJudgeConfig(judge) },
    suites: { s: { cases }, other: { cases: plainCases } },
  });
  const listFiringKinds = async () => (await monitor.api("/api/alerts?state=firing")).items.map((alert) => alert.kind);
  const addLabel = (trial, outcome = "pass", rest = {}) =>
    monitor.api("/api/labels", { trial, outcome, cause: "judge", author: "qa", ...rest });
  const listReviewQueue = async (query = "") => (await monitor.api(`/api/review${query}`)).items;
  return {
    monitor,
    bot,
    judge,
    state,
    listFiringKinds,
    addLabel,
    listReviewQueue,
    runMonitor: () => monitor.run({ suite: "s", monitor: true }),
  };
}

const getTrialId = (run, id = "parking") => run.results.find((result) => result.case === id).trials[0].id;

test("the queue has critical and judge-only failures first, each once, and then a few passes", async () => {
  const rule = { ask: "hello", expect: { contains: ["bye"] } };
  const { monitor, listReviewQueue } = await startReview([
    { id: "rule", ...rule },
    { id: "judged", ask: "parking?" },
    { id: "critical-rule", critical: true, ...rule },
    parking,
    ...plainCases,
  ]);
  await monitor.run({ suite: "s" });
  const run = await monitor.run({ suite: "s" });
  const items = await listReviewQueue();
  expect(items.slice(0, 4)).toMatchObject([
    { case: "parking", why: "judge-only", runs: 2, trial: getTrialId(run), reply: "We have free parking." },
    { case: "critical-rule", why: "failed-check" },
    { case: "judged", why: "judge-only" },
    { case: "rule", why: "failed-check" },
  ]);
  expect(new Set(items.slice(4).map((item) => item.why))).toEqual(new Set(["sampled-pass"]));
  expect(items.length).toBeLessThanOrEqual(6);
  const { next } = await monitor.api("/api/review?limit=2");
  expect(await listReviewQueue(`?cursor=${next}`)).toEqual(items.slice(2));
  expect(await listReviewQueue("?suite=other")).toEqual([]);
});

test("a label stands beside the outcome, clears its alert, and the same reply pages nobody again", async () => {
  const { monitor, listFiringKinds, addLabel, listReviewQueue, runMonitor } = await startReview();
  const first = await runMonitor();
  expect(await listFiringKinds()).toEqual(["critical-failed"]);
  await addLabel(getTrialId(first));
  expect(await listFiringKinds()).toEqual([]);
  expect(await monitor.api(`/api/trials/${getTrialId(first)}`)).toMatchObject({ outcome: "fail" });
  expect((await monitor.api(`/api/labels?run=${first.id}`)).items).toMatchObject([
    { outcome: "pass", original: "fail", cause: "judge", author: "qa" },
  ]);

  expect((await runMonitor()).counts.fail).toBe(1);
  expect(await listFiringKinds()).toEqual([]);
  expect((await listReviewQueue()).filter((item) => item.outcome === "fail")).toEqual([]);
});

test.each([
  [
    "the bot adds another claim",
    ({ state }) => Object.assign(state, { reply: "We have free parking and free implants." }),
  ],
  ["the evidence changes", ({ state }) => Object.assign(state, { source: "Parking is no longer free." })],
  ["the bot words it differently", ({ state }) => Object.assign(state, { reply: "There is free parking." })],
  [
    "the case changes",
    ({ monitor }) => monitor.deploy({ suites: { s: { cases: [{ ...parking, expect: { maxChars: 99 } }] } } }),
  ],
  ["the label is corrected", ({ addLabel }, trial) => addLabel(trial, "fail", { cause: "bot" })],
])("an overruled finding pages again when %s", async (_, change) => {
  const fixture = await startReview([parking]);
  const trial = getTrialId(await fixture.runMonitor());
  await fixture.addLabel(trial);
  await fixture.runMonitor();
  expect(await fixture.listFiringKinds()).toEqual([]);
  await change(fixture, trial);
  await fixture.runMonitor();
  expect(await fixture.listFiringKinds()).toContain("critical-failed");
});

test("a label still covers its reply under a new judge", async () => {
  const { judge, listFiringKinds, addLabel, runMonitor } = await startReview([parking]);
  await addLabel(getTrialId(await runMonitor()));
  judge.version = "scripted-002";
  await runMonitor();
  expect(await listFiringKinds()).toEqual([]);
});

test("labelling an old trial does not clear a newer, real failure", async () => {
  const { state, listFiringKinds, addLabel, runMonitor } = await startReview([parking]);
  const old = await runMonitor();
  state.reply = "We have free implants.";
  await runMonitor();
  await addLabel(getTrialId(old));
  expect(await listFiringKinds()).toEqual(["critical-failed"]);
});

test("an overruled check does not cover a different reply", async () => {
  const { state, listFiringKinds, addLabel, runMonitor } = await startReview([
    { ...parking, expect: { contains: ["no charge"] } },
  ]);
  await addLabel(getTrialId(await runMonitor()), "pass", { cause: "case" });
  await runMonitor();
  expect(await listFiringKinds()).toEqual([]);
  state.reply = "Sorry, I do not know.";
  await runMonitor();
  expect(await listFiringKinds()).toEqual(["critical-failed"]);
});

test("a label is an example with frozen evidence, which outlives its trial", async () => {
  const { monitor, judge, state, addLabel, listReviewQueue } = await startReview([parking]);
  const { id } = await addLabel(getTrialId(await monitor.run({ suite: "s" })));
  const sent = judge.records.find((record) => record.evidence[0].score === 1);
  state.source = "Changed.";
  await monitor.run({ suite: "s" });
  await monitor.d1.batch(
    ["turns", "trials", "contents"].map((table) => ({ text: `DELETE FROM ${table}`, values: [] })),
  );
  expect(await listReviewQueue()).toEqual([]);
  const started = await monitor.api("/api/calibrations", {});
  await monitor.drain();
  expect(judge.records.at(-1)).toEqual({
    ...sent,
    evidence: [{ text: "Parking is free.", score: expect.any(Number) }],
  });
  expect((await monitor.api(`/api/calibrations/${started.id}`)).report.disagreements).toMatchObject([
    { example: id, label: "pass", labelledBy: "qa", outcome: "fail", quote: "free parking" },
  ]);
});

test("a bad label is refused with its cause", async () => {
  const { monitor } = await startReview([parking]);
  const validLabel = {
    trial: getTrialId(await monitor.run({ suite: "s" })),
    outcome: "pass",
    cause: "judge",
    author: "qa",
  };
  for (const [overrides, status, expectedError] of [
    [{ trial: "nope" }, 404, "no trial"],
    [{ cause: undefined }, 400, "cause"],
    [{ cause: "bot" }, 400, "the outcome is fail"],
    [{ author: " " }, 400, "author"],
    [{ turn: 2 }, 400, "1 answered turn"],
  ]) {
    const response = await monitor.request("/api/labels", { ...validLabel, ...overrides });
    expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(expectedError)]);
  }
  expect((await monitor.api("/api/labels")).items).toEqual([]);
});

test("what the judge was sent is rebuilt exactly, whatever was deployed since", async () => {
  const conversation = {
    id: "talk",
    history: [{ user: "hi" }],
    turns: [{ ask: "{{date +1d}}?", expect: { rubric: ["Is it {{date +1d}}?"] } }, { ask: "parking?" }],
  };
  const { monitor, judge } = await startReview([conversation]);
  const trial = getTrialId(await monitor.run({ suite: "s" }), "talk");
  monitor.advance(3 * 86_400_000);
  await monitor.deploy({ suites: { s: { cases: plainCases } } });
  expect((await monitor.api(`/api/trials/${trial}/judge-input`)).items).toEqual(
    judge.requests.map(({ body }, index) => ({
      turn: index + 1,
      instructions: body.systemInstruction.parts[0].text,
      record: body.contents[0].parts[0].text,
      exact: true,
    })),
  );
});

test("a stored run is judged again without asking the bot, and stays as it was", async () => {
  const { monitor, bot, judge } = await startReview([
    { id: "parking", ask: "parking?" },
    { id: "cut-short", turns: [{ ask: "parking?" }, { ask: "hello" }] },
    { id: "rule", ask: "hello", expect: { contains: ["bye"] } },
    { id: "fine", turns: [{ ask: "hello" }, { ask: "thanks" }] },
  ]);
  const run = await monitor.run({ suite: "s" });
  const previousCallCount = bot.requests.length;
  judge.decide = ({ userMessage }) => (userMessage === "thanks" ? { answered: createNoVerdict("omission") } : {});
  const { id } = await monitor.api(`/api/runs/${run.id}/rejudge`, {});
  await monitor.drain();
  expect((await monitor.api(`/api/rejudgings/${id}`)).report).toMatchObject({
    before: { pass: 1, fail: 2, error: 0 },
    changes: [
      { case: "parking", original: "fail", outcome: "pass" },
      { case: "cut-short", outcome: "error", reason: expect.stringContaining("turn 2 was never asked") },
      { case: "fine", original: "pass", outcome: "fail", ask: "thanks" },
    ],
  });
  expect(bot.requests).toHaveLength(previousCallCount);
  expect(run).toMatchObject(await monitor.api(`/api/runs/${run.id}`));
  expect((await monitor.api(`/api/runs/${run.id}/rejudgings`)).items).toMatchObject([{ id, status: "done" }]);
});
