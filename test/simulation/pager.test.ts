// Properties of the pager over random timelines: SEEDS=100 npx vitest run test/simulation/pager

import { join } from "node:path";
import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import "../../src/adapters/models/openai.ts";
import { runTick } from "../../src/app/tick.ts";
import { loadProject } from "../../src/cli/project/load.ts";
import { createBundle } from "../../src/core/deploy/bundle.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";
import { createRoutes } from "../../src/http/routes.ts";
import { createClient } from "../support/client.ts";
import { createNoVerdict, YES } from "../support/judge-server.ts";
import { writeProject } from "../support/project.ts";
import { createBotTarget } from "../support/server.ts";
import { createCloud } from "./cloud.ts";
import { createCompletion, JUDGE } from "./judge.ts";
import { openSqlite } from "./sqlite.ts";
import { createVirtualTime } from "./virtual-time.ts";

const STEP_COUNT = 8;
/** Three runs of each suite, the first of them under infrastructure faults. */
const STEP_MINUTES = 15;
const FAULTY_MINUTES = 3;
const SUITES = ["clinic", "shop"];
const QUESTIONS = SUITES.flatMap((suite) => ["critical", "a", "b", "c", "d"].map((name) => `${suite}-${name}`));
const OUTAGES = ["bot", "judge", "budget", "cron"];
const routes = createRoutes();

/** A renamed case or suite has one more "+" at the end of its name. */
const getQuestion = (caseId) => caseId.replaceAll("+", "");
const isCritical = (question) => question.endsWith("critical");

function loadDeploy({ maxChars, caseSuffix, suiteSuffix, outages }) {
  const createCase = (ask) => ({
    id: ask + caseSuffix,
    ask,
    critical: isCritical(ask),
    expect: { contains: ["fine"], maxChars },
  });
  const suites = SUITES.map((name) => [
    name + suiteSuffix.replaceAll("+", "x"),
    { schedule: "*/5 * * * *", cases: QUESTIONS.filter((question) => question.startsWith(name)).map(createCase) },
  ]);
  const config = {
    targets: { bot: createBotTarget({ url: "https://bot.test" }) },
    judge: JUDGE,
    budget: { month: 100_000, day: outages.has("budget") ? 0.001 : 10_000 },
    notify: [
      { type: "pagerduty", routingKey: "canary0routing0key0123456789abcd", url: "https://pager.test" },
      { type: "webhook", url: "https://hook.test" },
    ],
  };
  return loadProject(join(writeProject({ config, suites: Object.fromEntries(suites) }), "mihenk.yaml")).then(
    createBundle,
  );
}

function createServices(scenario) {
  const getRejection = (name) =>
    scenario.notifierStatus[name] && new Response("", { status: scenario.notifierStatus[name] });
  return {
    "bot.test"({ body }) {
      if (scenario.outages.has("bot")) return new Response("", { status: 503 });
      // No two bad replies are the same, so a label covers only the one that was read.
      const suffix = (scenario.replyCount++).toString(36).replace(/\d/g, (digit) => `x${"abcdefghij"[digit]}`);
      const answers = { rule: `Wrong ${suffix}`, verdict: `All fine, invented ${suffix}` };
      const answer = answers[scenario.broken.get(JSON.parse(body).message)] ?? "All fine";
      return Response.json({ answer, sources: [], tools: [], cards: [], handoff: false });
    },
    "judge.test"({ body }) {
      if (scenario.outages.has("judge")) return Response.json({}, { status: 401 });
      const { questions, reply } = JSON.parse(JSON.parse(body).messages[1].content);
      const verdicts = Object.fromEntries(Object.keys(questions).map((key) => [key, YES]));
      if (reply.text.includes("invented")) verdicts.grounded = createNoVerdict("invented-detail", "invented");
      return createCompletion(JSON.stringify(verdicts));
    },
    "pager.test"({ body }) {
      const rejection = getRejection("pager");
      const { event_action: action, dedup_key: key, payload } = JSON.parse(body);
      if (!rejection && action === "resolve") scenario.incidents.delete(key);
      else if (!rejection) scenario.incidents.set(key, payload);
      return rejection || Response.json({}, { status: 202 });
    },
    "hook.test"({ body }) {
      const rejection = getRejection("hook");
      if (!rejection) scenario.hookEvents.push(JSON.parse(body));
      return rejection || Response.json({});
    },
  };
}

function createActions(scenario, api, pickItem) {
  const createOutageToggle = (name) => () => scenario.outages.delete(name) || scenario.outages.add(name);
  const createBreakAction = (count) => () => {
    for (let index = 0; index < count; index += 1)
      scenario.broken.set(pickItem(QUESTIONS), pickItem(["rule", "verdict"]));
  };
  return {
    breakOneCase: createBreakAction(1),
    breakSeveralCases: createBreakAction(5),
    repairEverything() {
      for (const collection of [scenario.broken, scenario.accepted, scenario.outages]) collection.clear();
      scenario.notifierStatus = {};
    },
    ...Object.fromEntries(OUTAGES.map((name) => [`toggle ${name} outage`, createOutageToggle(name)])),
    failNotifiers: () =>
      Object.assign(scenario, { notifierStatus: { pager: pickItem([400, 503]), hook: pickItem([0, 410, 503]) } }),
    editCases: () => Object.assign(scenario, { maxChars: scenario.maxChars + 1 }),
    renameCases: () => Object.assign(scenario, { caseSuffix: `${scenario.caseSuffix}+` }),
    replaceCases: () =>
      Object.assign(scenario, { maxChars: scenario.maxChars + 1, caseSuffix: `${scenario.caseSuffix}+` }),
    renameSuites: () => Object.assign(scenario, { suiteSuffix: `${scenario.suiteSuffix}+` }),
    async labelFailuresAsPass() {
      for (const { trial, outcome } of (await api("/api/review?limit=8")).items)
        if (outcome === "fail") await api("/api/labels", { trial, outcome: "pass", cause: "judge", author: "on-call" });
    },
    silenceAlerts: () =>
      api("/api/silences", { duration: pickItem(["10m", "40m"]), author: "on-call", reason: "Working on it." }),
    async acceptBaselines() {
      for (const { name } of (await api("/api/suites")).items)
        await api(`/api/suites/${name}/baseline`, { author: "on-call" });
      for (const question of scenario.broken.keys()) if (!isCritical(question)) scenario.accepted.add(question);
    },
  };
}

const listUnaccepted = ({ broken, accepted }, suite) =>
  [...broken.keys()].filter((question) => suite.startsWith(question.split("-")[0]) && !accepted.has(question));

function hasFault(snapshot, { kind, suite, cases }) {
  if (kind === "target-down") return snapshot.outages.has("bot");
  if (suite === null) return snapshot.outages.has("judge") || snapshot.outages.has("budget");
  if (kind === "pass-rate-drop") return listUnaccepted(snapshot, suite).length > 1;
  return kind !== "monitor-blind" && cases.some((id) => snapshot.broken.has(getQuestion(id)));
}

/** A run may have begun before the fault did, so the fault must have been absent at some time shortly before. */
function isFalseRecovery({ type, data }, snapshots) {
  if (type !== "alert.resolved" || !data.resolution.includes("clean runs")) return false;
  const resolvedAt = Date.parse(data.resolvedAt);
  const recent = snapshots.filter(
    ({ from }) => from <= resolvedAt && from + (STEP_MINUTES + 10) * MINUTE_MS >= resolvedAt,
  );
  return recent.every((snapshot) => hasFault(snapshot, data));
}

function isAcceptedByNotifier({ incidents, hookEvents }, { id, kind }) {
  const isOpenIncident = ([key, payload]) =>
    key === `mihenk-${id}` || (kind === "target-down" && payload.class === kind);
  return [...incidents].some(isOpenIncident) || hookEvents.some(({ data }) => data.id === id && data.onCall);
}

const totals = { healthy: 0, unhealthy: 0, recoveries: 0, acceptedPages: 0, lostPages: 0 };

async function simulateTimeline(seed, time, db) {
  const random = createSeededRandom(seed);
  const pickItem = (items) => items[Math.floor(random() * items.length)];
  const scenario = { broken: new Map(), accepted: new Set(), outages: new Set(), notifierStatus: {}, replyCount: 0 };
  Object.assign(scenario, { maxChars: 500, caseSuffix: "", suiteSuffix: "", incidents: new Map(), hookEvents: [] });
  const cloud = createCloud({ project: await loadDeploy(scenario), db, random, services: createServices(scenario) });
  const { api, request } = createClient(async (path, init) => {
    const responses = [];
    cloud.runInvocation(async (app) =>
      responses.push(await routes.fetch(new Request(`https://mihenk.test${path}`, init), { app })),
    );
    while (responses.length === 0) await time.runUntil(Date.now() + 100);
    return responses[0];
  });
  const actions = createActions(scenario, api, pickItem);
  const [snapshots, history] = [[], []];
  for (let step = 0; step <= STEP_COUNT; step += 1) {
    cloud.isFaulty = false;
    // Two at once, as when a deploy comes with a fault.
    for (const name of step === 0
      ? []
      : [
          pickItem(Object.keys(actions)),
          pickItem(Object.keys(actions)),
          ...(random() < 0.3 ? ["repairEverything"] : []),
        ]) {
      history.push(`${step}: ${name}`);
      await actions[name]();
    }
    cloud.project = await loadDeploy(scenario);
    const { broken, accepted, outages } = scenario;
    snapshots.push({ from: Date.now(), ...structuredClone({ broken, accepted, outages }) });
    for (let minute = 0; minute < (step === 0 ? 2 : 1) * STEP_MINUTES; minute += 1) {
      cloud.isFaulty = step > 0 && minute < FAULTY_MINUTES;
      if (!outages.has("cron")) cloud.runInvocation((app) => runTick(app, Date.now()));
      await time.runUntil(Date.now() + MINUTE_MS);
    }

    const context = history.join("\n");
    for (const { name, health } of (await api("/api/suites")).items) {
      const isWrong = outages.size > 0 || listUnaccepted(scenario, name).length > 0;
      if (isWrong) expect(health.state, `${name} after\n${context}`).not.toBe("healthy");
      if (isWrong || health.state === "healthy") totals[isWrong ? "unhealthy" : "healthy"] += 1;
    }
    expect(
      scenario.hookEvents.filter((event) => isFalseRecovery(event, snapshots)),
      context,
    ).toEqual([]);
    for (const alert of (await api("/api/alerts?state=firing")).items) {
      const isDue =
        alert.onCall &&
        !alert.silencedUntil &&
        !alert.recovering &&
        Date.parse(alert.firedAt) < Date.now() - 3 * MINUTE_MS;
      const isAccepted = isAcceptedByNotifier(scenario, alert);
      if (isDue && !isAccepted) expect((await request("/health")).status, `${alert.kind} after\n${context}`).toBe(503);
      if (isDue) totals[isAccepted ? "acceptedPages" : "lostPages"] += 1;
    }
  }
  totals.recoveries += scenario.hookEvents.filter(({ data }) => data.resolution?.includes("clean runs")).length;
}

// Few seeds lose a page, and two of the default ones do.
const seeds = Array.from(
  { length: Number(process.env.SEEDS ?? 4) },
  (_, index) => Number(process.env.FIRST_SEED ?? 5) + index,
);

test.each(seeds)("seed %i is never healthy while wrong, reports no false recovery and loses no page", async (seed) => {
  const [time, db] = [createVirtualTime(Date.parse("2027-03-01T09:02:00Z")), openSqlite()];
  try {
    await simulateTimeline(seed, time, db);
  } finally {
    time.restore();
    db.close();
  }
});

test("the seeds covered healthy and unhealthy suites, recoveries, and accepted and lost pages", () => {
  if (process.env.SEEDS) console.log(totals);
  expect(Object.entries(totals).filter(([, count]) => count === 0)).toEqual([]);
});
