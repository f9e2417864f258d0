import * as z from "zod";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import type { Case } from "./case.ts";
import {
  createDecimalSchema,
  createDurationSchema,
  createIntegerSchema,
  createListSchema,
  createStrictSchema,
  isoDate,
  isSuccessful,
  schedule,
  text,
  timezone,
} from "./fields.ts";

export const MAX_CASES = 10_000;

const isLocale = (locale: string): boolean => isSuccessful(() => Intl.PluralRules.supportedLocalesOf(locale).length);

const vars = z.record(z.string(), text).optional();

/** What a suite and a file of shared cases have in common. Cases and defaults are checked once variables are filled. */
export const caseFileSchema = createStrictSchema({
  vars,
  defaults: z.record(z.string(), z.unknown()).optional(),
  written: isoDate.optional(),
  cases: z.preprocess(
    (value) => (typeof value === "string" && value !== "" ? [{ include: value }] : value),
    z.array(z.unknown()).min(1, "is empty: a suite with no cases can never fail"),
  ),
});

export type CaseFile = z.output<typeof caseFileSchema>;

export const includeSchema = createStrictSchema({
  include: text,
  vars,
  skip: createListSchema(text).default([]),
  encoding: text
    .refine(
      (label) => isSuccessful(() => new TextDecoder(label)),
      "must be an encoding, such as windows-1254 or utf-16",
    )
    .optional(),
});

export const suiteSchema = createStrictSchema({
  target: text.optional(),
  locale: text.refine(isLocale, "must be a locale, such as tr-TR or en-US").default("en-US"),
  timezone: timezone.default("UTC"),
  schedule: schedule.optional(),
  /** The interval between probes, in milliseconds. The cron trigger fires once a minute. */
  probe: createDurationSchema(DAY_MS)
    .refine((ms) => ms >= MINUTE_MS, "must be at least 1m")
    .optional(),
  sample: z
    .preprocess((value) => (value === "all" ? undefined : value), createIntegerSchema(0, MAX_CASES).optional())
    .optional(),
  /** The minimum drop of the pass rate, in percentage points, that raises an alert. */
  minDrop: createDecimalSchema(0, 100).default(3),
  ...caseFileSchema.shape,
});

export type Suite = Omit<z.output<typeof suiteSchema>, keyof CaseFile> & {
  name: string;
  target: string;
  cases: Case[];
};
