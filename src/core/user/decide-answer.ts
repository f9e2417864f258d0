// Decides what a case's user says next, from its fixed answers alone.
import { createPhraseFinder } from "../checks/phrase-finder.ts";
import type { Reply } from "../checks/reply.ts";
import { USER_FIELDS, type User, type UserField } from "../config/user.ts";
import { foldText } from "../text.ts";
import type { UserAnswer } from "./answer.ts";
import type { BotRequest, Intent } from "./intent.ts";
import { findOffers, type Offers, omitAsides } from "./offers.ts";
import { listNamedFields, parseIntent } from "./parse-intent.ts";
import { USER_PHRASES, type UserPhrases } from "./phrases.ts";
import { isAnyValue, listWrongFields } from "./summary.ts";

/** A healthy bot may ask once more for a value, to be sure of it. */
export const MAX_TIMES_GIVEN = 2;

export interface DialogueTurn {
  ask: string;
  answers?: UserAnswer[];
  reply?: Reply;
}

export type UserDecision =
  | { type: "answer"; answers: UserAnswer[]; message: string }
  /** The bot asks for `keys` yet again. With none, it repeats its whole reply. */
  | { type: "loop"; keys: string[] }
  | { type: "completion"; quote: string }
  | { type: "unanswerable"; question: string; missingField?: UserField; language: Intent["language"] };

interface Dialogue {
  user: User;
  turns: readonly DialogueTurn[];
  reply: Reply;
  intent: Intent;
  phrases: UserPhrases;
  offers: Offers;
  locale: string;
}

type Entry = NonNullable<User["answers"]>[number];

export const countTimesGiven = (turns: readonly DialogueTurn[], { key, reason }: UserAnswer): number =>
  turns.filter(({ answers }) =>
    answers?.some((given) =>
      key === undefined
        ? given.reason === reason
        : given.key === key && (given.reason === "corrected") === (reason === "corrected"),
    ),
  ).length;

/** A phrase must start a word, so that "age" is not found in "message". It may take a suffix. */
const findEntryPhrase = ({ when }: Entry, text: string): string | undefined =>
  when.find((phrase) =>
    foldText(text)
      .split(foldText(phrase))
      .slice(0, -1)
      .some((before) => !/[\p{L}\p{N}]$/u.test(before)),
  );

function toEntryAnswer({ offers }: Dialogue, { when: [key], say }: Entry): UserAnswer[] {
  if (!isAnyValue(say)) return [{ reason: "matched", key, text: say }];
  return offers.firstOption ? [{ reason: "offered", key, text: offers.firstOption }] : [];
}

function toFieldAnswer(
  { user, offers, phrases }: Dialogue,
  key: UserField,
  reason: UserAnswer["reason"],
): UserAnswer[] {
  const value = user[key];
  if (value === undefined || !isAnyValue(value)) return value === undefined ? [] : [{ reason, key, text: value }];
  const isSlot = key === "date" || key === "time";
  const offer = (isSlot ? offers[key][0]?.quote : undefined) ?? offers.firstOption;
  if (offer) return [{ reason: "offered", key, text: offer }];
  return isSlot ? [{ reason, key, text: phrases.earliest }] : [];
}

/** Takes the offered days and times, or else the offer that is one of the user's answers. */
function answerChoice(dialogue: Dialogue): UserAnswer[] {
  const { user, turns, offers, locale } = dialogue;
  const slots = (["date", "time"] as const).filter((key) => {
    const offerCount = new Set(offers[key].map(({ quote }) => quote)).size;
    return offerCount > (countTimesGiven(turns, { reason: "asked", key, text: "" }) > 0 ? 1 : 0);
  });
  if (slots.length > 0) return slots.flatMap((key) => toFieldAnswer(dialogue, key, "offered"));
  const finder = createPhraseFinder(offers.text, locale);
  const entry = user.answers?.find(({ say }) => !isAnyValue(say) && finder.hasPhrase(say));
  return entry ? [{ reason: "offered", key: entry.when[0], text: entry.say }] : [];
}

function answerConfirmation(dialogue: Dialogue): UserAnswer[] {
  const { user, reply, intent, phrases, locale } = dialogue;
  const wrongFields = listWrongFields(omitAsides(reply.text, phrases), intent.statedName, user, locale);
  return wrongFields.length > 0
    ? wrongFields.flatMap((field) => toFieldAnswer(dialogue, field, "corrected"))
    : [{ reason: "confirmed", text: phrases.yes }];
}

interface RequestResult {
  answers: UserAnswer[];
  /** Set if a part of the request has no answer. */
  unanswered?: { question: string; missingField?: UserField };
}

function answerRequest(dialogue: Dialogue, request: BotRequest): RequestResult {
  const { user, turns, reply } = dialogue;
  const findEntries = (text: string): Entry[] => (user.answers ?? []).filter((entry) => findEntryPhrase(entry, text));
  const isNew = (entry: Entry): boolean =>
    countTimesGiven(turns, { reason: "matched", key: entry.when[0], text: "" }) === 0;
  const isVague = request.type === "choice" || (request.hasUnknown && request.fields.length === 0);
  let entries = findEntries(request.text);
  // "We need your year of birth. Could you share it?"
  if (entries.length === 0 && isVague) entries = findEntries(reply.text).filter(isNew);
  // A summary names what was answered before.
  if (request.type === "confirmation")
    entries = entries.filter((entry) => isNew(entry) && !/[\d\n]/.test(request.text));
  const entryAnswers = entries.flatMap((entry) => toEntryAnswer(dialogue, entry));
  if (entryAnswers.length === 0 && request.type === "confirmation") return { answers: answerConfirmation(dialogue) };
  const overridden = entries.flatMap((entry) => listNamedFields(findEntryPhrase(entry, request.text) ?? ""));
  const fields = request.fields.filter((field) => !overridden.includes(field));
  const answers = [...fields.flatMap((field) => toFieldAnswer(dialogue, field, "asked")), ...entryAnswers];
  if (answers.length === 0 && request.type === "choice") answers.push(...answerChoice(dialogue));
  const missingField = fields.find((field) => !answers.some(({ key }) => key === field));
  const isAnswered = answers.length > 0 && !missingField && (!request.hasUnknown || entryAnswers.length > 0);
  return { answers, unanswered: isAnswered ? undefined : { question: request.text, missingField } };
}

/** For a reply that asks for nothing in particular. */
function answerStatement(dialogue: Dialogue): UserAnswer[] {
  const { intent, turns, reply, offers, phrases } = dialogue;
  const hasOffers = reply.cards.length > 0 || offers.time.length > 1 || offers.date.length > 1;
  const choices = hasOffers
    ? answerChoice(dialogue).filter((answer) => countTimesGiven(turns, answer) < MAX_TIMES_GIVEN)
    : [];
  if (choices.length > 0) return choices;
  if (intent.requests.some(({ type }) => type === "closing")) return [{ reason: "closing", text: phrases.nothingElse }];
  if (intent.requests.length === 0) return [{ reason: "acknowledged", text: phrases.acknowledgement }];
  return [{ reason: "opening", text: turns.findLast(({ answers }) => !answers)?.ask ?? "" }];
}

export function formatMessage(answers: readonly UserAnswer[], language: Intent["language"]): string {
  const { no, labelled } = USER_PHRASES[language];
  const isCorrection = answers.some(({ reason }) => reason === "corrected");
  const texts = answers.map(({ key, text }) => {
    const field = USER_FIELDS.find((candidate) => candidate === key);
    const needsUnit = field && (answers.length > 1 || isCorrection) && /^\d+$/.test(text);
    return (needsUnit && labelled[field]?.replace("#", text)) || text;
  });
  const message = [...new Set(texts)].reduce((joined, text) => `${joined}${/[.!?]$/.test(joined) ? " " : ", "}${text}`);
  return isCorrection ? `${no} ${message}` : message;
}

/** `reply` is that of the last of `turns`, and has not met the case's `until`. */
export function decideAnswer(user: User, turns: readonly DialogueTurn[], reply: Reply, locale: string): UserDecision {
  const intent = parseIntent(reply.text);
  const { language, completionClaim } = intent;
  const phrases = USER_PHRASES[language];
  const dialogue = { user, turns, reply, intent, phrases, offers: findOffers(reply, phrases, locale), locale };
  const requests = intent.requests.filter(({ type }) => type !== "closing" && type !== "opening");
  if (completionClaim && requests.every(({ fields }) => fields.length === 0))
    return { type: "completion", quote: completionClaim };

  const results = requests.map((request) => answerRequest(dialogue, request));
  const allAnswers = requests.length > 0 ? results.flatMap((result) => result.answers) : answerStatement(dialogue);
  const answers = [...new Map(allAnswers.map((answer) => [answer.key ?? answer.reason, answer])).values()];
  const fewestTimesGiven = Math.min(...answers.map((answer) => countTimesGiven(turns, answer)));
  // The bot may be asking again only because it still lacks what the user cannot give.
  const unanswered = results.find((result) => result.unanswered)?.unanswered;
  if (unanswered && fewestTimesGiven > 0) return { type: "unanswerable", ...unanswered, language };
  if (answers[0]?.reason === "closing" && fewestTimesGiven > 0)
    return { type: "completion", quote: intent.requests[0]?.text ?? "" };
  const keys = answers.flatMap(({ key }) => key ?? []);
  const repeatCount = turns.filter((turn) => turn.reply?.text === reply.text).length;
  const isLoop = keys.length === answers.length ? fewestTimesGiven >= MAX_TIMES_GIVEN : repeatCount > MAX_TIMES_GIVEN;
  return isLoop ? { type: "loop", keys } : { type: "answer", answers, message: formatMessage(answers, language) };
}
