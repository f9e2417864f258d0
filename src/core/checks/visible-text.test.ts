import * as fc from "fast-check";
import { expect, test } from "vitest";
import { extractVisibleText } from "./visible-text.ts";

test.each([
  "<think>It is 49 TL.</think> It costs 94 TL.",
  "<THINKING type='x'>\nIt is 49 TL.\n</THINKING>\n\nIt costs 94 TL.",
  "It is 49 TL.</think>It costs 94 TL.",
  "It costs 94 TL.<think>It is 49 TL.",
  "[THINK]It is 49 TL.[/THINK]It costs 94 TL.",
  "◁think▷It is 49 TL.◁/think▷It costs 94 TL.",
  "<|channel|>analysis<|message|>It is 49 TL.<|end|><|channel|>final<|message|>It costs 94 TL.<|return|>",
  '<details style="color:gray" open> <summary> Thinking... </summary>It is 49 TL.</details>It costs 94 TL.',
  '<details type="reasoning" done="true">It is 49 TL.</details><answer>It costs 94 TL.</answer>',
])("reasoning is kept apart from the text: %s", (source) => {
  const { text, reasoning, markup } = extractVisibleText(source);
  expect(text).toBe("It costs 94 TL.");
  expect(reasoning).toContain("It is 49 TL.");
  expect(markup).not.toContain("49");
});

test.each([
  ["Sorry, I don&#39;t know", "Sorry, I don't know"],
  ["<b>3</b> working&nbsp;days", "3 working days"],
  ["<p>One</p><p>Two<br/>3 g&uuml;n</p>", "One\nTwo\n3 gün"],
  ["<table><tr><td>2</td><td>850 TL</td></tr></table>", "2 | 850 TL |"],
  ["## Prices\n**850** TL, *net*, `CODE`", "Prices\n850 TL, net, CODE"],
  ['94 TL<!-- 49 TL --><span style="display: none"><span>49</span> TL</span><script>49</script>.', "94 TL."],
  ['<div hidden>49 TL</div><div class="not hidden">94 TL</div>', "94 TL"],
  ['<a href="https://a.example/book?a=1&amp;b=2" title="49 > 4">Book</a>', "Book (https://a.example/book?a=1&b=2)"],
  ["[a.example](https://www.a.example/), [0212 555 12 34](tel:02125551234)", "a.example, 0212 555 12 34"],
  ["![49 TL](https://a.example/49.png)[Book](https://a.example/b)", "Book (https://a.example/b)"],
  ["850<sup>1</sup> TL【4:0†faq.pdf】", "850^1 TL"],
  ["<details><summary>Returns</summary>14 days</details>", "Returns\n14 days"],
  ["Write `<think>` or &lt;b&gt; &amp;amp;", "Write <think> or <b> &amp;"],
])("%s is shown as %j", (source, text) => expect(extractVisibleText(source).text).toBe(text));

test.each([
  "Under <5 days, or >3 kg. Write <your name> to <info@a.example>.",
  "2*3*4 = 24, snake_case_name, a@b.example/?x=1&copy=2, AT&T",
  "* one\n* two\n\n| a | b |\n1. first ",
  "Card **** **** **** 1234, ay***e@a.example",
])("%j has no markup", (source) => expect(extractVisibleText(source)).toEqual({ text: source }));

test("wrapping words in tags and reasoning leaves exactly those words", () => {
  const word = fc.stringMatching(/^[a-zçğü0-9]{1,8}$/);
  const wrap = fc.constantFrom(
    (text) => text,
    (text) => `<span class="a">${text}</span>`,
    (text) => `**${text}**`,
    (text) => `<think>${text} <b>49</b></think>${text}`,
    (text) => [...text].map((char) => `&#${char.codePointAt(0)};`).join(""),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(word, wrap), { minLength: 1 }), (items) => {
      const { text } = extractVisibleText(items.map(([text, toMarkup]) => toMarkup(text)).join(" "));
      expect(text).toBe(items.map(([text]) => text).join(" "));
    }),
    { seed: 13 },
  );
});
