import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { nameInputSchema } from "../../core/config/name-input.ts";
import { UsageError } from "../../core/errors.ts";
import { MONTH_FORMAT, MONTH_PATTERN } from "../../core/monthly/period.ts";
import { monthlyReportSchema, REPORT_LANGUAGES } from "../../core/monthly/schema.ts";
import { describeJsonResponse, errorResponses, type HttpEnv, type Router } from "../router.ts";
import { CONTENT_POLICY, getReportFileName, renderReportDocument } from "./document.tsx";

const queryKeys = {
  month: z
    .string()
    .regex(MONTH_PATTERN, MONTH_FORMAT)
    .optional()
    .describe("In the suite's time zone. Default: the current month"),
  lang: z
    .enum(REPORT_LANGUAGES, { error: `must be ${REPORT_LANGUAGES.join(" or ")}` })
    .optional()
    .describe("Default: that of the suite's locale, or else `en`"),
};

export function registerReportApiRoute(router: Router): void {
  router.openapi(
    createRoute({
      method: "get",
      path: "/api/suites/{name}/report",
      summary: "Get a suite's monthly report",
      request: { params: z.object({ name: nameInputSchema }), query: z.strictObject(queryKeys) },
      responses: { 200: describeJsonResponse(monthlyReportSchema, "The report"), ...errorResponses },
    }),
    async (c) => c.json(await c.var.queries.getMonthlyReport(c.req.valid("param").name, c.req.valid("query")), 200),
  );
}

/** With `?download`, responds with the file that `mihenk report` writes, which has no links. */
export async function renderReportPage(c: Context<HttpEnv>, name: string): Promise<Response> {
  const { data: query, error } = z.object(queryKeys).safeParse(c.req.query());
  if (error) throw new UsageError(error.issues.map(({ path, message }) => `${path.join(".")} ${message}.`).join(" "));
  const report = await c.var.queries.getMonthlyReport(name, query);
  const isDownload = c.req.query("download") !== undefined;
  const fileName = encodeURIComponent(getReportFileName(report));
  return c.html(renderReportDocument(report, { hasNavigation: !isDownload }), 200, {
    ...(isDownload && { "content-disposition": `attachment; filename*=UTF-8''${fileName}` }),
    "content-security-policy": `${CONTENT_POLICY}; frame-ancestors 'none'`,
    "cache-control": "no-store",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "x-robots-tag": "noindex",
  });
}
