import type { DraftCase, Skipped } from "../../authoring/draft/draft-case.ts";
import { type Disagreement, VERIFY_REPEATS } from "../../authoring/draft/verify.ts";
import { formatCount, truncateText } from "../../core/text.ts";
import { formatDetailBlock, stripControlCharacters } from "../terminal.ts";

const MAX_LISTED = 20;
const MAX_QUOTE_CHARS = 200;

const HEADINGS: Record<Disagreement["kind"], string> = {
  source: "Disagrees with the source",
  itself: "Disagrees with itself",
  error: "Could not be checked",
};

/** Groups by reason, and lists the first locations of each. */
export function formatSkipped(skipped: Skipped[]): string {
  const lines = [...Map.groupBy(skipped, ({ reason }) => reason)].flatMap(([reason, group]) => [
    `Skipped ${group.length}, because ${reason.replace(/\.$/, "")}:`,
    ...group.slice(0, MAX_LISTED).map(({ where, text }) => `  ${where}  ${truncateText(text, 80)}`.trimEnd()),
    ...(group.length > MAX_LISTED ? [`  and ${group.length - MAX_LISTED} more`] : []),
  ]);
  return lines.map(stripControlCharacters).join("\n");
}

export function formatSummary(file: string, cases: DraftCase[], locale: string, hasJudge: boolean): string {
  const countTagged = (tag: string): number => cases.filter(({ tags }) => tags.includes(tag)).length;
  const noValueCount = countTagged("no-value");
  const rows: [count: number, description: string][] = [
    [cases.length - noValueCount - countTagged("unanswerable"), "with a value from the source"],
    [
      noValueCount,
      `with no value to check (tag no-value): ${hasJudge ? "the judge decides" : "only their keywords are checked, until you add a judge"}`,
    ],
    [countTagged("log"), "from a log (tag log): read them for personal data before you commit"],
    [countTagged("model-written"), "written by a model (tag model-written): read them before you rely on them"],
  ];
  return [
    `Wrote ${formatCount(cases.length, "case")} to ${file}, in the locale ${locale}.`,
    ...rows.flatMap(([count, description]) => (count > 0 ? `  ${count} ${description}` : [])),
  ].join("\n");
}

export function formatVerification(disagreements: Disagreement[], caseCount: number): string {
  const agreedCount = caseCount - new Set(disagreements.map(({ caseId }) => caseId)).size;
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const group = disagreements.filter((disagreement) => disagreement.kind === kind);
    // One outage gives every case the same error.
    const blocks =
      kind === "error"
        ? [...Map.groupBy(group, ({ reason }) => reason)].flatMap(([reason, cases]) =>
            formatDetailBlock(" ", truncateText(cases.map(({ caseId }) => caseId).join(", "), MAX_QUOTE_CHARS), {
              reason,
            }),
          )
        : group.flatMap(({ caseId, ask, reason, replies }) =>
            formatDetailBlock(" ", caseId, [
              ["ask", ask],
              ...replies.map((reply): [string, string] => ["reply", truncateText(reply, MAX_QUOTE_CHARS)]),
              ["reason", reason],
            ]),
          );
    return group.length > 0 ? [`${heading} (${group.length}):`, ...blocks] : [];
  });
  return [
    ...sections,
    `${agreedCount} of ${formatCount(caseCount, "case")} passed all ${VERIFY_REPEATS} trials with the same values.`,
  ].join("\n");
}
