import { createRoute, z } from "@hono/zod-openapi";
import { findHealthProblem } from "../../app/alerts/health.ts";
import { describeJsonResponse, type Router } from "../router.ts";

const healthSchema = z.object({ ok: z.boolean() });

export function registerHealthRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "get",
      path: "/health",
      summary: "Whether ticks and due runs are happening, and alerts can go out",
      security: [],
      responses: {
        200: describeJsonResponse(healthSchema, "They are"),
        503: describeJsonResponse(
          healthSchema,
          "They have stopped, a page has no notifier or was not accepted, or every notifier is failing",
        ),
      },
    }),
    async (c) =>
      (await findHealthProblem(c.env.app).catch(() => true)) ? c.json({ ok: false }, 503) : c.json({ ok: true }, 200),
  );
}
