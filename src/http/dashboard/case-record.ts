// Statistics of a case, computed from its cells in chronological order.
import type { Cell } from "../../app/queries/index.ts";

export type CellKind = "pass" | "fail" | "mixed" | "error" | "open";

export function classifyCell({ trials, pass, fail, error }: Cell): CellKind {
  if (fail > 0) return pass > 0 ? "mixed" : "fail";
  if (error > 0) return "error";
  return pass === trials ? "pass" : "open";
}

export interface Tally {
  pass: number;
  /** Trials with a pass, a fail or a crash. */
  decided: number;
}

export const countFailures = ({ fail, crash }: Cell): number => fail + crash;

export function countCellOutcomes(cells: readonly Cell[]): Tally {
  const pass = cells.reduce((total, cell) => total + cell.pass, 0);
  return { pass, decided: cells.reduce((total, cell) => total + countFailures(cell), pass) };
}

/** Extra trials mostly follow a failure, so a rate that counted them would make the case look worse than it is. */
export const countPlannedOutcomes = (cells: readonly Cell[]): Tally =>
  countCellOutcomes(
    cells.map((cell) => ({
      ...cell,
      pass: cell.pass - cell.extraPass,
      fail: cell.fail - cell.extraFail,
      crash: cell.crash - cell.extraCrash,
    })),
  );

export interface CaseRecord {
  /** The runs since the case was last edited that gave a pass or a fail. */
  decided: Cell[];
  /** The trailing runs of `decided` that each have a failure. */
  streak: Cell[];
  /** The runs of `decided` before `streak`. */
  before: Cell[];
  /** How often a run with a fail followed one without, or the reverse. */
  flips: number;
}

export function buildCaseRecord(cells: readonly Cell[]): CaseRecord {
  const hasFailure = (cell: Cell): boolean => countFailures(cell) > 0;
  const decided = cells.filter((cell) => cell.hash === cells.at(-1)?.hash && (cell.pass > 0 || hasFailure(cell)));
  const start = decided.findLastIndex((cell) => !hasFailure(cell)) + 1;
  const flips = decided.filter((cell, index) => hasFailure(cell) !== hasFailure(decided[index - 1] ?? cell)).length;
  return { decided, streak: decided.slice(start), before: decided.slice(0, start), flips };
}

/** `hasBaselinePass` covers passes that were pruned, or carried over from before a harmless edit. */
export const hasPassedAsWritten = (cells: readonly Cell[], hash: string, hasBaselinePass: boolean): boolean =>
  hasBaselinePass || cells.some((cell) => cell.hash === hash && cell.pass > 0);

/** The probability that k trials drawn from these all pass: C(pass, k) / C(decided, k). Undefined with fewer than k. */
export function computePassAllProbability({ pass, decided }: Tally, k: number): number | undefined {
  if (decided < k) return undefined;
  let probability = 1;
  for (let drawn = 0; drawn < k; drawn += 1) probability *= Math.max(0, pass - drawn) / (decided - drawn);
  return probability;
}
