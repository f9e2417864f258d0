import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compileRegex } from "../../core/regex.ts";
import { convertJavaScriptPattern, escapePatternLiteral } from "./patterns.ts";

const createTextArbitrary = (units, maxLength) =>
  fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength });

test("a literal matches just where the text holds it", () => {
  const units = [..."aAç1 \n\\b/.*({[^$|"];
  fc.assert(
    fc.property(
      createTextArbitrary(units, 2),
      createTextArbitrary(units, 12),
      (phrase, reply) => compileRegex(escapePatternLiteral(phrase))(reply) === reply.includes(phrase),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("a converted pattern agrees with JavaScript", () => {
  const tokens = ["a+", "\\w", "\\W", "[\\w[]", "[^]", "\\u00e7", "\\p{L}", "\\A", "\\d{2}", "^", "$", "/", "(a|ç)"];
  fc.assert(
    fc.property(
      createTextArbitrary(tokens, 3),
      createTextArbitrary([..."aAç1 \n[/"], 8),
      (source, reply) => compileRegex(convertJavaScriptPattern(source))(reply) === new RegExp(source).test(reply),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["a(?=b)", "(a)\\1", "(?i)a"])("%s is refused", (source) => {
  expect(() => convertJavaScriptPattern(source)).toThrow();
});
