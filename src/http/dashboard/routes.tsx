import { Hono } from "hono";
import { NotFoundError, UsageError } from "../../core/errors.ts";
import { isPageRequest } from "../auth.ts";
import { renderReportPage } from "../monthly/routes.ts";
import type { HttpEnv, Router } from "../router.ts";
import { registerActionRoutes } from "./actions.ts";
import { exportRun } from "./export.ts";
import type { PageContext } from "./page.tsx";
import { renderAlertsPage } from "./pages/alerts.tsx";
import { submitAskForm } from "./pages/ask.tsx";
import { renderCalibrationPage, renderCalibrationsPage } from "./pages/calibration.tsx";
import { renderCasePage } from "./pages/case.tsx";
import { renderComparePage } from "./pages/compare.tsx";
import { renderErrorPage } from "./pages/error.tsx";
import { renderOverviewPage } from "./pages/overview.tsx";
import { redirectToNextReview, renderReviewPage } from "./pages/review.tsx";
import { renderRunPage } from "./pages/run.tsx";
import { renderRunbookPage } from "./pages/runbook.tsx";
import { renderRunsPage, renderSuitePage } from "./pages/suite.tsx";
import { renderJudgeInputPage, renderTrialPage } from "./pages/trial.tsx";

export { registerLoginRoutes } from "./pages/login.tsx";

/** Rethrows anything but a `UsageError` to the router, which logs it. */
function renderUsageError(error: Error, c: PageContext): Response | Promise<Response> {
  if (!(error instanceof UsageError)) throw error;
  return renderErrorPage(c, error instanceof NotFoundError ? 404 : 400, c.env.app.secrets.redact(error.message));
}

export function registerDashboardRoutes(router: Router): void {
  const pages = new Hono<HttpEnv>().onError(renderUsageError);
  pages.get("/", renderOverviewPage);
  pages.get("/suites/:name", (c) => renderSuitePage(c, c.req.param("name")));
  pages.get("/suites/:name/runs", (c) => renderRunsPage(c, c.req.param("name")));
  pages.get("/suites/:name/case", (c) => renderCasePage(c, c.req.param("name"), c.req.query("id") ?? ""));
  pages.get("/suites/:name/report", (c) => renderReportPage(c, c.req.param("name")));
  pages.get("/runs/:id", (c) => renderRunPage(c, c.req.param("id")));
  pages.get("/runs/:id/export/:format", (c) => exportRun(c, c.req.param("id"), c.req.param("format")));
  pages.get("/trials/:id", (c) => renderTrialPage(c, c.req.param("id")));
  pages.get("/trials/:id/judge", (c) => renderJudgeInputPage(c, c.req.param("id")));
  pages.get("/alerts", renderAlertsPage);
  pages.get("/review", renderReviewPage);
  pages.get("/review/next", redirectToNextReview);
  pages.get("/calibrations", renderCalibrationsPage);
  pages.get("/calibrations/:id", (c) => renderCalibrationPage(c, c.req.param("id")));
  pages.get("/compare", renderComparePage);
  pages.get("/runbook", renderRunbookPage);
  pages.post("/suites/:name/ask", (c) => submitAskForm(c, c.req.param("name")));
  registerActionRoutes(pages);
  pages.get("*", (c, next) => (isPageRequest(c) ? renderErrorPage(c, 404, "There is no such page.") : next()));
  router.route("/", pages);
}
