// Reduces a question and the clauses of its answer to the words that say what they are about.
import { compileKeywords, splitWords } from "./words.ts";

const STEM_LENGTH = 5;

/** Function words, and words such as "cost" that fit every value of a kind. */
const UNSPECIFIC_WORD = compileKeywords(
  `the, you, your, our, are, can, how, what, when, does, for, with, have, much, many, long, there, will, and, yes, this, that,
  only, just, about, around, from, between, within, usually, typically, generally, normally, cost*, price*, fee, fees,
  charge*, take*, time, kadar, nedir, nasıl, için, bir, evet, zaman, genellikle, ortalama, yaklaşık, fiyat*, ücreti*, sür*,
  der, die, das, den, ich, sie, wir, wie, was, ist, kann, und, ein, eine, lange, viel, regel, meist, etwa, kostet, kosten,
  preis, dauert, beträgt, les, des, est, que, vous, nous, pour, une, oui, cela, combien, temps, environ, coûte*, prix, los, las,
  del, por, para, una, cuánto, unos, cuesta*, precio, tarda*, как, что, для, это, сколько, обычно, около, стоит, стоимость,
  цена, занимает, سعر, تكلفة, عادة, حوالي, نعم`,
  "whole",
);

/** A question on shipping is about the time to arrival, which an answer often gives after the time to dispatch. */
const DELIVERY = compileKeywords(
  `shipping, deliver*, arriv*, kargo, kargom*, teslim*, gelir, ulaşır*, elime, elinize, versand, liefer*, geliefert, zustell*,
  livr*, envío*, entrega*, llega*, достав*, توصيل, شحن, يصل*`,
  "whole",
);

export const listStems = (text: string): string[] =>
  splitWords(text).flatMap((word) => {
    if (word.length < 3 || UNSPECIFIC_WORD.test(word)) return [];
    return DELIVERY.test(word) ? "delivery" : word.replace(/^(?:[وب]?ال|لل)/, "").slice(0, STEM_LENGTH);
  });
