// Reads the enumerated object of a request: which fields it names, and whether it names anything else.
import type { UserField } from "../config/user.ts";
import { findFields, findRoles, hasOtherWords, hasRole, replaceRole } from "./intent-lexicon.ts";
import type { Language, Role } from "./languages/language.ts";

/** Text between two separators. */
export interface Segment {
  text: string;
  /** Whether a conjunction, rather than punctuation alone, joins it to the segment nearer to the verb. */
  isCoordinated: boolean;
}

export interface RequestedItems {
  fields: UserField[];
  hasUnknown: boolean;
}

/** How far before and after a noun its owner can be, in characters. */
const OWNER_WINDOW = 50;

/** The segments of `text`, ordered so that a verb precedes its objects: in reverse for a verb-final language. */
export function splitSegments(language: Language, text: string): Segment[] {
  const parts = replaceRole(language, "conjunction", replaceRole(language, "but", text, ","), "&").split(
    /([,;:&/+]| - )/,
  );
  const segments: Segment[] = [];
  let isCoordinated = false;
  for (const part of language.isVerbFinal ? parts.reverse() : parts) {
    isCoordinated ||= /^[&+/]$/.test(part);
    if (!/\w/.test(part)) continue;
    segments.push({ text: part.replace(/[^\w'#-]+/g, " ").trim(), isCoordinated });
    isCoordinated = false;
  }
  return segments;
}

/** The part of `text` before the first `role` match, or after the last. */
function truncateAtRole(language: Language, role: Role, text: string, side: "before" | "after"): string {
  const match = findRoles(language, role, text).at(side === "before" ? 0 : -1);
  if (!match) return text;
  return (side === "before" ? text.slice(0, match.index) : text.slice(match.index + match[0].length)).trim();
}

/** What "when?" asks for in `clause`: the day, the time or both, whichever is not stated. A trip or a stay has no time. */
function listWhenFields(language: Language, clause: string): UserField[] {
  const [hasDate, hasTime] = [clause.includes("DATE"), clause.includes("TIME")];
  if (hasDate !== hasTime) return [hasDate ? "time" : "date"];
  if (hasRole(language, "timeOfDay", clause)) return ["time"];
  return hasRole(language, "travel", clause) ? ["date"] : ["date", "time"];
}

function parseQuestionWords(language: Language, text: string, whenFields: UserField[]): RequestedItems | undefined {
  if (hasRole(language, "foreignQuestion", text)) return { fields: [], hasUnknown: true };
  const fields = findFields(language.fieldQuestions, text).map(({ field }) => field);
  if (hasRole(language, "when", text)) fields.unshift(...whenFields);
  if (fields.length > 0) return { fields, hasUnknown: false };
  return hasRole(language, "interrogative", text) ? { fields, hasUnknown: true } : undefined;
}

/** `context` is `phrase` with its modifiers, which can name another owner: "name on the card". */
function parseNounPhrase(language: Language, phrase: string, context: string): RequestedItems {
  const matches = findFields(language.fieldNouns, phrase);
  const isForeign = (start: number, end: number): boolean =>
    hasRole(language, "foreignPrefix", phrase.slice(Math.max(0, start - OWNER_WINDOW), start).trim(), "end") ||
    hasRole(language, "foreignSuffix", context.slice(end, end + OWNER_WINDOW).trim(), "start");
  // "The item's order number" is still the customer's.
  const ownMatches = matches.filter(({ field, start, end }) => field === "orderId" || !isForeign(start, end));
  const isUnknownNoun = matches.length === 0 && hasOtherWords(language, ["placeholder", "filler"], phrase);
  return {
    fields: ownMatches.map(({ field }) => field),
    hasUnknown: isUnknownNoun || ownMatches.length < matches.length,
  };
}

/** The customer's fields that `segment` names anywhere, whatever its grammar. */
export const findMentionedFields = (language: Language, { text }: Segment): UserField[] =>
  hasRole(language, "foreignQuestion", text)
    ? []
    : [
        ...findFields(language.fieldQuestions, text).map(({ field }) => field),
        ...parseNounPhrase(language, text, text).fields,
      ];

/** `segments` are one clause, in the order of `splitSegments`. */
export function parseItems(language: Language, segments: Segment[]): RequestedItems {
  const clause = segments.map(({ text }) => text).join(" ");
  const whenFields = listWhenFields(language, clause);
  const [objectSide, headSide] = language.isVerbFinal ? (["before", "after"] as const) : (["after", "before"] as const);
  const items: (RequestedItems & { isCertain: boolean })[] = [];
  let isPastPurpose = false;
  for (const [index, { text, isCoordinated }] of segments.entries()) {
    const object = truncateAtRole(language, "requestVerb", text, objectSide);
    const withoutPurpose = truncateAtRole(language, "purpose", object, headSide);
    const head = truncateAtRole(language, "modifier", withoutPurpose, headSide);
    // In "what time would you like to pick?" the question word precedes the verb.
    const isFronted = !language.isVerbFinal && !hasRole(language, "requestVerb", text, "start");
    const questionItem =
      parseQuestionWords(language, object, whenFields) ??
      (isFronted ? parseQuestionWords(language, text, whenFields) : undefined);
    const isOwnItem = hasRole(language, "ownItem", head);
    if (questionItem) items.push({ ...questionItem, isCertain: true });
    else if (!isPastPurpose || isOwnItem) {
      const item = parseNounPhrase(language, head, language.isVerbFinal ? head : object);
      items.push({ ...item, isCertain: index === 0 || isOwnItem || isCoordinated || item.fields.length > 0 });
    }
    isPastPurpose ||= withoutPurpose !== object;
  }
  // Segments beyond the last certain item are vocatives and comments.
  const enumeration = items.slice(0, items.findLastIndex(({ isCertain }) => isCertain) + 1);
  return mergeItems(language.isVerbFinal ? enumeration.reverse() : enumeration);
}

export const mergeItems = (items: RequestedItems[]): RequestedItems => ({
  fields: [...new Set(items.flatMap(({ fields }) => fields))],
  hasUnknown: items.some(({ hasUnknown }) => hasUnknown),
});
