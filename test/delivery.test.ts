import { expect, onTestFinished, test, vi } from "vitest";
import { deliverOutbox } from "../src/app/alerts/deliver.ts";
import { setJudgeDrift } from "../src/app/alerts/monitor-wide.ts";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, ROUTING_KEY, SLACK_PATH, startAlerting } from "./support/alerting.ts";
import { startServer } from "./support/server.ts";

const createErrorHandler =
  (status, text = "", headers = {}) =>
  () =>
    new Response(text, { status, headers });

test("a 429 delays the retry by its Retry-After, and a resolve is never sent before its firing", async () => {
  const { monitor, broken, runMonitor, tickAfter, slack, listEvents } = await startAlerting();
  const acceptingHandler = slack.handler;
  slack.handler = createErrorHandler(429, "rate_limited", { "retry-after": "30" });
  broken.add("bleeding");
  await runMonitor();
  slack.handler = acceptingHandler;
  broken.clear();
  await runMonitor(2);
  await tickAfter(27_000);
  expect(listEvents()).toHaveLength(2);
  expect(slack.requests).toHaveLength(1);
  monitor.advance(1000);
  await monitor.drain();
  expect(slack.requests.map(({ body }) => body.text.match(/firing|resolved/)[0])).toEqual([
    "firing",
    "firing",
    "resolved",
  ]);
});

test("5xx is retried under one id through lost queue messages, and reported while it lasts", async () => {
  const { monitor, broken, runMonitor, tickAfter, hook, getLastSlackText, listAlerts } = await startAlerting();
  const acceptingHandler = hook.handler;
  hook.handler = createErrorHandler(503);
  broken.add("bleeding");
  await runMonitor();
  for (let minutes = 0; minutes < 15; minutes += 1) {
    monitor.queue.length = 0;
    await tickAfter(MINUTE_MS);
  }
  expect(getLastSlackText()).toMatch(/webhook:\w{8} is not taking a message \(critical-failed in clinic\): HTTP 503/);
  hook.handler = acceptingHandler;
  await tickAfter(5 * MINUTE_MS);
  expect(new Set(hook.requests.map(({ headers, text }) => headers.get("webhook-id") + text)).size).toBe(1);
  expect((await monitor.api("/api/deliveries?state=pending")).items).toEqual([]);
  expect(await listAlerts("?kind=notifier-failed")).toMatchObject([{ state: "resolved" }]);
});

test("a permanent failure is not retried, shows elsewhere, and stores no secret", async () => {
  const { monitor, broken, runMonitor, tickAfter, slack, hook, pager, listEvents, listAlerts } = await startAlerting();
  const acceptingHandler = slack.handler;
  slack.handler = createErrorHandler(410, `channel_is_archived ${SLACK_PATH}`);
  broken.add("bleeding");
  await runMonitor();
  await tickAfter(HOUR_MS);
  expect(slack.requests).toHaveLength(1);
  expect(listEvents()).toEqual(["alert.firing critical-failed", "alert.firing notifier-failed"]);
  expect((await monitor.api("/api/deliveries?state=failed")).items).toMatchObject([
    {
      notifier: "slack:SLACK_URL",
      about: "critical-failed firing",
      error: expect.stringContaining("410 channel_is_archived"),
    },
  ]);

  slack.handler = acceptingHandler;
  await monitor.api("/api/notifiers/test", {});
  await monitor.drain();
  expect(await listAlerts("?kind=notifier-failed")).toMatchObject([{ state: "resolved" }]);

  // Every notifier echoes its request in a 400, so none can report the others' failure.
  for (const server of [slack, hook, pager])
    server.handler = ({ path, text }) => new Response(path + text, { status: 400 });
  await tickAfter(4 * HOUR_MS);
  const stored = await Promise.all(["deliveries", "alerts"].map((table) => monitor.d1.rows(`SELECT * FROM ${table}`)));
  expect(pager.requests.at(-1).text).toContain(ROUTING_KEY);
  expect(JSON.stringify([stored, monitor.logs])).not.toContain("canary");
});

test("an unset secret loses nothing: the message goes out once it is set", async () => {
  const { monitor, broken, runMonitor, tickAfter, slack, secrets } = await startAlerting();
  monitor.env.SLACK_URL = monitor.env.SLACK_SIGNING = undefined;
  broken.add("bleeding");
  await runMonitor();
  expect((await monitor.api("/api/deliveries?state=pending")).items[0].error).toContain("SLACK_URL is not set");
  monitor.env.SLACK_URL = secrets.SLACK_URL;
  await tickAfter(MINUTE_MS);
  expect(slack.requests).toHaveLength(1);
  expect(slack.requests[0].text).not.toContain("Re-run");
});

test("after a day of 5xx a message is marked failed, but not the resolve of an incident", async () => {
  const { monitor, broken, runMonitor, tickAfter, hook, pager } = await startAlerting();
  broken.add("bleeding");
  await runMonitor();
  hook.handler = pager.handler = createErrorHandler(500);
  broken.clear();
  await runMonitor(2);
  await tickAfter(25 * HOUR_MS);
  const resolves = (await monitor.api("/api/deliveries")).items.filter(
    ({ about }) => about === "critical-failed resolved",
  );
  expect(resolves.map(({ notifier, state }) => `${notifier.split(":")[0]} ${state}`).sort()).toEqual([
    "pagerduty pending",
    "slack sent",
    "webhook failed",
  ]);
});

test("a deploy that reorders, removes or adds notifiers misroutes nothing and leaves nothing pending", async () => {
  const { monitor, config, broken, runMonitor, tickAfter, slack, hook, pager, listPagerActions } =
    await startAlerting();
  const [toSlack, toHook, toPager] = config.notify;
  const acceptingHandler = pager.handler;
  pager.handler = hook.handler = createErrorHandler(500);
  await monitor.deploy({ config: { ...config, notify: [toHook, toPager] } });
  broken.add("bleeding");
  await runMonitor();
  pager.handler = acceptingHandler;
  await monitor.deploy({ config: { ...config, notify: [toPager, toSlack] } });
  await tickAfter(MINUTE_MS);
  expect([listPagerActions(), slack.requests.length, hook.requests.length]).toEqual([["trigger", "trigger"], 1, 1]);
  expect((await monitor.api("/api/deliveries")).items.map(({ state }) => state).sort()).toEqual([
    "dropped",
    "sent",
    "sent",
  ]);
});

test("overlapping invocations send each message once, in order", async () => {
  const { monitor, listEvents } = await startAlerting();
  for (let round = 0; round < 4; round += 1)
    for (const summary of ["Worse.", null]) await setJudgeDrift(monitor.app(), summary);
  await Promise.all(Array.from({ length: 6 }, () => deliverOutbox(monitor.app())));
  expect(listEvents()).toEqual(Array(4).fill(["alert.firing judge-drift", "alert.resolved judge-drift"]).flat());
});

test("a hanging notifier is tried once, however many messages are pending", async () => {
  const { monitor, slack, listEvents, tickAfter } = await startAlerting();
  // The timeout of Slack's call fires at once, and not after 10 s of real time.
  let timeoutController: AbortController;
  const timeoutSpy = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => {
    timeoutController = new AbortController();
    return timeoutController.signal;
  });
  onTestFinished(() => timeoutSpy.mockRestore());
  slack.handler = () => new Promise(() => timeoutController.abort(new DOMException("Timed out", "TimeoutError")));
  for (const summary of ["Worse.", null, "Worse."]) await setJudgeDrift(monitor.app(), summary);
  await monitor.drain();
  await tickAfter(30_000);
  expect([slack.requests.length, listEvents().length]).toEqual([1, 3]);
  expect(JSON.stringify(await monitor.api("/api/deliveries?state=pending"))).toContain("No answer in 10 s.");
  expect(timeoutSpy).toHaveBeenCalledWith(10_000);
});

test("a message that always gets a 500 does not block a page", async () => {
  const { monitor, broken, runMonitor, tickAfter, slack, getLastSlackText } = await startAlerting();
  const acceptingHandler = slack.handler;
  slack.handler = (request) => (request.text.includes("judge-drift") ? createErrorHandler(500)() : acceptingHandler());
  await setJudgeDrift(monitor.app(), "Worse.");
  broken.add("bleeding");
  await runMonitor();
  for (let minutes = 0; minutes < 4; minutes += 1) await tickAfter(MINUTE_MS);
  expect(getLastSlackText()).toContain("critical-failed firing");
  expect((await monitor.api("/api/deliveries?state=pending")).items).toMatchObject([{ about: "judge-drift firing" }]);
});

test("/health and the heartbeat fail while no notifier can carry an alert", async () => {
  const heartbeat = await startServer(() => new Response("OK"));
  const { monitor, config, broken, runMonitor, tickAfter, slack } = await startAlerting({
    config: { heartbeat: heartbeat.url },
  });
  const getHealthAndHeartbeats = async () => {
    await tickAfter(MINUTE_MS);
    return [(await monitor.fetch("/health")).status, heartbeat.requests.length];
  };
  const acceptingHandler = slack.handler;
  slack.handler = createErrorHandler(404, "no_service");
  broken.add("bleeding");
  await runMonitor();
  expect(await getHealthAndHeartbeats()).toEqual([200, 1]);
  await monitor.deploy({ config: { ...config, notify: config.notify.slice(0, 1) } });
  expect(await getHealthAndHeartbeats()).toEqual([503, 1]);
  expect(await (await monitor.request("/")).text()).toContain("No notifier can send an alert");
  slack.handler = acceptingHandler;
  await monitor.api("/api/notifiers/test", {});
  await monitor.drain();
  expect(await getHealthAndHeartbeats()).toEqual([200, 2]);
});

test("a dead bot pages once for all its suites, and again for the other suite when the paged one is silenced", async () => {
  const suite = { schedule: "0 0 1 * *", cases: [BLEEDING] };
  const { monitor, bot, tickAfter, slack, pager, listEvents, listPagerActions } = await startAlerting({
    now: "2027-03-01T00:00:00Z",
    suites: { tr: suite, en: suite },
  });
  bot.answer = createErrorHandler(502);
  await tickAfter(0);
  await monitor.finishRuns();
  expect(listEvents()).toEqual(Array(2).fill("alert.firing target-down"));
  expect([listPagerActions(), slack.requests.map(({ text }) => text.includes("subteam")).sort()]).toEqual([
    ["trigger"],
    [false, true],
  ]);
  const pagedAlert = (await monitor.api("/api/alerts")).items.find(({ id }) =>
    pager.requests[0].body.dedup_key.endsWith(id),
  );
  await monitor.api("/api/silences", { suite: pagedAlert.suite, author: "ops", reason: "Known.", duration: "1d" });
  await tickAfter(4 * HOUR_MS);
  expect(listPagerActions()).toEqual(["trigger", "trigger"]);
});

test("a dead bot pages once also where the alert that was decided first is stored last", async () => {
  const suite = { cases: [BLEEDING] };
  const { monitor, bot, runMonitor, slack, listPagerActions } = await startAlerting({
    suites: { tr: suite, en: suite },
  });
  bot.answer = createErrorHandler(502);
  await runMonitor(1, "tr");
  monitor.advance(-2000);
  await runMonitor(1, "en");
  expect([listPagerActions(), slack.requests.map(({ text }) => text.includes("subteam"))]).toEqual([
    ["trigger"],
    [true, false],
  ]);
});
