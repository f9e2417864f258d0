import { expect, test } from "vitest";
import { CASES, startDashboard } from "./support/dashboard.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { TOKEN } from "./support/project.ts";

const FAILING_ANSWERS = { bleeding: () => "Bite on gauze.", hours: () => "Sorry." };
const SILENCE = { suite: "clinic", duration: "4h", author: "on-call", reason: "Deploy" };

const findHref = (html, text) =>
  new RegExp(`href="([^"]*)"[^>]*>(?:<\\w+>\\w*</kbd>|<b>)?${text}<`).exec(html)[1].replaceAll("&amp;", "&");
const findFieldValue = (html, name) => new RegExp(`name="${name}" value="([^"]*)"`).exec(html)[1];

test("Run now joins the run in progress, which the suite's page shows, and starts another once it has ended", async () => {
  const { monitor, readPage, postForm, followRedirects } = await startDashboard();
  const pressRunNow = (fields) => followRedirects(postForm("/suites/clinic/run", fields));
  const [first, concurrent] = await Promise.all([pressRunNow(), pressRunNow()]);
  monitor.advance(60_000);
  expect([concurrent, await pressRunNow()]).toEqual([first, first]);
  expect(await readPage("/suites/clinic")).toContain("A monitor run is in progress : 0 of 5 trials have ended");

  const single = await pressRunNow({ case: "hours" });
  expect(single).not.toBe(first);
  await monitor.finishRuns();
  expect(await pressRunNow({ case: "hours" }), "a double click on a fast bot").toBe(single);
  expect(await readPage("/suites/clinic")).not.toContain("in progress");
  monitor.advance(1000);
  expect(await pressRunNow()).not.toBe(first);
  expect((await monitor.api("/api/runs")).items).toHaveLength(3);
});

test("a repeated submission starts one silence; another duration, or a silence after its end, is a new one", async () => {
  const { monitor, postForm } = await startDashboard();
  const listSilences = async () => (await monitor.api("/api/silences")).items;
  await Promise.all([postForm("/silences", SILENCE), postForm("/silences", SILENCE)]);
  monitor.advance(2000);
  await postForm("/silences", SILENCE);
  expect(await listSilences()).toHaveLength(1);
  await postForm(`/silences/${(await listSilences())[0].id}/end`);
  await postForm("/silences", SILENCE);
  await postForm("/silences", { ...SILENCE, duration: "1h" });
  expect(await listSilences()).toHaveLength(2);
});

test("an alert's Silence link fills in the form, which never defaults to everything", async () => {
  const { readHtml, runNextHour } = await startDashboard();
  const listSelectedValues = async (path) =>
    Array.from((await readHtml(path)).matchAll(/<option value="([^"]*)" selected/g), ([, value]) => value);
  expect(await listSelectedValues("/alerts")).toEqual(["4h"]);
  expect((await readHtml("/alerts")).match(/<select name="\w+" required=""><option value="">Choose/g)).toHaveLength(2);
  const run = await runNextHour(FAILING_ANSWERS);
  for (const path of ["/", "/alerts", "/suites/clinic", `/runs/${run.id}`]) {
    const href = findHref(await readHtml(path), "Silence");
    expect(await readHtml(href)).toMatch(/<details[^>]* open/);
    expect(await listSelectedValues(href)).toEqual(["clinic", "critical-failed", "4h"]);
  }
});

test.each([
  ["/silences", { ...SILENCE, reason: "  " }, "&quot;Reason&quot; is required."],
  ["/suites/clinic/accept", { reason: "New prices" }, "&quot;Your name&quot; is required."],
  ["/silences", { ...SILENCE, author: "x".repeat(201) }, "&quot;Your name&quot; takes at most 200 characters."],
])("an invalid form to %s names the field by its label", async (path, fields, expected) => {
  const response = await (await startDashboard()).postForm(path, fields);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(`<b>${expected}</b>`)]);
});

test("Skip and a label go on from the item that was opened", async () => {
  const cases = ["a", "b", "c", "d"].map((id) => ({ id, ask: id }));
  const { monitor, readHtml, readPage, postForm, followRedirects, runNextHour } = await startDashboard({
    clinic: { cases },
  });
  await runNextHour({ all: () => "" }, { monitor: false });
  const [, second, third, fourth] = (await monitor.api("/api/review")).items;
  const opened = await readHtml(findHref(await readHtml("/review"), second.case));
  const afterSkip = await followRedirects(monitor.request(findHref(opened, "Skip")));
  expect(afterSkip).toContain(third.trial);
  const submitLabel = async (path, { trial }) =>
    followRedirects(
      postForm(`/trials/${trial}/label`, {
        label: "fail:bot",
        queue: findFieldValue((await readHtml(path)).split("labelling")[1], "queue"),
      }),
    );
  const afterLabel = await submitLabel(afterSkip, third);
  expect(afterLabel).toContain(fourth.trial);
  expect(await readPage(afterLabel)).toContain(`Labelled ${third.case} as a fail. The fault lies with the bot. U Undo`);
  expect(await readPage(await submitLabel(afterLabel, fourth))).toContain(`Labelled ${fourth.case} as a fail`);
  expect(await readPage("/labels")).toMatch(new RegExp(`${fourth.case} Fail fault: bot .* ${third.case} Fail`));
});

test("Undo restores the previous label, then the queue's item and the alert", async () => {
  const { monitor, readHtml, readPage, postForm, runNextHour } = await startDashboard({
    clinic: { cases: CASES.slice(0, 1) },
  });
  await runNextHour();
  const trial = (await runNextHour(FAILING_ANSWERS)).results[0].trials[0].id;
  const readState = async () => ({
    labels: (await monitor.api("/api/labels")).items.map(({ outcome }) => outcome),
    isFiring: (await monitor.api("/api/alerts?state=firing")).items.length > 0,
    isQueued: (await monitor.api("/api/review")).items.some((item) => item.trial === trial),
  });
  async function undoTwice() {
    const label = findFieldValue(await readHtml(`/trials/${trial}`), "label");
    for (let count = 0; count < 2; count += 1) await postForm(`/trials/${trial}/label/undo`, { label });
  }
  await postForm(`/trials/${trial}/label`, { label: "pass:case" });
  await postForm(`/trials/${trial}/label`, { label: "fail:bot" });
  expect(await readState()).toEqual({ labels: ["fail", "pass"], isFiring: true, isQueued: false });
  expect(await readPage("/labels")).not.toContain("overrules");
  await undoTwice();
  expect(await readState()).toEqual({ labels: ["pass"], isFiring: false, isQueued: false });
  await undoTwice();
  expect(await readState()).toEqual({ labels: [], isFiring: true, isQueued: true });
});

test("a calibration's disagreement links to its trial", async () => {
  const judge = createJudgeConfig(await startJudge());
  const { monitor, readHtml, postForm, followRedirects, runNextHour } = await startDashboard(undefined, { judge });
  const trial = (await runNextHour()).results[0].trials[0].id;
  await postForm(`/trials/${trial}/label`, { label: "fail:bot" });
  const path = await followRedirects(postForm("/calibrations"));
  await monitor.drain();
  expect(findHref(await readHtml(path), "Open the trial")).toBe(`/trials/${trial}`);
});

test("a login returns to the section of its link", async () => {
  const { postForm } = await startDashboard();
  const response = await postForm("/login", { token: TOKEN, next: "/runbook#target-down" });
  expect(response.headers.get("location")).toBe("/runbook#target-down");
});
