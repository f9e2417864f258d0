// The only module that compares a suite's name with the caller's `suites`.
import type { Page } from "../../adapters/d1/db.ts";
import type { SuiteFilter } from "../../adapters/d1/filters.ts";
import { getRunState } from "../../adapters/d1/runs.ts";
import { findSuite } from "../../core/config/project.ts";
import { NotFoundError } from "../../core/errors.ts";
import type { App } from "../app.ts";

export type Role = "write" | "read";

/** Set once per request, by authentication. */
export interface Caller {
  role: Role;
  /** The suites that the caller may read. Undefined grants all of them, and the monitor-wide records. */
  suites?: readonly string[];
}

/** `suite` is null in a monitor-wide record. */
interface SuiteRecord {
  suite: string | null;
}

export interface Scope {
  /** Its `project.suites` holds only readable suites, so lookups and suggestions omit the others. */
  app: App;
  /** Pass null for monitor-wide records. */
  canRead(suite: string | null): boolean;
  canReadRun(runId: string): Promise<boolean>;
  /** Throws the same error for an unreadable run as for an unknown one. */
  assertRunReadable(runId: string): Promise<void>;
  /** Only for unpaged lists: a page that is filtered afterwards is short, and its cursor may be an unreadable id. */
  filterReadable<Item extends SuiteRecord>(items: Item[]): Item[];
  /**
   * Calls `list` with the caller's `suites` added to `query`. Throws if `query.suite` is unknown, so that a typo does
   * not return an empty list. A suite that is no longer deployed is accepted while it has items.
   */
  listPage<Query extends SuiteFilter & { suite?: string }, Item>(
    list: (db: App["db"], query: Query) => Promise<Page<Item>>,
    query: Query,
  ): Promise<Page<Item>>;
}

export function createScope(app: App, { suites }: Caller): Scope {
  const canRead: Scope["canRead"] = (suite) => !suites || (suite !== null && suites.includes(suite));
  const canReadRun: Scope["canReadRun"] = async (runId) =>
    !suites || canRead((await getRunState(app.db, runId))?.suite ?? null);
  const project = suites
    ? { ...app.project, suites: app.project.suites.filter(({ name }) => canRead(name)) }
    : app.project;
  return {
    app: { ...app, project },
    canRead,
    canReadRun,
    filterReadable: (items) => items.filter(({ suite }) => canRead(suite)),
    async assertRunReadable(runId) {
      if (!(await canReadRun(runId))) throw new NotFoundError(`There is no run "${runId}".`);
    },
    async listPage(list, query) {
      const page = await list(app.db, { ...query, suites });
      if (query.suite !== undefined && page.items.length === 0) findSuite(project, query.suite);
      return page;
    },
  };
}
