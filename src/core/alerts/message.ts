import * as z from "zod";
import type { SuiteHealth } from "../health/suite-health.ts";
import type { Alert, Rate } from "./alert.ts";

export interface AlertEvent {
  type: "firing" | "updated" | "reminder" | "resolved";
  alert: Alert;
  /** In an update, the cases that were not announced before. */
  newCases: string[];
  /** The alert's `told.silenceCount` when this was queued. */
  silenceCount?: number;
  /** Set at sending: the alert whose id is in PagerDuty's dedup key. Default: this one. */
  incidentId?: string;
}

export interface SuiteDigest {
  suite: string;
  runs: number;
  probes?: number;
  /** Null without a run. */
  passRate: number | null;
  costUsd: number;
  flaky: string[];
  /** Failing, erroring, regressed or stale, and not accepted. */
  alwaysFailing: string[];
  /** Both are missing in a digest that version 0.1 queued. */
  accepted?: string[];
  health?: SuiteHealth;
  firing: Alert["kind"][];
}

export interface Digest {
  suites: SuiteDigest[];
  /** Both are absent for a notifier with `suites`. */
  monthUsd?: number;
  monthCapUsd?: number;
}

/** Of a run that was started from Slack. Only Slack gets it. */
export interface RunResult {
  type: "result";
  suite: string;
  run: string;
  rate: Rate;
  notPassed: string[];
}

/** What the outbox holds. It names no address or key: those are read from the config when it is sent. */
export type AlertMessage =
  | { type: "alerts"; events: [AlertEvent, ...AlertEvent[]] }
  | { type: "digest"; digest: Digest }
  | { type: "test" }
  | RunResult;

export const listMessageEvents = (message: AlertMessage): AlertEvent[] =>
  message.type === "alerts" ? message.events : [];

export const isPageEvent = ({ type, alert }: AlertEvent): boolean => alert.onCall && type !== "resolved";

/** Whether it mentions on-call. */
export const isPageMessage = (message: AlertMessage): boolean => listMessageEvents(message).some(isPageEvent);

export const deliverySchema = z
  .object({
    id: z.string(),
    notifier: z.string(),
    suite: z.string().nullable(),
    about: z.string().describe('Such as "critical-failed firing" or "digest"'),
    state: z
      .enum(["pending", "sent", "failed", "dropped"])
      .describe("`dropped`: its notifier left the config, or its alert was silenced"),
    attempts: z.number(),
    error: z.string().nullable().describe("Of the last attempt"),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "Delivery" });
export type Delivery = z.infer<typeof deliverySchema>;
