import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CONFIG, writeCases } from "../../../test/support/suites.ts";
import { lintProject } from "./lint.ts";
import { formatLintText } from "./text.ts";

const NOW = Date.parse("2027-01-02T10:00Z");
const JUDGE = "judge: { type: gemini, model: m, apiKey: '${KEY}', price: { input: 0.3, output: 2.5 } }\n";
const GAPS = ["no-critical", "no-follow-up", "no-unanswerable", "small-suite"];

const lintFiles = (files, config) => lintProject(join(writeCases(files, config), "mihenk.yaml"), [], NOW);
const listNotes = async (files, config) =>
  (await lintFiles(files, config)).notes
    .filter(({ rule }) => !GAPS.includes(rule))
    .map(({ level, rule, where, message }) => `${level} ${rule} ${where.replace(/.*\//, "")} ${message}`);
const buildCaseYaml = (...lines) => `cases:\n- id: a\n${lines.map((line) => `  ${line}\n`).join("")}`;
const PRICE = ["ask: How much?", "expect: { contains: 850 TL, cards: 1 }"];

test.each([
  [["ask: How much?", "expect: { notContains: sorry }"], "error weak main.yaml:2 a: the question said back would pass"],
  [
    ["ask: Is there parking?", "expect: { contains: parking }"],
    "error weak main.yaml:2 a: the question said back would",
  ],
  [["ask: Hello", "expect: { maxChars: 400 }"], "error weak main.yaml:2 a: a refusal or the question said back would"],
  [["ask: Help", "expect: { action: handoff }"], "advice weak main.yaml:2 a: a hand-off with no words passes"],
  [["turns:", "- { ask: a, expect: { contains: '850' } }", "- ask: b"], "advice weak main.yaml:5"],
  [
    [...PRICE, "accepts:", "- It is 850 TL.", "- It is 850 euros."],
    'error accepts main.yaml:7 a: rejects "It is 850 euros."',
  ],
  [
    [...PRICE, "rejects: [1850 TL, { text: 850 TL, cards: 0 }, Not 850 TL]"],
    'error rejects main.yaml:5 a: accepts "Not 850 TL"',
  ],
  [["ask: a", "expect: { contains: 850 TL, notContains: tl }"], 'error impossible main.yaml:4 a: can never pass: "tl"'],
  [
    ["ask: a", "expect: { contains: '850', notRepeated: true }"],
    "error impossible main.yaml:4 a: can never pass: there is no",
  ],
  [["ask: 12 Ocak'ta?", PRICE[1]], 'error stale-date main.yaml:3 a: "12 Ocak" will go stale'],
  [["ask: a", "expect: { date: 2026-11-12 }"], 'advice stale-date main.yaml:4 a: "2026-11-12" has passed'],
  [["written: 2027-01-01", "ask: a", "expect: { matches: '12\\.01\\.2027' }"], "error stale-date main.yaml:5"],
  [["written: 2027-01-01", "ask: Is 12.03 fine?", PRICE[1]], 'advice stale-date main.yaml:4 a: "12.03" may be a date'],
  [["ask: Where is order #12?", PRICE[1]], 'error cut-text main.yaml:3 YAML reads "Where is order" and drops "#12?"'],
  [["ask: Room # 12?", PRICE[1]], "advice cut-text main.yaml:3"],
  [["ask: a", "expect: { action: decline }"], "advice no-judge main.yaml:1 1 case, such as a,"],
])("a case with %j gets one note", async (lines, note) => {
  expect(await listNotes(buildCaseYaml(...lines))).toEqual([expect.stringContaining(note)]);
});

test.each([
  [[...PRICE, "accepts: '**850 tl**'", "rejects: [{ text: 850 TL, handoff: true }, '']"]],
  [["turns:", "- ask: Hello", "- { ask: Book it, expect: { tools: book }, rejects: [{ text: Done, tools: [] }] }"]],
  [["ask: How much?  # set off, so a comment", PRICE[1], "critical: true # a comment"]],
  [["ask: I was born on 14 March 1990", PRICE[1]]],
  [["ask: Open on 23 April?", PRICE[1], "shiftDates: false"]],
  [["written: 2026-11-03", "ask: When?", "expect: { date: 12 Kasım }", "accepts: 12 Kasım'da", "rejects: 13 Kasım"]],
])("a case with %j gets none", async (lines) => {
  expect(await listNotes(buildCaseYaml(...lines))).toEqual([]);
});

test("a weak case is only advice where a judge also reads the reply", async () => {
  expect(await listNotes(buildCaseYaml("ask: a"), CONFIG + JUDGE)).toEqual([
    expect.stringMatching(/^advice weak .*judge alone/),
  ]);
});

test("a rubric question that YAML split at its comma is found", async () => {
  const notes = await listNotes(
    buildCaseYaml("ask: a", "expect: { rubric: [Is it kind, and short?] }"),
    CONFIG + JUDGE,
  );
  expect(notes).toEqual([expect.stringContaining('advice cut-text main.yaml:4 a: the question "Is it kind"')]);
});

test("a check on something that the target does not map is an error", async () => {
  const notes = await listNotes(buildCaseYaml(...PRICE), CONFIG.replace(', cards: "$.cards[*]"', ""));
  expect(notes).toEqual([expect.stringMatching(/^error impossible main.yaml:4 .*does not map reply.cards/)]);
});

test("an example shows a hand-off that the target's phrases miss", async () => {
  const config = CONFIG.replace("$.handoff", "{ phrases: [an agent] }");
  const suite = buildCaseYaml(
    "ask: Help",
    "expect: { action: handoff }",
    "accepts: [An agent will call, A consultant will call]",
  );
  expect(await listNotes(suite, config)).toEqual([expect.stringMatching(/^error accepts .*"A consultant will call"/)]);
});

test("duplicates and unused shared files are found, and a problem in a shared file is reported once", async () => {
  const rows = "id,ask,contains\na,Price?,850\nb,Price?,850\nc,PRİCE?,900";
  const suite = "cases: shared/a.csv";
  expect(await listNotes({ "shared/a.csv": rows, "shared/b.csv": rows, "x.yaml": suite, "y.yaml": suite })).toEqual([
    expect.stringContaining("error duplicate a.csv:3 b: is the same case as a"),
    expect.stringContaining("advice duplicate a.csv:4 c: asks the same as a"),
    expect.stringContaining("advice unused b.csv:1"),
  ]);
});

describe("a suite", () => {
  const buildSuiteYaml = (count, head = "", extra = "") =>
    `${head}cases:\n${Array.from({ length: count }, (_, n) => `- { id: c${n}, ask: q${n}, expect: { contains: '850' } }\n`).join("")}${extra}`;
  const critical = "- { id: z, critical: true, history: [user: a], ask: z, expect: { action: decline } }";

  test("of 4 plain cases gets advice on its coverage gaps", async () => {
    const { notes } = await lintFiles(buildSuiteYaml(4));
    expect(notes.map(({ rule }) => rule).sort()).toEqual(GAPS);
    expect(notes.find(({ rule }) => rule === "small-suite").message).toContain(
      "4 of 4 only shows a pass rate of at least 51%",
    );
    expect((await lintFiles(buildSuiteYaml(15, "", critical), CONFIG + JUDGE)).notes).toEqual([]);
  });

  test("shows its next runs in standard cron, and their cost", async () => {
    const head = "schedule: 0 6,18 * * 1-5\ntimezone: Europe/Istanbul\nsample: 10\n";
    const { suites, monthUsd } = await lintFiles(buildSuiteYaml(20, head, critical), CONFIG + JUDGE);
    expect(suites[0]).toMatchObject({
      nextRuns: ["2027-01-04T03:00:00.000Z", "2027-01-04T15:00:00.000Z", "2027-01-05T03:00:00.000Z"],
      turnsPerRun: 13,
    });
    expect(monthUsd).toBeCloseTo(((2 * 260) / 12) * 13 * (1500 * 0.3e-6 + 1000 * 2.5e-6));
  });

  test("that would exceed its budget, or has no notifier, gets advice", async () => {
    expect(
      await listNotes(buildSuiteYaml(20, "schedule: '*/5 * * * *'\n"), `${CONFIG}${JUDGE}budget: { month: 50 }`),
    ).toEqual([
      expect.stringContaining("advice no-notifier mihenk.yaml:1"),
      expect.stringContaining("advice over-budget mihenk.yaml:8 A month may cost $516.84"),
    ]);
  });
});

test("advice that several suites get is shown once, with each location", async () => {
  const createSuite = (caseCount) =>
    `id,ask,contains\n${Array.from({ length: caseCount }, (_, index) => `c${index},Price ${index}?,850 TL`).join("\n")}`;
  const text = formatLintText(
    await lintFiles({ "a.csv": createSuite(1), "b.csv": createSuite(2), "c.csv": createSuite(3) }),
  );
  for (const rule of GAPS)
    expect(text).toMatch(new RegExp(String.raw`\[${rule}\]\n +\S+a.csv:1, \S+b.csv:1, \S+c.csv:1\n`));
  expect(text).toContain("0 errors, 4 pieces of advice");
});

test("a named suite is linted although other files do not load", async () => {
  const files = {
    "good.yaml": buildCaseYaml(...PRICE),
    "bad.yaml": "cases: shared/x.csv",
    "shared/x.csv": "id",
    "notes.txt": "x",
  };
  const config = join(writeCases(files), "mihenk.yaml");
  const { suites, notes } = await lintProject(config, ["good"], NOW);
  expect([suites.map(({ suite }) => suite), notes.map(({ rule }) => rule).toSorted()]).toEqual([["good"], GAPS]);
  await expect(lintProject(config, ["bad"], NOW)).rejects.toThrow('the column "ask" is missing');
  await expect(lintProject(config, ["notes"], NOW)).rejects.toThrow("Rename this file");
  await expect(lintProject(config, ["godo"], NOW)).rejects.toThrow(/no suite "godo".*good/);
});

test.each([
  "evidence: { item: whitening, price: 850, currency: TRY }",
  "evidence: [{ offers: [{ text: Whitening is 850 TL }] }, Open daily]",
  "tools: [{ name: quote, output: { price: 850, currency: TRY } }]",
  "tools: { name: quote, input: { item: whitening }, result: 850 TL }",
])("an example's facts are checked against its %s", async (source) => {
  const config = CONFIG.replace("reply: {", 'reply: { evidence: "$.sources[*]",');
  const lintExample = (key, text) =>
    listNotes(
      buildCaseYaml("ask: How much?", "expect: { matches: '\\d' }", `${key}: { text: ${text}, ${source} }`),
      config,
    );
  expect([await lintExample("accepts", "It is 850 TL."), await lintExample("rejects", "It is 950 TL.")]).toEqual([
    [],
    [],
  ]);
  expect(await lintExample("accepts", "It is 950 TL.")).toEqual([expect.stringContaining("error accepts")]);
});
