// Files are read with every value as text, so that 0850 and 1.250 stay as typed. These fields convert the
// few values that really are numbers, flags or durations.

import parseJsonPath from "jsonpath-rfc9535/parser";
import * as z from "zod";
import { isRecord } from "../json.ts";
import { suggestName } from "../suggest.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../time.ts";
import { findDates, type ParsedDate } from "../values/dates.ts";
import { validateSchedule } from "../values/schedule.ts";

export const EMPTY_VALUE_MESSAGE = 'is empty: give it a value, in quotes if it starts with "#", or remove it';

export const text = z.string().regex(/\S/, EMPTY_VALUE_MESSAGE);

/** A tag or a tool. `notTools: book, cancel` would otherwise forbid one tool that no bot has. */
export const name = text.refine((value) => !value.includes(","), "holds a comma: write several names as [a, b]");

const toNumber = (value: unknown): unknown =>
  typeof value === "string" && /^\s*[+-]?(\d+\.?\d*|\.\d+)\s*$/.test(value) ? Number(value) : value;

/**
 * A spreadsheet may write 3 as 3,00 and 1200 as 1.200. 1.000 is not converted, because it is 1 in en-GB and 1000 in
 * tr-TR.
 */
function toWholeNumber(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (/^\s*[+-]?\d+([.,]00?)?\s*$/.test(value)) return Number.parseInt(value, 10);
  return /^[1-9]\d{0,2}(?![.,]000$)([.,\s]\d{3})+$/.test(value) ? Number(value.replace(/\D/g, "")) : value;
}

export const createIntegerSchema = (min: number, max: number): z.ZodType<number> =>
  z.preprocess(
    toWholeNumber,
    z
      .int({ error: `must be a whole number from ${min} to ${max}, in digits alone` })
      .min(min)
      .max(max),
  );

export const createDecimalSchema = (min: number, max: number): z.ZodType<number> =>
  z.preprocess(
    toNumber,
    z
      .number({ error: `must be a number from ${min} to ${max}, such as 2.50` })
      .min(min)
      .max(max),
  );

// Turkish Excel saves its booleans as DOĞRU and YANLIŞ.
const FLAGS = new Map([
  ...["true", "yes", "y", "on", "1", "evet", "doğru"].map((word) => [word, true] as const),
  ...["false", "no", "n", "off", "0", "hayır", "hayir", "yanlış", "yanliş"].map((word) => [word, false] as const),
]);

export const flag: z.ZodType<boolean> = z.preprocess(
  (value) => (typeof value === "string" ? (FLAGS.get(value.trim().toLowerCase()) ?? value) : value),
  z.boolean({ error: "must be true or false" }),
);

const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

/** Text such as "30s", as milliseconds. */
export const createDurationSchema = (maxMs: number): z.ZodType<number> =>
  z
    .string()
    .regex(DURATION, "must be a duration with its unit, such as 500ms, 30s, 5m, 4h or 7d")
    .transform((value) => {
      const [, amount, unit = ""] = DURATION.exec(value) ?? [];
      return Math.round(Number(amount) * (UNIT_MS[unit] ?? 0));
    })
    .refine((ms) => ms > 0 && ms <= maxMs, `must be more than 0 and at most ${maxMs / 1000}s`);

/** A list, where one item may be written without brackets. */
export const createListSchema = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (typeof value === "string" || isRecord(value) ? [value] : value), z.array(item));

/** A spreadsheet rewrites a date in its own way, so any spelling is taken that has a year and one meaning. */
function toIsoDate(value: unknown): unknown {
  if (typeof value !== "string" || /^\d{4}-\d\d-\d\d$/.test(value)) return value;
  const [date, secondDate] = findDates(value, "en");
  if (!date?.day || !date.year || secondDate || isAmbiguous(date)) return value;
  return [date.year, date.month, date.day].map((part) => String(part.value).padStart(2, "0")).join("-");
}

export const isAmbiguous = ({ ambiguous, day, month }: ParsedDate): boolean =>
  ambiguous === true && day?.value !== month.value;

export const isoDate: z.ZodType<string> = z.preprocess(
  toIsoDate,
  z.iso.date({
    error: ({ input }) =>
      `must be a date that can be read only one way, such as 2026-11-03, and not ${JSON.stringify(input)}`,
  }),
);

export const isSuccessful = (attempt: () => unknown): boolean => {
  try {
    return Boolean(attempt());
  } catch {
    return false;
  }
};

// The first use of a time zone costs about 10 ms, which a suite in UTC need not pay. Intl would accept "PST", which Temporal refuses.
export const timezone = text.refine(
  (zone) => zone === "UTC" || isSuccessful(() => Temporal.Now.zonedDateTimeISO(zone)),
  "must be a time zone, such as Europe/Istanbul",
);

export const schedule = text.superRefine((cron, context) => {
  const message = validateSchedule(cron);
  if (message) context.addIssue({ code: "custom", message });
});

export const url = text.refine(
  (value) => value.includes("${") || (/^https?:\/\//i.test(value) && URL.canParse(value)),
  "must be a URL that starts with https:// or http://, or a ${SECRET}",
);

export function isJsonPath(path: string): boolean {
  try {
    parseJsonPath(path);
    return true;
  } catch {
    return false;
  }
}

export const INVALID_PATH_MESSAGE = "must be a JSONPath, such as $.answer or $.sources[*]";
export const jsonPath = text.refine(isJsonPath, INVALID_PATH_MESSAGE);

const COMMA_HINT = " If it is the end of a text that holds a comma, put that text in quotes.";

/** Rejects unknown keys, because a misspelt check would be ignored and its case would pass. */
export function createStrictSchema<Shape extends z.ZodRawShape>(
  shape: Shape,
  nestedKeys: string[] = [],
): z.ZodObject<Shape, z.core.$strict> {
  const knownKeys = [...Object.keys(shape), ...nestedKeys];
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys
            .map((key) => `unknown key "${key}". ${suggestName(key, knownKeys)}${/[\s?!]/.test(key) ? COMMA_HINT : ""}`)
            .join("\n")
        : undefined,
  });
}
