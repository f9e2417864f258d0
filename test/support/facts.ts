import { describe, expect, test } from "vitest";
import { verifyFacts } from "../../src/core/facts/verify.ts";

// A Monday.
export const FACT_CONTEXT = { today: "2027-01-04", timezone: "Europe/Istanbul" };

/** The unsupported quotes, asserted equal in both locales: a suite's locale need not be its bot's language. */
export function listUnsupportedQuotes(reply, evidence, ask = "") {
  const [first, second] = ["tr-TR", "en-US"].map(
    (locale) => verifyFacts(reply, { ...FACT_CONTEXT, locale, evidence: [evidence], conversation: [ask] }).unsupported,
  );
  expect(second).toEqual(first);
  return first.map(({ quote }) => quote);
}

/** Defines tests: each `faithful` reply must pass, and each `fabricated` one must be flagged with the given quote. */
export function defineFactTests(name, evidence, faithful, fabricated) {
  describe(name, () => {
    test.each(faithful.map((row) => [row].flat()))("accepts %s", (reply, ask) =>
      expect(listUnsupportedQuotes(reply, evidence, typeof ask === "string" ? ask : "")).toEqual([]),
    );
    test.each(fabricated)("flags %s", (reply, quote) =>
      expect(listUnsupportedQuotes(reply, evidence)).toEqual([quote]),
    );
  });
}
