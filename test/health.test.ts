// One health model, as the API, the pages, the digest, Compare and the exports present it.
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { loadHealth } from "../src/app/health.ts";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, createCase, createCases, startAlerting } from "./support/alerting.ts";
import {
  CALL_USD,
  createErrorResponse,
  createJudgeConfig,
  createNoVerdict,
  startJudge,
} from "./support/judge-server.ts";
import { createBotTarget } from "./support/server.ts";

const createError = (status = 500) => new Response("Broken", { status });

async function startHealth(options) {
  const services = await startAlerting(options);
  const { monitor } = services;
  const getHealth = async (suite = "clinic") =>
    (await monitor.api("/api/suites")).items.find(({ name }) => name === suite).health;
  return {
    ...services,
    getHealth,
    /** Ticks first, so that the cron counts as running. Returns the state, then the reasons' codes. */
    async getCodes(suite) {
      await monitor.tick();
      const { state, reasons } = await getHealth(suite);
      return [state, ...reasons.map(({ code }) => code)];
    },
    async readPage(path) {
      const response = await monitor.request(path);
      expect(response.status, path).toBe(200);
      const [main] = /<main.*<\/main>/s.exec(await response.text());
      return main.replace(/<[^>]*>/g, " ").replace(/\s+/g, " ");
    },
    /** For a config with `DIGEST`. */
    async getDigest() {
      await services.tickAfter(24 * HOUR_MS);
      return services.hook.requests.findLast(({ body }) => body.type === "digest").body.data.suites[0];
    },
  };
}

const DIGEST = { digest: { at: "08:00", timezone: "UTC" } };
const TWO_SUITES = { clinic: { cases: createCases(3) }, shop: { cases: createCases(3) } };

test("a suite is unknown until it has learned, then healthy with its limits listed apart", async () => {
  const { runMonitor, getCodes, getHealth, readPage } = await startHealth();
  expect(await getCodes()).toEqual(["unknown", "no-run"]);
  await runMonitor();
  expect(await getCodes()).toEqual(["unknown", "learning"]);
  await runMonitor(3);
  expect(await getHealth()).toEqual({
    state: "healthy",
    reasons: [],
    limits: [{ code: "judge-off", text: "Judge off", severity: "info" }],
  });
  expect(await readPage("/")).toMatch(/The suite is healthy.*Healthy Judge off/);
});

test.each(["day", "month"])(
  "H1: a %s budget with no room for one more call makes a suite blind at once",
  async (cap) => {
    const judge = await startJudge();
    const { monitor, config, runMonitor, getCodes, readPage, listAlerts } = await startHealth({
      config: { judge: createJudgeConfig(judge) },
      suites: { clinic: { cases: createCases(2) } },
    });
    await runMonitor(4);
    expect(await getCodes()).toEqual(["healthy"]);
    // Room for two calls' cost, but not for one call's reservation.
    const budget = { [cap]: (judge.records.length + 2) * CALL_USD };
    await monitor.deploy({ config: { ...config, budget } });
    expect(await getCodes()).toEqual(["blind", "budget-spent"]);
    expect(await listAlerts()).toEqual([]);
    expect(await readPage("/")).toMatch(new RegExp(`1 suite needs attention.*The ${cap}&#39;s budget is spent`));
    await monitor.deploy({ config: { ...config, budget, judge: undefined } });
    expect(await getCodes(), "a suite with no paid call").toEqual(["healthy"]);
  },
);

test("H1: a used-up maxCallsPerDay makes a suite blind until the next UTC day", async () => {
  const { monitor, config, bot, runMonitor, getCodes } = await startHealth();
  await runMonitor(4);
  await monitor.deploy({
    config: { ...config, targets: { "clinic-bot": createBotTarget(bot, { maxCallsPerDay: 3 }) } },
  });
  await runMonitor();
  expect(await getCodes()).toEqual(["blind", "call-limit-reached"]);
  monitor.advance(16 * HOUR_MS);
  expect(await getCodes()).toEqual(["healthy"]);
});

test("H2: an outage that one suite finds holds for the others, until they get replies", async () => {
  const { bot, runMonitor, getCodes } = await startHealth({ suites: TWO_SUITES });
  await runMonitor(4);
  await runMonitor(4, "shop");
  const { answer } = bot;
  bot.answer = () => createError(502);
  await runMonitor();
  expect(await getCodes()).toEqual(["failing", "target-down"]);
  expect(await getCodes("shop")).toEqual(["failing", "shared-target-down"]);
  bot.answer = answer;
  await runMonitor(1, "shop");
  expect(await getCodes("shop")).toEqual(["healthy"]);
  await runMonitor();
  expect(await getCodes(), "recovering").toEqual(["failing", "target-down"]);
  bot.answer = () => createError(502);
  await runMonitor();
  expect(await getCodes("shop")).toEqual(["failing", "shared-target-down"]);
});

test("H2: a judge outage that one suite finds makes every suite blind", async () => {
  const judge = await startJudge();
  const { runMonitor, getCodes, getHealth } = await startHealth({
    config: { judge: createJudgeConfig(judge) },
    suites: TWO_SUITES,
  });
  await runMonitor(4, "shop");
  judge.decide = () => createErrorResponse(401, { message: "Bad key" });
  await runMonitor();
  expect(await getCodes("shop")).toEqual(["blind", "shared-monitor-blind"]);
  expect((await getHealth("shop")).reasons[0].text).toContain("judge");
});

test("H2: a stopped cron or an overdue run makes a suite blind", async () => {
  const { monitor, runMonitor, getCodes, getHealth, readPage } = await startHealth();
  await runMonitor(4);
  expect(await getCodes()).toEqual(["healthy"]);
  monitor.advance(6 * MINUTE_MS);
  expect(await getHealth()).toMatchObject({ state: "blind", reasons: [{ code: "cron-stopped" }] });
  expect(await readPage("/")).not.toMatch(/healthy/i);
  monitor.advance(25 * HOUR_MS);
  expect(await getCodes()).toEqual(["blind", "overdue"]);
});

test("H3: a critical case with HTTP 500 on every trial is named, counted against pass^k and broken", async () => {
  const { monitor, bot, runMonitor, getCodes, readPage } = await startHealth({
    suites: { clinic: { cases: [...createCases(12), BLEEDING] } },
  });
  const before = await runMonitor(4);
  const adHocBefore = await monitor.run({ suite: "clinic" });
  bot.answer = ({ message }) =>
    message === "bleeding" ? createError() : message === "case-0" ? "Wrong." : "All fine.";
  const run = await runMonitor();
  expect((await getCodes()).slice(0, 2)).toEqual(["failing", "critical-failed"]);
  expect(await readPage(`/runs/${run.id}`)).toMatch(/A critical case failed What broke bleeding \. [^.]*500/);
  const casePage = await readPage("/suites/clinic/case?id=bleeding");
  expect(casePage).toMatch(/Erroring.*gives an error for this case.*Planned trials passed 12 of 15/);
  expect(casePage).not.toContain("100%");
  for (const [a, b] of [
    [before, run],
    [adHocBefore, await monitor.run({ suite: "clinic" })],
  ]) {
    const { headline, changes } = await monitor.api(`/api/compare?a=${a.id}&b=${b.id}`);
    expect(headline).toContain("B breaks 1 critical case: bleeding");
    expect(changes[0]).toMatchObject({ case: "bleeding", change: "broke" });
  }
});

test("H3: errors of an outage or a brief restart do not count against a case", async () => {
  const { monitor, bot, runMonitor, readPage, getCodes } = await startHealth({
    suites: { clinic: { cases: [BLEEDING, ...createCases(3)] } },
  });
  await runMonitor(4);
  const restartEnd = monitor.now + 10_000;
  bot.answer = () => (monitor.now < restartEnd ? createError(502) : "All fine.");
  const restart = await runMonitor();
  const superseded = restart.results[0].trials.find(({ outcome }) => outcome === "error");
  expect(await getCodes()).toEqual(["healthy"]);
  expect(await readPage(`/runs/${restart.id}`)).toContain("Every case passed");
  expect(await readPage(`/runs/${restart.id}`)).not.toMatch(/502|Error /);
  expect(await readPage(`/trials/${superseded.id}`)).toContain("replaced after a brief error");
  expect(await readPage("/suites/clinic/case?id=bleeding")).not.toContain("with an error");
  bot.answer = () => createError(502);
  await runMonitor();
  expect(await readPage("/suites/clinic/case?id=bleeding")).toContain("Planned trials passed 15 of 15");
});

test("H4: an overruled failure needs no attention", async () => {
  const { monitor, broken, runMonitor, getCodes, readPage } = await startHealth({
    suites: { clinic: { cases: [BLEEDING, ...createCases(3)] } },
  });
  await runMonitor(4);
  broken.add("bleeding");
  const run = await runMonitor();
  const trial = run.results[0].trials[0].id;
  await monitor.api("/api/labels", { trial, outcome: "pass", cause: "case", author: "Ada" });
  expect(await getCodes()).toEqual(["healthy"]);
  expect(await readPage(`/runs/${run.id}`)).toContain("A critical failure was overruled");
  expect(await readPage("/suites/clinic/case?id=bleeding")).toContain("Overruled");
  expect(await readPage(`/trials/${trial}`)).toContain("Suggested edit:");
});

test("H4: a failing case keeps its suite from healthy, also when silenced, until it is accepted", async () => {
  const { monitor, broken, runMonitor, getCodes, readPage } = await startHealth({
    suites: { clinic: { cases: createCases(5) } },
  });
  broken.add("case-0");
  await runMonitor(4);
  await monitor.api("/api/silences", { suite: "clinic", duration: "1h", reason: "Later", author: "Ada" });
  expect(await getCodes()).toEqual(["degraded", "case-failing"]);
  expect(await readPage("/")).toMatch(/A case keeps failing.*Accept baseline/);
  await monitor.api("/api/suites/clinic/baseline", { author: "Ada" });
  expect(await getCodes()).toEqual(["healthy"]);
  await runMonitor();
  expect(await getCodes()).toEqual(["healthy"]);
  expect(await readPage("/suites/clinic/case?id=case-0")).toContain("Ada accepted its failures");
});

test("H5: Compare says which run confirmed a drop", async () => {
  const { monitor, broken, runMonitor } = await startHealth({ suites: { clinic: { cases: createCases(12) } } });
  const before = await runMonitor(5);
  broken.add("case-0").add("case-1").add("case-2");
  const after = await runMonitor();
  const compareRuns = (a, b) => monitor.api(`/api/compare?a=${a.id}&b=${b.id}`);
  const forward = await compareRuns(before, after);
  expect(forward.p).toBeGreaterThan(0.05);
  expect(forward).toMatchObject({ verdict: "worse", headline: expect.stringContaining("B confirmed a drop") });
  expect(await compareRuns(after, before)).toMatchObject({
    verdict: "better",
    headline: expect.stringContaining("A confirmed a drop"),
  });
  expect((await compareRuns(after, await runMonitor())).verdict).toBe("same");
});

test("H6: a case that failed 13 runs in a row is failing, and one that alternates is flaky", async () => {
  const { bot, broken, runMonitor, tickAfter, getDigest, readPage } = await startHealth({
    config: DIGEST,
    suites: { clinic: { cases: [...createCases(6), createCase("alternating")] } },
  });
  let callCount = 0;
  bot.answer = ({ message }) =>
    broken.has(message) || (message === "alternating" && callCount++ % 2) ? "Wrong." : "All fine.";
  await tickAfter(0);
  await runMonitor(8);
  broken.add("case-0");
  await runMonitor(13);
  expect(await getDigest()).toMatchObject({ alwaysFailing: ["case-0"], flaky: ["alternating"] });
  expect(await readPage("/suites/clinic")).toMatch(/case-0 Failing.*alternating Flaky/);
});

test.each([
  ["an outage", () => createError(502)],
  ["a drop", () => "Wrong."],
])("H6: a case that failed only during %s is not flaky", async (_, faultyAnswer) => {
  const { bot, runMonitor, tickAfter, getDigest } = await startHealth({
    config: DIGEST,
    suites: { clinic: { cases: createCases(6) } },
  });
  await tickAfter(0);
  await runMonitor(5);
  const { answer } = bot;
  bot.answer = faultyAnswer;
  await runMonitor(3);
  bot.answer = answer;
  await runMonitor(4);
  expect(await getDigest()).toMatchObject({ alwaysFailing: [], flaky: [], health: { reasons: expect.any(Array) } });
});

test("F3: the stale hint blames only a case that has passed as it stands", async () => {
  const createPriceCase = (id, price) => createCase(id, { expect: { contains: [price] } });
  const { bot, runMonitor, readPage, monitor } = await startHealth({
    suites: {
      clinic: { cases: [createPriceCase("old", "749 TL"), createPriceCase("new", "799 TL"), ...createCases(4)] },
    },
  });
  const setPrice = (price) => {
    bot.answer = () => ({ answer: `All fine. It costs ${price}.`, sources: [`It costs ${price}.`] });
  };
  setPrice("749 TL");
  await runMonitor(4);
  setPrice("649 TL");
  const run = await runMonitor();
  const readTrial = (id) => readPage(`/trials/${run.results.find((result) => result.case === id).trials[0].id}`);
  expect(await readTrial("old")).toContain("The case may be stale");
  expect(await readTrial("new")).toContain("The bot has never given the expected value");
  expect(await readTrial("new")).not.toContain("stale");
  expect(await readPage("/suites/clinic")).toMatch(/old Stale/);
  expect(await (await monitor.request(`/runs/${run.id}/export/xml`)).text()).toContain("has never given");
});

test("pages and exports show the turn that failed and its second opinion, though the conversation went on", async () => {
  let judgedCount = 0;
  const judge = await startJudge(({ userMessage }) =>
    userMessage === "first" && judgedCount++ === 0 ? { grounded: createNoVerdict("invented-detail", "fine") } : {},
  );
  const { monitor, runMonitor, readPage } = await startHealth({
    config: { judge: createJudgeConfig(judge) },
    suites: { clinic: { cases: [{ id: "talk", turns: [{ ask: "first" }, { ask: "second" }] }] } },
  });
  const run = await runMonitor();
  const [trial] = run.results[0].trials;
  expect([trial.outcome, trial.turns.length]).toEqual(["fail", 2]);
  const getExport = async (format) => (await monitor.request(`/runs/${run.id}/export/${format}`)).text();
  expect(parse(await getExport("csv"), { bom: true, columns: true })[0]).toMatchObject({
    turn: "1",
    ask: "first",
    second_opinion: "pass",
  });
  expect(await getExport("xml")).toMatch(/turn: 1\nasked: first.*Judged again, the reply passed/s);
  expect(await readPage(`/runs/${run.id}`)).toMatch(/User first .*Second opinion\. Judged again, the reply passed/);
  expect(await readPage(`/trials/${trial.id}`)).toMatch(/Second opinion.*Turn 2/);
});

test("a run of version 0.1, which stored no faults, still shows its conclusion", async () => {
  const { monitor, broken, runMonitor, readPage } = await startHealth({
    suites: { clinic: { cases: [BLEEDING, ...createCases(3)] } },
  });
  const before = await runMonitor(4);
  broken.add("bleeding");
  const run = await runMonitor();
  monitor.d1.rows("UPDATE runs SET assessment = json_remove(assessment, '$.faults')");
  expect(await readPage(`/runs/${run.id}`)).toMatch(/A critical case failed [^.]*\. What broke bleeding/);
  expect((await monitor.api(`/api/compare?a=${before.id}&b=${run.id}`)).headline).toContain(
    "B confirmed a critical failure",
  );
});

test("the health of 40 suites takes as many queries as that of one", async () => {
  const suites = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`s${index}`, { cases: [BLEEDING] }]));
  const { monitor } = await startHealth({ suites });
  const [all, single] = [monitor.app(), monitor.app()];
  await loadHealth(all);
  await loadHealth(single, { suites: monitor.project.suites.slice(0, 1) });
  expect(all.db.queries).toBe(single.db.queries);
});
