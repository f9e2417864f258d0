import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CSV_HEADER, formatCsvRows } from "./csv.ts";

const buildCsv = (text) =>
  CSV_HEADER +
  formatCsvRows(
    {},
    { outcome: "fail", trials: [{ case: "a", costUsd: 0, turns: [{ ask: "?", reply: { text }, checks: [] }] }] },
  );
const parseReply = (csv) => parse(csv, { bom: true, columns: true })[0].reply;

test.each(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", "\0=1"])("%j cannot start a formula", (text) => {
  expect(parseReply(buildCsv(text))).toMatch(/^'/);
});

test("no formula starts where a spreadsheet splits on semicolons either", () => {
  const cells = buildCsv('a;=1+1;"=2\n@x').split(/[;\r\n]/);
  expect(cells.filter((cell) => /^"*[=+\-@]/.test(cell))).toEqual([]);
});

test("any text round-trips, except for the escaping apostrophes", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'aİ🙂",;\r\n\t =-') });
  await fc.assert(
    fc.property(text, (reply) => parseReply(buildCsv(reply)).replaceAll("'", "") === reply),
    { seed: 1 },
  );
});
