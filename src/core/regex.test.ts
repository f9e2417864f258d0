import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compileRegex, validateRegex } from "./regex.ts";

test.each([
  ["\\bücret\\b", "ek ücret yok", true],
  ["\\bücret\\b", "ücretsiz", false],
  ["\\bcret", "ücret", false],
  ["(?i)iade", "İADE", true],
  ["(?i)kapalı", "KAPALI", true],
  ["(?i)invoice", "INVOICE", true],
  ["iade", "İADE", false],
  ["^\\w+$", "çığır".normalize("NFD"), true],
  ["850\\sTL", "850\u00a0TL", true],
  ["\\b\\d{3} TL\\b", "1850 TL", false],
  ["(a+)+$", `${"a".repeat(5000)}!`, false],
])("/%s/ on a reply", (pattern, text, found) => expect(compileRegex(pattern)(text)).toBe(found));

test("agrees with JavaScript's engine, given word boundaries for every alphabet", async () => {
  const word = "[\\p{L}\\p{N}_]";
  const boundary = `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
  const piece = fc.constantFrom(
    "a",
    "ü",
    " ",
    ".",
    ".*",
    "\\b",
    "\\b",
    "\\w",
    "\\w+",
    "\\s?",
    "[^a]",
    "(a|ü )",
    "ü{2}",
    "^",
    "$",
    "|",
  );
  await fc.assert(
    fc.property(
      fc.array(piece, { minLength: 1, maxLength: 5 }),
      fc.string({ unit: fc.constantFrom(..."aü -") }),
      (pieces, text) => {
        const pattern = pieces.join("");
        const native = new RegExp(pattern.replaceAll("\\w", word).replaceAll("\\b", boundary), "u");
        expect(compileRegex(pattern)(text)).toBe(native.test(text));
      },
    ),
    { seed: 4, numRuns: 600 },
  );
});

test("a pattern is compiled once", () => expect(compileRegex("once")).toBe(compileRegex("once")));

test.each([
  ["(", "RE2 syntax"],
  ["(?<=a)\\bb", "lookaround"],
  ["(a)\\1", "backreferences"],
  ["/iade/i", "drop the slashes"],
  ["a\\B", "cannot use"],
])("refuses %s", (pattern, message) => expect(validateRegex(pattern)).toContain(message));
