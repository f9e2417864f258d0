// Probes and maintenance windows, through the tick.
import { describe, expect, test } from "vitest";
import { runTick } from "../../src/app/tick.ts";
import { getRunId } from "../../src/core/run/plan.ts";
import { HOUR_MS, MINUTE_MS } from "../../src/core/time.ts";
import { createCase, createCases } from "../support/alerting.ts";
import { breakCases, countRuns, getHealth, listProbes, SUITE, startTicks, tickForMinutes } from "./probe-helpers.ts";
import { respondWith } from "./services.ts";
import { startTimeline, startWithBaseline } from "./timeline.ts";

const countRows = (db, table) => db.rows(`SELECT count(*) AS count FROM ${table}`)[0].count;

describe("a healthy bot", () => {
  test("is asked once an interval, critical cases most and every case in time, and only records remain", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    const { bot, db, takeEvents, request } = timeline;
    const countStoredRows = () => ["runs", "trials", "turns", "spend"].map((table) => countRows(db, table));
    const [rowCounts, callCount] = [countStoredRows(), bot.calls.length];
    await tickForMinutes(timeline, 80);
    const asked = Map.groupBy(bot.calls.slice(callCount), ({ message }) => message);
    expect(bot.calls.length - callCount).toBeOneOf([40, 41]);
    expect(asked.size).toBe(25);
    expect(asked.get("bleeding").length).toBeGreaterThanOrEqual(10);
    expect(countStoredRows()).toEqual(rowCounts);
    expect(await listProbes(timeline)).toMatchObject(Array(bot.calls.length - callCount).fill({ outcome: "pass" }));
    expect(takeEvents()).toEqual([]);
    expect(await (await request("/suites/clinic")).text()).toMatch(/4[01] of 4[01] passed/);
  });

  test("teaches the baseline, and leaves the rotation of the runs alone", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    const readHistories = () =>
      timeline.db.rows("SELECT body FROM case_baselines ORDER BY case_id").map(({ body }) => JSON.parse(body));
    const countPasses = (histories) =>
      histories.reduce(
        (sum, { settled, held }) => sum + settled[0] + held.reduce((all, block) => all + block[1], 0),
        0,
      );
    const before = readHistories();
    await tickForMinutes(timeline, 62);
    expect(countPasses(readHistories()) - countPasses(before)).toBeGreaterThanOrEqual(24);
    expect(readHistories().map(({ sampledIn }) => sampledIn)).toEqual(before.map(({ sampledIn }) => sampledIn));
  });

  test.each(["bleeding", "case-3"])("starts no run for one wrong reply to %s, and keeps its transcript", async (id) => {
    const timeline = await startWithBaseline({ suite: SUITE });
    let isFirst = true;
    timeline.bot.answer = ({ message }) => {
      if (message !== id || !isFirst) return "All fine.";
      isFirst = false;
      return "Wrong.";
    };
    await tickForMinutes(timeline, 80);
    expect(await countRuns(timeline)).toBe(5);
    expect(timeline.takeEvents()).toEqual([]);
    const { trial } = (await listProbes(timeline)).find(({ outcome }) => outcome === "fail");
    expect((await timeline.api(`/api/trials/${trial}`)).turns[0].reply.text).toBe("Wrong.");
    const html = await (await timeline.request(`/trials/${trial}`)).text();
    expect(html).toMatch(/Probe of .*s trials in the run.*Wrong\..*Last good reply.*Copy as a case/s);
    expect(html).not.toContain("before the case was edited");
    expect((await timeline.request(`/runs/${getRunId(trial)}`)).headers.get("location")).toBe(`/trials/${trial}`);
  });

  test("gets one probe from a duplicated tick, and none without `probe`", async () => {
    const { bot, tick, deploy, advanceClock } = await startTimeline({ suite: SUITE });
    await tick();
    await tick();
    expect(bot.calls).toHaveLength(1);
    await deploy({ suite: { ...SUITE, probe: undefined } });
    await advanceClock(10 * MINUTE_MS);
    await tick();
    expect(bot.calls).toHaveLength(1);
  });

  test("gets an hourly run until its baseline is learned", async () => {
    const timeline = await startTimeline({ suite: { ...SUITE, probe: "10m" } });
    await tickForMinutes(timeline, 6 * 60);
    expect(await countRuns(timeline)).toBe(3);
    expect((await getHealth(timeline)).reasons.map(({ code }) => code)).not.toContain("no-run");
  });
});

describe("a fault", () => {
  test.each([
    ["refuses", 200, 3.2],
    ["hangs", 10 * MINUTE_MS, 4.05],
  ])(
    "in which the bot %s pages within minutes, and resolves within minutes of its end",
    async (_, latencyMs, limit) => {
      const timeline = await startWithBaseline({ suite: SUITE });
      const { bot, pageTimes, takeEvents } = timeline;
      // The worst moment is right after a probe.
      await timeline.advanceClock(2 * MINUTE_MS - (Date.now() % (2 * MINUTE_MS)));
      await timeline.tick();
      const diedAt = Date.now();
      Object.assign(bot, { answer: () => respondWith(502), getLatencyMs: () => latencyMs });
      await tickForMinutes(timeline, 30);
      expect(takeEvents()).toEqual(["page target-down"]);
      expect(pageTimes[0] - diedAt).toBeLessThanOrEqual(limit * MINUTE_MS);
      expect(await countRuns(timeline)).toBe(6);
      Object.assign(bot, { answer: () => "All fine.", getLatencyMs: () => 200 });
      await tickForMinutes(timeline, 10);
      expect(takeEvents()).toEqual(["resolved target-down"]);
    },
  );

  test("that is over within outageAfter pages nobody", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    const { bot } = timeline;
    const firstCallIndex = bot.calls.length;
    bot.answer = () => (Date.now() < bot.calls[firstCallIndex].at + 30_000 ? respondWith(502) : "All fine.");
    await tickForMinutes(timeline, 10);
    expect(timeline.takeEvents()).toEqual([]);
    expect((await getHealth(timeline)).state).toBe("healthy");
  });

  test("in a critical case pages from a run that holds the probe's trials", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    breakCases(timeline.bot, "bleeding");
    await tickForMinutes(timeline, 10);
    expect(timeline.takeEvents()).toEqual(["page critical-failed"]);
    const { run } = (await listProbes(timeline)).find((probe) => probe.run);
    const trials = await timeline.listTrials({ id: run }, "bleeding");
    expect(trials.slice(3, 5)).toMatchObject(Array(2).fill({ extra: true, turns: [{ reply: { text: "Wrong." } }] }));
    await tickForMinutes(timeline, 60);
    expect(await countRuns(timeline)).toBe(6);
    breakCases(timeline.bot);
    await tickForMinutes(timeline, 20);
    expect(timeline.takeEvents()).toEqual(["resolved critical-failed"]);
  });

  test("in a critical case that fails now and then is reported by its second failure", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    let callCount = 0;
    timeline.bot.answer = ({ message }) => (message === "bleeding" && callCount++ % 10 === 0 ? "Wrong." : "All fine.");
    await tickForMinutes(timeline, 60, () => timeline.payloads.webhook.length > 0);
    expect(timeline.takeEvents()).toEqual(["notice critical-flaky"]);
  });

  test("in several cases pages with all of them, and a critical case that breaks during it pages too", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, runCount: 12 });
    const ids = ["case-2", "case-7", "case-11", "case-19"];
    breakCases(timeline.bot, ...ids);
    await tickForMinutes(timeline, 40);
    expect(timeline.takeEvents()).toEqual(["page pass-rate-drop"]);
    expect((await timeline.listFiring())[0].cases.toSorted()).toEqual(ids.toSorted());
    breakCases(timeline.bot, ...ids, "bleeding");
    await tickForMinutes(timeline, 10);
    expect(timeline.takeEvents()).toContain("page critical-failed");
  });

  test("of the judge makes the suite blind", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, hasJudge: true });
    timeline.judge.decide = () => respondWith(401);
    await tickForMinutes(timeline, 8);
    expect((await getHealth(timeline)).state).toBe("blind");
    await tickForMinutes(timeline, 30);
    expect(await countRuns(timeline)).toBe(6);
  });

  test("in which replies get slower raises its notice", async () => {
    const timeline = await startWithBaseline({ suite: SUITE, runCount: 12 });
    timeline.bot.getLatencyMs = () => 1600;
    await tickForMinutes(timeline, 125);
    expect(timeline.takeEvents()).toEqual(["notice latency-regressed"]);
  });

  test("that only probes ever see starts a bounded number of runs", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    // The first call of each minute, and its retry.
    timeline.bot.answer = () => (Date.now() % MINUTE_MS < 4000 ? respondWith(502) : "All fine.");
    await tickForMinutes(timeline, 120);
    expect(await countRuns(timeline)).toBeLessThanOrEqual(5 + 8);
  });

  test("of the queue makes the suite blind", async () => {
    const timeline = await startWithBaseline({ suite: SUITE });
    await tickForMinutes(timeline, 2);
    for (let minute = 0; minute < 20; minute += 1) {
      await timeline.advanceClock(MINUTE_MS);
      await timeline.runInvocation((app) => runTick({ ...app, enqueue: async () => undefined }, Date.now()));
    }
    expect(timeline.takeEvents()).toEqual(["notice monitor-blind"]);
    await tickForMinutes(timeline, 20);
    expect(timeline.takeEvents()).toEqual(["resolved monitor-blind"]);
  });
});

test.each([1, 2, 3, 4])(
  "under crashes, lost messages and failed writes, a fault pages once (seed %i)",
  async (seed) => {
    const timeline = await startWithBaseline({ suite: SUITE, seed });
    const { cloud, db } = timeline;
    cloud.log = () => undefined;
    // A crashed invocation never returns, so the queue cannot be drained.
    cloud.isFaulty = true;
    await startTicks(timeline, 40);
    breakCases(timeline.bot, "bleeding");
    await startTicks(timeline, 40);
    cloud.isFaulty = false;
    await startTicks(timeline, 20);
    expect(await timeline.listItems("/api/alerts")).toMatchObject([{ kind: "critical-failed", state: "firing" }]);
    const times = (await listProbes(timeline)).map(({ at }) => at);
    expect(times.length).toBeGreaterThan(20);
    expect(new Set(times).size).toBe(times.length);
    expect(db.rows("SELECT id FROM trials WHERE run_id NOT IN (SELECT id FROM runs)")).toEqual([]);
    expect(db.rows("SELECT trial_id FROM turns WHERE trial_id NOT IN (SELECT id FROM trials)")).toEqual([]);
  },
);

test("a probe with side effects is torn down, and shares the target's concurrency with an ad-hoc run", async () => {
  const target = { concurrency: 1, teardown: { url: "https://bot.test/end", body: { message: "teardown" } } };
  const suite = { ...SUITE, cases: [createCase("booking", { sideEffects: true }), ...createCases(3)] };
  const timeline = await startTimeline({ suite, target });
  timeline.bot.getLatencyMs = () => 5000;
  await timeline.startRun({ monitor: false, cases: ["case-0", "case-1"] });
  await timeline.tick();
  const { calls } = timeline.bot;
  expect(calls[calls.findIndex(({ message }) => message === "booking") + 1].message).toBe("teardown");
  expect(calls.slice(1).map(({ at }, index) => at - calls[index].at >= 5000)).toEqual(Array(5).fill(true));
  expect(countRows(timeline.db, "turns")).toBe(2);
});

test.each([SUITE.schedule, undefined])(
  "a probe that sees a new version starts one run (schedule %s)",
  async (schedule) => {
    const setUp = ({ bot }) => Object.assign(bot, { answer: () => ({ answer: "All fine.", version: "v1" }) });
    const timeline = await startWithBaseline({
      suite: { ...SUITE, schedule },
      target: { reply: { text: "$.answer", version: "$.version" } },
      setUp,
    });
    timeline.bot.answer = () => ({ answer: "All fine.", version: "v2" });
    await tickForMinutes(timeline, 10);
    expect(await timeline.listItems("/api/runs?limit=2")).toMatchObject([{ versions: ["v2"] }, { versions: ["v1"] }]);
    expect((await timeline.listItems("/api/suites"))[0].nextRunAt ?? "none").toMatch(schedule ? /^2028/ : "none");
  },
);

test("probes leave half of a rateLimit to an open run", async () => {
  const suite = { ...SUITE, cases: createCases(5) };
  const timeline = await startTimeline({
    target: { rateLimit: "1/m" },
    suites: { clinic: suite, spa: suite, shop: suite },
  });
  await startTicks(timeline, 4);
  const { id } = await timeline.startRun({});
  // A first run asks each case three times: 15 calls, at half a call a minute.
  await startTicks(timeline, 30);
  expect(await timeline.api(`/api/runs/${id}`)).toMatchObject({ status: "done" });
  expect(timeline.takeEvents()).toEqual([]);
});

test("200 suites are probed in one tick, within D1's limit of queries", async () => {
  const suite = { ...SUITE, cases: createCases(1) };
  const timeline = await startTimeline({ suites: Object.fromEntries(createCases(200).map(({ id }) => [id, suite])) });
  await timeline.tick();
  expect(timeline.bot.calls).toHaveLength(200);
  expect(countRows(timeline.db, "probe_days")).toBe(200);
});

test("a kept probe's pages show it as a probe, and only to a token of its suite", async () => {
  const access = [{ name: "shop", token: "${SHOP_TOKEN}", suites: ["shop"] }];
  const bindings = { SHOP_TOKEN: "shop-7c1e9b42d0a85f36e2b9" };
  const timeline = await startTimeline({ suites: { clinic: SUITE, shop: SUITE }, config: { access }, bindings });
  timeline.bot.answer = () => (timeline.bot.calls.length <= 2 ? "Wrong." : "All fine.");
  await timeline.tick();
  const options = { headers: { authorization: `Bearer ${bindings.SHOP_TOKEN}` } };
  for (const [suite, expectedStatus] of Object.entries({ shop: 200, clinic: 404 })) {
    const [{ trial }] = await timeline.listItems(`/api/suites/${suite}/probes`);
    const run = getRunId(trial);
    expect(await (await timeline.request(`/trials/${trial}`)).text()).toContain("Probe of");
    expect((await timeline.request(`/runs/${run}`, undefined, options)).status).toBe(suite === "shop" ? 303 : 404);
    const paths = [`/trials/${trial}`, `/runs/${run}/export/json`, `/api/trials/${trial}`, `/api/runs/${run}/results`];
    for (const path of paths) {
      const response = await timeline.request(path, undefined, options);
      expect(response.status, path).toBe(expectedStatus);
      expect(await response.text(), path).not.toContain("clinic");
    }
  }
});

test("an edit keeps its case's history through the hour's probes", async () => {
  const timeline = await startWithBaseline({ suite: SUITE, runCount: 12 });
  const edited = createCase("case-3", { expect: { contains: ["fine", "All"] } });
  await timeline.deploy({
    suite: { ...SUITE, cases: SUITE.cases.map((entry) => (entry.id === edited.id ? edited : entry)) },
  });
  await tickForMinutes(timeline, 130);
  breakCases(timeline.bot, "case-3");
  await tickForMinutes(timeline, 80);
  expect(timeline.takeEvents()).toEqual(["notice case-regressed"]);
});

test("probes stop at maxCallsPerDay, and the suite is then blind", async () => {
  const timeline = await startTimeline({ suite: SUITE, target: { maxCallsPerDay: 5 } });
  await tickForMinutes(timeline, 30);
  expect(timeline.bot.calls).toHaveLength(5);
  expect((await getHealth(timeline)).state).toBe("blind");
});

test("probes thin out when the month's budget would not last", async () => {
  const timeline = await startTimeline({ suite: SUITE, hasJudge: true, config: { budget: { month: 20 } } });
  await timeline.runMonitor(5);
  await tickForMinutes(timeline, 120);
  expect(timeline.takeEvents()).toEqual(["notice budget-paced"]);
  expect((await listProbes(timeline)).length).toBeGreaterThan(2);
  expect((await listProbes(timeline)).length).toBeLessThan(40);
});

test("a failed probe is pruned with its trials, and its record stays", async () => {
  const config = { retention: { transcripts: "1d", trials: "1d" } };
  const timeline = await startTimeline({ suite: SUITE, config });
  timeline.bot.answer = () => (timeline.bot.calls.length === 1 ? "Wrong." : "All fine.");
  await timeline.tick();
  expect(countRows(timeline.db, "runs")).toBe(1);
  await timeline.deploy({ suite: { ...SUITE, probe: undefined } });
  await timeline.advanceClock(72 * HOUR_MS);
  await timeline.tick();
  expect(["runs", "trials", "probe_days"].map((table) => countRows(timeline.db, table))).toEqual([0, 0, 1]);
});

describe("maintenance", () => {
  // The timeline starts at 09:00 UTC, which is 12:00 in Istanbul.
  const settings = {
    suite: { ...SUITE, schedule: "10 * * * *", timezone: "Europe/Istanbul" },
    target: { maintenance: { schedule: "5 12 * * *", duration: "30m" } },
  };

  test("pauses runs and probes, shows as such, and ends with the run that was due", async () => {
    const timeline = await startTimeline(settings);
    const { bot, request } = timeline;
    await tickForMinutes(timeline, 4);
    const callCount = bot.calls.length;
    bot.answer = () => respondWith(503);
    await tickForMinutes(timeline, 30);
    expect(bot.calls).toHaveLength(callCount);
    expect(await getHealth(timeline)).toMatchObject({ state: "maintenance" });
    expect(await (await request("/suites/clinic")).text()).toContain("resume at 1 Mar, 12:35");
    expect((await request("/health")).status).toBe(200);
    bot.answer = () => "All fine.";
    await tickForMinutes(timeline, 1);
    expect(await countRuns(timeline)).toBe(1);
    expect(timeline.takeEvents()).toEqual([]);
  });

  test("cancels a run that reaches into it, and repeats that run afterwards", async () => {
    const timeline = await startTimeline({ ...settings, suite: { ...settings.suite, schedule: "4 12 * * *" } });
    const isInWindow = () =>
      Date.now() >= Date.parse("2027-03-01T09:05:00Z") && Date.now() < Date.parse("2027-03-01T09:35:00Z");
    Object.assign(timeline.bot, {
      answer: () => (isInWindow() ? "Back soon." : "All fine."),
      getLatencyMs: () => 25_000,
    });
    await tickForMinutes(timeline, 45);
    expect(await timeline.listItems("/api/runs")).toMatchObject([
      { status: "done", passRate: 1 },
      { status: "cancelled" },
    ]);
    expect(timeline.takeEvents()).toEqual([]);
  });

  test("is refused where it would never end", async () => {
    const target = { maintenance: { schedule: "* 3 * * *", duration: "30m" } };
    await expect(startTimeline({ suite: SUITE, target })).rejects.toThrow(/reaches the start of the next window/);
  });
});
