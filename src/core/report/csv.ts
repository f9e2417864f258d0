import { formatDiagnosis } from "../diagnosis/diagnosis.ts";
import { getRunFaults } from "../health/run-faults.ts";
import type { Turn } from "../run/records.ts";
import { type ExportedResult, type ExportedRun, type ExportedTrial, listTurnObjections } from "./exported.ts";
import { findShownTurnIndex } from "./shown-turn.ts";

type Value = string | number | boolean | null | undefined;

interface Row {
  run: ExportedRun;
  result: ExportedResult;
  trial: ExportedTrial;
  /** Undefined for a trial with no transcript. */
  turn: Turn | undefined;
  turnIndex: number;
  /** True in exactly one row of each trial: the turn that explains its outcome. */
  isDecisive: boolean;
}

const listCaseFaults = ({ run, trial }: Row): string[] =>
  getRunFaults(run).flatMap(({ kind, cases }) => (cases.includes(trial.case) ? kind : []));

/** New columns go last, because a spreadsheet may refer to a column by its index. */
const COLUMNS: Record<string, (row: Row) => Value> = {
  case: ({ trial }) => trial.case,
  critical: ({ trial }) => trial.critical,
  result: ({ result }) => result.outcome,
  trial: ({ trial }) => trial.id,
  extra: ({ trial }) => trial.extra,
  outcome: ({ trial }) => trial.outcome,
  error_kind: ({ trial }) => trial.errorKind,
  reason: ({ trial }) => trial.reason,
  turn: ({ turn, turnIndex }) => turn && turnIndex + 1,
  ask: ({ turn }) => turn?.ask,
  reply: ({ turn }) => turn?.reply?.text,
  latency_ms: ({ trial, turn }) => (turn ? turn.reply?.latencyMs : trial.latencyMs),
  // Once for each trial, so that the column's sum is the run's cost.
  cost_usd: ({ trial, isDecisive }) => (isDecisive ? trial.costUsd.toFixed(6) : null),
  second_opinion: ({ turn }) => turn?.judgement?.secondOpinion,
  decisive: ({ isDecisive }) => isDecisive,
  role: ({ trial }) => trial.role,
  history: ({ turn }) => turn?.history?.map(({ role, content }) => `${role}: ${content}`).join("\n"),
  handoff: ({ turn }) => turn?.reply?.handoff,
  version: ({ turn }) => turn?.reply?.version,
  objections: ({ turn }) => turn && listTurnObjections(turn).join("\n"),
  label: ({ trial }) => trial.label?.outcome,
  overruled: ({ trial }) => trial.isOverruled ?? false,
  faults: (row) => listCaseFaults(row).join(" "),
  diagnosis: ({ run, trial, isDecisive }) =>
    isDecisive && trial.isDiagnosed ? formatDiagnosis(run.diagnosis ?? []) : null,
};

/**
 * Where a spreadsheet could see a formula start. One that splits on semicolons, as Turkish Excel does, ignores our
 * quotes and also starts a cell after a semicolon, tab or line break.
 */
const FORMULA_START = /^(?=\s*[=+\-@＝＋－＠])|(?<=[;\t\r\n])(?=[" ]*[=+\-@＝＋－＠])/g;

/** A spreadsheet may drop these, which would expose a formula that follows them. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\r\n]/gu;

const formatField = (value: Value): string =>
  typeof value === "string"
    ? `"${value.replace(CONTROL_CHARACTERS, "").replace(FORMULA_START, "'").replaceAll('"', '""')}"`
    : String(value ?? "");

/** Starts with the byte order mark, without which Excel misreads Turkish letters. */
export const CSV_HEADER = `\ufeff${Object.keys(COLUMNS).join(",")}\r\n`;

function listTrialRows(run: ExportedRun, result: ExportedResult, trial: ExportedTrial): Row[] {
  const decisiveIndex = Math.max(0, findShownTurnIndex(trial));
  const turns = trial.turns.length > 0 ? trial.turns : [undefined];
  return turns.map((turn, turnIndex) => ({
    run,
    result,
    trial,
    turn,
    turnIndex,
    isDecisive: turnIndex === decisiveIndex,
  }));
}

/** One row for each turn of each trial, and one for a trial with no transcript. */
export const formatCsvRows = (run: ExportedRun, result: ExportedResult): string =>
  result.trials
    .flatMap((trial) => listTrialRows(run, result, trial))
    .map((row) => Object.values(COLUMNS).map((column) => formatField(column(row))))
    .map((fields) => `${fields.join(",")}\r\n`)
    .join("");
