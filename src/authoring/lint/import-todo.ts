import { formatCount } from "../../core/text.ts";
import { TODO_PHRASE, TODO_TAG } from "../import/todo.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";

const findPlaceholderTurn = ({ case: { script } }: LintContext): number =>
  script.turns.findIndex(({ expect }) => expect.contains?.includes(TODO_PHRASE));

/** Reports what `mihenk import` left for a person to finish. */
export function findImportTodos(contexts: LintContext[]): LintNote[] {
  const notes = contexts.flatMap((context) => {
    const turn = findPlaceholderTurn(context);
    const message =
      "fails every run until its TODO phrase is replaced with a check, which the import could not carry over";
    return turn < 0
      ? []
      : createLintNote(context, [...getTurnPath(context, turn), "expect", "contains"], "error", TODO_TAG, message);
  });
  const partial = contexts.filter(
    (context) => context.case.tags.includes(TODO_TAG) && findPlaceholderTurn(context) < 0,
  );
  if (!partial[0]) return notes;
  const remedy = `imported only in part. See the comments in the suite, then remove the tag "${TODO_TAG}"`;
  const count = `${formatCount(partial.length, "case")}, such as ${partial[0].case.id}, ${partial.length > 1 ? "were" : "was"}`;
  const where = partial[0].source.locate(["tags"]);
  return [
    ...notes,
    { level: "advice", rule: TODO_TAG, where, message: `${count} ${remedy}`, summary: `Some cases were ${remedy}` },
  ];
}
