// The page of `agreesWith` changes, breaks or loses an item, and nobody edits a case.
import { describe, expect, test } from "vitest";
// Loaded beforehand, because virtual time does not wait for a dynamic import.
import "../../src/core/source/asked-values.ts";
import "../../src/core/source/parse-source.ts";
import { DAY_MS, MINUTE_MS } from "../../src/core/time.ts";
import { respondWith } from "./services.ts";
import { startTimeline } from "./timeline.ts";

const url = "https://site.test/prices";
const PRICES = { Whitening: 749, Filling: 1310, Crown: 4570, Implant: 19_300 };
const OTHER_CASES = Array.from({ length: 60 }, (_, index) => ({ id: `other${index}`, ask: `Other ${index}?` }));

const createPriceCases = (fields = {}, hasItem = true) =>
  Object.keys(PRICES).map((item) => ({
    id: item,
    ask: `How much is ${item}?`,
    expect: { agreesWith: hasItem ? { url, item } : url },
    ...fields,
  }));

const createPage = (prices) => () => {
  const rows = Object.entries(prices).map(([name, price]) => `<tr><td>${name}</td><td>${price} TL</td></tr>`);
  return new Response(`<table><tr><th>Service</th><th>Price</th></tr>${rows.join("")}</table>`, {
    headers: { "content-type": "text/html" },
  });
};

/** The bot quotes its own index, so its evidence supports whatever it says. */
const createAnswer =
  (prices) =>
  ({ message }) => {
    const name = Object.keys(prices).find((key) => message.includes(key));
    return name ? { answer: `${name} is ${prices[name]} TL.`, sources: [`${name}: ${prices[name]} TL`] } : "All fine.";
  };

async function startMonitor(suite, settings = {}) {
  const timeline = await startTimeline({ suite, ...settings });
  timeline.site.respond = createPage(PRICES);
  timeline.bot.answer = createAnswer(PRICES);
  await timeline.runMonitor(5);
  expect(timeline.takeEvents()).toEqual([]);
  return timeline;
}

const getHealth = async ({ listItems }) => (await listItems("/api/suites"))[0].health.state;
const queryCount = ({ db }, source) => db.rows(`SELECT count(*) AS count FROM ${source}`)[0].count;

test.each([
  ["with an item", true],
  ["with a URL alone", false],
])("%s, a new price on the page raises an alert, and fixing the bot resolves it", async (_, hasItem) => {
  const timeline = await startMonitor({ cases: [...createPriceCases({}, hasItem), ...OTHER_CASES] });
  const { site, bot, runMonitor, takeEvents } = timeline;
  expect(site.callCount).toBe(5);
  site.respond = createPage({ ...PRICES, Whitening: 799 });
  const run = await runMonitor();
  expect(takeEvents()).toEqual(["notice case-regressed"]);
  expect(site.callCount).toBe(6);
  const [alert] = await timeline.listFiring();
  expect(alert.cases).toEqual(["Whitening"]);
  expect(alert.diagnosis).toMatchObject([{ kind: "page-changed" }]);
  expect(timeline.getLastSlackText()).toMatch(/went from 749 TL to 799 TL/);

  site.respond = createPage({ ...PRICES, Whitening: 849 });
  const [trial] = await timeline.listTrials(run, "Whitening");
  const html = await (await timeline.request(`/trials/${trial.id}`)).text();
  expect(html).toContain("Service: Whitening | Price: 799 TL");
  expect(site.callCount).toBe(6);

  bot.answer = createAnswer({ ...PRICES, Whitening: 849 });
  await runMonitor(2);
  expect(takeEvents()).toEqual(["resolved case-regressed"]);
});

test("a price that the page and the bot change together sends nothing", async () => {
  const { site, bot, runMonitor, takeEvents } = await startMonitor({ cases: createPriceCases({ critical: true }) });
  site.respond = createPage({ ...PRICES, Crown: 4990 });
  bot.answer = createAnswer({ ...PRICES, Crown: 4990 });
  expect((await runMonitor(2)).passRate).toBe(1);
  expect(takeEvents()).toEqual([]);
});

test("control replies use their stored page, so a page change beside an edit is still the bot's failure", async () => {
  const suite = { cases: [...createPriceCases(), ...OTHER_CASES] };
  const { site, deploy, runMonitor, takeEvents, listFiring } = await startMonitor(suite);
  await deploy({ suite: { ...suite, defaults: { expect: { maxChars: 500 } } } });
  site.respond = createPage({ ...PRICES, Whitening: 799 });
  await runMonitor();
  expect(takeEvents()).toEqual(["notice case-regressed"]);
  expect((await listFiring())[0].diagnosis).toMatchObject([{ kind: "page-changed" }]);
  expect(site.callCount).toBe(6);
});

test("several consumers see one copy of a page that differs in every response", async () => {
  const cases = Array.from({ length: 40 }, (_, index) => ({
    id: `c${index}`,
    ask: `${index}?`,
    expect: { agreesWith: url },
  }));
  const timeline = await startTimeline({ suite: { cases }, target: { concurrency: 15 } });
  timeline.site.respond = () => createPage({ Whitening: 700 + timeline.site.callCount })();
  timeline.bot.getLatencyMs = () => 9000;
  const run = await timeline.finishRun(await timeline.startRun({ monitor: false }));
  const results = await timeline.listItems(`/api/runs/${run.id}/results`);
  expect(new Set(results.map(({ trials }) => trials[0].turns[0].source.hash)).size).toBe(1);
  expect(timeline.site.callCount).toBeLessThanOrEqual(3);
});

describe("a page that cannot be used", () => {
  test("is an error of its cases, and pages only once critical cases have gone unchecked twice", async () => {
    const timeline = await startMonitor({ cases: createPriceCases({ critical: true }) });
    const { site, runMonitor, takeEvents } = timeline;
    site.respond = () => respondWith(503);
    expect(await runMonitor()).toMatchObject({ counts: { pass: 0, fail: 0 }, errors: { source: 12 } });
    expect(takeEvents()).toEqual(["notice monitor-blind"]);
    expect(timeline.getLastSlackText()).toContain("HTTP 503. Check that the site is up.");
    await runMonitor();
    expect(takeEvents()).toEqual(["page monitor-blind (updated)"]);
    site.respond = createPage(PRICES);
    await runMonitor(2);
    expect(takeEvents()).toEqual(["resolved monitor-blind"]);
  });

  test("does not hide another check's failure", async () => {
    const cases = createPriceCases({ critical: true }).map((one) => ({
      ...one,
      expect: { ...one.expect, contains: "TL" },
    }));
    const { site, bot, runMonitor, takeEvents } = await startMonitor({ cases });
    site.respond = () => respondWith(404);
    bot.answer = () => "Sorry.";
    await runMonitor();
    expect(takeEvents()).toContain("page critical-failed");
  });

  test.each([undefined, 20])(
    "for one case, with sample %s, is one notice if it lasts and none if it does not",
    async (sample) => {
      const timeline = await startMonitor({ cases: [...createPriceCases(), ...OTHER_CASES], sample });
      const { site, runMonitor, takeEvents } = timeline;
      const { Crown: _, ...remaining } = PRICES;
      async function runUntilError() {
        site.respond = createPage(remaining);
        for (let count = 0; !(await runMonitor()).errors.source; count += 1) expect(count).toBeLessThan(5);
      }
      await runUntilError();
      site.respond = createPage(PRICES);
      await runMonitor();
      await runUntilError();
      expect(takeEvents()).toEqual([]);
      await runMonitor();
      expect(takeEvents()).toEqual(["notice monitor-blind"]);
      expect(timeline.getLastSlackText()).toContain('has no item "Crown". If it was renamed');
      await runMonitor(3);
      await timeline.tick();
      expect([takeEvents(), await getHealth(timeline)]).toEqual([[], "blind"]);
      site.respond = createPage(PRICES);
      await runMonitor(2);
      expect(takeEvents()).toEqual(["resolved monitor-blind"]);
    },
  );
});

test("a page is stored once, and pruned with its last transcript unless a label keeps that", async () => {
  const timeline = await startMonitor({ cases: createPriceCases() }, { config: { retention: { transcripts: "2d" } } });
  const { site, bot, runMonitor } = timeline;
  const countPages = () => queryCount(timeline, "contents WHERE body ->> '$.url' IS NOT NULL");
  expect(countPages()).toBe(1);
  site.respond = createPage({ ...PRICES, Crown: 4990 });
  const run = await timeline.finishRun(await timeline.startRun({ monitor: false }));
  const [trial] = await timeline.listTrials(run, "Crown");
  await timeline.addLabel(trial.id, "fail");
  site.respond = createPage({ ...PRICES, Crown: 5200 });
  bot.answer = createAnswer({ ...PRICES, Crown: 5200 });
  await timeline.advanceClock(5 * DAY_MS);
  const latest = await runMonitor();
  await timeline.tick();
  expect([countPages(), queryCount(timeline, "run_sources")]).toEqual([2, 1]);
  expect(await (await timeline.request(`/trials/${trial.id}`)).text()).toContain("Service: Crown | Price: 4990 TL");
  expect(queryCount(timeline, `run_sources WHERE run_id = '${latest.id}'`)).toBe(1);
});

test("a probe reads the page anew, leaves no row when it passes, and finds a change between runs", async () => {
  const timeline = await startMonitor({ cases: createPriceCases({ critical: true }), probe: "1m" });
  const { site, takeEvents } = timeline;
  async function runProbes(minuteCount) {
    for (let minute = 0; minute < minuteCount; minute += 1) {
      await timeline.advanceClock(MINUTE_MS);
      await timeline.tick();
    }
  }
  await runProbes(4);
  expect([site.callCount, queryCount(timeline, "run_sources")]).toEqual([9, 5]);
  site.respond = () => respondWith(503);
  await runProbes(5);
  site.respond = createPage(PRICES);
  await runProbes(10);
  expect(takeEvents().filter((event) => event.startsWith("page"))).toEqual([]);
  site.respond = createPage({ ...PRICES, Crown: 4990 });
  await runProbes(10);
  expect(takeEvents()).toContain("page critical-failed");
});
