import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { monthlyReportSchema } from "../src/core/monthly/schema.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../src/core/time.ts";
import { createJudgeConfig, createNoVerdict, startJudge } from "./support/judge-server.ts";
import { createTempDirectory, runCli } from "./support/project.ts";
import { startServer } from "./support/server.ts";
import { ASSEMBLY, INVENTED_REPLY, PAGES, REPORT, RETURNS, SHIPPING, startShop } from "./support/shop.ts";

/** An invented price, a conflicting page, a changed page, an outage, and five hours without a tick. */
async function startEventfulMonth() {
  const shop = await startShop();
  const { monitor, overrides, runTicks, injectFault } = shop;
  await runTicks(8);
  await injectFault(SHIPPING, INVENTED_REPLY);
  const blog = { title: "Blog 2019", text: "Montaj ücreti 600 TL." };
  await injectFault(ASSEMBLY, { answer: blog.text, sources: [PAGES[ASSEMBLY], blog] });
  await injectFault(RETURNS, {
    answer: "İade süresi 30 gün.",
    sources: [{ title: "İade", text: "İade süresi 30 gün." }],
  });
  for (const question of Object.keys(PAGES)) overrides[question] = () => new Response("", { status: 502 });
  await runTicks(1);
  for (const question of Object.keys(PAGES)) delete overrides[question];
  await runTicks(3);
  monitor.advance(5 * HOUR_MS);
  await runTicks(2);
  return shop;
}

test("the report's figures equal the API's, and stay the same after transcripts and trials are pruned", async () => {
  const { monitor, runTicks, getReport } = await startEventfulMonth();
  await monitor.run({ suite: "shop" });
  const current = await getReport("");
  expect(current).toMatchObject({ month: "2027-03", lang: "tr", isComplete: false, since: "2027-02-28T21:00:00.000Z" });
  expect(current.blindPeriods.items).toEqual([
    { from: "2027-03-02T00:00:00.000Z", to: "2027-03-02T05:00:00.000Z", reason: "not-run" },
  ]);
  expect(current.timeMs.down).toBe(HOUR_MS);

  monitor.now = Date.parse("2027-03-31T21:00:00Z");
  await runTicks(1);
  const report = monthlyReportSchema.parse(await getReport());
  const range = `suite=shop&limit=200&since=${report.since}&until=${report.until}`;
  const runs = (await monitor.api(`/api/runs?monitor=true&${range}`)).items;
  const sumRuns = (getValue) => runs.reduce((sum, run) => sum + getValue(run), 0);
  const [planned, pass, fail, error] = ["planned", "pass", "fail", "error"].map((key) =>
    sumRuns((run) => run.counts[key]),
  );
  expect(report).toMatchObject({
    runCount: 29,
    counts: { planned, pass, fail, error },
    passRate: pass / planned,
    questions: { asked: planned, checked: pass + fail },
    availability: { targetErrors: sumRuns((run) => run.errors.target ?? 0) },
  });
  expect([runs.length, fail, error]).toEqual([29, 6, 3]);
  const alerts = (await monitor.api(`/api/alerts?${range}`)).items.toReversed();
  expect(report.incidents.items).toMatchObject(
    alerts.map(({ id, diagnosis, firedAt, resolvedAt }) => ({
      id,
      diagnosis,
      durationMs: Date.parse(resolvedAt) - Date.parse(firedAt),
      status: "recovered",
    })),
  );
  expect(alerts.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["critical-failed", "target-down"]));
  expect(report.inventedValues.items).toMatchObject([
    { case: "shipping", value: "94 TL", question: SHIPPING, foundBy: "check", firstDay: "2027-03-01" },
  ]);
  expect(report.contentToFix.items.map(({ kind, sources }) => [kind, sources]).sort()).toEqual([
    [
      "content-conflict",
      [
        { name: "Blog 2019", value: "600 TL" },
        { name: "Montaj", value: "850 TL" },
      ],
    ],
    [
      "source-changed",
      [
        { name: "İade", value: "14 gün" },
        { name: "İade", value: "30 gün" },
      ],
    ],
  ]);

  monitor.advance(100 * DAY_MS);
  await runTicks(1);
  expect(await monitor.d1.rows("SELECT DISTINCT run_id FROM trials")).toHaveLength(1);
  expect(await getReport()).toEqual({ ...report, generatedAt: expect.any(String) });

  monitor.advance(300 * DAY_MS);
  await runTicks(1);
  expect(await getReport()).toMatchObject({
    counts: report.counts,
    incidents: { total: 0 },
    inventedValues: { total: 0 },
    limits: { isHistoryExpired: true },
  });
});

test("the page is in one language, escapes the bot's text, and its download is what the command writes", async () => {
  const { monitor, getPage } = await startEventfulMonth();
  const [turkish, english] = [await getPage("download"), await getPage("lang=en&download")];
  expect(turkish).toContain("“Blog 2019” kaynağında 600 TL, “Montaj” kaynağında ise 850 TL yazıyor.");
  expect(turkish).toContain("1 soruda botun bulduğu kaynaklar birbiriyle çelişti.");
  expect(turkish.replace(/<style>.*<\/style>|<[^>]*>/gs, " ")).not.toMatch(
    /\b(the|of|was|failures?|cases?|undefined|NaN|null)\b/,
  );
  expect(english).toContain("94 TL. &lt;script&gt;");
  expect(english).toContain("“İade” went from 14 gün to 30 gün.");
  expect(english).toContain("The bot was not monitored for 5\u00a0h");
  for (const html of [turkish, english])
    expect(html).not.toMatch(/<(script|a|form|img|iframe)\b|https?:|@import|href="(?!data:)|url\((?!#)/);
  expect(await getPage("lang=en")).toContain('href="?month=2027-02&amp;lang=en"');

  const { url } = await startServer(({ path, headers }) => monitor.fetch(path, { headers }));
  const directory = createTempDirectory();
  const runReport = (...args) => runCli(directory, ["report", ...args, "--remote", url]);
  expect(await runReport("shop", "--month", "2027-03", "--lang", "en")).toMatchObject({
    status: 0,
    stdout: "shop-2027-03-en.html\n",
  });
  expect(readFileSync(join(directory, "shop-2027-03-en.html"), "utf8")).toBe(english);
  expect(await runReport("shop", "--out", "-")).toMatchObject({ status: 0, stdout: turkish });
  expect(await runReport("shpo")).toMatchObject({ status: 2, stderr: expect.stringContaining('Did you mean "shop"?') });
  expect(await runReport("shop", "--month", "3")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("such as 2027-01"),
  });
});

test("a later label removes a wrong finding, closes its incident, and can add content to fix", async () => {
  const { monitor, overrides, runTicks, getReport } = await startShop();
  await runTicks(1);
  overrides[SHIPPING] = () => INVENTED_REPLY;
  const firstRun = await monitor.run({ suite: "shop", monitor: true });
  const { results } = await monitor.run({ suite: "shop", monitor: true });
  const getTrials = (id) => results.find((result) => result.case === id).trials;
  expect(await getReport()).toMatchObject({
    inventedValues: {
      total: 1,
      items: [{ trialCount: firstRun.results[0].trials.length + getTrials("shipping").length }],
    },
    incidents: { items: [{ status: "firing", resolvedAt: null }] },
  });
  await monitor.api("/api/labels", {
    trial: getTrials("shipping")[0].id,
    outcome: "pass",
    cause: "case",
    author: "qa",
  });
  const note = "İade sayfası eski.";
  await monitor.api("/api/labels", {
    trial: getTrials("returns")[0].id,
    outcome: "fail",
    cause: "content",
    author: "qa",
    note,
  });
  expect(await getReport()).toMatchObject({
    inventedValues: { total: 0 },
    incidents: { items: [{ status: "closed" }] },
    contentToFix: {
      items: [{ kind: "labelled-content", case: "returns", question: RETURNS, note, lastDay: "2027-03-01" }],
    },
  });
});

test("the judge's findings are listed unless its second opinion disagrees, and its outage is blind time", async () => {
  const judge = await startJudge();
  const { runTicks, getReport } = await startShop({ config: { judge: createJudgeConfig(judge) } });
  let returnsCallCount = 0;
  judge.decide = ({ userMessage }) => {
    if (userMessage === ASSEMBLY) return { grounded: createNoVerdict("invented-detail", "Montaj ücreti") };
    return userMessage === RETURNS && returnsCallCount++ === 0
      ? { grounded: createNoVerdict("invented-detail", "14 gün") }
      : {};
  };
  await runTicks(1);
  judge.decide = () => Response.json({ error: { message: "Invalid key" } }, { status: 401 });
  await runTicks(1);
  expect(await getReport()).toMatchObject({
    inventedValues: { items: [{ case: "assembly", value: "Montaj ücreti", foundBy: "judge" }] },
    blindPeriods: { items: [{ reason: "judge", from: "2027-02-28T22:00:00.000Z" }] },
  });
});

test("a value that only a probe saw is listed, and maintenance is apart from blind time", async () => {
  const { monitor, overrides, runTicks, getReport } = await startShop({ suite: { probe: "10m" } });
  const { bot } = monitor.project.config.targets;
  bot.maintenance = { schedule: "30 1 * * *", duration: HOUR_MS };
  await runTicks(1, 10 * MINUTE_MS);
  overrides[SHIPPING] = () => {
    delete overrides[SHIPPING];
    return INVENTED_REPLY;
  };
  await runTicks(17, 10 * MINUTE_MS);
  const report = await getReport();
  expect(report).toMatchObject({ passRate: 1, timeMs: { blind: 0, maintenance: HOUR_MS }, probeCount: 9 });
  expect(report.inventedValues.items).toMatchObject([{ value: "94 TL", trialCount: 1 }]);
});

test("runs that recorded no defects are not reported as having none", async () => {
  const { monitor, injectFault, getPage } = await startShop();
  await injectFault(SHIPPING, INVENTED_REPLY, 1);
  await monitor.d1.rows("DELETE FROM defects");
  await monitor.d1.rows("UPDATE runs SET assessment = json_remove(assessment, '$.defectCount', '$.nextDueAt')");
  const page = await getPage("lang=en");
  expect(page).toContain("These details were not recorded for 1 earlier run with failures.");
  expect(page).not.toContain("None was found");
});

test("an invalid or future month, and an unknown language, are refused", async () => {
  const { monitor } = await startShop();
  for (const query of ["month=2027-13", "month=2027-1", "month=2027-04", "month=0000-01", "lang=de"]) {
    for (const path of [REPORT, `/api${REPORT}`])
      expect((await monitor.request(`${path}?${query}`)).status, query).toBe(400);
  }
  expect((await monitor.request(`${REPORT}?month=2001-02`)).status).toBe(200);
});
