import { classifyColumn } from "./columns.ts";
import { findFaqEntries, formatAnswer } from "./faq-entries.ts";
import { type Element, extractHtmlLines, isHeading, type Line } from "./html-lines.ts";
import { isItemName, isPrice, removeStruckText, splitPriceLine } from "./prices.ts";
import type { ParsedSource, SourceItem } from "./source-item.ts";
import { createTable, extractTableItems, formatLeadingRow, formatTableRow, type TableRow } from "./table.ts";

/** Maps an offset in the HTML to a line of the source. */
type GetLineNumber = (offset: number) => number;

const MAX_SPAN = 100;
/** How many lines of description may lie between a card's heading and its price. */
const MAX_CARD_LINES = 3;

function findTableElement({ element }: Line): Element | undefined {
  let ancestor = element.cell?.parent?.cells && element.cell.parent;
  while (ancestor && ancestor.tag !== "table") ancestor = ancestor.parent;
  return ancestor;
}

/** Places each cell in its column. A cell that spans rows is repeated in each. */
function buildRows(lines: Line[], getLineNumber: GetLineNumber): Map<TableRow, Line> {
  const rows = new Map<TableRow, Line>();
  const spans: { text: string; rowCount: number }[] = [];
  for (const [rowElement, rowLines] of Map.groupBy(lines, ({ element }) => element.cell?.parent)) {
    const linesByCell = Map.groupBy(rowLines, ({ element }) => element.cell);
    const cells: string[] = [];
    const fillSpans = (): void => {
      for (let span = spans[cells.length]; span && span.rowCount > 0; span = spans[cells.length]) {
        span.rowCount -= 1;
        cells.push(span.text);
      }
    };
    for (const cell of rowElement?.cells ?? []) {
      fillSpans();
      const getSpan = (name: string): number => Math.min(MAX_SPAN, Number(cell.attributes[name]) || 1);
      const text = formatAnswer(linesByCell.get(cell) ?? []);
      spans[cells.length] = { text, rowCount: getSpan("rowspan") - 1 };
      cells.push(text, ...Array.from({ length: getSpan("colspan") - 1 }, () => ""));
    }
    fillSpans();
    const first = rowLines[0] as Line;
    rows.set({ cells, line: getLineNumber(first.offset) }, first);
  }
  return rows;
}

interface PageTable {
  firstLine: Line;
  hasNameColumn: boolean;
  items: SourceItem[];
}

/** Replaces the cells of each data table by one line for each row. A table that only lays out the page stays. */
function mergeTableRows(lines: Line[], getLineNumber: GetLineNumber): { lines: Line[]; tables: PageTable[] } {
  const replacements = new Map<Line, Line | undefined>();
  const tables: PageTable[] = [];
  for (const [element, tableLines] of Map.groupBy(lines, findTableElement)) {
    if (!element) continue;
    const rows = buildRows(tableLines, getLineNumber);
    const cellCount = new Set(tableLines.map((line) => line.element.cell)).size;
    if (cellCount < 1.5 * rows.size || tableLines.length > 4 * cellCount) continue;
    const table = createTable([...rows.keys()]);
    const leadingRows = new Set(table.leadingRows);
    for (const line of tableLines) replacements.set(line, undefined);
    for (const [row, line] of rows) {
      const text = leadingRows.has(row) ? formatLeadingRow(row) : formatTableRow(table, row);
      replacements.set(line, { ...line, text, marker: undefined, isLink: false, linkTargets: [], isTableRow: true });
    }
    const firstLine = replacements.get(tableLines[0] as Line) as Line;
    const hasNameColumn = table.columns.some(({ role }) => role === "name" || role === "question");
    tables.push({ firstLine, hasNameColumn, items: extractTableItems(table) });
  }
  return { lines: lines.flatMap((line) => (replacements.has(line) ? (replacements.get(line) ?? []) : line)), tables };
}

/** Prices in lists and cards: a name and a price on one line, or a price below its name. */
function findListedPrices(lines: Line[], getLineNumber: GetLineNumber): SourceItem[] {
  let cardStart = 0;
  return lines.flatMap((line, index): SourceItem[] => {
    const text = removeStruckText(line.text).trim();
    const pair = splitPriceLine(text);
    const isNamed = pair && classifyColumn(pair.name) !== "price";
    if (!pair && !isPrice(text)) return [];
    const above = lines.slice(Math.max(cardStart, index - MAX_CARD_LINES), index).filter((one) => isItemName(one.text));
    cardStart = index + 1;
    const nameLine = above.findLast(({ marker }) => isHeading(marker)) ?? above.findLast(({ marker }) => marker);
    const title = isNamed ? pair.name : (nameLine ?? above.at(-1))?.text.replace(/:$/, "");
    return title ? [{ title, text: pair?.price ?? text, kind: "row", line: getLineNumber(line.offset) }] : [];
  });
}

export function parseHtml(html: string, getLineNumber: GetLineNumber): ParsedSource & { jsonLdScripts: string[] } {
  const { lines: cellLines, jsonLdScripts } = extractHtmlLines(html);
  const { lines, tables } = mergeTableRows(cellLines, getLineNumber);
  const entries = findFaqEntries(lines);
  const entryLines = new Set(entries.flatMap(({ titleLine, answerLines }) => [titleLine, ...answerLines]));
  const questions = entries.map(
    ({ title, titleLine, answerLines }): SourceItem => ({
      title,
      text: formatAnswer(answerLines),
      kind: "question",
      line: getLineNumber(titleLine.offset),
    }),
  );
  // Within an answer, a row such as "Europe | $9" makes sense only with its question.
  const tableItems = tables
    .filter(({ firstLine, hasNameColumn }) => hasNameColumn || !entryLines.has(firstLine))
    .flatMap(({ items }) => items);
  const otherLines = lines.filter((line) => !entryLines.has(line) && !line.isTableRow && !line.element.isChrome);
  const items = [...questions, ...tableItems, ...findListedPrices(otherLines, getLineNumber)];
  const linkTargets = new Set(cellLines.flatMap((line) => line.linkTargets));
  return {
    text: [...lines.map(({ text }) => text), ...linkTargets].join("\n").replace(/^(?:mailto|tel):/gim, ""),
    items: items.sort((left, right) => (left.line ?? 0) - (right.line ?? 0)),
    jsonLdScripts,
  };
}
