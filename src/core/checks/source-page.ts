// The page that `agreesWith` names, as a run stores it, and the lookups that the check needs.
import type { FactSources, SourceCache } from "../facts/evidence-index.ts";
import { EVERY_DAY, findHours } from "../facts/hours.ts";
import { splitStems } from "../facts/records.ts";
import { removeStruckText } from "../source/prices.ts";
import type { SourceItem } from "../source/source-item.ts";
import { splitWords } from "../source/words.ts";
import { truncateText } from "../text.ts";
import { parsePassage } from "../values/passage.ts";
import type { Exchange } from "./check.ts";
import { createPhraseFinder } from "./phrase-finder.ts";

/** Parsed, because a page's HTML differs in every response by its tokens and scripts. Stored as JSON. */
export interface SourcePage {
  /** Without a fragment. */
  url: string;
  /** Of the other properties. */
  hash: string;
  text: string;
  items: Pick<SourceItem, "title" | "text">[];
  /** The document of a JSON source, whose nesting says which record a value belongs to. */
  json?: string;
}

/** `error` names the cause and the remedy. */
export type LoadedSource = SourcePage | { url: string; error: string };

interface PageIndex {
  evidence: unknown[];
  /** By locale and time zone. */
  caches: Map<string, SourceCache>;
  itemsByTitle: Map<string, SourcePage["items"]>;
  struckLines: string[];
  passages?: { text: string; stems: Set<string> }[];
}

const CELL_SEPARATOR = " | ";
const MAX_PASSAGES = 3;
const MAX_PASSAGE_CHARS = 1000;

const indexes = new WeakMap<SourcePage, PageIndex>();

export const removeFragment = (url: string): string => url.replace(/#.*/s, "");

export type PreparedSource = Pick<Exchange, "source" | "selectAskedValues">;

/** The exchange's fields for `agreesWith`. The import compiles many patterns, which a run with no page must not pay for. */
export const prepareSource = async (source: LoadedSource | undefined): Promise<PreparedSource> =>
  source ? { source, selectAskedValues: (await import("../source/asked-values.ts")).selectAskedValues } : {};

export const getSourcePage = ({ source }: Pick<Exchange, "source">): SourcePage | undefined =>
  source && "hash" in source ? source : undefined;

const getTitleKey = (title: string): string => splitWords(title).join(" ") || title;

/** A cell with no header, or a repeated one, gets a key that is distinct and adds no word or number to the evidence. */
function parseRow(line: string): Record<string, string> {
  const fields = new Map<string, string>();
  for (const [index, cell] of line.split(CELL_SEPARATOR).entries()) {
    const [, header, value = cell] = /^(.{1,80}?): (.+)$/.exec(cell) ?? [];
    fields.set(header && !fields.has(header) ? header : `${header ?? ""}${"_".repeat(index + 1)}`, value);
  }
  return Object.fromEntries(fields);
}

/** Days and their hours are matched within one line, which separate fields would break. */
const hasOpeningHours = (line: string): boolean =>
  /\d[:.h]\d\d|\d ?[ap]\.?m|\d ?[-–] ?\d/i.test(line) &&
  findHours(parsePassage(line, "en")).some(({ days }) => days !== EVERY_DAY);

function buildPageIndex({ text, items, json }: SourcePage): PageIndex {
  const { prose = [], rows = [] } = Object.groupBy(removeStruckText(text).split("\n"), (line) =>
    line.includes(CELL_SEPARATOR) && !hasOpeningHours(line) ? "rows" : "prose",
  );
  return {
    // As records, rows bind a price to its name.
    evidence: json === undefined ? [prose.join("\n"), rows.map(parseRow)] : [json],
    caches: new Map(),
    itemsByTitle: Map.groupBy(items, ({ title }) => getTitleKey(title)),
    struckLines: text.split("\n").filter((line) => line.includes("~~")),
  };
}

const getPageIndex = (page: SourcePage): PageIndex => indexes.getOrInsertComputed(page, buildPageIndex);

/** Ignores letter case, accents and punctuation. */
export const findPageItems = (page: SourcePage, title: string): SourcePage["items"] =>
  getPageIndex(page).itemsByTitle.get(getTitleKey(title)) ?? [];

/** The page and the user's messages. Nothing that came from the bot is included, since that may be out of date. */
export function collectPageSources(page: SourcePage, { anchor, history, ask, reply }: Exchange): FactSources {
  const { evidence, caches, struckLines } = getPageIndex(page);
  const { date: today, locale, timezone } = anchor;
  const finder = createPhraseFinder(reply.text, locale);
  // A struck-out price may be named only beside the one that replaced it.
  const comparisons = struckLines.filter((line) =>
    parsePassage(removeStruckText(line), locale).facts.some(({ quote }) => finder.hasPhrase(quote)),
  );
  const shared = caches.getOrInsertComputed(`${locale} ${timezone}`, () => new Map(evidence.map((item) => [item, {}])));
  return {
    evidence: [...evidence, ...comparisons],
    conversation: [...history.flatMap(({ role, content }) => (role === "user" ? content : [])), ask],
    today,
    locale,
    timezone,
    cache: new Map(shared),
  };
}

const formatItem = ({ title, text }: SourcePage["items"][number]): string => `${title}: ${text}`;

function listPassages({ text, items }: SourcePage): NonNullable<PageIndex["passages"]> {
  const itemLines = new Set(items.flatMap((item) => item.text.split("\n")));
  const otherLines = text.split("\n").filter((line) => !itemLines.has(line));
  return [...new Set([...items.map(formatItem), ...otherLines])]
    .filter((passage) => /\p{Nd}|@/u.test(passage))
    .map((passage) => ({ text: passage, stems: new Set(splitStems(passage)) }));
}

/** The case's item, or else the parts of the page that have a value and the most words of the question and the reply. */
export function selectPassages(page: SourcePage, { expect, ask, reply }: Exchange): string[] {
  const title = expect.agreesWith?.item;
  const shorten = (passages: string[]): string[] =>
    passages.slice(0, MAX_PASSAGES).map((passage) => truncateText(passage, MAX_PASSAGE_CHARS));
  if (title !== undefined) return shorten(findPageItems(page, title).map(formatItem));
  const index = getPageIndex(page);
  index.passages ??= listPassages(page);
  const [askStems, replyStems] = [new Set(splitStems(ask)), new Set(splitStems(reply.text))];
  const scored = index.passages.map(({ text, stems }) => ({
    text,
    // Dividing keeps a long passage from winning by its length.
    score: (stems.intersection(askStems).size + stems.intersection(replyStems).size) / Math.sqrt(stems.size || 1),
  }));
  return shorten(
    scored
      .filter(({ score }) => score > 0)
      .sort((left, right) => right.score - left.score)
      .map(({ text }) => text),
  );
}
