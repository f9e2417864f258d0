import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { writeProject } from "../../../test/support/project.ts";
import { createBotTarget, startBot, startServer } from "../../../test/support/server.ts";
import { buildXlsx } from "../../../test/support/xlsx.ts";
import { executeUpdateCommand } from "./update.ts";

process.setMaxListeners(0);
afterEach(() => vi.restoreAllMocks());

/** `replies` maps a question to a reply that quotes its evidence, or to a function that returns one. */
async function runUpdate(files, replies, { suites = [], write = true, config = {} } = {}) {
  const bot = await startBot(({ message }) => {
    const reply = typeof replies[message] === "function" ? replies[message]() : replies[message];
    return typeof reply === "string" ? { answer: reply, sources: [{ title: "Price list", text: reply }] } : reply;
  });
  const directory = writeProject({ config: { targets: { bot: createBotTarget(bot) }, ...config }, files });
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  vi.spyOn(process.stderr, "write").mockImplementation(() => true);
  vi.spyOn(process.stderr, "write").mockImplementation(() => true);
  const status = await executeUpdateCommand(suites, { config: join(directory, "mihenk.yaml"), write });
  const readBytes = (name) => readFileSync(join(directory, name));
  const output = log.mock.calls.join("\n").replaceAll(`${directory}/`, "");
  return { status, output, bot, readBytes, readText: (name = "cases/a.yaml") => readBytes(name).toString() };
}

const createSuite = (expectation, locale = "tr-TR") =>
  `locale: ${locale}\ncases:\n  - id: pro\n    ask: Pro?\n    expect: ${expectation}\n`;

const COMMENTED = `# Was 749 TL in 2026.
cases:
  - id: price-749
    ask: Pro?
    expect:
      contains:   [ 749 TL ]   # 749 TL
      reference: >
        Pro is ₺749 a month, and
        setup is 1749 TL.
    accepts: ['It is 749 lira.']
    rejects: [It is 1749 TL.]
  - { id: team, ask: Team?, expect: { contains: 749 TL } }
`;
const REPLIES = { "Pro?": "Pro costs 799 TL.", "Team?": "Team costs 749 TL." };

test("shows each edit with its passage, and writes nothing without --write", async () => {
  const { status, output, readText } = await runUpdate({ "cases/a.yaml": COMMENTED }, REPLIES, { write: false });
  expect(output).toContain("a/price-749\n  749 TL → 799 TL\n    passage Price list: Pro costs 799 TL.\ncases/a.yaml:6");
  expect(output).toContain("-      contains:   [ 749 TL ]   # 749 TL\n+      contains:   [ 799 TL ]   # 749 TL");
  expect([status, readText()]).toEqual([0, COMMENTED]);
});

test("changes the phrase, the reference and the example, and keeps the BOM, line ends, comments and other cases", async () => {
  const toWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const { status, readText } = await runUpdate({ "cases/a.yaml": toWindows(COMMENTED) }, REPLIES);
  const expected = COMMENTED.replace("[ 749", "[ 799").replace("₺749", "₺799").replace("749 lira", "799 lira");
  expect([status, readText()]).toEqual([0, toWindows(expected)]);
});

test.each([
  ["{ contains: 749 TL }", "Pro ₺799.", "{ contains: 799 TL }"],
  ["{ contains: 749 }", "Pro 799 TL.", "{ contains: 799 }"],
  ["{ contains: [aylık 749 TL] }", "Pro aylık 799 TL.", "{ contains: [aylık 799 TL] }"],
  ["{ contains: [749 TL] }", "Pro 799,90 TL.", '{ contains: ["799,90 TL"] }'],
  ["{ contains: [749 TL] }", "Pro 799 TL, kargo 49 TL.", "{ contains: [799 TL] }"],
  ["{ contains: [749 TL, 14 gün] }", "Pro 799 TL, iade 30 gün.", "{ contains: [799 TL, 30 gün] }"],
  ["{ contains: [14 gün] }", "İade süresi 1 ay.", "{ contains: [1 ay] }"],
  ["{ contains: [2 bin TL] }", "Pro 2.500 TL.", "{ contains: [2.500 TL] }"],
  ["{ contains: [3-5 gün] }", "Teslimat 4-6 gün sürer.", "{ contains: [4-6 gün] }"],
  ["{ containsAny: [749 TL, ₺749, ücretli] }", "Pro 799 TL.", "{ containsAny: [799 TL, ₺799, ücretli] }"],
  ["{ contains: [0212 555 12 34] }", "Telefon: 0216 555 43 21", "{ contains: [0216 555 43 21] }"],
  ["{ reference: Pro 749 TL'dir. }", "Pro 799 TL.", "{ reference: Pro 799 TL'dir. }"],
  [
    "{ contains: '14:30', reference: 'Saat 14:30''da kapanır.' }",
    "Saat 15:00'te kapanır.",
    "{ contains: '15:00', reference: 'Saat 15:00''te kapanır.' }",
  ],
  [
    "{ contains: 5 Ocak, reference: 5 Ocak'ta başlar. }",
    "Kampanya 6 Nisan'da başlar.",
    "{ contains: 6 Nisan, reference: 6 Nisan'da başlar. }",
  ],
])("%s with the reply %j becomes %s", async (before, reply, after) => {
  const { readText, output } = await runUpdate({ "cases/a.yaml": createSuite(before) }, { "Pro?": reply });
  expect(readText(), output).toBe(createSuite(after));
});

test("edits a variable, a default and an anchor once, for all their cases", async () => {
  const createFiles = (price, days) => ({
    "cases/a.yaml": `vars: { days: ${days} }\nsample: 3\ncases:\n  - include: shared/b.yaml\n    vars: { price: ${price} TL }\n`,
    "cases/shared/b.yaml": `defaults: { repeats: 3, expect: { contains: "{{days}} days" } }
cases:
  - { id: one, ask: One?, expect: &shared { contains: "{{price}}" } }
  - { id: two, ask: Two?, expect: *shared }\n`,
  });
  const reply = "It costs 799 TL and takes 4 days.";
  const { output, readText } = await runUpdate(createFiles(749, 3), { "One?": reply, "Two?": reply });
  for (const [name, text] of Object.entries(createFiles(799, 4))) expect(readText(name), output).toBe(text);
  expect(output).toContain("a/one, a/two\n");
});

describe("CSV", () => {
  test("edits a later turn, and quotes a cell that gains a comma", async () => {
    const createTable = (cell) => `Prices\nid,turn,ask,contains\npro,1,Team?,$500\npro,2,Pro?,${cell}\n`;
    const files = { "cases/a.csv": createTable('$989 | 27" screen') };
    const { readText } = await runUpdate(files, { "Team?": "Team is $500.", "Pro?": 'The 27" screen is $1,099.' });
    expect(readText("cases/a.csv")).toBe(createTable('"$1,099 | 27"" screen"'));
  });

  test.each([
    ["windows-1254", (text) => Buffer.from(text.replace("ş", "\xfe"), "latin1")],
    ["utf-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["utf-16be", (text) => Buffer.from(text, "utf16le").swap16()],
  ])("keeps the encoding %s", async (encoding, encodeText) => {
    const files = {
      "cases/a.yaml": `locale: tr-TR\ncases: [{ include: shared/b.csv, encoding: ${encoding} }]`,
      "cases/shared/b.csv": encodeText("id;ask;contains\r\npro;Diş?;749 TL\r\n"),
    };
    const { readBytes } = await runUpdate(files, { "Diş?": "₺799,50" });
    expect(readBytes("cases/shared/b.csv")).toEqual(encodeText("id;ask;contains\r\npro;Diş?;799,50 TL\r\n"));
  });
});

describe("skips with a reason", () => {
  const createAlternatingReply = (...replies) => {
    let callCount = 0;
    return () => replies[callCount++ % replies.length];
  };
  test.each([
    ["two candidates", "{ contains: 749 TL }", "Pro 799 TL veya 899 TL.", 'any of "799 TL", "899 TL" could replace'],
    ["two old values", "{ contains: [749 TL, 849 TL] }", "Pro 799 TL.", 'could replace "749 TL" or "849 TL"'],
    ["a phrase with no value", "{ contains: Dr. Ayşe }", "Dr. Can bakıyor.", 'in place of "Dr. Ayşe"'],
    ["a relative date", '{ contains: "{{date +3d}}" }', "Teslimat 1 Ocak 2020.", "in place of"],
    ["an escape", '{ contains: "7\\x349 TL" }', "Pro 799 TL.", "cannot be edited where it is written"],
    ["an unsteady value", "{ contains: 749 TL }", createAlternatingReply("799 TL", "899 TL"), "gives different values"],
    ["an occasional miss", "{ contains: 749 TL }", createAlternatingReply("799 TL", "749 TL"), "only 2 of 3 trials"],
  ])("%s", async (_, expectation, reply, reason) => {
    const { status, output, readText } = await runUpdate(
      { "cases/a.yaml": createSuite(expectation) },
      { "Pro?": reply },
    );
    expect(output).toContain("Skipped a/pro (cases/a.yaml:3): ");
    expect(output).toContain(reason);
    expect([status, readText()]).toEqual([1, createSuite(expectation)]);
  });

  test("a workbook, while the other files are still written", async () => {
    const workbook = buildXlsx([
      {
        rows: [
          ["id", "ask", "contains"],
          ["pro", "Pro?", "749 TL"],
        ],
      },
    ]);
    const files = { "cases/a.yaml": createSuite("{ contains: 749 TL }"), "cases/b.xlsx": workbook };
    const { status, output, readText } = await runUpdate(files, REPLIES);
    expect(output).toMatch(/Skipped b\/pro .*\(749 TL → 799 TL\).*\.xlsx file/);
    expect([status, readText()]).toEqual([1, createSuite("{ contains: 799 TL }")]);
  });

  test("a variable that a passing case shares", async () => {
    const text = `vars: { price: 749 TL }
cases:
  - { id: pro, ask: Pro?, expect: { contains: "{{price}}", reference: It is 749 TL. } }
  - { id: team, ask: Team?, expect: { contains: "{{price}}" } }\n`;
    const { output, readText } = await runUpdate({ "cases/a.yaml": text }, REPLIES);
    expect(output).toContain("shared with a/team");
    expect(readText()).toBe(text);
  });

  test("a shared file, until every suite that includes it is asked", async () => {
    const table = "id,ask,contains\npro,Pro?,749 TL\n";
    const files = {
      "cases/a.yaml": "cases: shared/c.csv",
      "cases/b.yaml": "cases: shared/c.csv",
      "cases/shared/c.csv": table,
    };
    const partial = await runUpdate(files, REPLIES, { suites: ["a"] });
    expect(partial.output).toContain("shared with b/pro");
    expect(partial.readText("cases/shared/c.csv")).toBe(table);
    expect((await runUpdate(files, REPLIES)).readText("cases/shared/c.csv")).toBe(table.replace("749", "799"));
  });
});

test("never takes a value that the evidence does not support", async () => {
  const suite = createSuite("{ contains: 749 TL }");
  const replies = { "Pro?": { answer: "Pro 799 TL.", sources: ["Pro 749 TL."] } };
  const { output, readText } = await runUpdate({ "cases/a.yaml": suite }, replies);
  expect(output).toContain("Failing, but not stale by the bot's evidence: a/pro.");
  expect(readText()).toBe(suite);
});

test("takes the new value from the page of agreesWith, for a bot that returns no evidence", async () => {
  const site = await startServer(() => new Response("Team: 999 TL\nPro: 799 TL"));
  const createFile = (price) => createSuite(`{ contains: ${price} TL, facts: false, agreesWith: "${site.url}" }`);
  const { output, readText } = await runUpdate(
    { "cases/a.yaml": createFile(749) },
    { "Pro?": { answer: "Pro 799 TL." } },
  );
  expect(output).toContain("passage Pro: 799 TL");
  expect(readText()).toBe(createFile(799));
});

test("a tool's result is a passage", async () => {
  const tools = [{ name: "getPrice", result: { plan: "Pro", price: 799, currency: "TRY" } }];
  const files = { "cases/a.yaml": createSuite("{ contains: 749 TL }") };
  const { output } = await runUpdate(files, { "Pro?": { answer: "Pro 799 TL.", tools } });
  expect(output).toMatch(/749 TL → 799 TL\n +passage getPrice: .*price: 799/);
});

test("needs no judge, and exits with 3 where the bot gave no reply", async () => {
  const config = { judge: { type: "gemini", model: "gemini-2.5-flash", apiKey: "${UNSET_JUDGE_KEY}" } };
  const text = `${createSuite("{ contains: 749 TL, rubric: Is it polite? }")}  - { id: team, ask: Team?, expect: { contains: x } }\n`;
  const replies = { ...REPLIES, "Team?": () => new Response("", { status: 400 }) };
  const { status, output, readText } = await runUpdate({ "cases/a.yaml": text }, replies, { config });
  expect(output).toMatch(/Not checked: a\/team\. .*HTTP 400/);
  expect([status, readText()]).toEqual([3, text.replace("749", "799")]);
});
