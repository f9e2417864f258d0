import type { Source } from "../../core/config/source.ts";
import { describeTruncation, TEXT_KEY } from "../../core/config/yaml-truncation.ts";
import { truncateText } from "../../core/text.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";

/** "Order #12" is truncated text. "Order # 12" may be; a comment after several spaces is not. */
export const findCommentTruncations = (source: Source): LintNote[] =>
  (source.findTruncations?.() ?? []).flatMap((truncation) => {
    const [isText, lacksSpaceAfterHash] = [TEXT_KEY.test(truncation.key), /^ #[^\s#]/.test(truncation.comment)];
    if (!lacksSpaceAfterHash && !(isText && truncation.comment.startsWith(" #"))) return [];
    const level = isText && lacksSpaceAfterHash ? "error" : "advice";
    return { level, rule: "cut-text", where: truncation.where, message: describeTruncation(truncation) };
  });

/** Between brackets, YAML reads [Is it kind, and short?] as two questions. */
export const findSplitRubricQuestions = (subject: LintContext): LintNote[] =>
  subject.renderedScript.turns.flatMap(({ expect: { rubric = [] } }, turn) => {
    const start = rubric.find((text, index) => !/[.?]$/.test(text) && /^\p{Ll}.*\?$/u.test(rubric[index + 1] ?? ""));
    const message = `the question "${truncateText(start ?? "", 60)}" seems to have been cut at a comma. Put the text in quotes`;
    return start
      ? createLintNote(subject, [...getTurnPath(subject, turn), "expect", "rubric"], "advice", "cut-text", message)
      : [];
  });
