import type { Context } from "hono";
import * as z from "zod";
import { sendPostRequest } from "../../adapters/notifiers/index.ts";
import type { App } from "../../app/app.ts";
import { ALERT_KINDS } from "../../core/alerts/alert.ts";
import { getErrorMessage, UsageError } from "../../core/errors.ts";
import { parseJson } from "../../core/json.ts";
import type { HttpEnv, Router } from "../router.ts";
import { createEphemeralReply, handleRun, handleSilence, handleSlashCommand, type SlackReply } from "./commands.ts";
import { isFromSlack } from "./signature.ts";

const clickSchema = z.object({
  user: z.object({ id: z.string(), username: z.string().optional() }),
  response_url: z.string().optional(),
  actions: z.tuple([z.object({ action_id: z.enum(["rerun", "silence"]), value: z.string() })]),
});

const valueSchema = z.object({ suite: z.string(), kinds: z.array(z.enum(ALERT_KINDS)).min(1) });

/** Slack shows only "failed" for an error status, so errors are returned as ephemeral replies. */
function withErrorReply(app: App, pendingReply: Promise<SlackReply>): Promise<SlackReply> {
  return pendingReply.catch((error) => {
    if (error instanceof UsageError) return createEphemeralReply(error.message);
    app.log("slack.failed", { error: getErrorMessage(error) });
    return createEphemeralReply("That did not work. See the Worker's logs.");
  });
}

async function handleButtonClick(
  app: App,
  { user, actions }: z.infer<typeof clickSchema>,
  requestKey: string,
): Promise<SlackReply> {
  const [{ action_id, value }] = actions;
  const { suite, kinds } = valueSchema.parse(parseJson(value));
  const sender = { name: user.username ?? user.id, requestKey };
  if (action_id === "rerun") return handleRun(app, sender, suite);
  return handleSilence(app, sender, { suite, kinds, duration: "4h", reason: "Pressed Silence in Slack." });
}

/**
 * Slack allows 3 s for the response, so the request is acknowledged first and the reply is posted to `responseUrl`.
 * That URL is covered by Slack's signature.
 */
function acknowledgeRequest(c: Context<HttpEnv>, responseUrl: string, pendingReply: Promise<SlackReply>): Response {
  const { app } = c.env;
  async function postReply(reply: SlackReply): Promise<void> {
    const body = JSON.stringify({ ...reply, replace_original: false });
    const deliveryError = await sendPostRequest(app, () => ({ url: responseUrl, body }));
    if (deliveryError) app.log("slack.failed", { error: deliveryError.error });
  }
  c.executionCtx.waitUntil(pendingReply.then(postReply));
  return c.body(null, 200);
}

export function registerSlackRoutes(router: Router): void {
  router.use("/slack/*", async (c, next) => {
    if (await isFromSlack(c.env.app, c.req.raw.headers, await c.req.text())) return next();
    return c.json({ error: "The signature is wrong or too old, or no Slack notifier has a signingSecret." }, 401);
  });

  router.post("/slack/commands", async (c) => {
    const { app } = c.env;
    const form = new URLSearchParams(await c.req.text());
    const sender = {
      name: form.get("user_name") ?? form.get("user_id") ?? "Someone",
      requestKey: c.req.header("x-slack-signature") ?? "",
    };
    const pendingReply = withErrorReply(app, handleSlashCommand(app, sender, form.get("text") ?? ""));
    const responseUrl = form.get("response_url");
    return responseUrl ? acknowledgeRequest(c, responseUrl, pendingReply) : c.json(await pendingReply);
  });

  router.post("/slack/actions", async (c) => {
    const { app } = c.env;
    const payload = new URLSearchParams(await c.req.text()).get("payload") ?? "";
    const { data: click } = clickSchema.safeParse(parseJson(payload));
    if (!click) return c.body(null, 200);
    const pendingReply = withErrorReply(app, handleButtonClick(app, click, c.req.header("x-slack-signature") ?? ""));
    if (click.response_url) return acknowledgeRequest(c, click.response_url, pendingReply);
    // Slack ignores the response body of a button click.
    await pendingReply;
    return c.body(null, 200);
  });
}
