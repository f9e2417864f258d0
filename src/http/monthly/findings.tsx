// The report's lists: incidents, invented values and content to fix.
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import { isQuality } from "../../core/alerts/alert.ts";
import type { CutList, Incident, SeenDefect } from "../../core/monthly/schema.ts";
import { FAULT_KINDS } from "../../core/run/assessment.ts";
import type { Formatter, ReportProps } from "./format.ts";

export const OmittedCount = ({ list, text }: { list: CutList<unknown>; text: Formatter }): JSX.Element => (
  <>
    {list.total > list.items.length && (
      <p class="soft small">{text.describeOmitted(text.formatInteger(list.total - list.items.length))}</p>
    )}
  </>
);

export const Table = ({ columns, children }: { columns: string[]; children: Child }): JSX.Element => (
  <table>
    <thead>
      <tr>
        {columns.map((column) => (
          <th scope="col">{column}</th>
        ))}
      </tr>
    </thead>
    <tbody>{children}</tbody>
  </table>
);

const Caveats = ({ caveats }: { caveats: string[] }): JSX.Element => (
  <>{caveats.length > 0 && <p class="notice small">{caveats.join(" ")}</p>}</>
);

function IncidentItem({ incident, text }: { incident: Incident; text: Formatter }): JSX.Element {
  const { kind, onCall, cases, diagnosis, firedAt, resolvedAt, durationMs, status, example } = incident;
  const faultKind = FAULT_KINDS.find((candidate) => candidate === kind);
  const details = [
    `${text.formatTime(firedAt)} – ${resolvedAt ? text.formatTime(resolvedAt) : "…"}`,
    text.incidentStatuses[status],
    ...(cases.length > 0 ? [text.describeAffected(cases.length)] : []),
  ];
  const changes = diagnosis.map((entry) => text.describeChange?.(entry.kind, entry.caseCount) ?? entry.detail);
  return (
    <article>
      <header>
        <h3>
          {faultKind ? text.incidentTitles[faultKind] : kind} {onCall && <span class="tag">{text.urgent}</span>}
        </h3>
        <b>{text.formatDuration(durationMs)}</b>
      </header>
      <p class="soft small">{details.join(" · ")}</p>
      {isQuality(kind) && (
        <dl class="details small">
          <dt>{text.diagnosis}</dt>
          <dd>{changes.join(" ") || text.noDiagnosis}</dd>
          {example?.question && (
            <>
              <dt>{text.columns.question}</dt>
              <dd dir="auto">{example.question}</dd>
              <dt>{text.reply}</dt>
              <dd dir="auto">{example.reply || "–"}</dd>
            </>
          )}
        </dl>
      )}
    </article>
  );
}

export const Incidents = ({ report: { incidents, limits }, text }: ReportProps): JSX.Element => (
  <section>
    <h2>{text.incidents}</h2>
    {incidents.total === 0 && <p class="soft">{limits.isHistoryExpired ? text.noneRecorded : text.noIncidents}</p>}
    {incidents.items.map((incident) => (
      <IncidentItem incident={incident} text={text} />
    ))}
    <OmittedCount list={incidents} text={text} />
    <Caveats caveats={limits.isHistoryExpired ? [text.historyExpired] : []} />
  </section>
);

function listCaveats({ report: { limits }, text }: ReportProps): string[] {
  return [
    limits.runsWithoutDefects > 0 && text.describeRunsWithoutDefects(limits.runsWithoutDefects),
    limits.runsWithoutGrounding > 0 && text.describeRunsWithoutGrounding(limits.runsWithoutGrounding),
    limits.isHistoryExpired && text.historyExpired,
  ].filter((caveat) => caveat !== false);
}

interface DefectSectionProps extends ReportProps {
  title: string;
  intro?: string;
  list: CutList<SeenDefect>;
  columns: [string, string];
  renderCells(defect: SeenDefect): [Child, Child];
}

function DefectSection({ title, intro, list, columns, renderCells, report, text }: DefectSectionProps): JSX.Element {
  const caveats = listCaveats({ report, text });
  const isIncomplete = caveats.length > 0 || report.questions.checked === 0;
  return (
    <section class="defects">
      <h2>{title}</h2>
      {intro && <p class="soft small intro">{intro}</p>}
      {list.total === 0 ? (
        <p class="soft">{isIncomplete ? text.noneRecorded : text.noneFound}</p>
      ) : (
        <Table columns={[...columns, text.columns.seen]}>
          {list.items.map((defect) => {
            const [heading, detail] = renderCells(defect);
            return (
              <tr>
                <td>
                  <b dir="auto">{heading}</b>
                  {defect.foundBy === "judge" && <p class="soft">{text.foundByJudge}</p>}
                </td>
                <td>{detail}</td>
                <td>
                  {text.describeReplyCount(defect.trialCount)}
                  <p class="soft">{text.formatDays(defect.firstDay, defect.lastDay)}</p>
                </td>
              </tr>
            );
          })}
        </Table>
      )}
      <OmittedCount list={list} text={text} />
      <Caveats caveats={caveats} />
    </section>
  );
}

export const InventedValues = ({ report, text }: ReportProps): JSX.Element => (
  <DefectSection
    {...{ report, text }}
    title={text.inventedValues}
    intro={text.inventedValuesIntro}
    list={report.inventedValues}
    columns={[text.columns.value, text.columns.context]}
    renderCells={({ value, question, excerpt }) => [
      value,
      <>
        <p dir="auto">{question}</p>
        <p class="soft" dir="auto">{`“${excerpt}”`}</p>
      </>,
    ]}
  />
);

export const ContentToFix = ({ report, text }: ReportProps): JSX.Element => (
  <DefectSection
    {...{ report, text }}
    title={text.contentToFix}
    list={report.contentToFix}
    columns={[text.columns.finding, text.columns.action]}
    renderCells={(defect) => [
      text.defectTitles[defect.kind],
      <>
        <p>{text.describeDefect(defect)}</p>
        {defect.question && <p class="soft">{`${text.columns.question}: ${defect.question}`}</p>}
      </>,
    ]}
  />
);
