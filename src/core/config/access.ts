import * as z from "zod";
import { BUILT_IN_SECRETS, listSecretNames } from "../secrets/secrets.ts";
import { createListSchema, createStrictSchema, text } from "./fields.ts";

const accessEntrySchema = createStrictSchema({
  name: text.max(60),
  token: text.refine(
    (token) => !BUILT_IN_SECRETS.some((name) => listSecretNames(token).includes(name)),
    "must be a secret of its own, such as ${SHOP_TOKEN}: MIHENK_TOKEN and MIHENK_READ_TOKEN open every suite",
  ),
  suites: createListSchema(text).refine((suites) => suites.length > 0, "is empty: name a suite, or remove the entry"),
});

/** Read-only tokens, each limited to its `suites`. */
export const accessSchema = z
  .array(accessEntrySchema)
  .max(250)
  .superRefine((entries, context) => {
    for (const key of ["name", "token"] as const) {
      for (const [index, entry] of entries.entries()) {
        const firstIndex = entries.findIndex((other) => other[key] === entry[key]);
        if (firstIndex < index)
          context.addIssue({ code: "custom", path: [index, key], message: `is already used by access[${firstIndex}]` });
      }
    }
  })
  .default([]);
