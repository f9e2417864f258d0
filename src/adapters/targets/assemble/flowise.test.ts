import { expect, test } from "vitest";
import { askPreset } from "../../../../test/support/preset.ts";
import { createSseResponse } from "../../../../test/support/target.ts";

const buildNode = (name, output, input) => ({ data: { name, input, output }, status: "FINISHED" });
const readReply = async (response) => (await askPreset("flowise", () => response)).reply;
const usedTools = [{ tool: "cancel_order", toolInput: { id: 7 }, toolOutput: "cancelled" }];
const sourceDocuments = [{ pageContent: "Refunds take 3 days." }];
const nodes = [
  buildNode("retrieverAgentflow", { content: "Returns: 14 days" }),
  buildNode("toolAgentflow", { content: "3 left" }, { selectedTool: "stock", toolInputArgs: { sku: "L1" } }),
  buildNode("agentAgentflow", { content: "Done.", usedTools, sourceDocuments, reasonContent: { thinking: "Cancel?" } }),
];

test.each([
  { text: "Done.", agentFlowExecutedData: nodes },
  createSseResponse([
    { event: "agentFlowExecutedData", data: nodes.slice(0, 2) },
    { event: "thinking", data: "Cancel?" },
    { event: "token", data: "Done." },
    { event: "usedTools", data: usedTools },
    { event: "sourceDocuments", data: sourceDocuments },
    { event: "agentFlowExecutedData", data: nodes },
    { event: "end", data: "[DONE]" },
  ]),
])("reads an Agentflow's tools, documents and reasoning once (%#)", async (response) => {
  expect(await readReply(response)).toMatchObject({
    text: "Done.",
    reasoning: "Cancel?",
    evidence: [{ pageContent: "Returns: 14 days" }, ...sourceDocuments],
    tools: [
      { name: "stock", input: { sku: "L1" }, toolOutput: "3 left" },
      { name: "cancel_order", input: { id: 7 } },
    ],
  });
});

test("reads the tools and documents of V1 agents", async () => {
  const agentReasoning = [{ usedTools: [null] }, { usedTools, sourceDocuments }];
  expect(await readReply({ text: "Done.", agentReasoning })).toMatchObject({
    tools: [{ name: "cancel_order" }],
    evidence: sourceDocuments,
  });
});

test("reads a call that awaits approval, and its buttons", async () => {
  const output = {
    isWaitingForHumanInput: true,
    calledTools: [{ name: "cancel_order", args: { id: 7 } }],
    humanInputAction: { elements: [{ label: "Proceed" }] },
  };
  expect(
    await readReply({ text: "Sure?", agentFlowExecutedData: [buildNode("agentAgentflow", output)] }),
  ).toMatchObject({
    tools: [{ name: "cancel_order", input: { id: 7 } }],
    cards: [{ label: "Proceed" }],
  });
});

test("reports an abort, or the answering model's token limit, as a cut-off", async () => {
  const model = buildNode("llmAgentflow", { content: "It costs", responseMetadata: { finish_reason: "length" } });
  expect((await readReply({ text: "It costs", agentFlowExecutedData: [model] })).cutOff).toBe("length");
  expect((await readReply({ text: "Hello", agentFlowExecutedData: [model] })).cutOff).toBeUndefined();
  expect((await readReply(createSseResponse([{ event: "token", data: "It" }, { event: "abort" }]))).cutOff).toBe(
    "abort",
  );
});

test("evidence is partial only where an HTTP node precedes the model", async () => {
  const httpNode = buildNode("httpAgentflow", {});
  const replies = [
    await readReply({ text: "Done.", agentFlowExecutedData: [httpNode, ...nodes] }),
    await readReply({ text: "Done.", agentFlowExecutedData: [...nodes, httpNode] }),
  ];
  expect(replies.map(({ isEvidencePartial }) => isEvidencePartial)).toEqual([true, undefined]);
});
