import type { TargetConfig } from "../../core/config/target.ts";
import type { RequestConfig } from "../../core/config/target-keys.ts";
import { listPlaceholders } from "../../core/config/target-placeholders.ts";
import { isValidHeaderValue } from "../../core/config/target-validation.ts";
import { TrialError } from "../../core/errors.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { stringifyValue } from "./excerpt.ts";
import { fillJson, fillText, type PlaceholderResolver } from "./template.ts";

/** A request with secrets substituted and the URL resolved. Only `{{placeholders}}` remain. */
export interface RequestTemplate extends Pick<RequestConfig, "method" | "body"> {
  url: string;
  headers: [name: string, value: string, needs: string[]][];
  /** Whether the URL has the target's origin, so that the target's headers and service binding apply. */
  toBot: boolean;
}

export interface OutgoingRequest extends Pick<RequestTemplate, "url" | "method" | "toBot"> {
  headers: Record<string, string>;
  body?: string;
}

/** A service binding ignores the host, but fetch needs one. */
const BINDING_URL = "https://bot.internal";

function parseOrigin(url: string): string {
  const parsed = /^https?:\/\//i.test(url) ? URL.parse(url) : null;
  if (parsed && !parsed.username && !parsed.password) return parsed.origin;
  throw new TrialError("config", "A URL of the target must start with https:// or http://, and hold no password.");
}

/** Uses string operations, because `URL` would percent-encode the braces of placeholders. */
function withPath(url: string, path = "", usualPath?: string): string {
  const [address = "", ...query] = url.split("?");
  const [addedPath = "", ...addedQuery] = path.split("?");
  const base = address.replace(/\/+$/, "");
  let fullUrl = addedPath ? base + addedPath : address;
  if (usualPath && /^https?:\/\/[^/]+$/i.test(base)) fullUrl = base + usualPath;
  if (usualPath?.startsWith("/v1/") && base.endsWith("/v1")) fullUrl = base + usualPath.slice("/v1".length);
  return [fullUrl, [query.join("?"), addedQuery.join("?")].filter(Boolean).join("&")].filter(Boolean).join("?");
}

/** Secrets are already substituted in `request` and `target`, so a question containing ${NAME} cannot read one. */
export function buildRequestTemplate(
  request: RequestConfig & { usualPath?: string },
  target: TargetConfig,
): RequestTemplate {
  const botUrl = target.url ?? BINDING_URL;
  // `request.path` is relative to the origin, unless `target.path` is set, which makes `target.url` a base URL.
  const base = request === target || !request.path || target.path?.startsWith("/") ? botUrl : parseOrigin(botUrl);
  const url = withPath(request.url ?? base, request.path, request.usualPath);
  const toBot = parseOrigin(url) === parseOrigin(botUrl);
  const headers = Object.entries({ ...(toBot && target.headers) })
    .filter(([name]) => !/^(content-type|accept)$/i.test(name))
    .concat(Object.entries(request.headers));
  const [invalidHeader] = headers.find(([, value]) => !isValidHeaderValue(value)) ?? [];
  if (invalidHeader)
    throw new TrialError(
      "config",
      `The secret in the header ${invalidHeader} holds a character that a header cannot carry, such as a curly quote.`,
    );
  return {
    url,
    toBot,
    method: request.method,
    body: request.body,
    headers: headers.map(([name, value]) => [name.toLowerCase(), value, listPlaceholders(value)]),
  };
}

const encodeForUrl = (text: string): string => encodeURIComponent(text.toWellFormed());
/** Leaves printable ASCII, such as a token, unchanged; percent-encodes any other text. */
const encodeForHeader = (text: string): string => (/^[ -~]*$/.test(text) ? text : encodeForUrl(text));

function serializeBody(template: Json | undefined, values: PlaceholderResolver, contentType = ""): string | undefined {
  if (template === undefined) return undefined;
  const isForm = contentType.includes("x-www-form-urlencoded");
  if (isForm && typeof template === "string") return fillText(template, values, encodeForUrl);
  const body = fillJson(template, values);
  if (body === undefined) return undefined;
  if (isForm && isRecord(body))
    return new URLSearchParams(Object.entries(body).map(([name, value]) => [name, stringifyValue(value)])).toString();
  return contentType.includes("json") ? JSON.stringify(body) : stringifyValue(body);
}

export function fillRequest(template: RequestTemplate, values: PlaceholderResolver): OutgoingRequest {
  const headers: Record<string, string> = { "x-mihenk-run": stringifyValue(values("run")) };
  if (template.body !== undefined) headers["content-type"] = "application/json";
  for (const [name, value, placeholders] of template.headers) {
    if (placeholders.every((placeholder) => values(placeholder) !== undefined))
      headers[name] = fillText(value, values, encodeForHeader);
  }
  const body = serializeBody(template.body, values, headers["content-type"]);
  return {
    url: fillText(template.url, values, encodeForUrl),
    method: template.method,
    toBot: template.toBot,
    headers,
    body,
  };
}
