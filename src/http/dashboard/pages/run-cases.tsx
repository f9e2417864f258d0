// The lower part of a run's page: its failures and errors, or a table of its cases.

import type { NonPassingTrial, Queries } from "../../../app/queries/index.ts";
import { createSearchMatcher } from "../../../core/report/case-search.ts";
import type { Run } from "../../../core/run/records.ts";
import { truncateText } from "../../../core/text.ts";
import { formatElapsedTime, sliceList, type TimeFormatter } from "../format.ts";
import { type Html, useView } from "../page.tsx";
import { EmptyState, NextPageLink, Pager, SearchForm, Table, Tag } from "../parts/basics.tsx";
import { CellBadge, formatCellCounts } from "../parts/cells.tsx";
import { ErrorList, FailureCard, groupFailures, loadFailures } from "./run-problems.tsx";

const FILTERS = { problems: "Problems", changed: "New", error: "Errors", critical: "Critical", all: "All" };
type Filter = keyof typeof FILTERS;

const DISPLAY_LIMITS = { failures: 15, cases: 100 };

export interface CasesInput {
  run: Run;
  nonPassing: NonPassingTrial[];
  query: Record<string, string | undefined>;
  formatTime: TimeFormatter;
}

const NO_MATCH = "Try another filter, or a part of a case's id.";

async function renderProblemList(
  queries: Queries,
  filter: Filter,
  { run, nonPassing, query, formatTime }: CasesInput,
): Promise<Html> {
  const isMatch = createSearchMatcher(query.q);
  const matching = nonPassing.filter(
    (trial) =>
      isMatch(trial.case) &&
      (filter !== "changed" || trial.before === "pass") &&
      (filter !== "error" || trial.outcome === "error"),
  );
  if (matching.length === 0) {
    return (
      <EmptyState title={nonPassing.length > 0 ? "No case matches" : "No fail or error"}>
        {nonPassing.length > 0 ? NO_MATCH : "Choose All to read the replies."}
      </EmptyState>
    );
  }
  const listSlice = sliceList(groupFailures(run, matching), query.from, DISPLAY_LIMITS.failures);
  const errors = matching.filter((trial) => trial.outcome === "error");
  const failures = await loadFailures(queries, run, listSlice.items);
  return (
    <>
      {failures.map((failure) => (
        <FailureCard failure={failure} suite={run.suite} formatTime={formatTime} />
      ))}
      <Pager listSlice={listSlice} noun="failing cases" />
      {errors.length > 0 && <ErrorList errors={errors} />}
    </>
  );
}

async function renderCaseTable(queries: Queries, filter: Filter, { run, query }: CasesInput): Promise<Html> {
  const caseFilter = { critical: filter === "critical", search: query.q ?? "", cursor: query.cursor };
  const firstTrials = await queries.getFirstTrials(run, { ...caseFilter, limit: DISPLAY_LIMITS.cases + 1 });
  if (firstTrials.length === 0) return <EmptyState title="No case matches">{NO_MATCH}</EmptyState>;
  const shown = firstTrials.slice(0, DISPLAY_LIMITS.cases);
  const cells = await queries.getCells(
    run.suite,
    shown.map((trial) => trial.case),
    [run.id],
  );
  return (
    <>
      <Table heads={["Case", "Result", "Detail|wide", "Latency|number wide"]}>
        {shown.flatMap((firstTrial) =>
          (cells.get(firstTrial.case) ?? []).map((cell) => (
            <tr>
              <td class="long">
                <a href={`/trials/${cell.trial}`}>{firstTrial.case}</a> {firstTrial.critical && <Tag>critical</Tag>}{" "}
                {firstTrial.extra && firstTrial.role !== "superseded" && <Tag>extra</Tag>}
              </td>
              <td>
                <CellBadge cell={cell} />
              </td>
              <td class="soft small long wide">
                {[cell.trials > 1 && formatCellCounts(cell), truncateText(cell.reason ?? "", 90)]
                  .filter(Boolean)
                  .join(" · ")}
              </td>
              <td class="number wide">{cell.latencyMs === null ? "–" : formatElapsedTime(cell.latencyMs)}</td>
            </tr>
          )),
        )}
      </Table>
      <NextPageLink cursor={firstTrials[DISPLAY_LIMITS.cases]?.id ?? null}>More cases</NextPageLink>
    </>
  );
}

function Filters({ current }: { current: Filter }): Html {
  const q = useView().url.searchParams.get("q");
  return (
    <div class="row spread">
      <nav class="tabs" aria-label="Filter">
        {Object.entries(FILTERS).map(([show, name]) => (
          <a
            href={`?${new URLSearchParams({ show, ...(q && { q }) })}#cases`}
            aria-current={show === current ? "true" : undefined}
          >
            {name}
          </a>
        ))}
      </nav>
      <SearchForm keep={{ show: current }} />
    </div>
  );
}

export async function renderRunCases(queries: Queries, input: CasesInput): Promise<Html> {
  const { query, nonPassing } = input;
  const defaultFilter = nonPassing.length > 0 ? "problems" : "all";
  const filter = Object.hasOwn(FILTERS, query.show ?? "") ? (query.show as Filter) : defaultFilter;
  const list = await (filter === "all" || filter === "critical" ? renderCaseTable : renderProblemList)(
    queries,
    filter,
    input,
  );
  return (
    <section class="stack" id="cases">
      <h2 class="unseen">Cases</h2>
      <Filters current={filter} />
      {list}
    </section>
  );
}
