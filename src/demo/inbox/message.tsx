import type { Child } from "hono/jsx";
import * as z from "zod";
import { decodeSlackEntities, Link, renderMrkdwn } from "./mrkdwn.tsx";

/** A block, an element and a text object have few keys between them, so one shape reads all three. */
const partSchema = z.object({
  type: z.string(),
  url: z.string().optional(),
  get text() {
    return z.union([z.string(), partSchema]).optional();
  },
  get fields() {
    return z.array(partSchema).optional();
  },
  get elements() {
    return z.array(partSchema).optional();
  },
});
type Part = z.infer<typeof partSchema>;

export const slackSchema = z.object({ text: z.string(), blocks: z.array(partSchema).optional() });
export type SlackMessage = z.infer<typeof slackSchema> & { at: Date };

const getPartText = ({ text }: Part): string => (typeof text === "object" ? getPartText(text) : (text ?? ""));

function renderPart(part: Part): Child {
  const { type, text, url, fields, elements } = part;
  if (type === "mrkdwn") return <span>{renderMrkdwn(getPartText(part))}</span>;
  if (type === "plain_text") return <span>{decodeSlackEntities(getPartText(part))}</span>;
  if (type === "button") return <Link kind="button" url={url} label={decodeSlackEntities(getPartText(part))} />;
  if (type === "divider") return <hr />;
  return (
    <div class={`block ${type}`}>
      {typeof text === "object" ? renderPart(text) : text}
      {fields && <div class="fields">{fields.map(renderPart)}</div>}
      {elements?.map(renderPart)}
    </div>
  );
}

/** As in Slack, `text` is shown only where there are no blocks. */
export const MessageView = ({ text, blocks, at }: SlackMessage) => (
  <article>
    <div class="avatar" aria-hidden="true">
      M
    </div>
    <div>
      <b>Mihenk</b> <time>{at.toLocaleTimeString("en-GB")}</time>
      {blocks?.map(renderPart) ?? <div class="block">{renderMrkdwn(text)}</div>}
    </div>
  </article>
);
