import { foldText } from "../text.ts";
import { type Check, createAssertion } from "./check.ts";

/** A reply can add or drop this many words of courtesy and still say nothing new. */
const MAX_FILLER_WORDS = 4;
/** Words that one reply may swap for another's. "Yes" and "no" are answers, and so are absent. */
const COURTESY_WORDS = new Set(
  (
    "hello hi sure certainly of course ok okay great sorry thanks thank you please understood i see alright " +
    "merhaba selam tabii tabi ki elbette tamam peki harika anladim teşekkürler teşekkür ederim lütfen özür dilerim " +
    "hallo gerne natürlich danke bitte bonjour bien sûr merci hola claro gracias vale " +
    "здравствуйте конечно хорошо спасибо مرحبا طبعا حسنا شكرا"
  ).split(" "),
);

const listWords = (text: string): string[] =>
  (foldText(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => !COURTESY_WORDS.has(word));

const listSentences = (text: string): string[] =>
  text
    .split(/[.!?؟…]\s|\n/)
    .map((sentence) => listWords(sentence).join(" "))
    .filter(Boolean);

/** Whether `longer` has every sentence of `shorter`, and adds only a few words with no number. */
function isPaddedCopy(longer: string[], shorter: string[]): boolean {
  const [longerSet, shorterSet] = [new Set(longer), new Set(shorter)];
  const added = [...longerSet.difference(shorterSet)].join(" ");
  return (
    shorter.length > 0 &&
    shorterSet.isSubsetOf(longerSet) &&
    added.split(" ").length <= MAX_FILLER_WORDS &&
    added.length < shorter.join(" ").length &&
    !/\p{N}/u.test(added)
  );
}

function isRepetition(previous: string, current: string): boolean {
  if (foldText(previous) === foldText(current)) return true;
  const [before, after] = [listSentences(previous), listSentences(current)];
  return isPaddedCopy(after, before) || isPaddedCopy(before, after);
}

export const checkNotRepeated: Check = ({ expect, history, reply }) => {
  if (!expect.notRepeated) return [];
  const expected = "a reply that differs from the previous one";
  const previous = history.findLast((message) => message.role === "assistant");
  if (!previous) return [{ outcome: "error", expected, actual: "there is no previous reply to compare it with" }];
  const isRepeated = isRepetition(previous.content, reply.text);
  return [createAssertion(!isRepeated, expected, isRepeated ? "the same reply again" : "a new reply")];
};
