import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decideAnswer } from "./decide-answer.ts";
import { USER_PHRASES } from "./phrases.ts";

const USER = {
  name: "Jane Doe",
  phone: "07700 900123",
  email: "jane@example.com",
  orderId: "ORD-48213",
  date: "4 March 2027",
  time: "14:30",
  partySize: "2",
  nights: "3",
  answers: [{ when: ["allerg", "alerji"], say: "Peanuts" }],
};
const OPENING = "I want to book.";
const SENTENCES = [
  "What is your name?",
  "Could I have your phone number and e-mail?",
  "Please send:\n- Order number\n- Number of nights",
  "Hangi gün, kaç kişi geleceksiniz?",
  "Saat kaçta?",
  "Any allergies?",
  "What is your postcode?",
  "We have 10:00 and 16:00.",
  "Which one would you like?",
  "Name: John Roe\nDate: 9 March\nGuests: 5",
  "Onaylıyor musunuz?",
  "Call us on 020 7946 0958.",
  "How can I help?",
  "Anything else?",
  "Your table is booked.",
];

const createReply = (text, cards = []) => ({ text, cards, tools: [], evidence: [], handoff: false, latencyMs: 0 });

/** The user's decision after each of `replies`, up to the first one that is no answer. */
function listDecisions(user, replies) {
  const turns = [{ ask: OPENING }];
  const decisions = [];
  for (const reply of replies) {
    turns.at(-1).reply = reply;
    const decision = decideAnswer(user, turns, reply, "en-GB");
    decisions.push(decision);
    if (decision.type !== "answer") break;
    turns.push({ ask: decision.message, answers: decision.answers });
  }
  return decisions;
}

const replyArbitrary = fc
  .tuple(
    fc.array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...SENTENCES) }, fc.string()), { maxLength: 3 }),
    fc.constantFrom(" ", "\n"),
    fc.constantFrom([], [], [{ title: "11:00" }, { title: "Terrace" }]),
  )
  .map(([sentences, separator, cards]) => createReply(sentences.join(separator), cards));
const userArbitrary = fc.record(
  Object.fromEntries(
    Object.entries(USER).map(([key, value]) => [key, fc.constantFrom(value, key === "time" ? "any" : value)]),
  ),
  { requiredKeys: [] },
);

test("the user says only its values, the bot's offers, its opening question or a fixed phrase", () => {
  const fixedPhrases = Object.values(USER_PHRASES).flatMap(({ yes, acknowledgement, nothingElse, earliest }) => [
    yes,
    acknowledgement,
    nothingElse,
    earliest,
  ]);
  const property = fc.property(userArbitrary, fc.array(replyArbitrary, { maxLength: 5 }), (user, replies) => {
    const { answers: entries = [], ...values } = user;
    const allowedTexts = [...Object.values(values), ...entries.map(({ say }) => say), ...fixedPhrases, OPENING];
    for (const [index, { answers = [], message }] of listDecisions(user, replies).entries()) {
      const offeredText = `${replies[index].text} ${JSON.stringify(replies[index].cards)}`;
      for (const { reason, text } of answers) {
        expect(text).not.toBe("any");
        expect(allowedTexts.includes(text) || (reason === "offered" && offeredText.includes(text)), text).toBe(true);
        expect(message).toContain(text);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a bot that gives the same reply four times ends the conversation", () => {
  const property = fc.property(userArbitrary, replyArbitrary, (user, reply) => {
    expect(listDecisions(user, Array(4).fill(reply)).at(-1).type).not.toBe("answer");
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["an address that contains the user's", "E-mail: xjane@example.com", "No, jane@example.com"],
  ["an order ID with no label", "So that's a return of ORD-48214 on 4 March.", "No, ORD-48213"],
  ["a count whose label has a unit", "Length of stay (nights): 4", "No, 3 nights"],
  ["nothing if every value agrees", "Jane Doe (Jane@Example.com), order #ORD-48213.", "Yes, that is right."],
])("in a summary the user corrects %s", (_, summary, expectedMessage) => {
  expect(listDecisions(USER, [createReply(`${summary}\nIs that correct?`)])[0].message).toBe(expectedMessage);
});

test("cards that offer a time again and again are a loop, not an unanswerable question", () => {
  const reply = createReply("Which do you prefer?", [{ title: "10.00" }, { title: "14.30" }]);
  expect(listDecisions(USER, [reply, reply, reply]).at(-1)).toEqual({ type: "loop", keys: ["time"] });
});

describe("where the parser finds nothing to answer", () => {
  const FORM = "Please send your name, phone number and preferred date.";
  const listOutcomes = (user, ...texts) =>
    listDecisions(
      user,
      texts.map((text) => createReply(text)),
    ).map(({ type, message }) => message ?? type);

  test.each([
    ["a field that the reply names", "Sırada irtibat numaranız var.", USER.phone],
    ["one of several times", "There is 10:00 or 14:30. Thoughts?", USER.time],
    ["no field that belongs to another", "What's your pet's name?", "unanswerable"],
  ])("the user gives %s", (_, text, expected) => {
    expect(listOutcomes(USER, text)).toEqual([expected]);
  });

  test("a summary is confirmed once, and the same question after that is unanswerable", () => {
    const summary = "Jane Doe, 07700 900123, 4 March. Thumbs up?";
    expect(listOutcomes(USER, FORM, summary, summary).slice(1)).toEqual(["Yes, that is right.", "unanswerable"]);
  });

  test("an inferred field that the bot does not accept is never the bot's loop", () => {
    const question = "Is a phone something you own?";
    expect(listOutcomes(USER, question, question, question)).toEqual([USER.phone, USER.phone, "unanswerable"]);
  });

  test("a summary that ends with a closing question is corrected", () => {
    const summary = "Name: Jane Doe\nPhone: 07700 900123\nDate: 4 March\nGuests: 5\nAnything you'd like to change?";
    expect(listOutcomes(USER, FORM, summary).at(-1)).toBe("No, 2 people");
  });

  test("a second farewell ends the conversation", () => {
    expect(listOutcomes(USER, "Have a nice day!", "See you!").at(-1)).toBe("completion");
  });

  test("`any` takes an enumerated time, not one that is mentioned before", () => {
    expect(listOutcomes({ time: "any" }, "Our 8:00 has gone. I have 10:00 or 14:30. Which one?")).toEqual(["10:00"]);
  });
});

test("a question that only introduces the business's phone does not hide a completion claim", () => {
  const reply = createReply("Your table is booked. Need help? We are on 020 7946 0958.");
  expect(listDecisions(USER, [reply])).toEqual([{ type: "completion", quote: "Your table is booked." }]);
});
