import { NotFoundError } from "../../../core/errors.ts";
import type { Calibration, CalibrationReport } from "../../../core/review/calibration.ts";
import { formatCount, formatPercent, formatPercentRange, formatUsd } from "../../../core/text.ts";
import type { BadgeSpec } from "../badges.ts";
import { sliceList } from "../format.ts";
import { type Html, type PageContext, renderPage } from "../page.tsx";
import {
  EmptyState,
  Figure,
  NextPageLink,
  Notice,
  Pager,
  RelativeTime,
  Section,
  Table,
  Tag,
  Title,
} from "../parts/basics.tsx";
import { ActionForm } from "../parts/forms.tsx";
import { BadgeList } from "../parts/runs.tsx";
import { ChatMessage, HighlightedText } from "../parts/transcript.tsx";

function getCalibrationBadge({ status, report }: Calibration): BadgeSpec {
  if (!report) return ["quiet", status === "running" ? "Running" : "Cancelled"];
  if (report.drift?.worse) return ["bad", "Worse"];
  if (!report.conclusive) return ["warn", "Too many errors"];
  return ["quiet", report.drift ? "No worse" : "First result"];
}

type Rate = CalibrationReport["agreement"];
const formatRate = (rate: Rate | undefined): string => (rate ? formatPercent(rate.rate) : "–");

const CalibrationTable = ({ calibrations }: { calibrations: Calibration[] }): Html => (
  <Table heads={["Started", "Result", "Judge|wide", "Why|wide", "Examples|number wide", "Agreement|number"]}>
    {calibrations.map((calibration) => (
      <tr>
        <td>
          <a href={`/calibrations/${calibration.id}`}>
            <RelativeTime at={calibration.createdAt} />
          </a>
        </td>
        <td>
          <BadgeList badges={[getCalibrationBadge(calibration)]} />
        </td>
        <td class="wide">{calibration.report?.judgeVersion ?? calibration.judge}</td>
        <td class="wide soft">{calibration.trigger}</td>
        <td class="number wide">{calibration.planned}</td>
        <td class="number">{formatRate(calibration.report?.agreement)}</td>
      </tr>
    ))}
  </Table>
);

export function Calibrations({ calibrations, hasJudge }: { calibrations: Calibration[]; hasJudge: boolean }): Html {
  if (calibrations.length > 0) return <CalibrationTable calibrations={calibrations} />;
  return hasJudge ? (
    <EmptyState title="The judge has not been measured">
      Label some trials, then choose Calibrate now under Review.
    </EmptyState>
  ) : (
    <EmptyState title="The judge is off">Add judge to mihenk.yaml to catch what rules miss.</EmptyState>
  );
}

const MatrixCell = ({ amount, isMismatch, name }: { amount: number; isMismatch?: boolean; name: string }): Html => (
  <td class={isMismatch && amount > 0 ? "bad" : "quiet"}>
    {amount}
    <span>{name}</span>
  </td>
);

const RateFigure = ({ name, rate }: { name: string; rate: Rate }): Html => (
  <Figure name={name} value={formatRate(rate)}>
    {rate && `95% interval ${formatPercentRange(rate)}`}
  </Figure>
);

const Agreement = ({ report: { matrix, ...report } }: { report: CalibrationReport }): Html => (
  <div class="columns">
    <Section card title="The judge against the labels">
      <table class="matrix">
        <thead>
          <tr>
            <td />
            <th scope="col">Judge: pass</th>
            <th scope="col">Judge: fail</th>
          </tr>
        </thead>
        <tbody>
          <tr>
            <th scope="row">Label: pass</th>
            <MatrixCell amount={matrix.truePass} name="agreed" />
            <MatrixCell amount={matrix.falseFail} name="false fails" isMismatch />
          </tr>
          <tr>
            <th scope="row">Label: fail</th>
            <MatrixCell amount={matrix.falsePass} name="false passes" isMismatch />
            <MatrixCell amount={matrix.trueFail} name="agreed" />
          </tr>
        </tbody>
      </table>
    </Section>
    <dl class="card figures two">
      <RateFigure name="Agreement" rate={report.agreement} />
      <Figure name="Cohen's kappa" value={report.kappa?.toFixed(2) ?? "–"}>
        0 is chance, 1 is perfect
      </Figure>
      <RateFigure name="Good replies passed" rate={report.truePassRate} />
      <RateFigure name="Bad replies failed" rate={report.trueFailRate} />
    </dl>
  </div>
);

type ExampleResult = CalibrationReport["disagreements"][number];

const Disagreement = ({ result, isNew }: { result: ExampleResult; isNew: boolean }): Html => (
  <article class="card stack">
    <div class="row">
      <h3>{`Labelled ${result.label}, ${result.outcome === "error" ? "no verdict" : `judged ${result.outcome}`}`}</h3>
      {isNew && <Tag>right before</Tag>}
      <span class="soft small">{`${result.example} · ${result.labelledBy}`}</span>
    </div>
    <ChatMessage by="User">{result.ask}</ChatMessage>
    <ChatMessage by="Bot">
      <HighlightedText text={result.reply} quotes={result.quote ? [result.quote] : []} />
    </ChatMessage>
    {Object.entries({ Judge: result.reason, Note: result.note }).map(
      ([name, text]) =>
        text && (
          <p class="small">
            <b>{name}.</b> {text}
          </p>
        ),
    )}
  </article>
);

function Report({ report, from }: { report: CalibrationReport; from: string | undefined }): Html {
  const listSlice = sliceList([...report.disagreements, ...report.unjudged], from, 30);
  return (
    <>
      {report.errors > 0 && (
        <Notice tone="warn">{`No verdict for ${formatCount(report.errors, "example")}. The figures leave those out.`}</Notice>
      )}
      <Agreement report={report} />
      <Section title="Disagreements">
        {listSlice.total === 0 && (
          <EmptyState title="None">The judge agrees with every label. Label more trials to test it harder.</EmptyState>
        )}
        {listSlice.items.map((result) => (
          <Disagreement result={result} isNew={report.drift?.nowWrong.includes(result.example) ?? false} />
        ))}
        <Pager listSlice={listSlice} noun="examples" />
      </Section>
    </>
  );
}

export async function renderCalibrationPage(c: PageContext, id: string): Promise<Response> {
  const calibration = await c.var.queries.awaitCalibration(id);
  const { status, report, judge, planned, costUsd, createdAt } = calibration;
  return renderPage(
    c,
    { title: "Calibration", section: "Review", refreshSeconds: status === "running" ? 2 : undefined },
    <>
      <Title
        title="Calibration"
        crumbs={[["Review", "/review"]]}
        badges={<BadgeList badges={[getCalibrationBadge(calibration)]} />}
        about={
          <>
            <RelativeTime at={createdAt} />
            {` · ${report?.judgeVersion ?? judge} · ${formatCount(planned, "example")} · ${formatUsd(costUsd)}`}
          </>
        }
      >
        {report?.drift?.worse && !calibration.accept && (
          <ActionForm to="/calibrations" class="row">
            <input name="author" aria-label="Your name" placeholder="Your name" required maxlength={200} data-name />
            <button type="submit" name="accept" value="true">
              Calibrate again and accept the result
            </button>
          </ActionForm>
        )}
      </Title>
      {report && <Report report={report} from={c.req.query("from")} />}
      {status === "running" && (
        <EmptyState title="The judge is reading the examples">The result will appear here.</EmptyState>
      )}
      {status === "cancelled" && (
        <EmptyState title="It did not finish">Choose Calibrate now on the Review page.</EmptyState>
      )}
    </>,
  );
}

export async function renderCalibrationsPage(c: PageContext): Promise<Response> {
  const settings = c.var.queries.getMonitorSettings();
  if (!settings) throw new NotFoundError("There is no such page.");
  const { items, next } = await c.var.queries.listCalibrations({ cursor: c.req.query("cursor"), limit: 30 });
  return renderPage(
    c,
    { title: "Calibrations", section: "Review" },
    <>
      <Title title="Calibrations" crumbs={[["Review", "/review"]]} />
      <Calibrations calibrations={items} hasJudge={settings.hasJudge} />
      <NextPageLink cursor={next}>Older calibrations</NextPageLink>
    </>,
  );
}
