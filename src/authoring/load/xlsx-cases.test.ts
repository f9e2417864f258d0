import { expect, test } from "vitest";
import { getLoadError, loadTestCases, loadTestSuites } from "../../../test/support/suites.ts";
import { buildXlsx, type TestSheet } from "../../../test/support/xlsx.ts";

const HEADER = ["id", "ask", "contains"];
const createSheet = (id: string, options: Partial<TestSheet> = {}): TestSheet => ({
  rows: [HEADER, [id, "Open?"]],
  ...options,
});

test("a workbook gives the same cases as a CSV file of what it displays", async () => {
  const rows = [
    ["Clinic tests"],
    [],
    ["", "ID", "Turn", "Question", "Critical", "Contains", "Contains 2"],
    ["", 1, "", "Price?", true, { value: 850, format: '0 "TL"' }, { value: 0.2, format: 9 }],
    [],
    ["", "book", 1, "Tomorrow?", "", { value: 14.5 / 24, format: 20 }],
    ["", "", 2, "Yes", "", "done\n0850"],
  ];
  const csv = `id,turn,ask,critical,contains\n1,,Price?,yes,850 TL|20%\nbook,1,Tomorrow?,,14:30\n,2,Yes,,done|0850`;
  expect(await loadTestCases({ "main.xlsx": buildXlsx([{ rows }]) })).toEqual(await loadTestCases({ "main.csv": csv }));
});

test("each including suite reads numbers in its own locale", async () => {
  const suites = await loadTestSuites({
    "en.yaml": "cases: shared/prices.xlsx",
    "tr.yaml": "locale: tr-TR\ncases: [{ include: shared/prices.xlsx }]",
    "shared/prices.xlsx": buildXlsx([{ rows: [HEADER, ["a", "Price?", { value: 1500, format: '#,##0 "TL"' }]] }]),
  });
  expect(suites.map(({ cases }) => cases[0]?.script.turns[0]?.expect.contains)).toEqual([["1,500 TL"], ["1.500 TL"]]);
});

test("a date column takes the cell's date, in whatever order it is displayed", async () => {
  const rows = [
    ["id", "ask", "date"],
    ["a", "When?", { value: 46392, format: "dd/mm/yy" }],
  ];
  const [testCase] = await loadTestCases({ "main.xlsx": buildXlsx([{ rows }]) });
  expect(testCase.script.turns[0].expect.date).toBe("2027-01-05");
});

test("the cases of all visible sheets are read in order", async () => {
  const sheets = [{ rows: [["Notes"]] }, createSheet("a"), createSheet("b", { isHidden: true }), createSheet("c")];
  expect((await loadTestCases({ "main.XLSX": buildXlsx(sheets) })).map(({ id }) => id)).toEqual(["a", "c"]);
});

test.each<[string, TestSheet[]]>([
  [
    'main.xlsx[Two]:2: id: "a" is already used at cases/main.xlsx[Sheet1]:2',
    [createSheet("a"), createSheet("a", { name: "Two" })],
  ],
  ["main.xlsx[Sheet2]:1: The sheet has no header", [createSheet("a"), { rows: [["Soru", "Cevap"]] }]],
  ['main.xlsx:2: unknown column "contians"', [{ rows: [[], ["id", "ask", "contians"]] }]],
  [
    "main.xlsx:3: contains: the spreadsheet turned this cell into #NUM!",
    [{ rows: [HEADER, [], ["a", "b", { value: "#NUM!", isError: true }]] }],
  ],
  [
    "main.xlsx:2: contains: the spreadsheet turned this cell into 1.2",
    [{ rows: [HEADER, ["a", "b", 1.2345678901234e18]] }],
  ],
  ["main.xlsx:1: cases: is empty", [{ rows: [HEADER] }]],
  ["main.xlsx: The workbook is empty", [{ rows: [] }]],
])("%s", async (message, sheets) => {
  expect(await getLoadError({ "main.xlsx": buildXlsx(sheets) })).toContain(message);
});
