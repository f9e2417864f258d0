import { expect, test } from "vitest";
import { setJudgeDrift } from "../src/app/alerts/monitor-wide.ts";
import { pruneAlerting } from "../src/app/alerts/prune.ts";
import { HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { BLEEDING, createCase, createCases, startAlerting } from "./support/alerting.ts";

test("a message says enough to act on, and the alert survives a deploy", async () => {
  const booking = {
    id: "booking",
    critical: true,
    turns: ["hello", "book it"].map((ask) => ({ ask, expect: BLEEDING.expect })),
  };
  const { monitor, bot, broken, runMonitor, tickAfter, listEvents, listPagerActions, getLastSlackText, slack } =
    await startAlerting({
      suites: { clinic: { minDrop: 100, cases: [BLEEDING, booking] } },
    });
  const { answer } = bot;
  bot.answer = ({ message }) => `A fine answer to ${message}.`;
  await runMonitor();
  bot.answer = answer;
  broken.add("book it");
  const failedRun = await runMonitor();
  for (const part of [
    "<!subteam^S0123>",
    "clinic (bot: clinic-bot)",
    "Pass rate 50% (1 of 2)",
    "*Question:* book it",
    "*Reply:* Wrong. &lt;!channel&gt;",
    "*Reason:* Turn 2: contains",
    "*Last good reply:* A fine answer to book it.",
    "|2027-03-01 09:00 UTC>",
    `<https://mihenk.example/runs/${failedRun.id}|`,
    "<https://mihenk.example/runbook#critical-failed|",
  ])
    expect(getLastSlackText()).toContain(part);

  await monitor.deploy({});
  await runMonitor();
  broken.clear();
  broken.add("bleeding");
  await runMonitor();
  expect(getLastSlackText()).toContain("Newly failing: bleeding");
  expect(getLastSlackText()).not.toContain("book it");
  await tickAfter(4 * HOUR_MS - MINUTE_MS);
  expect(slack.requests).toHaveLength(2);
  await tickAfter(MINUTE_MS);
  expect(getLastSlackText()).toMatch(/Still firing.*bleeding.*book it/s);
  broken.clear();
  await runMonitor(2);
  expect(listEvents().map((event) => event.split(" ")[0])).toEqual([
    "alert.firing",
    "alert.updated",
    "alert.reminder",
    "alert.resolved",
  ]);
  expect(listPagerActions()).toEqual(["trigger", "trigger", "trigger", "resolve"]);
});

test("a drop's cases are asked in every run, until someone accepts the new baseline", async () => {
  const { monitor, broken, runMonitor, listEvents, getLastSlackText, listAlerts } = await startAlerting({
    suites: { clinic: { sample: 10, cases: createCases(20) } },
  });
  await runMonitor(8);
  for (let index = 0; index < 8; index += 1) broken.add(`case-${index}`);
  await runMonitor(2);
  expect(listEvents()[0]).toBe("alert.firing pass-rate-drop");
  expect(getLastSlackText()).toMatch(/normal is [\d.]+% to 100%/);
  const [drop] = await listAlerts("?kind=pass-rate-drop");
  expect(drop.failures.length).toBeGreaterThan(1);
  const nextRun = await runMonitor();
  expect(nextRun.results.map((result) => result.case)).toEqual(expect.arrayContaining(drop.cases));

  const firing = await monitor.api("/api/suites/clinic/baseline", { author: "ops", reason: "New price list." });
  expect(firing.items).toEqual([]);
  await runMonitor(4);
  expect(listEvents().at(-1)).toBe("alert.resolved pass-rate-drop");
  expect(getLastSlackText()).toContain("ops accepted this as the new baseline: New price list.");
});

test("silences expire, can be ended, and refuse what would mute nothing or for ever", async () => {
  const { monitor, broken, runMonitor, tickAfter, listEvents, listPagerActions, listAlerts } = await startAlerting();
  const request = { suite: "clinic", author: "ops", reason: "Deploying.", duration: "1h" };
  for (const [change, status, expectedError] of [
    [{ suite: "clinc" }, 404, 'Did you mean "clinic"?'],
    [{ case: "bleding" }, 404, 'Did you mean "bleeding"?'],
    [{ suite: undefined, case: "bleeding" }, 400, '"suite"'],
    [{ duration: undefined }, 400, "must expire"],
    [{ duration: "91d" }, 400, "duration"],
    [{ duration: undefined, expiresAt: "2027-01-01T00:00:00Z" }, 400, "next 90 days"],
    [{ reason: " " }, 400, "reason"],
  ]) {
    const response = await monitor.request("/api/silences", { ...request, ...change });
    expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(expectedError)]);
  }

  const shortSilence = await monitor.api("/api/silences", request);
  broken.add("bleeding");
  await runMonitor();
  expect(await listAlerts()).toMatchObject([{ state: "firing", silencedUntil: shortSilence.expiresAt }]);
  await tickAfter(58 * MINUTE_MS);
  expect(listEvents()).toEqual([]);
  await tickAfter(2 * MINUTE_MS);
  expect(listEvents()).toEqual(["alert.firing critical-failed"]);

  const longSilence = await monitor.api("/api/silences", {
    ...request,
    duration: undefined,
    expiresAt: "2027-03-09T12:00:00+03:00",
  });
  await tickAfter(5 * HOUR_MS);
  expect((await monitor.api("/api/silences")).items).toEqual([
    { ...longSilence, expiresAt: "2027-03-09T09:00:00.000Z" },
  ]);
  await monitor.api(`/api/silences/${longSilence.id}`, undefined, { method: "DELETE" });
  await monitor.drain();
  expect(listEvents().slice(1)).toEqual(["alert.reminder critical-failed"]);
  expect((await monitor.api("/api/silences?expired=true")).items).toHaveLength(2);

  await monitor.api("/api/silences", request);
  broken.clear();
  await runMonitor(2);
  expect(listPagerActions().at(-1)).toBe("resolve");
});

test("a removed case or suite resolves its alert at the next tick", async () => {
  const suites = { clinic: { cases: [BLEEDING, createCase("hours")] }, shop: { cases: [BLEEDING] } };
  const { monitor, broken, runMonitor, tickAfter, listAlerts, listPagerActions } = await startAlerting({ suites });
  broken.add("bleeding");
  await runMonitor();
  await runMonitor(1, "shop");
  await monitor.deploy({ suites: { clinic: { cases: [createCase("hours")] } } });
  await tickAfter(MINUTE_MS);
  expect((await listAlerts()).map(({ resolution }) => resolution)).toEqual([
    "The suite was removed or renamed. Nothing was fixed: whatever still fails is reported again.",
    "Its cases were removed, or are no longer critical. Nothing was fixed: whatever still fails is reported again.",
  ]);
  expect(listPagerActions()).toEqual(["trigger", "trigger", "resolve", "resolve"]);
});

test("a wrong verdict clears only its own case, and judge-drift belongs to no suite", async () => {
  const cases = [BLEEDING, createCase("fever", { critical: true })];
  const { monitor, broken, runMonitor, listEvents, listAlerts, listPagerActions, overruleFailure } =
    await startAlerting({
      suites: { clinic: { cases } },
    });
  broken.add("bleeding").add("fever");
  const run = await runMonitor();
  await overruleFailure(run, "fever");
  expect(await listAlerts()).toMatchObject([
    { state: "firing", cases: ["bleeding"], failures: [{ case: "bleeding" }] },
  ]);
  await overruleFailure(run, "bleeding");
  for (const summary of [null, "Worse.", "Worse still.", null]) await setJudgeDrift(monitor.app(), summary);
  await monitor.drain();
  expect(listEvents().slice(1)).toEqual([
    "alert.resolved critical-failed",
    "alert.firing judge-drift",
    "alert.resolved judge-drift",
  ]);
  expect(await listAlerts("?kind=judge-drift")).toMatchObject([{ suite: null }]);
  expect(listPagerActions()).toEqual(["trigger", "resolve"]);
});

test("pruning keeps firing alerts, active silences and pending deliveries", async () => {
  const { monitor, broken, runMonitor, hook, listAlerts } = await startAlerting();
  await monitor.api("/api/silences", { kind: "target-down", author: "ops", reason: "Old.", duration: "1m" });
  broken.add("bleeding");
  await runMonitor();
  broken.clear();
  await runMonitor(2);
  hook.handler = () => new Response("", { status: 503 });
  broken.add("bleeding");
  await runMonitor();
  monitor.advance(401 * 24 * HOUR_MS);
  await monitor.api("/api/silences", { author: "ops", reason: "New.", duration: "1h" });
  await pruneAlerting(monitor.app());
  expect(await listAlerts()).toMatchObject([{ state: "firing" }]);
  expect((await monitor.api("/api/deliveries")).items).toMatchObject([{ state: "pending" }]);
  expect((await monitor.api("/api/silences?expired=true")).items).toMatchObject([{ reason: "New." }]);
});
