// Suites, and scripts for the bot and the judge, that several timelines share.
import { createCase } from "../support/alerting.ts";
import { createNoVerdict } from "../support/judge-server.ts";

export const listIds = (count, from = 0) => Array.from({ length: count }, (_, index) => `case-${from + index}`);

/** A bot that gives `wrongReply` to the questions in `ids`. */
export const failOn =
  (ids, wrongReply = "Wrong.") =>
  ({ message }) =>
    ids.includes(message) ? wrongReply : "All fine.";

/** Passes the rules of `createCase`, so that only `rejectInvented` fails it. */
export const INVENTED_REPLY = "All fine, and invented.";

export const rejectAsUngrounded = ({ reply }) => ({ grounded: createNoVerdict("invented-detail", reply.text) });
export const rejectAsVerbose = ({ reply }) => ({ concise: createNoVerdict("too-long", reply.text) });
export const rejectInvented = (record) => (record.reply.text.includes("invented") ? rejectAsUngrounded(record) : {});

/** Asks "ID 1", "ID 2" and so on. Each reply must contain "fine". */
export const createConversation = (id, fields = {}, turnCount = 2) => ({
  id,
  turns: Array.from({ length: turnCount }, (_, index) => ({
    ask: `${id} ${index + 1}`,
    expect: createCase(id).expect,
  })),
  ...fields,
});

/** For `bot.answer`: the reply differs from the turn before, which the check for a repeated reply requires. */
export const repeatQuestion = ({ message }) => `All fine: ${message}.`;

export const createPriceCase = (id, price, fields = {}) => ({
  id,
  ask: id,
  expect: { contains: [`${price} TL`] },
  ...fields,
});

/** A bot that quotes `getPrice(id)` from a passage that holds it. */
export const quotePrice =
  (getPrice) =>
  ({ message }) => {
    const price = getPrice(message);
    return { answer: `It costs ${price} TL.`, sources: [`The treatment costs ${price} TL.`] };
  };
