// While an unsilenced page fires, a notifier that takes pages has accepted it, or /health is 503.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { setJudgeDrift } from "../src/app/alerts/monitor-wide.ts";
import { findAlertingProblems } from "../src/cli/deploy/readiness.ts";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, startAlerting } from "./support/alerting.ts";
import { startServer } from "./support/server.ts";

const MENTION = "subteam";
const TWO_SUITES = { clinic: { cases: [BLEEDING] }, shop: { cases: [BLEEDING] } };
/** Never due within a test. */
const YEARLY = "0 0 1 1 *";

/** `overrides` maps each notifier to keep (slack, hook, pager) to its extra keys. */
async function startPaging(overrides, options) {
  const services = await startAlerting(options);
  const { monitor, config } = services;
  const [slack, hook, pager] = config.notify;
  const setNotifiers = (changed) => {
    const notify = Object.entries(changed).map(([name, keys]) => ({ ...{ slack, hook, pager }[name], ...keys }));
    return monitor.deploy({ config: { ...config, notify } });
  };
  for (const server of [services.slack, services.hook, services.pager]) {
    server.accepted = [];
    server.handler = (request) => {
      const status = typeof server.status === "function" ? server.status(request) : server.status;
      if (status) return new Response(`Refused: ${request.text.slice(0, 2000)}`, { status });
      server.accepted.push(request);
      return {};
    };
  }
  await setNotifiers(overrides);
  await monitor.tick();
  return {
    ...services,
    setNotifiers,
    getHealth: async () => (await monitor.fetch("/health")).status,
    /** Such as "critical-failed firing @", where @ is a mention. */
    listSlack: () =>
      services.slack.accepted.map(({ body: { text } }) => {
        const states = /: ([a-z ,-]+)\./.exec(text)?.[1] ?? "test";
        return text.includes(MENTION) ? `${states} @` : states;
      }),
    listIncidentEvents: () => services.pager.accepted.map(({ body }) => [body.event_action, body.dedup_key]),
    async tickMinutes(count) {
      for (let minute = 0; minute < count; minute += 1) await services.tickAfter(MINUTE_MS);
    },
    async sendTest() {
      await monitor.api("/api/notifiers/test", {});
      await monitor.drain();
    },
    /** Returns a function that ends the silence. */
    async createSilence(scope = { suite: "clinic" }, duration = "1h") {
      const { id } = await monitor.api("/api/silences", { ...scope, author: "ops", reason: "Known.", duration });
      await monitor.drain();
      return async () => {
        await monitor.api(`/api/silences/${id}`, undefined, { method: "DELETE" });
        await monitor.drain();
      };
    },
  };
}

test("D1: a refused page reaches the notice channel, and fails /health until it is accepted", async () => {
  const heartbeat = await startServer(() => ({}));
  const { broken, runMonitor, pager, getHealth, getLastSlackText, listSlack, tickMinutes, sendTest, listAlerts } =
    await startPaging({ slack: { onCall: false }, pager: {} }, { config: { heartbeat: heartbeat.url } });
  pager.status = ({ body }) => body.event_action === "trigger" && 400;
  broken.add("bleeding");
  await runMonitor();
  expect(await getHealth()).toBe(503);
  expect(getLastSlackText()).toContain("did not take a message (critical-failed in clinic): HTTP 400");

  await sendTest();
  await tickMinutes(6);
  expect([await getHealth(), heartbeat.requests.length]).toEqual([503, 1]);
  expect(pager.requests.filter(({ body }) => body.event_action === "trigger")).toHaveLength(3);
  expect(listSlack()).toEqual(["notifier-failed firing @", "test"]);

  pager.status = undefined;
  await sendTest();
  expect(pager.accepted.at(-1).body.payload.class).toBe("critical-failed");
  expect(await getHealth()).toBe(200);
  expect(await listAlerts("?state=firing")).toMatchObject([{ kind: "critical-failed" }]);
  await tickMinutes(1);
  expect(heartbeat.requests).toHaveLength(2);
});

test("D1: a retryable refusal fails /health at once, and its retry is not duplicated", async () => {
  const { broken, runMonitor, pager, getHealth, tickMinutes } = await startPaging({ pager: {} });
  pager.status = 503;
  broken.add("bleeding");
  await runMonitor();
  expect(await getHealth()).toBe(503);
  await tickMinutes(7);
  pager.status = undefined;
  await tickMinutes(6);
  expect([await getHealth(), pager.accepted.length]).toEqual([200, 1]);
});

test("D1: notifiers that refuse only pages cause no message loop, and overlapping ticks offer one copy", async () => {
  const { monitor, broken, runMonitor, slack, pager, hook, sendTest, getHealth } = await startPaging({
    slack: {},
    pager: {},
    hook: { onCall: false },
  });
  slack.status = pager.status = ({ text }) => text.includes("bleeding") && 400;
  broken.add("bleeding");
  await runMonitor();
  await sendTest();
  expect(slack.requests.length + pager.requests.length + hook.requests.length).toBeLessThan(15);
  expect(await getHealth()).toBe(503);
  pager.status = undefined;
  monitor.advance(5 * MINUTE_MS);
  await Promise.all([monitor.tick(), monitor.tick(), monitor.tick()]);
  expect(pager.accepted.filter(({ body }) => body.payload?.class === "critical-failed")).toHaveLength(1);
  await monitor.tick();
  expect(await getHealth()).toBe(200);
});

test("D1, P3: each lost page is reported, and a notifier with suites gets only those suites' failures", async () => {
  const { broken, runMonitor, slack, hook, pager, getLastSlackText } = await startPaging(
    { slack: { onCall: false }, hook: { suites: ["shop"], onCall: false }, pager: {} },
    { suites: { ...TWO_SUITES, bank: { cases: [BLEEDING] } } },
  );
  pager.status = 400;
  broken.add("bleeding");
  await runMonitor(1, "clinic");
  expect(hook.requests).toEqual([]);
  await runMonitor(1, "shop");
  await runMonitor(1, "bank");
  expect(slack.requests).toHaveLength(3);
  expect(getLastSlackText()).toContain("critical-failed in bank, critical-failed in shop, critical-failed in clinic");
  expect(hook.requests.map(({ body }) => body.data.summary)).toEqual([
    "pagerduty:ROUTING_KEY did not take a message (critical-failed in shop): HTTP 400",
  ]);
});

test.each([
  ["sent", false, 200, 0],
  ["sent", true, 200, 0],
  ["pruned", true, 200, 0],
  ["failed", true, 503, 1],
])("D1: a stored alert without receipts (delivery %s, migrated %s)", async (state, isMigrated, health, resentCount) => {
  const { monitor, broken, runMonitor, pager, getHealth, tickMinutes } = await startPaging({ pager: {} });
  broken.add("bleeding");
  await runMonitor();
  await monitor.d1.rows("UPDATE alerts SET body = json_remove(body, '$.told.receipts')");
  await (state === "pruned"
    ? monitor.d1.rows("DELETE FROM deliveries")
    : monitor.d1.rows("UPDATE deliveries SET state = ?", state));
  if (isMigrated) await monitor.d1.rows(/^UPDATE[^;]*/m.exec(readFileSync("migrations/0006_receipts.sql", "utf8"))[0]);
  await tickMinutes(1);
  expect(await getHealth()).toBe(health);
  await tickMinutes(5);
  expect([await getHealth(), pager.requests.length - 1]).toEqual([200, resentCount]);
});

test("D2: deploy and /health call a monitor mute when no notifier takes a suite's pages", async () => {
  const { monitor, setNotifiers, getHealth } = await startPaging(
    { slack: { onCall: false } },
    { suites: { clinic: { schedule: YEARLY, cases: [BLEEDING] } } },
  );
  const [suitePages, monitorPages] = ['pages of the suite "clinic"', "monitor's own pages"].map((text) =>
    expect.stringContaining(text),
  );
  expect([findAlertingProblems(monitor.project), await getHealth()]).toEqual([[suitePages, monitorPages], 503]);
  await setNotifiers({ slack: { onCall: false }, pager: { suites: ["clinic"] } });
  expect([findAlertingProblems(monitor.project), await getHealth()]).toEqual([[monitorPages], 200]);
  await setNotifiers({ pager: {} });
  expect([findAlertingProblems(monitor.project), await getHealth()]).toEqual([[], 200]);
});

test("D2: with no notifier, /health fails only while an unsilenced page fires", async () => {
  const { broken, runMonitor, getHealth, createSilence, setNotifiers, tickMinutes } = await startPaging(
    {},
    { suites: { clinic: { schedule: YEARLY, cases: [BLEEDING] } } },
  );
  expect(await getHealth()).toBe(200);
  broken.add("bleeding");
  await runMonitor();
  expect(await getHealth()).toBe(503);
  const endSilence = await createSilence();
  expect(await getHealth()).toBe(200);
  await endSilence();
  expect(await getHealth()).toBe(503);
  await setNotifiers({ pager: {} });
  await tickMinutes(1);
  expect(await getHealth()).toBe(200);
});

/** Both suites are down. `down` holds the suites whose question gets an error. */
async function startOutage(prepare = () => {}) {
  const suites = Object.fromEntries(["clinic", "shop"].map((ask) => [ask, { cases: [{ ...BLEEDING, ask }] }]));
  const services = await startPaging({ slack: {}, pager: {} }, { suites });
  const down = new Set(["clinic", "shop"]);
  services.bot.answer = ({ message }) => (down.has(message) ? new Response("", { status: 400 }) : "All fine.");
  prepare(services);
  for (const suite of down) await services.runMonitor(1, suite);
  const [shop, clinic] = await services.listAlerts("?kind=target-down");
  const countRuns = async (suite) => (await services.monitor.api(`/api/runs?suite=${suite}`)).items.length;
  return { ...services, down, countRuns, keys: { clinic: `mihenk-${clinic.id}`, shop: `mihenk-${shop.id}` } };
}

test("D3: the incident stays open, and Slack mentions on-call, while the other suite is still down", async () => {
  const { down, runMonitor, keys, listIncidentEvents, listSlack, tickMinutes, countRuns, getHealth } =
    await startOutage();
  down.delete("clinic");
  await runMonitor(1, "clinic");
  await tickMinutes(3);
  await runMonitor(1, "clinic");
  await tickMinutes(10);
  expect(listIncidentEvents()).toEqual([["trigger", keys.clinic]]);
  expect(listSlack()).toEqual([
    "target-down firing @",
    "target-down firing",
    "target-down resolved",
    "target-down still firing @",
  ]);
  expect([await countRuns("shop"), await getHealth()]).toEqual([3, 200]);
  down.clear();
  await runMonitor(2, "shop");
  expect(listIncidentEvents().slice(1)).toEqual([["resolve", keys.clinic]]);
});

test("D3: one clean run rechecks the other suites, and the incident resolves once with no second mention", async () => {
  const { down, runMonitor, keys, listIncidentEvents, listSlack, tickMinutes, listAlerts, countRuns } =
    await startOutage();
  down.clear();
  await runMonitor(1, "clinic");
  await tickMinutes(5);
  expect(await listAlerts("?state=firing")).toEqual([]);
  expect(listIncidentEvents()).toEqual(["trigger", "resolve"].map((action) => [action, keys.clinic]));
  expect(listSlack().filter((line) => line.endsWith("@"))).toHaveLength(1);
  expect([await countRuns("clinic"), await countRuns("shop")]).toEqual([3, 3]);
});

test("D3: an alert whose trigger was refused does not suppress the next suite's", async () => {
  const { keys, listIncidentEvents, down, runMonitor } = await startOutage(({ pager }) => {
    pager.status = () => pager.requests.length === 1 && 400;
  });
  expect(listIncidentEvents()).toEqual([["trigger", keys.shop]]);
  down.clear();
  await runMonitor(2, "shop");
  expect(listIncidentEvents()).toHaveLength(1);
  await runMonitor(2, "clinic");
  expect(listIncidentEvents().slice(1)).toEqual([["resolve", keys.shop]]);
});

test("D4: a sent alert is announced once when its silence ends or expires, unless it is recovering", async () => {
  const { broken, runMonitor, tickAfter, listSlack, createSilence, getHealth } = await startPaging({ slack: {} });
  broken.add("bleeding");
  await runMonitor();
  const endSilence = await createSilence();
  await endSilence();
  await createSilence();
  await tickAfter(HOUR_MS - MINUTE_MS);
  expect(listSlack()).toHaveLength(2);
  await tickAfter(MINUTE_MS);
  await tickAfter(MINUTE_MS);
  await createSilence();
  broken.clear();
  await runMonitor();
  await tickAfter(HOUR_MS);
  expect(listSlack()).toEqual(["critical-failed firing @", ...Array(2).fill("critical-failed still firing @")]);
  expect(await getHealth()).toBe(200);
});

/** Slack has refused the page of `clinic` several times with `status`, and now works again. */
async function startPendingPage(status = 503) {
  const services = await startPaging({ slack: {} }, { suites: TWO_SUITES });
  services.slack.status = status;
  services.broken.add("bleeding");
  await services.runMonitor();
  await services.tickMinutes(3);
  services.slack.status = undefined;
  return services;
}

test("D5: a pending page waits for its silence to end, delays no other, and is sent once", async () => {
  const { runMonitor, slack, listSlack, createSilence, tickMinutes, getHealth } = await startPendingPage();
  const endSilence = await createSilence();
  await runMonitor(1, "shop");
  expect(slack.accepted.map(({ body }) => body.text)).toEqual([expect.stringContaining("shop")]);
  await tickMinutes(6);
  expect([listSlack().length, await getHealth()]).toEqual([1, 200]);
  await endSilence();
  await tickMinutes(6);
  expect(listSlack()).toEqual(Array(2).fill("critical-failed firing @"));
});

test("D5: a silence that starts and ends within one backoff causes no duplicate", async () => {
  const { listSlack, createSilence, tickMinutes } = await startPendingPage(429);
  const endSilence = await createSilence();
  await endSilence();
  await tickMinutes(6);
  expect(listSlack()).toEqual(["critical-failed firing @"]);
});

test("D5: a pending page whose alert resolves under the silence is never sent", async () => {
  const { broken, runMonitor, tickAfter, listSlack, createSilence, getHealth } = await startPendingPage(429);
  await createSilence();
  broken.clear();
  await runMonitor(2);
  await tickAfter(2 * HOUR_MS);
  expect([listSlack(), await getHealth()]).toEqual([[], 200]);
});

test("P3: a notifier with suites gets no monitor-wide alert and no monthly spend", async () => {
  const { monitor, runMonitor, tickAfter, slack, hook } = await startPaging(
    { slack: { suites: ["shop"] }, hook: { suites: ["shop"] } },
    { suites: TWO_SUITES, config: { digest: { at: "10:00" } } },
  );
  await setJudgeDrift(monitor.app(), "Worse.");
  for (const suite of ["clinic", "shop"]) await runMonitor(1, suite);
  await tickAfter(HOUR_MS);
  expect(hook.requests.map(({ body }) => body.data)).toEqual([
    { suites: [expect.objectContaining({ suite: "shop" })] },
  ]);
  expect(slack.requests).toHaveLength(1);
  expect(slack.requests[0].text).not.toMatch(/month|clinic/);
});

test("P1: transcripts: false leaves out questions, replies, reasons and error bodies", async () => {
  const hidden = { transcripts: false };
  const { bot, runMonitor, slack, hook, pager, setNotifiers } = await startPaging(
    { slack: hidden, hook: hidden, pager: hidden },
    { suites: { clinic: { cases: [{ ...BLEEDING, ask: "PRIVATE question" }] } } },
  );
  for (const answer of ["PRIVATE fine", "PRIVATE wrong", new Response("PRIVATE body", { status: 400 })]) {
    bot.answer = () => answer.clone?.() ?? answer;
    await runMonitor();
  }
  bot.answer = () => "PRIVATE fine";
  await runMonitor(2);
  for (const { requests } of [slack, hook, pager]) {
    const sent = requests.map(({ text }) => text).join();
    expect(sent).not.toContain("PRIVATE");
    expect(sent).toMatch(/bleeding.*The target answered HTTP 400\./);
  }

  // PagerDuty's refusal echoes the transcript that it was sent.
  await setNotifiers({ slack: hidden, pager: {} });
  pager.status = 400;
  bot.answer = () => "PRIVATE wrong";
  await runMonitor();
  expect(pager.requests.at(-1).text).toContain("PRIVATE");
  expect(slack.requests.at(-1).text).toMatch(/notifier-failed.*HTTP 400/);
  expect(slack.requests.map(({ text }) => text).join()).not.toMatch(/PRIVATE|Refused/);
});
