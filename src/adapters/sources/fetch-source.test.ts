import { gzipSync } from "node:zlib";
import { afterEach, expect, test, vi } from "vitest";
import { startServer } from "../../../test/support/server.ts";
import { createSystemRuntime } from "../../core/runtime.ts";
import { createSecrets } from "../../core/secrets/secrets.ts";
import { fetchSource, SOURCE_LIMITS } from "./fetch-source.ts";

const runtime = createSystemRuntime(createSecrets({}, {}));
const createResponse = (body, type, headers = {}) =>
  new Response(body, { headers: { "content-type": type, ...headers } });
const createRedirect = (location, headers = {}) =>
  new Response(null, { status: 302, headers: { location, ...headers } });

afterEach(() => vi.useRealTimers());

test.each([
  ["text/html; charset=utf-8", "/faq", "<p>Hi</p>", "html"],
  ["text/html", "/faq.md", "<p>Hi</p>", "html"],
  ["application/ld+json", "/faq", "{}", "json"],
  ["text/csv", "/export?format=csv", "a,b", "csv"],
  ["text/plain", "/prices.tsv?raw=1", "a\tb", "csv"],
  ["text/plain", "/FAQ.md", "# Hi", "markdown"],
  ["application/octet-stream", "/faq", "<!DOCTYPE html><p>Hi", "html"],
  ["text/plain", "/faq", '[{"a": 1}]', "json"],
  ["text/plain", "/faq", "[Prices] 5 TL", "text"],
])("%s at %s with %s is %s", async (type, path, text, format) => {
  const server = await startServer(() => createResponse(text, type));
  expect(await fetchSource(runtime, server.url + path)).toEqual({ text, format });
});

test.each([
  ["the header", "text/html; charset=windows-1254", ""],
  ["a meta tag", "text/html", '<meta charset="windows-1254">'],
  ["an http-equiv tag", "text/html", '<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-9">'],
  ["the header, not the meta tag", "text/html; charset=windows-1254", '<meta charset="utf-8">'],
])("takes the charset from %s", async (_, type, head) => {
  const server = await startServer(() => createResponse(Buffer.from(`${head}Di\xfe`, "latin1"), type));
  expect((await fetchSource(runtime, server.url)).text).toBe(`${head}Diş`);
});

test("follows redirects with no cookie or credential, and asks caches to revalidate", async () => {
  const server = await startServer(({ path }) =>
    path === "/old" ? createRedirect("/new", { "set-cookie": "id=1" }) : createResponse("5 TL", "text/plain"),
  );
  expect((await fetchSource(runtime, `${server.url}/old`)).text).toBe("5 TL");
  const { headers } = server.requests[1];
  expect([headers.get("cookie"), headers.get("authorization")]).toEqual([null, null]);
  expect([headers.get("user-agent"), headers.get("cache-control")]).toEqual(["mihenk", "no-cache"]);
});

test.each([
  ["HTTP 404", () => new Response("", { status: 404 }), /HTTP 404\. If it has moved/, false],
  ["HTTP 403", () => new Response("", { status: 403 }), /no credentials/, false],
  ["HTTP 503", () => new Response("", { status: 503 }), /HTTP 503/, true],
  ["a redirect loop", () => createRedirect("/"), /more than 5 times/, false],
  ["a redirect to another scheme", () => createRedirect("data:text/plain,5"), /not http\(s\)/, false],
  ["a PDF", () => createResponse("%PDF-1.7", "application/pdf"), /is not text/, false],
  [
    "a body that is too large once decompressed",
    () => createResponse(gzipSync("a".repeat(SOURCE_LIMITS.bytes + 1)), "text/plain", { "content-encoding": "gzip" }),
    /is over 5 MB/,
    false,
  ],
])("%s is a source error", async (_, handler, message, retryable) => {
  const server = await startServer(handler);
  const expected = { kind: "source", message: expect.stringMatching(message), retryable };
  await expect(fetchSource(runtime, server.url)).rejects.toMatchObject(expected);
});

test("a URL with a password is neither fetched nor quoted", async () => {
  const server = await startServer(() => ({}));
  await expect(fetchSource(runtime, server.url.replace("//", "//user:hunter2@"))).rejects.toThrow(/^(?!.*hunter2)/);
  expect(server.requests).toEqual([]);
});

test("the timeout covers the body", async () => {
  vi.useFakeTimers();
  const fetch = async (_, { signal }) =>
    new Response(new ReadableStream({ start: (stream) => signal.addEventListener("abort", () => stream.error()) }));
  const result = fetchSource({ ...runtime, fetch }, "https://shop.example/").catch((error) => error);
  await vi.advanceTimersByTimeAsync(SOURCE_LIMITS.timeoutMs);
  expect(await result).toMatchObject({
    kind: "source",
    message: expect.stringMatching(/within 15 s/),
    retryable: true,
  });
});
