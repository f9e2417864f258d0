import { createRoute, z } from "@hono/zod-openapi";
import { acceptNewBaseline } from "../../app/alerts/accept.ts";
import { testNotifiers } from "../../app/alerts/test-notifiers.ts";
import { alertSchema } from "../../core/alerts/alert.ts";
import { deliverySchema } from "../../core/alerts/message.ts";
import { authorSchema, reasonSchema } from "../../core/alerts/silence.ts";
import { nameInputSchema } from "../../core/config/name-input.ts";
import {
  createPageSchema,
  describeJsonBody,
  describeJsonResponse,
  errorResponses,
  paging,
  type Router,
  timeRange,
} from "../router.ts";
import { registerSilenceRoutes } from "./silences.ts";

export function registerAlertRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "get",
      path: "/api/alerts",
      summary: "List alerts, newest first",
      request: {
        query: z.strictObject({
          suite: nameInputSchema.optional(),
          kind: alertSchema.shape.kind.optional(),
          state: alertSchema.shape.state.optional(),
          ...timeRange,
          ...paging,
        }),
      },
      responses: { 200: describeJsonResponse(createPageSchema(alertSchema), "Alerts"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listAlerts(c.req.valid("query")), 200),
  );

  registerSilenceRoutes(router);

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/suites/{name}/baseline",
      summary: "Accept what the bot does now as the new baseline",
      description:
        "Resolves `pass-rate-drop`, `case-regressed`, `case-failing`, `case-stale` and `judge-changed`. An accepted case is reported again if it gets worse, or is repaired and then fails. Alerts of critical cases stay.",
      request: {
        params: z.object({ name: nameInputSchema }),
        body: describeJsonBody(z.strictObject({ author: authorSchema, reason: reasonSchema.optional() })),
      },
      responses: {
        200: describeJsonResponse(createPageSchema(alertSchema), "The suite's alerts that still fire"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const { app } = c.env;
      const { name: suite } = c.req.valid("param");
      await acceptNewBaseline(app, suite, c.req.valid("json"));
      return c.json(await c.var.queries.listAlerts({ suite, state: "firing", limit: 50 }), 200);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/deliveries",
      summary: "List the messages to notifiers, newest first",
      request: { query: z.strictObject({ state: deliverySchema.shape.state.optional(), ...paging }) },
      responses: { 200: describeJsonResponse(createPageSchema(deliverySchema), "Deliveries"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.listDeliveries(c.req.valid("query")), 200),
  );

  router.openapi(
    createRoute({
      method: "post",
      path: "/api/notifiers/test",
      summary: "Send a test to every notifier",
      responses: {
        202: describeJsonResponse(
          createPageSchema(z.object({ id: z.string(), notifier: z.string() })),
          "The deliveries",
        ),
        ...errorResponses,
      },
    }),
    async (c) => c.json({ items: await testNotifiers(c.env.app), next: null }, 202),
  );
}
