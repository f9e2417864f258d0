// WHERE terms that the paged lists share. Each is empty or starts with AND.
import { createSortableId } from "../../core/run/plan.ts";
import { MINUTE_MS } from "../../core/time.ts";
import { type Statement, sql } from "./db.ts";

export interface SuiteFilter {
  /** The suites that the caller may read. Undefined keeps every row, monitor-wide ones included. */
  suites?: readonly string[];
}

export const matchSuites = ({ suites }: SuiteFilter, column = sql`suite`): Statement =>
  suites ? sql`AND ${column} IN (SELECT value FROM json_each(${JSON.stringify(suites)}))` : sql``;

/** In epoch milliseconds. `since` is inclusive, and `until` exclusive. */
export interface TimeFilter {
  since?: number;
  until?: number;
}

/** The latest time that the 9 base-36 digits of a sortable id can hold. */
const MAX_ID_TIME = 36 ** 9 - 1;
/** A row's id and its timestamp come from separate readings of the clock. */
const ID_SKEW_MS = MINUTE_MS;

const toIdBound = (at: number): string => createSortableId(Math.min(Math.max(at, 0), MAX_ID_TIME), "");

/**
 * Also applies the exclusive `cursor`, because SQLite uses only one upper bound for an index range. The bounds on `id`
 * select that range, and those on `time` (in epoch milliseconds) make the result exact.
 */
export function matchTimeRange({ since, until }: TimeFilter, time: Statement, cursor: string): Statement {
  const untilId = until === undefined ? cursor : toIdBound(until + ID_SKEW_MS);
  return sql`AND id < ${untilId < cursor ? untilId : cursor}
    ${since === undefined ? sql`` : sql`AND id >= ${toIdBound(since - ID_SKEW_MS)} AND ${time} >= ${since}`}
    ${until === undefined ? sql`` : sql`AND ${time} < ${until}`}`;
}
