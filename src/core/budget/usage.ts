import * as z from "zod";
import type { Price } from "../config/price.ts";

export const usageSchema = z.object({
  inputTokens: z.number().describe("Cached tokens included"),
  outputTokens: z.number().describe("Thinking included"),
  costUsd: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;

/** `cached` and `cacheWrite` are parts of `input`; thinking is part of `output`. */
export interface Tokens {
  input: number;
  output: number;
  cached?: number;
  cacheWrite?: number;
}

export function computeUsage({ input, output, cached = 0, cacheWrite = 0 }: Tokens, price: Price): Usage {
  const perMillion =
    Math.max(0, input - cached - cacheWrite) * price.input +
    cached * (price.cachedInput ?? price.input) +
    cacheWrite * (price.cacheWrite ?? price.input) +
    output * price.output;
  return { inputTokens: input, outputTokens: output, costUsd: perMillion / 1e6 };
}

export function sumUsage(parts: Iterable<Usage | null | undefined>): Usage {
  const total = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
  for (const part of parts) {
    total.inputTokens += part?.inputTokens ?? 0;
    total.outputTokens += part?.outputTokens ?? 0;
    total.costUsd += part?.costUsd ?? 0;
  }
  return total;
}
