import { TOKEN } from "./project.ts";

/** `api(path)` is a GET and `api(path, body)` a POST, with the token; both throw on an error status. */
export function createClient(send) {
  const sendRequest = (path, body, { method, headers } = {}) =>
    send(path, {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      redirect: "manual",
    });
  async function callApi(path, body, options) {
    const response = await sendRequest(path, body, options);
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }
  return { request: sendRequest, api: callApi };
}
