import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { App } from "../app/app.ts";
import { UsageError } from "../core/errors.ts";
import { formatIssues } from "./input-limits.ts";

/** Handlers pass `c.env.app` to use cases, and read through `c.var.queries`. */
export interface HttpEnv {
  Bindings: { app: App };
}

export type Router = OpenAPIHono<HttpEnv>;

export const createRouter = (): Router =>
  new OpenAPIHono<HttpEnv>({
    defaultHook(result) {
      if (!result.success) throw new UsageError(formatIssues(result.error.issues));
    },
  });

interface JsonContent<Schema> {
  description: string;
  content: { "application/json": { schema: Schema } };
}

export const describeJsonResponse = <Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): JsonContent<Schema> => ({
  description,
  content: { "application/json": { schema } },
});

export const describeJsonBody = <Schema extends z.ZodType>(
  schema: Schema,
): JsonContent<Schema> & { required: true } => ({
  ...describeJsonResponse(schema, ""),
  required: true,
});

export const createPageSchema = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> =>
  z.object({ items: z.array(item), next: z.string().nullable().describe("Pass as `cursor` for the next page") });

export const paging = {
  // A client's pagination loop often starts with an empty cursor.
  cursor: z
    .string()
    .max(200)
    .transform((cursor) => cursor || undefined)
    .optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
};

/** An ISO date (midnight in UTC) or timestamp, as epoch milliseconds. */
const timeBoundSchema = z
  .string()
  .max(64)
  // An unescaped "+" of an offset arrives as a space.
  .transform((text) => text.replace(/ (?=\d\d:\d\d$)/, "+"))
  .pipe(
    z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
      error: "must be a date or a time with its offset, such as 2027-01-31 or 2027-01-31T09:00:00Z",
    }),
  )
  .transform(Date.parse)
  .optional();

export const timeRange = {
  since: timeBoundSchema.describe("Inclusive: an ISO timestamp with its offset, or a date for midnight in UTC"),
  until: timeBoundSchema.describe("Exclusive, in the format of `since`"),
};

export const queryFlag = z
  .enum(["true", "false"])
  .transform((value) => value === "true")
  .optional();

export const idParamsSchema = z.object({ id: z.string().max(200) });

const errorSchema = z.object({ error: z.string() }).meta({ id: "Error" });

/** The error responses that any route may return. */
export const errorResponses = {
  400: describeJsonResponse(errorSchema, "The request is not valid"),
  401: describeJsonResponse(errorSchema, "The token is missing or wrong"),
  404: describeJsonResponse(errorSchema, "Nothing has that name or id"),
};
