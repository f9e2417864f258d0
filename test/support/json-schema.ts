import { readFileSync } from "node:fs";
import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import * as z from "zod";

/** What an editor would flag in a YAML text, by the shipped schemas/config.json or schemas/suite.json. */
export function listSchemaIssues(kind, text) {
  const schema = z.fromJSONSchema(JSON.parse(readFileSync(`schemas/${kind}.json`, "utf8")));
  return schema.safeParse(load(text, { schema: CORE_SCHEMA.withTags(mergeTag) })).error?.issues ?? [];
}
