// A suite's health. Pages, the API, Slack and the digest only present it.
import * as z from "zod";
import { createSortableId } from "../run/plan.ts";
import type { Run } from "../run/records.ts";
import { DAY_MS, MINUTE_MS } from "../time.ts";
import { getNextDueTime } from "../values/schedule.ts";
import { type AssessedRun, hasFault, isBlindRun } from "./run-faults.ts";

/** Worst first. */
export const SUITE_STATES = ["failing", "blind", "degraded", "maintenance", "unknown", "healthy"] as const;
export type SuiteHealthState = (typeof SUITE_STATES)[number];

const SEVERITIES = ["critical", "warning", "info"] as const;

const reasonSchema = z.object({
  code: z.string().describe("The kind of a firing alert, or a condition such as `budget-spent`"),
  text: z.string(),
  severity: z.enum(SEVERITIES).describe("`critical`: an alert that mentions on-call"),
});
export type HealthReason = z.infer<typeof reasonSchema>;

export const suiteHealthSchema = z
  .object({
    state: z.enum(SUITE_STATES),
    reasons: z.array(reasonSchema).describe("Worst first. Empty exactly when the state is `healthy`"),
    limits: z.array(reasonSchema).describe("What the config leaves unchecked. These do not change the state"),
  })
  .meta({ id: "SuiteHealth" });
export type SuiteHealth = z.infer<typeof suiteHealthSchema>;

interface FiringAlert {
  kind: string;
  title: string;
  /** Null for an alert of the whole monitor. */
  suite: string | null;
  target: string | null;
  onCall: boolean;
  causes: readonly { id: string }[];
  /** The latest run that showed it. */
  run: string | null;
  firedAt: string;
}

type LastRun = AssessedRun & Pick<Run, "createdAt" | "latencyMs"> & { finishedAt: string };

export interface SuiteHealthInput {
  suite: { name: string; target: string; schedule?: string; timezone: string };
  /** The latest finished monitor run. */
  lastRun: LastRun | undefined;
  /** Of all suites and of the whole monitor, most urgent first. */
  firing: readonly FiringAlert[];
  schedulerProblem: "stopped" | "stalled" | undefined;
  /** The cap that the suite's next reservation would exceed. */
  spentCap: "day" | "month" | undefined;
  isCallLimitReached: boolean;
  /** The end of the target's current maintenance window, or of one that ended within `OVERDUE_GRACE_MS`. */
  maintenanceEndsAt?: number;
  hasJudge: boolean;
  isGroundingChecked: boolean;
  now: number;
}

type RankedReason = HealthReason & { state: SuiteHealthState };

export const OVERDUE_GRACE_MS = 15 * MINUTE_MS;

// No text quotes a reply, an amount or another suite, because a digest may go to one customer's notifier.
const CONDITIONS = {
  "cron-stopped": ["blind", "The schedule is not running"],
  "run-stalled": ["blind", "A run has stalled"],
  "call-limit-reached": ["blind", "The target's maxCallsPerDay is used up"],
  "last-run-blind": ["blind", "The last run could not tell"],
  overdue: ["blind", "The next run is overdue"],
  maintenance: ["maintenance", "Paused for maintenance"],
  "no-run": ["unknown", "No monitor run yet"],
  learning: ["unknown", "Learning"],
} as const;

function describeCondition(code: keyof typeof CONDITIONS): RankedReason {
  const [state, text] = CONDITIONS[code];
  return { code, text, state, severity: state === "blind" ? "warning" : "info" };
}

const describeAlert = ({ kind, title, onCall }: FiringAlert): RankedReason => ({
  code: kind,
  text: title,
  state: kind === "monitor-blind" ? "blind" : onCall ? "failing" : "degraded",
  severity: onCall ? "critical" : "warning",
});

/** A suite with no schedule is due after a day. */
function isOverdue({ schedule, timezone }: SuiteHealthInput["suite"], run: LastRun, now: number): boolean {
  const [createdAt, finishedAt] = [Date.parse(run.createdAt), Date.parse(run.finishedAt)];
  if (now < finishedAt + OVERDUE_GRACE_MS) return false;
  const dueAt = (schedule && getNextDueTime(schedule, timezone, createdAt)) || createdAt + DAY_MS;
  return now > dueAt + OVERDUE_GRACE_MS + 2 * (finishedAt - createdAt);
}

/** Compares `finishedAt`, so that a run from the same tick as `alert.run` counts regardless of start order. */
function hasRepliesSince(run: LastRun | undefined, alert: FiringAlert): boolean {
  if (!run?.latencyMs || hasFault(run, "target-down")) return false;
  return run.finishedAt > alert.firedAt && createSortableId(Date.parse(run.finishedAt), "~") > (alert.run ?? "");
}

function listAlertReasons({ suite, lastRun, firing }: SuiteHealthInput): RankedReason[] {
  const suiteAlerts = firing.filter((alert) => alert.suite === suite.name);
  const shared = firing.flatMap((alert): RankedReason[] => {
    const { kind, causes } = alert;
    if (alert.suite === null && kind === "monitor-blind") {
      const cause = causes.some(({ id }) => id === "judge") ? "the judge" : "the budget";
      return [{ ...describeAlert(alert), code: "shared-monitor-blind", text: `${alert.title}: ${cause} is out` }];
    }
    const isOfTarget = alert.target === suite.target && (kind === "target-down" || kind === "target-degraded");
    if (!isOfTarget || suiteAlerts.some((suiteAlert) => suiteAlert.kind === kind) || hasRepliesSince(lastRun, alert))
      return [];
    return [{ ...describeAlert(alert), code: `shared-${kind}`, text: `${alert.title} for another suite` }];
  });
  return [...suiteAlerts.map(describeAlert), ...shared];
}

function listConditions(input: SuiteHealthInput, alertReasons: readonly RankedReason[]): RankedReason[] {
  const { suite, lastRun, schedulerProblem, spentCap, maintenanceEndsAt, now } = input;
  const isBlindnessExplained = alertReasons.some(({ code, state }) => state === "blind" || code === "target-down");
  const codes = [
    schedulerProblem === "stopped" && "cron-stopped",
    schedulerProblem === "stalled" && "run-stalled",
    input.isCallLimitReached && "call-limit-reached",
    lastRun && isBlindRun(lastRun) && !isBlindnessExplained && "last-run-blind",
    lastRun && maintenanceEndsAt === undefined && isOverdue(suite, lastRun, now) && "overdue",
    now < (maintenanceEndsAt ?? 0) && "maintenance",
    !lastRun && "no-run",
    lastRun?.assessment?.state === "learning" && "learning",
  ] as const;
  const budget: RankedReason[] = spentCap
    ? [{ code: "budget-spent", text: `The ${spentCap}'s budget is spent`, state: "blind", severity: "warning" }]
    : [];
  return [...budget, ...codes.flatMap((code) => (code ? describeCondition(code) : []))];
}

export const listLimits = (checked: Pick<SuiteHealthInput, "hasJudge" | "isGroundingChecked">): HealthReason[] =>
  [
    ...(checked.hasJudge ? [] : [{ code: "judge-off", text: "Judge off" }]),
    ...(checked.isGroundingChecked ? [] : [{ code: "grounding-not-checked", text: "Grounding not checked" }]),
  ].map((limit) => ({ ...limit, severity: "info" }));

/** Failures count only through firing alerts, so one that was overruled or accepted needs no attention. */
export function computeSuiteHealth(input: SuiteHealthInput): SuiteHealth {
  const alertReasons = listAlertReasons(input);
  const ranked = [...alertReasons, ...listConditions(input, alertReasons)].sort(
    (left, right) =>
      SUITE_STATES.indexOf(left.state) - SUITE_STATES.indexOf(right.state) ||
      SEVERITIES.indexOf(left.severity) - SEVERITIES.indexOf(right.severity),
  );
  return {
    state: ranked[0]?.state ?? "healthy",
    reasons: ranked
      .filter(({ code }, index) => ranked.findIndex((reason) => reason.code === code) === index)
      .map(({ code, text, severity }) => ({ code, text, severity })),
    limits: listLimits(input),
  };
}
