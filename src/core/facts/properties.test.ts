import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findDates } from "../values/dates.ts";
import { parsePassage } from "../values/passage.ts";
import { verifyFacts } from "./verify.ts";

const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 4, numRuns: 400 });
const findUnsupported = (reply, evidence) =>
  verifyFacts(reply, { evidence: [evidence], conversation: [], today: "2027-01-04", locale: "tr-TR", timezone: "UTC" })
    .unsupported;

const FRAGMENTS =
  "1|12|850|1.250,50|1,250|0|2027|14:30|09.00|05.01.2027|TL|$|%|km|saat|gün|iş günü|bir|on|yüz|bin|buçuk|a|two|half|million|bölü|Ocak|May|Salı|hafta içi|yarın|açık|pm|-|/|(|)|,|.|\n|'de|ile|and|x|+90|0850|a@b.com|www.b.com/x|İ|**|😀|toplam".split(
    "|",
  );
const tokenSequence = fc
  .array(fc.tuple(fc.constantFrom(...FRAGMENTS), fc.constantFrom(" ", " ", "")), { maxLength: 25, size: "max" })
  .map((parts) => parts.flat().join(""));

test("any text parses into facts that quote it exactly and have finite values", () =>
  assertProperty(fc.oneof(tokenSequence, fc.string({ unit: "binary" })), (text) => {
    for (const fact of parsePassage(text, "tr-TR").facts) {
      expect(fact.quote).not.toBe("");
      expect(fact.quote).toBe(text.slice(fact.start, fact.end));
      if (fact.kind === "quantity")
        for (const { value } of fact.interpretations) expect(Number.isFinite(value)).toBe(true);
    }
  }));

test("a reply that repeats its evidence has no unsupported value", () =>
  assertProperty(tokenSequence, (text) => {
    // A date may still disagree with a "tomorrow" beside it, and hours with the weekday that "tomorrow" is.
    expect(
      findUnsupported(text, text).filter(({ kind }) => !(text.includes("yarın") && /date|hours/.test(kind))),
    ).toEqual([]);
  }));

test("any JSON is taken as evidence", () =>
  assertProperty(fc.jsonValue(), (evidence) => {
    expect(findUnsupported("Write to nobody@nowhere.example.", evidence)).toHaveLength(1);
  }));

const formatMoney = (amount, locale, currency) =>
  new Intl.NumberFormat(locale, { style: "currency", currency }).format(amount);
const locale = fc.constantFrom("tr-TR", "en-US", "de-DE");

test("a price is supported in any locale's spelling, but not a kuruş off or in another currency", () =>
  assertProperty(fc.integer({ min: 1, max: 999_999_999 }), locale, locale, (cents, first, second) => {
    const evidence = formatMoney(cents / 100, first, "TRY");
    expect(findUnsupported(formatMoney(cents / 100, second, "TRY"), evidence)).toEqual([]);
    expect(findUnsupported(formatMoney((cents + 1) / 100, second, "TRY"), evidence)).toHaveLength(1);
    expect(findUnsupported(formatMoney(cents / 100, second, "EUR"), evidence)).toHaveLength(1);
  }));

function toTurkishWords(number) {
  const ones = ["", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz"];
  const tens = ["", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan"];
  const splitByScale = (size, word) =>
    number < size
      ? []
      : [
          number < 2 * size && size < 1e6 ? "" : toTurkishWords(Math.floor(number / size)),
          word,
          toTurkishWords(number % size),
        ];
  const [parts] = [
    splitByScale(1e6, "milyon"),
    splitByScale(1000, "bin"),
    splitByScale(100, "yüz"),
    [tens[Math.floor(number / 10)], ones[number % 10]],
  ].filter(({ length }) => length);
  return parts.filter(Boolean).join(" ");
}

test("a Turkish number in words has its value", () =>
  assertProperty(fc.oneof(fc.integer({ min: 2, max: 9999 }), fc.integer({ min: 2, max: 999_999_999 })), (number) => {
    expect(parsePassage(`Ücreti ${toTurkishWords(number)} liradır.`, "tr-TR").facts).toMatchObject([
      { interpretations: [{ value: number }] },
    ]);
  }));

test("a time is the same on both clocks, and twelve hours later is not", () =>
  assertProperty(fc.nat(1439), (minutes) => {
    const formatTime = (minuteOfDay, localeName) =>
      new Date(minuteOfDay * 60_000).toLocaleTimeString(localeName, { timeStyle: "short", timeZone: "UTC" });
    const evidence = `Randevunuz saat ${formatTime(minutes, "tr-TR")} için alındı.`;
    expect(findUnsupported(formatTime(minutes, "en-US"), evidence)).toEqual([]);
    expect(findUnsupported(formatTime(minutes + 720, "en-US"), evidence)).toHaveLength(1);
  }));

test("a date is found in each of a locale's own styles", () =>
  assertProperty(
    fc.integer({ min: 11_000, max: 30_000 }),
    fc.constantFrom("tr-TR", "en-US", "en-GB"),
    fc.constantFrom("full", "long", "medium", "short"),
    (days, localeName, dateStyle) => {
      const date = new Date(days * 86_400_000);
      expect(findDates(date.toLocaleDateString(localeName, { dateStyle, timeZone: "UTC" }), localeName)).toMatchObject([
        {
          year: { value: date.getUTCFullYear() },
          month: { value: date.getUTCMonth() + 1 },
          day: { value: date.getUTCDate() },
        },
      ]);
    },
  ));

test("a huge reply reports at most 10 failures, and deeply nested evidence does not throw", () => {
  const prices = Array.from({ length: 5000 }, (_, index) => `${index + 1} TL`).join(" / ");
  expect(findUnsupported(prices, `${"[".repeat(5000)}${"]".repeat(5000)}`)).toHaveLength(10);
});
