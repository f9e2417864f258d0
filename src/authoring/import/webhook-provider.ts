// promptfoo's `n8n:URL` and `webhook:URL` providers, rewritten as the HTTP provider that sends the same request.

import type { Source } from "../../core/config/source.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { getSourceFields } from "./notes.ts";
import type { Vars } from "./template.ts";

export const WEBHOOK_ID = /^(n8n|webhook)(?::(.*))?$/s;

/** Where promptfoo looks for the answer, in its order. */
const N8N_PATHS = `json.output json.response json[0].output json[0].response json[0].text json[0].message
  json[0].json.output json.json.output json.message.content json.text json.content`.split(/\s+/);

export function toHttpConfig(id: string, config: Source, allVars: Vars[]): Source {
  const [, type, idUrl = ""] = WEBHOOK_ID.exec(id) ?? [];
  const fields = getSourceFields(config);
  const contentType = { "Content-Type": "application/json" };
  if (type === "webhook") {
    const body = { prompt: "{{prompt}}", ...(Object.keys(fields).length > 0 && { config: fields }) };
    return {
      ...config,
      data: { url: idUrl, method: "POST", headers: contentType, body, transformResponse: "json.output" },
    };
  }
  const {
    sessionField = "sessionId",
    sessionHeader,
    headers,
    body: written = { prompt: "{{prompt}}" },
    ...rest
  } = fields;
  const hasSession = allVars.some(({ sessionId }) => sessionId);
  const addSession = (key: Json | undefined): object => (hasSession && key ? { [String(key)]: "{{sessionId}}" } : {});
  const body = isRecord(written) ? { ...addSession(sessionField), ...written } : written;
  const method = String(fields.method ?? "POST").toUpperCase();
  const ownHeaders = isRecord(headers) ? headers : {};
  const hasContentType = Object.keys(ownHeaders).some((name) => /^content-type$/i.test(name));
  const data = {
    url: idUrl,
    transformResponse: N8N_PATHS.join(" ?? "),
    ...rest,
    method,
    headers: { ...(!hasContentType && contentType), ...ownHeaders, ...addSession(sessionHeader) },
    ...(method === "GET" ? { queryParams: isRecord(body) ? body : { body } } : { body }),
  };
  return { ...config, data };
}
