import { expect, test } from "vitest";
import { findDates } from "./dates.ts";

const listDates = (text, locale = "tr-TR") =>
  findDates(text, locale).map(({ year, month, day }) => `${year?.value ?? ""}-${month.value}-${day?.value ?? ""}`);

test.each([
  ["12 Kasım'da gelin", ["-11-12"]],
  ["5 OCAK 2027 Salı", ["2027-1-5"]],
  ["3 subatta", ["-2-3"]],
  ["on beş Mayıs", ["-5-15"]],
  ["5-7 Ocak arası", ["-1-5", "-1-7"]],
  ["5 Ocak 14:30", ["-1-5"]],
  ["5 Ocak 2000 TL", ["-1-5"]],
  ["05.01.2027'de", ["2027-1-5"]],
  ["2027-01-05T14:30:00Z", ["2027-1-5"]],
  ["on May 5", ["-5-5"]],
  ["Jan. 5th, 2027", ["2027-1-5"]],
  ["the 5th of January", ["-1-5"]],
  ["January fifth", ["-1-5"]],
  ["November the 12th", ["-11-12"]],
  ["12-Nov-26", ["2026-11-12"]],
  ["12.Kasım", ["-11-12"]],
  ["3, 14 ve 28 Mart", ["-3-3", "-3-14", "-3-28"]],
  ["your June 9 session", ["-6-9"]],
  ["April 18-19", ["-4-18", "-4-19"]],
  ["January 5 and 3 people", ["-1-5"]],
  ["in March 2027", ["2027-3-"]],
  ["version 1.2.10, 192.168.1.1, you may go", []],
])("parses %s", (text, dates) => expect(listDates(text)).toEqual(dates));

test("the locale decides only a date with slashes whose day and month are ambiguous", () => {
  expect(listDates("1/5/2027 13/5/2027 01.05.2027", "en-US")).toEqual(["2027-1-5", "2027-5-13", "2027-5-1"]);
  expect(listDates("1/5/2027 5/13/2027", "en-GB")).toEqual(["2027-5-1", "2027-5-13"]);
});

test("returns each part's offsets in the original text", () => {
  const text = "İYİ günler, **12 Kasım 2026**'da";
  const [{ day, month, year }] = findDates(text, "tr-TR");
  expect([day, month, year].map(({ start, end }) => text.slice(start, end))).toEqual(["12", "Kasım", "2026"]);
});
