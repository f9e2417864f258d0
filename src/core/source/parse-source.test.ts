import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseSource, type SourceFormat } from "./parse-source.ts";

const listItems = (text: string, format: SourceFormat): string[][] =>
  parseSource(text, format).items.map((item) => [item.title, item.text]);

const ENTRIES = [
  ["How much is delivery?", "It costs $5."],
  ["Can I return a lamp?", "Yes, within 14 days."],
];

const renderEntries = (template: string): string =>
  ENTRIES.map(([question = "", answer = ""], index) =>
    template
      .replaceAll("QUESTION", question)
      .replace("ANSWER", () => answer)
      .replaceAll("INDEX", `${index + 1}`),
  ).join("");

describe("FAQ entries", () => {
  test.each([
    "<h3>QUESTION</h3><p>ANSWER</p>",
    '<h2>INDEX. QUESTION<a class="headerlink" href="#q">¶</a></h2>ANSWER',
    "<details><summary><b>QUESTION</b><span>+</span></summary>ANSWER</details>",
    "<dl><dt>QUESTION<dd>ANSWER</dl>",
    "<p><strong>QUESTION</strong><br>ANSWER</p>",
    "<p><b>QUESTION</b> ANSWER</p>",
    "<p>Q: QUESTION</p><p>A: ANSWER</p>",
    "<p>QUESTION</p><p>ANSWER</p>",
    '<div><h2><button aria-expanded="false">QUESTION<i class="material-icons">add</i></button></h2><div hidden>ANSWER</div></div>',
    '<div><div class="x1"><span>0INDEX</span><span>QUESTION</span></div><div style="display:none"><p>ANSWER</p></div></div>',
    '<div class="question"><h4>QUESTION</h4><p>ANSWER</p></div>',
    '<li><a href="#aINDEX">QUESTION</a><div id="aINDEX">ANSWER</div></li>',
    "<table><tr><td><b>QUESTION</b></td></tr><tr><td>ANSWER</td></tr></table>",
    "<table><tr><td>QUESTION</td><td>ANSWER</td></tr></table>",
    '<script type="application/ld+json">{"@graph":[{"name":"QUESTION","acceptedAnswer":{"text":"<p>ANSWER</p>"}}]}</script>',
  ])("HTML: %s", (template) => {
    const html = `<nav><a href="/">Need help?</a></nav><h1>FAQ</h1><main>${renderEntries(template)}</main><p>© 2027</p>`;
    expect(listItems(html, "html")).toEqual(ENTRIES);
    expect(parseSource(html, "html").text).toContain("14 days");
  });

  test.each([
    "## QUESTION\nANSWER\n\n",
    "QUESTION\n---\n\nANSWER\n\n",
    "**QUESTION**\nANSWER\n",
    "**Q: QUESTION**\n\n**A:** ANSWER\n\n",
    "**Soru INDEX:** QUESTION\n**Cevap:** ANSWER\n\n",
    "INDEX. **QUESTION**\n   ANSWER\n",
    "- QUESTION\n  - ANSWER\n",
    "Q: QUESTION A: ANSWER\n\n",
    "### ❓ QUESTION\n> ANSWER\n\n---\n",
    "<details>\n<summary>QUESTION</summary>\n\nANSWER\n\n</details>\n\n",
  ])("Markdown: %j", (template) => {
    const contents = renderEntries("- [QUESTION](#qINDEX)\n");
    const text = `---\ntitle: Help?\n---\n# FAQ\n\n${contents}\n# Orders\n\n${renderEntries(template)}`;
    expect(listItems(text, "markdown")).toEqual(ENTRIES);
  });

  test("joins wrapped lines of plain text, and counts lines from 1", () => {
    const text = "FAQ\r\n\r\nQ: Can I return\r\n   a lamp?\r\nA: Yes, within 14\r\n   days.\r\n";
    expect(parseSource(text, "text").items).toEqual([
      { title: "Can I return a lamp?", text: "Yes, within 14 days.", kind: "question", line: 3 },
    ]);
  });

  test("a statement in the style of the questions is an entry, and a section's title is not", () => {
    const text = `## Orders\n${renderEntries("### QUESTION\nANSWER\n")}## Account\n### I lost my password\nReset it.`;
    expect(listItems(text, "markdown")).toEqual([...ENTRIES, ["I lost my password", "Reset it."]]);
  });

  test("a plain question inside an answer stays there", () => {
    const text = `${renderEntries("### QUESTION\nANSWER\n")}\nLost the box?\n\nUse any other.`;
    expect(listItems(text, "markdown")[1]?.[1]).toBe("Yes, within 14 days.\nLost the box?\nUse any other.");
  });

  test("the visible answer overrides a stale one in JSON-LD", () => {
    const script = '{"mainEntity":[{"name":"How much is delivery?","acceptedAnswer":{"text":"$4"}}]}';
    const html = `<script type="application/ld+json">${script}</script>${renderEntries("<h3>QUESTION</h3>ANSWER")}`;
    expect(listItems(html, "html")).toEqual(ENTRIES);
    expect(parseSource(html, "html").text).not.toContain("$4");
  });

  test("text leaves out what a visitor cannot see, and keeps link targets", () => {
    const html = '<p>Now $5<span hidden>$4</span><!-- $3 --><script>"$2"</script> <a href="tel:+902120000101">Call</a>';
    expect(parseSource(html, "html").text).toBe("Now $5 Call\n+902120000101");
  });
});

describe("tables", () => {
  test.each([
    "Question,Answer",
    "SORU;CEVAP",
    "Frage\tAntwort",
    "Question;Réponse",
    "Pregunta,Respuesta",
    "Вопрос;Ответ",
    "السؤال,الجواب",
  ])("questions under %j", (header) => {
    const delimiter = /[,;\t]/.exec(header)?.[0];
    const text = `Help desk\n\n${header}\n${renderEntries(`QUESTION${delimiter}"ANSWER"\n`)}`;
    expect(listItems(text, "csv")).toEqual(ENTRIES);
  });

  test.each<[SourceFormat, string, string]>([
    ["csv", "Kod;Hizmet;Süre;Fiyat (TL)\n7;Dolgu;30 dk;1.250,50", "1.250,50 TL"],
    ["csv", "sku,product_name,old_price,unit_price,currency\n7,Dolgu,9,12.5,EUR", "12.5 EUR"],
    ["csv", "Услуга;Цена, руб.\nDolgu;900", "900 руб"],
    ["csv", "Dolgu,$40", "$40"],
    ["json", '{"items":[{"id":7,"name":"Dolgu","price":{"amount":40,"currency":"USD"}}]}', "40 USD"],
    ["markdown", "| Leistung | Preis |\n|-|-|\n| Dolgu | ~~50 €~~ 40 € |", "40 €"],
    ["markdown", "# Prices\n- Dolgu: 900 TL", "900 TL"],
    ["text", "Dolgu ........ 900 TL", "900 TL"],
    ["html", "<li><span>Dolgu</span><span>900 TL</span></li>", "900 TL"],
    ["html", "<div><h3>Dolgu</h3><p>One visit</p><div>from $40</div></div>", "from $40"],
  ])("a price in %s: %j", (format, text, price) => {
    expect(listItems(text, format)).toEqual([["Dolgu", price]]);
    expect(parseSource(text, format).text).toContain(price);
  });

  test("names each price of a row by its column, and repeats a cell that spans rows", () => {
    const html = `<table><tr><th></th><th>Size</th><th>Eat in</th><th>Delivered</th></tr>
      <tr><td rowspan="2">Pizza</td><td>S</td><td>$8</td><td></td></tr><tr><td>L</td><td>$11</td><td>$13</td></tr></table>`;
    expect(listItems(html, "html")).toEqual([
      ["Pizza (S, Eat in)", "$8"],
      ["Pizza (L, Eat in)", "$11"],
      ["Pizza (L, Delivered)", "$13"],
    ]);
    expect(parseSource(html, "html").text).toContain("Pizza | Size: L | Eat in: $11 | Delivered: $13");
  });

  test("reads a comparison of plans by column", () => {
    expect(listItems("| | Basic | Pro |\n|-|-|-|\n| Price | $9 | $29 |\n| Seats | 1 | 5 |", "markdown")).toEqual([
      ["Basic", "$9"],
      ["Pro", "$29"],
    ]);
  });
});

test("any markup parses, and every item's line is in the source", () => {
  const fragments =
    "<table>|<tr>|<td>|</td>|</table>|<h2>|</h2>|<b>|<details>|<p hidden>|Why?|Q: |$5|Lamp|\n|## |**|- | ";
  const documents = fc.array(fc.constantFrom(...fragments.split("|")), { maxLength: 40 });
  fc.assert(
    fc.property(documents, fc.constantFrom<SourceFormat>("html", "markdown", "text"), (parts, format) => {
      const text = parts.join("");
      for (const { line = 1 } of parseSource(text, format).items)
        expect(line).toBeLessThanOrEqual(text.split("\n").length);
    }),
    { seed: 16, numRuns: 500 },
  );
});
