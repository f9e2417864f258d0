// Finds questions by how a page styles them, and not by the markup of any one site builder.
import { type Element, isHeading, type Line } from "./html-lines.ts";
import {
  cleanTitle,
  endsWithQuestionMark,
  hasAnswerLabel,
  hasQuestionLabel,
  isQuestionTitle,
  isTitleLength,
  removeAnswerLabel,
} from "./question-text.ts";
import { compileKeywords, foldWords } from "./words.ts";

export interface FaqEntry {
  title: string;
  titleLine: Line;
  answerLines: Line[];
}

/** From this share of questions among the titles of one style, the others are entries too: "I lost my password". */
const MIN_QUESTION_SHARE = 0.5;
/** From this share, a style with no marker is one that the page keeps for questions. */
const MIN_UNMARKED_SHARE = 0.75;

const PAGE_TITLE = compileKeywords(
  `faq, faqs, frequently asked, sss, sorulan sorular, häufige fragen, häufig gestellte, questions fréquentes,
  foire aux questions, preguntas frecuentes, задаваемые вопросы, частые вопросы, أسئلة الشائعة`,
);

const describeElement = (element?: Element): string =>
  `${element?.tag}.${element?.attributes.class?.trim().split(/\s/, 1)[0]?.replace(/\d+/g, "") ?? ""}`;

const getStyle = ({ marker, element, isLink }: Line): string =>
  marker
    ? describeElement(marker)
    : `${describeElement(element.block?.parent)}>${describeElement(element.block)}${isLink ? ">a" : ""}`;

/** Drops navigation, code, and the links of a table of contents, whose text occurs again further down. */
function listContentLines(lines: Line[]): Line[] {
  const toKey = ({ text }: Line): string => (isTitleLength(text) ? cleanTitle(text).toLowerCase() : "");
  const lastIndexes = new Map(lines.map((line, index) => [toKey(line), index]));
  return lines.filter(
    (line, index) => !line.element.isChrome && !(line.isLink && !line.marker && lastIndexes.get(toKey(line)) !== index),
  );
}

function selectTitleLines(lines: Line[]): Set<Line> {
  const candidates = lines.filter(
    ({ text, element, isTableRow }) =>
      isTitleLength(text) && !isTableRow && !hasAnswerLabel(text) && !element.isPreformatted,
  );
  // "S:" and "P:" also label a size and a phone number.
  const titles = new Set(
    candidates.filter(
      ({ text }) => hasQuestionLabel(text) && (/^\W*q|^\W*\p{L}{3}/iu.test(text) || isQuestionTitle(cleanTitle(text))),
    ),
  );
  const plainQuestions: Line[] = [];
  for (const group of Map.groupBy(candidates, getStyle).values()) {
    const marker = group[0]?.marker;
    const isEmphasis = /^(?:b|strong|em|i|label|button)$/.test(marker?.tag ?? "");
    const questions = group.filter(({ text }) => (marker ? isQuestionTitle(text) : endsWithQuestionMark(text)));
    const share = questions.length / group.length;
    const isQuestionStyle = marker
      ? share >= (isEmphasis ? MIN_UNMARKED_SHARE : MIN_QUESTION_SHARE) || marker.tag === "summary"
      : share >= MIN_UNMARKED_SHARE && questions.length > 1;
    // A marked line such as "Note:" or "What you need:" introduces a part of an answer.
    const isEntry = ({ text }: Line): boolean => !isEmphasis || !text.endsWith(":") || endsWithQuestionMark(text);
    if (isQuestionStyle || marker)
      for (const line of (isQuestionStyle ? group : questions).filter(isEntry)) titles.add(line);
    else for (const line of questions) plainQuestions.push(line);
  }
  // Where a page marks its questions, a plain one is part of an answer.
  if (plainQuestions.length > titles.size) for (const line of plainQuestions) titles.add(line);
  return titles;
}

/** The smallest element that holds both lines. */
function findCommonAncestor(first: Line, second: Line): Element {
  let { element } = first;
  while (element.parent && element.end <= second.offset) element = element.parent;
  return element;
}

function collectAnswerLines(lines: Line[], titleIndex: number, titles: Set<Line>): Line[] {
  const [title, first] = [lines[titleIndex], lines[titleIndex + 1]];
  if (!title || !first) return [];
  const common = findCommonAncestor(title, first);
  // An answer that starts in its question's paragraph may go on in the next.
  const scope = (common.block?.tag === "p" ? common.block.parent : common.block) ?? common;
  const titleRank = isHeading(title.marker) ? (title.marker?.tag ?? "") : "h6";
  const answerLines: Line[] = [];
  for (let index = titleIndex + 1; index < lines.length; index++) {
    const line = lines[index] as Line;
    if (titles.has(line) || line.offset >= scope.end) break;
    // Some pages set the answer itself as a heading.
    const isSentence = line === first && /[.!]$/.test(line.text);
    const isSection = isHeading(line.marker) && (line.marker?.tag ?? "") <= titleRank && scope.tag !== "details";
    // A marked line just before the next question names the next group of questions.
    const isGroupTitle =
      line !== first && line.marker && titles.has(lines[index + 1] as Line) && !/[\d.!]/.test(line.text);
    if ((isSection && !isSentence) || isGroupTitle) break;
    answerLines.push(line);
  }
  return answerLines;
}

export function findFaqEntries(allLines: Line[]): FaqEntry[] {
  const lines = listContentLines(allLines);
  const titles = selectTitleLines(lines);
  return lines.flatMap((titleLine, index) => {
    if (!titles.has(titleLine)) return [];
    const title = cleanTitle(titleLine.text);
    const answerLines = collectAnswerLines(lines, index, titles);
    const isQuestion = endsWithQuestionMark(title);
    const isSectionTitle = !isQuestion && (answerLines.length === 0 || PAGE_TITLE.test(foldWords(title)));
    return title && !isSectionTitle ? { title, titleLine, answerLines } : [];
  });
}

/** A contact behind a link's label is part of the answer. A web address is not, since a bot may link elsewhere. */
function appendContacts({ text, linkTargets }: Line): string {
  const toComparable = (value: string): string => value.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const contacts = linkTargets.flatMap((target) => /^(?:mailto|tel):([^?]+)/i.exec(target)?.[1] ?? []);
  const unseen = contacts.filter((contact) => !toComparable(text).includes(toComparable(contact).slice(-7)));
  return [text, ...unseen.map((contact) => `(${contact})`)].join(" ");
}

export const formatAnswer = (lines: Line[]): string => removeAnswerLabel(lines.map(appendContacts).join("\n")).trim();
