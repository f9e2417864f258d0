// The customer that a case plays: fixed answers, and the outcome that ends the conversation.
import type * as z from "zod";
import type { Expect } from "./expect.ts";
import { createListSchema, createStrictSchema, text } from "./fields.ts";

export const USER_FIELDS = ["name", "phone", "email", "orderId", "date", "time", "partySize", "nights"] as const;
export type UserField = (typeof USER_FIELDS)[number];

/** As a value: take the bot's first offer. */
export const ANY_VALUE = "any";

const answerSchema = createStrictSchema({
  when: createListSchema(text).refine((phrases) => phrases.length > 0, "is empty: list words of the bot's question"),
  say: text,
});

const fieldsShape = Object.fromEntries(USER_FIELDS.map((field) => [field, text.optional()])) as Record<
  UserField,
  z.ZodOptional<z.ZodString>
>;

export const userSchema = createStrictSchema({ ...fieldsShape, answers: createListSchema(answerSchema).optional() });
export type User = z.output<typeof userSchema>;

/** What follows a script's `turns`. Part of the case's hash. */
export interface UserScript {
  user: User;
  until: Expect;
  /** For each turn that the user writes. */
  expect: Expect;
  /** Scripted turns included. */
  maxTurns: number;
}
