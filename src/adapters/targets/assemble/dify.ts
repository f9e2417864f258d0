import { findAnswerCutOffReason } from "../cut-off.ts";
import { type Assembler, type JsonObject, toJsonObject, toJsonObjects, toStringOrEmpty } from "./assembler.ts";
import {
  addUncitedPassages,
  extractToolCalls,
  filterEventsByName,
  hasUnreportedInput,
  listAgentThoughts,
  listEventData,
  listFinishedNodes,
} from "./dify-nodes.ts";

function assembleAnswer(events: JsonObject[]): string | undefined {
  // Some agent apps send the chunks, and then the complete answer again as one message. Once a message has a file,
  // Dify labels its text chunks `message_file`.
  const chunkEvent = events.some(({ event }) => event === "message") ? "message" : "agent_message";
  let text: string | undefined;
  for (const { event, answer } of events) {
    if (typeof answer !== "string") continue;
    if (event === "message_replace") text = answer;
    else if (event === chunkEvent || event === "message_file") text = (text ?? "") + answer;
  }
  return text;
}

const listModelOutputs = (events: JsonObject[]): JsonObject[] =>
  listFinishedNodes(events, "llm").map(({ outputs }) => toJsonObject(outputs));

/** Stands in for the usage in `message_end`. */
function sumModelUsage(events: JsonObject[]): JsonObject | null {
  const usages = toJsonObjects(listModelOutputs(events).map(({ usage = null }) => usage));
  const totals = ["prompt_tokens", "completion_tokens", "total_price"].map((key) => [
    key,
    usages.reduce((sum, usage) => sum + (Number(usage[key]) || 0), 0),
  ]);
  const { currency = null } = usages.find((usage) => usage.currency !== "USD") ?? usages[0] ?? {};
  return usages.length > 0 ? { ...Object.fromEntries(totals), currency } : null;
}

function extractReasoning(reply: JsonObject, events: JsonObject[]): string {
  const chunks = listEventData(events, "reasoning_chunk").map(({ reasoning }) => toStringOrEmpty(reasoning));
  const candidates = [
    chunks.join(""),
    ...Object.values(toJsonObject(toJsonObject(reply.metadata).reasoning)),
    ...listModelOutputs(events).map(({ reasoning_content }) => reasoning_content),
    ...listAgentThoughts(events).map(({ thought }) => thought),
  ];
  // The same text arrives in several of these, and an agent's thought often repeats its answer.
  const answer = toStringOrEmpty(reply.answer);
  let reasoning = "";
  for (const text of candidates.map((candidate) => toStringOrEmpty(candidate).trim()))
    if (!answer.includes(text) && !reasoning.includes(text)) reasoning += `\n\n${text}`;
  return reasoning.trim();
}

function findStopReason(answer: string, events: JsonObject[]): string | null {
  const { status, error } = listEventData(events, "workflow_finished").at(-1) ?? {};
  const reason = toStringOrEmpty(error) || "stopped";
  // Moderation and annotations stop the workflow too, but replace the answer by a complete one.
  if (status === "stopped") return /moderation|annotation/i.test(reason) ? null : reason;
  const modelCalls = listModelOutputs(events).map((output) => ({
    text: toStringOrEmpty(output.text),
    metadata: output,
  }));
  return findAnswerCutOffReason(answer, modelCalls);
}

export const difyAssembler: Assembler = {
  stream(events) {
    const end = events.findLast(({ event }) => event === "message_end");
    const workflow = listEventData(events, "workflow_finished").at(-1);
    const metadata: JsonObject = end
      ? { ...toJsonObject(end.metadata) }
      : { usage: sumModelUsage(events), retriever_resources: [] };
    const cited = toJsonObjects(metadata.retriever_resources);
    // An app that has citations turned off does not opt in to grounding.
    if (cited.length > 0 || !end) metadata.retriever_resources = addUncitedPassages(cited, events);
    return {
      reply: {
        ...end,
        metadata,
        conversation_id: events.find((event) => event.conversation_id)?.conversation_id ?? null,
        answer: assembleAnswer(events) ?? toStringOrEmpty(toJsonObject(workflow?.outputs).answer),
        tools: extractToolCalls(events),
      },
      isComplete: Boolean(end ?? workflow) || events.some(({ event }) => event === "workflow_paused"),
    };
  },
  finish(document) {
    const reply = toJsonObject(document);
    const events = toJsonObjects(reply.events);
    return {
      ...reply,
      paused: filterEventsByName(events, "human_input_required").length > 0 || reply.event === "workflow_paused",
      reasoning: extractReasoning(reply, events),
      cutOff: findStopReason(toStringOrEmpty(reply.answer), events),
    };
  },
  isEvidencePartial: (reply) => hasUnreportedInput(toJsonObjects(reply.events), reply.event === "message_end"),
  findMappingProblem({ metadata }, { reply, price }) {
    const { currency = "USD", total_price } = toJsonObject(toJsonObject(metadata).usage);
    const readsUsdOnly = reply.costUsd?.every((path) => path.includes("@.currency=='USD'"));
    return readsUsdOnly && !price && currency !== "USD" && Number(total_price) > 0
      ? `Dify reports its cost in ${currency}, and the budget is in USD. Give the target a "price", or set reply.costUsd to false.`
      : undefined;
  },
};
