import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createTestHarness } from "wrangler";
import { startServer } from "../../../test/support/server.ts";
import { createPlainTarget, runTestConversation } from "../../../test/support/target.ts";
import { createBoundedParser } from "./bounded-json.ts";

const ANSWER = "Şişli'de ağrısız İşlem";
const json = JSON.stringify({ answer: ANSWER });
const TURKISH_TO_LATIN1 = { Ş: "Þ", ş: "þ", ğ: "ð", ı: "ý", İ: "Ý" };
const turkishBytes = Buffer.from(
  json.replace(/./g, (char) => TURKISH_TO_LATIN1[char] ?? char),
  "latin1",
);
const ENCODINGS = [
  ["application/json; charset=windows-1254", turkishBytes],
  ['text/html;Charset="ISO-8859-9"', turkishBytes],
  ["application/json; charset=utf-16", Buffer.from(json, "utf16le")],
  ["application/json; charset=utf-16", Buffer.from(`\ufeff${json}`, "utf16le").swap16()],
  ["application/json", Buffer.from(`\ufeff${json}`, "utf16le")],
  ["application/json; charset=iso-8859-1", Buffer.from(`\ufeff${json}`)],
  ["application/json; charset=utf8mb4", Buffer.from(json)],
];

const buildBody = (sources) => `{"answer":"a","sources":${sources}}`;
const OVERSIZED = {
  depth: [() => buildBody(`${"[".repeat(7e6)}${"]".repeat(7e6)}`), "nested more than 100 levels"],
  branches: [() => buildBody(`[${`${"[".repeat(90)}${"]".repeat(90)},`.repeat(77_000)}0]`), "500,000 JSON values"],
  objects: [() => buildBody(`[${"{},".repeat(4.6e6)}0]`), "500,000 JSON values"],
  events: [() => "data:a\n\n".repeat(1.7e6), "100,000 events"],
  text: [() => JSON.stringify({ answer: "<b>ş".repeat(2.8e6) }), "over 1 MB"],
  markup: [() => "<p>a%20b\n".repeat(1.5e6), "not JSON: <p>a%20b <p>a%20b"],
  input: [() => buildBody(JSON.stringify([{ name: "a", args: "[".repeat(500_000) }])), "nested more than 100 levels"],
};
const reply = { text: "$.answer", tools: "$.sources[*]", optional: "tools" };

test.each(ENCODINGS)("decodes %s wherever the chunks end (%#)", async (contentType, bytes) => {
  for (const size of [1, 2, 3, 7, bytes.length]) {
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    );
    const fetch = async () => new Response(ReadableStream.from(chunks), { headers: { "content-type": contentType } });
    expect(
      (await runTestConversation(createPlainTarget({ url: "http://127.0.0.1" }), ["?"], { runtime: { fetch } })).text,
    ).toBe(ANSWER);
  }
});

describe("limits", () => {
  test.each(Object.keys(OVERSIZED))("refuses a response with excessive %s", async (name) => {
    const [createBody, message] = OVERSIZED[name];
    const server = await startServer(() => new Response(createBody()));
    await expect(runTestConversation(createPlainTarget(server, { reply }))).rejects.toMatchObject({
      kind: "target",
      message: expect.stringContaining(message),
    });
  });

  test("the depth limit is exact, whatever the strings hold", () => {
    const text = fc.string({ unit: fc.constantFrom(...'[]{}",\\a') });
    fc.assert(
      fc.property(text, text, fc.integer({ min: 98, max: 103 }), (key, leaf, depth) => {
        let value = leaf;
        for (let level = 0; level < depth; level += 1) value = level % 2 ? [leaf, value] : { [key]: value };
        const parse = () => createBoundedParser().parse(JSON.stringify(value));
        if (depth > 100) expect(parse).toThrow("nested more than 100 levels");
        else expect(parse()).toEqual(value);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

/** Starts a Worker that asks a target one question. It responds with the reply's text, or the error. */
async function startWorker() {
  vi.stubEnv("WRANGLER_SEND_METRICS", "false");
  vi.stubEnv("CLOUDFLARE_CF_FETCH_ENABLED", "false");
  const root = mkdtempSync(join(tmpdir(), "mihenk-"));
  writeFileSync(
    join(root, "worker.js"),
    `import { runTestConversation } from ${JSON.stringify(resolve("test/support/target.ts"))};
    export default {
      async fetch(request) {
        const { target, question } = await request.json();
        return new Response(await runTestConversation(target, [question]).then(({ text }) => text, String));
      },
    };`,
  );
  const config = { name: "client", main: "worker.js", compatibility_date: "2026-12-01" };
  const harness = createTestHarness({ root, workers: [{ config }] });
  onTestFinished(async () => {
    await harness.close();
    rmSync(root, { recursive: true });
  });
  const { url } = await harness.listen();
  return async (target, question) =>
    (await fetch(url, { method: "POST", body: JSON.stringify({ target, question }) })).text();
}

test("in workerd: decodes each encoding, refuses oversized responses and sends Basic credentials", async () => {
  const server = await startServer(({ body, headers }) => {
    if (body.chatInput) return { output: String(headers.get("authorization") === `Basic ${btoa("user:canary-7f3")}`) };
    if (body.message in OVERSIZED) return new Response(OVERSIZED[body.message][0]());
    const [contentType, bytes] = ENCODINGS[body.message];
    return new Response(bytes, { headers: { "content-type": contentType } });
  });
  const askFromWorker = await startWorker();
  const target = createPlainTarget(server, { reply });
  for (const index of Object.keys(ENCODINGS)) expect(await askFromWorker(target, index)).toBe(ANSWER);
  for (const name of ["depth", "objects"]) expect(await askFromWorker(target, name)).toContain(OVERSIZED[name][1]);
  expect(await askFromWorker({ type: "n8n", url: server.url, apiKey: "user:canary-7f3" }, "Hi")).toBe("true");
}, 240_000);
