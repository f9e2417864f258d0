// Requests every route in the router's own table with a token that may read only the suite `shop`.
import { expect, test } from "vitest";
import { formatUsd } from "../src/core/text.ts";
import { HOUR_MS } from "../src/core/time.ts";
import { createRoutes } from "../src/http/routes.ts";
import { createExamplesFile } from "./support/examples.ts";
import { createJudgeConfig, startJudge } from "./support/judge-server.ts";
import { TOKEN } from "./support/project.ts";
import { createBotTarget, startBot, startServer } from "./support/server.ts";
import { startSteppedMonitor } from "./support/stepped-monitor.ts";

const SHOP_TOKEN = "shop-7c1e9b42d0a85f36e2b9";

/**
 * The URLs to request for each GET route, beside the route itself with its parameters filled in. A new route must be
 * added here, with every query parameter that takes a name or an id.
 */
const URLS_BY_ROUTE = {
  "/health": [],
  "/login": [],
  "/openapi.json": [],
  "/api/runs": ["?suite={suite}", "?monitor=true", "?limit=1", "?since=2027-01-01"],
  "/api/runs/:id": [],
  "/api/runs/:id/results": ["?extra=true"],
  "/api/runs/:id/rejudgings": [],
  "/api/rejudgings/:id": [],
  "/api/trials/:id": [],
  "/api/trials/:id/judge-input": [],
  "/api/suites": [],
  "/api/suites/:name/cases": [],
  "/api/suites/:name/probes": [],
  "/api/suites/:name/report": ["?month=2027-03&lang=tr"],
  "/api/alerts": ["?suite={suite}", "?state=firing", "?state=resolved", "?kind=notifier-failed", "?limit=1"],
  "/api/silences": ["?expired=true", "?limit=1"],
  "/api/deliveries": ["?state=failed", "?limit=1"],
  "/api/review": ["?suite={suite}", "?limit=1"],
  "/api/labels": ["?suite={suite}", "?run={run}", "?trial={trial}", "?limit=1"],
  "/api/compare": ["?a={run}&b={ownRun}", "?a={ownRun}&b={run}"],
  "/api/calibrations": [],
  "/api/calibrations/:id": [],
  "/": [],
  "/suites/:name": [],
  "/suites/:name/runs": [],
  "/suites/:name/case": ["?id={case}"],
  "/suites/:name/report": ["?lang=tr", "?download"],
  "/runs/:id": [],
  "/runs/:id/export/:format": [],
  "/trials/:id": ["?queue=~"],
  "/trials/:id/judge": [],
  "/alerts": [],
  "/review": [],
  "/review/next": ["?skip={trial}"],
  "/calibrations": [],
  "/calibrations/:id": [],
  "/compare": ["?suite={suite}", "?b={run}", "?a={run}&b={ownRun}", "?a={ownRun}&b={run}"],
  "/runbook": [],
  "/*": [],
};

/** They take no token: Slack signs its requests. */
const isPublicWrite = (path) => /^\/(login|logout|slack\/)/.test(path);

const routes = createRoutes().routes.filter(({ method }) => method !== "ALL");
const getPaths = [...new Set(routes.filter(({ method }) => method === "GET").map(({ path }) => path))];

/** `/runs/:id` becomes `/runs/{run}`. */
const toUrlTemplate = (path) =>
  path
    .replace(/(\w+)s\/:(id|name)\b/, "$1s/{$1}")
    .replace(":format", "json")
    .replace("*", "{suite}");

const fillTemplate = (template, ids) =>
  template.replace(/\{(\w+)\}/g, (_, name) => ids[name] ?? expect.unreachable(`No id for {${name}} in ${template}`));

/** Two suites on one target. Each has resolved and firing alerts, labels, silences and a rejudging. */
async function startTwoCustomers() {
  const bot = await startBot();
  const notifier = await startServer(() => new Response("okapi refuses", { status: 400 }));
  const createSuite = (name) => ({
    schedule: "0 0 * * *",
    probe: "5m",
    cases: ["price", "hours", "phone"].map((topic) => ({
      id: `${name}-${topic}`,
      ask: `${name} ${topic}?`,
      critical: topic === "price",
    })),
  });
  const monitor = await startSteppedMonitor({
    secrets: { SHOP_TOKEN },
    config: {
      targets: { bot: createBotTarget(bot) },
      judge: createJudgeConfig(await startJudge()),
      budget: { run: 17, day: 876, month: 4321 },
      notify: [{ type: "webhook", name: "okapi", url: notifier.url }],
      access: [
        { name: "shop", token: "${SHOP_TOKEN}", suites: ["shop"] },
        { name: "zebra", token: "${ZEBRA_TOKEN}", suites: ["zebra"] },
      ],
    },
    suites: { shop: createSuite("shop"), zebra: createSuite("zebra") },
    files: createExamplesFile(2),
  });
  const ids = {};
  for (const isFailing of [false, true, false, false, true]) {
    bot.answer = ({ message }) => ({ answer: isFailing ? `${message} 123 TL.` : "Yes.", sources: [message] });
    monitor.advance(HOUR_MS);
    for (const suite of ["shop", "zebra"]) {
      const run = await monitor.run({ suite, monitor: true, label: `${suite} deploy` });
      ids[suite] = { suite, run: run.id, trial: run.results[1].trials[0].id, case: run.results[1].case };
    }
  }
  for (const [suite, own] of Object.entries(ids)) {
    monitor.advance(1000);
    await monitor.api("/api/labels", { trial: own.trial, outcome: "fail", cause: "content", author: suite });
    await monitor.api("/api/silences", { suite, kind: "case-stale", author: "ops", reason: suite, duration: "4h" });
    own.rejudging = (await monitor.api(`/api/runs/${own.run}/rejudge`, {})).id;
  }
  await monitor.api("/api/silences", { kind: "case-stale", author: "ops", reason: "for zebra", duration: "4h" });
  await monitor.drain();
  const calibration = (await monitor.api("/api/calibrations", {})).id;
  await monitor.drain();
  bot.answer = () => new Response("", { status: 502 });
  await monitor.run({ suite: "zebra", monitor: true });
  await monitor.tick();
  await monitor.api("/api/runs", { suite: "zebra" });

  const [{ usd }] = await monitor.d1.rows("SELECT usd FROM spend WHERE scope LIKE 'month:%'");
  const hiddenRows = await monitor.d1.rows(`
    SELECT id FROM runs WHERE head ->> 'suite' != 'shop' UNION SELECT id FROM alerts WHERE suite != 'shop'
    UNION SELECT id FROM labels WHERE suite != 'shop' UNION SELECT id FROM deliveries
    UNION SELECT id FROM silences WHERE body ->> 'suite' IS NOT 'shop'
    UNION SELECT id FROM judgings WHERE subject != '${ids.shop.run}'`);
  return {
    monitor,
    own: { ...ids.shop, calibration, ownRun: ids.shop.run },
    foreign: { ...ids.zebra, calibration, ownRun: ids.shop.run },
    canaries: [
      ...["zebra", "okapi", "another suite", "No notifier can send", "$4321.00", "$876.00", "$17.00", formatUsd(usd)],
      ...hiddenRows.map(({ id }) => id),
    ],
  };
}

/** The status, the headers and the body as one text, without the page's nonce. */
async function fetchText(monitor, url, headers) {
  const response = await monitor.fetch(url, { headers: { accept: "text/html", ...headers } });
  const text = `${response.status}\n${JSON.stringify([...response.headers])}\n${await response.text()}`;
  return text.replace(/nonce(-|=")[\w-]+/g, "");
}

test("the test covers exactly the router's GET routes", () => {
  expect(getPaths.toSorted()).toEqual(Object.keys(URLS_BY_ROUTE).sort());
});

test("no route shows a scoped token another suite, the monitor's spend or its notifiers", async () => {
  const { monitor, own, foreign, canaries } = await startTwoCustomers();
  const login = await monitor.fetch("/login", { method: "POST", body: new URLSearchParams({ token: SHOP_TOKEN }) });
  const cookie = login.headers.get("set-cookie").split(";")[0];
  const unknown = {
    ...foreign,
    suite: "yyyyy",
    case: "yyyyy-hours",
    run: "0zzzzzzzzzzzzzz1",
    trial: "0zzzzzzzzzzzzzz1-00001-000",
    rejudging: "0zzzzzzzzzzzzzz2",
    calibration: "0zzzzzzzzzzzzzz3",
  };
  const templates = getPaths.flatMap((path) =>
    ["", ...(URLS_BY_ROUTE[path] ?? [])].map((query) => toUrlTemplate(path) + query),
  );
  const findCanaries = (text) => canaries.filter((canary) => text.includes(canary));
  /** A response may quote the names and ids of its own URL. */
  const maskIds = (text, template, ids) =>
    Array.from(template.matchAll(/\{(\w+)\}/g)).reduce(
      (masked, [name, key]) => masked.replaceAll(ids[key], name),
      text,
    );

  const seenByOperator = new Set();
  for (const template of templates) {
    const fetchAs = (headers, ids) => fetchText(monitor, fillTemplate(template, ids), headers);
    const operatorText = await fetchAs({ authorization: `Bearer ${TOKEN}` }, own);
    for (const canary of findCanaries(operatorText)) seenByOperator.add(canary);
    for (const headers of [{ authorization: `Bearer ${SHOP_TOKEN}` }, { cookie }]) {
      const ownText = maskIds(await fetchAs(headers, own), template, own);
      expect.soft(findCanaries(ownText), template).toEqual([]);
      const expectedStatus = template.match(/^\/calibrations|\{calibration\}/) ? "404" : operatorText.slice(0, 3);
      expect.soft(ownText.slice(0, 3), template).toBe(expectedStatus);
      const foreignText = maskIds(await fetchAs(headers, foreign), template, foreign);
      expect.soft(findCanaries(foreignText), template).toEqual([]);
      expect.soft(foreignText, template).toBe(maskIds(await fetchAs(headers, unknown), template, unknown));
    }
  }
  // Each text canary occurs in an unscoped response, so its absence above is not vacuous.
  expect([...seenByOperator]).toEqual(expect.arrayContaining(canaries.slice(0, 8)));
  expect(await fetchText(monitor, "/api/suites/zebr/cases", { cookie })).not.toContain("zebra");

  for (const { method, path } of routes.filter(({ method, path }) => method !== "GET" && !isPublicWrite(path))) {
    const url = fillTemplate(toUrlTemplate(path), { ...own, silence: "any" });
    const response = await monitor.fetch(url, { method, headers: { authorization: `Bearer ${SHOP_TOKEN}` } });
    expect.soft(response.status, `${method} ${path}`).toBe(403);
  }
});

test("a scoped list has full pages, and cursors from its own suites only", async () => {
  const { monitor } = await startTwoCustomers();
  const headers = { authorization: `Bearer ${SHOP_TOKEN}` };
  for (const path of ["/api/runs", "/api/alerts", "/api/silences", "/api/labels", "/api/review"]) {
    const expected = (await monitor.api(`${path}?limit=200`)).items.filter(({ suite }) => suite === "shop");
    expect(expected, path).not.toEqual([]);
    const pages = [];
    for (let cursor = ""; cursor !== null;) {
      const page = await monitor.api(`${path}?limit=1&cursor=${cursor}`, undefined, { headers });
      pages.push(page.items);
      cursor = page.next;
    }
    expect(pages, path).toEqual(expected.map((item) => [item]));
  }
});
