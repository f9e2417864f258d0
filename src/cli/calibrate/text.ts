import type { Rate } from "../../core/review/agreement.ts";
import type { CalibrationReport } from "../../core/review/calibration.ts";
import { formatCount, formatPercent, formatUsd } from "../../core/text.ts";
import { applyStyle, formatDetailBlock, stripControlCharacters } from "../terminal.ts";
import type { EndedCalibration } from "./calibrate.ts";

const formatRate = (rate: Rate): string =>
  rate
    ? `${formatPercent(rate.rate)} (95% Wilson interval ${formatPercent(rate.low)} to ${formatPercent(rate.high)})`
    : "not measured";

const formatDisagreement = (entry: CalibrationReport["disagreements"][number]): string[] =>
  formatDetailBlock(applyStyle("red", entry.outcome === "pass" ? "FALSE PASS" : "FALSE FAIL"), entry.example, {
    asked: entry.ask,
    reply: entry.reply || "(empty)",
    label: `${entry.label} (${entry.labelledBy})`,
    note: entry.note,
    judge: entry.reason ?? "yes to every question",
    quote: entry.quote,
  });

/** Groups by reason, because an outage gives every example the same error. */
const formatJudgeErrors = ({ unjudged }: CalibrationReport): string[] =>
  [...Map.groupBy(unjudged, (entry) => entry.reason)].flatMap(([reason, entries]) =>
    formatDetailBlock(applyStyle("yellow", "ERROR"), entries.map((entry) => entry.example).join(", "), { reason }),
  );

export function formatCalibrationText(calibration: EndedCalibration, minAgreement: number): string {
  const { judge, judgeFingerprint, report, costUsd, accept } = calibration;
  const { matrix, agreement, kappa, errors, drift } = report;
  const agreed = matrix.truePass + matrix.trueFail;
  const total = agreed + matrix.falseFail + matrix.falsePass + errors;
  const warnings = [
    agreement && agreement.rate < minAgreement && `Agreement is below ${formatPercent(minAgreement)}.`,
    !report.conclusive && "Too many examples have no verdict for these figures to be trusted.",
    drift?.worse &&
      `Worse than the reference${accept ? ", and accepted" : ""}: ${drift.nowWrong.length} now wrong, ${drift.nowRight.length} now right.`,
  ];
  return [
    ...report.disagreements.flatMap(formatDisagreement),
    ...formatJudgeErrors(report),
    applyStyle(
      "bold",
      `${judge}: agrees with ${agreed} of ${formatCount(total, "label")}, ${formatCount(errors, "judge error")}`,
    ),
    `  agreement       ${formatRate(agreement)}`,
    `  Cohen's kappa   ${kappa?.toFixed(3) ?? "not defined"}`,
    `  true-pass rate  ${formatRate(report.truePassRate)}, ${formatCount(matrix.falseFail, "false fail")}`,
    `  true-fail rate  ${formatRate(report.trueFailRate)}, ${matrix.falsePass} false ${matrix.falsePass === 1 ? "pass" : "passes"}`,
    `  cost            ${formatUsd(costUsd)}`,
    `  fingerprint     ${stripControlCharacters([judgeFingerprint, report.judgeVersion].filter(Boolean).join("@"))}`,
    ...warnings.flatMap((warning) => (warning ? [applyStyle("yellow", `  ${warning}`)] : [])),
  ].join("\n");
}
