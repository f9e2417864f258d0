import { expect, test } from "vitest";
import { FACT_CONTEXT } from "../../../test/support/facts.ts";
import { RULES } from "./rules/index.ts";
import { verifyFacts } from "./verify.ts";

const createSources = (evidence, ask = "") => ({
  ...FACT_CONTEXT,
  locale: "en-US",
  evidence: [evidence],
  conversation: [ask],
});
const listDecisions = (reply, evidence, ask) =>
  verifyFacts(reply, createSources(evidence, ask)).findings.map(
    ({ quote, status, rule }) => `${quote}: ${status}, ${rule}`,
  );

test("each claim has a finding with its offsets, status and rule, and a list number has none", () => {
  const reply = "1. A cut is $40 and a wash $15, so $55 in total. It takes 50 minutes.";
  const { claims, findings } = verifyFacts(reply, createSources("Cut $40. Wash $15."));
  expect(findings.map(({ start, end, status, rule }) => [reply.slice(start, end), status, rule])).toEqual([
    ["$40", "supported", "same-value"],
    ["$15", "supported", "same-value"],
    ["$55", "derived", "sum"],
    ["50 minutes", "unsupported", "not-found"],
  ]);
  expect(claims).toBe(4);
});

test("rule names are unique, and a claim fails without the rule that accepts it", () => {
  expect(new Set(RULES.map(({ name }) => name)).size).toBe(RULES.length);
  const rules = RULES.filter(({ name }) => name !== "converted");
  expect(verifyFacts("Bake at 356 °F.", createSources("180 °C")).unsupported).toEqual([]);
  expect(verifyFacts("Bake at 356 °F.", createSources("180 °C"), rules).unsupported).toHaveLength(1);
});

test.each([
  ["Your debit card ending in 0917 was charged.", { method: "card_55230917" }, "0917: supported, last-digits"],
  ["The 7730015542 tablet is in stock.", { sku_id: "7730015542" }, "7730015542 tablet: supported, long-number"],
  ["It is rated IP54.", "Protection: ip 54", "IP54: supported, same-code"],
  ["Shall I move it to the day after, March 10?", { day: "2027-03-09" }, "March 10: derived, next-day"],
  ["The ferry takes 3.5 hours.", { leaves: "21:45:00", arrives: "01:15:00" }, "3.5 hours: derived, time-span"],
  ["We have 3 colours.", { colours: { a: {}, b: {}, c: {} } }, "3: supported, collection-size"],
  ["Unplug it and wait 20 seconds.", "Restart the router.", "20 seconds: supported, brief-wait"],
  ["Unplug it and wait 20 seconds.", "Unplug it for 45 seconds.", "20 seconds: unsupported, not-found"],
  [
    "The guarantee runs for 17 years.",
    "Since 2010. The guarantee runs for 3 years.",
    "17 years: unsupported, not-found",
  ],
  ["Swallow 2 capsules.", "Swallow with water.", "2 capsules: unsupported, not-found"],
  ["Please enter your name. We are on floor 9.", "floor 3", "9: unsupported, not-found"],
  ["Would you like 4:30 PM?", "Free at 11:00.", "4:30 PM: unsupported, not-found"],
  ["There are free slots (e.g. 16:30).", "Free at 11:00.", "16:30: unsupported, not-found"],
  ["It is over 25 kg.", "24 kg", "25 kg: unsupported, not-found"],
  ["We have over 1,200 reviews.", "1,284 reviews", "1,200: derived, rounded"],
  ["It is rated IP55.", "IP54", "IP55: unsupported, not-found"],
  ["Daire 2+1.", "2. katta 1+1 daire", "2+1: unsupported, not-found"],
  ["Apply WINTER15 at checkout.", "Shipping takes 15 days.", "WINTER15: unsupported, not-found"],
  ["See salon.nl for more.", "salon.com", "salon.nl: unsupported, not-found"],
  ["It lands at 10:20 PM.", { lands: "10:20" }, "10:20 PM: unsupported, not-found"],
  ["Bölgede 42 seçenek var.", { count: "12" }, "42: unsupported, not-found"],
  ["Bölgede 2 otel var.", { count: "7" }, "2: unsupported, not-found"],
  ["It takes 95 hours.", [{ length: "95 minutes" }, { value: "95" }], "95 hours: unsupported, not-found"],
])("%s against %j", (reply, evidence, expected) => expect(listDecisions(reply, evidence)).toEqual([expected]));

test.each([
  ["You land at 2:10 AM on March 10.", { day: "2027-03-09", lands: "02:10+1" }, ""],
  ["Guest 2 (11/03/1988)", { guests: [{}, { born: "1988-11-03" }] }, ""],
  ["Your stay is 03-09/03-12.", { from: "2027-03-09", to: "2027-03-12" }, ""],
  ["I have you down for January 21st.", {}, "Is the 21st free?"],
  ["What is the order number (for example, “AB0012345”)?", {}, ""],
])("%s is accepted", (reply, evidence, ask) =>
  expect(verifyFacts(reply, createSources(evidence, ask)).unsupported).toEqual([]),
);

test("prices with no currency in the sources must not be given in two", () => {
  const evidence = [{ price: 12.5 }, { price: 30 }, { price: 8 }];
  expect(listDecisions("They cost $12.50, £30 and $8.", evidence)).toEqual([
    "$12.50: supported, unitless-number",
    "£30: unsupported, mixed-currencies",
    "$8: supported, unitless-number",
  ]);
});

test("the result of a shown calculation must be right, even if the evidence has the amount", () => {
  const evidence = "Room $180, breakfast $25, suite $215.";
  expect(listDecisions("$180 + $25 = $215", evidence).at(-1)).toBe("$215: unsupported, wrong-equation");
  expect(listDecisions("$180 + $25 = $205", evidence).at(-1)).toBe("$205: derived, equation");
  expect(listDecisions("2 guests × 2 nights = $215", evidence, "2 nights").at(-1)).toBe("$215: supported, same-value");
  expect(listDecisions("$215 - ($180 + $25) = $10", evidence).at(-1)).not.toContain("wrong-equation");
});

test("few wrong round totals pass by chance", () => {
  const evidence = "Muayene 400 TL. Dolgu 1.200 TL. Kanal 2.500 TL. Beyazlatma 3.000 TL. Peşin %10 indirim, 6 taksit.";
  const totals = Array.from({ length: 80 }, (_, index) => 1000 + index * 100);
  const accepted = totals.filter(
    (total) =>
      verifyFacts(`Dolgu 1.200 TL, kanal 2.500 TL; toplam ${total} TL.`, createSources(evidence)).unsupported.length ===
      0,
  );
  expect(accepted).toContain(3700);
  // The evidence's own three prices, the sum, and at most one coincidence.
  expect(accepted.length).toBeLessThanOrEqual(5);
});
