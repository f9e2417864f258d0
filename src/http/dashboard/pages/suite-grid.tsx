import type { CaseLookup } from "../../../app/health.ts";
import type { Cell, DoneRun, Queries } from "../../../app/queries/index.ts";
import type { Alert } from "../../../core/alerts/alert.ts";
import type { Case } from "../../../core/config/case.ts";
import type { Suite } from "../../../core/config/suite.ts";
import { createSearchMatcher } from "../../../core/report/case-search.ts";
import { CASE_BADGES } from "../badges.ts";
import { buildCasePath, type ListSlice, sliceList, type TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { EmptyState, Pager, SearchForm } from "../parts/basics.tsx";
import { CellLegend, Cells } from "../parts/cells.tsx";

const DISPLAY_LIMITS = { cases: 40, runs: 30 };
/** Cases are ranked by this many of the suite's latest failed trials. */
const RANKED_TRIALS = 1000;

export interface Grid {
  suite: string;
  runs: DoneRun[];
  listSlice: ListSlice<Case>;
  cells: Map<string, Cell[]>;
  health: CaseLookup;
}

/** Cases with an alert come first, then the critical ones, then those that failed lately. */
export async function loadGrid(
  queries: Queries,
  suite: Suite,
  { history, firing, query }: { history: DoneRun[]; firing: Alert[]; query: Record<string, string | undefined> },
): Promise<Grid> {
  const runs = history.slice(-DISPLAY_LIMITS.runs);
  const ids = runs.map((run) => run.id);
  const prioritized = new Set([
    ...firing.flatMap((alert) => alert.cases),
    ...suite.cases.filter((testCase) => testCase.critical).map((testCase) => testCase.id),
    ...(await queries.getFailingCases(suite.name, ids[0] ?? "", RANKED_TRIALS)),
  ]);
  const ranks = new Map([...prioritized].map((id, rank) => [id, rank]));
  const getRank = (testCase: Case): number => ranks.get(testCase.id) ?? ranks.size;
  const isMatch = createSearchMatcher(query.q);
  const cases = suite.cases
    .filter((testCase) => isMatch([testCase.id, ...testCase.tags].join(" ")))
    .sort((a, b) => getRank(a) - getRank(b));
  const listSlice = sliceList(cases, query.from, DISPLAY_LIMITS.cases);
  const shown = listSlice.items.map((testCase) => testCase.id);
  const [cells, health] = await Promise.all([
    queries.getCells(suite.name, shown, ids),
    queries.getCaseHealth(suite.name, shown),
  ]);
  return { suite: suite.name, runs, listSlice, cells, health };
}

function GridRow({ grid, testCase, formatTime }: { grid: Grid; testCase: Case; formatTime: TimeFormatter }): Html {
  const cells = grid.cells.get(testCase.id) ?? [];
  const { status = "unknown", reason } = grid.health.getHealth(testCase.id) ?? {};
  const [tone, label] = status === "unknown" && cells.length === 0 ? ["quiet", "Not sampled"] : CASE_BADGES[status];
  return (
    <tr>
      <th scope="row" title={testCase.id}>
        <a href={buildCasePath(grid.suite, testCase.id)}>
          {testCase.critical && <span title="Critical">◆ </span>}
          {testCase.id}
        </a>
      </th>
      <td class={`wide toned ${status === "healthy" ? "quiet" : tone}`} title={reason}>
        {label}
      </td>
      <td>
        <Cells cells={grid.runs.map((run) => cells.find((cell) => cell.run === run.id))} formatTime={formatTime} />
      </td>
    </tr>
  );
}

export const CaseGrid = ({ grid, formatTime }: { grid: Grid; formatTime: TimeFormatter }): Html => (
  <section class="card stack">
    <div class="row spread">
      <h2>Cases</h2>
      <SearchForm />
    </div>
    <CellLegend>
      <span>· Not sampled</span>
      <span>◆ Critical</span>
    </CellLegend>
    {grid.listSlice.total === 0 ? (
      <EmptyState title="No case matches">Search by a part of its id, or by a tag.</EmptyState>
    ) : (
      <table class="grid">
        <thead>
          <tr>
            <th scope="col">Case</th>
            <th scope="col" class="wide">
              Health
            </th>
            <th scope="col" class="number">
              Monitor runs, latest last
            </th>
          </tr>
        </thead>
        <tbody>
          {grid.listSlice.items.map((testCase) => (
            <GridRow grid={grid} testCase={testCase} formatTime={formatTime} />
          ))}
        </tbody>
      </table>
    )}
    <Pager listSlice={grid.listSlice} noun="cases" />
  </section>
);

/** Counts the types of the grid's latest failures and of its runs' errors, most frequent first. */
export async function loadErrorTypes(
  queries: Queries,
  { cells, runs }: Grid,
): Promise<[type: string, count: number][]> {
  const failed = [...cells.values()].flat().filter((cell) => cell.fail > 0);
  const latest = failed
    .map((cell) => cell.trial)
    .sort()
    .slice(-100);
  const counts = new Map<string, number>();
  const incrementCount = (type: string, amount = 1): unknown => counts.set(type, (counts.get(type) ?? 0) + amount);
  for (const { checks, judgement } of (await queries.getShownTurns(latest)).values()) {
    const types = [
      ...checks.filter((check) => check.outcome === "fail").map((check) => `${check.check} check`),
      ...(judgement?.verdicts ?? []).flatMap((verdict) => (verdict.pass ? [] : (verdict.errorType ?? []))),
    ];
    for (const type of new Set(types)) incrementCount(type);
  }
  for (const run of runs)
    for (const [kind, amount] of Object.entries(run.errors)) incrementCount(`${kind} error`, amount);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
