import * as fc from "fast-check";
import nunjucks from "nunjucks";
import { expect, test } from "vitest";
import { UnsupportedError } from "./notes.ts";
import { listTemplateVariables, renderTemplate } from "./template.ts";

const VARS = { name: ' Ada "L" ', count: 2, empty: "", list: ["a", "b"], user: { plan: "pro" } };

const { template: templateArbitrary } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("name", "count", "empty", "list[1]", "user.plan", "list.length", '"x"', "7", "(list | join('-'))"),
    fc.constantFrom('(unset | default("d"))', '(empty | default("d", true))', "(unset is defined)", '("a" in list)'),
    fc
      .tuple(tie("expression"), fc.constantFrom("~", "+", "==", "!=", "<", "and", "or"), tie("expression"))
      .map((parts) => `(${parts.join(" ")})`),
    fc
      .tuple(
        tie("expression"),
        fc.constantFrom("dump", "string | upper", "string | trim", 'string | replace("a", "b")'),
      )
      .map((parts) => `(${parts.join(" | ")})`),
    fc.tuple(tie("expression"), tie("expression")).map(([value, condition]) => `(${value} if not ${condition})`),
  ),
  block: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom("text ", "\n", "{# note #}", "{% raw %}{{x}}{% endraw %}", " {{- count -}} "),
    tie("expression").map((expression) => `{{ ${expression} }}`),
    fc
      .tuple(tie("expression"), tie("template"))
      .map(([condition, body]) => `{% if ${condition} %}${body}{% elif unset %}1{% else %}2{% endif %}`),
    tie("template").map((body) => `{% for item in list %}{{ item }}{{ loop.last }}${body}{% endfor %}`),
    tie("expression").map(
      (value) => `{% set own = ${value} %}{% for key, item in user %}{{ key }}{{ own }}{% endfor %}`,
    ),
  ),
  template: fc.array(tie("block"), { maxLength: 3 }).map((blocks) => blocks.join("")),
}));

test("a template renders as it does in Nunjucks", () => {
  const environment = new nunjucks.Environment([], { autoescape: false });
  fc.assert(
    fc.property(templateArbitrary, (template: string) => {
      expect(renderTemplate(template, VARS)).toBe(environment.renderString(template, VARS));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["{{ range(3) }}", "a call"],
  ["{{ name.toUpperCase() }}", "a call"],
  ['{% include "other.txt" %}', "an include"],
  ["{{ name.constructor }}", 'the variable "name.constructor", which is not set'],
  ["{{ unset | upper }}", 'the variable "unset"'],
  ["{{ env.HOME }}", "cannot read the environment"],
  ["{{ list | random }}", 'the filter "random"'],
  ["{{ user }}", "is not text"],
  ["{{ name | load }}", "wrong type"],
  ["{% if name %}", "syntax error"],
  [`{% set text = name %}${"{% set text = text ~ text %}".repeat(40)}`, "over 200000 characters"],
  [`${"{% for item in name %}".repeat(9)}${"{% endfor %}".repeat(9)}`, "over 200000 steps"],
])("%s is refused", (template, message) => {
  expect(() => renderTemplate(template, VARS)).toThrow(UnsupportedError);
  expect(() => renderTemplate(template, VARS)).toThrow(message);
});

test("the variables of a template exclude filters and loop variables", () => {
  const template =
    "{% for turn in history %}{{ turn.text | dump }}{% endfor %}{% if image is defined %}{{ q | d(x) }}{% endif %}";
  expect(listTemplateVariables(template).toSorted()).toEqual(["history", "image", "q", "x"]);
});
