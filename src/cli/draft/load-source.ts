// Reads one source of `mihenk draft`, from a file or a URL.
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { fetchSource } from "../../adapters/sources/fetch-source.ts";
import type { Conversation, LocatedItem, Skipped } from "../../authoring/draft/draft-case.ts";
import { detectLocale } from "../../authoring/draft/languages.ts";
import {
  classifyLogColumn,
  listMalformedLines,
  type ParsedLog,
  parseJsonLog,
  parseJsonRecords,
  parseTableLog,
  tabulateRecords,
} from "../../authoring/draft/parse-log.ts";
import { readTable } from "../../authoring/load/csv-table.ts";
import { expectSchema } from "../../core/config/expect.ts";
import { getErrorMessage, UsageError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import type { Runtime } from "../../core/runtime.ts";
import { classifyColumn } from "../../core/source/columns.ts";
import { parseSource, type SourceFormat, type SourceItem } from "../../core/source/parse-source.ts";
import { createTable, extractTableItems, type TableRow } from "../../core/source/table.ts";

export interface LoadedSource {
  items: LocatedItem[];
  conversations: Conversation[];
  skipped: Skipped[];
  /** For detecting the language. */
  text: string;
}

const MAX_FILE_BYTES = 100_000_000;
const MAX_ROWS = 1_000_000;
const SAMPLE_ROWS = 300;

const FORMATS: [extension: RegExp, format: SourceFormat][] = [
  [/^\.(x?html?|php)$/i, "html"],
  [/^\.(md|mdx|markdown)$/i, "markdown"],
  [/^\.(txt|text|)$/i, "text"],
  [/^\.[ct]sv$/i, "csv"],
  [/^\.(jsonl?|ndjson)$/i, "json"],
];

const formatSample = (rows: string[][]): string => rows.slice(0, SAMPLE_ROWS).flat().join("\n");

const toItemSource = (name: string, items: SourceItem[], text: string, url?: string): LoadedSource => ({
  items: items.map((item) => ({ ...item, url, where: item.line && !url ? `${name}:${item.line}` : name })),
  conversations: [],
  skipped: [],
  text,
});

const toLogSource = (log: ParsedLog): LoadedSource => ({
  conversations: log.conversations.filter(({ messages }) => messages.length > 0),
  skipped: log.skipped,
  items: [],
  text: formatSample(log.conversations.map(({ messages }) => messages.map(({ content }) => content))),
});

function parseRows(name: string, rows: TableRow[]): LoadedSource {
  const log = parseTableLog(name, rows);
  if (log) return toLogSource(log);
  return toItemSource(name, extractTableItems(createTable(rows)), formatSample(rows.map(({ cells }) => cells)));
}

function parseDocument(name: string, text: string, format: SourceFormat, url?: string): LoadedSource {
  const { items, text: visibleText } = parseSource(text, format);
  const questions = items.flatMap((item) => (item.kind === "question" ? [item.title, item.text] : []));
  return toItemSource(name, items, questions.join("\n") || visibleText, url);
}

/** A page's items come from `parseSource` alone, as they do when `agreesWith` reads it. */
function parseText(name: string, text: string, format: SourceFormat, url?: string): LoadedSource {
  if (format === "csv") {
    const isColumn = (header: string): boolean => Boolean(classifyColumn(header) ?? classifyLogColumn(header));
    const source = parseRows(name, readTable(name, text, isColumn, MAX_ROWS));
    // With no known header, `readTable` cannot tell the separator.
    if (source.conversations.length > 0 || (source.items.length > 0 && !url)) return source;
  } else if (format === "json") {
    const records = parseJsonRecords(name, text);
    const log = parseJsonLog(name, records);
    if (log) return toLogSource(log);
    if (parseJson(text) === undefined)
      return { ...parseRows(name, tabulateRecords(records)), skipped: listMalformedLines(name, records) };
  }
  return parseDocument(name, text, format, url);
}

async function loadWorkbook(file: string, bytes: Uint8Array, locale: string | undefined): Promise<LoadedSource[]> {
  const { loadXlsxSheets } = await import("../../authoring/load/xlsx.ts");
  try {
    // A workbook stores no decimal mark, so its numbers are formatted once its language is known.
    const sheetLocale = locale ?? detectLocale(formatSample((await loadXlsxSheets(bytes)).flatMap(({ rows }) => rows)));
    const sheets = await loadXlsxSheets(bytes, sheetLocale);
    return sheets.map(({ name, rows }) => {
      const sheetName = sheets.length > 1 ? `${file}[${name}]` : file;
      return reportIfEmpty(
        sheetName,
        parseRows(
          sheetName,
          rows.map((cells, index) => ({ cells, line: index + 1 })),
        ),
      );
    });
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}

function reportIfEmpty(name: string, source: LoadedSource): LoadedSource {
  if (source.items.length + source.conversations.length > 0) return source;
  const reason =
    'no question, price or conversation was found in it. A table needs columns such as "question" and "answer", "name" and "price", or "conversation id", "role" and "message". A page that a script fills in must be saved from a browser first';
  return { ...source, skipped: [...source.skipped, { where: name, text: "", reason }] };
}

function decodeFile(file: string, bytes: Uint8Array, encoding: string): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(
      `${file} is not ${encoding.toUpperCase()}. Save it as UTF-8, or name its encoding, such as --encoding windows-1254.`,
    );
  }
}

async function loadUrl(runtime: Runtime, url: string): Promise<LoadedSource> {
  // The URL is not quoted, since the problem may be a password in it.
  const problem = expectSchema.safeParse({ agreesWith: url }).error?.issues[0]?.message;
  if (problem) throw new UsageError(`A source's URL ${problem}.`);
  try {
    const { text, format } = await fetchSource(runtime, url);
    return reportIfEmpty(url, parseText(url, text, format, url));
  } catch (error) {
    throw new UsageError(getErrorMessage(error));
  }
}

/** One result for each sheet of a workbook, and one for any other source. */
export async function loadSource(
  runtime: Runtime,
  source: string,
  { locale, encoding = "utf-8" }: { locale?: string; encoding?: string },
): Promise<LoadedSource[]> {
  if (/^https?:\/\//i.test(source)) return [await loadUrl(runtime, source)];
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new UsageError(`${source} is not a file. A URL starts with https://.`);
  if (stats.size > MAX_FILE_BYTES) throw new UsageError(`${source} is over ${MAX_FILE_BYTES / 1e6} MB: split it.`);
  if (/\.xls[xm]?$/i.test(source)) return loadWorkbook(source, readFileSync(source), locale);
  const format = FORMATS.find(([extension]) => extension.test(extname(source)))?.[1];
  if (!format)
    throw new UsageError(`${source}: A source is read from .html, .md, .txt, .csv, .tsv, .xlsx, .json or .jsonl.`);
  return [reportIfEmpty(source, parseText(source, decodeFile(source, readFileSync(source), encoding), format))];
}
