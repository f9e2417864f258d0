import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { version } from "../../package.json";
import { getErrorMessage, NotFoundError, UsageError } from "../core/errors.ts";
import { registerAlertRoutes } from "./api/alerts.ts";
import { registerDoctorRoutes } from "./api/doctor.ts";
import { registerHealthRoutes } from "./api/health.ts";
import { registerReviewRoutes } from "./api/review.ts";
import { registerRunRoutes } from "./api/runs.ts";
import { registerSuiteRoutes } from "./api/suites.ts";
import { isPageRequest, requireToken } from "./auth.ts";
import { renderErrorPage } from "./dashboard/pages/error.tsx";
import { registerDashboardRoutes, registerLoginRoutes } from "./dashboard/routes.tsx";
import { registerReportApiRoute } from "./monthly/routes.ts";
import { createRouter, type Router } from "./router.ts";
import { registerSlackRoutes } from "./slack/routes.ts";

const MAX_REQUEST_BYTES = 1_000_000;

export function createRoutes(): Router {
  const router = createRouter();
  router.use(
    bodyLimit({
      maxSize: MAX_REQUEST_BYTES,
      onError: (c) => c.json({ error: `The request is over ${MAX_REQUEST_BYTES} bytes.` }, 413),
    }),
  );

  registerHealthRoutes(router);
  registerSlackRoutes(router);
  registerLoginRoutes(router);

  // Every route below this line requires authentication.
  router.use(requireToken);
  registerRunRoutes(router);
  registerSuiteRoutes(router);
  registerAlertRoutes(router);
  registerDoctorRoutes(router);
  registerReviewRoutes(router);
  registerReportApiRoute(router);
  registerDashboardRoutes(router);

  router.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  router.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "Mihenk", version }, security: [{ token: [] }] });

  router.notFound((c) => c.json({ error: "There is no such route. See /openapi.json." }, 404));
  router.onError((error, c) => {
    const { app } = c.env;
    const body = { error: app.secrets.redact(error.message) };
    if (error instanceof UsageError) return c.json(body, error instanceof NotFoundError ? 404 : 400);
    if (error instanceof HTTPException && error.status === 415)
      return c.json({ error: "Send the header Content-Type: application/json." }, 415);
    if (error instanceof HTTPException) return error.res ?? c.json(body, error.status);
    app.log("request.failed", {
      method: c.req.method,
      path: c.req.path,
      error: getErrorMessage(error),
      stack: error.stack,
    });
    const message = "Something went wrong. See the Worker's logs.";
    return isPageRequest(c) ? renderErrorPage(c, 500, message) : c.json({ error: message }, 500);
  });
  return router;
}
