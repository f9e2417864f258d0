import type { Span } from "../values/tokens.ts";
import { applySuffixHarmony } from "./turkish-suffix.ts";

export interface TextEdit extends Span {
  text: string;
  turkish: boolean;
  isDayOfMonth?: boolean;
}

export const isTurkish = (locale: string): boolean => /^tr\b/i.test(locale);

/** Replaces spans that do not overlap, and makes the Turkish suffix after each agree with its new text. */
export function applyEdits(text: string, edits: TextEdit[]): string {
  const sorted = edits.toSorted((a, b) => a.start - b.start);
  const rest = sorted.map((edit, index) =>
    applySuffixHarmony(edit.text, text.slice(edit.end, sorted[index + 1]?.start), edit),
  );
  return text.slice(0, sorted[0]?.start) + rest.join("");
}
