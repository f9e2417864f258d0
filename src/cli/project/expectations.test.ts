import { join } from "node:path";
import { expect, test } from "vitest";
import { writeProject } from "../../../test/support/project.ts";
import { lintSuite } from "../../authoring/lint/lint-suite.ts";
import { listSecretNames } from "../../core/secrets/secrets.ts";
import { locateProject } from "./load.ts";

const createConfig = (extraKeys = "") => `targets:
  clinic:
    url: http://127.0.0.1:9/chat
    body: { message: "{{message}}" }
    reply: { text: $.answer, tools: "$.tools[*]", evidence: "$.sources[*]" }
    testMode: true
    ${extraKeys}
`;
const loadFiles = (files, config = createConfig()) =>
  locateProject(join(writeProject({ config, files }), "mihenk.yaml"));
const loadExpect = async (name, text) =>
  (await loadFiles({ [`cases/${name}`]: text })).suites[0].suite.cases[0].script.turns[0].expect;

const EXPECTED = {
  tools: [{ name: "book", input: { day: "{{date +3d | iso}}", guests: "2" } }, "pay"],
  fields: { "$.intent.name": "refund", "$.ok": "true" },
  evidence: ["/prices", "/faq"],
  language: "tr",
  reference: "Fiyat 850 TL.",
};

test("defaults add to a case's tools, fields and evidence", async () => {
  const suite = `defaults: { expect: { tools: pay, fields: { $.ok: true }, evidence: /faq, language: TR } }
cases:
  - id: a
    ask: Merhaba
    expect:
      tools: { name: book, input: { day: "{{date +3d | iso}}", guests: 2 } }
      fields: { "$.intent.name": refund }
      evidence: /prices
      reference: Fiyat 850 TL.
`;
  expect(await loadExpect("main.yaml", suite)).toEqual(EXPECTED);
});

test.each([
  ['[{ name: book, input: { day: "{{date +3d | iso}}", guests: 2 } }, pay]', "$.intent.name: refund\n$.ok: true"],
  [JSON.stringify(EXPECTED.tools), '{"$.intent.name": "refund", "$.ok": true}'],
  ['- name: book\n  input: { day: "{{date +3d | iso}}", guests: 2 }\n- pay', "$.intent.name: refund | $.ok: true"],
])("a table gives the same expectations (%#)", async (tools, fields) => {
  const row = ["a", "Merhaba", tools, fields, "/prices | /faq", "tr-TR", "Fiyat 850 TL."];
  const csv = `id;ask;Tools;Fields;Evidence;Language;Reference\n${row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(";")}\n`;
  expect(await loadExpect("main.csv", csv)).toEqual(EXPECTED);
});

test.each([
  ["tools", "book { day: 1 }", /main.csv:2: tools: write a tool with inputs as YAML/],
  ["tools", "[{ name: book", /main.csv:2: tools: /],
  ["tools", "{ nam: book }", /main.csv:2: .*Did you mean "name"/],
  ["fields", "intent: refund", /main.csv:2: .*must be a JSONPath/],
  ["fields", "$.intent=refund", /main.csv:2: .*must be a set of keys and values/],
  ["language", "Türkçe", /main.csv:2: .*must be the code of a language/],
])("a bad %s cell is refused at its line: %s", (column, cell, message) =>
  expect(loadExpect("main.csv", `id,ask,${column}\na,Merhaba,${cell}\n`)).rejects.toThrow(message),
);

test.each([
  ["expect: { contains: 850 TL, notContains: ₺850 }", ["impossible"]],
  ["expect: { tools: { name: book, input: { a: 1 } }, notTools: book }", ["impossible"]],
  ["expect: { reference: Yes we do., contains: parking }", ["reference"]],
  ["expect: { reference: It is 850 TL., notContains: 850 TL }", ["reference"]],
  ["expect: { reference: It is 850 TL. }, accepts: [₺850], rejects: [94 TL]", []],
  [
    "expect: { fields: { $.a: b }, evidence: /faq }, accepts: [Yes.], rejects: [{ text: Yes., fields: { $.a: c } }]",
    [],
  ],
  [
    "expect: { tools: { name: book, input: { a: 1 } } }, accepts: [{ text: Ok, tools: book }], rejects: [{ text: Ok, tools: { name: book, input: { a: 2 } } }]",
    [],
  ],
])("lint reads %s", async (keys, expectedRules) => {
  const { suites, config } = await loadFiles({ "cases/main.yaml": `cases: [{ id: a, ask: Hello, ${keys} }]` });
  const notes = lintSuite(suites[0], config, 0).filter(({ message }) => message.startsWith("a: "));
  expect(notes.map(({ rule }) => rule)).toEqual(expectedRules);
});

test("lint says what goes unchecked in a language with no lexicon", async () => {
  const listRules = async (locale) => {
    const { suites, config } = await loadFiles({
      "cases/main.yaml": `locale: ${locale}\ncases: [{ id: a, ask: Ciao }]`,
    });
    return lintSuite(suites[0], config, 0).map(({ rule }) => rule);
  };
  expect(await listRules("it-IT")).toContain("no-lexicon");
  expect(await listRules("de-DE")).not.toContain("no-lexicon");
});

const SUITE = { "cases/main.yaml": "cases: [{ id: a, ask: Hello }]" };

test.each(["{ file: faq.md }", "[{ file: ./faq.md }]"])("knowledge: %s loads the file", async (knowledge) => {
  const text = ["Whitening is 850 TL, $", "{name}."].join("");
  const { config } = await loadFiles({ ...SUITE, "faq.md": text }, createConfig(`knowledge: ${knowledge}`));
  expect(config.targets.clinic.knowledge).toEqual([text]);
  expect(listSecretNames(config)).toEqual([]);
});

test.each([
  ["./faq.md", "Write { file: ./faq.md }"],
  ["[Open at 9., docs/faq.txt]", "Write { file: docs/faq.txt }"],
  ["{ file: missing.md }", "missing.md is not a file"],
  ["{ file: faq.pdf }", "not a text file"],
  ["{ file: .dev.vars }", "holds secrets"],
])("knowledge: %s is refused with the remedy", async (knowledge, remedy) => {
  const { message } = await loadFiles(SUITE, createConfig(`knowledge: ${knowledge}`)).catch((error) => error);
  expect(message).toContain("mihenk.yaml:7: targets.clinic.knowledge");
  expect(message).toContain(remedy);
});
