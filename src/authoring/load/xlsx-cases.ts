import { createSubSource, type Source } from "../../core/config/source.ts";
import { UsageError } from "../../core/errors.ts";
import { MAX_ROWS, parseCaseTable } from "./csv.ts";
import { isCaseColumn, resolveColumnKey } from "./csv-columns.ts";
import { type CsvRow, HEADER_LINES } from "./csv-table.ts";
import { loadXlsxSheets, type XlsxSheet } from "./xlsx.ts";

/** These columns take a date cell's value, because its displayed order of day and month may be ambiguous. */
const DATE_KEYS = ["date", "written"];

/** Returns the header and the rows below it that are not blank. */
function extractTable(location: string, { rows, isoDates }: XlsxSheet): CsvRow[] {
  const columnCounts = rows.slice(0, HEADER_LINES).map((cells) => cells.filter(isCaseColumn).length);
  // As in a CSV file: the first row with two known columns, else the first with one.
  const headerIndex = [2, 1].map((min) => columnCounts.findIndex((count) => count >= min)).find((index) => index >= 0);
  if (headerIndex === undefined)
    throw new UsageError(
      `${location}:1: The sheet has no header with the columns "id" and "ask". If it holds no cases, hide it or start its name with "#".`,
    );
  const isDateColumn = (rows[headerIndex] ?? []).map((name) => DATE_KEYS.includes(resolveColumnKey(name) ?? ""));
  const table = rows.flatMap((cells, rowIndex) =>
    rowIndex < headerIndex || cells.length === 0
      ? []
      : {
          line: rowIndex + 1,
          cells: cells.map((cell, index) => (isDateColumn[index] && isoDates.get(`${rowIndex},${index}`)) || cell),
        },
  );
  if (table.length > MAX_ROWS) throw new UsageError(`${location}: The sheet has more than ${MAX_ROWS} rows: split it.`);
  return table;
}

/** Reads the cases of every sheet, in order. With several sheets, a location is `file[sheet]:row`. */
export async function readXlsxCases(file: string, bytes: Uint8Array, locale?: string): Promise<Source> {
  const sheets = await loadXlsxSheets(bytes, locale).catch((error: unknown) => {
    throw error instanceof UsageError ? new UsageError(`${file}: ${error.message}`) : error;
  });
  const cases = sheets.flatMap((sheet) => {
    const location = sheets.length > 1 ? `${file}[${sheet.name}]` : file;
    const source = parseCaseTable(location, extractTable(location, sheet));
    return source.data.map((data, index) => createSubSource(source, [index], data));
  });
  return {
    data: cases.map(({ data }) => data),
    locate: ([index, ...path]) => cases[Number(index)]?.locate(path) ?? `${file}:1`,
  };
}
