// SEEDS=1000 npx vitest run test/simulation

import { join } from "node:path";
import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import "../../src/adapters/models/openai.ts";
import { startRun } from "../../src/app/start-run.ts";
import { runTick } from "../../src/app/tick.ts";
import { loadProject } from "../../src/cli/project/load.ts";
import { createBundle } from "../../src/core/deploy/bundle.ts";
import { createSeededRandom } from "../../src/core/stats/random.ts";
import { writeProject } from "../support/project.ts";
import { createBotTarget } from "../support/server.ts";
import { createCloud } from "./cloud.ts";
import { CALL_USD, createRateLimitResponse, JUDGE, respondAllYes } from "./judge.ts";
import { withLeaseChecks } from "./lease-checks.ts";
import { openSqlite } from "./sqlite.ts";
import { createVirtualTime } from "./virtual-time.ts";

const START_TIME = Date.parse("2027-03-01T09:00:00Z");
const FAULTY_MINUTES = 6;
const CONCURRENCY = 7;
const MAX_CALLS = 170;
const BUDGET = { run: 0.035, day: 0.2, month: 100_000 };

const createSuite = (revision, schedule) => ({
  schedule,
  cases: [
    { id: "urgent", critical: true, ask: "urgent" },
    { id: "talk", turns: [{ ask: "one" }, { ask: "two" }, { ask: "three" }] },
    ...["a", "b", "c", "d", "e", "f"].map((id) => ({ id, ask: `${id} ${revision}` })),
  ],
});

function loadBundle(revision, schedule) {
  // The timeout is longer than a lease, so that only lease expiry can abort a call in time.
  const limits = { concurrency: CONCURRENCY, maxCallsPerDay: MAX_CALLS, timeout: "70s" };
  const config = {
    targets: { bot: createBotTarget({ url: "https://bot.test" }, limits) },
    judge: JUDGE,
    budget: BUDGET,
    notify: [{ type: "webhook", url: "https://hook.test" }],
  };
  const poisoned = { cases: [{ id: "poison", ask: "poison" }, ...createSuite(revision).cases] };
  const directory = writeProject({
    config,
    suites: { one: createSuite(revision, schedule), two: createSuite(revision, schedule), poisoned },
  });
  return loadProject(join(directory, "mihenk.yaml")).then(createBundle);
}

const projects = [
  await loadBundle("old", "*/2 * * * *"),
  await loadBundle("edited", "*/2 * * * *"),
  await loadBundle("edited"),
];

function createServices(observed) {
  return {
    async "bot.test"({ body, waitMs, injectFault, sampleBetween, crash }) {
      const { message } = JSON.parse(body);
      observed.botCalls += 1;
      observed.maxOpen = Math.max(observed.maxOpen, ++observed.open);
      try {
        if (message === "poison") setTimeout(crash, 5);
        await waitMs(injectFault("hanging bot", 0.02) ? 10 * MINUTE_MS : sampleBetween(10, 4000));
      } finally {
        observed.open -= 1;
      }
      if (injectFault("bot error", 0.03)) return new Response("", { status: 503 });
      const isBroken = message === "urgent" && Date.now() < START_TIME + 2 * MINUTE_MS;
      return Response.json({ answer: isBroken ? "" : "OK", sources: [], tools: [], cards: [], handoff: false });
    },
    async "judge.test"({ body, waitMs, injectFault, sampleBetween }) {
      if (injectFault("judge error", 0.05)) return Response.json({}, { status: 429 });
      if (injectFault("judge quota", 0.03)) return createRateLimitResponse(40);
      // Billed on arrival, even if the caller crashes before the response.
      observed.billedUsd += CALL_USD;
      await waitMs(sampleBetween(10, 3000));
      return respondAllYes(body);
    },
    async "hook.test"({ body, waitMs, injectFault, sampleBetween }) {
      await waitMs(sampleBetween(10, 500));
      if (injectFault("notifier error", 0.4))
        return new Response("", { status: 429, headers: { "retry-after": "30" } });
      const { type, data } = JSON.parse(body);
      observed.events.add(`${type} ${data.id}`);
      return Response.json({});
    },
  };
}

async function simulateSeed(seed) {
  const time = createVirtualTime(START_TIME);
  const db = openSqlite();
  const random = createSeededRandom(seed);
  const observed = { botCalls: 0, open: 0, maxOpen: 0, billedUsd: 0, events: new Set(), violations: [] };
  const cloud = createCloud({
    project: projects[0],
    db: withLeaseChecks(db, observed),
    random,
    services: createServices(observed),
  });
  try {
    cloud.runInvocation((app) => startRun(app, { suite: "poisoned" }));
    for (let minute = 0; minute < FAULTY_MINUTES + 25; minute += 1) {
      if (minute === 2) setTimeout(() => Object.assign(cloud, { project: projects[1] }), random() * 20_000);
      if (minute === FAULTY_MINUTES) Object.assign(cloud, { project: projects[2], isFaulty: false });
      const ticks = cloud.isFaulty ? [0, 1, 1, 2, 3][Math.floor(random() * 5)] : 1;
      for (let copy = 0; copy < ticks; copy += 1)
        cloud.runInvocation((app) => runTick(app, START_TIME + minute * MINUTE_MS));
      await time.runUntil(START_TIME + (minute + 1) * MINUTE_MS);
    }
    const tables = Object.fromEntries(
      ["runs", "trials", "spend", "reservations", "alerts", "review_queue"].map((name) => [
        name,
        db.rows(`SELECT * FROM ${name}`),
      ]),
    );
    return { ...observed, ...tables, peak: cloud.peak, faults: cloud.faults };
  } finally {
    time.restore();
    db.close();
  }
}

const seeds = Array.from(
  { length: Number(process.env.SEEDS ?? 6) },
  (_, index) => Number(process.env.FIRST_SEED ?? 1) + index,
);
const totals = { faults: {}, trials: 0, alerts: 0, budgetErrors: 0, fullConcurrency: 0 };

test.each(seeds)("seed %i loses no work and exceeds no limit", async (seed) => {
  const result = await simulateSeed(seed);
  const { runs, trials, spend, alerts } = result;

  expect(runs.filter((run) => run.status !== "done")).toEqual([]);
  expect(trials.filter((trial) => trial.outcome === null)).toEqual([]);
  expect(result.violations).toEqual([]);
  for (const run of runs) {
    const { counts } = JSON.parse(run.summary);
    expect(counts.pass + counts.fail + counts.error).toBe(run.suite === "poisoned" ? 9 : 8);
  }
  expect(runs.filter((run) => run.suite === "one").length).toBeLessThanOrEqual(FAULTY_MINUTES / 2);
  expect(trials.filter((trial) => trial.case_id === "poison" && trial.outcome !== "error")).toEqual([]);
  const failed = new Set(trials.filter((trial) => trial.outcome === "fail").map((trial) => trial.id));
  const reviewed = result.review_queue.filter((entry) => failed.has(entry.trial_id));
  expect(new Set(reviewed.map((entry) => entry.suite))).toEqual(
    new Set(trials.filter((trial) => failed.has(trial.id)).map((trial) => trial.suite)),
  );

  expect(result.reservations).toEqual([]);
  for (const { scope, usd } of spend) expect(usd).toBeLessThanOrEqual(BUDGET[scope.split(":")[0]] + 1e-9);
  expect(result.billedUsd).toBeLessThanOrEqual((spend.find((row) => row.scope.startsWith("day"))?.usd ?? 0) + 1e-9);
  expect(result.maxOpen).toBeLessThanOrEqual(CONCURRENCY);
  expect(result.botCalls).toBeLessThanOrEqual(MAX_CALLS);
  expect(result.peak.queries).toBeLessThanOrEqual(1000);
  expect(result.peak.calls).toBeLessThanOrEqual(5);

  const events = alerts.flatMap(({ id, state }) => [
    `alert.firing ${id}`,
    ...(state === "resolved" ? [`alert.resolved ${id}`] : []),
  ]);
  expect([...result.events].filter((event) => /firing|resolved/.test(event)).sort()).toEqual(events.sort());

  for (const [fault, count] of Object.entries(result.faults))
    totals.faults[fault] = (totals.faults[fault] ?? 0) + count;
  totals.trials += trials.length;
  totals.alerts += alerts.length;
  totals.budgetErrors += trials.filter((trial) => trial.error_kind === "budget").length;
  totals.fullConcurrency += Number(result.maxOpen === CONCURRENCY);
});

test("the seeds covered every fault, raised alerts and reached the limits", () => {
  if (process.env.SEEDS) console.log(totals);
  expect(Object.keys(totals.faults)).toHaveLength(12);
  expect(Math.min(totals.alerts, totals.budgetErrors, totals.fullConcurrency)).toBeGreaterThan(0);
});
