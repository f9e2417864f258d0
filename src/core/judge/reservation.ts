// What a call to the judge reserves of the budget.
import type { Price } from "../config/price.ts";
import { computeWorstCaseUsd } from "../model/reservation.ts";
import { getByteLength } from "../text.ts";
import { INSTRUCTIONS } from "./prompt.ts";

/** About the size of a prompt's record, schema and output shape, with the standard questions and a short reply. */
const MIN_RECORD_BYTES = 3900;

/** The reservation for a short reply. A budget cap with less remaining counts as exhausted. */
export const computeMinReservationUsd = (outputTokens: number, price: Price): number =>
  computeWorstCaseUsd(getByteLength(INSTRUCTIONS) + MIN_RECORD_BYTES, outputTokens, price);
