// The browser build, because the Worker has no Buffer.
import { parse } from "csv-parse/browser/esm/sync";
import type { ParsedSource } from "./source-item.ts";
import { createTable, extractTableItems, formatLeadingRow, formatTableRow, type TableRow } from "./table.ts";

/** Ties go to the first: a decimal comma can occur in every row of a file that semicolons separate. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_LINES = 50;

/** The delimiter that gives the most lines the same number of cells. */
function detectDelimiter(text: string): string {
  const lines = text.replace(/"[^"]*"/g, "").split("\n", SAMPLE_LINES);
  const scores = DELIMITERS.map((delimiter) => {
    const widths = lines.map((line) => line.split(delimiter).length).filter((width) => width > 1);
    return Math.max(0, ...Array.from(Map.groupBy(widths, Number).values(), (group) => group.length));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** Throws a `CsvError` for a quote that is not closed. */
export function parseCsv(text: string): ParsedSource {
  const rows: TableRow[] = [];
  let line = 1;
  parse(text, {
    delimiter: detectDelimiter(text),
    record_delimiter: "\n",
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    on_record(cells: string[], { lines }) {
      rows.push({ cells: cells.map((cell) => cell.trim()), line });
      line = lines + 1;
      return null;
    },
  });
  const table = createTable(rows);
  const lines = [...table.leadingRows.map(formatLeadingRow), ...table.rows.map((row) => formatTableRow(table, row))];
  return { text: lines.join("\n"), items: extractTableItems(table) };
}
