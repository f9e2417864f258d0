import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePassage } from "../passage.ts";

const LOCALES = "en-US en-GB tr-TR de-DE de-AT de-CH fr-FR fr-CA es-ES es-MX es-PE ru-RU ar-AE ar-EG ar-MA".split(" ");
/** Maps Intl's unit names to ours. */
const UNITS = {
  minute: "minute",
  hour: "hour",
  day: "day",
  week: "week",
  month: "month",
  year: "year",
  kilometer: "km",
  centimeter: "cm",
  kilogram: "kg",
  gram: "g",
  liter: "l",
  gigabyte: "gb",
};

const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 13, numRuns: 100 });

describe.each(LOCALES)("%s", (locale) => {
  /** The only fact of `text`, which Intl formatted. */
  function parseFact(text) {
    const { facts } = parsePassage(text, locale);
    expect(facts, text).toHaveLength(1);
    return facts[0];
  }

  function expectQuantity(value, options, unitName) {
    const text = value.toLocaleString(locale, options);
    const parsed = parseFact(text).interpretations.map(({ value, unit }) => [Number(value.toFixed(6)), unit?.name]);
    expect(parsed, text).toContainEqual([value, unitName]);
    expect(parsed[0][0], text).toBe(value);
  }

  test("a price parses to its amount and currency", () =>
    assertProperty(
      fc.oneof(fc.integer({ min: 1, max: 999_999 }), fc.integer({ min: 1, max: 999_999_999 })),
      fc.constantFrom("EUR", "USD", "GBP", "TRY", "CHF", "RUB", "AED"),
      // ICU 78 garbles some Turkish prices that name their currency: "RUB 1.234,5 Rus rublesi0".
      fc.constantFrom("symbol", "code", ...(locale === "tr-TR" ? [] : ["name"])),
      (cents, currency, currencyDisplay) =>
        expectQuantity(cents / 100, { style: "currency", currency, currencyDisplay }, currency),
    ));

  test("a measure parses to its value and unit", () =>
    assertProperty(
      fc.oneof(
        fc.integer({ min: 2, max: 12 }),
        fc.integer({ min: 1, max: 9999 }).map((tenths) => tenths / 10 + 2),
      ),
      fc.constantFrom(...Object.entries(UNITS)),
      (value, [unit, unitName]) =>
        expectQuantity(Number(value.toFixed(1)), { style: "unit", unit, unitDisplay: "long" }, unitName),
    ));

  test("a percentage parses to its value", () =>
    assertProperty(fc.integer({ min: 1, max: 999 }), (tenths) =>
      expectQuantity(tenths / 10, { style: "unit", unit: "percent" }, "percent"),
    ));

  test("a compact number parses to its value", () =>
    assertProperty(fc.integer({ min: 11, max: 99 }), fc.integer({ min: 2, max: 11 }), (digits, exponent) =>
      expectQuantity(digits * 10 ** exponent, { notation: "compact", compactDisplay: "long" }, undefined),
    ));

  test("a date parses to its day", () =>
    assertProperty(
      fc.integer({ min: 11_000, max: 30_000 }),
      fc.constantFrom("full", "long", "medium", "short"),
      (epochDay, dateStyle) => {
        const date = new Date(epochDay * 86_400_000);
        const text = date.toLocaleDateString(locale, { dateStyle, timeZone: "UTC" });
        expect(parseFact(text).interpretations[0], text).toEqual({
          year: date.getUTCFullYear(),
          month: date.getUTCMonth() + 1,
          day: date.getUTCDate(),
        });
      },
    ));

  test("a time parses to its minute", () =>
    assertProperty(fc.nat(1439), (minuteOfDay) => {
      const text = new Date(minuteOfDay * 60_000).toLocaleTimeString(locale, { timeStyle: "short", timeZone: "UTC" });
      expect(parseFact(text).minutes[0], text).toBe(minuteOfDay);
    }));
});
