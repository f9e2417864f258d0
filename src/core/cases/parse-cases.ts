import { CASE_KEYS, type Case, caseSchema } from "../config/case.ts";
import type { Config } from "../config/config.ts";
import type { Problem } from "../config/problem.ts";
import { findTarget } from "../config/project.ts";
import { checkSource, formatSourceProblem, type Source, throwIfErrors } from "../config/source.ts";
import { type Suite, suiteSchema } from "../config/suite.ts";
import { type TargetConfig, validateScriptedHistory } from "../config/target.ts";
import { dropUnusedShift } from "./render.ts";
import { estimateTurnCount } from "./script.ts";

/** Returns the reasons why the case cannot run against `target`. */
function validateCaseForTarget({ id, script }: Case, target: TargetConfig, targetName: string): Problem[] {
  const problems: Problem[] = [];
  if (script.sideEffects && !target.testMode) {
    const message = `"${id}" may book something or call staff, because it expects a hand-off or a tool call. Set "testMode: true" on the target "${targetName}" once test traffic is harmless, or "sideEffects: false" on the case`;
    problems.push({ path: [], message });
  }
  const noHistory = script.history.length > 0 && validateScriptedHistory(target, script.history);
  if (noHistory) problems.push({ path: ["history"], message: noHistory });
  if (estimateTurnCount(script) > 1 && target.memory === "none") {
    const message = `the target "${targetName}" would get each turn without the ones before it. Put "{{history}}" in its body or, if the bot keeps the conversation, "{{session}}"; for a session cookie, set "cookies: true"`;
    problems.push({ path: [script.adaptive ? "user" : "turns"], message });
  }
  return problems;
}

/** Throws unless `cases` can run against `targetName`. Loading validates them only against their suite's own target. */
export function assertCasesFitTarget(suiteName: string, cases: Case[], config: Config, targetName: string): void {
  const target = findTarget(config, targetName);
  throwIfErrors(
    cases.flatMap((testCase) =>
      validateCaseForTarget(testCase, target, targetName).map(
        ({ path, message }) => `${[suiteName, testCase.id, ...path].join(".")}: ${message}`,
      ),
    ),
  );
}

/** Validates cases whose variables and defaults are applied, and reports the errors of all of them together. */
export function parseCases(
  caseSources: Source[],
  { locale, target: targetName }: Pick<Suite, "locale" | "target">,
  config: Config,
): Case[] {
  const target = findTarget(config, targetName);
  const outerKeys = [...CASE_KEYS, ...Object.keys(suiteSchema.shape)];
  const seen = new Map<string, Source>();
  const errors: string[] = [];
  const cases = caseSources.flatMap((caseSource) => {
    const { value, problems } = checkSource(caseSchema, caseSource, outerKeys);
    if (value) {
      value.script = dropUnusedShift(value.script, locale);
      problems.push(...validateCaseForTarget(value, target, targetName));
      const first = seen.get(value.id)?.locate(["id"]);
      if (first) problems.push({ path: ["id"], message: `"${value.id}" is already used at ${first}: rename one` });
      else seen.set(value.id, caseSource);
    }
    errors.push(...problems.map((problem) => formatSourceProblem(caseSource, problem)));
    return value ?? [];
  });
  throwIfErrors(errors);
  return cases;
}
