// Each preset is a set of defaults for the one HTTP target.
import { isRecord, type Json } from "../json.ts";
import type { Field, RawTargetConfig, SetupConfig } from "./target-keys.ts";
import { listPlaceholders } from "./target-placeholders.ts";

type RawReply = RawTargetConfig["reply"];
export const PATH_KEYS = [
  "text",
  "reasoning",
  "cutOff",
  "evidence",
  "tools",
  "cards",
  "error",
  "firstToken",
  "inputTokens",
  "cachedTokens",
  "outputTokens",
  "costUsd",
] as const;
export type PathKey = (typeof PATH_KEYS)[number];
type Paths = Partial<Record<PathKey | "handoff", string[]>>;

export interface Preset {
  /** The service's usual path, for a URL that has none. */
  usualPath?: string;
  path?: string;
  /** Where `apiKey` goes, if not into a bearer token. */
  keyHeader?: string;
  acceptsBasicAuth?: boolean;
  body?: Record<string, Json>;
  setup?: SetupConfig[];
  history?: { item: Json; resend: string[] };
  reply: Paths & Pick<RawReply, "assemble" | "join"> & { end?: string; save?: Record<string, string> };
  /** Opt-in paths, which apply to only some bots and are enabled by `true`. */
  offers?: Paths;
  /** Fields that the service sends even when they are empty. */
  required?: Field[];
}

const createChatCompletionsPreset = ({ model, stream }: RawTargetConfig): Preset => ({
  usualPath: "/v1/chat/completions",
  body: {
    ...(model && { model }),
    messages: "{{messages}}",
    ...(stream && { stream, stream_options: { include_usage: true } }),
  },
  reply: {
    assemble: "openai",
    text: ["$.choices[0].message.content"],
    reasoning: ["$.choices[0].message.reasoning_content"],
    cutOff: ["$.cutOff"],
    evidence: ["$.choices[0].message.context.citations[*]"],
    tools: ["$.choices[0].message.tool_calls[*]"],
    error: ["$.choices[?@.finish_reason=='error']", "$[*].choices[?@.finish_reason=='error']"],
    end: "[DONE]",
    firstToken: ["$[*].choices[0].delta.content"],
    inputTokens: ["$.usage.prompt_tokens"],
    cachedTokens: ["$.usage.prompt_tokens_details.cached_tokens"],
    outputTokens: ["$.usage.completion_tokens"],
  },
});

const createResponsesPreset = ({ model, stream }: RawTargetConfig): Preset => ({
  usualPath: "/v1/responses",
  body: { ...(model && { model }), input: "{{messages}}", ...(stream && { stream }) },
  reply: {
    assemble: "responses",
    text: ["$.output[?@.type=='message'].content[*]['text','refusal']"],
    reasoning: ["$.output[?@.type=='reasoning']['summary','content'][*].text"],
    cutOff: ["$.cutOff"],
    join: "\n",
    evidence: ["$.output[?@.type=='file_search_call'].results[*]"],
    tools: ["$.calls[*]"],
    error: ["$[*].data.response.error", "$[*].response.error"],
    firstToken: [
      "$[?@.event=='response.output_text.delta'].data.delta",
      "$[?@.type=='response.output_text.delta'].delta",
    ],
    inputTokens: ["$.usage.input_tokens"],
    cachedTokens: ["$.usage.input_tokens_details.cached_tokens"],
    outputTokens: ["$.usage.output_tokens"],
  },
});

const createAiSdkPreset = (): Preset => ({
  usualPath: "/api/chat",
  body: { id: "{{session}}", trigger: "submit-message", messages: "{{messages}}" },
  history: {
    item: { id: "{{id}}", role: "{{role}}", parts: [{ type: "text", text: "{{content}}" }] },
    resend: ["$.message"],
  },
  reply: {
    assemble: "ai-sdk",
    text: ["$.text"],
    reasoning: ["$.reasoning"],
    cutOff: ["$.cutOff"],
    tools: ["$.tools[*]"],
    cards: ["$.data[*]"],
    error: ["$[?@.finishReason=='error']"],
    end: "[DONE]",
    firstToken: ["$[?@.type=='text-delta'].delta"],
    inputTokens: ["$.metadata['usage','totalUsage'].inputTokens"],
    outputTokens: ["$.metadata['usage','totalUsage'].outputTokens"],
  },
  offers: { evidence: ["$.tools[*].output"] },
});

/** Streams unless told otherwise: agent apps refuse the blocking mode, and only a stream shows tool calls. */
function createDifyPreset({ body, stream = true }: RawTargetConfig): Preset {
  const { response_mode = stream ? "streaming" : "blocking" } = isRecord(body) ? body : {};
  return {
    usualPath: "/v1/chat-messages",
    body: {
      inputs: {},
      query: "{{message}}",
      user: "{{session}}",
      conversation_id: "{{conversation}}",
      response_mode,
    },
    reply: {
      assemble: "dify",
      text: ["$.answer"],
      reasoning: ["$.reasoning"],
      cutOff: ["$.cutOff"],
      evidence: ["$.metadata.retriever_resources[*]"],
      ...(response_mode !== "blocking" && { tools: ["$.tools[*]"] }),
      error: ["$[?@.event=='workflow_finished' && @.data.status=='failed'].data['error','status']"],
      firstToken: ["$[*].answer"],
      inputTokens: ["$.metadata.usage.prompt_tokens"],
      outputTokens: ["$.metadata.usage.completion_tokens"],
      costUsd: ["$.metadata[?@.currency=='USD'].total_price"],
      save: { conversation: "$.conversation_id" },
    },
    offers: { handoff: ["$.paused"] },
  };
}

function createRasaPreset({ stream, reply }: RawTargetConfig): Preset {
  // A custom payload that signals the hand-off is not shown to the customer.
  const [handoffPath = ""] = (typeof reply.handoff === "object" && reply.handoff.path) || [];
  const [, flag] = /^\$\[\*\](\.custom(?:\.\w+)+)$/.exec(handoffPath) ?? [];
  const messages = flag ? `$[?!@${flag} || @${flag}==false]` : "$[*]";
  return {
    usualPath: "/webhooks/rest/webhook",
    ...(stream && { path: "?stream=true" }),
    body: { sender: "{{session}}", message: "{{message}}" },
    reply: { text: ["$[*].text"], join: "\n", cards: [`${messages}['buttons','image','attachment','custom']`] },
  };
}

const createFlowisePreset = ({ stream }: RawTargetConfig): Preset => ({
  body: { question: "{{message}}", chatId: "{{session}}", ...(stream && { streaming: true }) },
  reply: {
    assemble: "flowise",
    text: ["$.text"],
    reasoning: ["$.reasoning"],
    cutOff: ["$.cutOff"],
    evidence: ["$.sourceDocuments[*]"],
    tools: ["$.usedTools[*]"],
    cards: ["$.action.elements[*]"],
    end: "end",
    firstToken: ["$[?@.event=='token'].data"],
  },
});

const createN8nPreset = (): Preset => ({
  acceptsBasicAuth: true,
  body: { action: "sendMessage", sessionId: "{{session}}", chatInput: "{{message}}" },
  reply: { assemble: "n8n", text: ["$.output", "$.text", "$.message"], firstToken: ["$[?@.type=='item'].content"] },
  offers: { tools: ["$.intermediateSteps[*]"], evidence: ["$.intermediateSteps[*].observation"] },
  required: ["tools"],
});

/** A URL that ends in /runs/wait or /runs/stream has no thread, so the messages are sent again. */
function createLangGraphPreset({
  url = "",
  body,
  model = "agent",
  stream = url.endsWith("/runs/stream"),
}: RawTargetConfig): Preset {
  const threaded = !/\/runs\/(wait|stream)\/?$/.test(url);
  // A graph that takes the question under another key may have no messages, and so no visible tool calls.
  const { messages: _messages, ...customInput } = isRecord(body) && isRecord(body.input) ? body.input : {};
  const tools = ["$.turn.tools[*]"];
  return {
    keyHeader: "x-api-key",
    ...(threaded && {
      setup: [{ method: "POST", path: "/threads", headers: {}, body: {}, save: { thread: "$.thread_id" } }],
      path: `/threads/{{thread}}/runs/${stream ? "stream" : "wait"}`,
    }),
    body: {
      assistant_id: model,
      input: { messages: threaded ? [{ role: "user", content: "{{message}}" }] : "{{messages}}" },
      ...(stream && { stream_mode: ["values", "messages-tuple"] }),
    },
    reply: {
      assemble: "langgraph",
      text: ["$.turn.text"],
      reasoning: ["$.turn.reasoning"],
      cutOff: ["$.turn.cutOff"],
      ...(!listPlaceholders(customInput).includes("message") && { tools }),
      error: ["$.__error__"],
      firstToken: ["$[?@.event=='messages'].data[?@.type=='AIMessageChunk' || @.type=='ai'].content"],
      inputTokens: ["$.turn.inputTokens"],
      outputTokens: ["$.turn.outputTokens"],
    },
    offers: { tools, evidence: ["$.turn.tools[*].output"], handoff: ["$.__interrupt__"] },
  };
}

const PRESETS: Record<RawTargetConfig["type"], (rawTarget: RawTargetConfig) => Preset> = {
  http: () => ({ reply: {} }),
  openai(rawTarget) {
    const api =
      rawTarget.api ?? (/\/responses\/?(\?|$)/.test(rawTarget.path ?? rawTarget.url ?? "") ? "responses" : "chat");
    return api === "responses" ? createResponsesPreset(rawTarget) : createChatCompletionsPreset(rawTarget);
  },
  "ai-sdk": createAiSdkPreset,
  dify: createDifyPreset,
  rasa: createRasaPreset,
  flowise: createFlowisePreset,
  n8n: createN8nPreset,
  langgraph: createLangGraphPreset,
};

export const getPreset = (rawTarget: RawTargetConfig): Preset => PRESETS[rawTarget.type](rawTarget);
