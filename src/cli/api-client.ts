import { getErrorMessage, UsageError } from "../core/errors.ts";
import { isRecord, parseJson } from "../core/json.ts";
import type { Variables } from "./project/env.ts";

export interface ApiClient {
  get<Body>(path: string): Promise<Body>;
  post<Body>(path: string, body?: unknown): Promise<Body>;
  /** Fetches all pages of a list endpoint. */
  list<Item>(path: string): Promise<Item[]>;
}

/** Calls a running Mihenk's HTTP API with MIHENK_TOKEN. */
export function createApiClient(baseUrl: string, { MIHENK_TOKEN: token }: Variables): ApiClient {
  if (!/^https?:\/\//.test(baseUrl) || !URL.canParse(baseUrl))
    throw new UsageError(`"${baseUrl}" is not a URL. Start it with https://.`);
  if (!token) throw new UsageError("Set MIHENK_TOKEN to the Worker's token, in the environment or in .dev.vars.");
  async function sendRequest<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const headers = { authorization: `Bearer ${token?.trim()}`, "content-type": "application/json" };
    const response = await fetch(new URL(path, baseUrl), {
      method,
      headers,
      body: JSON.stringify(body),
      redirect: "manual",
    }).catch((error) => {
      throw new Error(`${baseUrl} could not be reached (${getErrorMessage(error)}).`);
    });
    const responseBody = parseJson(await response.text());
    if (response.ok && responseBody !== undefined) return responseBody as Body;
    const message = `${baseUrl} answered HTTP ${response.status}: ${isRecord(responseBody) ? responseBody.error : "is this Mihenk's address?"}`;
    throw response.status < 500 ? new UsageError(message) : new Error(message);
  }
  async function listAllPages<Item>(path: string): Promise<Item[]> {
    const url = new URL(path, baseUrl);
    const items: Item[] = [];
    for (;;) {
      const page = await sendRequest<{ items: Item[]; next: string | null }>("GET", url.href);
      if (!Array.isArray(page.items))
        throw new UsageError(`${baseUrl} does not answer as Mihenk does: is this its address?`);
      items.push(...page.items);
      if (page.next === null) return items;
      url.searchParams.set("cursor", page.next);
    }
  }
  return {
    get: (path) => sendRequest("GET", path),
    post: (path, body) => sendRequest("POST", path, body),
    list: listAllPages,
  };
}
