import { describe, expect, test } from "vitest";
import { CONFIG, getLoadError, loadTestCases, loadTestSuites } from "../../../test/support/suites.ts";
import { readYaml } from "../../core/config/yaml.ts";

const ONE = "cases:\n  - id: a\n    ask: Merhaba\n";

describe("text", () => {
  test("stays as typed, where YAML would make numbers, flags and nulls of it", async () => {
    const [one] = await loadTestCases(
      `${ONE}    expect: { contains: [0850, 1.250, +905550000000, no, null, 2027-01-05] }`,
    );
    expect(one.script.turns[0].expect.contains).toEqual(["0850", "1.250", "+905550000000", "no", "null", "2027-01-05"]);
  });

  test("is the same with a byte-order mark, CRLF and document markers", async () => {
    expect(await loadTestCases(`\ufeff---\n${ONE}---\n`.replaceAll("\n", "\r\n"))).toEqual(await loadTestCases(ONE));
  });

  test("in another encoding is refused at its line", async () => {
    const bytes = Buffer.from(`${ONE}    tags: [ücret]\n`, "latin1");
    expect(await getLoadError({ "main.yaml": bytes })).toContain("cases/main.yaml:4: The file is not UTF-8");
  });

  test("has its JSON types in a request's body alone", () => {
    const { data } = readYaml("mihenk.yaml", "setup: [{ url: 1, body: { top: [1,2], on: true } }]", {
      typedBodies: true,
    });
    expect(data).toEqual({ setup: [{ url: "1", body: { top: [1, 2], on: true } }] });
  });

  test("stays text in a body too, where a number would change it", () => {
    const text = "body: { a: 0850, b: +905550000000, c: 1234567890123456789, d: 0.70, e: 0, f: null }";
    expect(readYaml("mihenk.yaml", text, { typedBodies: true }).data).toEqual({
      body: { a: "0850", b: "+905550000000", c: "1234567890123456789", d: 0.7, e: 0, f: null },
    });
  });

  test("may hold dashes, curly quotes and comments that are meant", async () => {
    const [one] = await loadTestCases(`${ONE}    expect:\n      contains:\n        - -dir #TODO\n        - "“Mavi”"`);
    expect(one.script.turns[0].expect.contains).toEqual(["-dir", "“Mavi”"]);
  });

  test.each([
    [`\`\`\`yaml\n${ONE}\`\`\``, "Remove the ``` lines"],
    [ONE.replace("ask: ", "ask:\u00a0").concat("    tags: [a]"), "no-break spaces"],
  ])("that was pasted is refused with the cause (%#)", async (suite, message) => {
    expect(await getLoadError(suite)).toContain(message);
  });
});

test.each([
  ["    must_contian: [iade]", ':4: must_contian: unknown key "must_contian". Did you mean "expect.contains"?'],
  ["    contains: [iade]", ':4: contains: unknown key "contains". Did you mean "expect.contains"?'],
  [
    "    expect:\n      maxChars: 4\n      not_contain: x",
    ':6: expect.not_contain: unknown key "not_contain". Did you mean "notContains"?',
  ],
  ["    expect:\n      critical: true", ':5: expect.critical: unknown key "critical" at this level'],
  ["    expect:\n      cards:\n        mni: 1", ':6: expect.cards.mni: unknown key "mni". Did you mean "min"?'],
  ["    history:\n      - user: a\n      - bot: b", ':6: history[1].bot: unknown key "bot". Did you mean "assistant"?'],
  [
    "  - id: b\n    turns:\n      - ask: a\n      - question: b",
    ':7: turns[1].question: unknown key "question". Did you mean "ask"?',
  ],
  ["shedule: 0 * * * *", ':4: shedule: unknown key "shedule". Did you mean "schedule"?'],
  ["    expect: { action: hand-off }", ':4: expect.action: cannot be "hand-off". Did you mean "handoff"?'],
  ["    expect:\n      contains:\n        - a\n        -", ":5: expect.contains[1]: is empty"],
  ["    expect:", ":4: expect: is empty"],
  ["    expect: { contains: [12,50 TL] }", ":4: this comma splits a number in two"],
  ["    expect: { notContains: [“iade”] }", ":4: curly quotes would be part of the text"],
  ["    expect:\n      notContains:\n        -iade", ":6: this is read as one text"],
  ["    expect:\n      notContains:\n        - iade\n          - iptal", ":6: this is read as one text"],
  ['    expect: { notMatches: "\\biade\\b" }', ":4: expect.notMatches[0]: holds a backspace"],
  ["    expect:\n      notTools: book, cancel", ":5: expect.notTools[0]: holds a comma"],
  ["    tags: prices, hours", ":4: tags[0]: holds a comma"],
  ["  - id: b\n    ask: Where is order #12?", ':5: YAML reads "Where is order" and drops "#12?"'],
  ["    expect: { maxChars: 1.000 }", ":4: expect.maxChars: must be a whole number"],
  ["    expect: { matches: '(' }", ":4: expect.matches[0]: is not a regular expression"],
  ["    ask: Selam", ":4: duplicated mapping key. Keep one"],
  ["  - id: a\n    ask: b", ':4: id: "a" is already used at cases/main.yaml:2'],
  ["  - id: b", ':4: ask: is missing: a case needs "ask" or "turns"'],
  ["  - id: b\n    ask: #12 nerede?", ':5: ask: is empty: give it a value, in quotes if it starts with "#"'],
  ["  - id: b\n    ask: {{date}} olur mu?", ":5: "],
  ["  - id: b\n    ask: '{{date +3x}}'", ":5: ask: {{date +3x}} is not a date"],
  [
    "  - id: b\n    ask: '{{dtae +3d}}'",
    ':5: ask: {{dtae +3d}} is neither a date nor one of the suite\'s "vars". Did you mean "date"?',
  ],
  ["    expect: { contains: [{{price}}] }", ":4: text that starts with {{ must be in quotes"],
  ["  - { id: b, ask: Hi, how are you? }", ':4: how are you?: unknown key "how are you?"'],
  ["timezone: Istanbul", ":4: timezone: must be a time zone"],
  ["locale: tr_TR", ":4: locale: must be a locale"],
  ["written: 03/11/2026", ":4: written: must be a date that can be read only one way"],
  ["target: clinc", ':4: target: there is no target "clinc". Did you mean "clinic"?'],
  ["defaults:\n  expect:\n    maxchar: 4", ':6: expect.maxchar: unknown key "maxchar". Did you mean "maxChars"?'],
  ["---\ncases: [x]", ":1: The file holds several documents"],
])("a suite that continues with %j is refused at its line", async (more, message) => {
  expect(await getLoadError(ONE + more)).toContain(`cases/main.yaml${message}`);
});

test.each([
  ["    timout: 3s", ':7: targets.clinic.timout: unknown key "timout". Did you mean "timeout"?'],
  ["budget:\n  run: 1\n  monthly: 5", ':9: budget.monthly: unknown key "monthly". Did you mean "month"?'],
  ["    headers: { X-Shop: Kadıköy }", ":7: targets.clinic.headers.X-Shop: holds a character"],
  ["    headers: { X-Key: '${KEY:-none}' }", ":7: targets.clinic.headers.X-Key: would send the text ${KEY:-none}"],
  ["    budget: { run: 1 }", ':7: targets.clinic.budget: unknown key "budget" at this level'],
  [
    "notify:\n  - type: slack\n    url: ${A}\n    mentoin: x",
    ':10: notify[0].mentoin: unknown key "mentoin". Did you mean "mention"?',
  ],
  ["notify:\n  - url: ${A}\n    type: slak", ':9: notify[0].type: cannot be "slak". Did you mean "slack"?'],
  ["notify:\n  - { type: slack, url: '${A}', suites: mian }", ':8: notify[0].suites: there is no suite "mian"'],
])("a config that continues with %j is refused at its line", async (more, message) => {
  expect(await getLoadError(ONE, CONFIG + more)).toContain(`mihenk.yaml${message}`);
});

test("a mistake behind an alias or a merge is reported where it is written", async () => {
  const suite = `${ONE}    expect: &short\n      maxChars: many\n  - id: b\n    ask: b\n    expect: { <<: *short, minChars: 1 }`;
  expect(await getLoadError(suite)).toMatch(/^cases\/main.yaml:5: expect.maxChars: [^\n]*$/);
});

test("a hand-off is refused unless the target is in test mode", async () => {
  const live = CONFIG.replace("testMode: true", "testMode: false");
  expect(await getLoadError(`${ONE}    expect: { action: handoff }`, live)).toContain('main.yaml:2: "a" may book');
  expect(await getLoadError(`${ONE}    expect: { action: handoff }\n    sideEffects: false`, live)).toBe("loaded");
});

describe("the cases directory", () => {
  test("gives a suite for each YAML, CSV and TSV file, and ignores hidden, backup and note files", async () => {
    const litter = [".a.yaml.swp", "~$d.xlsx", ".~lock.c.csv#", "a.yaml~", "#a.yaml#", "a.yaml.bak", "README.md"];
    const suites = await loadTestSuites({
      ...{ "a.yaml": ONE, "b.YML": ONE, "c.csv": "id,ask\na,b", "d.tsv": "id\task\na\tb" },
      ...Object.fromEntries([...litter, "shared/x.xlsx", "calibration/x.yaml"].map((name) => [name, "{"])),
    });
    expect(suites.map((suite) => suite.name)).toEqual(["a", "b", "c", "d"]);
  });

  test.each([
    ["b.ods", "This workbook format cannot be read"],
    ["b.yaml.txt", "Cases are read from"],
    ["old/b.yaml", "Suites are not read from subdirectories"],
    ["a.yml", 'cases/a.yaml is already the suite "a"'],
  ])("never ignores %s", async (name, message) => {
    expect(await getLoadError({ "a.yaml": ONE, [name]: ONE })).toContain(`cases/${name}: ${message}`);
  });

  test("with zero cases is refused", async () => {
    expect(await getLoadError({})).toContain("Zero cases");
    expect(await getLoadError("cases: []")).toContain("a suite with no cases");
    expect(await getLoadError("# later")).toContain("The file is empty");
  });
});

describe("limits", () => {
  const generateLines = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join("\n");
  const bomb = generateLines(30, (n) => `k${n}: &k${n} [${n ? `*k${n - 1}, `.repeat(3) : "x"}]`);
  const chain = generateLines(60, (n) => `k${n}: &k${n} [${n ? `*k${n - 1}` : "x"}]`);

  test.each([
    ["cases", `cases:\n${generateLines(10_001, (n) => `- { id: c${n}, ask: a }`)}`, "more than 10000 cases"],
    ["turns", `cases:\n- id: a\n  turns:\n${generateLines(51, () => "  - ask: a")}`, "more than 50 turns"],
    ["file size", "#".repeat(16_000_001), "is over 16 MB"],
    ["case size", `${ONE}    tags: ${"a".repeat(200_000)}`, "over 200000 characters"],
    [
      "variables",
      `vars: { a: ${"a".repeat(100_000)} }\n${ONE}    tags: "${"{{a}}".repeat(20_000)}"`,
      "over 200000 characters",
    ],
    ["aliases", bomb, "aliases make this file too large"],
    ["an alias of itself", "cases: &a [*a]", "aliases make this file too large"],
    ["nesting by aliases", chain, "too deep"],
    ["nesting", `cases: ${"[".repeat(5000)}`, "nesting"],
  ])("refuse too much of %s", async (_, suite, message) => {
    expect(await getLoadError(suite)).toContain(message);
  });

  test("let 10,000 cases share an anchor", async () => {
    const rest = generateLines(9999, (n) => `- { id: c${n}, ask: a, expect: { <<: *e } }`);
    expect(
      await loadTestCases(`cases:\n- { id: a, ask: a, expect: &e { maxChars: 9, minChars: 1 } }\n${rest}`),
    ).toHaveLength(10_000);
  });
});
