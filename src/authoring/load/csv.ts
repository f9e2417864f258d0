import { type Source, throwIfErrors } from "../../core/config/source.ts";
import { MAX_CASES } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import {
  describeUnknownColumn,
  EXPECT_KEYS,
  findCellProblem,
  isCaseColumn,
  isStructuredCell,
  LIST_KEYS,
  parseHistoryCell,
  parseStructuredCell,
  resolveColumnKey,
  splitListCell,
} from "./csv-columns.ts";
import { type CsvRow, readTable } from "./csv-table.ts";

type Values = Record<string, unknown>;
type Report = (line: number, message: string) => void;

export const MAX_ROWS = 10 * MAX_CASES;
const TURN_KEYS = ["ask", "accepts", "rejects"];

function parseHeader({ line, cells }: CsvRow, reportError: Report): (string | undefined)[] {
  const keys = cells.map((cell) => (cell.startsWith("#") ? "notes" : resolveColumnKey(cell)));
  for (const [index, key] of keys.entries()) {
    if (!key && cells[index]) reportError(line, describeUnknownColumn(cells[index]));
    if (key && key !== "notes" && !LIST_KEYS.includes(key) && keys.indexOf(key) < index)
      reportError(line, `there are two "${key}" columns: keep one`);
  }
  for (const requiredKey of ["id", "ask"])
    if (!keys.includes(requiredKey)) reportError(line, `the column "${requiredKey}" is missing`);
  return keys;
}

function parseRow({ line, cells }: CsvRow, keys: (string | undefined)[], reportError: Report): Values {
  const values: Values = {};
  for (const [index, cell] of cells.entries()) {
    const key = keys[index];
    if (cell === "" || key === "notes") continue;
    if (!key) {
      reportError(
        line,
        `column ${index + 1} has no name, but holds "${cell}". Put a cell that holds the separator in quotes`,
      );
      continue;
    }
    const { value, problem } = isStructuredCell(key, cell)
      ? parseStructuredCell(cell)
      : { problem: findCellProblem(key, cell) };
    if (problem) reportError(line, `${key}: ${problem}`);
    if (LIST_KEYS.includes(key)) values[key] = [values[key] ?? [], value ?? splitListCell(key, cell)].flat();
    else values[key] = key === "history" ? parseHistoryCell(cell) : (value ?? cell);
    if (!values[key]) reportError(line, 'history: start each message on a new line, with "user:" or "assistant:"');
  }
  return values;
}

/** Partitions a row's values into case fields and turn fields. */
function partitionValues({ minCards: min, maxCards: max, agreesWithItem: item, ...values }: Values): {
  caseValues: Values;
  turnValues: Values;
} {
  const [caseValues, turnValues, expect]: [Values, Values, Values] = [{}, {}, {}];
  for (const [key, value] of Object.entries(values)) {
    (EXPECT_KEYS.includes(key) ? expect : TURN_KEYS.includes(key) ? turnValues : caseValues)[key] = value;
  }
  if (min || max) expect.cards = { min: min ?? expect.cards, max: max ?? expect.cards };
  if (item) expect.agreesWith = { url: expect.agreesWith, item };
  return { caseValues, turnValues: { ...turnValues, expect } };
}

/**
 * Parses one case per row into the shape of a YAML case list. A row with `turn` 2 or more continues the previous case.
 */
export function parseCaseTable(file: string, [header, ...rows]: CsvRow[]): Source & { data: Values[] } {
  if (!header) throw new UsageError(`${file}:1: The file is empty.`);
  const errors: string[] = [];
  const reportError: Report = (line, message) => errors.push(`${file}:${line}: ${message}`);
  const keys = parseHeader(header, reportError);
  throwIfErrors(errors);
  const cases: { caseValues: Values; turns: Values[]; lines: number[] }[] = [];
  for (const row of rows) {
    if (row.cells.every((cell, index) => cell === (header.cells[index] ?? ""))) continue;
    const { turn = "1", ...values } = parseRow(row, keys, reportError);
    if (Object.keys(values).length === 0) continue;
    const { caseValues, turnValues } = partitionValues(values);
    const previousCase = cases.at(-1);
    const number = Number(String(turn).replace(",", "."));
    if (number === 1) cases.push({ caseValues, turns: [turnValues], lines: [row.line] });
    else if (previousCase && number === previousCase.turns.length + 1) {
      const changed = Object.keys(caseValues).find(
        (key) => JSON.stringify(caseValues[key]) !== JSON.stringify(previousCase.caseValues[key]),
      );
      if (changed)
        reportError(row.line, `${changed}: differs from the case's first row. Leave it empty in later turns`);
      previousCase.turns.push(turnValues);
      previousCase.lines.push(row.line);
    } else reportError(row.line, `turn: cannot be ${turn} here. Number a case's rows 1, 2, 3, one below the other`);
  }
  throwIfErrors(errors);
  return {
    data: cases.map(({ caseValues, turns }) => ({ ...caseValues, ...(turns.length > 1 ? { turns } : turns[0]) })),
    locate: ([index, key, turn]) =>
      `${file}:${cases[Number(index)]?.lines[key === "turns" ? Number(turn ?? 0) : 0] ?? header.line}`,
  };
}

export const readCsv = (file: string, text: string): Source =>
  parseCaseTable(file, readTable(file, text, isCaseColumn, MAX_ROWS));
