import { hasUnit } from "../../core/checks/same-value.ts";
import { type LoadedSource, removeFragment, type SourcePage } from "../../core/checks/source-page.ts";
import { getErrorMessage, TrialError } from "../../core/errors.ts";
import { hashContent } from "../../core/hash.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { ParsedSource } from "../../core/source/source-item.ts";
import { getByteLength } from "../../core/text.ts";
import type { Fact } from "../../core/values/fact.ts";
import { parsePassage } from "../../core/values/passage.ts";
import { type FetchedSource, fetchSource } from "./fetch-source.ts";

/** A parsed page is one value in D1, which allows 2 MB. */
const MAX_PAGE_BYTES = 1_800_000;
const MAX_PLACEHOLDER_CHARS = 2000;
const RETRY_DELAY_MS = 1000;
const MAX_RETRY_AFTER_MS = 5000;

async function fetchWithRetry(runtime: Runtime, url: string): Promise<FetchedSource> {
  try {
    return await fetchSource(runtime, url);
  } catch (error) {
    if (!(error instanceof TrialError && error.retryable)) throw error;
    await runtime.sleep(Math.min(error.retryAfterMs ?? RETRY_DELAY_MS, MAX_RETRY_AFTER_MS));
    return fetchSource(runtime, url);
  }
}

async function parseFetched(url: string, { text, format }: FetchedSource): Promise<ParsedSource> {
  const { parseSource } = await import("../../core/source/parse-source.ts");
  try {
    return parseSource(text, format);
  } catch (error) {
    throw new TrialError(
      "source",
      `${url} is not valid ${format.toUpperCase()} (${getErrorMessage(error)}). Correct the file.`,
    );
  }
}

/** A bot check, a maintenance notice or a script's shell has a little text, with at most a bare number such as a year. */
function isPlaceholder(text: string, format: FetchedSource["format"]): boolean {
  if (format === "json" || format === "csv" || text.length > MAX_PLACEHOLDER_CHARS) return !/\p{Nd}|@/u.test(text);
  const isValue = (fact: Fact): boolean =>
    fact.kind === "quantity" ? hasUnit(fact) && !fact.isSupportOnly : fact.kind !== "url";
  return !parsePassage(text, "en").facts.some(isValue) && !/: \p{Nd}/u.test(text);
}

async function loadPage(runtime: Runtime, url: string): Promise<SourcePage> {
  const fetched = await fetchWithRetry(runtime, url);
  const { text, items } = await parseFetched(url, fetched);
  if (items.length === 0 && isPlaceholder(text, fetched.format))
    throw new TrialError(
      "source",
      `${url} is empty, or has no value. Scripts are not run: use a URL whose response holds the content itself.`,
    );
  const content = runtime.secrets.redact({
    text,
    items: items.map(({ title, text: itemText }) => ({ title, text: itemText })),
    ...(fetched.format === "json" && { json: fetched.text }),
  });
  if (getByteLength(JSON.stringify(content)) > MAX_PAGE_BYTES)
    throw new TrialError("source", `${url} is over ${MAX_PAGE_BYTES / 1e6} MB once parsed. Use a smaller page.`);
  return { url, hash: await hashContent([url, content]), ...content };
}

/** Fetches and parses a page, with one retry. A failure is a result too, so that a run's trials all see the same one. */
export async function loadSource(runtime: Runtime, url: string): Promise<LoadedSource> {
  try {
    return await loadPage(runtime, url);
  } catch (error) {
    if (!(error instanceof TrialError)) throw error;
    return { url, error: runtime.secrets.redact(error.message) };
  }
}

/** Loads each page once. A rejection is not kept, so the next trial tries again. */
export function memoizeSources(load: (url: string) => Promise<LoadedSource>): typeof load {
  const sources = new Map<string, Promise<LoadedSource>>();
  return (url) =>
    sources.getOrInsertComputed(removeFragment(url), (pageUrl) =>
      load(pageUrl).catch((error) => {
        sources.delete(pageUrl);
        throw error;
      }),
    );
}
