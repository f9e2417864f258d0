import { createRoute, z } from "@hono/zod-openapi";
import { cancelRun } from "../../app/advance-run.ts";
import { startInlineRun } from "../../app/start-inline-run.ts";
import { startRun } from "../../app/start-run.ts";
import { runTick } from "../../app/tick.ts";
import { MAX_INLINE_CASES, readInlineJson } from "../../core/cases/inline.ts";
import { isInlineCaseId, stripInlinePrefix } from "../../core/cases/inline-id.ts";
import { MAX_REPEATS } from "../../core/config/case.ts";
import { nameInputSchema } from "../../core/config/name-input.ts";
import { MAX_CASES } from "../../core/config/suite.ts";
import { NotFoundError } from "../../core/errors.ts";
import { labelledResultSchema, labelledTrialSchema } from "../../core/review/label.ts";
import { getRunId } from "../../core/run/plan.ts";
import { runSchema } from "../../core/run/records.ts";
import { createNameListSchema } from "../input-limits.ts";
import {
  createPageSchema,
  describeJsonBody,
  describeJsonResponse,
  errorResponses,
  idParamsSchema,
  paging,
  queryFlag,
  type Router,
  timeRange,
} from "../router.ts";

const MAX_LABEL_CHARS = 100;
const MAX_TAGS = 1000;

const wait = z.coerce.number().min(0).max(600).default(0).describe("Maximum seconds to wait for the run to end");

const runRequestSchema = z.strictObject({
  suite: nameInputSchema,
  cases: createNameListSchema(MAX_CASES).optional(),
  tags: createNameListSchema(MAX_TAGS).optional(),
  inline: z
    .array(z.unknown())
    .max(MAX_INLINE_CASES)
    .optional()
    .describe("Cases to ask instead of the suite's own, as in a suite but with `id` optional"),
  sample: z.int().min(0).max(MAX_CASES).optional().describe("How many cases on top of the critical ones"),
  repeat: z.int().min(1).max(MAX_REPEATS).optional(),
  monitor: z.boolean().optional().describe("Alert and feed the baseline, as a scheduled run does"),
  label: z.string().trim().min(1).max(MAX_LABEL_CHARS).optional().describe("Marks the run on its suite's chart"),
});

export function registerRunRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "post",
      path: "/api/runs",
      summary: "Start a run",
      request: {
        query: z.strictObject({ wait }),
        headers: z.object({ "idempotency-key": z.string().min(1).max(255).optional() }),
        body: describeJsonBody(runRequestSchema),
      },
      responses: { 202: describeJsonResponse(runSchema, "The run"), ...errorResponses },
    }),
    async (c) => {
      const { app } = c.env;
      const { inline, ...request } = c.req.valid("json");
      const key = c.req.valid("header")["idempotency-key"];
      const options = { key: key && `api:${key}` };
      const id = await (inline
        ? startInlineRun(app, request, readInlineJson(inline), options)
        : startRun(app, request, options));
      return c.json(await c.var.queries.awaitRun(id, c.req.valid("query").wait * 1000), 202);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/runs",
      summary: "List runs, newest first",
      request: {
        query: z.strictObject({ suite: nameInputSchema.optional(), monitor: queryFlag, ...timeRange, ...paging }),
      },
      responses: { 200: describeJsonResponse(createPageSchema(runSchema), "Runs"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listRuns(c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/runs/{id}",
      summary: "Get a run",
      request: { params: idParamsSchema, query: z.strictObject({ wait }) },
      responses: { 200: describeJsonResponse(runSchema, "The run"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.awaitRun(c.req.valid("param").id, c.req.valid("query").wait * 1000), 200),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/runs/{id}/results",
      summary: "List a run's results with their trials and transcripts",
      request: {
        params: idParamsSchema,
        query: z.strictObject({
          wait,
          extra: queryFlag.describe("Also list cases that were asked only to confirm a suspicion"),
          cursor: z
            .string()
            .regex(/^\d{0,5}$/, "Pass the `next` of the page before")
            .optional(),
          limit: paging.limit.unwrap().default(100),
        }),
      },
      responses: { 200: describeJsonResponse(createPageSchema(labelledResultSchema), "Results"), ...errorResponses },
    }),
    async (c) => {
      const query = c.req.valid("query");
      const run = await c.var.queries.awaitRunState(c.req.valid("param").id, query.wait * 1000);
      const page = await c.var.queries.listLabelledResults(run.id, query);
      if (!run.inline) return c.json(page, 200);
      const items = page.items.map((result) => ({
        ...stripInlinePrefix(result),
        trials: result.trials.map(stripInlinePrefix),
      }));
      return c.json({ ...page, items }, 200);
    },
  );

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/runs/{id}/cancel",
      summary: "Stop a run and keep what finished",
      request: { params: idParamsSchema },
      responses: { 200: describeJsonResponse(runSchema, "The run"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      await cancelRun(c.env.app, id);
      return c.json(await c.var.queries.awaitRun(id), 200);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/trials/{id}",
      summary: "Get a trial with its transcript",
      request: { params: idParamsSchema },
      responses: { 200: describeJsonResponse(labelledTrialSchema, "The trial"), ...errorResponses },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const trial = await c.var.queries.findLabelledTrial(id);
      if (!trial) throw new NotFoundError(`There is no trial "${id}".`);
      const isInline = isInlineCaseId(trial.case) && (await c.var.queries.awaitRunState(getRunId(id))).inline;
      return c.json(isInline ? stripInlinePrefix(trial) : trial, 200);
    },
  );

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/tick",
      summary: "Do what the cron does",
      responses: {
        200: describeJsonResponse(z.object({ started: z.array(z.string()) }), "The ids of the runs that were due"),
        ...errorResponses,
      },
    }),
    async (c) => c.json(await runTick(c.env.app, c.env.app.now()), 200),
  );
}
