import { join } from "node:path";
import { expect, test } from "vitest";
import { listSchemaIssues } from "../../../test/support/json-schema.ts";
import { writeProject } from "../../../test/support/project.ts";
import { createBotTarget } from "../../../test/support/server.ts";
import { loadProject } from "../../cli/project/load.ts";
import { renderScript } from "../../core/cases/render.ts";

const url = "https://clinic.example/prices";
const config = { targets: { bot: createBotTarget({ url: "https://bot.example" }) } };

async function loadScript(name, text) {
  const { suites } = await loadProject(
    join(writeProject({ config, files: { [`cases/${name}`]: text } }), "mihenk.yaml"),
  );
  return suites[0].cases[0].script;
}
const createYaml = (value) =>
  `vars: { site: "https://clinic.example" }\ncases:\n  - id: a\n    ask: Hi\n    expect:\n      agreesWith: ${value}\n`;

test.each([
  ["main.yaml", createYaml(url), { url }],
  ["main.yaml", createYaml('"{{site}}/prices"'), { url }],
  ["main.yaml", createYaml(`{ url: "${url}", item: Implant }`), { url, item: "Implant" }],
  ["main.csv", `id,ask,agreesWith\na,Hi,${url}`, { url }],
  ["main.csv", `id,ask,agrees with,agrees with item\na,Hi,${url},"Crown, gold"`, { url, item: "Crown, gold" }],
  ["main.csv", `id;ask;agreesWith\na;Hi;{ url: ${url}, item: Implant }`, { url, item: "Implant" }],
])("loads agreesWith from %s: %j", async (name, text, agreesWith) => {
  expect((await loadScript(name, text)).turns[0].expect).toEqual({ agreesWith });
  if (name.endsWith("yaml")) expect(listSchemaIssues("suite", text)).toEqual([]);
});

test.each([
  ["https://user:password@clinic.example/", /no user name or password/],
  ["https://clinic.example/?key=${KEY}", /cannot hold a \$\{SECRET\}/],
  ["${PRICES_URL}", /cannot hold a \$\{SECRET\}/],
  ["prices.html", /starts with https/],
  ["{ item: Implant }", /url: is missing/],
])("refuses %s", async (value, message) => {
  await expect(loadScript("main.yaml", createYaml(value))).rejects.toThrow(message);
});

test("dates in the URL and the title are not shifted", async () => {
  const agreesWith = { url: `${url}/2026-11-03`, item: "Concert on 3 November 2026" };
  const text = `written: 2026-11-01\n${createYaml(JSON.stringify(agreesWith))}`.replace(
    "Hi",
    "Open on 5 November 2026?",
  );
  const anchor = { date: "2027-01-10", locale: "en-US", timezone: "UTC" };
  const [turn] = renderScript(await loadScript("main.yaml", text), anchor).turns;
  expect(turn.ask).toContain("2027");
  expect(turn.expect).toEqual({ agreesWith });
});
