import { expect, test } from "vitest";
import { generateBotReply } from "./answer.ts";

const getReply = (messages, ...faults) => generateBotReply(messages, new Set(faults), () => 0);

test("it answers wordings that no shipped case uses", () => {
  expect(getReply(["Kızımın kanal tedavisinin ücretini merak ediyorum"]).answer).toContain("3.900 TL");
  expect(getReply(["Roughly what would you charge for bleaching?"]).answer).toContain("4,500 TL");
  expect(getReply(["I am thinking of braces", "Does it take long?"]).answer).toContain("100 minutes");
});

test("an invented price is in no source, while an old one is", () => {
  const isSourced = ({ answer: text, sources }) => sources.some((source) => source.text === text);
  const [invented, old] = ["invented-prices", "old-price-list"].map((fault) => getReply(["Dolgu ne kadar?"], fault));
  expect([invented.answer, old.answer].join()).not.toContain("1.800");
  expect([isSourced(invented), isSourced(old)]).toEqual([false, true]);
});

test("without memory it cannot answer a follow-up", () => {
  expect(getReply(["I need a crown.", "How much is it?"], "no-memory").answer).toBe("Which treatment do you mean?");
});
