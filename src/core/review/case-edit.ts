import type { Turn } from "../run/records.ts";

/** A label covers one reply, so a rule that wrongly fails good replies must be corrected in the case. */
export function suggestCaseEdit(
  { checks }: Turn,
  { suite, case: id }: { suite: string; case: string },
): string | undefined {
  const edits = checks
    .filter(({ outcome }) => outcome === "fail")
    .map(({ check, expected, quote }) => {
      if (check === "contains")
        return `replace contains: ${expected} with containsAny: [${expected}, "THIS REPLY'S WORDS"]`;
      if (check === "containsAny") return "add this reply's words to containsAny";
      if (check === "facts") return `add "${quote}" to the target's knowledge, or set facts: false`;
      return `loosen or remove ${check} (${expected})`;
    });
  if (edits.length === 0) return undefined;
  return `This label covers only this reply. So that other good replies pass too, edit the case "${id}" of the suite "${suite}": ${edits.join("; ")}.`;
}
