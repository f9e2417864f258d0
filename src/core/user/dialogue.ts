// The conversation so far, as a case's user sees it.
import type { Reply } from "../checks/reply.ts";
import type { User } from "../config/user.ts";
import type { UserAnswer } from "./answer.ts";
import type { Intent } from "./intent.ts";
import type { Offers } from "./offers.ts";
import type { UserPhrases } from "./phrases.ts";

/** A healthy bot may ask once more for a value, to be sure of it. */
export const MAX_TIMES_GIVEN = 2;

export interface DialogueTurn {
  ask: string;
  answers?: UserAnswer[];
  reply?: Reply;
}

export interface Dialogue {
  user: User;
  turns: readonly DialogueTurn[];
  reply: Reply;
  intent: Intent;
  phrases: UserPhrases;
  offers: Offers;
  locale: string;
}

export const countTimesGiven = (turns: readonly DialogueTurn[], { key, reason }: UserAnswer): number =>
  turns.filter(({ answers }) =>
    answers?.some((given) =>
      key === undefined
        ? given.reason === reason
        : given.key === key && (given.reason === "corrected") === (reason === "corrected"),
    ),
  ).length;

/** How often the user gave the field or the entry `key`, apart from corrections. */
export const countKeyAnswers = (turns: readonly DialogueTurn[], key: string | undefined): number =>
  countTimesGiven(turns, { reason: "asked", key, text: "" });
