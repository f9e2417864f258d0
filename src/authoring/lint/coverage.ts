import { estimateTurnCount, listExpects } from "../../core/cases/script.ts";
import type { Case } from "../../core/config/case.ts";
import { needsJudge } from "../../core/judge/questions.ts";
import { computeWilsonInterval } from "../../core/stats/wilson.ts";
import { formatCount } from "../../core/text.ts";
import { hasLexicon } from "../../core/values/languages/index.ts";
import type { LocatedSuite } from "../load/parse-project.ts";
import type { LintNote } from "./note.ts";

/** Reached with 16 cases. */
const MIN_WILSON_LOWER_BOUND = 0.8;

const CASE_KINDS: [rule: string, isOne: (testCase: Case) => boolean, advice: string][] = [
  [
    "no-critical",
    ({ critical }) => critical,
    'No case is critical, so no single wrong answer pages anyone. Mark the ones that must hold with "critical: true"',
  ],
  [
    "no-follow-up",
    ({ script }) => script.history.length > 0 || estimateTurnCount(script) > 1,
    'No case is a follow-up, where bots fail most. Add one with "history" or "turns"',
  ],
  [
    "no-unanswerable",
    ({ script, tags }) =>
      tags.includes("unanswerable") || script.turns.some(({ expect }) => expect.action === "decline"),
    'No case is unanswerable, so nothing tempts the bot to invent. Add one with "action: decline" or the tag "unanswerable"',
  ],
];

/** Reports suite-level gaps: missing case kinds, too few cases, or a missing judge. */
export function findCoverageGaps(
  { suite: { cases, sample, schedule, locale }, source }: LocatedSuite,
  hasJudge: boolean,
): LintNote[] {
  const where = source.locate(["cases"]);
  const createAdvice = (rule: string, message: string): LintNote => ({ level: "advice", rule, where, message });
  const notes = CASE_KINDS.filter(([, isMatch]) => !cases.some(isMatch)).map(([rule, , message]) =>
    createAdvice(rule, message),
  );
  const { low } = computeWilsonInterval(cases.length, cases.length);
  if (low < MIN_WILSON_LOWER_BOUND) {
    const shown = `${cases.length} of ${cases.length} only shows a pass rate of at least ${Math.round(low * 100)}%`;
    const sizes = "(95% confidence). 16 cases can show 80%, and 35 can show 90%";
    const summary = `So few cases cannot show a pass rate of 80%, even if all pass ${sizes}`;
    notes.push({ ...createAdvice("small-suite", `${shown} ${sizes}`), summary });
  }
  const judgeOnlyCases = hasJudge ? [] : cases.filter(({ script }) => listExpects(script).some(needsJudge));
  if (judgeOnlyCases[0]) {
    const count = `${formatCount(judgeOnlyCases.length, "case")}, such as ${judgeOnlyCases[0].id},`;
    const problem = 'cannot pass without a judge. Add "judge" to the config';
    notes.push({ ...createAdvice("no-judge", `${count} ${problem}`), summary: `Some cases ${problem}` });
  }
  if (!hasLexicon(locale)) {
    const message = `The facts check and expected values do not read the words of ${locale}: a number before a word, number words and month names go unchecked`;
    notes.push({ ...createAdvice("no-lexicon", message), where: source.locate(["locale"]) });
  }
  if (schedule && sample === 0 && !cases.some(({ critical }) => critical)) {
    const message = "Scheduled runs would hold zero cases: the sample is 0 and no case is critical";
    notes.push({ level: "error", rule: "zero-cases", where: source.locate(["sample"]), message });
  }
  return notes;
}
