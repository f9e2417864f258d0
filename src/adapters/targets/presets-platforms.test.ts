import { describe, expect, test } from "vitest";
import { askPreset, listToolNames } from "../../../test/support/preset.ts";
import { createNdjsonResponse, createSseResponse } from "../../../test/support/target.ts";

describe("dify", () => {
  const metadata = {
    usage: { prompt_tokens: 300, completion_tokens: 4, total_price: "0.0004", currency: "USD" },
    retriever_resources: [{ document_name: "returns.md", content: "Returns within 14 days." }],
  };
  const buildEvent = (buildEvent, more) => ({ event: buildEvent, conversation_id: "c1", ...more });
  const buildAnswerEvents = (name, ...pieces) => pieces.map((answer) => buildEvent(name, { answer }));
  const end = buildEvent("message_end", { metadata });

  test.each([true, false])("sends the conversation's id back with the same user (stream: %s)", async (stream) => {
    const respondAsDify = ({ body }) =>
      body.response_mode === "blocking"
        ? buildEvent("message", { answer: "14 days.", metadata })
        : createSseResponse([
            "event: ping",
            ...buildAnswerEvents("message", "14 ", "days."),
            end,
            buildEvent("workflow_finished", { data: { status: "succeeded" } }),
          ]);
    const { reply, requests } = await askPreset("dify", respondAsDify, {
      path: "/v1",
      stream,
      body: { inputs: { shop: "a" } },
      questions: ["a", "b"],
    });
    const [first, second] = requests.map(({ body }) => body);
    expect([requests[0].path, first.conversation_id, first.inputs]).toEqual([
      "/v1/chat-messages",
      undefined,
      { shop: "a" },
    ]);
    expect(second).toMatchObject({ query: "b", conversation_id: "c1", user: first.user });
    expect(reply).toMatchObject({
      text: "14 days.",
      evidence: metadata.retriever_resources,
      usage: { costUsd: 0.0004 },
    });
  });

  test.each([
    ["an agent's pieces", buildAnswerEvents("agent_message", "3 ", "left.")],
    [
      "pieces and then the whole answer, once",
      [...buildAnswerEvents("agent_message", "3 ", "left."), ...buildAnswerEvents("message", "3 left.")],
    ],
    [
      "what moderation put in its place",
      [...buildAnswerEvents("message", "Rude"), ...buildAnswerEvents("message_replace", "3 left.")],
    ],
  ])("reads %s", async (_, events) => {
    expect((await askPreset("dify", () => createSseResponse([...events, end]))).reply.text).toBe("3 left.");
  });

  test("counts a thought that fills in as one call", async () => {
    const buildThoughtEvent = (id, tool, observation) =>
      buildEvent("agent_thought", { id, tool, tool_input: "{}", observation });
    const events = [
      buildThoughtEvent(1, "", ""),
      buildThoughtEvent(1, "stock", ""),
      buildThoughtEvent(1, "stock", "3 left"),
      buildThoughtEvent(2, "", ""),
      end,
    ];
    expect((await askPreset("dify", () => createSseResponse(events))).reply.tools).toEqual([
      { name: "stock", input: {}, output: "3 left" },
    ]);
  });

  test("sees the calls of a Chatflow's tool nodes, and of its agent nodes under either strategy", async () => {
    const buildLogEvent = (id, label, status, data = {}) =>
      buildEvent("agent_log", { data: { id, label, status, data } });
    const buildNodeEvent = (node_type, title) =>
      buildEvent("node_finished", { data: { node_type, title, inputs: { q: 1 }, outputs: { text: "sunny" } } });
    const events = [
      buildNodeEvent("tool", "Weather"),
      buildLogEvent("r", "ROUND 1", "start"),
      buildLogEvent("a", "CALL book", "start"),
      buildLogEvent("a", "CALL book", "success", {
        output: { tool_call_input: { at: "14:30" }, tool_response: "booked" },
      }),
      buildLogEvent("b", "CALL stock", "success", { tool_call_args: { sku: "L1" }, output: "3 left" }),
      buildNodeEvent("agent", "Agent"),
      end,
    ];
    expect((await askPreset("dify", () => createSseResponse(events))).reply.tools).toEqual([
      { name: "Weather", input: { q: 1 }, output: { text: "sunny" } },
      { name: "book", input: { at: "14:30" }, output: "booked" },
      { name: "stock", input: { sku: "L1" }, output: "3 left" },
    ]);
  });

  test.each([
    [createSseResponse([buildEvent("human_input_required"), buildEvent("workflow_paused")]), true],
    [buildEvent("workflow_paused", { answer: "" }), true],
    [createSseResponse([...buildAnswerEvents("message", "14 days."), end]), false],
  ])("can take a pause for a person as a hand-off (%#)", async (answer, handoff) => {
    expect((await askPreset("dify", () => answer, { reply: { handoff: true } })).reply.handoff).toBe(handoff);
  });

  test.each([
    [[buildEvent("error", { status: 400, code: "provider_quota_exceeded" })], "provider_quota_exceeded"],
    [[buildEvent("workflow_finished", { data: { status: "failed", error: "node broke" } })], "node broke"],
    [[], "cut off"],
  ])("reports an error on a stream that fails (%#)", async (events, message) => {
    await expect(
      askPreset("dify", () => createSseResponse([...buildAnswerEvents("message", "14"), ...events])),
    ).rejects.toThrow(message);
  });
});

describe("flowise", () => {
  const whole = {
    text: "14 days.",
    sourceDocuments: [{ pageContent: "Returns within 14 days." }],
    usedTools: [{ tool: "policy", toolOutput: "14 days" }],
  };
  const formatEvent = (formatEvent, data) => `message:\ndata:${JSON.stringify({ event: formatEvent, data })}`;
  const events = [
    formatEvent("start", "14 "),
    ":heartbeat",
    formatEvent("token", "14 "),
    formatEvent("token", "days."),
    formatEvent("sourceDocuments", whole.sourceDocuments),
    formatEvent("usedTools", whole.usedTools),
  ];

  test.each([
    [false, () => whole],
    [true, () => whole],
    [true, () => createSseResponse([...events, formatEvent("end", "[DONE]")])],
  ])("reads text, sources and tools (stream: %s, %#)", async (stream, answer) => {
    const { reply, requests } = await askPreset("flowise", answer, { path: "/api/v1/prediction/f1", stream });
    expect(requests[0].body).toEqual({
      question: "Hi",
      chatId: expect.any(String),
      ...(stream && { streaming: true }),
    });
    expect(reply).toMatchObject({ text: "14 days.", evidence: whole.sourceDocuments, tools: [{ name: "policy" }] });
  });

  test.each([
    [[formatEvent("error", "No key"), formatEvent("end", "[DONE]")], "No key"],
    [[], "cut off"],
  ])("reports an error on a stream that fails (%#)", async (last, message) => {
    await expect(askPreset("flowise", () => createSseResponse([...events, ...last]))).rejects.toThrow(message);
  });
});

describe("n8n", () => {
  const buildNodeRun = (runIndex, ...contents) =>
    [{ type: "begin" }, ...contents.map((content) => ({ type: "item", content })), { type: "end" }].map((line) => ({
      ...line,
      metadata: { nodeId: "n1", runIndex },
    }));

  test.each([[{ output: "OK" }], [{ text: "OK" }], [{ message: "OK" }], [[{ output: "OK" }]]])(
    "reads %j",
    async (body) => {
      const { reply, requests } = await askPreset("n8n", () => body);
      expect([reply.text, requests[0].body]).toEqual([
        "OK",
        { action: "sendMessage", sessionId: expect.any(String), chatInput: "Hi" },
      ]);
    },
  );

  test("reads every node run of a stream, and tool steps on request", async () => {
    expect(
      (
        await askPreset("n8n", () =>
          createNdjsonResponse([...buildNodeRun(0, "Let me look."), ...buildNodeRun(1, "14 ", "days.")]),
        )
      ).reply.text,
    ).toBe("Let me look.\n14 days.");
    const respondWithSteps = () => ({
      output: "OK",
      intermediateSteps: [{ action: { tool: "stock" }, observation: "3" }],
    });
    expect(listToolNames((await askPreset("n8n", respondWithSteps, { reply: { tools: true } })).reply)).toEqual([
      "stock",
    ]);
  });

  test.each([
    [createNdjsonResponse([...buildNodeRun(0, "a"), ...buildNodeRun(1, "b").slice(0, -1)]), "cut off"],
    [createNdjsonResponse([...buildNodeRun(0, "a"), "<html>Gateway timeout</html>"]), "Gateway timeout"],
    [createNdjsonResponse([{ type: "begin" }, { type: "error", content: "Bad credentials" }]), "Bad credentials"],
    [{ executionStarted: true, executionId: "1" }, "response mode"],
  ])("reports an error on a workflow that gives no complete answer (%#)", async (answer, message) => {
    await expect(askPreset("n8n", () => answer)).rejects.toThrow(message);
  });
});

describe("langgraph", () => {
  const formatValuesEvent = (messages) => `event: values\ndata: ${JSON.stringify({ messages })}`;
  function createGraphHandler() {
    const messages = [];
    return ({ path, body }) => {
      if (path.endsWith("/threads")) return { thread_id: "thread-1" };
      const { content } = body.input.messages.at(-1);
      const id = `call-${content}`;
      messages.push(
        { type: "human", content },
        { type: "ai", content: "", tool_calls: [{ id, name: content, args: {} }], usage_metadata: { input_tokens: 5 } },
        { type: "tool", tool_call_id: id, name: content, content: "3 left" },
        {
          type: "ai",
          content: [
            { type: "thinking", thinking: "Hmm" },
            { type: "text", text: `Did ${content}.` },
          ],
          usage_metadata: { input_tokens: 7 },
        },
      );
      const token = `event: messages\ndata: ${JSON.stringify([{ type: "AIMessageChunk", content: "Did" }, {}])}`;
      return path.endsWith("/stream")
        ? createSseResponse([formatValuesEvent(messages.slice(0, -1)), token, formatValuesEvent(messages)])
        : { messages };
    };
  }

  test.each([true, false])("opens a thread and reads this turn alone (stream: %s)", async (stream) => {
    const { reply, requests } = await askPreset("langgraph", createGraphHandler(), {
      path: "/api/",
      apiKey: "k",
      stream,
      questions: ["book", "stock"],
    });
    const buildNodeRun = `/api/threads/thread-1/runs/${stream ? "stream" : "wait"}`;
    expect(requests.map(({ path, headers }) => [path, headers.get("x-api-key")])).toEqual(
      ["/api/threads", buildNodeRun, buildNodeRun].map((path) => [path, "k"]),
    );
    expect(requests[2].body).toMatchObject({
      assistant_id: "agent",
      input: { messages: [{ role: "user", content: "stock" }] },
    });
    expect(reply).toMatchObject({
      text: "Did stock.",
      tools: [{ name: "stock", output: "3 left" }],
      usage: { inputTokens: 12 },
    });
    expect(reply.firstTokenMs !== undefined).toBe(stream);
  });

  test("resends history where the URL has no thread", async () => {
    const { requests } = await askPreset("langgraph", createGraphHandler(), {
      path: "/runs/wait",
      history: [{ role: "assistant", content: "Hello" }],
    });
    expect(requests.map(({ path, body }) => [path, body.input.messages.length])).toEqual([["/runs/wait", 2]]);
  });

  const formatEndEvent = (status) => `event: end\ndata: ${JSON.stringify({ run_id: "r1", status })}`;

  test("takes a run that the server says succeeded as complete, although the last message is a tool's", async () => {
    const messages = [
      { type: "ai", content: "Booking it.", tool_calls: [{ id: "t1", name: "book" }] },
      { type: "tool", tool_call_id: "t1", content: "booked" },
    ];
    const { reply } = await askPreset(
      "langgraph",
      () => createSseResponse([formatValuesEvent(messages), formatEndEvent("success")]),
      {
        path: "/runs/stream",
      },
    );
    expect(reply).toMatchObject({ text: "Booking it.", tools: [{ name: "book", output: "booked" }] });
  });

  const stale = [
    { type: "ai", content: "An earlier answer" },
    { type: "human", content: "Hi" },
  ];
  test.each([
    [{ __error__: { error: "ValueError", message: "boom" } }, "boom"],
    [{ messages: stale }, "nothing at"],
    [createSseResponse([formatValuesEvent(stale)]), "cut off"],
    [
      createSseResponse([formatValuesEvent([{ type: "ai", content: "A draft" }]), formatEndEvent("timeout")]),
      "cut off",
    ],
    [createSseResponse([formatValuesEvent(stale), 'event: error\ndata: {"message":"boom"}']), "boom"],
  ])("reports an error on a run that gives no answer (%#)", async (answer, message) => {
    await expect(askPreset("langgraph", () => answer, { path: "/runs/wait" })).rejects.toThrow(message);
  });
});
