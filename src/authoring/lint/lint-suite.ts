import { createAnchor } from "../../core/cases/anchor.ts";
import { renderScript } from "../../core/cases/render.ts";
import { getTurnExpect } from "../../core/cases/script.ts";
import type { Script } from "../../core/config/case.ts";
import type { Config } from "../../core/config/config.ts";
import { findTarget } from "../../core/config/project.ts";
import { getCheckTraits } from "../../core/config/target.ts";
import { foldText } from "../../core/text.ts";
import type { LocatedSuite } from "../load/parse-project.ts";
import { findCoverageGaps } from "./coverage.ts";
import { checkCaseExamples } from "./examples.ts";
import { findImportTodos } from "./import-todo.ts";
import { findImpossibleTurns } from "./impossible.ts";
import { createLintNote, type LintContext, type LintNote } from "./note.ts";
import { checkReferences } from "./reference.ts";
import { findStaleDates } from "./stale-dates.ts";
import { findSplitRubricQuestions } from "./truncation.ts";
import { checkUser } from "./user.ts";
import { checkWeakCase } from "./weak.ts";

const CASE_RULES = [
  findImpossibleTurns,
  checkWeakCase,
  checkCaseExamples,
  checkReferences,
  checkUser,
  findStaleDates,
  findSplitRubricQuestions,
];

/** Cases with the same conversation have correlated outcomes, which overstates the suite's size. */
function findDuplicates(contexts: LintContext[]): LintNote[] {
  const conversations = Map.groupBy(contexts, ({ case: { script } }) =>
    JSON.stringify([
      script.history.map(({ content }) => foldText(content)),
      script.turns.map(({ ask }) => foldText(ask)),
      script.adaptive?.user,
    ]),
  );
  return [...conversations.values()].flatMap(([first, ...others]) =>
    others.map((other) => {
      const original = `${first?.case.id} (${first?.source.locate([])})`;
      return JSON.stringify(other.case.script) === JSON.stringify(first?.case.script)
        ? createLintNote(
            other,
            [],
            "error",
            "duplicate",
            `is the same case as ${original}. Remove one, or use "repeats"`,
          )
        : createLintNote(
            other,
            [],
            "advice",
            "duplicate",
            `asks the same as ${original}. One case can hold both sets of rules`,
          );
    }),
  );
}

/** The rules then test `until` as they test any last turn. */
function appendUntilTurn(script: Script): Script {
  const { turns, adaptive } = script;
  const untilTurn = { ask: turns.at(-1)?.ask ?? "", expect: getTurnExpect(script, turns.length, true) };
  return adaptive ? { ...script, turns: [...turns, untilTurn] } : script;
}

export function lintSuite(located: LocatedSuite, config: Config, now: number): LintNote[] {
  const { suite, caseSources } = located;
  const anchor = createAnchor(now, suite);
  const target = findTarget(config, suite.target);
  const { path, tools, phrases } = target.reply.handoff ?? {};
  const handoffPhrases = path || tools ? undefined : phrases;
  const suiteContext = {
    anchor,
    traits: getCheckTraits(target),
    handoffPhrases,
    hasJudge: config.judge !== undefined,
  };
  const contexts = suite.cases.map((testCase, index) => ({
    ...suiteContext,
    case: testCase,
    source: caseSources[index] ?? located.source,
    renderedScript: appendUntilTurn(renderScript(testCase.script, anchor)),
  }));
  return [
    ...contexts.flatMap((context) => CASE_RULES.flatMap((rule) => rule(context))),
    ...findDuplicates(contexts),
    ...findImportTodos(contexts),
    ...findCoverageGaps(located, suiteContext.hasJudge),
  ];
}
