import { createHmac } from "node:crypto";
import { expect, test, vi } from "vitest";
import { BLEEDING, getSlackText, ROUTING_KEY, startAlerting, startServices } from "./support/alerting.ts";
import { startMonitor } from "./support/monitor.ts";
import { startServer } from "./support/server.ts";

function signRequest(form, now, secret = "test-secret") {
  const body = new URLSearchParams(form).toString();
  const timestamp = String(Math.floor(now / 1000));
  const signature = `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`;
  return { method: "POST", body, headers: { "x-slack-request-timestamp": timestamp, "x-slack-signature": signature } };
}

test("only a fresh request with the right signature is accepted", async () => {
  const { monitor } = await startAlerting();
  const form = { text: "run clinic" };
  for (const path of ["/slack/commands", "/slack/actions"])
    for (const init of [
      { method: "POST", body: "text=run" },
      signRequest(form, monitor.now, "another-secret"),
      signRequest(form, monitor.now - 301_000),
      signRequest(form, monitor.now + 301_000),
      { ...signRequest(form, monitor.now), body: "text=run" },
    ])
      expect((await monitor.fetch(path, init)).status).toBe(401);
  monitor.env.SLACK_SIGNING = undefined;
  for (const secret of ["", "${SLACK_SIGNING}"])
    expect((await monitor.fetch("/slack/commands", signRequest(form, monitor.now, secret))).status).toBe(401);
  expect((await monitor.api("/api/runs")).items).toEqual([]);
});

test("/mihenk runs, reports and silences, and explains a mistake", async () => {
  const { monitor, broken, getLastSlackText } = await startAlerting({
    suites: { clinic: { cases: [BLEEDING] }, "clinic en": { cases: [BLEEDING] } },
  });
  const sendCommand = async (text) =>
    getSlackText(
      await (await monitor.fetch("/slack/commands", signRequest({ text, user_name: "ops" }, monitor.now))).json(),
    );
  broken.add("bleeding");
  expect(await sendCommand("Run  Clinic")).toBe(await sendCommand("Run  Clinic"));
  await monitor.tick();
  expect((await monitor.api("/api/runs")).items).toMatchObject([{ suite: "clinic", monitor: true }]);
  expect(getLastSlackText()).toMatch(/runs\/\w+\|The run> of clinic has ended. Pass rate 0%.*Did not pass: bleeding/);

  expect(await sendCommand("silence clinic critical-failed 2h fixing <!here>")).toMatch(
    /ops silenced.*11:00 UTC>: fixing &lt;!here/,
  );
  await sendCommand("silence clinic en 30 m deploying");
  expect(
    (await monitor.api("/api/silences")).items.map(({ suite, kind, author }) => [suite, kind, author]).sort(),
  ).toEqual([
    ["clinic en", null, "ops"],
    ["clinic", "critical-failed", "ops"],
  ]);
  expect(await sendCommand("status")).toMatch(
    /is running.*: failing\. Pass rate 0% \(0 of 1\).*critical-failed.*silenced until.*clinic en.*: unknown.*No monitor run yet/s,
  );

  for (const [text, expectedText] of [
    ["run clinc", 'Did you mean "clinic"?'],
    ["status clinc", 'Did you mean "clinic"?'],
    ["run", "Name a suite"],
    ["silence clinic 2h", "a duration and a reason"],
    ["silence clinic critcal-failed 2h x", 'Did you mean "critical-failed"?'],
    ["silence clinic 400d x", "The duration must be"],
    ["", "/mihenk status"],
  ])
    expect(await sendCommand(text)).toContain(expectedText);
});

test("a command or a click is acknowledged while D1 has not answered, and its reply goes to response_url", async () => {
  const replies = await startServer(() => new Response("ok"));
  let databaseLatency = Promise.withResolvers();
  const { monitor } = await startAlerting({
    suites: Object.fromEntries(Array.from({ length: 15 }, (_, index) => [`s${index}`, { cases: [BLEEDING] }])),
    wrapD1: (d1) => ({ ...d1, batch: (statements) => databaseLatency.promise.then(() => d1.batch(statements)) }),
  });
  const response_url = replies.url;
  const value = JSON.stringify({ suite: "s1", kinds: ["critical-failed"] });
  const payload = JSON.stringify({ user: { id: "U1" }, actions: [{ action_id: "silence", value }], response_url });
  for (const [path, form, responseType, expectedText] of [
    ["/slack/commands", { text: "status", response_url }, "ephemeral", /s14/],
    ["/slack/commands", { text: "run s1", response_url }, "in_channel", /started/],
    ["/slack/commands", { text: "run shop", response_url }, "ephemeral", /There is no suite "shop"/],
    ["/slack/actions", { payload }, "in_channel", /U1 silenced/],
  ]) {
    databaseLatency = Promise.withResolvers();
    const response = await monitor.fetch(path, signRequest(form, monitor.now));
    expect([response.status, await response.text()]).toEqual([200, ""]);
    databaseLatency.resolve();
    await Promise.all(monitor.backgroundTasks);
    const bodies = replies.requests.splice(0).map(({ body }) => [body.response_type, getSlackText(body)]);
    expect(bodies).toEqual([[responseType, expect.stringMatching(expectedText)]]);
  }

  replies.handler = () => new Response("expired_url", { status: 404 });
  await monitor.fetch("/slack/commands", signRequest({ text: "status", response_url }, monitor.now));
  await Promise.all(monitor.backgroundTasks);
  expect(monitor.logs).toContainEqual({ event: "slack.failed", error: "HTTP 404 expired_url" });
});

test("in the real Worker, PagerDuty is triggered and resolved, and Slack's buttons silence and re-run", async () => {
  const { config, secrets, broken, slack, pager, listPagerActions } = await startServices();
  const replies = await startServer(() => new Response("ok"));
  const monitor = await startMonitor({ config, secrets, suites: { clinic: { cases: [BLEEDING] } } });
  broken.add("bleeding");
  const failedRun = await monitor.run({ suite: "clinic", monitor: true });
  await vi.waitFor(() => expect([slack.requests.length, listPagerActions()]).toEqual([1, ["trigger"]]), 120_000);
  const [rerun, silence] = slack.requests[0].body.blocks.at(-1).elements;
  async function clickButton({ action_id, value }) {
    const payload = { user: { id: "U1" }, actions: [{ action_id, value }], response_url: replies.url };
    const count = replies.requests.length;
    expect(
      (await fetch(`${monitor.url}/slack/actions`, signRequest({ payload: JSON.stringify(payload) }, Date.now())))
        .status,
    ).toBe(200);
    await vi.waitFor(() => expect(replies.requests).toHaveLength(count + 1), 120_000);
    return replies.requests.at(-1).body;
  }

  expect(await clickButton(silence)).toMatchObject({ response_type: "in_channel", replace_original: false });
  expect((await monitor.api("/api/silences")).items).toMatchObject([{ kind: "critical-failed", author: "U1" }]);
  broken.clear();
  const [, id] = /runs\/(\w+)/.exec((await clickButton(rerun)).text);
  await monitor.api(`/api/runs/${id}?wait=100`);
  await monitor.run({ suite: "clinic", monitor: true });
  await vi.waitFor(() => expect(listPagerActions()).toEqual(["trigger", "resolve"]), 120_000);

  const [trigger, resolve] = pager.requests.map(({ body }) => body);
  expect(trigger).toMatchObject({ routing_key: ROUTING_KEY, payload: { source: "clinic-bot", severity: "critical" } });
  expect(trigger.links).toContainEqual({ text: "run", href: `https://mihenk.example/runs/${failedRun.id}` });
  expect(resolve).toEqual({ routing_key: ROUTING_KEY, event_action: "resolve", dedup_key: trigger.dedup_key });
});
