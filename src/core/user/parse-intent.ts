// Reads what a bot's reply asks for, with no model.
import type { UserField } from "../config/user.ts";
import type { BotRequest, Intent } from "./intent.ts";
import { findStatedName, isCompletionClaim } from "./intent-claims.ts";
import { isLeadIn, parsePhrase, parseSentence } from "./intent-clauses.ts";
import { parseSentenceWithList } from "./intent-forms.ts";
import { findMentionedFields, mergeItems, splitSegments } from "./intent-items.ts";
import {
  detectLanguage,
  findFields,
  findRoles,
  hasOtherWords,
  hasRole,
  LANGUAGES,
  maskValues,
  replaceRole,
} from "./intent-lexicon.ts";
import { type Sentence, splitReply, splitSentences } from "./intent-sentences.ts";
import type { Language } from "./languages/language.ts";

const CONTACT = /\w@\w|\d(?: ?\d){9}/;

/** Whether `text` names fields and nothing else: "Your name, please", "Adınız soyadınız". */
function isFieldPhrase(language: Language, text: string): boolean {
  const parts = replaceRole(language, "but", maskValues(language, text), ",")
    .split(/[,.!:]| - /)
    .map((part) => part.trim());
  const phrase = parts
    .filter((part) => !hasRole(language, "courtesy", part))
    .join(" ")
    .trim();
  const matches = findFields(language.fieldNouns, phrase);
  const rest = [...matches, undefined].map((match, index) => phrase.slice(matches[index - 1]?.end ?? 0, match?.start));
  return (
    matches.length > 0 &&
    !/[A-Z]/.test(phrase) &&
    !hasOtherWords(language, ["otherDetail", "filler", "conjunction"], rest.join(" "))
  );
}

/** The fields that `masked`, a result of `maskValues`, names. */
const listMaskedFields = (language: Language, masked: string): UserField[] => [
  ...new Set(splitSegments(language, masked).flatMap((segment) => findMentionedFields(language, segment))),
];

/** The request of a reply in which no sentence asks for anything by itself. */
function findImplicitRequest(language: Language, sentences: Sentence[], hasLeadIn: boolean): BotRequest | undefined {
  // "That phone number is invalid. Could you re-enter it?"
  for (const { text } of hasLeadIn ? sentences : []) {
    const clauses = replaceRole(language, "but", maskValues(language, text), ",").split(",");
    const rejection = clauses.find((clause) => hasRole(language, "rejection", clause)) ?? "";
    const fields = [...new Set(findFields(language.fieldNouns, rejection.trim()).map(({ field }) => field))];
    if (fields.length > 0) return { type: "information", text, fields, hasUnknown: false };
  }
  const { text = "", items = [] } = sentences.at(-1) ?? {};
  if (items.length > 0) return undefined;
  // After a lead-in, the enumeration can be a sentence of its own.
  const isEnumeration =
    hasLeadIn &&
    parseSentence(language, text).length === 0 &&
    !hasRole(language, "statement", maskValues(language, text).replace(/\W{1,8}$/, ""));
  if (!isEnumeration && !isFieldPhrase(language, text)) return undefined;
  const phrase = parsePhrase(language, text);
  const hasUnknown = isEnumeration ? phrase.hasUnknown : hasRole(language, "otherDetail", maskValues(language, text));
  return phrase.fields.length > 0 ? { type: "information", text, fields: phrase.fields, hasUnknown } : undefined;
}

/** An invitation to give other values after a failed booking: "That day is full. We could try another date". */
function findRetryRequest(language: Language, sentences: Sentence[]): BotRequest | undefined {
  const failureIndex = sentences.findIndex(({ text }) => hasRole(language, "unavailable", maskValues(language, text)));
  for (const { text } of failureIndex < 0 ? [] : sentences.slice(failureIndex)) {
    const fields = listMaskedFields(language, findRoles(language, "retry", maskValues(language, text))[0]?.[0] ?? "");
    if (language.isVerbFinal) fields.reverse();
    if (fields.length > 0) return { type: "information", text, fields, hasUnknown: false };
  }
  return undefined;
}

/** A rhetorical question that the next sentence answers with a contact: "Need help? We are on 555 010 0100". */
function isContactTeaser(language: Language, sentences: Sentence[], { text, type }: BotRequest): boolean {
  const nextText = sentences[sentences.findIndex((sentence) => sentence.text === text) + 1]?.text ?? "";
  const masked = maskValues(language, text);
  return (
    type === "information" &&
    /^[^\n]*\?$/.test(text) &&
    CONTACT.test(nextText) &&
    !hasRole(language, "interrogative", masked) &&
    !hasRole(language, "example", maskValues(language, nextText)) &&
    !hasRole(language, "requestVerb", masked)
  );
}

export function parseIntent(text: string): Intent {
  const code = detectLanguage(text, /[çğışİ]/.test(text) ? "tr" : "en");
  const language = LANGUAGES[code];
  const sentences = splitReply(text, (line) => isFieldPhrase(language, line));
  const statements = sentences.flatMap(({ text, items }) => [text, ...items.flatMap(splitSentences)]);
  let requests = sentences.flatMap((sentence, index) =>
    parseSentenceWithList(
      LANGUAGES[detectLanguage([sentence.text, ...sentence.items].join(" "), code)],
      sentence,
      sentence.items.length > 0 && parseSentence(language, sentences[index + 1]?.text ?? "").some(isLeadIn),
    ),
  );
  const claim = statements.find((statement) => isCompletionClaim(language, statement));
  const otherRequests = requests.filter((request) => !isContactTeaser(language, sentences, request));
  if (claim || otherRequests.length > 0) requests = otherRequests;
  if (requests.every(isLeadIn))
    requests = requests.concat(findImplicitRequest(language, sentences, requests.length > 0) ?? []);
  // A verbless last sentence continues a request: "Please send your username. And your email".
  else if (requests.every(({ type, text }) => type === "information" && text !== sentences.at(-1)?.text))
    requests = requests.concat(findImplicitRequest(language, sentences, false) ?? []);
  if (!claim && requests.every(isLeadIn)) requests = requests.concat(findRetryRequest(language, sentences) ?? []);
  // A lead-in that introduces nothing was not understood. Neither was a choice that is not between days or times.
  const hasItems = requests.some((request) => !isLeadIn(request) && request.type !== "closing");
  const hasOffers = ["DATE", "TIME"].some((mask) => maskValues(language, text).split(mask).length > 2);
  requests = requests
    .filter((request) => !(hasItems && isLeadIn(request)))
    .map((request) =>
      isLeadIn(request) || (request.type === "choice" && !hasOffers) ? { ...request, hasUnknown: true } : request,
    );
  // While the bot still has questions, "booked" is about a slot or an earlier booking.
  const isFinished = requests.every(
    ({ type, text, fields }) =>
      type === "closing" || (fields.length === 0 && hasRole(language, "addOn", maskValues(language, text))),
  );
  const completionClaim = isFinished && claim;
  const statedName = findStatedName(language, sentences);
  return { language: code, requests, ...(completionClaim && { completionClaim }), ...(statedName && { statedName }) };
}

/** The fields that a bare phrase refers to, in any language. */
export function listNamedFields(phrase: string): UserField[] {
  return mergeItems(Object.values(LANGUAGES).map((language) => parsePhrase(language, phrase))).fields;
}

/** The fields that `text` names, in a request or not. */
export function listMentionedFields(text: string): UserField[] {
  const language = LANGUAGES[detectLanguage(text, "en")];
  return [...new Set(text.split("\n").flatMap((line) => listMaskedFields(language, maskValues(language, line))))];
}
