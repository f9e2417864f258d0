import { type Alert, isAgainstBaseline } from "../../../core/alerts/alert.ts";
import { formatDiagnosis } from "../../../core/diagnosis/diagnosis.ts";
import { getRunId } from "../../../core/run/plan.ts";
import { truncateText } from "../../../core/text.ts";
import { getAlertBadge } from "../badges.ts";
import { buildPath, buildSuitePath, formatElapsedTime } from "../format.ts";
import { type Html, useView } from "../page.tsx";
import { Icon, RelativeTime, Tag } from "./basics.tsx";

/** Opens the silence form, filled in for a firing alert. */
export const SilenceLink = ({ alert: { id, resolvedAt, silencedUntil } }: { alert: Alert }): Html | null =>
  useView().canWrite && !resolvedAt && !silencedUntil ? (
    <a href={buildPath("/alerts", { silence: id })}>Silence</a>
  ) : null;

interface AlertListOptions {
  /** On the suite's own page, which needs no link to the suite or to its Accept baseline menu. */
  isInSuite?: boolean;
  hasDiagnosis?: boolean;
}

function AlertRow({ alert, isInSuite, hasDiagnosis }: AlertListOptions & { alert: Alert }): Html {
  const { kind, suite, summary, run, firedAt, resolvedAt, resolution, silencedUntil } = alert;
  const [failure] = alert.failures;
  const [tone, title] = getAlertBadge(alert);
  const canAccept = useView().canWrite && !resolvedAt && !isInSuite && isAgainstBaseline(kind);
  const unnamedCases = kind === "pass-rate-drop" ? [] : alert.cases.filter((id) => !summary.includes(`(${id})`));
  return (
    <div class="lined">
      <Icon tone={resolvedAt ? "quiet" : tone} />
      <div class="row spread">
        <div class="stack tight grow">
          <div class="row">
            <b>{title}</b>
            {suite && !isInSuite && <a href={buildSuitePath(suite)}>{suite}</a>}
            <span class="soft small">
              <RelativeTime at={firedAt} />
            </span>
            {resolvedAt && (
              <Tag>{`resolved after ${formatElapsedTime(Date.parse(resolvedAt) - Date.parse(firedAt))}`}</Tag>
            )}
            {!resolvedAt && silencedUntil && (
              <Tag>
                silence ends <RelativeTime at={silencedUntil} />
              </Tag>
            )}
          </div>
          <p class="small soft">
            {truncateText(summary, 400)} <b>{truncateText(unnamedCases.slice(0, 10).join(", "), 150)}</b>
          </p>
          {hasDiagnosis && alert.diagnosis.length > 0 && (
            <p class="small words">{truncateText(formatDiagnosis(alert.diagnosis), 300)}</p>
          )}
          {resolution && <p class="small soft">{`Resolved: ${resolution}`}</p>}
        </div>
        <div class="row small links">
          {resolvedAt && failure && <a href={`/runs/${getRunId(failure.trial)}`}>See the failure</a>}
          {run && <a href={`/runs/${run}`}>{resolvedAt ? "See the last run" : "See the run"}</a>}
          {!resolvedAt && <a href={`/runbook#${kind}`}>What to do</a>}
          <SilenceLink alert={alert} />
          {canAccept && suite && <a href={`${buildSuitePath(suite)}?accept`}>Accept baseline</a>}
        </div>
      </div>
    </div>
  );
}

export const AlertList = ({ alerts, ...options }: AlertListOptions & { alerts: Alert[] }): Html => (
  <div class="card flush list">
    {alerts.map((alert) => (
      <AlertRow alert={alert} {...options} />
    ))}
  </div>
);
