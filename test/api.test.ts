import { expect, test } from "vitest";
import { startMonitor } from "./support/monitor.ts";
import { runCli } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";

const bot = await startBot(({ message }) => (message === "question 7" ? "" : "OK"));
const cases = Array.from({ length: 120 }, (_, index) => ({
  id: `c${index}`,
  ask: `question ${index}`,
  tags: index < 10 ? ["kritik"] : [],
}));
const monitor = await startMonitor({ config: { targets: { bot: createBotTarget(bot) } }, suites: { shop: { cases } } });

async function getApiError(path, body, options) {
  const response = await monitor.request(path, body, options);
  return [response.status, (await response.json()).error];
}

test("a run is accepted at once, and its results come in pages", async () => {
  const response = await monitor.request("/api/runs", { suite: "shop" });
  expect(response.status).toBe(202);
  const { id } = await response.json();
  expect(await monitor.api(`/api/runs/${id}?wait=100`)).toMatchObject({
    status: "done",
    counts: { planned: 120, pass: 119, fail: 1, error: 0 },
    judge: null,
    judgeCoverage: null,
  });
  const first = await monitor.api(`/api/runs/${id}/results`);
  const second = await monitor.api(`/api/runs/${id}/results?cursor=${first.next}`);
  expect([...first.items, ...second.items].map((result) => result.case)).toEqual(cases.map((testCase) => testCase.id));
  expect(second.next).toBeNull();
  const trial = await monitor.api(`/api/trials/${first.items[7].trials[0].id}`);
  expect(trial).toMatchObject({ outcome: "fail", turns: [{ ask: "question 7", reply: { text: "" } }] });
  expect(bot.requests[0].headers.get("x-mihenk-run")).toBe(id);
});

test("requests with one Idempotency-Key make one run", async () => {
  const startRun = () =>
    monitor.api("/api/runs?wait=100", { suite: "shop", cases: ["c1"] }, { headers: { "idempotency-key": "k" } });
  const previousCallCount = bot.requests.length;
  const runs = await Promise.all([startRun(), startRun(), startRun()]);
  expect(new Set(runs.map((run) => run.id)).size).toBe(1);
  expect(bot.requests.length - previousCallCount).toBe(1);
});

test("an Idempotency-Key does not return the first request's run for a different request", async () => {
  const options = { headers: { "idempotency-key": "reused" } };
  const { id } = await monitor.api("/api/runs?wait=100", { suite: "shop", cases: ["c1"] }, options);
  for (const overrides of [{ cases: ["c7"] }, { cases: ["c1"], monitor: true }, { cases: ["c1"], repeat: 2 }]) {
    expect(await getApiError("/api/runs", { suite: "shop", ...overrides }, options)).toEqual([
      400,
      expect.stringContaining(id),
    ]);
  }
  expect((await monitor.api("/api/runs", { monitor: false, cases: ["c1"], suite: "shop" }, options)).id).toBe(id);
});

test("a mistyped filter is refused, and not answered with an empty or unfiltered list", async () => {
  for (const resource of ["runs", "alerts", "review", "labels"]) {
    expect(await getApiError(`/api/${resource}?suite=shpo`)).toEqual([404, expect.stringContaining("shop")]);
    expect(await getApiError(`/api/${resource}?status=firing`)).toEqual([400, expect.stringContaining('"status"')]);
  }
});

test("monitor=false lists ad-hoc runs, and an empty cursor is the first page", async () => {
  const adHoc = await monitor.run({ suite: "shop", cases: ["c1"] });
  const monitorRun = await monitor.run({ suite: "shop", cases: ["c1"], monitor: true });
  const getNewestRunId = async (query) => (await monitor.api(`/api/runs?${query}`)).items[0].id;
  expect([await getNewestRunId("monitor=false"), await getNewestRunId("cursor=")]).toEqual([adHoc.id, monitorRun.id]);
  expect((await monitor.api(`/api/runs/${adHoc.id}/results?cursor=`)).items).toHaveLength(1);
});

test("runs are listed newest first, in pages", async () => {
  const older = await monitor.run({ suite: "shop", cases: ["c1"] });
  const newer = await monitor.run({ suite: "shop", cases: ["c2"] });
  const first = await monitor.api("/api/runs?suite=shop&limit=1");
  const second = await monitor.api(`/api/runs?suite=shop&limit=1&cursor=${first.next}`);
  expect([first.items[0].id, second.items[0].id]).toEqual([newer.id, older.id]);
});

// The local proxy can lose a connection whose oversized body the Worker refused unread.
test("a bad request is refused with its cause", { retry: 2 }, async () => {
  expect(await getApiError("/api/runs", { suite: "shop", tags: ["kritk"] })).toEqual([
    400,
    expect.stringContaining('Did you mean "kritik"'),
  ]);
  expect(await getApiError("/api/runs", { suite: "shop", cases: [] })).toEqual([
    400,
    expect.stringContaining("Zero cases"),
  ]);
  expect(await getApiError("/api/runs", { suite: "shp" })).toEqual([
    404,
    expect.stringContaining('Did you mean "shop"'),
  ]);
  expect(await getApiError("/api/runs", { suite: "shop", repeat: 0 })).toEqual([
    400,
    expect.stringContaining("repeat"),
  ]);
  expect(await getApiError("/api/runs", { suite: "x".repeat(1_100_000) })).toEqual([
    413,
    expect.stringContaining("bytes"),
  ]);
  const asForm = { headers: { "content-type": "application/x-www-form-urlencoded" } };
  expect(await getApiError("/api/runs", { suite: "shop" }, asForm)).toEqual([
    415,
    expect.stringContaining("Content-Type"),
  ]);
  expect((await getApiError("/api/runs/none"))[0]).toBe(404);
});

test("a caller cannot name a URL for the Worker to fetch", async () => {
  expect(await getApiError("/api/runs", { suite: "shop", url: bot.url })).toEqual([
    400,
    expect.stringContaining("url"),
  ]);
});

test("the OpenAPI document describes the routes from their schemas", async () => {
  const { paths, components } = await monitor.api("/openapi.json");
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(["/api/runs", "/api/runs/{id}/cancel", "/api/tick", "/api/alerts", "/health"]),
  );
  expect(components.schemas.Run.properties.status.enum).toEqual(["queued", "running", "done", "cancelled"]);
});

test("mihenk run --remote reports a run of the deployed Worker", async () => {
  const { status, stdout } = await runCli(monitor.directory, [
    "run",
    "--remote",
    monitor.url,
    "--tag",
    "kritik",
    "--format",
    "json",
  ]);
  expect(status).toBe(1);
  const [run] = JSON.parse(stdout).runs;
  expect(run.results.filter((result) => result.outcome === "fail").map((result) => result.case)).toEqual(["c7"]);
  expect((await monitor.api(`/api/runs/${run.id}`)).counts).toEqual({ planned: 10, pass: 9, fail: 1, error: 0 });
});
