import { join } from "node:path";
import { expect, test } from "vitest";
import { planSecrets } from "../src/cli/deploy/readiness.ts";
import { loadProject } from "../src/cli/project/load.ts";
import { HOUR_MS } from "../src/core/time.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { TOKEN, writeProject } from "./support/project.ts";
import { createBotTarget, startBot } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const SHOP_TOKEN = "shop-7c1e9b42d0a85f36e2b9";
const CLINIC_TOKEN = "clinic-04d7a3f9c61b8e25d7c0";
const SHOP_ACCESS = { name: "shop", token: "${SHOP_TOKEN}", suites: ["shop"] };
const CLINIC_ACCESS = { name: "clinic", token: "${CLINIC_TOKEN}", suites: "clinic" };
const cases = [{ id: "hours", ask: "When are you open?" }];
const suites = { shop: { cases }, clinic: { cases } };

const createBearer = (token) => ({ authorization: `Bearer ${token}` });

async function startWithAccess(overrides = {}) {
  const bot = await startBot();
  const config = { targets: { bot: createBotTarget(bot) }, access: [SHOP_ACCESS, CLINIC_ACCESS], ...overrides };
  const monitor = await startSteppedMonitor({ config, suites, secrets: { SHOP_TOKEN, CLINIC_TOKEN } });
  return {
    bot,
    monitor,
    deployAccess: (access) => monitor.deploy({ config: { ...config, access } }),
    /** The names of the readable suites, or the error status. */
    async listSuiteNames(headers) {
      const response = await monitor.fetch("/api/suites", { headers });
      return response.ok ? (await response.json()).items.map(({ name }) => name) : response.status;
    },
    async logIn(token) {
      const response = await monitor.fetch("/login", { method: "POST", body: new URLSearchParams({ token }) });
      return { cookie: response.headers.get("set-cookie")?.split(";")[0] ?? "" };
    },
    async getShopHealth(token) {
      const { items } = await monitor.api("/api/suites", undefined, { headers: createBearer(token) });
      return items.find(({ name }) => name === "shop").health;
    },
  };
}

const loadWithAccess = (access) =>
  loadProject(
    join(
      writeProject({ config: { targets: { bot: createBotTarget({ url: "https://bot.example" }) }, access }, suites }),
      "mihenk.yaml",
    ),
  );

test("a login follows its access entry: a changed list applies at once, and a changed or removed token ends it", async () => {
  const { monitor, deployAccess, listSuiteNames, logIn } = await startWithAccess();
  const [shop, clinic] = [await logIn(SHOP_TOKEN), await logIn(CLINIC_TOKEN)];
  expect([await listSuiteNames(shop), await listSuiteNames(clinic)]).toEqual([["shop"], ["clinic"]]);

  await deployAccess([{ ...SHOP_ACCESS, suites: ["shop", "clinic"] }, CLINIC_ACCESS]);
  expect(await listSuiteNames(shop)).toEqual(["clinic", "shop"]);

  monitor.env.SHOP_TOKEN = `${SHOP_TOKEN}-rotated`;
  expect([await listSuiteNames(shop), await listSuiteNames(createBearer(SHOP_TOKEN))]).toEqual([401, 401]);
  expect(await listSuiteNames(clinic)).toEqual(["clinic"]);

  await deployAccess([SHOP_ACCESS]);
  expect([await listSuiteNames(clinic), await listSuiteNames(createBearer(CLINIC_TOKEN))]).toEqual([401, 401]);
});

test.each([
  ["unset", undefined, ["", "undefined", "${SHOP_TOKEN}"]],
  ["short", "k3Jx9-short", ["k3Jx9-short"]],
  ["easy to guess", "change-me-please-123", ["change-me-please-123"]],
  ["shared with another entry", CLINIC_TOKEN, [CLINIC_TOKEN]],
])("an access token that is %s opens nothing", async (_, value, candidates) => {
  const { monitor, listSuiteNames, logIn } = await startWithAccess();
  monitor.env.SHOP_TOKEN = value;
  for (const candidate of candidates) {
    expect(await listSuiteNames(createBearer(candidate))).toBe(401);
    expect(await logIn(candidate)).toEqual({ cookie: "" });
  }
  expect(await listSuiteNames(createBearer(TOKEN))).toEqual(["clinic", "shop"]);
});

test("a value that is both an access token and MIHENK_TOKEN grants the lesser access", async () => {
  const { monitor, listSuiteNames } = await startWithAccess();
  monitor.env.SHOP_TOKEN = TOKEN;
  expect(await listSuiteNames(createBearer(TOKEN))).toEqual(["shop"]);
});

test("an access token in a reply is redacted", async () => {
  const { monitor, bot } = await startWithAccess();
  bot.answer = () => `Use ${CLINIC_TOKEN}`;
  const run = await monitor.run({ suite: "shop" });
  expect(run.results[0].trials[0].turns[0].reply.text).toBe("Use [secret CLINIC_TOKEN]");
});

test("a scoped request does not set the origin of the links in alerts", async () => {
  const { monitor, listSuiteNames } = await startWithAccess();
  const countOrigins = async () => (await monitor.d1.rows("SELECT 1 FROM marks WHERE name = 'origin'")).length;
  await listSuiteNames(createBearer(SHOP_TOKEN));
  expect(await countOrigins()).toBe(0);
  await listSuiteNames(createBearer(TOKEN));
  expect(await countOrigins()).toBe(1);
});

test("a scoped caller's suite is not green when the fault is reported elsewhere", async () => {
  const judge = createJudgeConfig(await startJudge());
  const { monitor, bot, getShopHealth } = await startWithAccess({ judge, budget: { month: 5 } });
  const getCodes = async (token) => {
    const { state, reasons } = await getShopHealth(token);
    return [state, ...reasons.map(({ code }) => code)];
  };
  for (let index = 0; index < 6; index += 1) await monitor.run({ suite: "shop", monitor: true });
  expect(await getCodes(SHOP_TOKEN)).toEqual(["blind", "cron-stopped"]);
  await monitor.tick();
  expect(await getCodes(SHOP_TOKEN)).toEqual(["healthy"]);

  await monitor.d1.rows("UPDATE spend SET usd = usd + 5 WHERE scope LIKE 'month:%'");
  expect(await getCodes(TOKEN)).toEqual(["blind", "budget-spent"]);
  expect(await getCodes(SHOP_TOKEN)).toEqual(["blind", "monitor-blind"]);
  await monitor.d1.rows("UPDATE spend SET usd = usd - 5 WHERE scope LIKE 'month:%'");

  bot.answer = () => new Response("", { status: 502 });
  await monitor.run({ suite: "clinic", monitor: true });
  await monitor.tick();
  expect(await getCodes(TOKEN)).toEqual(["failing", "shared-target-down"]);
  expect((await getShopHealth(SHOP_TOKEN)).reasons).toEqual([
    { code: "target-down", text: "The bot is down", severity: "critical" },
  ]);
});

test.each([
  [[{ ...SHOP_ACCESS, suites: ["shpo"] }], /mihenk\.yaml:\d+.*there is no suite "shpo"\. Did you mean "shop"\?/],
  [[{ ...SHOP_ACCESS, suites: [] }], /suites.*is empty/],
  [[{ name: "shop", token: "${SHOP_TOKEN}" }], /suites/],
  [[SHOP_ACCESS, { ...CLINIC_ACCESS, name: "shop" }], /name.*is already used by access\[0\]/],
  [[SHOP_ACCESS, { ...CLINIC_ACCESS, token: "${SHOP_TOKEN}" }], /token.*is already used by access\[0\]/],
  [[{ ...SHOP_ACCESS, token: "${MIHENK_READ_TOKEN}" }], /must be a secret of its own/],
])("access: %j is a load error", async (access, expected) => {
  await expect(loadWithAccess(access)).rejects.toThrow(expected);
});

test("deploy uploads access tokens, and refuses one that is missing, weak or shared", async () => {
  const project = await loadWithAccess([SHOP_ACCESS, CLINIC_ACCESS]);
  const planWith = (variables) => planSecrets(project, { MIHENK_TOKEN: TOKEN, CLINIC_TOKEN, ...variables }, []);
  expect(planWith({ SHOP_TOKEN })).toMatchObject({ upload: { SHOP_TOKEN, CLINIC_TOKEN }, problems: [] });
  for (const [value, expected] of [
    [undefined, /Missing secrets: SHOP_TOKEN/],
    ["k3Jx9-short", /^SHOP_TOKEN is shorter than 16/],
    [CLINIC_TOKEN, /^CLINIC_TOKEN has the same value as SHOP_TOKEN/],
    [TOKEN, /^MIHENK_TOKEN has the same value as SHOP_TOKEN/],
  ])
    expect(planWith({ SHOP_TOKEN: value }).problems).toEqual([expect.stringMatching(expected)]);
});

test("runs and alerts are listed from `since`, inclusive, to `until`, exclusive", async () => {
  const { monitor, bot } = await startWithAccess();
  bot.answer = () => new Response("", { status: 502 });
  for (const suite of ["shop", "clinic"]) {
    monitor.advance(HOUR_MS + 123);
    await monitor.run({ suite, monitor: true });
  }
  for (const [path, timeKey] of [
    ["/api/runs", "createdAt"],
    ["/api/alerts", "firedAt"],
  ]) {
    const listSuites = async (query) => (await monitor.api(`${path}?${query}`)).items.map(({ suite }) => suite);
    const [newest] = (await monitor.api(path)).items;
    const justAfter = new Date(Date.parse(newest[timeKey]) + 1).toISOString();
    expect(await listSuites(`since=${newest[timeKey]}`)).toEqual(["clinic"]);
    expect(await listSuites(`since=${justAfter}`)).toEqual([]);
    expect(await listSuites(`until=${newest[timeKey]}`)).toEqual(["shop"]);
    expect(await listSuites(`until=${justAfter}`)).toEqual(["clinic", "shop"]);
    expect(await listSuites(`until=${justAfter}&cursor=${newest.id}`)).toEqual(["shop"]);
    expect(await listSuites("since=2027-03-01T13:30:00+03:00")).toEqual(["clinic"]);
    expect(await listSuites("since=0001-01-01&until=9999-12-31")).toEqual(["clinic", "shop"]);
    expect(await listSuites("since=2027-03-02&until=2027-03-01")).toEqual([]);
    for (const invalid of ["yesterday", "2027-02-30", "2027-03-01T09:00:00"])
      expect((await monitor.request(`${path}?since=${invalid}`)).status).toBe(400);
  }
});
