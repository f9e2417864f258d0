import * as z from "zod";
import { isRecord, type Json } from "../json.ts";
import { createDurationSchema, createIntegerSchema, createStrictSchema, flag, text, url } from "./fields.ts";
import { priceSchema } from "./price.ts";

export const judgeSchema = createStrictSchema({
  type: z.enum(["gemini", "openai"]),
  model: text,
  apiKey: text.regex(/^\$\{\w+\}$/, "must name a secret, such as ${GEMINI_API_KEY}, so that the key stays out of git"),
  baseUrl: url.optional(),
  price: priceSchema.optional(),
  family: text.optional(),
  allowSameFamily: flag.default(false),
  /** `default` sends no level, for models that take none. Unset, it is chosen from the model's name. */
  thinking: z.enum(["default", "minimal", "low", "medium", "high"]).optional(),
  maxOutputTokens: createIntegerSchema(256, 64_000).default(4096),
  timeout: createDurationSchema(300_000).default(30_000),
});

export type JudgeConfig = z.output<typeof judgeSchema>;

/** `model` matches a model's name. `vendor` matches a router's prefix, or a word of a configured `family`. */
const FAMILIES: readonly { family: string; model: RegExp; vendor: RegExp }[] = [
  { family: "google", model: /gemini|gemma/, vendor: /google/ },
  // Products such as "privategpt" and "clinic-gpt" are not OpenAI's models.
  {
    family: "openai",
    model: /(?<![a-z])(?:chat)?gpt[-_ ]?(?:\d(?!all)|oss|chat)|^gpt-(?!j\b|neo)|^(?:ft:)?o\d\b/,
    vendor: /openai|gpt/,
  },
  { family: "anthropic", model: /claude/, vendor: /anthropic/ },
  { family: "meta", model: /(?<!o)llama(?![-_. ]?(?:cpp|index|file|stack))/, vendor: /^meta\b/ },
  { family: "mistral", model: /(?:mis|mix|minis|magis|codes|devs|pix)tral/, vendor: /mistral/ },
  { family: "qwen", model: /qwen|\bqwq\b/, vendor: /qwen|alibaba/ },
  { family: "deepseek", model: /deepseek/, vendor: /deepseek/ },
  { family: "xai", model: /\bgrok-\d/, vendor: /^x-?ai\b|grok/ },
];

/** A name can hold two families, as "deepseek-r1-distill-llama" does. The first one made the model. */
const findFamilyByModelName = (name: string): string | undefined =>
  FAMILIES.filter(({ model }) => model.test(name)).sort((a, b) => name.search(a.model) - name.search(b.model))[0]
    ?.family;

const findFamilyByVendor = (name: string): string | undefined =>
  FAMILIES.find(({ vendor }) => vendor.test(name))?.family;

/** The name decides before the prefix, because some routers put "openai/" before any compatible model. */
function inferFamily(model: string): string | undefined {
  const segments = model.toLowerCase().split("/");
  return findFamilyByModelName(segments.at(-1) ?? "") ?? findFamilyByVendor(segments.at(-2) ?? "");
}

const normalizeFamily = (family: string): string =>
  inferFamily(family) ?? findFamilyByVendor(family.toLowerCase()) ?? family.toLowerCase();

/** Uses `model` before `type`, because `type: openai` also serves other vendors' models. */
function getJudgeFamily({ family, model, type, baseUrl }: JudgeConfig): string {
  if (family) return normalizeFamily(family);
  return inferFamily(model) ?? (type === "openai" && baseUrl ? model.toLowerCase() : normalizeFamily(type));
}

export interface SharedFamily {
  family: string;
  /** The target's model, if `family` was inferred from it. */
  targetModel?: string;
}

/** The family of both the judge and the target, if they have the same. A target's `model` is in its request body. */
export function findSharedFamily(
  judge: JudgeConfig,
  target: { family?: string; body?: Json },
): SharedFamily | undefined {
  const family = getJudgeFamily(judge);
  if (target.family) return normalizeFamily(target.family) === family ? { family: target.family } : undefined;
  const targetModel = isRecord(target.body) ? target.body.model : undefined;
  // The name of a `${SECRET}` says nothing reliable about its value.
  if (typeof targetModel !== "string" || targetModel.includes("${")) return undefined;
  return (inferFamily(targetModel) ?? targetModel.toLowerCase()) === family ? { family, targetModel } : undefined;
}
