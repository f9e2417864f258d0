// Reads questions and prices from a table, whether it came from HTML, Markdown, CSV, JSON or a workbook.
import { type ColumnRole, classifyColumn } from "./columns.ts";
import { findCurrency, isBareNumber, isPrice, removeStruckText } from "./prices.ts";
import { cleanTitle, endsWithQuestionMark, removeAnswerLabel } from "./question-text.ts";
import type { SourceItem } from "./source-item.ts";

export interface TableRow {
  cells: string[];
  line?: number;
}

interface Column {
  index: number;
  header: string;
  role: ColumnRole | undefined;
  /** The currency that its header names. */
  currency: string | undefined;
}

export interface Table {
  columns: Column[];
  /** Titles above the header, and the header. */
  leadingRows: TableRow[];
  rows: TableRow[];
}

const MAX_TITLE_ROWS = 20;
/** The number of cells from which a column's content is classified. */
const SAMPLE_SIZE = 30;

const countFilled = ({ cells }: TableRow): number => cells.filter(Boolean).length;

/** The header is the first row that is about as wide as the data, unless that row holds data itself. */
function findHeaderIndex(rows: TableRow[]): number {
  const head = rows.slice(0, MAX_TITLE_ROWS);
  const isData = (cell: string): boolean =>
    isPrice(cell) || isBareNumber(cell) || endsWithQuestionMark(cell) || /^\d\d?[:.]\d\d\b/.test(cell);
  const hasRoles = ({ cells }: TableRow): boolean =>
    !cells.some(isData) && new Set(cells.map(classifyColumn).filter((role) => role && role !== "ignored")).size > 1;
  const namedIndex = head.findIndex(hasRoles);
  if (namedIndex >= 0) return namedIndex;
  const width = Math.max(...head.map(countFilled));
  const index = head.findIndex((row) => countFilled(row) >= Math.max(2, width - 1));
  return head[index]?.cells.some(isData) ? -1 : index;
}

/** A comparison of plans has one column for each, and a row named "Price". */
function isTransposed(rows: TableRow[]): boolean {
  const isPriceRow = ({ cells: [label = "", ...others] }: TableRow): boolean =>
    others.length > 1 && classifyColumn(label) === "price" && others.some(isPrice);
  const hasPriceHeader = rows[0]?.cells.some((cell) => classifyColumn(cell) === "price");
  return rows.length <= SAMPLE_SIZE && !hasPriceHeader && rows.slice(1, 3).concat(rows.slice(-1)).some(isPriceRow);
}

export function createTable(allRows: TableRow[]): Table {
  const rows = allRows.filter((row) => countFilled(row) > 0);
  const headerIndex = findHeaderIndex(rows);
  const width = rows.reduce((max, { cells }) => Math.max(max, cells.length), 0);
  const columns = Array.from({ length: width }, (_, index) => {
    const header = rows[headerIndex]?.cells[index] ?? "";
    return { index, header, role: classifyColumn(header), currency: findCurrency(header) };
  });
  return { columns, leadingRows: rows.slice(0, headerIndex + 1), rows: rows.slice(headerIndex + 1) };
}

/** A cell with the currency that its header or its row gives it. */
function formatCell({ columns }: Table, { cells }: TableRow, { index, role, currency }: Column): string {
  const cell = cells[index] ?? "";
  if (!isBareNumber(cell)) return cell;
  const rowCurrency = role === "price" && cells[columns.findIndex((column) => column.role === "currency")];
  return [cell, rowCurrency || currency].filter(Boolean).join(" ");
}

export const formatTableRow = (table: Table, row: TableRow): string =>
  table.columns
    .filter(({ index }) => row.cells[index])
    .map((column) => `${column.header && `${column.header}: `}${formatCell(table, row, column)}`)
    .join(" | ")
    .replaceAll("\n", " ");

export const formatLeadingRow = ({ cells }: TableRow): string => cells.filter(Boolean).join(" | ");

function isMostly({ rows }: Table, { index }: Column, predicate: (cell: string) => boolean): boolean {
  const cells = rows.slice(0, SAMPLE_SIZE).flatMap((row) => row.cells[index] || []);
  return cells.length > 0 && 2 * cells.filter(predicate).length > cells.length;
}

function extractQuestions(table: Table): SourceItem[] | undefined {
  const { columns, rows } = table;
  const question =
    columns.find(({ role }) => role === "question") ??
    columns.find((column) => isMostly(table, column, endsWithQuestionMark));
  if (!question) return undefined;
  const answer =
    columns.find(({ role }) => role === "answer") ??
    columns.find(({ index, role }) => index > question.index && (!role || role === "price"));
  if (!answer) return undefined;
  return rows.map(({ cells, line }) => ({
    title: cleanTitle((cells[question.index] ?? "").replace(/\s+/g, " ")),
    text: removeAnswerLabel(cells[answer.index] ?? ""),
    kind: "question",
    line,
  }));
}

/** Each row's name, with its variant, and with the first other cell that tells rows of one name apart. */
function buildRowTitles(table: Table, name: Column, otherColumns: Column[]): Map<TableRow, string[]> {
  const variants = otherColumns.filter(({ role }) => role === "variant");
  const titles = new Map<TableRow, string[]>();
  let [previousName, section] = ["", ""];
  const sections = new Map<TableRow, string>();
  for (const row of table.rows) {
    if (countFilled(row) === 1) section = formatLeadingRow(row);
    const variantCells = variants.flatMap(({ index }) => row.cells[index] || []);
    // A merged cell is empty in all rows but its first.
    previousName = row.cells[name.index] || (variantCells.length > 0 ? previousName : "");
    titles.set(row, [previousName, ...variantCells]);
    sections.set(row, section);
  }
  const qualifiers = [
    ...otherColumns.map((column) => (row: TableRow) => row.cells[column.index] ?? ""),
    (row: TableRow) => sections.get(row) ?? "",
  ];
  for (const group of Map.groupBy(table.rows, (row) => titles.get(row)?.join("\n")).values()) {
    const qualify = qualifiers.find((getText) => group.length > 1 && new Set(group.map(getText)).size === group.length);
    if (qualify) for (const row of group) titles.get(row)?.push(qualify(row));
  }
  return titles;
}

function extractPrices(table: Table): SourceItem[] {
  const { columns, rows } = table;
  const hasDigit = (cell: string): boolean => /\p{Nd}/u.test(cell);
  const prices = columns.filter((column) =>
    column.role === "price" || (column.currency && column.role !== "ignored")
      ? isMostly(table, column, hasDigit)
      : column.role !== "ignored" && column.role !== "name" && isMostly(table, column, isPrice),
  );
  const textColumns = columns.filter(
    (column) => !prices.includes(column) && column.role !== "ignored" && column.role !== "currency",
  );
  const wordColumns = textColumns.filter((column) => isMostly(table, column, (cell) => /\p{L}/u.test(cell)));
  const name =
    wordColumns.find(({ role }) => role === "name") ?? wordColumns.find(({ role }) => !role) ?? wordColumns[0];
  if (!name || prices.length === 0) return [];
  const titles = buildRowTitles(
    table,
    name,
    textColumns.filter((column) => column !== name),
  );
  return rows.flatMap((row) => {
    const filled = prices.filter(({ index }) => row.cells[index]);
    return (filled.length > 0 ? filled : prices.slice(0, 1)).map((price): SourceItem => {
      const [rowName = "", ...rest] = titles.get(row) ?? [];
      const details = [...rest, prices.length > 1 ? price.header : ""].filter(Boolean).join(", ");
      const title = (rowName && details ? `${rowName} (${details})` : rowName).replace(/\s+/g, " ");
      return { title, text: removeStruckText(formatCell(table, row, price)).trim(), kind: "row", line: row.line };
    });
  });
}

/** One item for each row or price, also where its title or text is empty, so that a caller can report it. */
export function extractTableItems(table: Table): SourceItem[] {
  const allRows = [...table.leadingRows.slice(-1), ...table.rows];
  if (!isTransposed(allRows)) return extractQuestions(table) ?? extractPrices(table);
  const line = allRows[0]?.line;
  return extractPrices(
    createTable(table.columns.map(({ index }) => ({ line, cells: allRows.map(({ cells }) => cells[index] ?? "") }))),
  );
}
