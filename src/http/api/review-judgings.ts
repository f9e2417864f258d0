import { createRoute, z } from "@hono/zod-openapi";
import { startCalibration, startRejudging } from "../../app/review/start-judging.ts";
import { authorSchema } from "../../core/alerts/silence.ts";
import { calibrationSchema } from "../../core/review/calibration.ts";
import { rejudgingSchema } from "../../core/review/rejudging.ts";
import {
  createPageSchema,
  describeJsonResponse,
  errorResponses,
  idParamsSchema,
  paging,
  queryFlag,
  type Router,
} from "../router.ts";

const wait = z.coerce.number().min(0).max(600).default(0).describe("Maximum seconds to wait for it to end");
/** A lower page limit, because a report can be large. */
const reportPagingSchema = z.strictObject({ ...paging, limit: paging.limit.unwrap().max(50).default(20) });

export function registerJudgingRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "post",
      path: "/api/calibrations",
      summary: "Start a calibration, or get the one that is running",
      request: {
        query: z.strictObject({
          wait,
          accept: queryFlag.describe("Make its result the reference, even if it is worse"),
          author: authorSchema
            .optional()
            .describe("With `accept`: the name in the message that resolves `judge-drift`"),
        }),
      },
      responses: { 202: describeJsonResponse(calibrationSchema, "The calibration"), ...errorResponses },
    }),
    async (c) => {
      const query = c.req.valid("query");
      const id = await startCalibration(c.env.app, { accept: query.accept, author: query.author });
      return c.json(await c.var.queries.awaitCalibration(id, query.wait * 1000), 202);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/calibrations",
      summary: "List calibrations, newest first",
      request: { query: reportPagingSchema },
      responses: { 200: describeJsonResponse(createPageSchema(calibrationSchema), "Calibrations"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listCalibrations(c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/calibrations/{id}",
      summary: "Get a calibration",
      request: { params: idParamsSchema, query: z.strictObject({ wait }) },
      responses: { 200: describeJsonResponse(calibrationSchema, "The calibration"), ...errorResponses },
    }),
    async (c) =>
      c.json(await c.var.queries.awaitCalibration(c.req.valid("param").id, c.req.valid("query").wait * 1000), 200),
  );

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/runs/{id}/rejudge",
      summary: "Judge a run's stored replies again, without asking the bot",
      request: { params: idParamsSchema, query: z.strictObject({ wait }) },
      responses: { 202: describeJsonResponse(rejudgingSchema, "The rejudging"), ...errorResponses },
    }),
    async (c) => {
      const id = await startRejudging(c.env.app, c.req.valid("param").id);
      return c.json(await c.var.queries.awaitRejudging(id, c.req.valid("query").wait * 1000), 202);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/runs/{id}/rejudgings",
      summary: "List a run's rejudgings, newest first",
      request: { params: idParamsSchema, query: reportPagingSchema },
      responses: { 200: describeJsonResponse(createPageSchema(rejudgingSchema), "Rejudgings"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listRejudgings(c.req.valid("param").id, c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/rejudgings/{id}",
      summary: "Get a rejudging",
      request: { params: idParamsSchema, query: z.strictObject({ wait }) },
      responses: { 200: describeJsonResponse(rejudgingSchema, "The rejudging"), ...errorResponses },
    }),
    async (c) =>
      c.json(await c.var.queries.awaitRejudging(c.req.valid("param").id, c.req.valid("query").wait * 1000), 200),
  );
}
