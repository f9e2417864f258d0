import * as fc from "fast-check";
import { expect, test } from "vitest";
import { packJson, unpackJson } from "./pack.ts";

const roundTrip = (value) => unpackJson(JSON.parse(JSON.stringify(packJson(value))));

test("unpacking gives the same JSON text, whatever is repeated", () => {
  const repeatingValues = fc
    .array(fc.jsonValue({ stringUnit: "binary" }), { minLength: 1, maxLength: 4 })
    .chain((values) => fc.anything({ values: [fc.constantFrom(...values), fc.nat(3)], maxDepth: 3 }));
  fc.assert(
    fc.property(repeatingValues, (value) => {
      expect(JSON.stringify(roundTrip(value))).toBe(JSON.stringify(value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("undefined, Infinity, key order and a __proto__ key are treated as JSON.stringify treats them", () => {
  const value = [
    { a: undefined, b: Infinity, c: [undefined] },
    { b: 1, a: 2 },
    { a: 2, b: 1 },
    JSON.parse('{"__proto__":7}'),
  ];
  expect(JSON.stringify(roundTrip(value))).toBe(JSON.stringify(value));
});

test("a text is stored once, even where the objects around it differ", () => {
  const ask = "İmplant fiyatı ne kadar?";
  const suites = ["a", "b", "c"].map((name) => ({ name, cases: [{ ask, notContains: [name] }] }));
  expect(JSON.stringify(packJson(suites)).split(ask)).toHaveLength(2);
});
