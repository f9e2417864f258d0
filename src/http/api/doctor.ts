import { createRoute, z } from "@hono/zod-openapi";
import { checkWorker } from "../../app/doctor/check-worker.ts";
import { doctorReportSchema, MAX_SUBJECT_CHARS } from "../../core/deploy/doctor-result.ts";
import { describeJsonBody, describeJsonResponse, errorResponses, type Router } from "../router.ts";

const requestSchema = z.strictObject({
  subject: z
    .string()
    .max(MAX_SUBJECT_CHARS)
    .optional()
    .describe("One of `subjects`, such as `queue` or `target clinic`"),
});

export function registerDoctorRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "post",
      path: "/api/doctor",
      summary: "Have the Worker check one of its dependencies, or list them",
      request: { body: describeJsonBody(requestSchema) },
      responses: {
        200: describeJsonResponse(doctorReportSchema, "The results, also of a failed check"),
        ...errorResponses,
      },
    }),
    async (c) => {
      const pendingReport = checkWorker(c.env.app, c.req.valid("json").subject, new URL(c.req.url).hostname);
      // If the caller disconnects, the teardown is still sent and the cost is still settled.
      c.executionCtx.waitUntil(Promise.allSettled([pendingReport]));
      return c.json(await pendingReport, 200);
    },
  );
}
