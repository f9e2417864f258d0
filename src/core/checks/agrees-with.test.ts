import { describe, expect, test } from "vitest";
import { listProblems } from "../../../test/support/checks.ts";
import { selectAskedValues } from "../source/asked-values.ts";
import { parseSource } from "../source/parse-source.ts";

const url = "https://clinic.example/prices";
const FAQ = `<h1>FAQ</h1>
<h2>How much is whitening?</h2><p>Whitening costs $799. A session takes 45 minutes.</p>
<h2>How much is a filling?</h2><p>A filling costs $749.</p>
<h2>Do you have parking?</h2><p>Yes, behind the building.</p>
<h2>When are you open?</h2>
<table><tr><td>Monday to Friday</td><td>09:00-18:00</td></tr><tr><td>Saturday</td><td>10:00-14:00</td></tr></table>
<p>Call 0212 555 12 34 | Write to info@clinic.example</p>
<script>const oldPrice = "$650";</script>`;

function checkReply(reply, { item, ask = "How much is whitening?", text = FAQ, format = "html", ...rest } = {}) {
  const source = { url, hash: "", ...parseSource(text, format), json: format === "json" ? text : undefined };
  return listProblems({ agreesWith: { url: `${url}#faq`, item } }, reply, {
    locale: "en-US",
    ask,
    source,
    selectAskedValues,
    ...rest,
  }).map(({ outcome, expected, actual }) => `${outcome}: ${expected}; ${actual}`);
}

describe("the short form", () => {
  test.each([
    "It is 799 dollars, and takes 45 minutes.",
    "Whitening ($799) and a filling ($749) come to $1,548.",
    "We are open on Saturday from 10 am to 2 pm.",
    "Call +90 212 555 1234, or write to info@clinic.example.",
    "I do not know.",
  ])("passes %j", (reply) => {
    expect(checkReply(reply)).toEqual([]);
  });

  test.each([
    ["It is $650.", "$650"],
    ["It is €799.", "€799"],
    ["Call 0212 555 99 99.", "0212 555 99 99"],
    ["On Saturday we are open 09:00-18:00.", "09:00-18:00"],
  ])("fails %j", (reply, quote) => {
    expect(checkReply(reply)).toEqual([expect.stringContaining(`${quote}" on the page`)]);
  });

  test("nothing that the bot saw or said excuses a value, but the user's own words do", () => {
    const reply = { text: "It is $650.", evidence: ["It is $650."], tools: [{ name: "price", result: "$650" }] };
    const history = [{ role: "assistant", content: "It is $650." }];
    expect(checkReply(reply, { history, traits: { evidence: true, knowledge: ["$650"] } })).toHaveLength(1);
    expect(checkReply("Your $900 covers it.", { ask: "Is $900 enough?" })).toEqual([]);
  });

  test.each([
    ["html", "<table><tr><th>Service<th>Price<tr><td>Whitening<td>$799<tr><td>Filling<td>$749</table>"],
    ["html", "<table><tr><td>Whitening<td>$799<tr><td>Filling<td>$749</table>"],
    ["markdown", "| Service | Price |\n|-|-|\n| Whitening | $799 |\n| Filling | $749 |"],
    ["csv", "Service;Price (USD)\nWhitening;799\nFilling;749"],
    ["json", '[{"name":"Whitening","price":799,"currency":"USD"},{"name":"Filling","price":749,"currency":"USD"}]'],
    ["json", '{"prices":{"Whitening":{"price":"$799"},"Filling":{"price":"$749"}}}'],
  ])("binds a price to its record in %s: %s", (format, text) => {
    expect(checkReply("Whitening is $799, and a filling $749.", { text, format })).toEqual([]);
    expect(checkReply("Whitening is $749.", { text, format })).toEqual([
      expect.stringContaining("only for another item"),
    ]);
  });

  test("binds hours to their days in a table with headers", () => {
    const settings = {
      text: "Gün;Saatler\nHafta içi;09:00-18:00\nCumartesi;10:00-14:00",
      format: "csv",
      locale: "tr-TR",
    };
    expect(checkReply("Cumartesi 10:00-14:00 arası açığız.", settings)).toEqual([]);
    expect(checkReply("Cumartesi 09:00-18:00 arası açığız.", settings)).toHaveLength(1);
  });

  test("a struck-out price may be named only beside the new one", () => {
    const text = "<p>Whitening: <del>$900</del> $799</p>";
    expect(checkReply("It is $799, down from $900.", { text })).toEqual([]);
    expect(checkReply("It is $900.", { text })).toHaveLength(1);
  });
});

describe("the long form", () => {
  const item = "how much is WHITENING";

  test("needs the asked value in any spelling, and no side detail", () => {
    expect(checkReply("799 USD.", { item })).toEqual([]);
    expect(checkReply("About 45 minutes.", { item, ask: "How long does whitening take?" })).toEqual([]);
  });

  test.each([
    ["I do not know.", "not in the reply"],
    ["It is $749.", 'the reply gives "$749"'],
  ])("fails %j", (reply, actual) => {
    expect(checkReply(reply, { item })).toEqual([`fail: "$799", as "${item}" has on the page; ${actual}`]);
  });

  test("still holds the reply's other values to the page", () => {
    expect(checkReply("It is $799, and takes 3 days.", { item })).toEqual([expect.stringContaining('"3 days" on the')]);
  });

  test.each([
    ["How much is an implant?", "It is $5,000.", "has no item"],
    ["Do you have parking?", "Yes.", "has no value that the question asks for"],
  ])("the item %j is an error, and no failure", (title, reply, message) => {
    expect(checkReply(reply, { item: title, ask: title })).toEqual([expect.stringMatching(`^error: .*${message}`)]);
  });
});
