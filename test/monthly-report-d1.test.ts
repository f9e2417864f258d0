import { expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "../src/core/time.ts";
import { startD1Replica } from "./support/d1-replica.ts";
import { startMonitor } from "./support/monitor.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { INVENTED_REPLY, REPORT, SUITE, startShop } from "./support/shop.ts";

test("a month of probes costs one row a day, and a scoped list reads no other suite's rows", async () => {
  const { wrapD1, countRowsRead } = await startD1Replica();
  const token = "shop-7c1e9b42d0a85f36e2b9";
  const { monitor, runTicks, getReport } = await startShop({
    wrapD1,
    suite: { probe: "1m" },
    config: { access: [{ name: "shop", token, suites: ["shop"] }] },
  });
  await runTicks(2);
  const monthStart = Date.parse("2027-03-01T00:00:00Z");
  monitor.now = monthStart + 40 * DAY_MS;
  const listRuns = () => monitor.api("/api/runs?limit=1", undefined, { headers: { authorization: `Bearer ${token}` } });
  await getReport();
  const [reportRows, listRows] = [await countRowsRead(getReport), await countRowsRead(listRuns)];

  const executeSql = (text, ...values) => monitor.env.DB.batch([{ text, values }]);
  for (let from = monthStart; from < monthStart + 30 * DAY_MS; from += DAY_MS) {
    const probes = Array.from({ length: 1440 }, (_, minute) => ({
      at: from + minute * MINUTE_MS,
      case: "shipping",
      outcome: "pass",
    }));
    await executeSql("INSERT INTO probe_days VALUES ('shop', ?, ?)", from / DAY_MS, JSON.stringify(probes));
  }
  await executeSql(`
    INSERT INTO runs (id, suite, target, monitor, status, head, traits_hash, created_at, finished_at)
    WITH RECURSIVE numbers (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM numbers WHERE number < 500)
    SELECT runs.id || number, 'clinic', target, 1, status, head, traits_hash, created_at, finished_at FROM runs, numbers`);
  expect(await countRowsRead(getReport)).toBeLessThanOrEqual(reportRows + 31);
  expect(await countRowsRead(listRuns)).toBeLessThanOrEqual(listRows + 1);
  expect((await getReport()).probeCount).toBe(30 * 1440);
});

test("the Worker serves a Turkish report to an access token, on workerd and D1", async () => {
  const bot = await startBot(() => INVENTED_REPLY);
  const token = "shop-7c1e9b42d0a85f36e2b9";
  const monitor = await startMonitor({
    secrets: { SHOP_TOKEN: token },
    config: {
      targets: { bot: createBotTarget(bot) },
      access: [{ name: "shop", token: "${SHOP_TOKEN}", suites: "shop" }],
    },
    suites: { shop: { ...SUITE, cases: SUITE.cases.slice(0, 1) } },
  });
  const { anchor, createdAt } = await monitor.run({ suite: "shop", monitor: true });
  const options = { headers: { authorization: `Bearer ${token}` } };
  const page = await (await monitor.request(`${REPORT}?month=${anchor.date.slice(0, 7)}`, undefined, options)).text();
  expect(page).toContain(
    new Date(anchor.date).toLocaleDateString("tr", { month: "long", year: "numeric", timeZone: "UTC" }),
  );
  expect(page).toContain('<b dir="auto">94 TL</b>');
  expect((await monitor.api(`/api/alerts?since=${createdAt}`, undefined, options)).items).toHaveLength(1);
});
