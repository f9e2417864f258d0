import { expect, test } from "vitest";
import { startServer } from "../../../test/support/server.ts";
import { createSystemRuntime } from "../../core/runtime.ts";
import { createSecrets } from "../../core/secrets/secrets.ts";
import { loadSource, memoizeSources } from "./load-source.ts";

const KEY = "bot-key-canary-5d1e77";
const runtime = { ...createSystemRuntime(createSecrets({ key: "${KEY}" }, { KEY })), sleep: async () => {} };
const createPage = (body, type = "text/html") => new Response(body, { headers: { "content-type": type } });

test("retries once, and then fetches no more for any fragment of the URL", async () => {
  const site = await startServer(() =>
    site.requests.length === 1 ? new Response("", { status: 503 }) : createPage("$5"),
  );
  const load = memoizeSources((url) => loadSource(runtime, url));
  const pages = await Promise.all(["#a", "#b", ""].map((fragment) => load(`${site.url}/faq${fragment}`)));
  expect(pages.map(({ text }) => text)).toEqual(["$5", "$5", "$5"]);
  expect(site.requests).toHaveLength(2);
});

test("a token in the markup does not change the hash, and a secret in the text is redacted", async () => {
  const site = await startServer(() => createPage(`<script nonce="${site.requests.length}"></script><p>$5 ${KEY}`));
  const [first, second] = [await loadSource(runtime, site.url), await loadSource(runtime, site.url)];
  expect(first.hash).toBe(second.hash);
  expect(JSON.stringify(first)).not.toContain(KEY);
});

test.each([
  ["", "text/html", "is empty"],
  [
    '<div id="app"></div><p>Please enable JavaScript.</p><script src="app-4.js"></script>',
    "text/html",
    "Scripts are not run",
  ],
  ["<h1>We will be back in a moment</h1><footer>© 2027 Clinic</footer>", "text/html", "has no value"],
  ["[]", "application/json", "is empty"],
  ['{"price": 5', "application/json", "is not valid JSON"],
  [JSON.stringify({ price: 5, text: "word ".repeat(200_000) }), "application/json", "once parsed"],
])("page %# is an error", async (body, type, message) => {
  const site = await startServer(() => createPage(body, type));
  expect(await loadSource(runtime, site.url)).toEqual({ url: site.url, error: expect.stringContaining(message) });
});

test.each(["Beyazlatma 749 TL.", "Цена 900 руб.", "السعر ٥٠ ريال", "Open from 9 am", "Rooms: 12"])(
  "%j is no placeholder",
  async (text) => {
    const site = await startServer(() => createPage(text, "text/plain"));
    expect(await loadSource(runtime, site.url)).toMatchObject({ text });
  },
);
