import { isRecord, parseJson } from "../../core/json.ts";
import type { Runtime } from "../../core/runtime.ts";

const HTTP_MISDIRECTED_REQUEST = 421;
/** The SDKs report their runtime in these headers, which would differ between the command line and the Worker. */
const SDK_TELEMETRY_HEADER = /^x-(?:stainless-|goog-api-client)/;

function buildHeaders(sdkHeaders: RequestInit["headers"]): Headers {
  const headers = new Headers([...new Headers(sdkHeaders)].filter(([name]) => !SDK_TELEMETRY_HEADER.test(name)));
  headers.set("user-agent", "mihenk");
  return headers;
}

const createErrorResponse = (message: string, status = HTTP_MISDIRECTED_REQUEST, fields: object = {}): Response =>
  Response.json({ error: { ...fields, message } }, { status });

/** Gateways report their upstream's failure inside an HTTP 200, mostly with its status as the code. */
async function unwrapEmbeddedError(response: Response): Promise<Response> {
  const text = await response.text();
  if (text.trimStart().startsWith("<"))
    return createErrorResponse("(a web page, not a completion: set baseUrl to the API's address)");
  const body = parseJson(text);
  // A response with `usage` was billed, so it must be parsed as a completion.
  if (!isRecord(body) || !body.error || body.usage) {
    // The OpenAI SDK parses JSON only under this content type, which some servers do not send.
    return new Response(text, { headers: { "content-type": "application/json" } });
  }
  const error = isRecord(body.error) ? body.error : {};
  const { code, message = body.error } = error;
  const status = /^[45]\d\d$/.test(String(code)) ? Number(code) : undefined;
  const detail = typeof message === "string" ? message : JSON.stringify(message);
  return createErrorResponse(`(inside a 200) ${detail}`, status, error);
}

/** Converts redirects, web pages and errors inside HTTP 200 to error responses that both SDKs parse. */
export const createModelFetch =
  (runtime: Runtime): typeof fetch =>
  async (input, init) => {
    // A followed redirect would carry the key to another host.
    const response = await runtime.fetch(input, { ...init, headers: buildHeaders(init?.headers), redirect: "manual" });
    if (response.status < 300) return unwrapEmbeddedError(response);
    if (response.status >= 400) return response;
    await response.body?.cancel();
    return createErrorResponse(
      `(a ${response.status} redirect, which is not followed: set baseUrl to the final address)`,
    );
  };
