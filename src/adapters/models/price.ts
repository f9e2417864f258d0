import type { JudgeConfig } from "../../core/config/judge.ts";
import type { Price } from "../../core/config/price.ts";

export const formatUnknownPriceMessage = ({ model }: JudgeConfig): string =>
  `The price of "${model}" is not known, so the budget cannot be enforced. Set judge.price: { input, output } in USD per 1M tokens.`;

/** `judge.price`, or else the list price at `now`. */
export async function findModelPrice(
  { type, model, price, baseUrl }: JudgeConfig,
  now: number,
): Promise<Price | undefined> {
  if (price) return price;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const providerId = type === "gemini" ? "google" : baseUrl ? undefined : "openai";
  const listPrice = calcPrice({ input_tokens: 0, output_tokens: 0 }, model, {
    providerId,
    timestamp: new Date(now),
  })?.model_price;
  // Higher tiers start at 128,000 tokens or more, which a judged record rarely reaches.
  const getBaseRate = (key: string): number | undefined => {
    const value = listPrice?.[key];
    return typeof value === "object" ? value.base : value;
  };
  const [input, output] = [getBaseRate("input_mtok"), getBaseRate("output_mtok")];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cachedInput: getBaseRate("cache_read_mtok"), cacheWrite: getBaseRate("cache_write_mtok") };
}
