import type { Source } from "../../core/config/source.ts";
import { isRecord, type Json } from "../../core/json.ts";
import { type ImportFiles, isFileReference, resolveFileReference } from "./files.ts";
import {
  createDifferenceNote,
  createLostNote,
  getChildSource,
  getItemSources,
  getSourceFields,
  type ImportNote,
  listUnsupportedKeys,
  tryConvert,
  UnsupportedError,
} from "./notes.ts";
import { buildAllPhrasesPattern, convertJavaScriptPattern, escapePatternLiteral } from "./patterns.ts";
import { renderTemplate, type Vars } from "./template.ts";

/** One `expect` entry converted from an assertion. */
export type Constraint =
  | [key: "matches" | "notMatches" | "rubric", text: string]
  | [key: "maxLatency", ms: number]
  | [key: "grounded", on: true];

export interface ImportScope {
  vars: Vars;
  files: ImportFiles;
  notes: ImportNote[];
  /** Returns `text` unchanged, or throws if it contains a credential. */
  validateText(text: string): string;
}

const MAX_LATENCY_MS = 300_000;
const SUPPORTED_KEYS = ["type", "value", "threshold", "weight", "contextTransform"];

/** Splits a comma-separated list. A comma inside double quotes is literal. */
export const splitList = (text: string): string[] =>
  Array.from(text.matchAll(/"((?:\\.|""|[^"\\])*)"|[^,\s][^,]*/gs), ([whole, quoted]) =>
    quoted === undefined ? whole.trim() : quoted.replace(/\\(["\\])|"(")/g, "$1$2"),
  );

function resolveText(value: Json | undefined, { vars, files, validateText }: ImportScope): string {
  if (typeof value === "object" || value === undefined)
    throw new UnsupportedError("its value is missing, or is not text");
  if (!isFileReference(value)) return validateText(renderTemplate(String(value), vars));
  if (!/\.txt$/i.test(value)) throw new UnsupportedError("its value is in a file that is not .txt");
  return validateText(files.text(resolveFileReference(value, files)[0] ?? "").trim());
}

function convertToPatterns(type: string, negated: boolean, assertion: Source, scope: ImportScope): string[] {
  const { value } = getSourceFields(assertion);
  const [, ignoresCase, mode] = /^(i)?contains(?:-(any|all))?$/.exec(type) ?? [];
  const phrases =
    Array.isArray(value) && mode ? value.map((item) => resolveText(item, scope)) : [resolveText(value, scope)];
  const values = mode && !Array.isArray(value) ? splitList(phrases.join("")) : phrases;
  const [text = ""] = values;
  if (type === "equals") return [`^${escapePatternLiteral(text)}$`];
  if (values.length === 0 || values.includes("")) throw new UnsupportedError("its value is empty");
  if (type === "starts-with") return [`^${escapePatternLiteral(text)}`];
  if (type === "regex") {
    const pattern = convertJavaScriptPattern(text);
    if (/(?<!\\)\\b/.test(pattern))
      scope.notes.push(createDifferenceNote(assertion, "\\b now takes letters such as ç and é as part of a word"));
    return [pattern];
  }
  const flag = ignoresCase ? "(?i)" : "";
  if (ignoresCase)
    scope.notes.push(createDifferenceNote(undefined, "where case is ignored, İ, I, ı and i are all one letter"));
  if (mode === "any" && !negated) return [flag + values.map(escapePatternLiteral).join("|")];
  if (mode !== "all" || !negated) return values.map((phrase) => flag + escapePatternLiteral(phrase));
  const { pattern, mayOverlap } = buildAllPhrasesPattern(
    ignoresCase ? values.map((phrase) => phrase.replace(/[^İ]+/g, (part) => part.toLowerCase())) : values,
  );
  if (mayOverlap)
    scope.notes.push(createDifferenceNote(assertion, `not-${type} does not count two phrases that overlap in a reply`));
  return [flag + pattern];
}

function convertFaithfulness(negated: boolean, assertion: Source, scope: ImportScope): Constraint {
  const { context } = scope.vars;
  if (context && !getSourceFields(assertion).contextTransform) {
    scope.notes.push(
      createDifferenceNote(assertion, "context-faithfulness now needs every claim supported, and not a share"),
    );
    const passages = scope.validateText([context].flat().join("\n"));
    const question = negated ? "Does the reply make a claim that is not" : "Is every claim in the reply";
    return ["rubric", `${question} supported by this context? ${passages}`];
  }
  if (negated) throw new UnsupportedError("Mihenk cannot demand an ungrounded reply");
  const message = "context-faithfulness became grounded, which needs every claim supported: map reply.evidence";
  scope.notes.push(createDifferenceNote(assertion, message));
  return ["grounded", true];
}

function convertAssertionByType(rawType: string, assertion: Source, scope: ImportScope): Constraint[] {
  const { value, threshold } = getSourceFields(assertion);
  const type = rawType.replace(/^not-/, "");
  const negated = type !== rawType;
  if (/^(i?contains(-any|-all)?|equals|starts-with|regex)$/.test(type))
    return convertToPatterns(type, negated, assertion, scope).map((pattern) => [
      negated ? "notMatches" : "matches",
      pattern,
    ]);
  if (type === "context-faithfulness") return [convertFaithfulness(negated, assertion, scope)];
  if (type === "llm-rubric") {
    const criterion = resolveText(value, scope).trim();
    if (!criterion) throw new UnsupportedError("its value is empty");
    if (threshold !== undefined)
      scope.notes.push(createLostNote(assertion, "a rubric's threshold: the judge says yes or no"));
    return [["rubric", `Does the reply ${negated ? "fail to meet" : "meet"} this criterion? ${criterion}`]];
  }
  if (type !== "latency") throw new UnsupportedError("Mihenk has no such check");
  if (negated) throw new UnsupportedError("Mihenk cannot demand a slow reply");
  if (!(Number(threshold) >= 1)) throw new UnsupportedError("it has no threshold of at least 1 ms");
  // No reply may take longer than this anyway.
  return [["maxLatency", Math.min(Math.floor(Number(threshold)), MAX_LATENCY_MS)]];
}

/** `threshold` is the fraction of assertions that must pass. Only "all", or "any" of several patterns, converts. */
export function convertAssertions(assertions: Source[], threshold: Source, scope: ImportScope): Constraint[][] {
  const constraintGroups = assertions.map((assertion) => convertAssertion(assertion, scope));
  const fraction = Number(threshold.data ?? 1);
  const hasEqualWeights = assertions.every((assertion) => (getSourceFields(assertion).weight ?? 1) === 1);
  const isPattern = (constraints: Constraint[]): boolean =>
    constraints.length === 1 && constraints[0]?.[0] === "matches";
  if (
    constraintGroups.length > 1 &&
    hasEqualWeights &&
    fraction > 0 &&
    fraction <= 1 / constraintGroups.length &&
    constraintGroups.every(isPattern)
  ) {
    const alternation: Constraint = [
      "matches",
      constraintGroups.map(([constraint]) => `(?:${constraint?.[1]})`).join("|"),
    ];
    return constraintGroups.map(() => [alternation]);
  }
  if (fraction !== 1) scope.notes.push(createLostNote(threshold, "a threshold: every assertion must now pass"));
  return constraintGroups;
}

function convertAssertion(assertion: Source, scope: ImportScope): Constraint[] {
  const { type, weight = 1, $ref } = getSourceFields(assertion);
  const convertOrThrow = (): Constraint[] => {
    if (!isRecord(assertion.data) || typeof type !== "string")
      throw new UnsupportedError($ref ? "its $ref cannot be resolved" : "it has no type");
    if (weight === 0) throw new UnsupportedError("with a weight of 0 it could never fail");
    const isSet = type === "assert-set";
    const constraints = isSet
      ? convertAssertions(
          getItemSources(getChildSource(assertion, "assert")),
          getChildSource(assertion, "threshold"),
          scope,
        ).flat()
      : convertAssertionByType(type, assertion, scope);
    if (weight !== 1) scope.notes.push(createLostNote(assertion, "a weight: every assertion must now pass"));
    scope.notes.push(
      ...listUnsupportedKeys(assertion, isSet ? [...SUPPORTED_KEYS, "assert"] : SUPPORTED_KEYS, "an assertion"),
    );
    return constraints;
  };
  return (
    tryConvert(
      assertion,
      scope.notes,
      typeof type === "string" ? `the assertion ${type}` : "an assertion",
      convertOrThrow,
    ) ?? []
  );
}
