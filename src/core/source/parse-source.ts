// The only entry to the HTML, Markdown and CSV libraries. Load it with a dynamic import.
import { Marked } from "marked";
import { findLowerBound } from "../values/tokens.ts";
import { parseCsv } from "./parse-csv.ts";
import { parseHtml } from "./parse-html.ts";
import { findSchemaQuestions, parseJson } from "./parse-json.ts";
import type { ParsedSource, SourceFormat, SourceItem } from "./source-item.ts";
import { splitWords } from "./words.ts";

export type { ParsedSource, SourceFormat, SourceItem };

/** HTML, with the offset at which each known line of the source starts in it. */
interface Page {
  html: string;
  lineStarts: { offset: number; line: number }[];
}

const FRONT_MATTER = /^---\n(?=[\w-]+:).*?\n---(?=\n)/s;

const countLineBreaks = (text: string): number => text.split("\n").length - 1;

function joinChunks(chunks: { html: string; lineCount: number }[]): Page {
  let [offset, line] = [0, 1];
  const lineStarts = chunks.map(({ html, lineCount }) => {
    const start = { offset, line };
    offset += html.length;
    line += lineCount;
    return start;
  });
  return { html: chunks.map(({ html }) => html).join(""), lineStarts };
}

const splitHtml = (html: string): Page =>
  joinChunks(html.split("\n").map((line) => ({ html: `${line}\n`, lineCount: 1 })));

function renderMarkdown(text: string): Page {
  const marked = new Marked({ breaks: true, renderer: { br: () => "<br wrap>" } });
  const body = text.replace(FRONT_MATTER, (frontMatter) => "\n".repeat(countLineBreaks(frontMatter)));
  return joinChunks(
    marked.lexer(body).map((token) => ({ html: marked.parser([token]), lineCount: countLineBreaks(token.raw) })),
  );
}

const renderPlainText = (text: string): Page =>
  joinChunks(
    text.split("\n").map((line) => ({
      html: /[\p{L}\p{N}]/u.test(line) ? `${line.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}<br wrap>` : "<br>",
      lineCount: 1,
    })),
  );

function parseJsonLd(script: string): SourceItem[] {
  try {
    // Templates often leave raw line breaks inside strings.
    return findSchemaQuestions(JSON.parse(script.replace(/\s+/g, " ")));
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function parsePage({ html, lineStarts }: Page): ParsedSource {
  const getLineNumber = (offset: number): number =>
    lineStarts[findLowerBound(lineStarts, "offset", offset + 1) - 1]?.line ?? 1;
  const { text, items, jsonLdScripts } = parseHtml(html, getLineNumber);
  const toKey = ({ title }: SourceItem): string => splitWords(title).join(" ");
  // Where both give an answer, the visible one counts: a stale copy in JSON-LD must not support an old price.
  const answered = new Set(items.filter((item) => item.text).map(toKey));
  const schemaItems = jsonLdScripts.flatMap(parseJsonLd).filter((item) => !answered.has(toKey(item)));
  const schemaKeys = new Set(schemaItems.map(toKey));
  return {
    text: [text, ...schemaItems.flatMap((item) => [item.title, item.text])].join("\n").trim(),
    items: [...items.filter((item) => !schemaKeys.has(toKey(item))), ...schemaItems],
  };
}

const PARSERS: Record<SourceFormat, (text: string) => ParsedSource> = {
  html: (text) => parsePage(splitHtml(text)),
  markdown: (text) => parsePage(renderMarkdown(text)),
  text: (text) => parsePage(renderPlainText(text)),
  csv: parseCsv,
  json: parseJson,
};

/** The visible text, FAQ entries and prices of a document. Throws if CSV or JSON is malformed. */
export const parseSource = (text: string, format: SourceFormat): ParsedSource =>
  PARSERS[format](
    text
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n")
      .normalize(),
  );
