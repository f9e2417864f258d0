import type { Source } from "../../core/config/source.ts";
import { targetSchema } from "../../core/config/target.ts";
import { isRecord, type Json, listStrings, mapStrings, parseJson } from "../../core/json.ts";
import type { CredentialExtractor } from "./credential-extractor.ts";
import { type ImportFiles, isFileReference, resolveFileReference } from "./files.ts";
import {
  createDifferenceNote,
  getChildSource,
  getItemSources,
  getSourceFields,
  type ImportNote,
  listUnsupportedKeys,
  tryConvert,
  UnsupportedError,
} from "./notes.ts";
import { expandFileReferences } from "./read-tests.ts";
import { inferReplyMapping } from "./reply-path.ts";
import { escapeJsonStrings, listTemplateVariables, renderTemplate, type Vars } from "./template.ts";
import type { RenderOptions } from "./template-evaluator.ts";
import { toHttpConfig, WEBHOOK_ID } from "./webhook-provider.ts";

/** A target as it is written in mihenk.yaml. */
export type RawTarget = Record<string, Json>;

interface Request {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: Json;
  /** Whether a `body` that is text renders to JSON. */
  isJson: boolean;
}

export interface Provider {
  source: Source;
  label?: string;
  /** Names by which a test's `providers` can reference this provider. */
  names: string[];
  /** Contains unrendered promptfoo templates. */
  request: Request;
  /** The variables that the request uses. */
  uses: string[];
  reply: Json;
}

const SUPPORTED_KEYS = ["url", "method", "headers", "body", "queryParams", "transformResponse", "responseParser"];
const HTTP_ID = /^(https?(:|$)|\{\{)/;
const ENV = /\{\{\s*env(?:\.(\w+)|\[["'](\w+)["']\])\s*(\|[^}]*)?\}\}/g;

function readBody(written: Json | undefined, files: ImportFiles): Json | undefined {
  const [file] = isFileReference(written) ? resolveFileReference(written, files) : [];
  return (file ? (/\.ya?ml$/i.test(file) ? (files.data(file).data as Json) : files.text(file)) : written) ?? undefined;
}

function parseRequest(id: string, config: Source, files: ImportFiles, notes: ImportNote[]): Request {
  const { url = id, method, body, request } = getSourceFields(config);
  if (request) throw new UnsupportedError("it is written as a raw request");
  const getStringEntries = (key: string): [string, string][] =>
    Object.entries(getSourceFields(getChildSource(config, key))).map(([name, value]) => [name, String(value)]);
  const headers = Object.fromEntries(getStringEntries("headers"));
  const contentType = Object.entries(headers).find(([name]) => /^content-type$/i.test(name))?.[1];
  if (typeof body === "string" && !isFileReference(body) && !contentType)
    headers["Content-Type"] = "application/x-www-form-urlencoded";
  if (!method && body) notes.push(createDifferenceNote(config, "no method is given, and the body is sent with POST"));
  const encodeQueryPart = (text: string): string =>
    text.replace(/\{\{.*?\}\}|[^{]+/gs, (part) =>
      part.startsWith("{{") ? part : encodeURIComponent(part.toWellFormed()),
    );
  const query = getStringEntries("queryParams").map((pair) => pair.map(encodeQueryPart).join("="));
  const written = {
    url: [url, query.join("&")].filter(Boolean).join(String(url).includes("?") ? "&" : "?"),
    method: String(method ?? (body ? "POST" : "GET")).toUpperCase(),
    headers,
    body: readBody(body, files),
    isJson: contentType?.includes("json") ?? isFileReference(body),
  };
  return mapStrings(written, (text) =>
    text
      // Mihenk already encodes each value for its context (URL, header or body).
      .replace(/\|\s*urlencode\b/g, "")
      .replace(ENV, (_, dotted?: string, quoted?: string, filter?: string) => {
        if (filter)
          notes.push(
            createDifferenceNote(config, `\${${dotted ?? quoted}} is used as it is, with no filter or default`),
          );
        return `\${${dotted ?? quoted}}`;
      }),
  );
}

function readProviderId(item: Source): { source: Source; id: string } {
  // An id may also be the only key, with the rest below it.
  const [firstKey = ""] = Object.keys(getSourceFields(item));
  const isKeyed = isRecord(item.data) && !item.data.id && !item.data.config;
  const source = isKeyed ? getChildSource(item, firstKey) : item;
  return { source, id: String(getSourceFields(source).id ?? (isKeyed ? firstKey : item.data)) };
}

const isEndpointId = (id: string): boolean => HTTP_ID.test(id) || WEBHOOK_ID.test(id);

function parseProvider(item: Source, allVars: Vars[], files: ImportFiles, notes: ImportNote[]): Provider {
  const { source, id } = readProviderId(item);
  const { label } = getSourceFields(source);
  if (!isEndpointId(id)) throw new UnsupportedError(`"${/^[\w-]*/.exec(id)}" is not the HTTP provider`);
  const written = getChildSource(source, "config");
  const config = WEBHOOK_ID.test(id) ? toHttpConfig(id, written, allVars) : written;
  const request = parseRequest(id, config, files, notes);
  const transform = getChildSource(
    config,
    getSourceFields(config).responseParser ? "responseParser" : "transformResponse",
  );
  notes.push(
    ...listUnsupportedKeys(source, ["id", "label", "config"], "a provider"),
    ...listUnsupportedKeys(config, SUPPORTED_KEYS, "a provider"),
  );
  return {
    source,
    label: typeof label === "string" ? label : undefined,
    names: [label, id].filter((name) => typeof name === "string"),
    request,
    uses: [...new Set(listStrings(request).flatMap(listTemplateVariables))],
    reply: inferReplyMapping(transform, notes),
  };
}

/** `hasEndpoint` is whether any provider is a URL, even one that cannot be converted. */
export function readProviders(
  list: Source,
  allVars: Vars[],
  files: ImportFiles,
  notes: ImportNote[],
): { providers: Provider[]; hasEndpoint: boolean } {
  const items = getItemSources(list).flatMap((item) =>
    isFileReference(item.data) ? expandFileReferences(item, "a provider", files, notes) : item,
  );
  return {
    providers: items.flatMap(
      (item) => tryConvert(item, notes, "a provider", () => parseProvider(item, allVars, files, notes)) ?? [],
    ),
    hasEndpoint: items.some((item) => isEndpointId(readProviderId(item).id)),
  };
}

function renderBody({ body, isJson }: Request, vars: Vars, options: RenderOptions): Json | undefined {
  if (typeof body !== "string")
    // promptfoo sends a value that is itself a JSON object or list as that JSON.
    return mapStrings(body, (template) => {
      const text = renderTemplate(template, vars, options);
      return (/^\s*[{[]/.test(text) ? parseJson(text) : undefined) ?? text;
    });
  if (!isJson) return renderTemplate(body, vars, options);
  // Mihenk substitutes into the parsed body, so unquoted placeholders and secrets are quoted first.
  const renderJson = (values: Vars): Json | undefined =>
    parseJson(
      renderTemplate(body, values, options).replace(/"(?:\\.|[^"\\])*"|(\{\{\w+\}\}|\$\{\w+\})/gs, (part, unquoted) =>
        unquoted ? `"${part}"` : part,
      ),
    );
  const parsed = renderJson(vars) ?? renderJson(escapeJsonStrings(vars));
  if (parsed === undefined) throw new UnsupportedError("its body is a template that is not JSON");
  return parsed;
}

/** `vars` holds Mihenk's placeholder for the variable that carries the question. */
export function convertProviderToTarget(
  { request, reply, source }: Provider,
  vars: Vars,
  credentials: CredentialExtractor,
  notes: ImportNote[],
): RawTarget {
  const onSkippedFilter = (name: string): void =>
    void notes.push(createDifferenceNote(source, `the request's filter "${name}" is not applied to the question`));
  const options = { request: { onSkippedFilter } };
  const { url, method, headers } = mapStrings({ ...request, body: null }, (text) =>
    renderTemplate(text, vars, options),
  );
  const body = renderBody(request, vars, options);
  const [, scheme = "", login, address = ""] = /^(https?:\/\/)?(?:([^/?]*)@)?(.*)$/is.exec(url) ?? [];
  const allHeaders = { ...(login && { Authorization: `Basic ${login}` }), ...headers };
  const safeHeaders = Object.entries(allHeaders).map(([name, value]) => [
    name,
    credentials.replaceInHeader(name, value),
  ]);
  const target = {
    url: credentials.replaceInUrl(scheme + address),
    ...(method !== "POST" && { method }),
    ...(safeHeaders.length > 0 && { headers: Object.fromEntries(safeHeaders) }),
    ...(body !== undefined && {
      body: typeof body === "string" ? credentials.replaceInQuery(body) : credentials.replaceInBody(body),
    }),
    reply,
  };
  if (typeof body === "string" && /^\s*[{[<](?!\{)/.test(body))
    throw new UnsupportedError("its body is JSON or XML in a text, with no Content-Type of JSON");
  const [issue] = targetSchema.safeParse(target).error?.issues ?? [];
  if (issue) throw new UnsupportedError(`its ${issue.path.join(".")} ${issue.message}`);
  return target;
}
