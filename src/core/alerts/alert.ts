import * as z from "zod";
import { mapStrings } from "../json.ts";
import { assessmentSchema, FAULT_KINDS, type FaultKind } from "../run/assessment.ts";

/** Most urgent first, which is their order in a message. */
export const ALERT_KINDS = [...FAULT_KINDS, "judge-drift", "budget-paced", "notifier-failed"] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** The kinds that accepting the baseline resolves. A critical case is held to its expectations instead. */
export const isAgainstBaseline = (kind: AlertKind): boolean =>
  ["pass-rate-drop", "case-regressed", "case-failing", "case-stale", "latency-regressed", "judge-changed"].includes(
    kind,
  );

/** The kinds that wait for someone to edit a case or its content, which can take days. */
export const KNOWN_FAILURE_KINDS: readonly AlertKind[] = ["case-failing", "case-stale"];

export type QualityKind = Exclude<FaultKind, "target-down" | "target-degraded" | "monitor-blind" | "latency-regressed">;

/** The kinds that rest on failed trials. */
export const isQuality = (kind: AlertKind): kind is QualityKind =>
  kind === "critical-failed" || kind === "critical-flaky" || (isAgainstBaseline(kind) && kind !== "latency-regressed");

const failureSchema = z.object({
  case: z.string(),
  trial: z.string(),
  earlier: z
    .array(z.object({ question: z.string(), reply: z.string() }))
    .optional()
    .describe("The last turns before the one that failed, oldest first"),
  question: z.string(),
  reply: z.string().nullable().describe("Null where the bot gave none"),
  reason: z.string(),
  lastGood: z.object({ trial: z.string(), reply: z.string() }).nullable(),
});
export type Failure = z.infer<typeof failureSchema>;

/** Applies `transform` to all text in `failure` that comes from a case, the bot or the judge. */
export function mapFailureText(failure: Failure, transform: (text: string) => string): Failure {
  const { earlier, question, reply, reason, lastGood } = failure;
  return {
    ...failure,
    ...(earlier && { earlier: mapStrings(earlier, transform) }),
    question: transform(question),
    reply: reply && transform(reply),
    reason: transform(reason),
    lastGood: lastGood && { ...lastGood, reply: transform(lastGood.reply) },
  };
}

export const alertSchema = z
  .object({
    id: z.string(),
    kind: z.enum(ALERT_KINDS),
    suite: z.string().nullable().describe("Null where it concerns the whole monitor"),
    target: z.string().nullable(),
    state: z.enum(["firing", "resolved"]),
    onCall: z.boolean().describe("Whether it mentions on-call"),
    recovering: z
      .boolean()
      .describe("Whether all that it is about has had one clean run, so that one more resolves it"),
    summary: z.string(),
    cases: z.array(z.string()),
    failures: z.array(failureSchema).describe("A few of the newest failures, with long texts cut"),
    rate: z
      .object({
        passRate: z.number(),
        pass: z.number(),
        planned: z.number(),
        band: assessmentSchema.shape.band,
        asked: assessmentSchema.shape.asked,
      })
      .nullable()
      .describe("Of `run`"),
    run: z.string().nullable().describe("The latest run that showed it, or the run that resolved it"),
    firedAt: z.iso.datetime(),
    resolvedAt: z.iso.datetime().nullable(),
    resolution: z.string().nullable().describe("Why it resolved"),
    silencedUntil: z.iso.datetime().nullable(),
  })
  .meta({ id: "Alert" });
export type Alert = z.infer<typeof alertSchema>;

export type Rate = NonNullable<Alert["rate"]>;

/** One thing that is wrong: a case, or a condition such as a spent budget. Alerts are keyed on these, never on text. */
export interface Cause {
  type: "case" | "condition";
  id: string;
  /** Of a case when it last failed, so that it is still known after a rename. */
  hash?: string;
}

/** An alert with what deciding and announcing must remember. */
export interface TrackedAlert extends Alert {
  causes: (Cause & { cleanRuns: number; told: boolean })[];
  /** How many of its cases a deploy removed while they were failing. */
  removedCaseCount?: number;
  told: {
    /** Each of these had the firing queued, so each is owed the resolve. */
    notifiers: string[];
    /** Of the last announcement. */
    at: number;
    onCall: boolean;
    /** By notifier. Read through `getReceipts`. */
    receipts?: Record<string, Receipt>;
    /** True from the start of a silence until the alert is announced again. */
    isSuspended?: boolean;
    /** How often it became suspended. A queued event with a lower count is withdrawn. */
    silenceCount?: number;
    /** Makes the next `planNotifications` send it to these notifiers again. */
    resendTo?: string[];
    /** When it was last queued again after a failed delivery. */
    reofferedAt?: number;
    /** Only in `notifier-failed`. Read through `getLostMessages`. */
    lostMessages?: LostMessage[];
  };
}

/** A notifier's latest acceptance of an alert. */
export interface Receipt {
  /** Whether it accepted the alert as a page. */
  onCall: boolean;
  /** The alert that opened the incident which this one shares. Default: this one. */
  incidentId?: string;
  /** The sibling alert whose page covers this one, which therefore went out without a page of its own. */
  pagedBy?: string;
  /** True once this alert's resolve has left the outbox, so that it no longer keeps the incident open. */
  isReleased?: boolean;
}

export interface LostMessage {
  notifier: string;
  /** The alert's kind, or the type of another message. */
  subject: string;
  suite: string | null;
  alertId?: string;
  onCall: boolean;
  error: string;
  isRetrying: boolean;
  /** False makes it an update of `notifier-failed`, which only a lost page is worth. */
  isAnnounced: boolean;
}

export function omitTracking(tracked: TrackedAlert): Alert {
  const { causes: _causes, told: _told, removedCaseCount: _removedCaseCount, ...alert } = tracked;
  return alert;
}

export const toIsoTimestamp = (at: number): string => new Date(at).toISOString();
