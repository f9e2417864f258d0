// Block Kit builders that enforce Slack's limits. All untrusted text must pass through `escapeSlackText`.
import { truncateText } from "../../core/text.ts";

/** Longer lists are truncated, because they are unreadable in Slack. */
const MAX_LIST_SECTIONS = 3;
const MAX_SECTION_CHARS = 3000;
const MAX_HEADER_CHARS = 150;
const MAX_LINK_CHARS = 700;

export interface SlackMessage {
  /** The text of the push notification. */
  text: string;
  blocks: object[];
}

/** Truncates escaped text without leaving a partial entity. */
const truncateEscaped = (text: string, max: number): string => truncateText(text, max).replace(/&[a-z]*…$/, "…");

const escapeEntities = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Returns one line of at most `max` characters, escaped so that it cannot inject a mention, a link or another line. */
export const escapeSlackText = (text: string, max: number): string =>
  truncateEscaped(escapeEntities(text.replace(/\s+/g, " ").trim()), max);

/** `label` must already be escaped. Returns only `label` if `url` is missing or exceeds `MAX_LINK_CHARS`. */
export function formatSlackLink(url: string | undefined, label: string): string {
  const escapedUrl = escapeEntities(url ?? "").replaceAll("|", "%7C");
  return escapedUrl && escapedUrl.length <= MAX_LINK_CHARS ? `<${escapedUrl}|${label}>` : label;
}

/** Slack shows it in the reader's time zone. */
export const formatSlackTime = (iso: string): string =>
  `<!date^${Math.floor(Date.parse(iso) / 1000)}^{date_short_pretty} {time}|${iso.slice(0, 16).replace("T", " ")} UTC>`;

/** `verbatim` stops Slack from parsing a bare @channel or URL in the text. */
export const buildSectionBlock = (...lines: (string | false | null | undefined)[]): object => ({
  type: "section",
  text: { type: "mrkdwn", verbatim: true, text: truncateEscaped(lines.filter(Boolean).join("\n"), MAX_SECTION_CHARS) },
});

export const buildHeaderBlock = (text: string): object => ({
  type: "header",
  text: { type: "plain_text", text: escapeSlackText(text, MAX_HEADER_CHARS) },
});

export const buildButtonElement = (label: string, action_id: string, value: string): object => ({
  type: "button",
  text: { type: "plain_text", text: label },
  action_id,
  value,
});

/** Packs `entries` into at most `MAX_LIST_SECTIONS` sections, and appends the count of omitted entries. */
export function buildListSections(entries: string[]): object[] {
  const sectionTexts: string[] = [];
  let shownCount = 0;
  for (const entry of entries) {
    const last = sectionTexts.at(-1);
    if (last !== undefined && last.length + entry.length < MAX_SECTION_CHARS)
      sectionTexts[sectionTexts.length - 1] += `\n${entry}`;
    else if (sectionTexts.length < MAX_LIST_SECTIONS) sectionTexts.push(entry);
    else break;
    shownCount += 1;
  }
  if (shownCount < entries.length) sectionTexts.push(`…and ${entries.length - shownCount} more.`);
  return sectionTexts.map((sectionText) => buildSectionBlock(sectionText));
}
