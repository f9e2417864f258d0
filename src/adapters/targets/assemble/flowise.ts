import type { Json } from "../../../core/json.ts";
import { findAnswerCutOffReason } from "../cut-off.ts";
import { type Assembler, type JsonObject, toJsonObject, toJsonObjects, toStringOrEmpty } from "./assembler.ts";

/** Events that repeat all earlier items each time. */
const CUMULATIVE_EVENTS = ["agentFlowExecutedData", "agentReasoning"];
const MODEL_NODES = ["llmAgentflow", "agentAgentflow"];
/** Nodes that fetch data which is reported neither as a document nor as a tool's result. */
const DATA_NODES = ["httpAgentflow"];

/** The executed nodes of an Agentflow V2, in order. */
const listNodes = (reply: JsonObject): { name: string; input: JsonObject; output: JsonObject }[] =>
  toJsonObjects(reply.agentFlowExecutedData).map(({ data }) => {
    const { name, input, output } = toJsonObject(data);
    return { name: toStringOrEmpty(name), input: toJsonObject(input), output: toJsonObject(output) };
  });

/** The items of all nodes and V1 agents, and then those at the top level that do not repeat one. */
function mergeItems(reply: JsonObject, key: string, nodeItems: JsonObject[]): JsonObject[] {
  const items = [...nodeItems, ...toJsonObjects(reply.agentReasoning).flatMap((agent) => toJsonObjects(agent[key]))];
  const serialized = new Set(items.map((item) => JSON.stringify(item)));
  const isNew = (item: Json): boolean => serialized.size === 0 || !serialized.has(JSON.stringify(item));
  return [...items, ...toJsonObjects(reply[key]).filter(isNew)];
}

export const flowiseAssembler: Assembler = {
  stream(events) {
    const reply: JsonObject = {};
    const textByEvent = { token: "", thinking: "" };
    for (const { event, data = null } of events) {
      const name = toStringOrEmpty(event);
      const previous = CUMULATIVE_EVENTS.includes(name) ? undefined : reply[name];
      if (name === "token" || name === "thinking") textByEvent[name] += toStringOrEmpty(data);
      else if (Array.isArray(previous) && Array.isArray(data)) for (const item of data) previous.push(item);
      else reply[name] = Array.isArray(data) ? [...data] : data;
    }
    const { token: text, thinking } = textByEvent;
    return {
      reply: { ...reply, text, thinking },
      isComplete: "end" in reply || "abort" in reply,
    };
  },
  finish(document) {
    const reply = toJsonObject(document);
    const nodes = listNodes(reply);
    const tools = nodes.flatMap(({ name, input, output }): JsonObject[] => {
      const { selectedTool = name, toolInputArgs: toolInput = null } = input;
      if (name === "toolAgentflow") return [{ tool: selectedTool, toolInput, toolOutput: output.content ?? null }];
      return [
        ...toJsonObjects(output.usedTools),
        ...toJsonObjects(output.isWaitingForHumanInput && output.calledTools),
      ];
    });
    const documents = nodes.flatMap(({ name, output }) =>
      name === "retrieverAgentflow" && output.content
        ? [{ pageContent: output.content }]
        : toJsonObjects(output.sourceDocuments),
    );
    const modelCalls = nodes
      .filter(({ name }) => MODEL_NODES.includes(name))
      .map(({ output }) => ({ text: toStringOrEmpty(output.content), metadata: output.responseMetadata }));
    const thoughts = nodes.map(({ output }) => toStringOrEmpty(toJsonObject(output.reasonContent).thinking));
    const usedTools = mergeItems(reply, "usedTools", tools);
    const sourceDocuments = mergeItems(reply, "sourceDocuments", documents);
    return {
      ...reply,
      ...(usedTools.length > 0 && { usedTools }),
      ...(sourceDocuments.length > 0 && { sourceDocuments }),
      action: reply.action ?? nodes.at(-1)?.output.humanInputAction ?? null,
      reasoning: thoughts.filter(Boolean).join("\n\n") || toStringOrEmpty(reply.thinking),
      cutOff: "abort" in reply ? "abort" : findAnswerCutOffReason(toStringOrEmpty(reply.text), modelCalls),
    };
  },
  isEvidencePartial(reply) {
    const names = listNodes(reply).map(({ name }) => name);
    const lastModelIndex = names.findLastIndex((name) => MODEL_NODES.includes(name));
    return names.some((name, index) => index < lastModelIndex && DATA_NODES.includes(name));
  },
};
