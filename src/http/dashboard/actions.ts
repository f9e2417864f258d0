// Form handlers. Each calls the same use case as the API, then redirects to a page that shows the result.
import type { Hono } from "hono";
import * as z from "zod";
import { cancelRun } from "../../app/advance-run.ts";
import { acceptNewBaseline } from "../../app/alerts/accept.ts";
import { createSilence, endSilence } from "../../app/alerts/silences.ts";
import { addLabel } from "../../app/review/add-label.ts";
import { removeLabel } from "../../app/review/remove-label.ts";
import { startCalibration } from "../../app/review/start-judging.ts";
import { startOrJoinRun } from "../../app/start-or-join-run.ts";
import { authorSchema, reasonSchema, silenceRequestSchema } from "../../core/alerts/silence.ts";
import { UsageError } from "../../core/errors.ts";
import { labelRequestSchema } from "../../core/review/label.ts";
import type { HttpEnv } from "../router.ts";
import { buildPath, buildSuitePath } from "./format.ts";
import type { PageContext } from "./page.tsx";

/** Omits empty fields. */
async function parseForm(c: PageContext): Promise<Record<string, string>> {
  const body = await c.req.parseBody().catch(() => ({}));
  return Object.fromEntries(
    Object.entries(body).filter(([, value]) => typeof value === "string" && value.trim() !== ""),
  ) as Record<string, string>;
}

/** By field name, as the forms label them. */
const FIELD_LABELS: Record<string, string> = {
  author: "Your name",
  reason: "Reason",
  note: "Note",
  duration: "For",
  kind: "Alert",
  outcome: "Label",
};

function validateFields<Schema extends z.ZodType>(schema: Schema, fields: Record<string, unknown>): z.output<Schema> {
  const parsed = schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const messages = parsed.error.issues.map((issue) => {
    const name = String(issue.path[0] ?? "The form");
    const label = FIELD_LABELS[name] ?? name;
    if (issue.path.length > 0 && !fields[name]) return `"${label}" is required.`;
    if (issue.code === "too_big" && issue.origin === "string")
      return `"${label}" takes at most ${issue.maximum} characters.`;
    return `"${label}" is not valid: ${issue.message}.`;
  });
  throw new UsageError(messages.join(" "));
}

export function registerActionRoutes(pages: Hono<HttpEnv>): void {
  pages.post("/suites/:name/run", async (c) => {
    const { app } = c.env;
    const suite = c.req.param("name");
    const { case: id } = await parseForm(c);
    const request = id === undefined ? { suite, monitor: true } : { suite, cases: [id] };
    return c.redirect(`/runs/${await startOrJoinRun(app, request)}`, 303);
  });

  pages.post("/suites/:name/accept", async (c) => {
    const suite = c.req.param("name");
    await acceptNewBaseline(
      c.env.app,
      suite,
      validateFields(z.object({ author: authorSchema, reason: reasonSchema }), await parseForm(c)),
    );
    return c.redirect(`${buildSuitePath(suite)}?accepted`, 303);
  });

  pages.post("/runs/:id/cancel", async (c) => {
    await cancelRun(c.env.app, c.req.param("id"));
    return c.redirect(`/runs/${c.req.param("id")}`, 303);
  });

  pages.post("/silences", async (c) => {
    await createSilence(c.env.app, validateFields(silenceRequestSchema, await parseForm(c)));
    return c.redirect("/alerts#silences", 303);
  });

  pages.post("/silences/:id/end", async (c) => {
    await endSilence(c.env.app, c.req.param("id"));
    return c.redirect("/alerts", 303);
  });

  pages.post("/trials/:id/label", async (c) => {
    const { label = "", author = "dashboard", note, turn, queue } = await parseForm(c);
    const [outcome, cause] = label.split(":");
    const trial = c.req.param("id");
    const wrongTurn = outcome === "fail" && turn ? Number(turn) : undefined;
    const { id } = await addLabel(
      c.env.app,
      validateFields(labelRequestSchema, { trial, outcome, cause, author, note, turn: wrongTurn }),
    );
    return c.redirect(queue ? buildPath("/review/next", { cursor: queue, labelled: id }) : `/trials/${trial}`, 303);
  });

  pages.post("/trials/:id/label/undo", async (c) => {
    const { label = "", queue } = await parseForm(c);
    await removeLabel(c.env.app, label);
    return c.redirect(buildPath(`/trials/${encodeURIComponent(c.req.param("id"))}`, { queue }), 303);
  });

  pages.post("/calibrations", async (c) => {
    const form = await parseForm(c);
    const { author } = validateFields(z.object({ author: authorSchema.optional() }), form);
    const id = await startCalibration(c.env.app, { accept: "accept" in form, author });
    return c.redirect(`/calibrations/${id}`, 303);
  });
}
