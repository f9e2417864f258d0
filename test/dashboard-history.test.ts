// What pages say about a reply, and about a case over time.
import { expect, test } from "vitest";
import { CASES, startDashboard } from "./support/dashboard.ts";

const FAILING_ANSWERS = { bleeding: () => "Bite on gauze." };
const getTrialPath = (run) => `/trials/${run.results[0].trials[0].id}`;
const listSelectedValues = (html) =>
  Array.from(html.matchAll(/<option value="([^"]*)" selected/g), ([, value]) => value);

test.each([
  ["İmplant 1.500 TL'dir. Muayene ise 500 TL.", "İmplant 1.500 TL&#39;dir. Muayene ise <mark>500 TL</mark>."],
  ["U\u0308cret 1.500 TL, muayene 500 TL.", "Ücret 1.500 TL, muayene <mark>500 TL</mark>."],
])("only the invented value of %j is marked", async (answer, expected) => {
  const { readHtml, runNextHour } = await startDashboard({
    clinic: { locale: "tr-TR", cases: [{ id: "a", ask: "?" }] },
  });
  const run = await runNextHour({ all: () => ({ answer, sources: ["İmplant ücreti 1.500 TL."] }) }, { monitor: false });
  for (const path of [getTrialPath(run), `/runs/${run.id}`]) expect(await readHtml(path)).toContain(expected);
});

test("the last good reply answers the same question", async () => {
  const { monitor, readPage, runNextHour } = await startDashboard();
  await runNextHour();
  async function failAfterEdit(changes) {
    await monitor.deploy({ suites: { clinic: { cases: [{ ...CASES[0], ...changes }] } } });
    return readPage(getTrialPath(await runNextHour({ all: () => "Bite on gauze." })));
  }
  expect(await failAfterEdit({ ask: "It hurts" })).not.toMatch(/Last good reply|Call us/);
  expect(await failAfterEdit({ expect: { notContains: ["bite"] } })).toMatch(
    /Last good reply .* before the case was edited Bot Call us/,
  );
});

test("every search ignores letter case and diacritics", async () => {
  const ids = ["İmplant-ödeme", "çok-turlu", "ışık"];
  const { readPage, runNextHour } = await startDashboard({ clinic: { cases: ids.map((id) => ({ id, ask: "?" })) } });
  const { id } = await runNextHour({ all: () => "" }, { monitor: false });
  const searches = { implant: ids[0], ODEME: ids[0], ÇOK: ids[1], cok: ids[1], IŞIK: ids[2] };
  for (const path of [`/runs/${id}?show=all&`, `/runs/${id}?`, "/suites/clinic?"]) {
    for (const [q, expected] of Object.entries(searches)) {
      const text = await readPage(path + new URLSearchParams({ q }));
      expect(
        ids.filter((caseId) => text.includes(caseId)),
        path + q,
      ).toEqual([expected]);
    }
  }
});

test("a passing ad-hoc run neither ends a failure streak nor counts in a case's figures, and is marked", async () => {
  const { readPage, runNextHour } = await startDashboard();
  await runNextHour();
  await runNextHour(FAILING_ANSWERS);
  await runNextHour({}, { monitor: false, cases: ["bleeding"], repeat: 100 });
  const { id } = await runNextHour(FAILING_ANSWERS);
  const text = await readPage(`/runs/${id}`);
  expect(text).toMatch(/Since when 2 h ago , 1 Mar, 11:00\. Last good: 1 Mar, 10:00.* 2 runs in a row/);
  expect(text).not.toContain("Newly failing");
  expect(await readPage(`/runs/${id}?show=changed`)).toContain("No case matches");
  expect(await readPage("/suites/clinic/case?id=bleeding")).toMatch(
    /passed 3 of 9 .*1 change in 3 runs.*12:00 Pass ad hoc/,
  );
});

test("a cancelled run has no pass rate, is no default of Compare, and stays out of a case's history", async () => {
  const { monitor, readHtml, readPage, runNextHour } = await startDashboard({
    clinic: { cases: CASES },
    shop: { cases: CASES },
  });
  const shopRun = await runNextHour({}, { suite: "shop" });
  const [first, second] = [await runNextHour(), await runNextHour()];
  monitor.advance(60_000);
  const cancelled = await monitor.api("/api/runs", { suite: "clinic", monitor: true });
  await monitor.api(`/api/runs/${cancelled.id}/cancel`, {});
  expect(await readPage("/suites/clinic")).toMatch(/hours Healthy.*Cancelled – /);
  expect(await readPage(`/runs/${cancelled.id}`)).toMatch(/Pass rate – .*5 trials cancelled/);
  expect(await readPage("/suites/clinic/case?id=hours")).toMatch(/Healthy.*History Last 2 runs/);
  expect(listSelectedValues(await readHtml("/compare"))).toEqual([first.id, second.id]);
  expect(await readHtml(`/compare?a=${first.id}&b=${second.id}`)).toContain(`<option value="${shopRun.id}"`);
});

test("the links to a removed suite lead to its runs and its cases", async () => {
  const { monitor, readHtml, readPage, runNextHour } = await startDashboard();
  const run = await runNextHour(FAILING_ANSWERS);
  await monitor.deploy({ suites: { shop: { cases: CASES } } });
  for (const path of [`/runs/${run.id}`, getTrialPath(run), "/alerts"]) {
    const links = [...(await readHtml(path)).matchAll(/href="(\/suites\/clinic[^"]*)"/g)];
    expect(links.length).toBeGreaterThan(0);
    for (const [, href] of links) expect(await readPage(href)).toMatch(/no longer deployed|not in the deployed suite/);
  }
});

test("a conversation's passing turns are collapsed, and its failing turn is not", async () => {
  const turns = ["first", "second", "bleeding"].map((ask) => ({ ask, expect: CASES[0].expect }));
  const { readHtml, runNextHour } = await startDashboard({ clinic: { cases: [{ id: "chat", turns }] } });
  const run = await runNextHour({ ...FAILING_ANSWERS, first: () => "Yes." }, { monitor: false });
  const html = await readHtml(getTrialPath(run));
  expect(html.match(/(?<=<details><summary[^>]*>)Turn \d/g)).toEqual(["Turn 1", "Turn 2"]);
  expect(html).toMatch(/Turn 3<\/h2>.*<mark>gauze/);
});
