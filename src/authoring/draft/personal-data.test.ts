import { expect, test } from "vitest";
import { replacePersonalData } from "./personal-data.ts";

const replaceText = (content: string, locale: string): string | undefined =>
  replacePersonalData([{ role: "user", content }], locale)[0]?.content;

test.each([
  ["tr", "Ben Ayşe Yıldız, numaram 0532 417 28 93", "Ben Alex Doe, numaram 0500 000 00 00"],
  ["tr", "adım ışıl ve randevum ne zaman", "adım Alex ve randevum ne zaman"],
  ["tr", "Lale Mah. Gül Sok. No: 17 kargo gelir mi?", "Örnek Mah. Örnek Sok. No: 1 kargo gelir mi?"],
  [
    "en",
    "I was born on 14 March 1984 and live at 48 Elm Road",
    "I was born on 1990-01-01 and live at 1 Example Street",
  ],
  ["en", "Card 4111 1111 1111 1111, order #AB-48213", "Card 4000 0000 0000 0000, order #AB-10000"],
  ["de", "Mein Name ist Jörg Weber, Lindenstraße 4", "Mein Name ist Alex Doe, Musterstraße 1"],
  ["ru", "Меня зовут Ольга", "Меня зовут Alex"],
  ["ar", "اسمي سمير", "اسمي Alex"],
])("%s: replaces the personal data of %j", (locale, text, expected) => {
  expect(replaceText(text, locale)).toBe(expected);
});

test.each([
  "Is the implant 12500 TL?",
  "I am looking for the Aurora lamp on 5 March 2027",
  "Hi, How much is model X200?",
])("keeps %j", (text) => {
  expect(replaceText(text, "en")).toBe(text);
});

test("replaces a name wherever the conversation repeats it", () => {
  const messages = replacePersonalData(
    [
      { role: "assistant", content: "Adınız nedir?" },
      { role: "user", content: "Kerem Aksoy" },
      { role: "assistant", content: "Teşekkürler, Kerem Bey." },
    ],
    "tr",
  );
  expect(JSON.stringify(messages)).not.toMatch(/Kerem|Aksoy/);
});
