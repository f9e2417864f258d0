// No vocabulary covers every wording. Where the parser finds nothing to answer, the dialogue's state often tells.
import { createPhraseFinder } from "../checks/phrase-finder.ts";
import { USER_FIELDS, type UserField } from "../config/user.ts";
import { countKeyAnswers, countTimesGiven, type Dialogue, MAX_TIMES_GIVEN } from "./dialogue.ts";
import type { BotRequest } from "./intent.ts";
import { countOffers, omitAsides } from "./offers.ts";
import { listMentionedFields } from "./parse-intent.ts";
import { isAnyValue } from "./summary.ts";

const MIN_SUMMARY_VALUES = 3;

/** Whether the reply reads back at least `MIN_SUMMARY_VALUES` of the user's values, and all but one that it gave. */
export function isSummary({ user, turns, reply, locale }: Dialogue): boolean {
  const finder = createPhraseFinder(reply.text, locale);
  const givenValues = USER_FIELDS.flatMap((field) => (countKeyAnswers(turns, field) > 0 && user[field]) || []);
  const statedCount = givenValues.filter((value) => isAnyValue(value) || finder.hasPhrase(value)).length;
  return statedCount >= Math.max(MIN_SUMMARY_VALUES, givenValues.length - 1);
}

/**
 * `question` is the text that the parser did not understand, if the reply asks anything. No inference is repeated often
 * enough to count as the bot's loop, except a choice between several offers.
 */
export function inferRequest(dialogue: Dialogue, question: string | undefined): BotRequest | undefined {
  const { turns, reply, offers, phrases } = dialogue;
  const request = { text: question ?? "", fields: [], hasUnknown: false };
  const lastTurns = turns.slice(-1);
  const isConfirmed = countTimesGiven(lastTurns, { reason: "confirmed", text: "" }) > 0;
  if (question && isSummary(dialogue)) return isConfirmed ? undefined : { ...request, type: "confirmation" };
  if (question && (reply.cards.length > 1 || countOffers(offers.time) > 1)) return { ...request, type: "choice" };
  // A statement that names a given value acknowledges it. A question may ask again for the latest one.
  const isLatest = (field: UserField): boolean =>
    countKeyAnswers(lastTurns, field) > 0 && countKeyAnswers(turns, field) < MAX_TIMES_GIVEN;
  const fields = [
    ...listMentionedFields(omitAsides(reply.text, phrases)).filter((field) => countKeyAnswers(turns, field) === 0),
    ...listMentionedFields(question ?? "").filter(isLatest),
  ];
  return fields.length > 0 ? { ...request, type: "information", fields } : undefined;
}
