import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { HOUR_MS } from "../src/core/time.ts";
import { startDashboard } from "./support/dashboard.ts";
import { TOKEN } from "./support/project.ts";

test("a run says what broke, since when and whether it is real, until it is pruned", async () => {
  const { monitor, readPage, runNextHour } = await startDashboard();
  await runNextHour();
  const failingAnswers = { bleeding: () => "Bite on gauze." };
  const first = await runNextHour(failingAnswers);
  const second = await runNextHour(failingAnswers);
  expect(await readPage(`/runs/${first.id}`)).toContain("Newly failing");
  const text = await readPage(`/runs/${second.id}`);
  expect(text).toMatch(
    /A critical case failed 1 of 1 failure gave a different reply\. What broke bleeding .*Bite on gauze/,
  );
  expect(text).toMatch(/Since when 60 min ago , 1 Mar, 11:00\. Last good: 1 Mar, 10:00/);
  expect(text).toMatch(
    /Yes\. It failed 3 of 3 trials, and has failed in 2 runs in a row\. Before that it passed (\d+) of \1\./,
  );
  expect(await readPage(`/runs/${second.id}?show=changed`)).toContain("No case matches");
  expect(await readPage(`/runs/${second.id}?show=all&q=PARK`)).toMatch(/Latency parking Pass [^A-Z]* Previous/);
  expect(await readPage(`/trials/${second.results[0].trials[0].id}`)).toMatch(/Last good reply 2 h ago Bot Call us\./);
  expect(await readPage(`/runs/${(await runNextHour()).id}`)).toContain(
    "Passing again since the previous run: bleeding",
  );

  expect(await readPage("/calibrations")).toContain("The judge is off");

  await monitor.d1.rows("DELETE FROM turns");
  expect(await readPage(`/runs/${second.id}`)).toContain("The transcript has been pruned");
  expect(await readPage(`/trials/${second.results[0].trials[0].id}`)).toContain("No transcript");
  await monitor.d1.rows("DELETE FROM trials");
  expect(await readPage(`/runs/${second.id}`)).toMatch(/A critical case failed bleeding.*trials have been pruned/);
  expect(await readPage("/suites/clinic")).toMatch(/bleeding Recovering.*hours Healthy/);
});

test("a case's rates leave out the extra trials", async () => {
  const { readPage, runNextHour } = await startDashboard();
  await runNextHour();
  const { trials } = await runNextHour({ hours: () => "Sorry." });
  expect(trials.extra).toBeGreaterThan(0);
  expect(await readPage("/suites/clinic/case?id=hours")).toMatch(
    /Planned trials passed 1 of 2 .*notContains &quot;sorry&quot;/,
  );
});

test("an outage is one cause, an overruled failure is not called real, and an unwatched suite is not healthy", async () => {
  const { monitor, readPage, runNextHour } = await startDashboard();
  expect(await readPage("/")).toMatch(/The schedule is not running.*No monitor run yet/);
  const failed = await runNextHour({ bleeding: () => "Bite on gauze." });
  await monitor.api("/api/labels", {
    trial: failed.results[0].trials[0].id,
    outcome: "pass",
    cause: "case",
    author: "test",
  });
  expect(await readPage(`/runs/${failed.id}`)).toContain("A critical failure was overruled");
  const down = await runNextHour({ all: () => new Response("Bad gateway", { status: 502 }) });
  expect(await readPage(`/runs/${down.id}`)).toMatch(
    /The bot is down What broke .*502.* \d trials with a target error/,
  );
  monitor.advance(3 * HOUR_MS);
  expect(await readPage("/")).toMatch(/1 suite needs attention.*The next run is overdue.*Judge off/);
});

test("an unexpected error is a page for a person and JSON for a program, and only the log has its detail", async () => {
  const { monitor } = await startDashboard();
  await monitor.d1.rows("DROP TABLE runs");
  const headers = { authorization: `Bearer ${TOKEN}`, accept: "text/html" };
  const response = await monitor.fetch("/", { headers });
  const html = await response.text();
  expect([response.status, html]).toEqual([500, expect.stringContaining("<h1>Mihenk had an error")]);
  expect(html).not.toContain("no such table");
  expect(monitor.logs.at(-1)).toMatchObject({
    event: "request.failed",
    error: expect.stringContaining("no such table"),
  });
  expect(await (await monitor.fetch("/api/runs", { headers })).json()).toHaveProperty("error");
});

test("large projects, suites and runs come a page at a time, and export whole", async () => {
  const cases = Array.from({ length: 120 }, (_, index) => ({ id: `c${index}`, ask: "?" }));
  const others = Array.from({ length: 26 }, (_, index) => [`s${index}`, { cases: cases.slice(0, 1) }]);
  const { monitor, readPage } = await startDashboard({ clinic: { cases }, ...Object.fromEntries(others) });
  const { id } = await monitor.api("/api/runs", { suite: "clinic" });
  expect(await readPage(`/runs/${id}`)).toMatch(/0 of 120 trials have ended.* c99 Waiting – More cases/);
  expect(await readPage(`/runs/${id}?cursor=${id}-00100-000`)).toMatch(/Latency c100 .* c119 Waiting – Export/);
  expect(await readPage("/?from=25")).toContain("26–27 of 27 suites");
  expect(await readPage("/suites/clinic?from=nonsense")).toContain("1–40 of 120 cases");
  const getExport = async (format) => (await monitor.request(`/runs/${id}/export/${format}`)).text();
  expect(JSON.parse(await getExport("json")).runs[0].results).toHaveLength(120);
  expect((await getExport("xml")).match(/<testcase /g)).toHaveLength(120);
  expect(parse(await getExport("csv"), { bom: true, columns: true })).toHaveLength(120);
  for (const path of [
    "/runs/x",
    "/trials/x",
    "/suites/x",
    "/suites/clinic/case?id=x",
    "/calibrations/x",
    `/runs/${id}/export/pdf`,
  ]) {
    const response = await monitor.request(path);
    expect([response.status, await response.text()], path).toEqual([404, expect.stringContaining("<h1>Not found")]);
  }
});
