// Self-monitoring: budget, stalls, health, heartbeat and digest.
import { expect, test } from "vitest";
import { getFiringAlerts, putAlert } from "../src/adapters/d1/alerts.ts";
import { runTick } from "../src/app/tick.ts";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, createCase, createCases, startAlerting } from "./support/alerting.ts";
import { startD1Replica } from "./support/d1-replica.ts";
import { CALL_USD, createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { startServer } from "./support/server.ts";

test.each([
  ["samples shrink", "0 */6 * * *", 130],
  ["runs are thinned", "0 */2 * * *", 85],
])(
  "over budget, %s, one notice is sent, and the last day's critical case is checked",
  async (_, schedule, budgetedCallCount) => {
    const judge = await startJudge();
    const { monitor, tickAfter, listEvents, listAlerts, listPagerActions } = await startAlerting({
      now: "2027-03-28T22:00:00Z",
      config: {
        judge: createJudgeConfig(judge, "gemini", { maxOutputTokens: 1000 }),
        budget: { month: budgetedCallCount * CALL_USD },
      },
      suites: { clinic: { schedule, cases: [BLEEDING, ...createCases(12)] } },
    });
    for (let hours = 0; hours < 3 * 24; hours += 2) await tickAfter(2 * HOUR_MS);
    const { items: runs } = await monitor.api("/api/runs?limit=200");
    expect(runs[0]).toMatchObject({ critical: { pass: 1 }, createdAt: expect.stringContaining("2027-03-31") });
    expect(runs.filter((run) => run.counts.error > 0)).toEqual([]);
    expect(listEvents().filter((event) => !event.includes("reminder"))).toEqual(["alert.firing budget-paced"]);
    expect((await listAlerts())[0].summary).toContain("forecast");
    expect(listPagerActions()).toEqual([]);
  },
);

test("a stalled run is monitor-blind, stops the heartbeat and /health, and pages at the second missed run", async () => {
  const heartbeat = await startServer(() => new Response("OK"));
  const { monitor, tickAfter, listEvents, listPagerActions } = await startAlerting({
    config: { heartbeat: heartbeat.url },
    suites: { clinic: { schedule: "0 * * * *", cases: [BLEEDING] } },
  });
  const getHealthStatus = async () => (await monitor.fetch("/health")).status;
  const runTickWithoutConsumer = (ms) => {
    monitor.advance(ms);
    return runTick(monitor.app(), monitor.now);
  };
  expect(await getHealthStatus()).toBe(503);
  await runTickWithoutConsumer(0);
  await runTickWithoutConsumer(14 * MINUTE_MS);
  expect([await getHealthStatus(), heartbeat.requests.length, listEvents()]).toEqual([200, 2, []]);
  await runTickWithoutConsumer(MINUTE_MS);
  await runTickWithoutConsumer(MINUTE_MS);
  expect([await getHealthStatus(), heartbeat.requests.length, listEvents(), listPagerActions()]).toEqual([
    503,
    2,
    ["alert.firing monitor-blind"],
    [],
  ]);
  await runTickWithoutConsumer(44 * MINUTE_MS);
  expect(listPagerActions()).toEqual(["trigger"]);

  await monitor.drain();
  await tickAfter(MINUTE_MS);
  expect([await getHealthStatus(), heartbeat.requests.length, listPagerActions()]).toEqual([
    200,
    3,
    ["trigger", "resolve"],
  ]);
  monitor.advance(5 * MINUTE_MS);
  expect(await getHealthStatus()).toBe(503);
});

test("a due run that cannot be started is monitor-blind", async () => {
  const wrapD1 = (d1) => ({
    ...d1,
    batch: (statements) =>
      statements.some(({ text }) => text.includes("INTO runs"))
        ? Promise.reject(new Error("SQLITE_ERROR"))
        : d1.batch(statements),
  });
  const { tickAfter, listEvents, getLastSlackText } = await startAlerting({
    wrapD1,
    suites: { clinic: { schedule: "0 * * * *", cases: [BLEEDING] } },
  });
  for (const minutes of [0, 15]) await expect(tickAfter(minutes * MINUTE_MS)).rejects.toThrow("start");
  expect(listEvents()).toEqual(["alert.firing monitor-blind"]);
  expect(getLastSlackText()).toContain("could not be started");
});

test("the digest comes once a day at local time, with health, rate, spend and always-failing cases", async () => {
  const { monitor, broken, runMonitor, tickAfter, listEvents, getLastSlackText, listPagerActions } =
    await startAlerting({
      config: { digest: { at: "13:00", timezone: "Europe/Istanbul" } },
      suites: { clinic: { cases: ["hours", "prices", "parking", "address"].map((id) => createCase(id)) } },
    });
  const countDigests = () => listEvents().filter((event) => event === "digest").length;
  await tickAfter(0);
  broken.add("prices").add("parking");
  await runMonitor();
  broken.delete("parking");
  await runMonitor();
  await tickAfter(58 * MINUTE_MS);
  expect(countDigests()).toBe(0);
  monitor.advance(9 * MINUTE_MS);
  await Promise.all([monitor.tick(), monitor.tick()]);
  await tickAfter(MINUTE_MS);
  expect([countDigests(), listPagerActions()]).toEqual([1, []]);
  expect(getLastSlackText()).toMatch(/\$0\.00 of \$100\.00.*degraded, 62\.5% over 2 runs.*Always failing: prices$/s);
  await tickAfter(24 * HOUR_MS);
  expect(countDigests()).toBe(2);
});

test("with 200 suites firing, a tick stays within D1's queries, calls one at a time and reads few rows", async () => {
  const suite = { schedule: "0 * * * *", cases: [{ ...BLEEDING, repeats: 1 }] };
  const { wrapD1, countRowsRead } = await startD1Replica();
  const { monitor, config, broken, slack, runMonitor } = await startAlerting({
    wrapD1,
    suites: Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`suite-${index}`, suite])),
  });
  await monitor.deploy({ config: { ...config, notify: config.notify.slice(0, 1) } });
  broken.add("bleeding");
  await runMonitor(1, "suite-0");
  // The other suites get copies of that alert, since 200 real runs would take minutes.
  const { db } = monitor.app();
  const [alert] = await getFiringAlerts(db);
  await db.batch(monitor.project.suites.slice(1).map(({ name }) => putAlert({ ...alert, id: name, suite: name })));

  monitor.advance(MINUTE_MS);
  await runTick(monitor.app(), monitor.now);
  const rowsRead = await countRowsRead(() => runTick(monitor.app(), monitor.now));
  expect(rowsRead).toBeGreaterThan(200);
  expect(rowsRead).toBeLessThan(200 * 8);

  monitor.advance(4 * HOUR_MS);
  const app = monitor.app();
  await runTick(app, monitor.now);
  expect(app.db.queries).toBeLessThan(650);
  expect([slack.requests.length, slack.maxOpen]).toEqual([41, 1]);
});
