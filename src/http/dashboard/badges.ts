// The tone and label with which pages show a state of the health model.
import type { Alert } from "../../core/alerts/alert.ts";
import { RUNBOOK } from "../../core/alerts/runbook.ts";
import type { CaseStatus } from "../../core/health/case-health.ts";
import {
  type HealthReason,
  listLimits,
  type SuiteHealth,
  type SuiteHealthState,
} from "../../core/health/suite-health.ts";
import type { Run } from "../../core/run/records.ts";
import type { Tone } from "./parts/basics.tsx";

export type BadgeSpec = [tone: Tone, label: string];

export const getAlertBadge = ({ onCall, kind }: Pick<Alert, "onCall" | "kind">): BadgeSpec => [
  onCall ? "bad" : "warn",
  RUNBOOK[kind].title,
];

export const SUITE_TONES: Record<SuiteHealthState, Tone> = {
  failing: "bad",
  blind: "warn",
  degraded: "warn",
  maintenance: "quiet",
  unknown: "quiet",
  healthy: "good",
};

const SEVERITY_TONES: Record<HealthReason["severity"], Tone> = { critical: "bad", warning: "warn", info: "quiet" };

const toBadge = ({ severity, text }: HealthReason): BadgeSpec => [SEVERITY_TONES[severity], text];

export const listHealthBadges = ({ state, reasons, limits }: SuiteHealth): BadgeSpec[] => [
  ...(state === "healthy" ? [["good", "Healthy"] satisfies BadgeSpec] : reasons.map(toBadge)),
  ...limits.map(toBadge),
];

/** The checks that were unavailable in a run. */
export const listRunLimitBadges = ({ assessment, judge, groundingChecked }: Run): BadgeSpec[] => [
  ...(assessment?.state === "learning" ? [["quiet", "Learning"] satisfies BadgeSpec] : []),
  ...listLimits({ hasJudge: judge !== null, isGroundingChecked: groundingChecked }).map(toBadge),
];

export const CASE_BADGES: Record<CaseStatus, BadgeSpec> = {
  erroring: ["bad", "Erroring"],
  failing: ["bad", "Failing"],
  regressed: ["bad", "Regressed"],
  stale: ["warn", "Stale"],
  flaky: ["warn", "Flaky"],
  unconfirmed: ["quiet", "Unconfirmed"],
  recovering: ["quiet", "Recovering"],
  accepted: ["quiet", "Accepted"],
  overruled: ["quiet", "Overruled"],
  healthy: ["good", "Healthy"],
  unknown: ["quiet", "No result"],
};

/** Whether this run itself is below the band. `state` stays `dropped` until a recovery is confirmed. */
export function isBelowBand({ assessment, passRate }: Pick<Run, "assessment" | "passRate">): boolean {
  if (assessment?.state !== "dropped") return false;
  const { band, asked } = assessment;
  return !band || passRate < band.low || (asked !== undefined && asked.rate < asked.band.low);
}
