// What the node and agent events of a Dify stream show about tool calls and retrieved passages.
import type { Json } from "../../../core/json.ts";
import { type JsonObject, toJsonObject, toJsonObjects, toStringOrEmpty } from "./assembler.ts";

/** Prefix of the tool name in the log label of a Chatflow's agent node. */
const TOOL_CALL_PREFIX = "CALL ";
/** Nodes that fetch data which Dify reports neither as a passage nor as a tool's result. */
const DATA_NODES = ["http-request", "document-extractor"];

export const filterEventsByName = (events: JsonObject[], name: string): JsonObject[] =>
  events.filter(({ event }) => event === name);

export const listEventData = (events: JsonObject[], name: string): JsonObject[] =>
  filterEventsByName(events, name).map(({ data }) => toJsonObject(data));

export const listFinishedNodes = (events: JsonObject[], type: string): JsonObject[] =>
  listEventData(events, "node_finished").filter(({ node_type }) => node_type === type);

/** Keeps the last version per `id`: Dify resends a thought or log on each update. */
const deduplicateById = (items: JsonObject[]): JsonObject[] => [
  ...new Map(items.map((item) => [item.id, item])).values(),
];

export const listAgentThoughts = (events: JsonObject[]): JsonObject[] =>
  deduplicateById(filterEventsByName(events, "agent_thought"));

export function extractToolCalls(events: JsonObject[]): JsonObject[] {
  const agentAppCalls = listAgentThoughts(events).flatMap(({ tool, tool_input, observation = null }) => {
    // The ReAct strategy treats its answer as a call to "Final Answer".
    const names = toStringOrEmpty(tool)
      .split(";")
      .filter((name) => !/^(final answer)?$/i.test(name));
    const lastIndexByName = new Map(names.map((name, index) => [name, index]));
    // `tool_input` is keyed by name, so it holds only the last input of a tool that one step calls twice.
    return names.map((name, index) => ({
      name,
      ...(tool_input && lastIndexByName.get(name) === index ? { tool_input } : {}),
      output: observation,
    }));
  });
  // The event has no tool name, so the node's title is used.
  const toolNodeCalls = listFinishedNodes(events, "tool").map(({ title, inputs = null, outputs = null }) => ({
    name: toStringOrEmpty(title),
    input: inputs,
    output: outputs,
  }));
  const agentNodeCalls = deduplicateById(listEventData(events, "agent_log"))
    .filter(({ label }) => toStringOrEmpty(label).startsWith(TOOL_CALL_PREFIX))
    .map(({ label, data }) => {
      // The ReAct strategy logs the arguments beside the output, and function calling logs them inside it.
      const { tool_call_args = null, output = null } = toJsonObject(data);
      const { tool_call_input = tool_call_args, tool_response = output } = toJsonObject(output);
      return {
        name: toStringOrEmpty(label).slice(TOOL_CALL_PREFIX.length),
        input: tool_call_input,
        output: tool_response,
      };
    });
  return [...agentAppCalls, ...toolNodeCalls, ...agentNodeCalls];
}

/** Dify omits a later retrieval's passages from a document that is already cited. The node's output still has them. */
export function addUncitedPassages(cited: JsonObject[], events: JsonObject[]): JsonObject[] {
  const contents = new Set<Json | undefined>(cited.map(({ content }) => content));
  const passages = [...cited];
  for (const { outputs } of listFinishedNodes(events, "knowledge-retrieval")) {
    for (const { title = null, content } of toJsonObjects(toJsonObject(outputs).result)) {
      if (typeof content === "string" && !contents.has(content)) passages.push({ document_name: title, content });
      contents.add(content);
    }
  }
  return passages;
}

/** Whether a model was given data that is missing from both the citations and the nodes' outputs. */
export function hasUnreportedInput(events: JsonObject[], hasCitations: boolean): boolean {
  const retrievals = listFinishedNodes(events, "knowledge-retrieval");
  const lacksResult = ({ outputs, outputs_truncated }: JsonObject): boolean =>
    outputs_truncated === true || !Array.isArray(toJsonObject(outputs).result);
  // The first retrieval is cited in full.
  if (retrievals.length > Number(hasCitations) && retrievals.some(lacksResult)) return true;
  const types = listEventData(events, "node_finished").map(({ node_type }) => toStringOrEmpty(node_type));
  const lastModelIndex = types.findLastIndex((type) => type === "llm" || type === "agent");
  return types.some((type, index) => index < lastModelIndex && DATA_NODES.includes(type));
}
