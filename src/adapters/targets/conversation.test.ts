import { describe, expect, test } from "vitest";
import { startServer } from "../../../test/support/server.ts";
import { connectTarget, createPlainTarget, runTestConversation } from "../../../test/support/target.ts";

const scripted = [
  { role: "user", content: "Rengim yeşil" },
  { role: "assistant", content: "Tamam" },
];

describe("the request", () => {
  test("carries any question unchanged, in a body, a pasted JSON text, a form and a URL", async () => {
    const question = '"Mavi" olan\nC:\\kargo nerede? ${KEY} {{session}} $& a&b=c';
    const server = await startServer(() => ({ answer: "OK" }));
    const askTarget = (more) =>
      runTestConversation(createPlainTarget(server, more), [question], { env: { KEY: "canary-7f3" } });
    await askTarget({ body: { message: "{{ message }}", wrapped: "Q: {{message}}" } });
    await askTarget({ body: '{"message": "{{message}}"}' });
    await askTarget({ headers: { "Content-Type": "application/x-www-form-urlencoded" } });
    await askTarget({ method: "get", body: undefined, url: `${server.url}/?q={{message}}` });
    const [json, pasted, form, get] = server.requests;
    expect(json.body).toEqual({ message: question, wrapped: `Q: ${question}` });
    expect(json.headers.get("x-mihenk-run")).toBe("run-1");
    expect(pasted.body).toEqual({ message: question });
    expect(new URLSearchParams(form.text).get("message")).toBe(question);
    expect(new URL(get.path, server.url).searchParams.get("q")).toBe(question);
  });

  test("spreads history into a list, in the shape and with the roles that the bot wants", async () => {
    const server = await startServer(() => ({ answer: "OK" }));
    const history = { item: { who: "{{role}}", said: "{{content}}" }, roles: { user: "human", assistant: "ai" } };
    await runTestConversation(
      createPlainTarget(server, { body: { log: ["start", "{{messages}}"] }, history }),
      ["Ne?"],
      {
        history: scripted,
      },
    );
    expect(server.requests[0].body.log).toEqual([
      "start",
      { who: "human", said: "Rengim yeşil" },
      { who: "ai", said: "Tamam" },
      { who: "human", said: "Ne?" },
    ]);
  });

  test("follows no redirect", async () => {
    const elsewhere = await startServer(() => ({ answer: "OK" }));
    const server = await startServer(() => Response.redirect(elsewhere.url, 307));
    await expect(runTestConversation(createPlainTarget(server))).rejects.toThrow(
      /HTTP 307.*Redirects are not followed/,
    );
    expect(elsewhere.requests).toEqual([]);
  });

  test("needs a URL where its service binding is missing", async () => {
    const server = await startServer(() => ({ answer: "OK" }));
    expect((await runTestConversation(createPlainTarget(server, { service: "BOT" }))).text).toBe("OK");
    await expect(
      runTestConversation(createPlainTarget(server, { service: "BOT", url: undefined })),
    ).rejects.toMatchObject({
      kind: "config",
      message: expect.stringMatching(/no service binding BOT.*"url"/),
    });
  });
});

/** A bot that stores each session's first message. `open` returns the session id and how to send it to the client. */
async function startStatefulBot(open) {
  const firstMessages = new Map();
  return startServer((call) => {
    const { id, fields, headers } = open(call, `sess-${crypto.randomUUID()}`);
    if (!firstMessages.has(id)) firstMessages.set(id, call.body.message);
    return Response.json({ answer: `First: ${firstMessages.get(id)}`, tokens: 10, ...fields }, { headers });
  });
}

describe.each([
  ["an id that we choose", ({ body }) => ({ id: body.id }), { body: { message: "{{message}}", id: "{{session}}" } }],
  [
    "an id that it issues",
    ({ body }, fresh) => ({ id: body.id ?? fresh, fields: "id" in body ? {} : { chat: fresh } }),
    { body: { message: "{{message}}", id: "{{chat}}" }, reply: { save: { chat: "$.chat" } } },
  ],
  [
    "an id in a header",
    ({ headers }, fresh) => ({
      id: headers.get("x-chat") ?? fresh,
      headers: { "x-chat": headers.get("x-chat") ?? fresh },
    }),
    { headers: { "X-Chat": "{{chat}}" }, reply: { save: { chat: "header:X-Chat" } } },
  ],
  [
    "a cookie",
    ({ headers }, fresh) => {
      const id = headers.get("cookie")?.replace("sid=", "") ?? fresh;
      return {
        id,
        headers: [
          ["set-cookie", `sid=${id}; HttpOnly`],
          ["set-cookie", "other=1; Path=/admin"],
        ],
      };
    },
    { cookies: true },
  ],
])("history kept by the bot under %s", (_, open, keys) => {
  const buildTarget = (bot) =>
    createPlainTarget(bot, { ...keys, reply: { text: "$.answer", inputTokens: "$.tokens", ...keys.reply } });

  test("lasts for one conversation, and never reaches another", async () => {
    const { open: openOne } = connectTarget(buildTarget(await startStatefulBot(open)));
    const colours = ["green", "red", "blue"];
    const replies = await Promise.all(
      colours.map(async (colour) => {
        const conversation = openOne();
        await conversation.begin([]);
        await conversation.ask(colour, []);
        return (await conversation.ask("what is my colour?", [])).text;
      }),
    );
    expect(replies).toEqual(colours.map((colour) => `First: ${colour}`));
  });

  test("is resumed by another invocation", async () => {
    const target = buildTarget(await startStatefulBot(open));
    const first = connectTarget(target).open();
    await first.ask("green", []);
    const second = connectTarget(target).open(JSON.parse(JSON.stringify(first.state())));
    expect((await second.ask("?", [])).text).toBe("First: green");
  });

  test("gets scripted history as a replay, which is rate-limited, charged and reported with the real replies", async () => {
    const link = connectTarget(buildTarget(await startStatefulBot(open)));
    const conversation = link.open();
    const history = await conversation.begin(scripted);
    expect(history).toEqual([scripted[0], { role: "assistant", content: "First: Rengim yeşil" }]);
    expect(await conversation.ask("?", history)).toMatchObject({
      text: "First: Rengim yeşil",
      usage: { inputTokens: 20 },
      warnings: [expect.stringContaining("replayed")],
    });
    expect(link.admitted).toBe(2);
  });
});

test("scripted history is refused where it could only be dropped", async () => {
  const server = await startServer(() => ({ answer: "OK" }));
  const body = { message: "{{message}}", id: "{{session}}" };
  const askTarget = (more, history) => runTestConversation(createPlainTarget(server, more), ["?"], { history });
  await expect(askTarget({}, scripted)).rejects.toThrow("would never receive it");
  await expect(askTarget({ body, history: { replay: false } }, scripted)).rejects.toThrow("replay: false");
  await expect(askTarget({ body }, scripted.slice(1))).rejects.toThrow("there are none");
  expect(server.requests).toEqual([]);
  expect((await runTestConversation(createPlainTarget(server), ["a", "b"])).warnings[0]).toContain(
    "not given the earlier turns",
  );
});

describe("set-up and teardown", () => {
  const TOKEN = "eyJhbGci.Ab+9/x.sig==";
  const keys = {
    headers: { Authorization: "Bearer {{token}}", "X-App": "shop" },
    setup: { path: "/login", body: { password: "${PASSWORD}" }, save: { token: "$.access_token" } },
    teardown: { method: "DELETE", path: "/sessions/{{session}}" },
  };
  const env = { PASSWORD: "correct horse" };
  const startLogin = () =>
    startServer(({ path, headers }) =>
      path === "/login" ? { access_token: TOKEN } : { answer: `You sent ${headers.get("authorization")}` },
    );

  test("log in once, hide the token, and free the session with it", async () => {
    const server = await startLogin();
    expect((await runTestConversation(createPlainTarget(server, keys), ["a", "b"], { env })).text).toBe(
      "You sent Bearer [secret access_token]",
    );
    expect(server.requests.map(({ method, path, headers }) => [method, path, headers.get("authorization")])).toEqual([
      ["POST", "/login", null],
      ["POST", "/chat", `Bearer ${TOKEN}`],
      ["POST", "/chat", `Bearer ${TOKEN}`],
      ["DELETE", expect.stringMatching(/^\/sessions\/[\w-]{36}$/), `Bearer ${TOKEN}`],
    ]);
    expect(server.requests[0].body).toEqual({ password: "correct horse" });
  });

  test("keep the token hidden in an invocation that did not log in", async () => {
    const target = createPlainTarget(await startLogin(), keys);
    const first = connectTarget(target, env).open();
    await first.begin([]);
    expect((await connectTarget(target, env).open(first.state()).ask("a", [])).text).not.toContain(TOKEN);
  });

  test("hide a token that is not saved", async () => {
    const server = await startServer(() => ({
      refresh_token: "refresh-5c2",
      token_type: "Bearer",
      answer: "Bearer refresh-5c2",
    }));
    expect((await runTestConversation(createPlainTarget(server, { setup: { path: "/login" } }))).text).toBe(
      "Bearer [secret refresh_token]",
    );
  });

  test("do not show the login's body when a path misses the token", async () => {
    const target = createPlainTarget(await startLogin(), {
      ...keys,
      setup: { path: "/login", save: { token: "$.token" } },
    });
    await expect(runTestConversation(target)).rejects.toThrow(
      /^The set-up reply has nothing at \$\.token \(setup\.save\.token\)\.$/,
    );
  });

  test("send the target's headers to no other host", async () => {
    const [server, other] = [await startServer(() => ({ answer: "OK" })), await startServer(() => ({}))];
    await runTestConversation(createPlainTarget(server, { apiKey: "canary-7f3", setup: { url: other.url } }));
    expect(server.requests[0].headers.get("authorization")).toBe("Bearer canary-7f3");
    expect(other.requests[0].headers.get("authorization")).toBeNull();
  });

  test("take the cookie of a login form that redirects", async () => {
    const server = await startServer(({ path, headers }) =>
      path === "/login"
        ? new Response(null, { status: 302, headers: { location: "/", "set-cookie": "session=abcdefgh; Path=/" } })
        : { answer: headers.get("cookie") },
    );
    expect((await runTestConversation(createPlainTarget(server, { setup: { path: "/login" } }))).text).toBe(
      "session=[secret cookie]",
    );
  });

  test("warn of a teardown that fails, and send none that lacks its id", async () => {
    const server = await startServer(({ method }) =>
      method === "DELETE" ? new Response("no", { status: 500 }) : { answer: "OK" },
    );
    const teardown = { method: "DELETE", path: "/bookings/{{booking}}" };
    const unsaved = connectTarget(
      createPlainTarget(server, { teardown, reply: { text: "$.answer", save: { booking: "$.id" } } }),
    ).open();
    await expect(unsaved.ask("a", [])).rejects.toThrow("nothing at $.id");
    expect(await unsaved.end()).toContain("never issued {{booking}}");
    expect(server.requests).toHaveLength(1);
    const failing = connectTarget(createPlainTarget(server, { teardown: keys.teardown })).open();
    await failing.ask("a", []);
    expect(await failing.end()).toBe("The teardown request answered HTTP 500: no");
  });
});
