import * as z from "zod";
import { createDurationSchema, text } from "../config/fields.ts";
import { nameInputSchema } from "../config/name-input.ts";
import { DAY_MS } from "../time.ts";
import { ALERT_KINDS, type Alert, isQuality } from "./alert.ts";

/** A silence that never expired would hide every later alert. */
export const MAX_SILENCE_MS = 90 * DAY_MS;

export const silenceSchema = z
  .object({
    id: z.string(),
    suite: z.string().nullable().describe("Null mutes every suite"),
    kind: z.enum(ALERT_KINDS).nullable().describe("Null mutes every kind"),
    case: z.string().nullable().describe("Null mutes every case"),
    author: z.string(),
    reason: z.string(),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime(),
  })
  .meta({ id: "Silence" });
export type Silence = z.infer<typeof silenceSchema>;

const MAX_TIME_CHARS = 40;

export const authorSchema = text.max(200);
export const reasonSchema = text.max(1000);

export const silenceRequestSchema = z.strictObject({
  suite: nameInputSchema.optional(),
  kind: z.enum(ALERT_KINDS).optional(),
  case: nameInputSchema.optional().describe("Needs `suite`. The alert still goes out if another case fails"),
  author: authorSchema,
  reason: reasonSchema,
  duration: z
    .string()
    .max(MAX_TIME_CHARS)
    .pipe(createDurationSchema(MAX_SILENCE_MS) as z.ZodType<number, string>)
    .optional()
    .describe("Such as 30m, 4h or 7d. Give this or `expiresAt`"),
  expiresAt: z.iso.datetime({ offset: true }).max(MAX_TIME_CHARS).optional(),
});
export type SilenceRequest = z.output<typeof silenceRequestSchema>;

/** When the alert may be sent again, or null where these active silences do not mute it. */
export function findSilenceEnd(alert: Alert, silences: readonly Silence[]): string | null {
  const matching = silences.filter(
    ({ suite, kind }) => (suite === null || suite === alert.suite) && (kind === null || kind === alert.kind),
  );
  if (matching.length === 0) return null;
  const findLastExpiry = (id: string | null): string =>
    matching.reduce(
      (last, silence) =>
        (silence.case === null || silence.case === id) && silence.expiresAt > last ? silence.expiresAt : last,
      "",
    );
  // A drop is more than its cases, so muting those does not mute it.
  const byCase = isQuality(alert.kind) && alert.kind !== "pass-rate-drop";
  return (byCase ? alert.cases.map(findLastExpiry).sort()[0] : findLastExpiry(null)) || null;
}
