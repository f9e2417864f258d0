// CPU for one question to a bot, beside a bare client that only sends the same request and parses the same bytes.
// The responses come from memory, so that the network's own cost does not hide Mihenk's. Run: node bench/targets.ts

import { createTarget } from "../src/adapters/targets/index.ts";
import { targetSchema } from "../src/core/config/target.ts";
import { createSystemRuntime } from "../src/core/runtime.ts";
import { createSecrets } from "../src/core/secrets/secrets.ts";
import { measureCpuMs, printTable } from "./support/measure.ts";

const url = "https://bot.example/chat";
const plain = {
  url,
  apiKey: "bench-key-4f7a9c",
  body: { message: "{{message}}", history: "{{history}}", session: "{{session}}" },
  reply: { text: "$.answer", evidence: "$.sources[*]", tools: "$.tools[*]", handoff: "$.handoff" },
};
const passage = { title: "Fiyatlar", text: "Beyazlatma 850 TL olup tek seansta yapılır. ".repeat(16) };
const buildJsonBody = (passages: number): string =>
  JSON.stringify({ answer: "Beyazlatma 850 TL.", sources: Array(passages).fill(passage), tools: [], handoff: false });
const token = {
  id: "chatcmpl-1",
  model: "shop",
  choices: [{ index: 0, delta: { content: "kelime " }, finish_reason: null }],
};
const buildStreamBody = (tokens: number): string =>
  `${`data: ${JSON.stringify(token)}\n\n`.repeat(tokens)}data: [DONE]\n\n`;

const rows: string[][] = [];

async function measureReply(
  name: string,
  rawConfig: unknown,
  body: string,
  iterationCount: number,
  loginCount = 0,
): Promise<void> {
  const bytes = new TextEncoder().encode(body);
  const fetchFromMemory = async (): Promise<Response> => new Response(bytes);
  const config = targetSchema.parse(rawConfig);
  const secrets = createSecrets(config, {});
  for (let login = 0; login < loginCount; login += 1)
    secrets.add("token", `eyJhbGciOiJIUzI1NiJ9.${crypto.randomUUID()}`);
  const target = createTarget({ ...createSystemRuntime(secrets), fetch: fetchFromMemory }, config);
  const mihenkMs = await measureCpuMs(
    () => target.open({ runId: "r", admit: async () => {} }).ask("Ne kadar?", []),
    iterationCount,
  );
  const baselineMs = await measureCpuMs(async () => {
    const parts = (await (await fetchFromMemory()).text()).split("data: ").filter((part) => part.startsWith("{"));
    return parts.map((part) => JSON.parse(part));
  }, iterationCount);
  rows.push([name, mihenkMs.toFixed(2), baselineMs.toFixed(2), (mihenkMs / baselineMs).toFixed(1)]);
}

await measureReply("JSON, 1 passage", plain, buildJsonBody(1), 5000);
await measureReply("JSON, 20 passages (15 KB)", plain, buildJsonBody(20), 2000);
await measureReply("The same after 10,000 logins", plain, buildJsonBody(20), 2000, 10_000);
await measureReply("JSON, 1,000 passages (750 KB)", plain, buildJsonBody(1000), 50);
await measureReply("OpenAI stream, 100 tokens", { type: "openai", url }, buildStreamBody(100), 1000);
await measureReply("OpenAI stream, 20,000 tokens", { type: "openai", url }, buildStreamBody(20_000), 5);
printTable(["Reply", "Mihenk, ms", "Read and parse only, ms", "Ratio"], rows);
