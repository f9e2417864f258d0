// The schema of a target before target.ts merges it with its preset.
import * as z from "zod";
import { parseJson } from "../json.ts";
import {
  createDurationSchema,
  createIntegerSchema,
  createListSchema,
  createStrictSchema,
  EMPTY_VALUE_MESSAGE,
  flag,
  INVALID_PATH_MESSAGE,
  isJsonPath,
  jsonPath,
  name,
  text,
  url,
} from "./fields.ts";
import { maintenanceSchema } from "./maintenance.ts";
import { priceSchema } from "./price.ts";

/** Maps each switchable schema to its non-boolean schema, for the generated JSON Schema. */
export const SWITCHABLE_SCHEMAS = new WeakMap<object, z.ZodType>();

/** Also accepts `true` for the preset's value and `false` for none. Not a union, whose errors would name no cause. */
function createSwitchableSchema<Value>(
  schema: z.ZodType<Value>,
): z.ZodOptional<z.ZodType<Value | boolean | undefined>> {
  const switchableSchema = z.unknown().transform((value, context) => {
    const switched = flag.safeParse(value);
    const parsed = switched.success ? switched : schema.safeParse(value);
    for (const issue of parsed.error?.issues ?? []) context.addIssue({ ...issue });
    return parsed.data;
  });
  SWITCHABLE_SCHEMAS.set(switchableSchema, schema);
  return switchableSchema.optional();
}

/** The first of several paths that finds something is used. */
const paths = createSwitchableSchema(createListSchema(jsonPath));

const pathOrHeader = text.refine(
  (source) => /^header:[\w-]+$/.test(source) || isJsonPath(source),
  `${INVALID_PATH_MESSAGE}, or header:NAME`,
);

const save = z.record(z.string().regex(/^\w+$/), pathOrHeader);

const request = {
  url: url.optional(),
  path: text.regex(/^[/?]/, 'must start with "/"').optional(),
  method: z
    .preprocess(
      (method) => (typeof method === "string" ? method.toUpperCase() : method),
      z.enum(["POST", "PUT", "PATCH", "GET", "DELETE"]),
    )
    .default("POST"),
  headers: z.record(z.string(), z.string()).default({}),
  // JSON that was pasted as text is filled in as JSON too, so that no question can break it.
  body: z
    .json()
    .transform((body) => (typeof body === "string" && /^\s*[{[]/.test(body) ? (parseJson(body) ?? body) : body))
    .optional(),
};

const requestSchema = createStrictSchema(request);
const setupSchema = createStrictSchema({ ...request, save: save.default({}) });
export type RequestConfig = z.output<typeof requestSchema>;
export type SetupConfig = z.output<typeof setupSchema>;

const handoffSchema = z.preprocess(
  (value) => (typeof value === "string" || Array.isArray(value) ? { path: value } : value),
  createStrictSchema({
    path: createListSchema(jsonPath).optional(),
    equals: createListSchema(text).optional(),
    tools: createListSchema(name).optional(),
    phrases: createListSchema(text).optional(),
  }),
);
export type Handoff = z.output<typeof handoffSchema>;

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600 };

/** Text such as "30/m", as requests a second. */
const rate = z
  .union([z.string(), z.number()])
  .transform((rawRate) => {
    const [, count, unit = "s"] = /^([\d.]+)(?: ?\/ ?(s|m|h)(?:ec|econd|in|inute|our)?)?$/.exec(String(rawRate)) ?? [];
    return Number(count) / (SECONDS[unit] ?? 1) || 0;
  })
  .refine(
    (perSecond) => perSecond >= 0.01 && perSecond <= 10_000,
    "must be a rate of at least 36/h, such as 2/s or 30/m",
  );

export const TARGET_TYPES = ["http", "openai", "ai-sdk", "dify", "rasa", "flowise", "n8n", "langgraph"] as const;

export const FIELDS = ["text", "evidence", "tools", "cards", "handoff"] as const;
export type Field = (typeof FIELDS)[number];

/** A schema of its own, so that the generated JSON Schema can also allow `{ file }` here. */
export const knowledgeText = z.string().regex(/\S/, EMPTY_VALUE_MESSAGE);

export const rawTargetSchema = createStrictSchema({
  type: z.enum(TARGET_TYPES).default("http"),
  ...request,
  service: text.regex(/^\w+$/, "must be the name of a service binding, such as BOT").optional(),
  apiKey: text.optional(),
  model: text.optional(),
  api: z.enum(["chat", "responses"]).optional(),
  stream: flag.optional(),
  reply: createStrictSchema({
    format: z.enum(["auto", "json", "sse", "ndjson", "text"]).optional(),
    assemble: z.enum(["none", "openai", "responses", "ai-sdk", "dify", "flowise", "n8n", "langgraph"]).optional(),
    text: paths,
    join: z.string().optional(),
    reasoning: paths,
    cutOff: paths,
    evidence: paths,
    tools: paths,
    cards: paths,
    handoff: createSwitchableSchema(handoffSchema),
    error: paths,
    end: createSwitchableSchema(text.refine((end) => !end.startsWith("$") || isJsonPath(end), INVALID_PATH_MESSAGE)),
    firstToken: paths,
    inputTokens: paths,
    cachedTokens: paths,
    outputTokens: paths,
    costUsd: paths,
    version: createSwitchableSchema(createListSchema(pathOrHeader)),
    save: createSwitchableSchema(save),
    optional: createListSchema(z.enum(FIELDS)).default([]),
  }).prefault({}),
  history: createStrictSchema({
    item: z.json().optional(),
    roles: createStrictSchema({ user: text, assistant: text }).optional(),
    resend: paths,
    replay: flag.optional(),
  }).prefault({}),
  cookies: flag.optional(),
  setup: createSwitchableSchema(
    z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(setupSchema).max(5)),
  ),
  teardown: requestSchema.optional(),
  knowledge: createListSchema(knowledgeText).default([]),
  family: text.optional(),
  price: priceSchema.optional(),
  timeout: createDurationSchema(300_000).default(30_000),
  /** Stays below the 15 minutes after which a waiting run counts as stalled. */
  outageAfter: createDurationSchema(600_000).default(60_000),
  maintenance: maintenanceSchema.optional(),
  concurrency: createIntegerSchema(1, 100).default(4),
  maxCallsPerDay: createIntegerSchema(1, 100_000_000).optional(),
  /** Requests a second, over all runs. */
  rateLimit: rate.optional(),
  testMode: flag.default(false),
});

export type RawTargetConfig = z.output<typeof rawTargetSchema>;
