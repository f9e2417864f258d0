// Renders the HTML and Markdown of a chat message as plain text. A message is a fragment that mixes both with prose,
// so only known tag names count as tags: "<5 days" and "<your name>" stay.
import { decodeHtmlEntity, HTML_ENTITY } from "./html-entities.ts";

const toSet = (names: string): Set<string> => new Set(names.split(" "));
const BLOCK_TAGS = toSet(
  "p div br hr li ul ol dl dt dd tr table thead tbody tfoot caption h1 h2 h3 h4 h5 h6 blockquote pre section article " +
    "header footer main nav aside details summary figure figcaption form option html body message",
);
const HIDDEN_TAGS = toSet("script style template head svg");
const VOID_TAGS = toSet("br hr img input meta link wbr");
const INLINE_TAGS = toSet(
  "a b i u s em strong span font small big sup sub mark code kbd del ins strike abbr cite q label button select center " +
    "td th bdi bdo answer response speak break prosody emphasis say-as",
);
const KNOWN_TAGS = BLOCK_TAGS.union(HIDDEN_TAGS).union(VOID_TAGS).union(INLINE_TAGS);

const ATTRIBUTE = `\\s+[\\w:-]+(?:\\s*=\\s*(?:"[^"]*"|'[^']*'|[^\\s"'<>]+))?`;
const HTML_TOKEN = new RegExp(
  [
    "(?<code>```[^]*?(?:```|$)|`[^`\\n]{1,500}`)",
    "<!--[^]*?(?:-->|$)|<\\?xml[^<>]*>|<!doctype[^<>]*>|<!\\[CDATA\\[|\\]\\]>|<\\|\\w{1,30}\\|>",
    `<(?<slash>/?)(?<tag>[a-z][a-z\\d-]*)(?<attributes>(?:${ATTRIBUTE}){0,30})\\s*/?>`,
    "[^<`\\]]+|[^]",
  ].join("|"),
  "gi",
);
const HIDING_ATTRIBUTE = /\shidden(?![\w-])(?![^"']*["']\s*$)|display\s*:\s*none|visibility\s*:\s*hidden/i;
const LINK_TARGET = /\shref\s*=\s*["']?([^\s"']+)/i;

const MARKDOWN_IMAGE = /!\[[^[\]]{0,300}\]\([^()\s]*(?: "[^"]{0,300}")?\)/g;
const MARKDOWN_LINK = /\[([^[\]]{1,300})\]\(((?:[^()\s]|\([^()\s]{0,100}\)){1,2000})(?: "[^"]{0,300}")?\)/g;
const EMPHASIS = /(?<![\p{L}\p{N}*_])(\*{1,3}|_{2,3})(?=[^\s*_])([^*\n]{0,1000}?[^\s*_])\1(?![*_\p{N}])/gu;
const HEADING_MARK = /^ {0,3}#{1,6} +/gm;
/** A retrieval citation, such as 【4:0†faq.pdf】 or [doc1], which a client replaces by a footnote. */
const CITATION_MARK = /【\d+(?::\d+)?†[^【】]{0,200}】|\[doc\d{1,3}\]/g;

/** A customer can follow a link, so its target is checked too, unless the label already shows it. */
function formatLinkTarget(label: string, href: string): string {
  const target = href.replace(/^(?:mailto|tel):/i, "");
  const toComparable = (value: string): string => value.replace(/^https?:\/\/|www\.|[\s/()+-]/gi, "").toLowerCase();
  return /^(?:#|javascript:|data:)/i.test(target) || toComparable(label).includes(toComparable(target))
    ? ""
    : ` (${target})`;
}

function stripHtml(source: string): string {
  const pieces: string[] = [];
  let hidden: { tag: string; depth: number } | undefined;
  let link: { href: string; pieceIndex: number } | undefined;
  for (const { 0: token, groups = {} } of source.matchAll(HTML_TOKEN)) {
    const { code, slash, attributes = "" } = groups;
    const tag = groups.tag?.toLowerCase() ?? "";
    if (hidden) {
      if (tag === hidden.tag) hidden.depth += slash ? -1 : 1;
      if (hidden.depth === 0) hidden = undefined;
    } else if (code) pieces.push(code.replace(/^```\w*\n|^`+|`+$/g, ""));
    else if (!KNOWN_TAGS.has(tag)) {
      const isComment = !tag && token.length > 1 && /^[<\]]/.test(token);
      if (!isComment) pieces.push(token.replace(HTML_ENTITY, decodeHtmlEntity));
    } else if (!slash && !VOID_TAGS.has(tag) && (HIDDEN_TAGS.has(tag) || HIDING_ATTRIBUTE.test(attributes)))
      hidden = token.endsWith("/>") ? undefined : { tag, depth: 1 };
    else if (tag === "a") {
      if (slash && link) pieces.push(formatLinkTarget(pieces.slice(link.pieceIndex).join(""), link.href));
      const href = LINK_TARGET.exec(attributes)?.[1]?.replace(HTML_ENTITY, decodeHtmlEntity);
      link = href ? { href, pieceIndex: pieces.length } : undefined;
    } else if (tag === "td" || tag === "th") pieces.push(slash ? " | " : "");
    // Without a separator, the footnote in "850<sup>1</sup>" would change the number.
    else if (tag === "sup" && !slash && /\d$/.test(pieces.at(-1) ?? "")) pieces.push("^");
    else if (BLOCK_TAGS.has(tag) && !pieces.at(-1)?.endsWith("\n")) pieces.push("\n");
  }
  return pieces.join("");
}

/** The text that a chat client shows for `source`. Lists and tables keep their Markdown form. */
export const renderMarkup = (source: string): string =>
  stripHtml(source)
    .replace(MARKDOWN_IMAGE, "")
    .replace(MARKDOWN_LINK, (_, label: string, href: string) => label + formatLinkTarget(label, href))
    .replace(EMPHASIS, "$2")
    .replace(HEADING_MARK, "")
    .replace(CITATION_MARK, "")
    .replaceAll("\u00a0", " ");
