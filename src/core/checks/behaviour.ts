import { formatCount } from "../text.ts";
import { type Check, createAssertion, createUnmappedError } from "./check.ts";

/** Runs on every turn, so that an empty reply or a surprise hand-off never passes on negative checks alone. */
export const checkAction: Check = ({ expect, reply, traits }, { folded }) => {
  // Cards with no text may be all that is left of a failed answer, so they count only where the case expects cards.
  const answered = !reply.handoff && (folded !== "" || (reply.cards.length > 0 && expect.cards !== undefined));
  const actual = reply.handoff
    ? "the bot handed off"
    : answered
      ? "the bot replied, with no hand-off"
      : "the reply is empty";
  if (expect.action !== "handoff") return [createAssertion(answered, "a reply with no hand-off", actual)];
  return [
    traits.handoff
      ? createAssertion(reply.handoff, "a hand-off", actual)
      : createUnmappedError("handoff", "a hand-off"),
  ];
};

export const checkCards: Check = ({ expect, reply, traits }) => {
  if (!expect.cards) return [];
  const { min = 0, max = Infinity } = expect.cards;
  const range = max === Infinity ? `at least ${formatCount(min, "card")}` : `${min} to ${formatCount(max, "card")}`;
  const expected = min === max ? formatCount(min, "card") : range;
  const count = reply.cards.length;
  return [
    traits.cards
      ? createAssertion(count >= min && count <= max, expected, formatCount(count, "card"))
      : createUnmappedError("cards", expected),
  ];
};

export const checkComplete: Check = ({ reply: { cutOff } }) =>
  cutOff ? [createAssertion(false, "a complete reply", `the server cut it off (${cutOff})`)] : [];
