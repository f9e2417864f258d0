import * as fc from "fast-check";
import { expect, test } from "vitest";
import { highlightQuotes } from "./highlight.ts";

const listHighlights = (text, ...quotes) =>
  highlightQuotes(text, quotes).flatMap((piece) => (piece.marked ? piece.text : []));

test("marks a quote regardless of case, dotted or dotless i, spaces or emphasis", () => {
  expect(listHighlights("İADE yok, iade YOK", "iade")).toEqual(["İADE", "iade"]);
  expect(listHighlights("Bite for **30**\u00a0minutes.", "30 minutes")).toEqual(["30**\u00a0minutes"]);
  expect(listHighlights("u\u0308cret 🙂 alınır", "ücret 🙂")).toEqual(["ücret 🙂"]);
});

test("does not mark a part of a longer number, or anything for a blank quote", () => {
  expect(listHighlights("1850 TL or 850 TL", "850 TL")).toEqual(["850 TL"]);
  expect(listHighlights("text", " ", "**")).toEqual([]);
});

test.each(["1.500 TL", "1,500 TL", "1 500 TL", "1\u00a0500 TL"])("a quote of 500 TL does not mark %s", (amount) => {
  expect(highlightQuotes(`${amount} ve 500 TL`, ["500 TL"])).toEqual([
    { text: `${amount} ve `, marked: false },
    { text: "500 TL", marked: true },
  ]);
});

test("a quote with an offset marks one occurrence, and is searched for if the offset is wrong", () => {
  expect(highlightQuotes("A 5 TL, B 5 TL", [{ quote: "5 TL", start: 10 }])[0].text).toBe("A 5 TL, B ");
  expect(listHighlights("A 5 TL", { quote: "5 TL", start: 0 })).toEqual(["5 TL"]);
});

test("never changes the text, and marks every word that is quoted from it", async () => {
  const anyText = fc.string({ unit: "binary" });
  await fc.assert(
    fc.property(anyText, fc.stringMatching(/^[a-zçğöşü]{1,8}$/), anyText, (before, word, after) => {
      const text = `${before} ${word} ${after}`;
      const pieces = highlightQuotes(text, [word]);
      expect(pieces.map((piece) => piece.text).join("")).toBe(text.normalize());
      expect(pieces.some((piece) => piece.marked)).toBe(true);
    }),
    { seed: 1 },
  );
});
