// The zod schemas see every value as text and convert it. An editor sees YAML's own types, before any conversion, so
// each schema is widened here to what people write.
import * as z from "zod";
import { caseSchema, defaultsSchema } from "../../core/config/case.ts";
import { configSchema } from "../../core/config/config.ts";
import { flag } from "../../core/config/fields.ts";
import { includeSchema, suiteSchema } from "../../core/config/suite.ts";
import { knowledgeText, SWITCHABLE_SCHEMAS } from "../../core/config/target-keys.ts";
import { DESCRIPTIONS } from "./json-schema-descriptions.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const TEXT: Schema = { type: ["string", "number", "boolean"] };
const VARIABLE = "\\{\\{.+\\}\\}";
const NUMBER_AS_TEXT: Schema = { type: "string", pattern: `^[+\\-\\d\\s.,]+$|${VARIABLE}` };
const FLAG_AS_TEXT: Schema = {
  type: "string",
  pattern: `^([Tt]rue|[Ff]alse|[Yy]es|[Nn]o|[Oo]n|[Oo]ff|TRUE|FALSE|YES|NO|ON|OFF|[YyNn01]|[Ee]vet|[Hh]ay[ıi]r|[Dd]oğru|[Yy]anl[ıi]ş|EVET|HAYIR|DOĞRU|YANLIŞ)$|${VARIABLE}`,
};

/** The loader replaces this with the file's text before the config is validated. */
const KNOWLEDGE_FILE: Schema = {
  type: "object",
  properties: { file: TEXT, encoding: TEXT },
  required: ["file"],
  additionalProperties: false,
};

function replaceSchema(schema: Schema, next: Schema): void {
  for (const key of Object.keys(schema)) delete schema[key];
  Object.assign(schema, next);
}

const addAlternatives = (schema: Schema, ...others: Schema[]): void =>
  replaceSchema(schema, {
    anyOf: [
      ...(schema.anyOf ?? [{ ...schema }]),
      ...others.flatMap((alternative): Schema[] => alternative.anyOf ?? [alternative]),
    ],
  });

/** Adds the short forms that a `z.preprocess` accepts, detected by calling `convert` with sample values. */
function addShortForms(schema: Schema, convert: (value: unknown) => unknown): void {
  const isConverted = (value: unknown): boolean => convert(value) !== value;
  if (schema.type === "array") addAlternatives(schema, schema.items as Schema);
  else if (schema.type === "object")
    addAlternatives(schema, TEXT, ...(isConverted(["a"]) && !isConverted(1) ? [{ type: "array" } as const] : []));
  else if (convert("get") === "GET")
    addAlternatives(schema, { type: "string", pattern: "^(post|put|patch|get|delete)$" });
  else if (schema.format === "date") replaceSchema(schema, { type: "string" });
  else if (convert("all") === undefined) addAlternatives(schema, { const: "all" });
  else if (convert([]) === 0) addAlternatives(schema, { type: "array" });
}

function extendWithYamlForms({ zodSchema, jsonSchema }: { zodSchema: z.core.$ZodTypes; jsonSchema: Schema }): void {
  const { def } = zodSchema._zod;
  const switched = SWITCHABLE_SCHEMAS.get(zodSchema);
  if (zodSchema === knowledgeText) replaceSchema(jsonSchema, { anyOf: [TEXT, KNOWLEDGE_FILE] });
  else if (switched) {
    replaceSchema(jsonSchema, toInputSchema(switched));
    addAlternatives(jsonSchema, toInputSchema(flag));
  } else if (def.type === "string" && jsonSchema.format !== "date") {
    // Keep `pattern` only if no number matches it, because YAML may type the value as a number.
    const pattern = jsonSchema.pattern === "\\S" ? undefined : jsonSchema.pattern;
    if (pattern && !["1", "1.10"].some((number) => new RegExp(pattern).test(number)))
      addAlternatives(jsonSchema, { type: "string", pattern: VARIABLE });
    else replaceSchema(jsonSchema, TEXT);
  } else if (def.type === "number") addAlternatives(jsonSchema, NUMBER_AS_TEXT);
  else if (def.type === "boolean")
    addAlternatives(jsonSchema, { type: "integer", minimum: 0, maximum: 1 }, FLAG_AS_TEXT);
  else if (def.type === "enum") addAlternatives(jsonSchema, { type: "string", pattern: VARIABLE });
  else if (def.type === "pipe" && def.in instanceof z.ZodTransform) {
    const convert = def.in;
    addShortForms(jsonSchema, (value) => convert.parse(value));
  }
}

function toInputSchema(schema: z.ZodType): Schema {
  const jsonSchema = z.toJSONSchema(schema, { target: "draft-7", io: "input", override: extendWithYamlForms });
  // The only references are to "any JSON", which an empty schema says as well.
  return JSON.parse(
    JSON.stringify(jsonSchema, (key, value) => (/^(\$schema|\$ref|definitions)$/.test(key) ? undefined : value)),
  );
}

/** Returns a copy with a description per key. Omits defaults, which zod stores converted (30s as 30000). */
function addDescriptions(schema: Schema, owner = ""): Schema {
  const { default: _, properties, items, anyOf, oneOf, additionalProperties: values, ...rest } = schema;
  const describeNested = (inner: unknown): Schema => addDescriptions(inner as Schema, owner);
  const describeProperty = ([key, inner]: [string, unknown]): [string, Schema] => [
    key,
    {
      description: DESCRIPTIONS[`${owner}.${key}`] ?? DESCRIPTIONS[key],
      ...addDescriptions(inner as Schema, key === "until" ? "expect" : key),
    },
  ];
  return {
    ...rest,
    ...(properties && { properties: Object.fromEntries(Object.entries(properties).map(describeProperty)) }),
    ...(values !== undefined && { additionalProperties: values && describeNested(values) }),
    ...(items && { items: describeNested(items) }),
    ...((anyOf ?? oneOf) && { anyOf: (anyOf ?? oneOf)?.map(describeNested) }),
  };
}

const $schema = "http://json-schema.org/draft-07/schema#";

export const buildConfigJsonSchema = (): Schema => ({
  $schema,
  title: "Mihenk config",
  ...addDescriptions(toInputSchema(configSchema)),
});

/** Also for a file of shared cases, which has some of a suite's keys or is only a list. */
export function buildSuiteJsonSchema(): Schema {
  const list: Schema = { $ref: "#/definitions/cases" };
  const suite = toInputSchema(suiteSchema);
  suite.properties = {
    ...suite.properties,
    defaults: toInputSchema(defaultsSchema),
    cases: { anyOf: [list, { type: "string" }] },
  };
  const cases: Schema = {
    type: "array",
    minItems: 1,
    items: { anyOf: [toInputSchema(caseSchema), toInputSchema(includeSchema)] },
  };
  return {
    $schema,
    title: "Mihenk suite",
    anyOf: [addDescriptions(suite), list],
    definitions: { cases: addDescriptions(cases, "cases") },
  };
}
