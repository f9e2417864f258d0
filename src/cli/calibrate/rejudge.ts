import type { Rejudging, RejudgingReport } from "../../core/review/rejudging.ts";
import { formatCount, formatUsd } from "../../core/text.ts";
import { EXIT } from "../command.ts";
import { applyStyle, formatDetailBlock } from "../terminal.ts";
import { judgeRemotely } from "./remote.ts";

export interface RejudgeOptions {
  config: string;
  remote: string;
  format: "text" | "json";
}

const formatCounts = ({ pass, fail, error }: RejudgingReport["after"]): string =>
  `${pass} passed, ${fail} failed, ${error} with errors`;

const formatRejudging = (
  { judge, costUsd, planned }: Rejudging,
  { changes, changed, before, after }: RejudgingReport,
): string =>
  [
    ...changes.flatMap(({ original, outcome, ask, reply, reason, quote, ...change }) =>
      formatDetailBlock(applyStyle("yellow", `${original} → ${outcome}`), `${change.case} (${change.trial})`, {
        asked: ask,
        reply,
        judge: reason,
        quote,
      }),
    ),
    applyStyle("bold", `${judge}: ${formatCount(changed, "outcome")} changed, cost ${formatUsd(costUsd)}`),
    `  before  ${formatCounts(before)}`,
    `  now     ${formatCounts(after)}`,
    `  judged  ${after.pass + after.fail + after.error} of ${formatCount(planned, "trial")}; one that a rule decided or that has no stored reply is left out`,
  ].join("\n");

export async function executeRejudgeCommand(run: string, options: RejudgeOptions): Promise<number> {
  const kind = { noun: "trial", start: `/api/runs/${encodeURIComponent(run)}/rejudge`, list: "/api/rejudgings" };
  const rejudging = await judgeRemotely<Rejudging>(options, kind);
  const { report } = rejudging;
  console.log(options.format === "json" ? JSON.stringify(rejudging, null, 2) : formatRejudging(rejudging, report));
  if (report.after.fail > 0) return EXIT.failed;
  return report.after.error > 0 || report.after.pass === 0 ? EXIT.errors : EXIT.passed;
}
