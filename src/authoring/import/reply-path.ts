import type { Source } from "../../core/config/source.ts";
import { createDifferenceNote, createLostNote, type ImportNote } from "./notes.ts";

type Reply = { format?: "text"; text: string | string[] };

const WHOLE_BODY: Reply = { format: "text", text: "$" };

/** Splits a JavaScript property path, such as `json.choices[0]?.["text"]`, into keys. */
function parsePropertyPath(path: string): string[] | undefined {
  if (!/^[\p{L}_$][\p{L}\d_$]*(\??\.[\p{L}\d_$]+|(\?\.)?\[(\d+|"[^"'\\]*"|'[^"'\\]*')\])*$/u.test(path))
    return undefined;
  return Array.from(path.matchAll(/["']([^"']*)["']|[\p{L}\d_$]+/gu), ([match, quoted]) => quoted ?? match);
}

function toJsonPath([, ...steps]: string[]): string {
  const written = steps.map((step) => {
    if (/^\d+$/.test(step)) return `[${step}]`;
    return /^[A-Za-z_]\w*$/.test(step) ? `.${step}` : `['${step}']`;
  });
  return `$${written.join("")}`;
}

/** Returns the expression that `code` returns, and the name that it gives the parsed body. */
function unwrapFunction(code: string): { parameter: string; expression: string } {
  const [, parameter = "json", body = code] =
    /^(?:async +)?(?:function *)?\(?(\w+)[\w\s,]*(?:\)?\s*=>|\)(?=\s*\{))\s*(.*)$/s.exec(code) ?? [];
  const returned = body.replace(/^\{\s*(return\s[^;]*);?\s*\}$/, "$1").replace(/^return\s+|;$/g, "");
  return { parameter, expression: returned.replace(/^\(?\{\s*output\s*:([^,]*),?\s*\}\)?$/, "$1").trim() };
}

/** Infers the `reply` mapping from a `transformResponse` that returns the body, a property, or the first of several. */
export function inferReplyMapping(transform: Source, notes: ImportNote[]): Reply {
  const code = String(transform.data ?? "json").trim();
  const { parameter, expression } = unwrapFunction(code);
  if (expression === "text") return WHOLE_BODY;
  if ([parameter, `JSON.stringify(${parameter})`].includes(expression.replace(/\s+|,\s*null\s*,\s*\d+/g, ""))) {
    notes.push(
      createDifferenceNote(transform, "checks see the whole response as it was sent: point reply.text at the answer"),
    );
    return WHOLE_BODY;
  }
  const alternatives = expression.split(/\|\||\?\?/).map((part) => parsePropertyPath(part.trim()) ?? []);
  if (alternatives.every((steps) => steps[0] === parameter && steps.length > 1)) {
    const paths = alternatives.map(toJsonPath);
    return { text: paths.length > 1 ? paths : paths.join("") };
  }
  const pathPattern = new RegExp(String.raw`(?<!JSON\.stringify\(|[\w.])${parameter}(\??\.\w+\b(?!\()|\[\d+\])+`);
  const [firstPath] = pathPattern.exec(expression) ?? [];
  // A wrong path makes every trial an error, so it cannot go unnoticed.
  const reply = firstPath ? { text: toJsonPath(parsePropertyPath(firstPath) ?? []) } : WHOLE_BODY;
  const mapping = firstPath
    ? `reply.text is a guess, ${reply.text}`
    : "Checks see the whole response until reply.text is set";
  notes.push(createLostNote(transform, `transformResponse is code. ${mapping}: check it with mihenk ask`));
  return reply;
}
