import { renderMarkup } from "../markup.ts";
import type { ParsedSource, SourceItem } from "./source-item.ts";
import { createTable, extractTableItems, formatTableRow } from "./table.ts";

type JsonObject = Record<string, unknown>;

const MAX_DEPTH = 50;
const MAX_COLUMNS = 200;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isScalar = (value: unknown): boolean => typeof value !== "object" || value === null;

const formatScalar = (value: unknown): string => renderMarkup(String(value ?? "")).trim();

/** The entries of schema.org's FAQPage and QAPage, at any depth. */
export function findSchemaQuestions(value: unknown, depth = 0): SourceItem[] {
  if (isScalar(value) || depth > MAX_DEPTH) return [];
  const answer: unknown = isObject(value) && [value.acceptedAnswer].flat()[0];
  if (isObject(value) && answer) {
    const text = formatScalar(isObject(answer) ? answer.text : answer);
    return [{ title: formatScalar(value.name ?? value.text).replace(/\s+/g, " "), text, kind: "question" }];
  }
  return Object.values(value as object).flatMap((child) => findSchemaQuestions(child, depth + 1));
}

/** A record's scalars. Those of a nested object, such as `price: { amount, currency }`, are named by both keys. */
const listFields = (record: JsonObject): [string, unknown][] =>
  Object.entries(record).flatMap(([key, value]): [string, unknown][] => {
    if (isObject(value) && Object.values(value).every(isScalar))
      return Object.entries(value).map(([name, field]) => [`${key} ${name}`, field]);
    if (Array.isArray(value) && value.every(isScalar)) return [[key, value.join("; ")]];
    return isScalar(value) ? [[key, value]] : [];
  });

const hasNestedRecords = (value: unknown): boolean =>
  !isScalar(value) && !Object.values(value as object).every(isScalar);

/** Reads each list of objects as a table. */
function collectRecords(value: unknown, depth: number, lines: string[], items: SourceItem[]): void {
  if (depth > MAX_DEPTH) return;
  const values: unknown[] = Array.isArray(value) ? value : [value];
  const records = values.filter(isObject);
  const fields = records.map((record) => new Map(listFields(record)));
  const headers = [...new Set(fields.flatMap((record) => [...record.keys()]))];
  const rows = fields.map((record) => ({
    cells: headers.slice(0, MAX_COLUMNS).map((key) => formatScalar(record.get(key))),
  }));
  const table = createTable([{ cells: headers.slice(0, MAX_COLUMNS) }, ...rows]);
  if (headers.length <= MAX_COLUMNS && table.leadingRows.length === 1) {
    for (const row of table.rows) lines.push(formatTableRow(table, row));
    for (const item of extractTableItems(table)) items.push(item);
  } else for (const record of fields) for (const [key, field] of record) lines.push(`${key}: ${formatScalar(field)}`);
  for (const scalar of values.filter(isScalar)) lines.push(formatScalar(scalar));
  const children = [...values.filter(Array.isArray), ...records.flatMap(Object.values).filter(hasNestedRecords)];
  for (const child of children) collectRecords(child, depth + 1, lines, items);
}

/** Throws a `SyntaxError` if `text` is not JSON. */
export function parseJson(text: string): ParsedSource {
  const value: unknown = JSON.parse(text);
  const lines: string[] = [];
  const items: SourceItem[] = [];
  collectRecords(value, 0, lines, items);
  const questions = findSchemaQuestions(value);
  return { text: lines.join("\n"), items: questions.length > 0 ? questions : items };
}
