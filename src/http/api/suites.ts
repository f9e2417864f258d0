import { createRoute, z } from "@hono/zod-openapi";
import { nameInputSchema } from "../../core/config/name-input.ts";
import { suiteHealthSchema } from "../../core/health/suite-health.ts";
import { probeRecordSchema } from "../../core/run/probe-record.ts";
import { DAY_MS } from "../../core/time.ts";
import { createPageSchema, describeJsonResponse, errorResponses, type Router, timeRange } from "../router.ts";

const suiteSchema = z
  .object({
    name: z.string(),
    target: z.string(),
    cases: z.number(),
    critical: z.number(),
    sample: z.number().nullable(),
    schedule: z.string().nullable(),
    probeIntervalMs: z.number().nullable(),
    timezone: z.string(),
    nextRunAt: z.iso.datetime().nullable(),
    health: suiteHealthSchema,
  })
  .meta({ id: "Suite" });

const caseSchema = z.object({ id: z.string(), tags: z.array(z.string()), critical: z.boolean(), hash: z.string() });

export function registerSuiteRoutes(router: Router): void {
  router.openapi(
    createRoute({
      method: "get",
      path: "/api/suites",
      summary: "List the deployed suites, with their health",
      responses: { 200: describeJsonResponse(createPageSchema(suiteSchema), "Suites"), ...errorResponses },
    }),
    async (c) => {
      const { queries } = c.var;
      const [dueTimes, { suites }] = await Promise.all([queries.getDueTimes(), queries.getHealth()]);
      const statuses = new Map(suites.map((status) => [status.suite.name, status]));
      const items = queries.listSuites().flatMap((suite) => {
        const dueAt = dueTimes.get(suite.name) ?? null;
        const health = statuses.get(suite.name)?.health;
        if (!health) return [];
        return {
          name: suite.name,
          target: suite.target,
          cases: suite.cases.length,
          critical: suite.cases.filter((testCase) => testCase.critical).length,
          sample: suite.sample ?? null,
          schedule: suite.schedule ?? null,
          probeIntervalMs: suite.probe ?? null,
          timezone: suite.timezone,
          nextRunAt: dueAt === null ? null : new Date(dueAt).toISOString(),
          health,
        };
      });
      return c.json({ items, next: null }, 200);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/suites/{name}/probes",
      summary: "List a suite's probes of 24 hours, oldest first",
      request: {
        params: z.object({ name: nameInputSchema }),
        query: z.strictObject({
          until: timeRange.until.describe("Their end, as an ISO timestamp or date. Default: now"),
        }),
      },
      responses: { 200: describeJsonResponse(createPageSchema(probeRecordSchema), "Probes"), ...errorResponses },
    }),
    async (c) => {
      const { name } = c.var.queries.findSuite(c.req.valid("param").name);
      const end = c.req.valid("query").until ?? c.env.app.now() + 1;
      return c.json({ items: await c.var.queries.getProbes(name, end - DAY_MS, end), next: null }, 200);
    },
  );

  router.openapi(
    createRoute({
      method: "get",
      path: "/api/suites/{name}/cases",
      summary: "List a suite's cases",
      request: { params: z.object({ name: nameInputSchema }) },
      responses: { 200: describeJsonResponse(createPageSchema(caseSchema), "Cases"), ...errorResponses },
    }),
    (c) => {
      const { cases } = c.var.queries.findSuite(c.req.valid("param").name);
      return c.json(
        { items: cases.map(({ id, tags, critical, hash }) => ({ id, tags, critical, hash })), next: null },
        200,
      );
    },
  );
}
