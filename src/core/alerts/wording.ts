// Plain sentences that every notifier shares. None of them is escaped yet.
import type { Band } from "../run/assessment.ts";
import { formatPercent } from "../text.ts";
import type { Alert, Rate } from "./alert.ts";
import { RUNBOOK } from "./runbook.ts";

export function formatSubject({ suite, target }: Pick<Alert, "suite" | "target">): string {
  if (suite === null) return "Mihenk";
  return target === null || target === suite ? suite : `${suite} (bot: ${target})`;
}

export const formatAlertHeadline = (alert: Alert): string => `${formatSubject(alert)}: ${RUNBOOK[alert.kind].title}`;

/** A tiny sample's band holds every rate. */
export const isInformativeBand = (band: Band | null | undefined): band is Band =>
  Boolean(band && (band.low > 0 || band.high < 1));

const formatNormalRange = (band: Band | null): string =>
  isInformativeBand(band) ? `; normal is ${formatPercent(band.low)} to ${formatPercent(band.high)}` : "";

/** A sample can sit inside its band while the confirming trials, or the runs of a trend, do not, so those are given too. */
export function formatAlertRate({ passRate, pass, planned, band, asked }: Rate): string {
  const sample = `Pass rate ${formatPercent(passRate)} (${pass} of ${planned})${formatNormalRange(band)}`;
  if (!asked || !band || passRate < band.low || asked.rate >= asked.band.low) return sample;
  const over = asked.runs > 1 ? `Over the last ${asked.runs} runs` : "With confirming trials";
  return `${sample}. ${over}: ${formatPercent(asked.rate)} of ${asked.trials}${formatNormalRange(asked.band)}`;
}

export const joinTruncated = (names: readonly string[], maxCount: number): string =>
  names.slice(0, maxCount).join(", ") + (names.length > maxCount ? ` and ${names.length - maxCount} more` : "");
