// What a call to a model reserves of the budget.
import { computeUsage } from "../budget/usage.ts";
import type { Price } from "../config/price.ts";
import { getByteLength } from "../text.ts";
import type { ModelPrompt } from "./model.ts";
import { describeOutputShape } from "./output-shape.ts";

export const computeWorstCaseUsd = (inputTokens: number, outputTokens: number, price: Price): number =>
  computeUsage(
    { input: inputTokens, output: outputTokens },
    { ...price, input: Math.max(price.input, price.cacheWrite ?? 0) },
  ).costUsd;

/** A token is at least one byte, so this is never too low. */
export const computeReservationUsd = (
  { instructions, record, schema }: ModelPrompt,
  outputTokens: number,
  price: Price,
): number =>
  computeWorstCaseUsd(
    getByteLength(instructions + describeOutputShape(schema) + record + JSON.stringify(schema)),
    outputTokens,
    price,
  );
