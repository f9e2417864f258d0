import { createRoute, z } from "@hono/zod-openapi";
import { createSilence, endSilence } from "../../app/alerts/silences.ts";
import { silenceRequestSchema, silenceSchema } from "../../core/alerts/silence.ts";
import {
  createPageSchema,
  describeJsonBody,
  describeJsonResponse,
  errorResponses,
  idParamsSchema,
  paging,
  queryFlag,
  type Router,
} from "../router.ts";

export function registerSilenceRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "post",
      path: "/api/silences",
      summary: "Mute alerts for a duration",
      request: { body: describeJsonBody(silenceRequestSchema) },
      responses: { 201: describeJsonResponse(silenceSchema, "The silence"), ...errorResponses },
    }),
    async (c) => c.json(await createSilence(c.env.app, c.req.valid("json")), 201),
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/silences",
      summary: "List the active silences, newest first",
      request: { query: z.strictObject({ expired: queryFlag.describe("True adds those that have ended"), ...paging }) },
      responses: { 200: describeJsonResponse(createPageSchema(silenceSchema), "Silences"), ...errorResponses },
    }),
    async (c) => {
      const { expired, ...page } = c.req.valid("query");
      return c.json(
        await c.var.queries.listSilences({ ...page, activeAt: expired ? undefined : c.env.app.now() }),
        200,
      );
    },
  );

  router.openapi(
    createRoute({
      method: "delete",
      path: "/api/silences/{id}",
      summary: "End a silence, and send the notifications that it suppressed",
      request: { params: idParamsSchema },
      responses: { 200: describeJsonResponse(silenceSchema, "The silence"), ...errorResponses },
    }),
    async (c) => c.json(await endSilence(c.env.app, c.req.valid("param").id), 200),
  );
}
