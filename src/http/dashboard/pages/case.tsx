import type { Cell } from "../../../app/queries/index.ts";
import type { Script } from "../../../core/config/case.ts";
import { NotFoundError } from "../../../core/errors.ts";
import { isRecord } from "../../../core/json.ts";
import { computeWilsonInterval } from "../../../core/stats/wilson.ts";
import { formatCount, formatPercent, formatPercentRange, truncateText } from "../../../core/text.ts";
import { CASE_BADGES } from "../badges.ts";
import { buildCaseRecord, type CaseRecord, computePassAllProbability, countPlannedOutcomes } from "../case-record.ts";
import { buildSuitePath, createTimeFormatter, type TimeFormatter } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import { Badge, EmptyState, Figure, Notice, Section, Table, Tag, Title } from "../parts/basics.tsx";
import { CellBadge, CellLegend, Cells, formatCellCounts } from "../parts/cells.tsx";
import { Passage } from "../parts/evidence.tsx";
import { ActionForm, SilenceMenu } from "../parts/forms.tsx";
import { ChatMessage } from "../parts/transcript.tsx";

const HISTORY_LIMITS = { trials: 200, runs: 60 };

function Figures({ record }: { record: CaseRecord }): Html {
  const tally = countPlannedOutcomes(record.decided);
  const formatFraction = (value: number | undefined): string => (value === undefined ? "–" : formatPercent(value));
  const pairs = record.decided.length - 1;
  return (
    <dl class="figures">
      <Figure name="Planned trials passed" value={`${tally.pass} of ${tally.decided}`}>
        {`95% interval ${formatPercentRange(computeWilsonInterval(tally.pass, tally.decided))}`}
      </Figure>
      <Figure name="Flakiness" value={formatFraction(pairs > 0 ? record.flips / pairs : undefined)}>
        {`${formatCount(record.flips, "change")} in ${formatCount(record.decided.length, "run")}`}
      </Figure>
      {[3, 5, 10].map((k) => (
        <Figure
          name={`pass^${k}`}
          value={formatFraction(computePassAllProbability(tally, k))}
        >{`${k} trials all pass`}</Figure>
      ))}
    </dl>
  );
}

function formatInlineValue(value: unknown): string {
  if (!Array.isArray(value))
    return isRecord(value)
      ? Object.entries(value)
          .map(([key, item]) => `${key} ${formatInlineValue(item)}`)
          .join(", ")
      : String(value);
  return value.map((item) => (typeof item === "string" ? `"${item}"` : `(${formatInlineValue(item)})`)).join(", ");
}

const KeyValues = ({ values }: { values: object }): Html => (
  <Passage value={Object.fromEntries(Object.entries(values).map(([key, value]) => [key, formatInlineValue(value)]))} />
);

const ScriptCard = ({ script }: { script: Script }): Html => (
  <Section card title="As written">
    {script.history.map(({ role, content }) => (
      <ChatMessage by={role === "user" ? "User" : "Bot"}>{content}</ChatMessage>
    ))}
    {script.turns.map(({ ask, expect }) => (
      <>
        <ChatMessage by="User">{ask}</ChatMessage>
        <KeyValues values={{ action: "answer", ...expect }} />
      </>
    ))}
    {script.adaptive && (
      <>
        <h3>Then the user answers with</h3>
        <KeyValues values={script.adaptive.user} />
        <h3>{`Until, within ${script.adaptive.maxTurns} turns`}</h3>
        <KeyValues values={script.adaptive.until} />
      </>
    )}
  </Section>
);

const History = ({ cells, formatTime }: { cells: Cell[]; formatTime: TimeFormatter }): Html => (
  <Table heads={["Run", "Result", "Trials", "Reason|wide"]}>
    {cells.toReversed().map((cell, index, reversed) => (
      <tr>
        <td>
          <a href={`/trials/${cell.trial}`}>
            <time>{formatTime(cell.at)}</time>
          </a>
        </td>
        <td>
          <CellBadge cell={cell} /> {(reversed[index + 1] ?? cell).hash !== cell.hash && <Tag>case edited</Tag>}
        </td>
        <td class="soft small">{formatCellCounts(cell)}</td>
        <td class="soft small long wide">{truncateText(cell.reason ?? "", 100)}</td>
      </tr>
    ))}
  </Table>
);

export async function renderCasePage(c: PageContext, name: string, id: string): Promise<Response> {
  const { queries } = c.var;
  const suite = queries.findSuite(name);
  const testCase = suite.cases.find((candidate) => candidate.id === id);
  const cells = (await queries.getPastCells(name, [id], HISTORY_LIMITS.trials)).get(id) ?? [];
  if (!testCase && cells.length === 0) throw new NotFoundError(`The suite "${name}" has no case "${id}".`);
  const record = buildCaseRecord(cells.filter((cell) => !testCase || cell.hash === testCase.hash));
  const health = (await queries.getCaseHealth(name, [id])).getHealth(id);
  const [tone, label] = CASE_BADGES[health?.status ?? "unknown"];
  const formatTime = createTimeFormatter(suite.timezone);
  const shown = cells.slice(-HISTORY_LIMITS.runs);
  return renderPage(
    c,
    { title: id },
    <>
      <Title
        title={id}
        crumbs={[
          ["Overview", "/"],
          [name, buildSuitePath(name)],
        ]}
        badges={
          <>
            {health && <Badge tone={tone}>{label}</Badge>}
            {[...(testCase?.critical ? ["critical"] : []), ...(testCase?.tags ?? [])].map((tag) => (
              <Tag>{tag}</Tag>
            ))}
          </>
        }
        about={`From up to ${HISTORY_LIMITS.trials} trials since its last edit · times in ${suite.timezone}`}
      >
        {testCase && (
          <ActionForm to={`${buildSuitePath(name)}/run`}>
            <input type="hidden" name="case" value={id} />
            <button type="submit">Ask it now</button>
          </ActionForm>
        )}
        {testCase && <SilenceMenu suite={name} case={id} />}
      </Title>
      <Notice tone={tone}>{health?.reason ?? "This case is not in the deployed suite."}</Notice>
      {cells.length === 0 ? (
        <EmptyState title="No stored trial">Choose Ask it now, or wait for a run to sample it.</EmptyState>
      ) : (
        <section class="card stack roomy" aria-label="Figures">
          <Figures record={record} />
          <Cells cells={shown} formatTime={formatTime} />
          <CellLegend />
        </section>
      )}
      {testCase && <ScriptCard script={testCase.script} />}
      {cells.length > 0 && (
        <Section title="History" aside={`Last ${formatCount(shown.length, "run")}`}>
          <History cells={shown} formatTime={formatTime} />
        </Section>
      )}
    </>,
  );
}
