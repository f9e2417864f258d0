import type { ReviewedReply } from "../../core/judge/prompt.ts";
import type { Example } from "../../core/review/example.ts";
import type { Finding, LabelledFinding } from "../../core/review/finding.ts";
import type { Label } from "../../core/review/label.ts";
import { buildPage, type Db, LAST_ID, type Page, type Statement, sql } from "./db.ts";
import { matchSuites, type SuiteFilter } from "./filters.ts";

/** A character is at most 3 bytes, and a D1 row at most 2 MB. The judge's input limit is far lower. */
const MAX_EXAMPLE_CHARS = 600_000;
/** A finding covers one reply, and one run can fail a case with about 20 distinct replies. */
const MAX_FINDINGS_PER_CASE = 100;
const REVIEWED_REPLIES = { count: 8, chars: 1500 };

export function putLabel(label: Label, finding: Finding | undefined, example: Example): Statement[] {
  const labelledFinding = finding && JSON.stringify({ ...finding, outcome: label.outcome } satisfies LabelledFinding);
  const exampleJson = JSON.stringify(example);
  const isWithinLimit = exampleJson.length + (labelledFinding?.length ?? 0) <= MAX_EXAMPLE_CHARS;
  return [
    sql`
      INSERT OR IGNORE INTO labels (id, trial_id, suite, case_id, body, finding, example)
      VALUES (${label.id}, ${label.trial}, ${label.suite}, ${label.case}, ${JSON.stringify(label)}, ${labelledFinding},
        ${isWithinLimit ? exampleJson : null})`,
    sql`
      UPDATE labels SET latest = 0, finding = NULL, example = NULL
      WHERE trial_id = ${label.trial} AND latest = 1 AND rowid < (SELECT rowid FROM labels WHERE id = ${label.id})`,
  ];
}

type Labelled<Trial> = Trial & { label?: Label };

export interface LabelQuery extends SuiteFilter {
  trial?: string;
  run?: string;
  suite?: string;
  cursor?: string;
  limit: number;
}

/** Newest first. Only a trial's newest label is in effect. */
export async function listLabels(db: Db, query: LabelQuery): Promise<Page<Label>> {
  const { trial, run, suite, cursor = LAST_ID, limit } = query;
  const suiteIndex = query.suites ? sql`INDEXED BY labels_suite` : sql``;
  const rows = await db.all<{ body: string }>(sql`
    SELECT body FROM labels ${trial === undefined && run === undefined ? suiteIndex : sql`INDEXED BY labels_trial`}
    WHERE id < ${cursor} ${matchSuites(query)}
    ${trial === undefined ? sql`` : sql`AND trial_id = ${trial}`}
    ${run === undefined ? sql`` : sql`AND trial_id > ${`${run}-`} AND trial_id < ${`${run}.`}`}
    ${suite === undefined ? sql`` : sql`AND suite = ${suite}`}
    ORDER BY id DESC LIMIT ${limit + 1}`);
  return buildPage(
    rows.map((row): Label => JSON.parse(row.body)),
    limit,
  );
}

/** Adds to each trial its newest label, if any. */
export async function withLabels<Trial extends { id: string }>(db: Db, trials: Trial[]): Promise<Labelled<Trial>[]> {
  const rows = await db.all<{ id: string; body: string }>(sql`
    SELECT trial_id AS id, body FROM labels INDEXED BY labels_trial
    WHERE trial_id IN (SELECT value FROM json_each(${JSON.stringify(trials.map((trial) => trial.id))})) AND latest = 1`);
  const labels = new Map(rows.map(({ id, body }): [string, Label] => [id, JSON.parse(body)]));
  return trials.map((trial) => ({ ...trial, label: labels.get(trial.id) }));
}

/** Returns labelled findings by case id, newest first. Omits cases that have none. */
export async function getLabelledFindings(
  db: Db,
  suite: string,
  cases: string[],
): Promise<Map<string, LabelledFinding[]>> {
  if (cases.length === 0) return new Map();
  const rows = await db.all<{ id: string; finding: string }>(sql`
    SELECT value AS id, finding FROM json_each(${JSON.stringify([...new Set(cases)])}) AS case_ids
    CROSS JOIN labels ON labels.rowid IN (
      SELECT rowid FROM labels INDEXED BY labels_findings
      WHERE suite = ${suite} AND case_id = case_ids.value AND latest = 1 AND finding IS NOT NULL
      ORDER BY id DESC LIMIT ${MAX_FINDINGS_PER_CASE})
    ORDER BY labels.rowid DESC`);
  const byCase = Map.groupBy(rows, (row) => row.id);
  return new Map([...byCase].map(([id, caseRows]) => [id, caseRows.map((row) => JSON.parse(row.finding))]));
}

/** The newest labelled failures of a case, for the judge's second opinion. */
export async function getReviewedReplies(db: Db, suite: string, caseId: string): Promise<ReviewedReply[]> {
  const rows = await db.all<Omit<ReviewedReply, "note"> & { note: string | null }>(sql`
    SELECT substr(example ->> '$.turns[#-1].reply.text', 1, ${REVIEWED_REPLIES.chars}) AS reply,
      body ->> 'outcome' AS outcome, body ->> 'note' AS note
    FROM labels INDEXED BY labels_findings
    WHERE suite = ${suite} AND case_id = ${caseId} AND latest = 1 AND finding IS NOT NULL AND example IS NOT NULL
    ORDER BY id DESC LIMIT ${REVIEWED_REPLIES.count}`);
  return rows.map(({ note, ...row }) => ({ ...row, note: note ?? undefined }));
}

/** The newest labels that can serve as examples. */
export async function getExampleIds(db: Db, limit: number): Promise<string[]> {
  const rows = await db.all<{ id: string }>(sql`
    SELECT id FROM labels INDEXED BY labels_examples WHERE latest = 1 AND example IS NOT NULL
    ORDER BY id DESC LIMIT ${limit}`);
  return rows.map((row) => row.id);
}

export async function getExample(db: Db, id: string): Promise<Example | undefined> {
  const row = await db.first<{ example: string | null }>(sql`SELECT example FROM labels WHERE id = ${id}`);
  return row?.example ? JSON.parse(row.example) : undefined;
}
