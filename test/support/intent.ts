// Shared assertions for the request vocabulary of each language.
import { expect, it } from "vitest";
import { parseIntent } from "../../src/core/user/parse-intent.ts";

/** Each request as its fields, or its type where that is not `information`. "?" stands for `hasUnknown`. */
export const formatRequests = (text: string): string =>
  parseIntent(text)
    .requests.map(({ type, fields, hasUnknown }) =>
      [...(type === "information" ? [] : [type]), ...fields, ...(hasUnknown ? ["?"] : [])].join(" "),
    )
    .join("; ");

/** `replies` are grouped by their expected `formatRequests` result. */
export function testReplies(language: string, replies: Record<string, string[]>): void {
  const cases = Object.entries(replies).flatMap(([expected, texts]) => texts.map((text) => [text, expected] as const));

  it.each(cases)("parses %j as %j", (text, expected) => {
    expect(formatRequests(text)).toBe(expected);
    expect(parseIntent(text).language).toBe(language);
  });

  it("ignores letter case, diacritics and line endings", () => {
    // Letter case tells a label's value from its description.
    for (const [text, expected] of cases.filter(([text]) => !text.includes(":"))) {
      const ascii = text
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .replaceAll("ı", "i");
      for (const variant of [text.toLocaleUpperCase(language), text.toLocaleLowerCase(language), ascii, `${text}\r\n`])
        expect.soft(formatRequests(variant), variant).toBe(expected);
    }
  });
}
