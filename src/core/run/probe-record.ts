import * as z from "zod";
import { outcomeSchema } from "../checks/reply.ts";
import { ERROR_KINDS } from "../errors.ts";

/** All that is kept of a passing probe. Stored as JSON. */
export const probeRecordSchema = z
  .object({
    at: z.number().describe("Milliseconds since 1970"),
    case: z.string(),
    outcome: outcomeSchema.describe("Of its first trial"),
    errorKind: z.enum(ERROR_KINDS).optional(),
    latencyMs: z.number().optional(),
    isKnownError: z.boolean().optional().describe("A run has attributed this error to the case, so it shows no outage"),
    isExcused: z
      .boolean()
      .optional()
      .describe("A fail on style alone, or one that a second opinion or label overrules"),
    costUsd: z.number().optional().describe("With its confirmations"),
    trial: z.string().optional().describe("Its first trial, unless that passed or became part of `run`"),
    run: z.string().optional().describe("The monitor run that it started"),
  })
  .meta({ id: "Probe" });
export type ProbeRecord = z.infer<typeof probeRecordSchema>;
