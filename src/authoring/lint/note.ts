import type { Anchor } from "../../core/cases/anchor.ts";
import type { Case, Script } from "../../core/config/case.ts";
import type { Path } from "../../core/config/problem.ts";
import type { Source } from "../../core/config/source.ts";
import type { TargetTraits } from "../../core/config/target.ts";

/** `error` marks a case that cannot work as a test. `advice` fails lint only with `--strict`. */
export type LintLevel = "error" | "advice";

export interface LintNote {
  level: LintLevel;
  rule: string;
  /** "file:line". */
  where: string;
  message: string;
  /** Replaces `message` where advice from several suites is shown as one. */
  summary?: string;
}

/** The input of a per-case lint rule. */
export interface LintContext {
  case: Case;
  source: Source;
  /** The script rendered for today's date. A case with a user has one more turn, which holds its `until`. */
  renderedScript: Script;
  anchor: Anchor;
  traits: TargetTraits;
  /** The target's hand-off phrases, if it maps no hand-off path or tool. */
  handoffPhrases: string[] | undefined;
  hasJudge: boolean;
}

export const createLintNote = (
  subject: LintContext,
  path: Path,
  level: LintLevel,
  rule: string,
  message: string,
): LintNote => ({
  level,
  rule,
  where: subject.source.locate(path),
  message: `${subject.case.id}: ${message}`,
});

/** Returns the source path of a turn. A single-turn case has its keys at the top level. */
export function getTurnPath({ source, case: { script } }: LintContext, turn: number): Path {
  if (turn === script.turns.length) return ["until"];
  return "turns" in (source.data as object) ? ["turns", turn] : [];
}
