import { CsvError, type Info, parse } from "csv-parse/sync";
import { UsageError } from "../../core/errors.ts";

export interface CsvRow {
  line: number;
  cells: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** Number of lines searched for the header, which may follow a title or notes. */
export const HEADER_LINES = 50;
const UNCLOSED_QUOTE_MESSAGE =
  'A cell opens with a quote that is not closed. Put the cell in quotes, and write its own as "".';

export function detectHeader(
  lines: string[],
  isColumn: (name: string) => boolean,
): { line: number; delimiter: string } {
  let best = { line: 0, delimiter: ",", columns: 0 };
  for (const [line, text] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const columns = text.split(delimiter).filter((cell) => isColumn(cell.replaceAll('"', ""))).length;
      if (columns > best.columns) best = { line, delimiter, columns };
    }
    if (best.columns > 1) break;
  }
  return best;
}

/** The header and the rows below it that are not blank. The header shows which separator the file uses. */
export function readTable(
  file: string,
  content: string,
  isColumn: (name: string) => boolean,
  maxRows: number,
): CsvRow[] {
  const lines = content.split(/\r\n?|\n/);
  const { line: skipped, delimiter } = detectHeader(lines.slice(0, HEADER_LINES), isColumn);
  const rows: CsvRow[] = [];
  let line = skipped + 1;
  const collectRow = ({ record, raw }: { record: string[]; raw: string }, { lines: last }: Info): null => {
    // `relax_quotes` preserves 27", but an unclosed opening quote would merge the following rows into one cell.
    if (record.some((cell) => cell.startsWith('"') && cell.includes("\n")) && !raw.includes('"""'))
      throw new UsageError(`${file}:${line}: ${UNCLOSED_QUOTE_MESSAGE}`);
    const cells = record.map((cell) => cell.trim());
    // A table pasted from a chat ends with its code fence.
    if (!["", "```"].includes(cells.join(""))) rows.push({ line, cells });
    if (rows.length > maxRows)
      throw new UsageError(`${file}:${line}: The file has more than ${maxRows} rows: split it.`);
    line = skipped + last + 1;
    return null;
  };
  try {
    parse(lines.slice(skipped).join("\n"), {
      delimiter,
      record_delimiter: "\n",
      ltrim: true,
      raw: true,
      relax_quotes: true,
      relax_column_count: true,
      // The library's types do not know that `raw` changes a record's shape.
      on_record: collectRow as never,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UsageError(`${file}:${line}: column ${Number(error.column) + 1}: ${UNCLOSED_QUOTE_MESSAGE}`);
  }
  return rows;
}
