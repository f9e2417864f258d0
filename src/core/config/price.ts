import type * as z from "zod";
import { createDecimalSchema, createStrictSchema } from "./fields.ts";

const perMillion = createDecimalSchema(0, 10_000);

/** USD per million tokens. */
export const priceSchema = createStrictSchema({
  input: perMillion,
  output: perMillion,
  cachedInput: perMillion.optional(),
  cacheWrite: perMillion.optional(),
});

export type Price = z.output<typeof priceSchema>;
