import { Hono } from "hono";
import * as z from "zod";
import { messageSchema } from "../../core/config/message.ts";
import { generateBotReply } from "./answer.ts";
import type { Fault } from "./faults.ts";

const chatSchema = z.object({
  message: z.string().min(1).max(4000),
  history: z.array(messageSchema).max(200).default([]),
});

/** The demo bot's own API. It reads `faults` anew for each request. */
export const createBotRoutes = (faults: Set<Fault>): Hono =>
  new Hono().post("/chat", async (c) => {
    if (faults.has("down")) return c.json({ error: "The model is not available." }, 503);
    const { data, error } = chatSchema.safeParse(await c.req.json().catch(() => undefined));
    if (error) return c.json({ error: z.prettifyError(error) }, 400);
    const previousQuestions = data.history.filter(({ role }) => role === "user").map(({ content }) => content);
    const {
      sources = [],
      tools = [],
      cards = [],
      handoff = false,
      ...rest
    } = generateBotReply([...previousQuestions, data.message], faults, Math.random);
    return c.json({ ...rest, sources, tools, cards, handoff });
  });
