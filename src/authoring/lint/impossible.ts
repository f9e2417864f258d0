import { createPhraseFinder } from "../../core/checks/phrase-finder.ts";
import type { Expect } from "../../core/config/expect.ts";
import { createLintNote, getTurnPath, type LintContext, type LintNote } from "./note.ts";
import { checkSyntheticReply } from "./synthetic-reply.ts";

function findContradiction(expect: Expect, locale: string): string | undefined {
  const { contains = [], notContains = [], tools = [], notTools = [], minChars = 0, maxChars = Infinity } = expect;
  const requiredText = createPhraseFinder(contains.join("\n|\n"), locale);
  const toolNames = tools.map((tool) => (typeof tool === "string" ? tool : tool.name));
  const conflict = notContains.find(requiredText.hasPhrase) ?? toolNames.find((name) => notTools.includes(name));
  if (conflict) return `"${conflict}" is both required and forbidden`;
  return minChars > maxChars ? "minChars is above maxChars" : undefined;
}

/** A turn that no reply can pass: its rules contradict each other, or need what the target does not map. */
export const findImpossibleTurns = (subject: LintContext): LintNote[] =>
  subject.renderedScript.turns.flatMap(({ expect }, turn) => {
    const unchecked = checkSyntheticReply(subject, turn, { evidence: [] }).find(({ outcome }) => outcome === "error");
    const cause = unchecked?.actual ?? findContradiction(expect, subject.anchor.locale);
    const path = [...getTurnPath(subject, turn), "expect", unchecked?.check ?? ""];
    return cause ? [createLintNote(subject, path, "error", "impossible", `can never pass: ${cause}`)] : [];
  });
