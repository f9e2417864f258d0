import * as z from "zod";
import { DETECTABLE_LANGUAGES } from "../language.ts";
import { validateRegex } from "../regex.ts";
import { foldText } from "../text.ts";
import { validateExpectedDate } from "../values/expected-date.ts";
import {
  createDurationSchema,
  createIntegerSchema,
  createListSchema,
  createStrictSchema,
  flag,
  jsonPath,
  name,
  text,
} from "./fields.ts";

const phrase = text.refine(
  (value) => !value.trim() || foldText(value) !== "",
  "contains only Markdown markup, which is ignored here: use matches or notMatches",
);

const createNonEmptyListSchema = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  createListSchema(item).refine((items) => items.length > 0, "is an empty list, which checks nothing");

const phrases = createNonEmptyListSchema(phrase);

const createValidatedTextSchema = (validate: (value: string) => string | undefined): z.ZodString =>
  text.superRefine((value, context) => {
    const message = validate(value);
    if (message) context.addIssue({ code: "custom", message });
  });

const regex = createValidatedTextSchema(validateRegex);

const count = createIntegerSchema(0, 1000);
const range = createStrictSchema({ min: count.optional(), max: count.optional() }).refine(
  ({ min, max }) => (min ?? max) !== undefined && (min ?? 0) <= (max ?? Infinity),
  "needs min, max or both, with min no larger than max",
);

const createValueMapSchema = (key: z.ZodString): z.ZodType<Record<string, unknown>> =>
  z.record(z.string(), z.json()).superRefine((values, context) => {
    if (Object.keys(values).length === 0)
      context.addIssue({ code: "custom", message: "is empty, which checks nothing" });
    for (const written of Object.keys(values)) {
      const message = key.safeParse(written).error?.issues[0]?.message;
      if (message) context.addIssue({ code: "custom", path: [written], message });
    }
  });

const toolSchema = createStrictSchema({ name, input: createValueMapSchema(text).optional() });
export type ExpectedTool = z.output<typeof toolSchema>;

/** A tool with no `input` is kept as its name, which is how its case was hashed before inputs could be expected. */
const expectedToolSchema = z
  .preprocess((value) => (typeof value === "string" ? { name: value } : value), toolSchema)
  .transform((tool): string | ExpectedTool => (tool.input ? tool : tool.name));

function validateSourceUrl(value: string): string | undefined {
  if (value.includes("${")) return "cannot hold a ${SECRET}: the page must be public, and its URL is shown in reports";
  const url = /^https?:\/\/\S+$/i.test(value) ? URL.parse(value) : null;
  if (!url || value.includes("{{"))
    return "must be a URL that starts with https:// or http://, with no space or {{date}}";
  return url.username || url.password ? "must hold no user name or password: the page must be public" : undefined;
}

const agreesWithSchema = z.preprocess(
  (value) => (typeof value === "string" ? { url: value } : value),
  createStrictSchema({ url: createValidatedTextSchema(validateSourceUrl), item: text.optional() }),
);

const language = z
  .string()
  .transform((tag) =>
    tag
      .trim()
      .toLowerCase()
      .replace(/[-_].*/, ""),
  )
  .refine(
    (code) => DETECTABLE_LANGUAGES.includes(code),
    `must be the code of a language that can be detected: ${DETECTABLE_LANGUAGES.join(", ")}`,
  );

export const expectSchema = createStrictSchema({
  action: z.enum(["answer", "handoff", "decline", "clarify"]).optional(),
  contains: phrases.optional(),
  containsAny: phrases.optional(),
  notContains: phrases.optional(),
  matches: createNonEmptyListSchema(regex).optional(),
  notMatches: createNonEmptyListSchema(regex).optional(),
  cards: z.preprocess((value) => (typeof value === "object" ? value : { min: value, max: value }), range).optional(),
  tools: createNonEmptyListSchema(expectedToolSchema).optional(),
  notTools: createNonEmptyListSchema(name).optional(),
  fields: createValueMapSchema(jsonPath).optional(),
  evidence: phrases.optional(),
  language: language.optional(),
  reference: text.optional(),
  agreesWith: agreesWithSchema.optional(),
  minChars: createIntegerSchema(0, 1_000_000).optional(),
  maxChars: createIntegerSchema(0, 1_000_000).optional(),
  maxLatency: createDurationSchema(300_000).optional(),
  notRepeated: flag.optional(),
  date: createValidatedTextSchema(validateExpectedDate).optional(),
  /** Turns the facts check on or off; by default it is on where the target maps evidence. */
  facts: flag.optional(),
  /** Turns the judge's `grounded` verdict on or off; by default it is on where the target maps evidence. */
  grounded: flag.optional(),
  /** `false` turns the judge's `concise` verdict off. */
  concise: flag.optional(),
  rubric: createNonEmptyListSchema(text).optional(),
});

export type Expect = z.output<typeof expectSchema>;
export type Action = NonNullable<Expect["action"]>;
