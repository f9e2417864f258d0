import { globSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listSchemaIssues } from "../../../test/support/json-schema.ts";
import { renderProjectFiles } from "../../cli/init/templates.ts";
import { TARGET_TYPES } from "../../core/config/target-keys.ts";
import { buildConfigJsonSchema, buildSuiteJsonSchema } from "./json-schema.ts";

const SCHEMAS = Object.entries({ config: buildConfigJsonSchema(), suite: buildSuiteJsonSchema() });

test.each(SCHEMAS)("schemas/%s.json is current (vitest -u writes it)", async (name, schema) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../../schemas/${name}.json`);
});

test.each(SCHEMAS)("every key of the %s has a description", (_, schema) => {
  const bare = [];
  JSON.stringify(schema, (key, value) => {
    if (key === "properties") bare.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(bare).toEqual([]);
});

test("an editor flags nothing in the shipped project", () => {
  expect(listSchemaIssues("config", readFileSync("mihenk.yaml", "utf8"))).toEqual([]);
  const files = globSync(["cases/*.yaml", "cases/shared/*.yaml"]);
  expect(files).not.toEqual([]);
  for (const file of files) expect(listSchemaIssues("suite", readFileSync(file, "utf8")), file).toEqual([]);
});

test.each(TARGET_TYPES)("an editor flags nothing in what init writes for %s", (type) => {
  const answers = { name: "a", type, url: "https://bot.example", language: "tr", timezone: "UTC", judge: "gemini" };
  const files = renderProjectFiles(answers, "mihenk.yaml", "token");
  expect([
    ...listSchemaIssues("config", files["mihenk.yaml"]),
    ...listSchemaIssues("suite", files["cases/main.yaml"]),
  ]).toEqual([]);
});

const buildTargetRow = (keys) => ["config", `targets: { bot: { url: "https://bot.example", ${keys} } }`];
const buildCaseRow = (keys) => ["suite", `cases: [{ id: 1, ask: 0850, ${keys} }]`];

test.each([
  buildCaseRow("tags: prices, expect: { contains: 0850, notContains: [1.250, true], cards: 1 }"),
  buildCaseRow(
    "critical: yes, repeats: '{{repeats}}', expect: { cards: { min: 1 }, maxLatency: 5s, action: '{{action}}' }",
  ),
  buildCaseRow("accepts: Fine, rejects: [{ text: No, cards: [a, b] }], written: 3 November 2026, defaults: false"),
  ["suite", "{ sample: all, vars: { phone: 0212 }, defaults: { expect: { maxChars: 600 } }, cases: shared/a.csv }"],
  ["suite", "cases: [{ include: shared/a.yaml, skip: 12, vars: { price: 600 } }]"],
  ["suite", "[{ id: a, turns: [{ ask: b }] }]"],
  buildTargetRow("type: dify, reply: { evidence: true, tools: false, handoff: { tools: transfer }, optional: cards }"),
  buildTargetRow("method: get, rateLimit: 2, headers: { X-Version: 2 }, reply: { text: [$.a, $.b], handoff: [$.c] }"),
  buildTargetRow("body: { a: [1, null, { b: true }] }, setup: { path: /login, save: { token: $.token } }"),
  ["config", "{ targets: { a: {} }, digest: { at: 09.30 } }"],
])("the %s schema takes %s", (kind, text) => {
  expect(listSchemaIssues(kind, text)).toEqual([]);
});

test.each([
  buildCaseRow("expect: { contians: a }"),
  buildCaseRow("expect: { cards: { least: 1 } }"),
  buildCaseRow("expect: { action: handof }"),
  buildCaseRow("expect: { maxLatency: 5 }"),
  buildCaseRow("critical: maybe"),
  buildCaseRow("turns: [{ aks: a }]"),
  ["suite", "{ sample: some, cases: shared/a.csv }"],
  ["suite", "{ defaults: { expect: { maxChar: 1 } }, cases: shared/a.csv }"],
  ["suite", "cases: [{ include: shared/a.yaml, skips: a }]"],
  buildTargetRow("type: opnai"),
  buildTargetRow("reply: { txt: $.a }"),
  buildTargetRow("reply: { handoff: { phrase: a } }"),
  buildTargetRow("setup: [{ sav: {} }]"),
  ["config", "{ targets: { a: {} }, notify: [{ type: slack, url: a, mentions: b }] }"],
])("the %s schema flags %s", (kind, text) => {
  expect(listSchemaIssues(kind, text)).not.toEqual([]);
});
