import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startServer } from "../../../test/support/server.ts";
import {
  createNdjsonResponse,
  createSseResponse,
  createStreamResponse,
  runTestConversation,
} from "../../../test/support/target.ts";

const buildTarget = (url, reply) => ({ url, body: { q: "{{message}}" }, reply: { text: "$[*].t", ...reply } });

/** Asks through a `fetch` stub whose body yields exactly `chunks`. */
function receiveChunks(chunks, reply, now = Date.now) {
  const fetchStub = async () => new Response(ReadableStream.from(chunks));
  return runTestConversation(buildTarget("http://127.0.0.1/", reply), ["?"], { runtime: { fetch: fetchStub, now } });
}

async function askServer(response, reply) {
  return runTestConversation(buildTarget((await startServer(() => response)).url, reply));
}

const FRAMINGS = {
  sse: (events, eol) =>
    events.map((event) => `: ping${eol}id: 1${eol}data: ${JSON.stringify(event)}${eol}${eol}`).join(""),
  "sse over several lines": (events, eol) =>
    events.map((event) => `${JSON.stringify(event, null, 1).replace(/(^|\n)/g, `${eol}data:`)}${eol}${eol}`).join(""),
  ndjson: (events, eol) => events.map((event) => JSON.stringify(event)).join(eol === "\r" ? "\n\n" : eol),
  json: (events, eol) => `\ufeff ${JSON.stringify(events.slice(0, -1), null, 1).replaceAll("\n", eol)}`,
};

test.each(Object.keys(FRAMINGS))("%s gives the same answer wherever the chunks end", async (framing) => {
  const tokens = fc.array(fc.string({ unit: fc.constantFrom(...'Göü🙂 \n\r"\\:{\u2028') }), { minLength: 1 });
  const eols = fc.constantFrom("\n", "\r\n", "\r");
  await fc.assert(
    fc.asyncProperty(
      tokens,
      eols,
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }),
      async (texts, eol, sizes) => {
        const events = [...texts.map((t) => ({ t })), { type: "done" }, { t: "after the end" }];
        const bytes = Buffer.from(FRAMINGS[framing](events, eol));
        const chunks = [];
        for (let time = 0; time < bytes.length; time += chunks.at(-1).length) {
          chunks.push(bytes.subarray(time, time + sizes[chunks.length % sizes.length]));
        }
        expect((await receiveChunks(chunks, { end: "done", join: "" })).text).toBe(texts.join(""));
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test("reads SSE that a server writes one byte at a time", async () => {
  const bytes = Buffer.from(': hi\r\ndata: {"t":"Görüşürüz"}\r\n\r\ndata:{"t":" 🙂"}\r\n\r\ndata: [DONE]\r\n\r\n');
  async function* generateSingleBytes() {
    for (const byte of bytes) yield await new Promise((resolve) => setImmediate(resolve, Uint8Array.of(byte)));
  }
  expect(
    (await askServer(createStreamResponse(ReadableStream.from(generateSingleBytes())), { end: "[DONE]" })).text,
  ).toBe("Görüşürüz 🙂");
});

test("keeps bare tokens as they were sent", async () => {
  const tokens = ["Price", " ", "1.50", " TL ", "[1]", "null", "[DONE]"].map((token) => `data: ${token}`);
  expect((await askServer(createSseResponse(tokens), { text: "$[*]", end: "[DONE]" })).text).toBe(
    "Price 1.50 TL [1]null",
  );
  expect((await askServer(createStreamResponse("14 days.", "text/plain"), { format: "text", text: "$" })).text).toBe(
    "14 days.",
  );
});

test.each([
  [["week", "end", "s"].map((data) => ({ event: "token", data })).concat({ event: "end" }), "$[*].data"],
  [["week", "end", "s", "end"].map((token) => `data: ${token}`), "$[*]"],
  [[{ t: "week" }, { t: "end" }, { t: "s" }, "event: status\ndata: end"], "$[*].t"],
])("a token that is spelt like the end marker is part of the answer (%#)", async (events, text) => {
  expect((await askServer(createSseResponse(events), { text, end: "end" })).text).toBe("weekends");
});

test("reads named events, and an end event with no data", async () => {
  const events = ['event: data\ndata: "14 "', 'event: data\ndata: "days."', "event: end"];
  expect((await askServer(createSseResponse(events), { text: "$[?@.event=='data'].data", end: "end" })).text).toBe(
    "14 days.",
  );
});

test.each([
  [createSseResponse([{ t: "a" }]), { end: "[DONE]" }, "after 1 event, before its end marker [DONE]"],
  [
    createNdjsonResponse([
      { t: "a", done: false },
      { t: "b", done: false },
    ]),
    { end: "$[*].done" },
    "before its end marker",
  ],
  [createSseResponse([{ t: "a" }, { error: { message: "overloaded" } }]), {}, "overloaded"],
  [createSseResponse([{ t: "a" }, "event: error\ndata: boom"]), {}, "boom"],
  [createSseResponse([{ t: "a" }, { failed: "late" }]), { error: "$[*].failed" }, "late"],
  [createSseResponse([{ t: "a" }, 'data: {"t":"cut of']), {}, "not JSON"],
  [createNdjsonResponse([{ t: "a" }, { t: "b" }, "<html>504</html>"]), {}, "not JSON: <html>504"],
  [createSseResponse([{ t: "a" }]), { evidence: "$[?@.type=='sources'].items" }, "reply.evidence"],
  [createSseResponse([{ t: "a" }]), { evidence: "$[?@.type=='sources'].items[*]" }, "reply.evidence"],
])("a stream that failed is an error (%#)", async (response, reply, message) => {
  await expect(askServer(response, reply)).rejects.toMatchObject({
    kind: "target",
    message: expect.stringContaining(message),
  });
});

test("a stream with no tool event, no sources or a tool's own error is fine", async () => {
  const events = [{ t: "a" }, { type: "sources", items: [] }, { type: "result", error: "retrying" }];
  const reply = { evidence: "$[?@.type=='sources'].items[*]", tools: "$[?@.type=='tool'].name" };
  expect(await askServer(createSseResponse(events), reply)).toMatchObject({ text: "a", evidence: [], tools: [] });
});

test("stops at the end marker where the bot leaves the stream open", async () => {
  const body = new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.from('data: {"t":"a"}\n\ndata: [DONE]\n\n')),
  });
  expect((await askServer(createStreamResponse(body), { end: "[DONE]" })).text).toBe("a");
});

test("times the first token of the answer, not the first event", async () => {
  let now = 0;
  const script = [
    [10, { t: "" }],
    [300, { t: "a" }],
    [450, { t: "b" }],
  ];
  const enqueueNextEvent = (stream) => {
    const [time, event] = script.shift() ?? [500];
    now = time;
    return event ? stream.enqueue(Buffer.from(`data: ${JSON.stringify(event)}\n\n`)) : stream.close();
  };
  const fetchStub = async () => new Response(new ReadableStream({ pull: enqueueNextEvent }, { highWaterMark: 0 }));
  const reply = await runTestConversation(buildTarget("http://127.0.0.1/"), ["?"], {
    runtime: { fetch: fetchStub, now: () => now },
  });
  expect(reply).toMatchObject({ firstTokenMs: 300, latencyMs: 500 });
});

test("takes a short answer from a stream far larger than what is stored", async () => {
  const thinking = Array.from({ length: 15_000 }, () => ({ reasoning: "hm", padding: "x".repeat(250) }));
  expect((await askServer(createSseResponse([...thinking, { t: "Yes." }]))).text).toBe("Yes.");
});
