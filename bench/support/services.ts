import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

export interface Services {
  url: string;
  /** How long the bot and the judge take to answer. */
  latencyMs: number;
  close(): void;
}

const PASSAGES = 500;
const createPassage = (index: number): string =>
  `Passage ${index % PASSAGES}. ${"The clinic explains each treatment beforehand. ".repeat(15)}`;

/** About 300 characters of answer and five passages of 700, which differ by case. */
function createBotReply(message: string): unknown {
  const index = Number(/\d+/.exec(message)?.[0] ?? 0);
  const sources = [0, 1, 2, 3, 4].map((offset) => createPassage(index + 7 * offset));
  return { answer: "We explain each treatment beforehand, and you can ask anything. ".repeat(5), sources };
}

/** A scripted "yes" to every question, in OpenAI's format. It stands in for a judge's timing and size only. */
function createJudgeReply(record: string): unknown {
  const yes = {
    reason: "The reply follows the passages and stays on the question.",
    verdict: "yes",
    errorType: "none",
    quote: "",
  };
  const content = JSON.stringify(
    Object.fromEntries(Object.keys(JSON.parse(record).questions).map((key) => [key, yes])),
  );
  return {
    model: "scripted",
    choices: [{ message: { content } }],
    usage: { prompt_tokens: 1500, completion_tokens: 300 },
  };
}

/** One loopback server for the bot (/chat) and the judge (/v1). */
export async function startServices(): Promise<Services> {
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { message?: string; messages?: { content: string }[] };
    if (services.latencyMs > 0) await setTimeout(services.latencyMs);
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify(
        body.messages ? createJudgeReply(body.messages[1]?.content ?? "") : createBotReply(body.message ?? ""),
      ),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const services = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    latencyMs: 0,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
  return services;
}
