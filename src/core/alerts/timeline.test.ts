// Runs in, messages out. A run is written as its cases' trials: p passes, f fails, t, j and b are target, judge
// and budget errors. A case whose id starts with "!" is critical. Capitals are extra trials.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assessCases, summarizeCases } from "../health/assess-cases.ts";
import { createMonitorState } from "../health/state.ts";
import { planTargetStep } from "../health/target-health.ts";
import { decideAlerts } from "./decide.ts";
import { planNotifications } from "./plan-notifications.ts";
import { listSymptoms } from "./symptoms.ts";

const HOUR = 3_600_000;
const ERRORS = { t: "target", j: "judge", b: "budget" };
const FINE = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`fine${index}`, "p"]));
const createUniformTrials = (notification) => Object.fromEntries(Object.keys(FINE).map((id) => [id, notification]));

const parseTrials = (cases, pageAfter) =>
  Object.entries(cases).flatMap(([id, letters]) =>
    [...letters.toLowerCase()].map((notification, at) => ({
      case: id,
      critical: id.startsWith("!"),
      extra: notification !== letters[at],
      outcome: { p: "pass", f: "fail" }[notification] ?? "error",
      errorKind: ERRORS[notification] ?? null,
      reason: `Reason ${Math.random()}`,
      judged: null,
      latencyMs: notification === "t" ? null : 5,
      pageAfter,
      hash: id,
      role: null,
      signals: { f: { failure: { type: "rule" } }, t: { errorAt: 0 } }[notification] ?? {},
    })),
  );

/** The health model's findings for trials that are final, with the detector's assessment given by the test. */
function findInTrials(trials, assessment, state, firing) {
  const isKnownToCrash = (id) => assessment.broken.includes(id);
  const { health: target } = planTargetStep({ trials, cases: new Map(), isKnownToCrash, state: {}, now: 0 });
  const reportedCases = new Set(firing.flatMap((alert) => alert.cases));
  const cases = new Map(trials.map((trial) => [trial.case, { hash: trial.hash }]));
  const assessments = assessCases({ state, cases, trials, reportedCases, target });
  const histories = [...cases].map(([id, { hash }]) => [id, { hash, settled: [9, 0], held: [] }]);
  const learned = { ...state.baseline, cases: new Map(histories) };
  return { ...summarizeCases({ state, learned, assessments, reportedCases, size: 22 }), target, assessment, trials };
}

function createTimeline(routes = [{ id: "chat", groups: true }]) {
  let [firing, monitorState, now, ids, silences] = [[], createMonitorState(), 0, 0, []];
  function collectMessages(decided) {
    const active = silences.filter((silence) => Date.parse(silence.expiresAt) > now);
    const { alerts, outgoing } = planNotifications(decided, { routes, silences: active, remindEveryMs: 4 * HOUR, now });
    firing = alerts.filter((alert) => alert.state === "firing");
    return outgoing.map(({ notifier, message }) => {
      const events = message.events.map(({ type, alert, newCases }) =>
        [type, alert.kind, ...newCases, alert.onCall && type !== "resolved" ? "@" : []].flat().join(" "),
      );
      return (routes.length > 1 ? `${notifier}: ` : "") + events.join(" + ");
    });
  }
  return {
    run(cases, { state = "steady", broken = [], pageAfter = null, others = FINE, drop = 0.1 } = {}) {
      // A critical case that passes goes on passing when it is asked again to confirm its recovery.
      const confirmed = Object.entries(cases).map(([id, letters]) => [
        id,
        letters === "ppp" ? letters + "P".repeat(11) : letters,
      ]);
      const trials = parseTrials({ ...others, ...Object.fromEntries(confirmed) }, pageAfter);
      const findings = findInTrials(trials, { state, broken, drop, band: null }, monitorState, firing);
      monitorState = { ...monitorState, cases: findings.caseStates };
      const symptoms = listSymptoms(
        { ...findings, latency: [] },
        {
          suite: "clinic",
          caseCount: 22,
          minDropFraction: 0.05,
          firing,
        },
      ).ofSuite;
      return collectMessages(
        decideAlerts(firing, symptoms, { suite: "clinic", target: "bot", now, newId: () => `a${ids++}` }),
      );
    },
    wait(hours) {
      now += hours * HOUR;
      return collectMessages(firing);
    },
    silence(hours, scope = {}) {
      const expiresAt = new Date(now + hours * HOUR).toISOString();
      silences = [...silences, { suite: null, kind: null, case: null, expiresAt, ...scope }];
    },
  };
}

test("an alert fires once whatever the wording, and resolves after two clean runs in a row", () => {
  const { run } = createTimeline();
  expect(run({ "!a": "ppp" })).toEqual([]);
  expect(run({ "!a": "ffp" })).toEqual(["firing critical-failed @"]);
  for (const trials of ["fff", "ppp", "pfp", "ppp"]) expect(run({ "!a": trials })).toEqual([]);
  expect(run({ "!a": "ppp" })).toEqual(["resolved critical-failed"]);
  expect(run({ "!a": "fff" })).toEqual(["firing critical-failed @"]);
});

test("an error or an unsampled case resolves nothing", () => {
  const { run } = createTimeline();
  run({ "!a": "fff" });
  for (const cases of [{}, {}, { "!a": "ppj" }, { "!a": "pjp" }, { "!a": "ppp" }]) expect(run(cases)).toEqual([]);
  expect(run({ "!a": "ppp" })).toEqual(["resolved critical-failed"]);
});

test("low coverage alerts and cannot resolve an alert", () => {
  const { run } = createTimeline();
  run({ "!a": "fff" });
  const blind = { state: "blind", others: createUniformTrials("j") };
  expect(run({ "!a": "ppp" }, blind)).toEqual(["firing monitor-blind"]);
  expect(run({ "!a": "ppp" }, blind)).toEqual([]);
  expect(run({ "!a": "ppp" })).toEqual([]);
  expect(run({ "!a": "ppp" })).toEqual(["resolved critical-failed + resolved monitor-blind"]);
});

test("a new case is an update, and so is one that recovered and fails again", () => {
  const { run } = createTimeline();
  run({ "!a": "fff", "!b": "ppp" });
  expect(run({ "!a": "fff", "!b": "fff" })).toEqual(["updated critical-failed !b @"]);
  for (const b of ["ppp", "fff", "ppp", "ppp"]) expect(run({ "!a": "fff", "!b": b })).toEqual([]);
  expect(run({ "!a": "fff", "!b": "fff" })).toEqual(["updated critical-failed !b @"]);
});

test("a minority of failed trials is flaky, unless pageAfter says otherwise", () => {
  expect(createTimeline().run({ "!a": "pfp" })).toEqual(["firing critical-flaky"]);
  expect(createTimeline().run({ "!a": "ffpp" })).toEqual(["firing critical-flaky"]);
  expect(createTimeline().run({ "!a": "pfp" }, { pageAfter: 1 })).toEqual(["firing critical-failed @"]);
});

test("a critical case that the bot errors on, while it answers others, has failed", () => {
  expect(createTimeline().run({ "!a": "ttp" })).toEqual(["firing critical-failed @"]);
  expect(createTimeline().run({ "!a": "ttt" }, { others: {}, state: "blind" })).toEqual(["firing target-down @"]);
});

test("target-down replaces the quality alerts, their reminders and monitor-blind", () => {
  const { run, wait } = createTimeline();
  run({ "!a": "fff", "!b": "ppp" });
  const down = { others: createUniformTrials("t"), state: "blind" };
  expect(run({ "!a": "ttt", "!b": "fff" }, down)).toEqual(["firing target-down @"]);
  expect(wait(4)).toEqual(["reminder target-down @"]);
  expect(run({ "!a": "fff", "!b": "ppp" })).toEqual([]);
  expect(run({ "!a": "fff", "!b": "ppp" })).toEqual(["resolved target-down + reminder critical-failed @"]);
});

test.each(["j", "b"])("a judge outage or spent budget (%s) calls on-call only at the second unchecked run", (error) => {
  const { run } = createTimeline([
    { id: "chat", groups: true },
    { id: "pager", groups: false, onCall: true },
  ]);
  const runOutage = () => run({ "!a": error.repeat(3) }, { others: createUniformTrials(error), state: "blind" });
  expect(runOutage()).toEqual(["chat: firing monitor-blind"]);
  expect(runOutage()).toEqual(["chat: updated monitor-blind !a @", "pager: firing monitor-blind @"]);
  expect(runOutage()).toEqual([]);
  run({ "!a": "ppp" });
  expect(run({ "!a": "ppp" })).toEqual(["chat: resolved monitor-blind", "pager: resolved monitor-blind"]);
});

test("one critical case that stays unchecked calls on-call although coverage is high", () => {
  const { run } = createTimeline();
  expect(run({ "!a": "jjj" })).toEqual([]);
  expect(run({ "!a": "jjj" })).toEqual(["firing monitor-blind @"]);
});

test("a critical case that fails whenever the judge can say calls on-call, though too few trials failed", () => {
  const { run } = createTimeline();
  expect(run({ "!a": "fjj" })).toEqual(["firing critical-flaky"]);
  expect(run({ "!a": "jfj" })).toEqual(["firing monitor-blind @"]);
});

test("once critical cases are checked again, what blindness is left stops calling on-call", () => {
  const { run, wait } = createTimeline([
    { id: "chat", groups: true },
    { id: "pager", groups: false, onCall: true },
  ]);
  const runOutOfBudget = (trials) => run({ "!a": trials }, { others: createUniformTrials("b"), state: "blind" });
  for (const trials of ["bbb", "bbb", "ppp"]) runOutOfBudget(trials);
  expect(runOutOfBudget("ppp")).toEqual([
    "chat: resolved monitor-blind + firing monitor-blind",
    "pager: resolved monitor-blind",
  ]);
  expect(wait(4)).toEqual(["chat: reminder monitor-blind"]);
});

test("a bot that errors on one critical case of a small suite is not called down", () => {
  expect(createTimeline().run({ "!a": "ttt" }, { others: { b: "p", c: "p" } })).toEqual(["firing critical-failed @"]);
});

test("a drop made only of critical cases pages once, and again when it is more than those", () => {
  const { run } = createTimeline();
  const [cases, dropped] = [
    { "!a": "fff", "!b": "fff" },
    { state: "dropped", broken: ["!a", "!b"] },
  ];
  expect(run(cases, dropped)).toEqual(["firing critical-failed @ + firing pass-rate-drop"]);
  expect(run(cases, { ...dropped, drop: 0.2 })).toEqual(["updated pass-rate-drop @"]);
});

test("reminders pause after a clean run, and come back with the failure", () => {
  const { run, wait } = createTimeline();
  expect([run({ "!a": "fff" }), run({ "!a": "ppp" }), wait(9)].flat()).toEqual(["firing critical-failed @"]);
  expect(run({ "!a": "fff" })).toEqual(["reminder critical-failed @"]);
});

test("an outage that ended under a silence wakes nobody when that expires, unless it comes back", () => {
  for (const [others, heard] of [
    [FINE, []],
    [createUniformTrials("t"), ["firing target-down @"]],
  ]) {
    const { run, wait, silence } = createTimeline();
    silence(1);
    expect([run({}, { others: createUniformTrials("t") }), run({}), wait(5)].flat()).toEqual([]);
    expect(run({}, { others })).toEqual(heard);
  }
});

test("a critical case's rule failure alerts during a judge outage", () => {
  expect(createTimeline().run({ "!a": "fff" }, { others: createUniformTrials("j"), state: "blind" })).toEqual([
    "firing critical-failed @ + firing monitor-blind",
  ]);
});

test("zero cases is blind, and one miss of an ordinary case is nothing", () => {
  expect(createTimeline().run({}, { others: {}, state: "blind" })).toEqual(["firing monitor-blind"]);
  expect(createTimeline().run({ a: "f" })).toEqual([]);
});

test("a drop names its cases, and the one that stays broken after it is a notice", () => {
  const { run } = createTimeline();
  expect(run({ a: "f", b: "f" }, { state: "dropped", broken: ["a", "b"] })).toEqual(["firing pass-rate-drop @"]);
  expect(run({ a: "f", b: "f" }, { state: "learning", broken: ["a", "b"] })).toEqual([]);
  expect(run({ a: "f", b: "p" }, { broken: ["a"] })).toEqual(["firing case-regressed"]);
  expect(run({ a: "f", b: "p" }, { broken: ["a"] })).toEqual(["resolved pass-rate-drop"]);
});

test("runs with low coverage do not resolve a drop", () => {
  const { run } = createTimeline();
  run({}, { state: "dropped" });
  const patchy = { a: "j", b: "j", c: "j", d: "j" };
  expect([run(patchy), run(patchy), run(patchy)].flat()).toEqual(["firing monitor-blind"]);
  expect([run({}), run({})].flat()).toEqual(["resolved pass-rate-drop + resolved monitor-blind"]);
});

test("in a small suite, one case that is known to crash the bot keeps no page open", () => {
  const { run } = createTimeline();
  const small = { others: { b: "p", c: "p", d: "p" }, broken: ["a"] };
  run({ a: "t", "!e": "fff" }, { ...small, state: "dropped" });
  run({ a: "t", "!e": "ppp" }, small);
  expect(run({ a: "t", "!e": "ppp" }, small)).toEqual(["resolved critical-failed + resolved pass-rate-drop"]);
});

test("a suspicion that the judge left unconfirmed is reported, and one missed verdict is not", () => {
  expect(createTimeline().run({ a: "fJJJJ" })).toEqual(["firing monitor-blind"]);
  expect(createTimeline().run({ a: "fJP" })).toEqual([]);
});

test("a suite's reminders come every four hours, as one message", () => {
  const { run, wait } = createTimeline();
  run({ "!a": "fff" });
  wait(1);
  run({ "!a": "fff", b: "f" }, { broken: ["b"] });
  expect(wait(2.9)).toEqual([]);
  expect(wait(0.1)).toEqual(["reminder critical-failed @ + reminder case-regressed"]);
  expect(wait(3.9)).toEqual([]);
  expect(wait(0.1)).toHaveLength(1);
});

test("what fires under a silence goes out when it ends, and what also resolves under it never does", () => {
  const { run, wait, silence } = createTimeline();
  silence(2, { suite: "clinic" });
  for (const b of ["fpp", "ppp", "ppp"]) expect(run({ "!a": "fff", "!b": b })).toEqual([]);
  expect(wait(1)).toEqual([]);
  expect(wait(1)).toEqual(["firing critical-failed @"]);
});

test("a silence holds back updates and reminders, but not the resolve of what was announced", () => {
  const { run, wait, silence } = createTimeline();
  run({ "!a": "fff" });
  silence(24, { kind: "critical-failed" });
  expect([run({ "!a": "fff", "!b": "fff" }), wait(5), run({ "!a": "ppp", "!b": "ppp" })].flat()).toEqual([]);
  expect(run({ "!a": "ppp", "!b": "ppp" })).toEqual(["resolved critical-failed"]);
});

test("a silence mutes only its own suite, kind or case", () => {
  const { run, silence } = createTimeline();
  silence(1, { suite: "shop" });
  silence(1, { kind: "target-down" });
  silence(1, { suite: "clinic", case: "!a" });
  expect(run({ "!a": "fff", "!b": "ppp" })).toEqual([]);
  expect(run({ "!a": "fff", "!b": "fff" })).toEqual(["firing critical-failed @"]);
});

test("alerts are routed by suite and by whether they mention on-call", () => {
  const { run } = createTimeline([
    { id: "shop", groups: true, suites: ["shop"] },
    { id: "pager", groups: false, onCall: true },
    { id: "quiet", groups: true, onCall: false, suites: ["clinic"] },
  ]);
  expect(run({ "!a": "fff", "!b": "fpp" })).toEqual([
    "pager: firing critical-failed @",
    "quiet: firing critical-flaky",
  ]);
});

test("in any timeline a notifier hears firing and resolved by turns, and nothing stays open", async () => {
  const letters = fc.string({ unit: fc.constantFrom(..."ppfftjb"), minLength: 3, maxLength: 3 });
  const step = fc.tuple(letters, letters, fc.constantFrom(..."ppptj"), fc.nat(5), fc.nat(3));
  const property = fc.property(fc.array(step, { maxLength: 25 }), (steps) => {
    const { run, wait, silence } = createTimeline([{ id: "hook", groups: false }]);
    const heard = steps.flatMap(([a, b, others, hours, muted]) => {
      silence(muted);
      return [
        ...run({ "!a": a, "!b": b }, { others: createUniformTrials(others) }),
        ...wait(hours),
        ...wait(0).map(() => "again"),
      ];
    });
    heard.push(...run({ "!a": "ppp", "!b": "ppp" }), ...run({ "!a": "ppp", "!b": "ppp" }));
    const open = new Set();
    for (const [type, kind] of heard.map((line) => line.split(" "))) {
      expect(open.has(kind), heard.join("\n")).toBe(type !== "firing");
      if (type === "resolved") open.delete(kind);
      else open.add(kind);
    }
    expect([...open]).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
