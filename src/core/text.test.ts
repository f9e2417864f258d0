import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findOriginalPhrase, foldText, hasPhrase, truncateText } from "./text.ts";

const containsFolded = (text, phrase) => hasPhrase(foldText(text), foldText(phrase));
const seeded = { seed: 4, numRuns: 300 };

test.each([
  ["İADE yok", "iade"],
  ["KAPALI", "kapalı"],
  ["INVOICE", "invoice"],
  ["İade".normalize("NFD"), "iade"],
  ["ücret".normalize("NFD"), "ÜCRET"],
  ["850\u00a0TL", "850 TL"],
  ["**850** _TL_", "850 TL"],
  ["850\n  TL'dir", "850 TL"],
  ["randevunuz", "randevu"],
  ["1850 TL değil, 850 TL", "850 TL"],
  ["850,00 TL", "850"],
  ["1\\.850 TL \\(KDV dahil\\)", "1.850 TL (KDV"],
  ["09:00–18:00", "09:00-18:00"],
  ["Kasım’da", "Kasım'da"],
])("%s contains %s", (text, phrase) => expect(containsFolded(text, phrase)).toBe(true));

test.each([
  ["1850 TL", "850 TL"],
  ["1.850 TL", "850 TL"],
  ["850,50 TL", "850"],
  ["1\\.850 TL", "850 TL"],
  ["850.000 TL", "850"],
  ["14:30", "30"],
  ["order_id", "orderid"],
])("%s does not contain %s", (text, phrase) => expect(containsFolded(text, phrase)).toBe(false));

test("upper case in either language folds to the same text", () =>
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."aıiIİşŞüç 1") }), (text) => {
      expect(foldText(text.toLocaleUpperCase("tr"))).toBe(foldText(text));
      expect(foldText(text.toUpperCase())).toBe(foldText(text));
    }),
    seeded,
  ));

test("a whole number is found only in itself", () =>
  fc.assert(
    fc.property(
      fc.nat(300),
      fc.nat(30),
      (actual, searched) => containsFolded(`Ücret ${actual} TL`, `${searched}`) === (actual === searched),
    ),
    seeded,
  ));

test("returns the original words that contain a phrase", () =>
  expect(findOriginalPhrase("Üzgünüm, **İADE**\nYOKTUR efendim", foldText("iade yok"))).toBe("**İADE**\nYOKTUR"));

test("truncated text fits `max` and never ends inside a surrogate pair", () =>
  fc.assert(
    fc.property(
      fc.string({ unit: "binary" }),
      fc.integer({ min: 1, max: 12 }),
      (text, max) => truncateText(text, max).length <= max && truncateText(text, max).isWellFormed(),
    ),
    seeded,
  ));
