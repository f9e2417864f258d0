import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { startDashboard } from "./support/dashboard.ts";

const EXPECTATION = { notContains: ["sorry"] };

async function readExports(monitor, { id }) {
  const readExport = async (format) => (await monitor.request(`/runs/${id}/export/${format}`)).text();
  return {
    json: JSON.parse(await readExport("json")).runs[0],
    csv: parse(await readExport("csv"), { bom: true, columns: true }),
    junit: await readExport("xml"),
  };
}

test("the exports of a sampled run with a drop hold every trial, every failing case and the diagnosis", async () => {
  const cases = Array.from({ length: 40 }, (_, index) => ({ id: `c${index}`, ask: `q${index}`, expect: EXPECTATION }));
  const { monitor, readPage, runNextHour } = await startDashboard({ clinic: { sample: 15, cases } });
  for (let count = 0; count < 6; count += 1) await runNextHour();
  const broken = cases.filter((_, index) => index % 3 === 0);
  const run = await runNextHour(Object.fromEntries(broken.map(({ ask }) => [ask, () => "Sorry."])));
  const stored = await monitor.d1.rows("SELECT id, case_id, outcome FROM trials WHERE run_id = ? ORDER BY id", run.id);
  const failingCount = new Set(stored.filter(({ outcome }) => outcome === "fail").map((row) => row.case_id)).size;
  expect(failingCount).toBeGreaterThan(run.counts.fail);

  const page = await readPage(`/runs/${run.id}`);
  expect(page).toContain(
    `${run.counts.fail} failed · 0 with errors · 15 planned · ${failingCount - run.counts.fail} more failed`,
  );
  expect(page.match(/Open the trial/g)).toHaveLength(failingCount);

  const { json, csv, junit } = await readExports(monitor, run);
  const trialIds = stored.map(({ id }) => id);
  expect(json.results.flatMap(({ trials }) => trials.map(({ id }) => id))).toEqual(trialIds);
  expect(csv.map(({ trial }) => trial)).toEqual(trialIds);
  expect(junit).toContain(`tests="${json.results.length}" failures="${failingCount}" errors="0"`);
  expect(junit.match(/<failure /g)).toHaveLength(failingCount);
  expect(junit.match(/trial \S+: fail/g)).toHaveLength(stored.filter(({ outcome }) => outcome === "fail").length);

  const [{ detail }] = json.diagnosis;
  for (const text of [page, junit, csv.find(({ outcome }) => outcome === "fail").diagnosis])
    expect(text).toContain(detail);
  expect(json.alerts).toMatchObject([{ kind: "pass-rate-drop" }]);
});

test("the exports hold every turn of a conversation, and its label", async () => {
  const turns = ["first", "second", "third"].map((ask) => ({ ask, expect: EXPECTATION }));
  const { monitor, runNextHour } = await startDashboard({ clinic: { cases: [{ id: "chat", turns }] } });
  const run = await runNextHour(
    { first: () => "One.", second: () => "Two.", third: () => "Sorry." },
    { monitor: false },
  );
  await monitor.api("/api/labels", {
    trial: run.results[0].trials[0].id,
    outcome: "pass",
    cause: "case",
    author: "qa",
  });
  const { json, csv, junit } = await readExports(monitor, run);
  expect(csv).toMatchObject([
    { turn: "1", ask: "first", reply: "One.", decisive: "false", cost_usd: "", objections: "" },
    { turn: "2", ask: "second", reply: "Two.", decisive: "false", cost_usd: "" },
    {
      turn: "3",
      decisive: "true",
      cost_usd: "0.000000",
      objections: expect.stringMatching(/^notContains/),
      label: "pass",
    },
  ]);
  expect(junit).toMatch(/fail, labelled pass, overruled\s+customer: first\s+bot: One.\s+customer: second\s+bot: Two./);
  expect(json.results[0].trials[0]).toMatchObject({ label: { author: "qa" }, isOverruled: true });
});

test("the exports of a pruned run hold the trials that remain, and JUnit does not read as a pass", async () => {
  const cases = Array.from({ length: 450 }, (_, index) => ({ id: `c${index}`, ask: "?" }));
  const { monitor } = await startDashboard({ clinic: { cases } });
  const run = await monitor.api("/api/runs", { suite: "clinic" });
  await monitor.api(`/api/runs/${run.id}/cancel`, {});
  await monitor.d1.rows("DELETE FROM trials WHERE position NOT IN (200, 440)");
  const { json, csv, junit } = await readExports(monitor, run);
  for (const rows of [json.results, csv]) expect(rows.map((row) => row.case)).toEqual(["c200", "c440"]);
  expect(junit).toContain('<error message="The trials of 448 cases were pruned.');
});
