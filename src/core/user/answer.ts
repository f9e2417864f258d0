// One part of a message that a case's user sends, as it is stored and as the API gives it.
import * as z from "zod";

export const userAnswerSchema = z.object({
  reason: z
    .enum(["asked", "matched", "offered", "corrected", "confirmed", "opening", "closing", "acknowledged", "model"])
    .describe("The rule that chose this answer"),
  key: z.string().optional().describe("The field of `user`, or the first phrase of the entry of `answers`"),
  text: z.string(),
});
export type UserAnswer = z.infer<typeof userAnswerSchema>;

export function describeAnswer({ reason, key }: UserAnswer): string {
  const descriptions: Record<UserAnswer["reason"], string> = {
    asked: `the bot asked for ${key}`,
    matched: `the bot's question matches the answer for "${key}"`,
    offered: `the bot offered a choice of ${key}`,
    corrected: `the bot's summary had another ${key}`,
    confirmed: "the bot asked for a confirmation, and stated no value that differs",
    opening: "the bot asked what the user wants",
    closing: "the bot asked whether there is anything else",
    acknowledged: "the bot asked nothing",
    model: `no rule fit, and the judge's model chose "${key}"`,
  };
  return descriptions[reason];
}
