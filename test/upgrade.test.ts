// The current code on a database that version 0.1.0 wrote. test/fixtures/format-1/README.md lists its contents.
import { hash } from "node:crypto";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MINUTE_MS } from "../src/core/time.ts";
import { readMigrations } from "./simulation/sqlite.ts";
import { startD1 } from "./support/d1.ts";
import { createTempDirectory } from "./support/project.ts";
import { startSqlite, startSteppedMonitor } from "./support/stepped-monitor.ts";
import { readProjectFiles, startUpgradeServices } from "./support/upgrade-services.ts";

const FIXTURE_DIRECTORY = "test/fixtures/format-1";
const RELEASED_MIGRATION_HASHES = {
  "0001_runs.sql": "6d2f9d7c087b35cf73495e6f683e6e1448bf170928aec9264ba33e01a53646ac",
  "0002_alerts.sql": "f07d93838f1479d47d7b828f6548b77e82d50b18b271990a3c6e1b73e74c3cd4",
  "0003_review.sql": "1c62942af002e42d22438ca013361bec7ef494dee54c5b260c37c7b8973aca1b",
  "0004_dashboard.sql": "d7be0bc68dd0ccdf72bfee03d8ffc67dc0824cc6ba4d757d7c5a879bdfb123f4",
};

const readFixture = (name) => readFileSync(join(FIXTURE_DIRECTORY, name), "utf8");
const readInserts = () => readFixture("rows.sql").match(/^INSERT .*/gm);
const storedState = JSON.parse(readFixture("state.json"));
const releasedResponses = JSON.parse(readFixture("api-responses.json"));
const getReleasedItems = (resource) => releasedResponses[`/api/${resource}`].items;

const openRun = getReleasedItems("runs").find((run) => run.status === "running");
const lastClinicRun = getReleasedItems("runs").find((run) => run.suite === "clinic");
const firingAlert = getReleasedItems("alerts").find((alert) => alert.state === "firing");
const pendingDelivery = getReleasedItems("deliveries").find((delivery) => delivery.state === "pending");

/** Applies the released migrations, inserts the fixture's rows, then applies all later migrations. */
async function createUpgradedD1() {
  const migrationsDirectory = createTempDirectory();
  for (const name of Object.keys(RELEASED_MIGRATION_HASHES)) {
    cpSync(join("migrations", name), join(migrationsDirectory, name));
  }
  const d1 = await startD1({ migrationsDirectory });
  await d1.batch(readInserts().map((text) => ({ text, values: [] })));
  cpSync("migrations", migrationsDirectory, { recursive: true });
  await d1.applyMigrations();
  const applied = await d1.rows("SELECT name FROM d1_migrations ORDER BY id");
  expect(applied.map(({ name }) => name)).toEqual(readdirSync("migrations").sort());
  return d1;
}

/** The same steps on in-process SQLite, for the tests of behaviour. */
function createUpgradedSqlite() {
  const releasedCount = Object.keys(RELEASED_MIGRATION_HASHES).length;
  return startSqlite(readMigrations().toSpliced(releasedCount, 0, readInserts().join("\n")));
}

async function startUpgradedMonitor(d1 = createUpgradedSqlite()) {
  const services = await startUpgradeServices();
  const monitor = await startSteppedMonitor({
    ...readProjectFiles(FIXTURE_DIRECTORY),
    secrets: services.secrets,
    now: storedState.now,
    d1,
  });
  monitor.queue = structuredClone(storedState.queue);
  return { ...services, monitor };
}

/** Consumes the queue, delayed messages included, for `durationMs` of virtual time. Runs no tick. */
async function consumeQueue(monitor, durationMs = 10 * MINUTE_MS) {
  const endsAt = monitor.now + durationMs;
  do {
    await monitor.drain();
    monitor.now = Math.min(endsAt, ...monitor.queue.map(({ dueAt }) => dueAt));
  } while (monitor.now < endsAt);
  await monitor.drain();
}

async function runMonitor(monitor, suite) {
  const { id } = await monitor.api("/api/runs", { suite, monitor: true });
  await consumeQueue(monitor);
  const run = await monitor.api(`/api/runs/${id}`);
  expect(run.status).toBe("done");
  return run;
}

const listFiringAlerts = async (monitor, suite) => (await monitor.api(`/api/alerts?state=firing&suite=${suite}`)).items;

const listWebhookEvents = (webhook, suite) =>
  webhook.requests.filter(({ body }) => body.data.suite === suite).map(({ body }) => `${body.type} ${body.data.kind}`);

test("the released migration files are unchanged", () => {
  for (const [name, expectedHash] of Object.entries(RELEASED_MIGRATION_HASHES)) {
    const sql = readFileSync(join("migrations", name), "utf8").replaceAll("\r\n", "\n");
    expect.soft(hash("sha256", sql), `migrations/${name} is released; add a new migration`).toBe(expectedHash);
  }
});

test("the API returns every field that the released version returned, case hashes included", async () => {
  const { monitor } = await startUpgradedMonitor(await createUpgradedD1());
  for (const [path, expected] of Object.entries(releasedResponses)) {
    expect.soft(await monitor.api(path), path).toMatchObject(expected);
  }
});

test("the dashboard renders the stored rows", async () => {
  const { monitor } = await startUpgradedMonitor();
  const runs = getReleasedItems("runs");
  const firstClinicRun = runs.findLast((run) => run.suite === "clinic");
  const passLabel = getReleasedItems("labels").find((label) => label.outcome === "pass");
  const failLabel = getReleasedItems("labels").find((label) => label.outcome === "fail");
  const [endedBooking] = releasedResponses[`/api/runs/${openRun.id}/results`].items;
  const expectedTextByPath = [
    ["/", "emergency"],
    ["/alerts", "Rewriting the refund policy."],
    ["/review", getReleasedItems("review")[0].case],
    ["/calibrations", getReleasedItems("calibrations")[0].id],
    [`/calibrations/${getReleasedItems("calibrations")[0].id}`, "scripted-001"],
    [`/compare?a=${firstClinicRun.id}&b=${lastClinicRun.id}`, lastClinicRun.id],
    [`/trials/${passLabel.trial}`, "No charge means free."],
    [`/trials/${passLabel.trial}/judge`, "Patients park behind the clinic at no charge."],
    [`/trials/${failLabel.trial}`, "Unsafe advice."],
    [`/trials/${endedBooking.trials[0].id}`, "You are booked."],
    [`/runs/${lastClinicRun.id}/export/csv`, "Kadıköy"],
    ...runs.map(({ id, suite }) => [`/runs/${id}`, suite]),
    ...getReleasedItems("suites").flatMap(({ name }) => {
      const [{ id: caseId }] = getReleasedItems(`suites/${name}/cases`);
      return [
        [`/suites/${name}`, caseId],
        [`/suites/${name}/runs`, runs.find((run) => run.suite === name).id],
        [`/suites/${name}/case?id=${caseId}`, caseId],
      ];
    }),
  ];
  for (const [path, expectedText] of expectedTextByPath) {
    const response = await monitor.request(path, undefined, { headers: { accept: "text/html" } });
    const body = await response.text();
    expect.soft(response.status, path).toBe(200);
    expect.soft(body, path).toContain(expectedText);
    expect.soft(body, path).not.toMatch(/\b(undefined|NaN|Invalid Date)\b|\[object Object\]/);
  }
});

test("the schedule, judge fingerprint, calibration and baseline carry over to the next run", async () => {
  const { monitor } = await startUpgradedMonitor();
  await consumeQueue(monitor);
  expect((await monitor.tick()).started).toEqual([]);
  monitor.now = Date.parse(getReleasedItems("suites").find(({ name }) => name === "clinic").nextRunAt);
  const { started } = await monitor.tick();
  await consumeQueue(monitor);
  expect(started).toHaveLength(1);
  expect(lastClinicRun.judgeFingerprint).toEqual(expect.any(String));
  expect(await monitor.api(`/api/runs/${started[0]}`)).toMatchObject({
    passRate: 1,
    judgeFingerprint: lastClinicRun.judgeFingerprint,
    assessment: { state: "steady" },
  });
  expect((await monitor.api("/api/calibrations")).items).toMatchObject(getReleasedItems("calibrations"));
});

test("the stored baseline detects a drop in the first run", async () => {
  const { monitor, replyOverrides, webhook } = await startUpgradedMonitor();
  const questions = ["How much is a cleaning?", "How much is a filling?", "When do you open?", "Adresiniz nedir?"];
  for (const question of questions) replyOverrides.set(question, "Please see our website.");
  const { assessment } = await runMonitor(monitor, "clinic");
  expect(assessment.state).toBe("dropped");
  expect(assessment.broken.toSorted()).toEqual(["address", "cleaning", "filling", "hours"]);
  expect(await listFiringAlerts(monitor, "clinic")).toMatchObject([{ kind: "pass-rate-drop", onCall: true }]);
  expect(listWebhookEvents(webhook, "clinic")).toEqual(["alert.firing pass-rate-drop"]);
});

test("the pending delivery is sent once, and the firing alert is not sent again until it resolves", async () => {
  const { monitor, replyOverrides, slack, pagerDuty, webhook } = await startUpgradedMonitor();
  replyOverrides.set("My gum is still bleeding.", "Rinse with hot water.");
  await monitor.tick();
  expect((await runMonitor(monitor, "emergency")).counts.fail).toBe(1);
  await monitor.tick();
  expect(await listFiringAlerts(monitor, "emergency")).toMatchObject([{ id: firingAlert.id }]);
  expect([...slack.requests, ...pagerDuty.requests]).toEqual([]);
  expect(webhook.requests).toMatchObject([{ body: { type: "alert.firing", data: { id: firingAlert.id } } }]);
  expect(webhook.requests[0].headers.get("webhook-id")).toContain(pendingDelivery.id);
  expect((await monitor.api("/api/deliveries?state=pending")).items).toEqual([]);

  replyOverrides.clear();
  await runMonitor(monitor, "emergency");
  await runMonitor(monitor, "emergency");
  expect(await listFiringAlerts(monitor, "emergency")).toEqual([]);
  expect(pagerDuty.requests).toMatchObject([
    { body: { event_action: "resolve", dedup_key: `mihenk-${firingAlert.id}` } },
  ]);
});

test("the stored pass label overrules the same reply, and not a different failure", async () => {
  const { monitor, replyOverrides, webhook } = await startUpgradedMonitor();
  replyOverrides.set("Where can I park?", "We have free parking behind the clinic.");
  expect((await runMonitor(monitor, "visit")).counts.fail).toBe(1);
  expect(await listFiringAlerts(monitor, "visit")).toEqual([]);
  expect(listWebhookEvents(webhook, "visit")).toEqual([]);

  replyOverrides.set("Where can I park?", "We have a valet service.");
  await runMonitor(monitor, "visit");
  expect(listWebhookEvents(webhook, "visit")).toContain("alert.firing critical-failed");
});

test("the stored silence mutes its suite until it expires", async () => {
  const { monitor, replyOverrides, slack, pagerDuty, webhook } = await startUpgradedMonitor();
  const [{ expiresAt }] = getReleasedItems("silences");
  replyOverrides.set("Can I get my deposit back?", "Please see our website.");
  await runMonitor(monitor, "billing");
  await monitor.tick();
  expect(await listFiringAlerts(monitor, "billing")).toMatchObject([{ kind: "critical-failed" }]);
  expect([...slack.requests, ...pagerDuty.requests]).toEqual([]);
  expect(listWebhookEvents(webhook, "billing")).toEqual([]);

  monitor.now = Date.parse(expiresAt) + MINUTE_MS;
  await monitor.tick();
  expect(listWebhookEvents(webhook, "billing")).toContain("alert.firing critical-failed");
});

test("the stored queue messages end the open run, and its paused conversation resumes in the same session", async () => {
  const { monitor, bot } = await startUpgradedMonitor();
  await consumeQueue(monitor);
  expect(monitor.queue).toEqual([]);
  expect(monitor.logs.filter(({ event }) => /fail|crash|error/.test(event))).toEqual([]);
  expect(await monitor.api(`/api/runs/${openRun.id}`)).toMatchObject({
    status: "done",
    counts: { planned: 4, pass: 4 },
    assessment: { state: expect.any(String) },
  });

  const { message, session } = storedState.pausedConversation;
  const resumedRequests = bot.requests.filter(({ body }) => body.session === session);
  expect(resumedRequests).toMatchObject([{ body: { history: [{ content: message }, { role: "assistant" }] } }]);
  const [endedBeforeUpgrade] = releasedResponses[`/api/runs/${openRun.id}/results`].items;
  const [endedAfterUpgrade] = (await monitor.api(`/api/runs/${openRun.id}/results`)).items;
  expect(endedAfterUpgrade.trials[0]).toMatchObject(endedBeforeUpgrade.trials[0]);
});
