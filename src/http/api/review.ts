import { createRoute, z } from "@hono/zod-openapi";
import { addLabel } from "../../app/review/add-label.ts";
import { comparisonSchema } from "../../core/compare/compare.ts";
import { labelRequestSchema, labelSchema, reviewItemSchema } from "../../core/review/label.ts";
import {
  createPageSchema,
  describeJsonBody,
  describeJsonResponse,
  errorResponses,
  idParamsSchema,
  paging,
  type Router,
} from "../router.ts";
import { registerJudgingRoutes } from "./review-judgings.ts";

const name = z.string().max(200);

const judgeInputSchema = z.object({
  turn: z.number(),
  instructions: z.string(),
  record: z.string().describe("JSON"),
  exact: z.boolean().describe("False where the judge's model, prompt or settings have changed since"),
});

export function registerReviewRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "get",
      path: "/api/review",
      summary: "List the trials that wait for a label, most useful first",
      request: { query: z.strictObject({ suite: name.optional(), ...paging }) },
      responses: {
        200: describeJsonResponse(createPageSchema(reviewItemSchema), "The review queue"),
        ...errorResponses,
      },
    }),
    async (c) => c.json(await c.var.queries.listReviewQueue(c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/labels",
      summary: "Label a trial",
      request: { body: describeJsonBody(labelRequestSchema) },
      responses: { 201: describeJsonResponse(labelSchema, "The label"), ...errorResponses },
    }),
    async (c) => c.json(await addLabel(c.env.app, c.req.valid("json")), 201),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/labels",
      summary: "List labels, newest first",
      request: {
        query: z.strictObject({ trial: name.optional(), run: name.optional(), suite: name.optional(), ...paging }),
      },
      responses: { 200: describeJsonResponse(createPageSchema(labelSchema), "Labels"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listLabels(c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/trials/{id}/judge-input",
      summary: "Get what the judge was sent for each turn of a trial",
      request: { params: idParamsSchema },
      responses: {
        200: describeJsonResponse(createPageSchema(judgeInputSchema), "One item for each judged turn"),
        ...errorResponses,
      },
    }),
    async (c) => c.json({ items: await c.var.queries.getJudgeInputs(c.req.valid("param").id), next: null }, 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/compare",
      summary: "Compare two runs case by case",
      request: {
        query: z.strictObject({ a: name.describe("The reference run"), b: name.describe("The candidate") }),
      },
      responses: { 200: describeJsonResponse(comparisonSchema, "Run B compared with run A"), ...errorResponses },
    }),
    async (c) => {
      const { a, b } = c.req.valid("query");
      return c.json(await c.var.queries.compareRuns(a, b), 200);
    },
  );

  registerJudgingRoutes(router);
}
