import type { Child } from "hono/jsx";

const ENTITIES: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

/** Slack decodes these three, and no others. */
export const decodeSlackEntities = (text: string): string =>
  text.replace(/&(amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);

/** One capture group, so that `split` returns plain text at even indexes and markup at odd ones. */
const MARKUP =
  /(```[\s\S]+?```|^(?:>|&gt;).*(?:\n(?:>|&gt;).*)*\n?|`[^`\n]+`|<[^<>\n]+>|(?<![\p{L}\p{N}])(?:\*[^*\n]+\*|_[^_\n]+_|~[^~\n]+~)(?![\p{L}\p{N}]))/mu;

export const Link = ({ url, label, kind }: { url?: string; label: string; kind?: string }) =>
  url && /^https?:\/\//.test(url) ? (
    <a class={kind} href={url} target="_blank" rel="noreferrer">
      {label}
    </a>
  ) : (
    <span class={kind}>{label}</span>
  );

/** What Slack writes in angle brackets: a link, a date or a mention. */
function renderReference(inner: string): Child {
  const [target = "", label] = decodeSlackEntities(inner).split(/\|(.*)/);
  if (target.startsWith("!date")) return label;
  if (/^[!@]/.test(target)) return <mark>{label ?? `@${target.replace(/^(!subteam\^|[!@])/, "")}`}</mark>;
  return <Link url={target} label={label ?? target} />;
}

function renderMarkup(text: string): Child {
  const inner = text.slice(1, -1);
  if (text.startsWith("```")) return <pre>{decodeSlackEntities(text.slice(3, -3).trim())}</pre>;
  if (text.startsWith("`")) return <code>{decodeSlackEntities(inner)}</code>;
  if (text.startsWith("<")) return renderReference(inner);
  if (text.startsWith("*")) return <b>{renderMrkdwn(inner)}</b>;
  if (text.startsWith("_")) return <i>{renderMrkdwn(inner)}</i>;
  if (text.startsWith("~")) return <s>{renderMrkdwn(inner)}</s>;
  // Quotes do not nest: the zero-width space keeps a second > as text.
  return <blockquote>{renderMrkdwn(text.trimEnd().replace(/^(>|&gt;) ?/gm, "\u200b"))}</blockquote>;
}

/** Slack's own markup. No Markdown library reads it: its links, mentions and bold all differ. */
export const renderMrkdwn = (text: string): Child[] =>
  text.split(MARKUP).map((part, index) => (index % 2 === 0 ? decodeSlackEntities(part) : renderMarkup(part)));
