import { expect, test } from "vitest";
import { checkFacts, collectFactSources } from "./facts.ts";

const ANCHOR = { date: "2027-01-04", locale: "en-US", timezone: "UTC" };
const createReply = (text, evidence) => ({ text, evidence, tools: [], cards: [] });
const createExchange = (reply, earlier = [], knowledge = []) => ({
  anchor: ANCHOR,
  traits: { evidence: true, knowledge },
  history: [],
  earlier,
  ask: "How much?",
  expect: {},
  reply,
});

test("the first assertion lists a bounded number of findings, and each later one its own", () => {
  const text = `${"A cut is $40. ".repeat(80)}A wash is $17. A shave is $23.`;
  const [first, second] = checkFacts(createExchange(createReply(text, ["Cut: $40"])));
  expect(first.facts).toHaveLength(50);
  expect(first.facts.slice(-2).map(({ quote }) => quote)).toEqual(["$17", "$23"]);
  expect(second.facts).toMatchObject([{ quote: "$23", start: text.indexOf("$23"), status: "unsupported" }]);
});

test("an evidence item is read in the turn that brings it, and not again in later turns", () => {
  let readCount = 0;
  const item = {
    get price() {
      readCount++;
      return "$40";
    },
  };
  const replies = [createReply("It is $40.", [item])];
  checkFacts(createExchange(replies[0]));
  const firstReadCount = readCount;
  for (let turn = 1; turn < 5; turn++) {
    replies.push(createReply("Still $40.", [`Note ${turn}`]));
    expect(checkFacts(createExchange(replies[turn], replies.slice(0, turn)))).toMatchObject([{ outcome: "pass" }]);
  }
  expect(readCount).toBe(firstReadCount);
});

test("conversations share the parsed knowledge, but only within a locale", () => {
  const knowledge = ["A cut is $40."];
  const getParsedKnowledge = (locale) => {
    const exchange = { ...createExchange(createReply("It is $40.", []), [], knowledge), anchor: { ...ANCHOR, locale } };
    checkFacts(exchange);
    return collectFactSources(exchange).cache.get(knowledge[0]).source;
  };
  const source = getParsedKnowledge("en-US");
  expect(source.facts).toHaveLength(1);
  expect(getParsedKnowledge("en-US")).toBe(source);
  expect(getParsedKnowledge("tr-TR")).not.toBe(source);
});

test.each([
  ["text", "x".repeat(6_000_001)],
  ["number words", "two days, ".repeat(70_000)],
  ["numbers", Array.from({ length: 80_000 }, (_, index) => index)],
])("too much evidence in %s is an error that states the limit, unless the reply has no facts", (_, item) => {
  expect(checkFacts(createExchange(createReply("It is $40.", [item])))).toMatchObject([
    { outcome: "error", actual: expect.stringContaining("6000000 characters") },
  ]);
  expect(checkFacts(createExchange(createReply("Hello.", [item])))).toMatchObject([{ outcome: "pass" }]);
});

test("a fact is found beyond the first chunk of a long item", () => {
  const item = {
    notes: "Nothing to see here. ".repeat(6000),
    items: [
      { name: "Cut", price: "$40" },
      { name: "Wash", price: "$15" },
    ],
  };
  const assertions = checkFacts(createExchange(createReply("A cut is $40. A wash is $40.", [item])));
  expect(assertions[0].facts.map(({ rule }) => rule)).toEqual(["same-value", "other-record"]);
});

test("evidence nested beyond the depth limit is skipped, and its facts are unsupported", () => {
  const item = JSON.parse(`${"[".repeat(500_000)}"$40"${"]".repeat(500_000)}`);
  expect(checkFacts(createExchange(createReply("It is $40.", [item])))).toMatchObject([{ outcome: "fail" }]);
});
