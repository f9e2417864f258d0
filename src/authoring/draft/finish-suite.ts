// Loads and lints a draft as the project would, and leaves out each case that would be rejected.
import { PLACEHOLDER } from "../../core/cases/render.ts";
import type { Config } from "../../core/config/config.ts";
import { MAX_CASES, type Suite } from "../../core/config/suite.ts";
import { readYaml } from "../../core/config/yaml.ts";
import { listStrings } from "../../core/json.ts";
import { lintSuite } from "../lint/lint-suite.ts";
import { parseSuite } from "../load/parse-project.ts";
import type { Draft, DraftCase, DraftContext, Skipped } from "./draft-case.ts";
import { formatSuite, type SuiteSettings } from "./format-suite.ts";

export interface FinishedSuite extends Draft {
  /** Unset if no case is left. */
  output?: { yaml: string; suite: Suite };
}

export interface FinishOptions extends SuiteSettings {
  name: string;
  config: Config;
  now: number;
}

const parseLineNumber = (where: string): number => Number(/\d+$/.exec(where)?.[0]);

export async function finishSuite(draft: Draft, context: DraftContext, options: FinishOptions): Promise<FinishedSuite> {
  const { name, config, now } = options;
  const skipped: Skipped[] = [...draft.skipped];
  const removeCases = (cases: DraftCase[], findReason: (draftCase: DraftCase, index: number) => unknown): DraftCase[] =>
    cases.filter((draftCase, index) => {
      const reason = findReason(draftCase, index);
      if (reason) skipped.push({ where: draftCase.where, text: draftCase.ask, reason: String(reason) });
      return !reason;
    });
  let cases = removeCases(draft.cases, ({ history, ask }, index) => {
    if (index >= MAX_CASES) return `a suite holds at most ${MAX_CASES} cases. Split the source`;
    return (
      listStrings([history, ask]).some((text) => text.match(PLACEHOLDER)) && "its {{…}} would be read as a variable"
    );
  });
  while (cases.length > 0) {
    const yaml = formatSuite(cases, context, options);
    const located = await parseSuite(name, readYaml(name, yaml), config, async () => "A draft includes no file.");
    const errors = lintSuite(located, config, now).filter(({ level }) => level === "error");
    const errorsByLine = new Map(errors.map((error) => [parseLineNumber(error.where), error]));
    const startLines = errors.length > 0 ? located.caseSources.map((source) => parseLineNumber(source.locate([]))) : [];
    const lineCount = yaml.split("\n").length;
    const kept = removeCases(cases, (_, index) => {
      for (let line = startLines[index] ?? Infinity; line < (startLines[index + 1] ?? lineCount); line++) {
        const error = errorsByLine.get(line);
        if (error) return `lint would reject it (${error.rule}): ${error.message}`;
      }
      return undefined;
    });
    if (kept.length === cases.length) return { cases, skipped, output: { yaml, suite: located.suite } };
    cases = kept;
  }
  return { cases, skipped };
}
