// Recognizes a question by its text alone, in the seven languages.
import { compileKeywords, foldWords } from "./words.ts";

const MAX_QUESTION_CHARS = 300;

/** A single letter needs a colon, or a space after its mark, so that "S.A." and "A-Z" keep theirs. */
const createLabelPattern = (words: string, letters: string): RegExp =>
  new RegExp(`^(?:(?:${words}) ?\\d{0,3} ?(?::|[.)–—-] )|[${letters}] ?\\d{0,3} ?:|[qس]\\d{0,3} ?[.)–-] ) *`, "iu");

const QUESTION_LABEL = createLabelPattern("question|ques|soru|frage|pregunta|вопрос|(?:ال)?سؤال", "qsfpвс\u0633");
const ANSWER_LABEL =
  /^(?:(?:answer|ans|cevap|yanıt|antwort|réponse|respuesta|ответ|(?:ال)?(?:جواب|إجابة)) ?\d{0,3} ?(?::|[.)–—-] )|[acrоج] ?\d{0,3} ?:|[aج]\d{0,3}[.)] ) */iu;
const INLINE_ANSWER_LABEL = /(?<=[?؟]) +(?=\S{1,10} ?:)/u;
/** Bullets, icons and numbers before a question. A number with no mark may belong to it, as in "3 taksit var mı?". */
const LEADING_MARKER =
  /^(?:[^\p{L}\p{N}\p{Sc}¿¡"“«'(<[.%/-]|[.-] )*(?:(?:\p{Nd}{1,3}(?:\.\d{1,2})* ?[.):–-](?!\d)|0\d |\d+(?:\.\d{1,2})+ (?=\p{Lu})|\(\d{1,3}\)) *)?/u;
const TRAILING_ICON = /(?:[\s¶›»→\p{So}]|\ufe0f|(?<=[\s?؟])[+#×−–>-])+$/u;

const INTERROGATIVE = compileKeywords(
  `how, what, when, where, why, which, who, can i, can we, can you, do i, do you, does, is it, is there, are there,
  will i, should i, wie, was, wann, wo, warum, welche*, wer, kann ich, gibt es, comment, quand, pourquoi, quel*,
  combien, puis-je, est-ce, cuándo, dónde, cuánto*, cuál*, puedo, как, что, когда, где, почему, сколько, какие,
  какой, можно ли, كيف, هل, متى, أين, لماذا, كم, ما, ماذا`,
  "start",
);
const TURKISH_INTERROGATIVE = compileKeywords(
  "nasıl, nedir, nelerdir, ne kadar, ne zaman, mi, mu, miyim, muyum, misiniz, musunuz",
);

export const hasQuestionLabel = (text: string): boolean => QUESTION_LABEL.test(text.replace(LEADING_MARKER, ""));

export const hasAnswerLabel = (text: string): boolean => ANSWER_LABEL.test(text);

export const removeAnswerLabel = (text: string): string => text.replace(ANSWER_LABEL, "");

/** Removes the number, label and icons around a question, and leaves its words as written. */
export const cleanTitle = (text: string): string =>
  text.replace(LEADING_MARKER, "").replace(QUESTION_LABEL, "").replace(TRAILING_ICON, "").trim();

export const isTitleLength = (text: string): boolean => text.length <= MAX_QUESTION_CHARS;

export const endsWithQuestionMark = (text: string): boolean =>
  isTitleLength(text) && /[?؟？][!.:"”»)]{0,2}(?: \([^()]*\))?$/.test(cleanTitle(text));

/** Whether a line that is already marked as a title reads as a question, with or without a question mark. */
export function isQuestionTitle(text: string): boolean {
  if (!isTitleLength(text)) return false;
  const words = foldWords(cleanTitle(text));
  return (
    /[?¿؟]/.test(words) || hasQuestionLabel(text) || INTERROGATIVE.test(words) || TURKISH_INTERROGATIVE.test(words)
  );
}

/** The offset of the answer in a line such as "Q: Open today? A: Yes."; undefined if the line has no such label. */
export function findInlineAnswer(text: string): number | undefined {
  const match = INLINE_ANSWER_LABEL.exec(text);
  return match && hasAnswerLabel(text.slice(match.index).trimStart()) ? match.index : undefined;
}
