import { getErrorMessage, isTransient, TrialError } from "../../core/errors.ts";
import { type Runtime, USER_AGENT } from "../../core/runtime.ts";
import { parseRetryAfterMs } from "../retry-after.ts";
import { formatBodyExcerpt } from "./excerpt.ts";
import { type Framing, type ParsedBody, readBody } from "./read-body.ts";
import type { OutgoingRequest } from "./request.ts";

/** A fully read response. Secrets that the target echoed are not yet redacted. */
export interface TargetResponse extends ParsedBody {
  status: number;
  headers: Headers;
  startedAt: number;
}

export interface SendOptions {
  fetch: Runtime["fetch"];
  framing: Framing;
  timeoutMs: number;
  /** Subject of error messages, such as "The target". */
  subject: string;
}

/**
 * Node's `fetch` and workerd's have different default headers, so these are explicit. A target's `headers` override
 * them, except that Node always sends this `sec-fetch-mode`, and workerd this `accept-encoding`.
 */
const DEFAULT_HEADERS = {
  accept: "*/*",
  "accept-encoding": "gzip",
  "accept-language": "*",
  "sec-fetch-mode": "cors",
  "user-agent": USER_AGENT,
};

function getStatusHint({ status, headers }: TargetResponse, bodyExcerpt: string): string {
  if (status === 522 || /error( code)?:? 1042/i.test(bodyExcerpt)) {
    return "If the bot is a Worker on the same zone, use a service binding or the global_fetch_strictly_public flag.";
  }
  if (status >= 300 && status < 400)
    return "Redirects are not followed, as they would carry credentials: use the final URL.";
  if (status === 404 || status === 405) return "Check the target's url and method.";
  if (status === 401 && /^basic\b/i.test(headers.get("www-authenticate") ?? ""))
    return "It asks for Basic authentication: send an Authorization header or, for n8n, set apiKey to USER:PASSWORD.";
  return status === 401 || status === 403 ? "Check the target's key or headers." : "";
}

export function requireSuccess(runtime: Runtime, response: TargetResponse, subject: string): void {
  const { status, headers } = response;
  if (status >= 200 && status < 300) return;
  const bodyExcerpt = formatBodyExcerpt(response, runtime.secrets);
  const hint = getStatusHint(response, response.unreadable ?? bodyExcerpt);
  throw new TrialError(
    "target",
    `${subject} answered HTTP ${status}: ${hint ? `${bodyExcerpt.replace(/\.$/, "")}. ${hint}` : bodyExcerpt}`,
    {
      retryable: isTransient(status),
      retryAfterMs: parseRetryAfterMs(headers, runtime.now()),
      isThrottled: status === 429,
    },
  );
}

/** Sends one request. `timeoutMs` and the size limit also cover the response body. */
export async function sendRequest(
  runtime: Runtime,
  { url, method, headers, body }: OutgoingRequest,
  { fetch, framing, timeoutMs, subject }: SendOptions,
): Promise<TargetResponse> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), timeoutMs);
  const startedAt = runtime.now();
  let response: Response | undefined;
  try {
    response = await fetch(url, {
      method,
      headers: { ...DEFAULT_HEADERS, ...headers },
      body,
      redirect: "manual",
      signal: deadline.signal,
    });
    const parsedBody = await readBody(response, response.ok ? framing : { format: "auto" }, runtime.now);
    return { ...parsedBody, status: response.status, headers: response.headers, startedAt };
  } catch (error) {
    if (error instanceof TrialError) throw error;
    const cause = deadline.signal.aborted
      ? `gave no whole reply within ${timeoutMs} ms`
      : `${response ? `broke off its HTTP ${response.status} reply` : "could not be reached"} (${getErrorMessage(error)})`;
    throw new TrialError("target", runtime.secrets.redact(`${subject} ${cause}.`), { retryable: true });
  } finally {
    clearTimeout(timer);
  }
}
