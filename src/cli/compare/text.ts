import type { CaseChange, Comparison } from "../../core/compare/compare.ts";
import { formatUsd } from "../../core/text.ts";
import { applyStyle, formatDetailBlock, stripControlCharacters } from "../terminal.ts";

const CHANGE_COLOURS = { broke: "red", worse: "yellow", unknown: "yellow", fixed: "green", better: "green" } as const;
const VERDICT_COLOURS = { worse: "red", unknown: "yellow", better: "green", same: "green" } as const;

const formatTally = ({ pass, fail, error, reason }: CaseChange["a"]): string =>
  `${pass} of ${pass + fail + error} passed${error ? `, ${error} with errors` : ""}${reason ? ` · ${reason}` : ""}`;

const formatChange = ({ case: id, critical, change, a, b }: CaseChange): string[] =>
  formatDetailBlock(applyStyle(CHANGE_COLOURS[change], change.toUpperCase()), critical ? `${id} (critical)` : id, {
    A: formatTally(a),
    B: formatTally(b),
  });

function formatComparison({ verdict, headline, a, b, compared, p, changes, caveats }: Comparison): string[] {
  const formatSide = (letter: string, { target, id, pass, costUsd, latencyMs }: Comparison["a"]): string =>
    stripControlCharacters(
      `  ${letter}  ${target}: ${pass} of ${compared} passed${latencyMs === null ? "" : ` · median latency ${latencyMs} ms`} · cost ${formatUsd(costUsd)} · run ${id}`,
    );
  return [
    applyStyle([VERDICT_COLOURS[verdict], "bold"], stripControlCharacters(`${b.suite}: ${headline}`)),
    formatSide("A", a),
    formatSide("B", b),
    `  exact paired test over all cases: p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`}`,
    ...caveats.map((caveat) => applyStyle("yellow", `  ${caveat}`)),
    "",
    ...changes.flatMap(formatChange),
  ];
}

export const formatComparisonsText = (comparisons: Comparison[]): string =>
  comparisons.flatMap(formatComparison).join("\n").trimEnd();
