import { decodeHtmlEntity, HTML_ENTITY } from "../html-entities.ts";

const INLINE_TAG = /<\/?(?:b|i|u|em|strong|span|sup|small)(?: [^<>]{0,200})?>/gi;
const LINE_TAG = /<br ?\/?>|<\/(?:p|li|tr|div|h\d)>/gi;
const CELL_TAG = /<\/t[dh]>\s{0,40}<t[dh](?: [^<>]{0,200})?>/gi;
/** Prose has a space after a comma, unless it lies within a number. */
const CSV_COMMA = /\p{L},\S|,\p{L}/u;

function stripHtml(text: string): string {
  const untagged = text.includes("<")
    ? text.replace(INLINE_TAG, "").replace(LINE_TAG, "\n").replace(CELL_TAG, " | ")
    : text;
  // Patterns that run on unnormalized text, such as the ordinal in "3. gün", need U+0020 rather than U+00A0.
  return untagged.replaceAll("&nbsp;", " ").replace(HTML_ENTITY, decodeHtmlEntity);
}

const countCsvCells = (line: string): number =>
  line.includes(",") && !/, |"/.test(line) && CSV_COMMA.test(line) ? line.split(",").length : 0;

function splitCsvCells(text: string): string {
  const lines = text.split("\n");
  const cells = lines.map(countCsvCells);
  const isRow = (index: number): boolean =>
    (cells[index] ?? 0) > 2 && (cells[index] === cells[index - 1] || cells[index] === cells[index + 1]);
  return lines.map((line, index) => (isRow(index) ? line.replaceAll(",", " | ") : line)).join("\n");
}

/** Converts scraped HTML and CSV rows to plain text. */
export const stripMarkup = (text: string): string => (/[<&,]/.test(text) ? splitCsvCells(stripHtml(text)) : text);
