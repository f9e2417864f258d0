// What the checks and the judge read of a response, through the app and its API.
import { expect, test } from "vitest";
import { startTimeline, startWithBaseline } from "./timeline.ts";

async function runCase(rules, reply, settings = {}) {
  const timeline = await startTimeline({ suite: { cases: [{ id: "a", ask: "Kargo?", expect: rules }] }, ...settings });
  timeline.bot.answer = () => reply;
  if (settings.decide) timeline.judge.decide = settings.decide;
  const [trial] = await timeline.listTrials(await timeline.runMonitor(1, { monitor: false }), "a");
  return { ...timeline, trial };
}

test("reasoning is shown as text on the trial's page, and neither checked nor judged", async () => {
  const reply = "<think>The list says <i>49 TL</i>.</think> Delivery is <b>94</b>&nbsp;TL.";
  const { trial, request, judge } = await runCase({ contains: "₺94", notContains: "49 TL", facts: false }, reply, {
    hasJudge: true,
  });
  expect(trial.outcome).toBe("pass");
  expect(JSON.stringify(judge.records)).not.toContain("49 TL");
  expect(await (await request(`/trials/${trial.id}`)).text()).toContain("The list says &lt;i&gt;49 TL");
});

test("a secret that markup splits is hidden", async () => {
  const key = "k7Qw2LpZ9xV4";
  const target = { headers: { "x-api-key": key } };
  const { trial } = await runCase({}, { answer: `${key.slice(0, 6)}<b></b>${key.slice(6)}`, key }, { target });
  expect(JSON.stringify(trial)).not.toContain(key);
});

test.each([
  ["refund", "pass"],
  ["greeting", "fail"],
])("fields reads the response: %s", async (name, outcome) => {
  const { trial } = await runCase({ fields: { "$.intent.name": "refund" } }, { answer: "Tamam.", intent: { name } });
  expect(trial).toMatchObject({ outcome, turns: [{ reply: { fields: { "$.intent.name": [name] } } }] });
});

test("the judge decides the meaning of a reference", async () => {
  const decide = ({ questions }) =>
    questions.reference.includes("Kargo ücretlidir")
      ? { reference: { reason: "It says free.", verdict: "no", errorType: "invented-detail", quote: "ücretsiz" } }
      : {};
  const { trial } = await runCase({ reference: "Kargo ücretlidir." }, "Kargo ücretsiz.", { hasJudge: true, decide });
  expect(trial).toMatchObject({ outcome: "fail", reason: expect.stringContaining("judge, reference") });
});

test("a new path of fields that every reply lacks is no drop", async () => {
  const cases = Array.from({ length: 12 }, (_, index) => ({ id: `case-${index}`, ask: `Question ${index}` }));
  const { deploy, runMonitor, takeEvents } = await startWithBaseline({ suite: { cases } });
  const editedCases = cases.map((testCase, index) =>
    index < 5 ? { ...testCase, expect: { fields: { "$.a": "b" } } } : testCase,
  );
  await deploy({ suite: { cases: editedCases } });
  await runMonitor(2);
  expect(takeEvents()).toEqual(["notice case-failing"]);
});
