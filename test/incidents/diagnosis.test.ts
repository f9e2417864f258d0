// An alert says what changed, and a new version of the bot starts a monitor run.
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../src/core/time.ts";
import { createCases } from "../support/alerting.ts";
import { createBotTarget } from "../support/server.ts";
import { NOTIFY } from "./services.ts";
import { startWithBaseline } from "./timeline.ts";

const target = { reply: { ...createBotTarget({}).reply, version: "$.version" } };
const createSource = (text) => ({ title: "status", text });

/** Its bot answers from one passage, with the version `bot.version`. */
const startSuite = (settings = {}) =>
  startWithBaseline({
    suite: { cases: createCases(17) },
    target,
    setUp({ bot }) {
      bot.version = "v41";
      bot.answer = () => ({
        answer: "All fine.",
        sources: [createSource("All fine: call 555 0101.")],
        version: bot.version,
      });
    },
    ...settings,
  });

const readPage = async ({ request }, path) => (await request(path)).text();

describe("a diagnosis", () => {
  test("leads the Slack message and the run's page, and is in the API and the other payloads", async () => {
    const timeline = await startSuite();
    timeline.bot.answer = () => ({ answer: "Sorry.", version: "v42" });
    const run = await timeline.runMonitor();
    const text = "Began with version v42. 17 of 17 failures retrieved nothing.";
    const [{ diagnosis, failures }] = await timeline.listFiring();
    expect(diagnosis).toEqual([
      { kind: "retrieval-empty", caseCount: 17, detail: "17 of 17 failures retrieved nothing." },
      { kind: "version-changed", caseCount: 17, detail: "Began with version v42." },
    ]);
    expect(timeline.getLastSlackText().split("\n").slice(2, 4)).toEqual([NOTIFY[0].mention, `*What changed:* ${text}`]);
    expect(timeline.payloads.webhook.at(-1).data.diagnosis).toEqual(diagnosis);
    expect(timeline.payloads.pagerDuty.at(-1).payload).toMatchObject({
      summary: expect.stringContaining(text),
      custom_details: { diagnosis },
    });
    expect(await readPage(timeline, `/runs/${run.id}`)).toContain(text);
    expect(await readPage(timeline, `/trials/${failures[0].trial}`)).toContain("<del>All fine: call 555 0101.</del>");
  });

  test.each([
    ["555 9876", "9876"],
    ["4111 1111 1111 1111", "4111"],
    ["TR33 0006 1005 1978 6457 8413 26", "1005"],
    ["jane.doe@mail.example", "jane.doe"],
  ])("masks %s and escapes the bot's text in notifications only", async (value, hiddenPart) => {
    const timeline = await startSuite();
    const sources = [createSource(`All fine: call ${value}.`)];
    timeline.bot.answer = () => ({ answer: "Sorry.", sources, version: "<!channel>" });
    await timeline.runMonitor();
    const [{ diagnosis }] = await timeline.listFiring();
    expect(diagnosis[0]).toMatchObject({ kind: "source-changed", detail: expect.stringContaining(value) });
    const { webhook, pagerDuty } = timeline.payloads;
    const sent = [
      webhook.at(-1).data.diagnosis[0].detail,
      pagerDuty.at(-1).payload.summary,
      timeline.getLastSlackText(),
    ];
    for (const text of sent) expect(text).toMatch(/went from .*•/);
    expect(sent.map((text) => /went from .*/.exec(text)).join()).not.toContain(hiddenPart);
    expect(timeline.getLastSlackText()).toContain("&lt;!channel&gt;");
    expect(timeline.getLastSlackText()).not.toContain("<!channel>");
  });

  test.each(["1.250.000 TL", "18:00", "2027-03-05"])("does not mask %s", async (value) => {
    const timeline = await startSuite();
    timeline.bot.answer = () => ({ answer: "Sorry.", sources: [createSource(`All fine: ${value}.`)] });
    await timeline.runMonitor();
    expect(timeline.payloads.webhook.at(-1).data.diagnosis[0].detail).toContain(`to ${value}.`);
  });

  test("keeps only kinds and counts with transcripts: false", async () => {
    const timeline = await startSuite({
      config: { notify: NOTIFY.map((entry) => ({ ...entry, transcripts: false })) },
    });
    timeline.bot.answer = () => ({ answer: "Sorry.", sources: [{ title: "other", text: "No." }], version: "v42" });
    await timeline.runMonitor();
    expect(timeline.getLastSlackText()).toContain("17 failures no longer retrieved a source.");
    expect(JSON.stringify([timeline.payloads, timeline.getLastSlackText()])).not.toMatch(/v42|status/);
  });

  test.each([
    ["many failures", 60, 10, /^40 of 40 failures \(a sample of \d+\)/],
    ["large passages", 6, 450_000, /^4 of 4 failures \(a sample of 6\)/],
  ])("of %s is a sample, and says so", async (_name, caseCount, passageChars, expectedText) => {
    const timeline = await startSuite({ suite: { cases: createCases(caseCount), sample: "all" } });
    timeline.bot.answer = () => ({ answer: "Sorry.", sources: ["x".repeat(passageChars)] });
    await timeline.runMonitor();
    expect((await timeline.listFiring())[0].diagnosis[0].detail).toMatch(expectedText);
  });

  test("is empty for a case that has never passed, and for an alert stored without one", async () => {
    const timeline = await startSuite();
    const newCase = { id: "new", ask: "new", critical: true, expect: { contains: ["never"] } };
    await timeline.deploy({ suite: { cases: [...createCases(17), newCase] } });
    await timeline.runMonitor();
    expect(await timeline.listFiring()).toMatchObject([{ kind: "critical-failed", diagnosis: [] }]);
    expect(timeline.getLastSlackText()).not.toContain("What changed");
    timeline.db.rows("UPDATE alerts SET body = json_remove(body, '$.diagnosis')");
    expect(await timeline.listFiring()).toMatchObject([{ diagnosis: [] }]);
  });

  test("no longer counts a failure that review overruled", async () => {
    const timeline = await startSuite();
    timeline.bot.answer = () => ({ answer: "Sorry." });
    await timeline.runMonitor();
    await timeline.addLabel((await timeline.listFiring())[0].failures[0].trial);
    expect((await timeline.listFiring())[0].diagnosis).toMatchObject([{ caseCount: 16 }]);
  });
});

describe("a version", () => {
  async function startScheduledSuites() {
    const cases = createCases(6);
    const schedule = "0 0 1 1 *";
    const timeline = await startSuite({
      suites: { clinic: { cases, schedule }, shop: { cases, schedule }, manual: { cases } },
    });
    await timeline.tick();
    const listMonitorRuns = () => timeline.listItems("/api/runs?monitor=true&limit=100");
    /** Runs one case ad hoc, then a tick a minute later. Returns the suites that the tick started. */
    async function askAndTick(body = {}) {
      const earlierCount = (await listMonitorRuns()).length;
      await timeline.finishRun(await timeline.startRun({ monitor: false, cases: ["case-0"], ...body }));
      await timeline.advanceClock(MINUTE_MS);
      await timeline.tick();
      return (await listMonitorRuns())
        .slice(0, -earlierCount)
        .map(({ suite }) => suite)
        .toSorted();
    }
    return { ...timeline, askAndTick };
  }

  test("that is new in an ad-hoc run starts the target's scheduled suites, at most once in 15 minutes", async () => {
    const { bot, askAndTick, advanceClock } = await startScheduledSuites();
    expect(await askAndTick()).toEqual([]);
    bot.version = "v42";
    expect(await askAndTick()).toEqual(["clinic", "shop"]);
    for (bot.version of ["v43", "v44"]) expect(await askAndTick()).toEqual([]);
    await advanceClock(12 * MINUTE_MS);
    expect(await askAndTick()).toEqual(["clinic", "shop"]);
    await advanceClock(20 * MINUTE_MS);
    bot.version = "v41";
    expect(await askAndTick()).toEqual([]);
  });

  test("starts nothing if it is the first, or if a monitor run saw it", async () => {
    const { bot, db, askAndTick, runMonitor } = await startScheduledSuites();
    db.rows("DELETE FROM marks WHERE name LIKE 'versions/%'");
    expect(await askAndTick()).toEqual([]);
    bot.version = "v42";
    await runMonitor();
    expect(await askAndTick()).toEqual([]);
  });

  test("that differs in every reply starts one round of runs, and is neither stored nor diagnosed", async () => {
    const { bot, db, askAndTick, advanceClock, runMonitor, listFiring } = await startScheduledSuites();
    bot.answer = () => ({ answer: "All fine.", version: `request-${bot.calls.length}` });
    const started = [];
    for (let index = 0; index < 6; index += 1) {
      started.push(...(await askAndTick()));
      await advanceClock(20 * MINUTE_MS);
    }
    expect(started).toEqual(["clinic", "shop"]);
    const [{ body }] = db.rows("SELECT body FROM marks WHERE name LIKE 'versions/%'");
    expect(JSON.parse(body).known).toHaveLength(2);
    bot.answer = () => ({ answer: "Sorry.", version: `request-${bot.calls.length}` });
    expect(await runMonitor()).not.toHaveProperty("versions");
    expect((await listFiring())[0].diagnosis).toMatchObject([{ kind: "reply-changed" }]);
  });

  test("and the label of an ad-hoc run are served, and marked at the next run of the chart", async () => {
    const timeline = await startScheduledSuites();
    timeline.bot.version = "v42";
    await timeline.askAndTick({ label: "deploy <7>" });
    expect((await timeline.listItems("/api/runs?suite=clinic")).slice(0, 2)).toMatchObject([
      { monitor: true, versions: ["v42"] },
      { monitor: false, label: "deploy <7>" },
    ]);
    expect(await readPage(timeline, "/suites/clinic")).toContain("6 of 6 passed. Version v42. deploy &lt;7&gt;");
    for (const label of [" ", "x".repeat(101)])
      expect((await timeline.request("/api/runs", { suite: "clinic", label })).status).toBe(400);
  });
});
