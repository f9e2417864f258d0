// Flattens HTML into the lines that a browser shows, each with the elements that hold it.
import { Parser } from "htmlparser2";
import { endsWithQuestionMark, findInlineAnswer, hasAnswerLabel, hasQuestionLabel } from "./question-text.ts";

export interface Element {
  tag: string;
  attributes: Record<string, string>;
  parent?: Element;
  /** The nearest block, itself included. */
  block?: Element;
  /** The nearest element that marks its text as a title: a heading, a summary, bold text, an accordion's button. */
  marker?: Element;
  cell?: Element;
  /** Of a table row: its cells, the empty ones included. */
  cells?: Element[];
  link?: Element;
  /** Inside navigation or a footer. */
  isChrome: boolean;
  isSkipped: boolean;
  isPreformatted: boolean;
  /** The offset in the HTML at which it closes. */
  end: number;
}

export interface Line {
  text: string;
  /** Where its text starts in the HTML. */
  offset: number;
  element: Element;
  /** Set if one marker holds the whole line. */
  marker?: Element;
  /** Whether the whole line is a link. */
  isLink: boolean;
  linkTargets: string[];
  isTableRow?: boolean;
}

const toSet = (names: string): Set<string> => new Set(names.split(" "));
const BLOCK_TAGS = toSet(
  "address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure " +
    "footer form h1 h2 h3 h4 h5 h6 header hr label legend li main nav ol option p pre section summary table td th tr ul",
);
const SKIPPED_TAGS = toSet("script style template title svg noscript iframe textarea");
const TITLE_TAGS = toSet("h1 h2 h3 h4 h5 h6 summary dt");
const EMPHASIS_TAGS = toSet("b strong em i button label legend");
const STRIKETHROUGH_TAGS = toSet("s del strike");
const TITLE_CLASS =
  /(?:question|soru|frage|pregunta|(?:accordion|faq|toggle|panel|collaps\w*|tab|spoiler)[\w-]{0,12}(?:title|head|header|heading|button|btn|trigger|toggle|label|[_-]q))(?:\s|$)/i;
const ANSWER_CLASS = /(?:answer|cevap|antwort|respuesta|body|content|collapse)(?:\s|$)/i;
const ICON_CLASS = /material-(?:icons|symbols)|\b(?:headerlink|sr-only|visually-hidden)\b/;
/** A visitor can open these, although they start hidden. */
const PANEL_NAME = /answer|accordion|collaps|panel|\btab|faq|toggle|region|until-found/i;
/** A line that ends sooner was ended on purpose, and not by wrapping. */
const MIN_WRAPPED_CHARS = 55;

export const isHeading = (element?: Element): boolean => /^h[1-6]$/.test(element?.tag ?? "");

function selectMarker(element: Element, inherited: Element | undefined): Element | undefined {
  const { tag, attributes } = element;
  if (inherited && TITLE_TAGS.has(inherited.tag) && inherited.tag !== "dt") return inherited;
  if (TITLE_TAGS.has(tag)) return element;
  const className = attributes.class ?? "";
  if (TITLE_CLASS.test(className) || "aria-expanded" in attributes || attributes.itemprop === "name") return element;
  // A wrapper named "question" may hold the answer too.
  const isInherited = !ANSWER_CLASS.test(className) && !(tag === "p" && inherited?.tag === "div");
  return (isInherited ? inherited : undefined) ?? (EMPHASIS_TAGS.has(tag) ? element : undefined);
}

function isHiddenForGood({ tag, attributes }: Element, previousLine: Line | undefined): boolean {
  if (!("hidden" in attributes) && !/display\s*:\s*none|visibility\s*:\s*hidden/i.test(attributes.style ?? ""))
    return false;
  if (PANEL_NAME.test([attributes.class, attributes.id, attributes.role, attributes.hidden].join(" "))) return false;
  return !(BLOCK_TAGS.has(tag) && previousLine && endsWithQuestionMark(previousLine.text));
}

interface TextRun {
  text: string;
  offset: number;
  element: Element;
}

const hasWord = ({ text }: { text: string }): boolean => /[\p{L}\p{N}]/u.test(text);

const joinRuns = (runs: TextRun[]): string =>
  runs
    .map(({ text }) => text)
    .join("")
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim();

function createLine(runs: TextRun[]): Line[] {
  const wordRuns = runs.filter(hasWord);
  // A number or a "Q:" may stand outside the marker.
  const first = wordRuns.find(({ text }) => /\p{L}{2}/u.test(text)) ?? wordRuns[0];
  if (!first) return [];
  const mainRuns = wordRuns.slice(wordRuns.indexOf(first));
  const linkTargets = new Set(wordRuns.flatMap(({ element }) => element.link?.attributes.href ?? []));
  return [
    {
      text: joinRuns(runs),
      offset: first.offset,
      element: first.element,
      marker: mainRuns.every(({ element }) => element.marker) ? first.element.marker : undefined,
      isLink: mainRuns.every(({ element }) => element.link),
      linkTargets: [...linkTargets].filter((target) => /^(?:https?|mailto|tel):/i.test(target)),
    },
  ];
}

/** One line, or two if a question and its answer share it, as in "**Open today?** Yes." */
function splitRuns(runs: TextRun[]): Line[] {
  const markedIndex = runs.findIndex((run) => run.element.marker && /\p{L}{2}/u.test(run.text));
  const restIndex = runs.findIndex((run, index) => index > markedIndex && !run.element.marker && hasWord(run));
  if (markedIndex >= 0 && restIndex > 0 && !/\p{L}{2}/u.test(joinRuns(runs.slice(0, markedIndex)))) {
    const title = runs.slice(0, restIndex);
    if (endsWithQuestionMark(joinRuns(title))) return [...createLine(title), ...createLine(runs.slice(restIndex))];
  }
  return createLine(runs).flatMap((line) => {
    const index = findInlineAnswer(line.text);
    if (index === undefined) return line;
    return [line.text.slice(0, index), line.text.slice(index).trim()].map((text) => ({ ...line, text }));
  });
}

/** Whether `next` continues `previous` after a line break that only wraps a paragraph of Markdown or plain text. */
function isWrapped(previous: TextRun[], next: TextRun[]): boolean {
  const [before, after] = [joinRuns(previous.slice(-20)), joinRuns(next)];
  if (/[.!?؟:]$/.test(before) || hasQuestionLabel(after) || hasAnswerLabel(after)) return false;
  if (/^(?:[-*•]|\d+[.)]) /.test(after)) return false;
  const [lastMarker, nextMarker] = [previous.findLast(hasWord), next.find(hasWord)].map((run) => run?.element.marker);
  if (lastMarker !== nextMarker && !/^\p{Ll}/u.test(after)) return false;
  return before.length >= MIN_WRAPPED_CHARS || /^\p{Ll}/u.test(after);
}

/** `<br wrap>` stands for a line break of Markdown or plain text, which may or may not end its line. */
export function extractHtmlLines(html: string): { lines: Line[]; jsonLdScripts: string[] } {
  const lines: Line[] = [];
  const jsonLdScripts: string[] = [];
  const root: Element = {
    tag: "",
    attributes: {},
    isChrome: false,
    isSkipped: false,
    isPreformatted: false,
    end: Infinity,
  };
  let current = root;
  let segments: TextRun[][] = [[]];

  function endLine(): void {
    const merged: TextRun[][] = [];
    for (const segment of segments) {
      const previous = merged.at(-1);
      if (previous && isWrapped(previous, segment)) for (const run of segment) previous.push(run);
      else merged.push(segment);
    }
    for (const runs of merged) lines.push(...splitRuns(runs));
    segments = [[]];
  }

  function addText(text: string): void {
    segments.at(-1)?.push({ text, offset: parser.startIndex, element: current });
  }

  function openElement(tag: string, attributes: Record<string, string>): void {
    const parent = current;
    const isBlock = BLOCK_TAGS.has(tag) || tag.includes("-") || TITLE_CLASS.test(attributes.class ?? "");
    if (!parent.isSkipped && (isBlock || (tag === "br" && !("wrap" in attributes)))) endLine();
    current = { ...parent, tag, attributes, parent, cells: tag === "tr" ? [] : undefined, end: Infinity };
    current.marker = selectMarker(current, parent.marker);
    if (isBlock) current.block = current;
    if (tag === "td" || tag === "th") current.cell = current;
    if (tag === "a") current.link = current;
    current.isPreformatted ||= tag === "pre";
    current.isChrome ||=
      tag === "nav" || tag === "footer" || /^(?:navigation|contentinfo)$/.test(attributes.role ?? "");
    current.isSkipped ||=
      SKIPPED_TAGS.has(tag) || ICON_CLASS.test(attributes.class ?? "") || isHiddenForGood(current, lines.at(-1));
    if (tag === "script" && /ld\+json/i.test(attributes.type ?? "")) jsonLdScripts.push("");
    if (current.isSkipped) return;
    if (current.cell === current) parent.cells?.push(current);
    const previousText = segments.at(-1)?.at(-1)?.text ?? "";
    if (tag === "br" && "wrap" in attributes) {
      addText(" ");
      segments.push([]);
    } else if (STRIKETHROUGH_TAGS.has(tag)) addText(" ~~");
    // Without a separator, the footnote in "850<sup>1</sup>" would change the number.
    else if (tag === "sup" && /\d$/.test(previousText)) addText("^");
    // Styles set such siblings apart, as in <span>Haircut</span><span>300 TL</span>.
    else if (tag === "span" && /[\p{L}\p{N}?]$/u.test(previousText) && segments.at(-1)?.at(-1)?.element !== parent)
      addText(" ");
  }

  const parser: Parser = new Parser({
    onopentag: openElement,
    ontext(text) {
      if (current.tag === "script" && /ld\+json/i.test(current.attributes.type ?? ""))
        jsonLdScripts.push(`${jsonLdScripts.pop()}${text}`);
      if (current.isSkipped) return;
      for (const [index, part] of (current.isPreformatted ? text.split("\n") : [text]).entries()) {
        if (index > 0) endLine();
        addText(part);
      }
    },
    onclosetag() {
      if (!current.isSkipped && STRIKETHROUGH_TAGS.has(current.tag)) addText("~~ ");
      if (!current.isSkipped && current.block === current) endLine();
      current.end = parser.startIndex;
      current = current.parent ?? root;
    },
  });
  parser.end(html);
  endLine();
  return { lines, jsonLdScripts };
}
