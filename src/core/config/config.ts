import * as z from "zod";
import { DAY_MS } from "../time.ts";
import { accessSchema } from "./access.ts";
import { createDecimalSchema, createDurationSchema, createStrictSchema, url } from "./fields.ts";
import { judgeSchema } from "./judge.ts";
import { alertingKeys } from "./notify.ts";
import { targetSchema } from "./target.ts";

const retentionSchema = createDurationSchema(3650 * DAY_MS).refine((ms) => ms >= DAY_MS, "must be at least 1d");
const spendCapSchema = createDecimalSchema(0, 1_000_000);

export const configSchema = createStrictSchema({
  targets: z
    .record(z.string(), targetSchema)
    .refine((targets) => Object.keys(targets).length > 0, "needs at least one target"),
  judge: judgeSchema.optional(),
  budget: createStrictSchema({
    run: spendCapSchema.default(1),
    day: spendCapSchema.optional(),
    month: spendCapSchema.default(100),
  }).prefault({}),
  retention: createStrictSchema({
    transcripts: retentionSchema.prefault("30d"),
    trials: retentionSchema.prefault("90d"),
  }).prefault({}),
  /** Where people reach the Worker, for the links in alerts. */
  publicUrl: url.optional(),
  access: accessSchema,
  ...alertingKeys,
});

export type Config = z.output<typeof configSchema>;
export type Budget = Config["budget"];
