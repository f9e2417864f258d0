import type { ChangeKind } from "../../core/diagnosis/diagnosis.ts";
import type { Defect } from "../../core/monthly/defects.ts";
import type { BlindReason, Figures, Incident } from "../../core/monthly/schema.ts";
import type { FaultKind } from "../../core/run/assessment.ts";

/** All text of the report in one language. A `string` parameter is already formatted, or is quoted from the bot. */
export interface Strings {
  locale: string;
  languageName: string;
  title: string;
  units: Record<"day" | "hour" | "minute" | "second", string>;
  navigation: Record<"label" | "back" | "download", string>;
  describePeriod(range: string, timezone: string): string;
  describeCreation(time: string): string;
  describeOmitted(count: string): string;
  partialMonth: string;
  noRuns: string;
  describeBlindness(duration: string, share: string): string;

  passRate: string;
  describeInterval(range: string): string;
  questions: string;
  describeCoverage(share: string): string;
  availability: string;
  describeAvailability(replies: string, total: string): string;
  latency: string;
  describeLatency(p95: string): string;
  describeIncidentCounts(urgentCount: string): string;
  describeTimeShare(share: string): string;

  dailyPassRate: string;
  interval: string;
  outcomes: Record<"pass" | "fail" | "error", string>;
  monitoringTime: string;
  timeStates: Record<keyof Figures["timeMs"], string>;
  blindReasons: Record<BlindReason, string>;
  columns: Record<"duration" | "reason" | "value" | "context" | "seen" | "finding" | "action" | "question", string>;

  incidents: string;
  noIncidents: string;
  urgent: string;
  incidentTitles: Record<FaultKind, string>;
  incidentStatuses: Record<Incident["status"], string>;
  describeAffected(caseCount: number): string;
  diagnosis: string;
  /** Undefined uses the stored English `detail`, which also quotes the evidence. */
  describeChange?: (kind: ChangeKind, caseCount: number) => string;
  noDiagnosis: string;
  reply: string;

  inventedValues: string;
  inventedValuesIntro: string;
  contentToFix: string;
  noneFound: string;
  noneRecorded: string;
  foundByJudge: string;
  describeReplyCount(count: number): string;
  defectTitles: Record<Defect["kind"], string>;
  describeDefect(defect: Defect): string;

  describeRunsWithoutDefects(count: number): string;
  describeRunsWithoutGrounding(count: number): string;
  describeRunsWithoutJudge(count: number): string;
  historyExpired: string;
  method: string;
  methodNotes: string[];
}
