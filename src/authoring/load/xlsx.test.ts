import * as fc from "fast-check";
import { unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { buildXlsx, type TestCell, type TestSheet } from "../../../test/support/xlsx.ts";
import { UsageError } from "../../core/errors.ts";
import { loadXlsxRows, MAX_UNPACKED_BYTES } from "./xlsx.ts";

const TABLE = [
  ["id", "ask"],
  ["a", "Open?"],
];
const loadSheets = (...sheets: TestSheet[]): Promise<string[][]> => loadXlsxRows(buildXlsx(sheets));
const addPart = (name: string, content: Uint8Array): Uint8Array =>
  zipSync({ ...unzipSync(buildXlsx([{ rows: TABLE }])), [name]: content }, { level: 0 });

describe("a cell is read as displayed", () => {
  test.each<[string, TestCell]>([
    ["2027-01-13", { value: 46400, format: 14 }],
    ["2027-01-13 14:30", { value: 46400 + 14.5 / 24, format: 22 }],
    ["13.01.2027", { value: 46400, format: "dd.mm.yyyy" }],
    ["13 Ocak 2027", { value: 46400, format: "[$-41F]d mmmm yyyy" }],
    ["09:30", { value: 9.5 / 24, format: "hh:mm" }],
    ["2:30 PM", { value: 14.5 / 24, format: 18 }],
    ["15%", { value: 0.15, format: 9 }],
    ["$1,500.50", { value: 1500.5, format: '_("$"* #,##0.00_)' }],
    ["1.500,50 ₺", { value: 1500.5, format: "#,##0.00 [$₺-41F]" }],
    ["06100", { value: 6100, format: "00000" }],
    ["0850", "0850"],
    ["905551234567", 905551234567],
    ["0.3", 0.1 + 0.2],
    ["0", 0],
    ["FALSE", false],
    ["850 TL", { value: 850, formula: "B1*2", format: '0 "TL"' }],
    ["ab", { value: "ab", formula: '"a"&"b"' }],
    ["#N/A", { value: "#N/A", formula: "NA()", isError: true }],
  ])("%s", async (expected, cell) => {
    expect(await loadSheets({ rows: [[cell]] })).toEqual([[expected]]);
  });

  test("with the separators of the locale", async () => {
    const bytes = buildXlsx([{ rows: [[{ value: 1500, format: '#,##0 "TL"' }, 1.234]] }]);
    expect(await loadXlsxRows(bytes, "tr-TR")).toEqual([["1.500 TL", "1,234"]]);
  });

  test("in the 1904 date system", async () => {
    const bytes = buildXlsx([{ rows: [[{ value: 46400 - 1462, format: 14 }]] }], { is1904: true });
    expect(await loadXlsxRows(bytes)).toEqual([["2027-01-13"]]);
  });

  test("in each row of a merged range, but in only its first column", async () => {
    const rows = [
      ["Title", ""],
      ["price", "a"],
      ["", "b"],
      ["", "c"],
    ];
    expect(await loadSheets({ rows, merges: ["A1:B1", "A2:A3"] })).toEqual([
      ["Title"],
      ["price", "a"],
      ["price", "b"],
      ["", "c"],
    ]);
  });

  test("for any text", async () => {
    const cell = fc.string({ unit: "grapheme", minLength: 1 }).map((text) => `a${text}z`);
    const table = fc.array(fc.array(cell, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(table, async (rows) => {
        expect(await loadSheets({ rows })).toEqual(rows);
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

test("blank rows keep the row numbers", async () => {
  expect(await loadSheets({ rows: [[], ["", "a"], [" "], ["b"], [""]] })).toEqual([[], ["", "a"], [], ["b"]]);
});

test.each<[string, TestSheet]>([
  ["an empty sheet", { rows: [] }],
  ["a hidden sheet", { rows: [["x", "y"]], isHidden: true }],
  ["a cover page", { rows: [["Our questions"], ["Edit the next sheet."]] }],
  ['a sheet whose name starts with "#"', { name: "#lists", rows: [["x", { formula: "A1" }]] }],
])("%s is skipped", async (_, sheet) => {
  expect(await loadSheets(sheet, { rows: TABLE })).toEqual(TABLE);
});

test("images do not count towards the size limit", async () => {
  expect(await loadXlsxRows(addPart("xl/media/image1.png", new Uint8Array(MAX_UNPACKED_BYTES)))).toEqual(TABLE);
});

test.each<[string, () => Uint8Array]>([
  ['2 sheets with data: "Sheet1", "Sheet2"', () => buildXlsx([{ rows: TABLE }, { rows: TABLE }])],
  ["The workbook is empty", () => buildXlsx([{ rows: [] }, { rows: TABLE, isHidden: true }])],
  ["The formula in Sheet1!B1 has no saved result", () => buildXlsx([{ rows: [["a", { formula: "1+1" }]] }])],
  ["over 50 MB when unpacked", () => addPart("xl/large.xml", new Uint8Array(MAX_UNPACKED_BYTES))],
  ["has a password", () => Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0xa1)],
  ["cannot be read as a workbook", () => new TextEncoder().encode("id,ask\na,b")],
  ["cannot be read as a workbook", () => zipSync({ "content.xml": new Uint8Array(1) })],
])("rejects with: %s", async (message, buildBytes) => {
  const error = await loadXlsxRows(buildBytes()).catch((error: unknown) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(String(error)).toContain(message);
});
