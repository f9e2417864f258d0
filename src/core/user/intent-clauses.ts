// Splits a sentence into clauses, and classifies what each one asks.
import type { BotRequest, RequestType } from "./intent.ts";
import { mergeItems, parseItems, type RequestedItems, type Segment, splitSegments } from "./intent-items.ts";
import { findFields, findRoles, hasOtherWords, hasRole, maskValues } from "./intent-lexicon.ts";
import type { Language, Role } from "./languages/language.ts";

export type ClauseRequest = Omit<BotRequest, "text">;

const createRequest = (type: RequestType, hasUnknown = false): ClauseRequest => ({ type, fields: [], hasUnknown });

/** An `information` request with no items, which refers to other text: "I need a few details". */
export const isLeadIn = ({ type, fields, hasUnknown }: ClauseRequest): boolean =>
  type === "information" && fields.length === 0 && !hasUnknown;

/** Masked `text`, without its parentheses and examples. */
function prepareText(language: Language, text: string): string {
  const masked = maskValues(language, text).replace(/(?<=.)\([^()]{0,200}\)/g, " ");
  return masked.slice(0, findRoles(language, "example", masked)[0]?.index);
}

/** Each clause starts with the segment that holds its verb, as `parseItems` expects. */
function splitClauses(language: Language, sentence: string): Segment[][] {
  const clauses: Segment[][] = [];
  for (const segment of splitSegments(language, sentence)) {
    const hasSegmentRole = (role: Role): boolean => hasRole(language, role, segment.text);
    const isAsking = hasSegmentRole("requestVerb") || hasSegmentRole("question");
    if (!isAsking && hasSegmentRole("courtesy")) continue;
    // A verb-final question word has no verb of its own: "hangi gün ve saatte gelirsiniz".
    const isDependent =
      !hasSegmentRole("statement") &&
      (!isAsking || (language.isVerbFinal && hasSegmentRole("interrogative") && !hasSegmentRole("requestVerb")));
    if (!isDependent || clauses.length === 0) clauses.push([]);
    clauses.at(-1)?.push(segment);
  }
  return language.isVerbFinal ? clauses.reverse() : clauses;
}

function classifyClause(language: Language, segments: Segment[], hasQuestionMark: boolean): ClauseRequest | undefined {
  const clause = segments.map(({ text }) => text).join(" ");
  const hasClauseRole = (role: Role): boolean => segments.some(({ text }) => hasRole(language, role, text));
  const hasVerb = hasClauseRole("requestVerb");
  if (!hasVerb && !hasQuestionMark && !hasClauseRole("question")) return undefined;
  const items = parseItems(language, segments);
  const request: ClauseRequest = { type: "information", ...items };
  const isFieldQuestion =
    hasClauseRole("when") || segments.some(({ text }) => findFields(language.fieldQuestions, text).length > 0);
  if (items.fields.length === 0 && hasClauseRole("closing")) return createRequest("closing");
  if (items.fields.length === 0 && hasClauseRole("opening")) return createRequest("opening");
  if (hasClauseRole("nonRequest")) return undefined;
  if (isFieldQuestion) return request;
  if (hasClauseRole("choice") && items.fields.length === 0) return createRequest("choice");
  if (
    !hasClauseRole("interrogative") &&
    (hasClauseRole("confirmation") || hasRole(language, "confirmation", clause) || isProposal(language, clause))
  )
    return hasClauseRole("addOn") ? createRequest("information", true) : createRequest("confirmation");
  return hasVerb || items.fields.length > 0 ? request : createRequest("information", true);
}

/** Whether `clause` only puts a value forward: "Could you come on Friday?", but not "Will you drive on Friday?". */
const isProposal = (language: Language, clause: string): boolean =>
  /DATE|TIME/.test(clause) && !hasOtherWords(language, ["proposal", "purpose", "modifier", "filler"], clause);

/** At most one request of each type. */
export function parseSentence(language: Language, sentence: string): ClauseRequest[] {
  const text = prepareText(language, sentence);
  const hasSentenceRole = (role: Role): boolean => hasRole(language, role, text);
  const clauses = splitClauses(language, text);
  const hasQuestionMark = /\?[^\p{L}\d]{0,8}$/u.test(sentence);
  let requests = clauses.flatMap((clause) => classifyClause(language, clause, false) ?? []);
  if (requests.every(isLeadIn) && hasQuestionMark) {
    // "I have your name, and your phone number?" asks with the segments that follow the statement.
    const clause = clauses.at(-1) ?? [];
    const isAfterStatement =
      !language.isVerbFinal && clause.length > 1 && hasRole(language, "statement", clause[0]?.text ?? "");
    requests = requests.concat(classifyClause(language, clause.slice(isAfterStatement ? 1 : 0), true) ?? []);
  }
  const hasFields = requests.some(({ fields }) => fields.length > 0);
  if (!hasFields && hasSentenceRole("confirmationPrompt")) return [createRequest("confirmation")];
  if (!hasFields && requests.length > 0 && hasSentenceRole("alternatives")) return [createRequest("choice")];
  // "If anything changes, let me know" expects no answer now.
  if (!hasQuestionMark && hasSentenceRole("conditional") && !hasSentenceRole("placeholder"))
    requests = requests.filter((request) => !isLeadIn(request));
  return Array.from(
    Map.groupBy(requests, ({ type }) => type),
    ([type, group]) => ({ type, ...mergeItems(group) }),
  );
}

/** Reads `phrase` as the object of a request: a form's item, or words of a case's `answers`. */
export function parsePhrase(language: Language, phrase: string): RequestedItems {
  const segments = splitSegments(language, prepareText(language, phrase));
  if (language.isVerbFinal) segments.reverse();
  return mergeItems(segments.map((segment) => parseItems(language, [segment])));
}
