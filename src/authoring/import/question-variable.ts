// Decides which of a test's variables is the customer's question.
import { isHistoryName } from "./history.ts";
import type { Vars } from "./template.ts";

const QUESTION_WORDS = `prompt question query message input ask soru text inquiry utterance mesaj frage pregunta
  pergunta`.split(/\s+/);
/** A name with one of these words describes the question, or is something else that a test holds. */
const OTHER_WORDS = `answer category cevap context count description expected id ideal instructions intent kind lang
  language length locale model output persona previous reference reply response system type`.split(/\s+/);
const MIN_SENTENCE_WORDS = 3;

const splitName = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .split(/[\s_-]/);

const listCandidates = (names: string[]): string[] =>
  names.filter((name) => !isHistoryName(name) && !splitName(name).some((word) => OTHER_WORDS.includes(word)));

/** The mean of `score` over the tests that set the variable. A value that is not text scores 0. */
function computeMeanScore(name: string, allVars: Vars[], score: (text: string) => number): number {
  const values = allVars.map((vars) => vars[name]).filter((value) => value !== undefined && value !== "");
  return (
    values.reduce((sum: number, value) => sum + (typeof value === "string" ? score(value) : 0), 0) /
    (values.length || 1)
  );
}

/** Returns the variable that is named as a question, else the only one whose values are mostly questions. */
export function findQuestionVariable(names: string[], allVars: Vars[]): string | undefined {
  const candidates = listCandidates(names);
  const questions = candidates.filter(
    (name) => computeMeanScore(name, allVars, (text) => Number(/[?؟？]\s*$/.test(text))) >= 0.5,
  );
  const named = QUESTION_WORDS.flatMap((word) => candidates.filter((name) => splitName(name).includes(word)));
  return (
    named.find((name) => questions.includes(name)) ?? named[0] ?? (questions.length === 1 ? questions[0] : undefined)
  );
}

/** Returns the variable with the longest sentences, if any holds sentences. Too uncertain to use without a note. */
export function guessQuestionVariable(names: string[], allVars: Vars[]): string | undefined {
  return listCandidates(names)
    .map((name) => ({ name, wordCount: computeMeanScore(name, allVars, (text) => text.trim().split(/\s+/).length) }))
    .filter(({ wordCount }) => wordCount >= MIN_SENTENCE_WORDS)
    .sort((first, second) => second.wordCount - first.wordCount)[0]?.name;
}
