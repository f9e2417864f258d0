import parser, { type TemplateNode } from "nunjucks/src/parser.js";
import { type Json, mapStrings } from "../../core/json.ts";
import { UnsupportedError } from "./notes.ts";
import { evaluateTemplate, type RenderOptions } from "./template-evaluator.ts";

export type Vars = Record<string, Json | undefined>;

const TAG_START = /\{[{%#]/;

function parseTemplate(template: string): TemplateNode {
  try {
    return parser.parse(template);
  } catch {
    throw new UnsupportedError("its template has a syntax error or an unclosed tag");
  }
}

/** Returns the variables that `template` reads and does not set itself. Empty if it has a syntax error. */
export function listTemplateVariables(template: string): string[] {
  const [readNames, boundNames] = [new Set<string>(), new Set(["loop"])];
  function collectNames(value: unknown, names: Set<string>): void {
    if (typeof value !== "object" || value === null) return;
    const node = value as TemplateNode;
    if (node.typename === "Symbol") names.add(String(node.value));
    for (const [key, child] of Object.entries(node)) {
      const position = `${node.typename}.${key}`;
      if (["For.name", "Set.targets"].includes(position)) collectNames(child, boundNames);
      else if (!["Filter.name", "Is.right", "Pair.key"].includes(position)) collectNames(child, names);
    }
  }
  try {
    if (TAG_START.test(template)) collectNames(parseTemplate(template), readNames);
  } catch (error) {
    if (!(error instanceof UnsupportedError)) throw error;
  }
  return [...readNames.difference(boundNames)];
}

/** Renders a Nunjucks template. Outside a request, printing an unset variable is an `UnsupportedError`. */
export const renderTemplate = (template: string, vars: Vars, options: RenderOptions = {}): string =>
  TAG_START.test(template) ? evaluateTemplate(parseTemplate(template), vars, options) : template;

export const escapeJsonStrings = (vars: Vars): Vars => mapStrings(vars, (text) => JSON.stringify(text).slice(1, -1));

/** Renders variables that reference other variables. An unresolvable one stays unchanged, as in promptfoo. */
export function resolveVars(vars: Vars): Vars {
  const resolved = { ...vars };
  for (let round = 0; round < 5; round += 1) {
    for (const [name, value] of Object.entries(resolved)) {
      if (typeof value !== "string" || !/\{[{%]/.test(value)) continue;
      try {
        resolved[name] = renderTemplate(value, resolved);
      } catch (error) {
        if (!(error instanceof UnsupportedError)) throw error;
      }
    }
  }
  return resolved;
}
