import { getErrorMessage, isTransient, TrialError } from "../../core/errors.ts";
import { type Runtime, USER_AGENT } from "../../core/runtime.ts";
import { parseRetryAfterMs } from "../retry-after.ts";
import { createDecoder } from "../targets/decode-body.ts";

export interface FetchedSource {
  text: string;
  format: "html" | "markdown" | "text" | "csv" | "json";
}

/** `bytes` applies after decompression, and `timeoutMs` to all redirects and the body together. */
export const SOURCE_LIMITS = { bytes: 5_000_000, timeoutMs: 15_000, redirects: 5 };

/** Explicit, because Node's `fetch` and workerd's have different defaults. */
const HEADERS = {
  accept: "text/html, text/markdown, text/csv, application/json, text/plain;q=0.9, */*;q=0.1",
  "accept-encoding": "gzip",
  "accept-language": "*",
  "user-agent": USER_AGENT,
};
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const META_CHARSET = /<meta\s[^<>]{0,200}?charset\s*=\s*["']?(?!utf-16)([\w.:-]+)/i;
const META_SCAN_BYTES = 4096;

const FORMATS: [format: FetchedSource["format"], contentType: RegExp, extension: RegExp][] = [
  ["html", /^(text\/html|application\/xhtml\+xml)/i, /\.html?$/i],
  ["json", /^\w+\/([\w.-]+\+)?json/i, /\.json$/i],
  ["csv", /^\w+\/(csv|tab-separated-values)/i, /\.[ct]sv$/i],
  ["markdown", /^text\/(x-)?markdown/i, /\.(md|mdx|markdown)$/i],
];

function getStatusHint(status: number): string {
  if (status === 401 || status === 403)
    return `It is fetched with no credentials: make it public, or allow the User-Agent "${USER_AGENT}".`;
  return status === 404 || status === 410 ? "If it has moved, correct the URL." : "Check that the site is up.";
}

function parsePublicUrl(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

async function fetchFinalResponse(runtime: Runtime, first: URL, signal: AbortSignal): Promise<[Response, URL]> {
  let url = first;
  for (let redirectCount = 0; redirectCount <= SOURCE_LIMITS.redirects; redirectCount += 1) {
    const response = await runtime.fetch(url.href, { headers: HEADERS, cache: "no-store", redirect: "manual", signal });
    if (response.ok) return [response, url];
    await response.body?.cancel().catch(() => {});
    const { status, headers } = response;
    const location = REDIRECT_STATUSES.includes(status) && headers.get("location");
    if (!location) {
      const options = { retryable: isTransient(status), retryAfterMs: parseRetryAfterMs(headers, runtime.now()) };
      throw new TrialError("source", `${first} answered HTTP ${status}. ${getStatusHint(status)}`, options);
    }
    const next = parsePublicUrl(location, url);
    if (!next) throw new TrialError("source", `${first} redirects to a URL that is not http(s) or holds credentials.`);
    url = next;
  }
  throw new TrialError("source", `${first} redirects more than ${SOURCE_LIMITS.redirects} times. Use the final URL.`);
}

async function readBytes(response: Response, url: URL): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let byteCount = 0;
  // Leaving the loop cancels the stream.
  for await (const chunk of response.body ?? []) {
    byteCount += chunk.length;
    if (byteCount > SOURCE_LIMITS.bytes)
      throw new TrialError("source", `${url} is over ${SOURCE_LIMITS.bytes / 1e6} MB. Use a smaller page.`);
    chunks.push(chunk);
  }
  return new Blob(chunks).bytes();
}

/** File hosts serve every format as plain text or as bytes, so the extension and then the content decide. */
function detectFormat(contentType: string, urls: URL[], start: string): FetchedSource["format"] {
  const [format] =
    FORMATS.find(([, pattern]) => pattern.test(contentType)) ??
    FORMATS.find(([, , extension]) => urls.some(({ pathname }) => extension.test(pathname))) ??
    [];
  if (format) return format;
  if (/^\s*<(!doctype html|html)/i.test(start)) return "html";
  return /^\s*(\{\s*"|\[\s*[{["])/.test(start) ? "json" : "text";
}

/** As in a browser, a `<meta>` charset applies where the header declares none. */
function decodeBytes(bytes: Uint8Array, contentType: string): string {
  const [, charset] = META_CHARSET.exec(new TextDecoder().decode(bytes.subarray(0, META_SCAN_BYTES))) ?? [];
  const headers = new Headers({ "content-type": charset ? `${contentType}; charset=${charset}` : contentType });
  return createDecoder(headers, bytes).decode(bytes);
}

/** Fetches a public page, with no credentials and past any cache. Every failure is a `TrialError` of kind `source`. */
export async function fetchSource(runtime: Runtime, url: string): Promise<FetchedSource> {
  const first = parsePublicUrl(url);
  if (!first) throw new TrialError("source", "A source URL must start with https:// or http://, and hold no password.");
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), SOURCE_LIMITS.timeoutMs);
  try {
    const [response, last] = await fetchFinalResponse(runtime, first, deadline.signal);
    const contentType = response.headers.get("content-type") ?? "";
    const text = decodeBytes(await readBytes(response, first), contentType);
    const start = text.slice(0, META_SCAN_BYTES);
    if (start.startsWith("%PDF-") || start.includes("\0"))
      throw new TrialError("source", `${first} is not text. Use a URL that serves HTML, Markdown, text, CSV or JSON.`);
    return { text, format: detectFormat(contentType, [first, last], start) };
  } catch (error) {
    if (error instanceof TrialError) throw error;
    const cause = deadline.signal.aborted
      ? `did not load within ${SOURCE_LIMITS.timeoutMs / 1000} s`
      : `could not be fetched (${getErrorMessage(error)})`;
    throw new TrialError("source", `${first} ${cause}. Check that the site is up.`, { retryable: true });
  } finally {
    clearTimeout(timer);
  }
}
