import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getLoadError, loadTestCases } from "../../../test/support/suites.ts";
import { readCsv } from "./csv.ts";

const YAML = `cases:
  - { id: a, ask: "Ücret, ne kadar?", critical: true, expect: { contains: ["12,50 TL", 0850], maxChars: 400 } }
  - { id: b, ask: 27" ekran var mı }`;

test.each([
  [
    "Google Sheets",
    'id,ask,critical,contains,maxChars\r\na,"Ücret, ne kadar?",TRUE,"12,50 TL\n0850",400\r\nb,"27"" ekran var mı",,,',
  ],
  [
    "Turkish Excel",
    '\ufeffİD;question;CRİTİCAL;contains;maxChars\r\na;Ücret, ne kadar?;DOĞRU;12,50 TL | 0850;400,00\r\nb;27" ekran var mı;YANLIŞ;;\r\n;;;;\r\n',
  ],
  [
    "tabs",
    'id\task\tcritical\tcontains\tmaxChars\na\tÜcret, ne kadar?\tyes\t12,50 TL|0850\t400\nb\t27" ekran var mı\t\t\t\n',
  ],
  [
    "a code fence around it",
    '```csv\nid;ask;critical;contains;maxChars\na;Ücret, ne kadar?;1;12,50 TL|0850;400\nb;27" ekran var mı\n```',
  ],
  [
    "a title, blank rows and notes",
    'sep=;\nClinic, "v2;;\n\n;Id;Ask;Critical;Contains 1;expect.contains;Max chars;# owner;Notes\n\n;a; Ücret, ne kadar? ;1;12,50 TL;0850;400;x;y\n;b;27" ekran var mı',
  ],
])("a file saved with %s gives the same cases as YAML", async (_, csv) => {
  expect(await loadTestCases({ "main.csv": csv })).toEqual(await loadTestCases(YAML));
});

test.each(["13.11.2026", "11/13/2026", "2026/11/13", "13 Kasım 2026", "13-Nov-2026"])(
  "a date that a spreadsheet rewrote as %s keeps its day, and a number its thousands",
  async (written) => {
    const [{ script }] = await loadTestCases({ "main.csv": `id;ask;written;maxChars\na;20 Kasım;${written};1.200` });
    expect(script).toMatchObject({ written: "2026-11-13", turns: [{ expect: { maxChars: 1200 } }] });
  },
);

test("a suite can include a file in the encoding that it names", async () => {
  const bytes = Buffer.from("id;ask\na;a\xf0r\xfd {{where}}", "latin1");
  const suite = "vars: { where: var }\ncases:\n- include: shared/a.csv";
  const [testCase] = await loadTestCases({ "shared/a.csv": bytes, "main.yaml": `${suite}\n  encoding: windows-1254` });
  expect(testCase.script.turns[0].ask).toBe("ağrı var");
  expect(await getLoadError({ "shared/a.csv": bytes, "main.yaml": suite })).toContain("a.csv:2: The file is not UTF-8");
});

test("rows can hold history, turns, card ranges and patterns", async () => {
  const csv = 'id,turn,history,ask,matches,minCards\na,1,"user: Hi\nthere\nAssistant: Hello",One,x|y,\n,2,,Two,,2';
  expect(await loadTestCases({ "main.csv": csv })).toEqual(
    await loadTestCases(`cases:
      - id: a
        history: [user: "Hi\\nthere", assistant: Hello]
        turns: [{ ask: One, expect: { matches: x|y } }, { ask: Two, expect: { cards: { min: 2 } } }]`),
  );
});

test.each([
  ["id;contains\na;b", ':1: the column "ask" is missing'],
  ["Title\nid,ask,must_contian\na,b,c", ':2: unknown column "must_contian". Did you mean "contains"?'],
  ["id,ask,Ask\na,b,c", ':1: there are two "ask" columns'],
  ["id,ask\na,Merhaba, nasılsın", ':2: column 3 has no name, but holds "nasılsın"'],
  ['id,ask\na,b\nc,"open\nd,e', ":3: column 2: A cell opens with a quote"],
  ['id,ask\na,"open\nb,c\nd,27" ekran\ne,f', ":2: A cell opens with a quote"],
  ['id,ask,maxChars\r\na,"two\r\nlines",1\r\n\r\nb,c,many', ":5: expect.maxChars: must be a whole number"],
  ["id,turn,ask,cards\na,1,b,\na,2,c,x", ":3: turns[1].expect.cards"],
  ["id,turn,ask\na,1,b\na,3,c", ":3: turn: cannot be 3"],
  ["id,turn,ask\na,1,b\nz,2,c", ":3: id: differs"],
  ["id,ask\na,b\na,c", ':3: id: "a" is already used'],
  ['id,ask,notTools\na,b,"book, cancel"', ":2: notTools: separate the names"],
  ['id;ask;notContains\na;b;["iade", "iptal"]', ':2: notContains: ["iade", "iptal"] would be one text'],
  ["id;ask;notContains\na;b;9,05551E+11", ":2: notContains: the spreadsheet turned this cell into"],
  ["id,ask,date\na,b,05/12/2026", ":2: date: 05/12/2026 could have its day or its month first"],
  ["id,ask,history\na,b,Hello", ":2: history: start each message"],
  ["id,ask\n", ":1: cases: is empty"],
])("%j is refused at its row", async (csv, message) => {
  expect(await getLoadError({ "main.csv": csv })).toContain(`cases/main.csv${message}`);
});

test("any question survives any separator", () => {
  const question = fc
    .string({ unit: fc.constantFrom(...'aİ0 ,;\t|"\n'), minLength: 1 })
    .map((text) => text.trim())
    .filter(Boolean);
  const property = fc.property(fc.array(question), fc.constantFrom(",", ";", "\t"), (asks, separator) => {
    const rows = asks.map((ask, index) => `c${index}${separator}"${ask.replaceAll('"', '""')}"`);
    const { data } = readCsv("a.csv", [`id${separator}ask`, ...rows].join("\r\n"));
    expect(data.map((testCase) => testCase.ask)).toEqual(asks);
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});
