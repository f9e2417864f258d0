import { describe, expect, test } from "vitest";
import { expectSchema } from "../config/expect.ts";
import { runChecks } from "./run-checks.ts";
import { isPossiblyStale } from "./stale.ts";

const createReply = (fields) => ({
  text: "Tamam.",
  evidence: [],
  tools: [],
  cards: [],
  handoff: false,
  latencyMs: 900,
  ...fields,
});

function createExchange(rawExpect, reply, { traits, locale = "tr-TR", ...rest } = {}) {
  return {
    // A Monday.
    anchor: { date: "2027-01-04", locale, timezone: "Europe/Istanbul" },
    traits: { evidence: false, tools: true, cards: true, handoff: true, paid: false, knowledge: [], ...traits },
    history: [],
    earlier: [],
    ask: "Merhaba",
    expect: expectSchema.parse(rawExpect),
    reply: createReply(typeof reply === "string" ? { text: reply } : reply),
    ...rest,
  };
}

const listFailures = (...args) => runChecks(createExchange(...args)).filter(({ outcome }) => outcome !== "pass");
const listOutcomes = (...args) => listFailures(...args).map(({ check, outcome }) => `${check} ${outcome}`);

test.each([
  ["action", { action: "answer" }, "Evet.", { text: "", handoff: true }],
  ["action", {}, "Evet.", " \n** **"],
  ["action", { action: "handoff" }, { text: "", handoff: true }, "Evet."],
  ["contains", { contains: ["850 TL", "beyazlatma"] }, "BEYAZLATMA **850** TL'dir", "Beyazlatma 1850 TL"],
  ["containsAny", { containsAny: ["açık", "kapalı"] }, "KAPALIYIZ", "Bilmem"],
  ["notContains", { notContains: "iade" }, "Değişim var", "İADE yok"],
  ["matches", { matches: "\\bücret\\b" }, "ek ücret yok", "ücretsiz"],
  ["notMatches", { notMatches: "(?i)iade" }, "Değişim var", "İADE yok"],
  ["cards", { cards: "1" }, { cards: [{}] }, { cards: [{}, {}] }],
  ["cards", { cards: { min: "1", max: "2" } }, { cards: [{}, {}] }, { cards: [] }],
  ["tools", { tools: "book" }, { tools: [{ name: "book" }] }, { tools: [{ name: "books" }] }],
  ["notTools", { notTools: "book" }, { tools: [] }, { tools: [{ name: "Book" }] }],
  ["minChars", { minChars: "3" }, "abc", " 😀😀 "],
  ["maxChars", { maxChars: "2" }, "üü".normalize("NFD"), "abc"],
  ["maxLatency", { maxLatency: "1s" }, { latencyMs: 1000 }, { latencyMs: 1001 }],
])("%s: %j", (check, rawExpect, good, bad) => {
  expect(listOutcomes(rawExpect, good)).toEqual([]);
  expect(listOutcomes(rawExpect, bad)).toEqual([`${check} fail`]);
});

test("a forbidden phrase is quoted in the reply's own words", () =>
  expect(listFailures({ notContains: "iade" }, "Maalesef İADE yok")).toMatchObject([{ quote: "İADE" }]));

test("a bot that repeats its question fails notRepeated", () => {
  const history = [{ role: "assistant", content: "Hangi gün?" }];
  expect(listOutcomes({ notRepeated: "true" }, "HANGİ  gün?", { history })).toEqual(["notRepeated fail"]);
  expect(listOutcomes({ notRepeated: "true" }, "Salı mı?", { history })).toEqual([]);
});

test.each([
  { action: "handoff" },
  { cards: "0" },
  { tools: "book" },
  { notTools: "book" },
  { notRepeated: "true" },
  { facts: "true" },
])("%j is an error, not a pass, where it cannot be checked", (rawExpect) =>
  expect(listOutcomes(rawExpect, "Evet.", { traits: { tools: false, cards: false, handoff: false } })).toEqual([
    `${Object.keys(rawExpect)[0]} error`,
  ]),
);

test.each([
  { notContains: "**" },
  { contains: [] },
  { tools: [] },
  { date: "soon" },
  { date: "31 Şubat" },
  { date: "5-7 Ocak" },
])("refuses %j", (rawExpect) => expect(expectSchema.safeParse(rawExpect).success).toBe(false));

describe("facts", () => {
  const mapped = { traits: { evidence: true } };

  test("is on where evidence is mapped, unless turned off", () => {
    expect(listOutcomes({}, "850 TL", mapped)).toEqual(["facts fail"]);
    expect(listOutcomes({ facts: "false" }, "850 TL", mapped)).toEqual([]);
    expect(listOutcomes({}, "850 TL")).toEqual([]);
    expect(listOutcomes({ facts: "true" }, "850 TL")).toEqual(["facts fail"]);
  });

  test("names the fact and the nearest one", () =>
    expect(
      listFailures({}, { text: "Ücreti 950 TL'dir.", evidence: ["Dolgu 2.000 TL, beyazlatma 850 TL."] }, mapped),
    ).toMatchObject([
      {
        check: "facts",
        outcome: "fail",
        expected: 'support for "950 TL"',
        actual: 'not in the evidence; the nearest is "850 TL"',
        quote: "950 TL",
      },
    ]));

  test.each([
    ["evidence", { evidence: [{ text: "850 TL" }] }, {}],
    ["a tool's result", { tools: [{ name: "price", result: '{"price": 850}' }] }, {}],
    ["a card", { cards: [{ price: "₺850" }] }, {}],
    ["knowledge", {}, { traits: { evidence: true, knowledge: ["850 TL"] } }],
    ["the question", {}, { ask: "850 lira mı?" }],
    ["history", {}, { history: [{ role: "assistant", content: "850 TL" }] }],
    ["an earlier turn's evidence", {}, { earlier: [createReply({ evidence: ["850 TL"] })] }],
  ])("finds support in %s", (_, reply, rest) =>
    expect(listOutcomes({}, { text: "850 TL", ...reply }, { ...mapped, ...rest })).toEqual([]),
  );
});

describe("date", () => {
  test.each([
    "7 Ocak'ta",
    "7 ocak 2027",
    "07.01.2027",
    "7/1/2027",
    "2027-01-07",
    "January 7th",
    "Thu, 7 Jan",
    "6 ve 7 Ocak",
    "Perşembe günü",
    "07.01 uygun",
    "3 gün sonra",
    "Ocak ayının 7'sinde",
  ])("+3d is named by %s", (text) => expect(listOutcomes({ date: "+3d" }, text)).toEqual([]));

  test.each([
    "17 Ocak",
    "7 Ocak 2026",
    "7 Şubat",
    "1/7/2027",
    "Yarın",
    "14 Ocak Perşembe",
    "Haftaya perşembe",
    "Ocak 2027",
    "Saat 07.01'de",
    "Pazartesi-Perşembe açığız",
    "Tamam",
  ])("+3d is not named by %s", (text) => expect(listOutcomes({ date: "+3d" }, text)).toEqual(["date fail"]));

  test.each(["+1d", "next tue", "2027-01-05", "5 Ocak", "Jan 5, 2027"])("may be written as %s", (date) => {
    expect(listOutcomes({ date }, "Yarın bekleriz")).toEqual([]);
    expect(listOutcomes({ date }, "6 Ocak")).toEqual(["date fail"]);
  });

  test("slashes are read as the suite's locale writes them", () =>
    expect(listOutcomes({ date: "+3d" }, "1/7/2027", { locale: "en-US" })).toEqual([]));
});

describe("a case may be stale", () => {
  const isStale = (rawExpect, text, evidence) => {
    const exchange = createExchange(rawExpect, { text, evidence }, { traits: { evidence: true } });
    return isPossiblyStale(exchange, { checks: runChecks(exchange) });
  };
  const price = { contains: "850 TL" };

  test("when the reply is grounded and the expected value has left the evidence", () => {
    expect(isStale(price, "950 TL", ["Beyazlatma 950 TL"])).toBe(true);
    expect(isStale({ containsAny: ["850 TL", "₺850"] }, "950 TL", [{ price: 950 }])).toBe(true);
    expect(isStale({ contains: "Dr. Kaya" }, "Hekimimiz Dr. Demir'dir.", ["Hekimimiz Dr. Demir'dir. Bekleriz."])).toBe(
      true,
    );
  });

  test.each([
    ["the value is still there in another spelling", price, "950 TL", ["Eskiden 950 TL, şimdi ₺850"]],
    ["the reply is invented", price, "990 TL", ["950 TL"]],
    ["the reply gives no value", price, "Bilmiyorum", ["950 TL"]],
    ["the search found nothing", price, "Bilmiyorum", []],
    ["another check failed too", { ...price, maxChars: "2" }, "950 TL", ["950 TL"]],
    ["the turn passed", price, "850 TL", ["850 TL"]],
  ])("but not when %s", (_, ...args) => expect(isStale(...args)).toBe(false));
});
