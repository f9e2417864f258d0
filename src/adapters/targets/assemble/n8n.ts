import { TrialError } from "../../../core/errors.ts";
import { isRecord, type Json } from "../../../core/json.ts";
import { createBoundedParser, decodeJsonString } from "../bounded-json.ts";
import { type Assembler, type JsonObject, toJsonObject, toStringOrEmpty } from "./assembler.ts";

/** A workflow that responds with "all items" sends a list. */
const getFirstItem = (reply: Json | undefined): JsonObject => toJsonObject(Array.isArray(reply) ? reply[0] : reply);

/** The chat widget reads these keys in this order, and accepts `{ type: "text", text }` in each. */
function extractItemText({ output, text, message }: JsonObject): Json | undefined {
  const value = output ?? text ?? message;
  return isRecord(value) && value.type === "text" ? value.text : value;
}

const hasAnswerText = ({ type, content }: JsonObject): boolean =>
  type === "item" && toStringOrEmpty(content).trim() !== "";

/** Merges the text of all node runs. A node that responds with an item sends it JSON-encoded, in one chunk. */
function mergeNodeRuns(chunksByRun: string[][]): JsonObject {
  const parser = createBoundedParser();
  const reply: JsonObject = {};
  const texts = chunksByRun.map((chunks) => {
    const item = getFirstItem(chunks.length === 1 ? decodeJsonString(chunks[0], parser) : undefined);
    const text = extractItemText(item);
    Object.assign(reply, item);
    return typeof text === "string" ? text : chunks.join("");
  });
  return { ...reply, output: texts.filter(Boolean).join("\n") };
}

const usesSteps = (paths: string[] | undefined): boolean =>
  paths?.every((path) => path.startsWith("$.intermediateSteps")) ?? false;

const describeStreamProblem = (field: string): string =>
  `An n8n stream carries no intermediate steps, so reply.${field} cannot be read. Set the trigger's response mode to "When Last Node Finishes", or remove reply.${field}.`;

export const n8nAssembler: Assembler = {
  // Every node that fails emits an error, even a tool whose agent goes on to answer.
  omitRecoveredErrors: (events) => events.slice(events.findLastIndex(hasAnswerText) + 1),
  stream(events) {
    const chunksByRun = new Map<string, string[]>();
    // Each node run emits its own `begin` and `end`, so the first `end` does not end the stream.
    const openRuns = new Set<string>();
    for (const { type, content, metadata } of events) {
      const { nodeId, runIndex, itemIndex = 0 } = toJsonObject(metadata);
      const run = `${nodeId} ${runIndex} ${itemIndex}`;
      if (type === "begin") openRuns.add(run);
      if (type === "end" || type === "error") openRuns.delete(run);
      if (type !== "item") continue;
      if (!chunksByRun.has(run)) chunksByRun.set(run, []);
      chunksByRun.get(run)?.push(toStringOrEmpty(content));
    }
    const isComplete =
      openRuns.size === 0 && events.findLast(({ type }) => type === "end" || type === "item")?.type === "end";
    return { reply: mergeNodeRuns([...chunksByRun.values()]), isComplete };
  },
  finish(reply) {
    const item = getFirstItem(reply);
    if (item.executionStarted || item.message === "Workflow was started")
      throw new TrialError(
        "config",
        'The workflow only said that it started, and answers later. Set its trigger\'s response mode to "When Last Node Finishes" or "Streaming".',
      );
    const text = extractItemText(item);
    return typeof text === "string" ? { ...item, output: text } : item;
  },
  findMappingProblem: ({ intermediateSteps, events }, { reply }) =>
    events && intermediateSteps === undefined && usesSteps(reply.evidence)
      ? describeStreamProblem("evidence")
      : undefined,
  findToolsProblem({ intermediateSteps, events }, { reply }) {
    if (intermediateSteps !== undefined || !usesSteps(reply.tools)) return undefined;
    if (events) return describeStreamProblem("tools");
    return reply.optional.includes("tools")
      ? undefined
      : 'The reply has no intermediateSteps, so reply.tools cannot be read. Turn on the agent\'s "Return Intermediate Steps" and pass them to the last node. If some replies come from no agent, list tools under reply.optional.';
  },
};
