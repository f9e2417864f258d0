// Every read that the API, the dashboard and Slack make for a caller.
import type { App } from "../app.ts";
import { createAlertQueries } from "./alerts.ts";
import { createCaseQueries } from "./cases.ts";
import { createMonthlyQueries } from "./monthly.ts";
import { createReviewQueries } from "./review.ts";
import { createRunQueries } from "./runs.ts";
import { type Caller, createScope } from "./scope.ts";
import { createSuiteQueries } from "./suites.ts";

export type { DoneRun, LabelledRun } from "../../adapters/d1/history.ts";
export type { Cell, IndexedTurn, NonPassingTrial } from "../../adapters/d1/history-cases.ts";
export type { RunState } from "../../adapters/d1/runs.ts";
export type { TrialRow } from "../../adapters/d1/trials.ts";
export type { Caller } from "./scope.ts";
export type { VisibleHealth } from "./suites.ts";

export function createQueries(app: App, caller: Caller) {
  const scope = createScope(app, caller);
  return {
    ...createSuiteQueries(scope),
    ...createRunQueries(scope),
    ...createCaseQueries(scope),
    ...createAlertQueries(scope),
    ...createReviewQueries(scope),
    ...createMonthlyQueries(scope),
  };
}

export type Queries = ReturnType<typeof createQueries>;
