import type { convertBinary } from "@borgar/xlsx-convert";
import { getErrorMessage, UsageError } from "../../core/errors.ts";

/** Limit on the XML in a workbook, which is parsed in memory. Images are not unpacked. */
export const MAX_UNPACKED_BYTES = 50_000_000;
const MAX_CELLS = 5_000_000;

/** A sheet as text. Row N is at index N - 1, and ends at its last cell that is not blank. */
export interface XlsxSheet {
  name: string;
  rows: string[][];
  /** The ISO date of each cell that holds a date, by "rowIndex,columnIndex". */
  isoDates: Map<string, string>;
}

type Workbook = Awaited<ReturnType<typeof convertBinary>>;
type Worksheet = Workbook["sheets"][number];
type CellFormatter = (cell: Worksheet["cells"][string]) => { text: string; isoDate?: string };

/** The built-in short dates follow the viewer's system settings, which the file does not store. */
const SYSTEM_FORMATS: Record<string, string> = { "m/d/yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm" };
/** Prints all 15 significant digits that a cell stores, so that a 12-digit phone number is not shown as 9.05E+11. */
const GENERAL_WIDTH = 15;
/** The first bytes of a compound file, which holds an .xls or an encrypted .xlsx. */
const COMPOUND_FILE_SIGNATURE = [0xd0, 0xcf, 0x11, 0xe0];

/** The converter inflates without a limit, so it gets an uncompressed archive of size-checked XML parts. */
async function readWorkbook(bytes: Uint8Array): Promise<Workbook> {
  if (COMPOUND_FILE_SIGNATURE.every((byte, index) => bytes[index] === byte))
    throw new UsageError("The workbook has a password, or is in the .xls format. Save it as .xlsx with no password.");
  const [{ unzipSync, zipSync }, { convertBinary }] = await Promise.all([
    import("fflate"),
    import("@borgar/xlsx-convert"),
  ]);
  let unpackedBytes = 0;
  try {
    const parts = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (!/\.(xml|rels)$/i.test(name)) return false;
        unpackedBytes += Math.max(size, originalSize);
        if (unpackedBytes > MAX_UNPACKED_BYTES)
          throw new UsageError(`The workbook is over ${MAX_UNPACKED_BYTES / 1e6} MB when unpacked: split it.`);
        return true;
      },
    });
    return await convertBinary(zipSync(parts, { level: 0 }).buffer, "workbook.xlsx", { cellFormulas: true });
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(
      `The file cannot be read as a workbook (${getErrorMessage(error)}). Open it in a spreadsheet and save it as .xlsx.`,
    );
  }
}

async function createCellFormatter(workbook: Workbook, locale: string | undefined): Promise<CellFormatter> {
  const { format, getFormatDateInfo, isDateFormat, isValidFormat } = await import("numfmt");
  const epoch1904 = workbook.calculationProperties?.epoch === 1904;
  const options = { locale, epoch1904, generalWidth: GENERAL_WIDTH, nbsp: false };
  const patterns = (workbook.styles ?? []).map(({ numberFormat = "General" }) => {
    const pattern = SYSTEM_FORMATS[numberFormat] ?? (isValidFormat(numberFormat) ? numberFormat : "General");
    return { pattern, isDate: isDateFormat(pattern) && getFormatDateInfo(pattern).day };
  });
  return ({ v: value, s: styleIndex = 0, t: type }) => {
    if (typeof value === "boolean") return { text: value ? "TRUE" : "FALSE" };
    if (value === undefined || value === null || type === "e") return { text: String(value ?? "") };
    const { pattern = "General", isDate = false } = patterns[styleIndex] ?? {};
    const isoDate = isDate && typeof value === "number" ? format("yyyy-mm-dd", value, options) : undefined;
    return { text: format(pattern, value, options).replace(/\r\n?/g, "\n").trim(), isoDate };
  };
}

function parseCellAddress(address: string): { rowIndex: number; columnIndex: number } {
  const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d{0,6})$/.exec(address) ?? [];
  if (!letters) throw new UsageError(`"${address}" is not a cell address. Open the file and save it as .xlsx again.`);
  const column = [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0);
  return { rowIndex: Number(digits) - 1, columnIndex: column - 1 };
}

function formatSheet({ name, cells, merges = [] }: Worksheet, formatCell: CellFormatter): XlsxSheet {
  const rows: string[][] = [];
  const isoDates = new Map<string, string>();
  let cellCount = 0;
  function setCell(rowIndex: number, columnIndex: number, { text, isoDate }: ReturnType<CellFormatter>): void {
    if (text === "") return;
    while (rows.length <= rowIndex) rows.push([]);
    const row = rows[rowIndex] ?? [];
    cellCount += Math.max(1, columnIndex + 1 - row.length);
    if (cellCount > MAX_CELLS) throw new UsageError(`The sheet "${name}" spans over ${MAX_CELLS} cells: split it.`);
    while (row.length < columnIndex) row.push("");
    row[columnIndex] = text;
    if (isoDate) isoDates.set(`${rowIndex},${columnIndex}`, isoDate);
  }
  for (const [address, cell] of Object.entries(cells)) {
    if (cell.f !== undefined && cell.v === undefined)
      throw new UsageError(
        `The formula in ${name}!${address} has no saved result. Open the file in a spreadsheet and save it again.`,
      );
    const { rowIndex, columnIndex } = parseCellAddress(address);
    setCell(rowIndex, columnIndex, formatCell(cell));
  }
  // A cell merged over several rows applies to each of them, but only the first stores the value.
  for (const [start = "", end = start] of merges.map((range) => range.split(":"))) {
    const { rowIndex, columnIndex } = parseCellAddress(start);
    const value = formatCell(cells[start] ?? {});
    const lastIndex = Math.min(parseCellAddress(end).rowIndex, rows.length - 1);
    for (let index = rowIndex + 1; index <= lastIndex; index += 1)
      if (rows[index]?.length) setCell(index, columnIndex, value);
  }
  return { name, rows, isoDates };
}

/**
 * Returns the visible sheets that hold a table, with cells as displayed. `locale` sets the decimal and thousands
 * separators, which a workbook does not store. Errors are `UsageError`s that do not name the file.
 */
export async function loadXlsxSheets(bytes: Uint8Array, locale?: string): Promise<XlsxSheet[]> {
  const workbook = await readWorkbook(bytes);
  const formatCell = await createCellFormatter(workbook, locale);
  const sheets = workbook.sheets
    .filter(({ hidden, name }) => !hidden && !name.startsWith("#"))
    .map((sheet) => formatSheet(sheet, formatCell))
    .filter(({ rows }) => rows.length > 0);
  if (sheets.length === 0)
    throw new UsageError('The workbook is empty. Sheets that are hidden, or whose name starts with "#", are not read.');
  // A cover page or a sheet of notes has at most one cell in each row.
  const tables = sheets.filter(({ rows }) => rows.some((row) => row.filter(Boolean).length > 1));
  return tables.length > 0 ? tables : sheets;
}

/** Returns the rows of the workbook's only table. See `loadXlsxSheets`. */
export async function loadXlsxRows(bytes: Uint8Array, locale?: string): Promise<string[][]> {
  const sheets = await loadXlsxSheets(bytes, locale);
  if (sheets.length > 1)
    throw new UsageError(
      `The workbook has ${sheets.length} sheets with data: ${sheets.map(({ name }) => `"${name}"`).join(", ")}. Hide all but one, or start their names with "#".`,
    );
  return sheets[0]?.rows ?? [];
}
