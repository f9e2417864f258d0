import { describe, expect, test } from "vitest";
import { createBotTarget, startBot, startServer } from "../../../test/support/server.ts";
import { createPlainTarget, createSseResponse, runTestConversation } from "../../../test/support/target.ts";

describe("a broken bot is an error that names the cause", () => {
  const createStalledResponse = () =>
    new Response(new ReadableStream({ start: (body) => body.enqueue(Buffer.from('{"answer":')) }));
  const deep = `{"answer":"a","sources":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  test.each([
    [() => new Response("<html>Bad gateway</html>", { status: 502 }), "HTTP 502: <html>Bad gateway"],
    [() => new Response("<html>Welcome</html>"), "not JSON: <html>Welcome"],
    [() => new Response(""), "not JSON: (an empty body)"],
    [() => Response.json({}), "nothing at $.answer (reply.text)"],
    [() => Response.json({ answer: "OK" }), "nothing at $.sources[*] (reply.evidence)"],
    [() => ({ answer: { text: "a" } }), "but an object"],
    [() => ({ answer: false }), "but false"],
    [() => ({ answer: "Try later", status: "error" }), "error inside HTTP 200"],
    [() => ({ answer: "Sorry", error: { message: "quota" } }), 'error inside HTTP 200: {"message":"quota"}'],
    [() => new Response("", { status: 522 }), "service binding"],
    [() => new Response("error code: 1042", { status: 404 }), "global_fetch_strictly_public"],
    [createStalledResponse, "no whole reply within"],
    [() => ({ answer: "a", sources: ["ş".repeat(500_000)] }), "over 1 MB"],
    [() => new Response(" ".repeat(16_000_001)), "over 16 MB"],
    [() => new Response(deep), "nested more than 100 levels"],
  ])("%#", async (answer, message) => {
    const target = createBotTarget(
      await startBot(answer),
      answer === createStalledResponse ? { timeout: "200ms" } : {},
    );
    await expect(runTestConversation(target)).rejects.toMatchObject({
      kind: "target",
      message: expect.stringContaining(message),
    });
  });

  test("and a secret that cannot be sent is not taken for one", async () => {
    const target = createBotTarget(await startBot(() => "OK"), { headers: { "X-Key": "${KEY}" } });
    await expect(runTestConversation(target, ["Hi"], { env: { KEY: "“canary-7f3”" } })).rejects.toMatchObject({
      kind: "config",
      message: expect.stringContaining("the header X-Key"),
    });
  });

  test("and reports Retry-After", async () => {
    const bot = await startBot(() => new Response("", { status: 429, headers: { "retry-after": "3" } }));
    await expect(runTestConversation(createBotTarget(bot))).rejects.toMatchObject({
      retryable: true,
      retryAfterMs: 3000,
    });
  });
});

describe("mapping", () => {
  const mapBody = async (body, reply, more) => {
    const server = await startServer(() => (body instanceof Response ? body : { answer: "OK", ...body }));
    return runTestConversation(createPlainTarget(server, { reply: { text: "$.answer", ...reply }, ...more }));
  };

  test("tells an empty list from a path that is wrong", async () => {
    const evidence = "$.docs[*].text";
    expect((await mapBody({ docs: [] }, { evidence })).evidence).toEqual([]);
    expect((await mapBody({ docs: [{ kind: "a" }] }, { evidence: "$.docs[?@.kind=='b'].text" })).evidence).toEqual([]);
    expect((await mapBody({}, { evidence, optional: ["evidence"] })).evidence).toEqual([]);
    await expect(mapBody({ docs: [{ body: "x" }] }, { evidence })).rejects.toThrow("nothing at");
    await expect(mapBody({ docs: [{ kind: "b" }] }, { evidence: "$.docs[?@.kind=='b'].text" })).rejects.toThrow(
      "nothing at",
    );
  });

  test.each([
    [{ human: true }, "$.human", true],
    [{ human: "false" }, "$.human", false],
    [{ human: { needed: false, reason: null } }, "$.human", false],
    [{ human: { reason: "bleeding" } }, "$.human", true],
    [{ human: null }, "$.human", false],
    [{ state: "answered" }, { path: "$.state", equals: "escalated" }, false],
    [{ state: "escalated" }, { path: "$.state", equals: "escalated" }, true],
    [{ calls: [{ name: "transfer" }] }, { tools: "transfer" }, true],
    [{ answer: "DANIŞMANA aktarıyorum" }, { path: "$.human", phrases: "danışman" }, true],
    [{ answer: "Danışman 9'da gelir", human: false }, { path: "$.human", phrases: "danışman" }, false],
  ])("reads hand-off in %j by %j", async (body, handoff, expected) => {
    expect((await mapBody({ calls: [], ...body }, { tools: "$.calls[*]", handoff })).handoff).toBe(expected);
  });

  test("prices the target's usage, and warns where there is none", async () => {
    const reply = { inputTokens: "$.in", cachedTokens: "$.cached", outputTokens: "$.out" };
    const price = { price: { input: 1, cachedInput: 0.5, output: 10 } };
    expect((await mapBody({ in: 1000, cached: 800, out: "40" }, reply, price)).usage.costUsd).toBeCloseTo(0.001, 9);
    expect((await mapBody({}, reply, price)).warnings[0]).toContain("no usage");
  });

  test("replaces a lone surrogate, but joins a pair that a stream splits", async () => {
    const [high, low] = "😀".split("");
    expect(
      await mapBody({ answer: `Hi ${high}`, sources: [{ text: low }] }, { evidence: "$.sources[*]" }),
    ).toMatchObject({
      text: "Hi \ufffd",
      evidence: [{ text: "\ufffd" }],
    });
    expect((await mapBody(createSseResponse([{ t: high }, { t: low }]), { text: "$[*].t" })).text).toBe("😀");
  });

  test("warns of a cache hit", async () => {
    const cached = Response.json({ answer: "OK" }, { headers: { "cf-cache-status": "HIT" } });
    expect((await mapBody(cached)).warnings[0]).toContain("cache");
  });

  test("hides a secret that a stream splits, in text, evidence and errors", async () => {
    const pieces = ["key can", "ary", "-7f3 ok"].map((t) => ({ t }));
    const keys = { headers: { "X-Bot": "canary-7f3" } };
    const reply = await mapBody(createSseResponse(pieces), { text: "$[*].t", evidence: "$[*].t" }, keys);
    expect(reply).toMatchObject({ text: "key [secret X-Bot] ok", evidence: ["key [secret X-Bot]", "", " ok"] });
    const error = await mapBody(createSseResponse(pieces), { text: "$[*].delta" }, keys).catch(String);
    expect(error).toContain('[{"t":"key [secret X-Bot]"},{"t":""},{"t":" ok"}]');
  });
});
