import { getRunFaults, isBlindRun } from "../../../core/health/run-faults.ts";
import type { Run } from "../../../core/run/records.ts";
import { MIN_COVERAGE } from "../../../core/run/summary.ts";
import { formatPercent, formatUsd, truncateText } from "../../../core/text.ts";
import { type BadgeSpec, getAlertBadge, isBelowBand } from "../badges.ts";
import { formatInteger, type TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { Badge, Notice, Table, Tag } from "./basics.tsx";

/** A tag does not wrap, and must fit a phone. */
export const MAX_TAG_CHARS = 24;

export const BadgeList = ({ badges }: { badges: BadgeSpec[] }): Html => (
  <>
    {badges.map(([tone, label]) => (
      <Badge tone={tone}>{label}</Badge>
    ))}
  </>
);

/** An open or cancelled run has no pass rate, because its unasked cases would count against it. */
export const formatPassRate = ({ status, passRate }: Run): string =>
  status === "done" ? formatPercent(passRate) : "–";

function getRunBadge(run: Run): BadgeSpec | undefined {
  if (run.status === "cancelled") return ["quiet", "Cancelled"];
  if (run.status !== "done") return ["quiet", "Running"];
  const [fault] = getRunFaults(run);
  if (fault) return fault.kind === "pass-rate-drop" && !isBelowBand(run) ? ["warn", "Drop open"] : getAlertBadge(fault);
  if (isBlindRun(run) || run.coverage < MIN_COVERAGE) return ["warn", "Blind"];
  if (!run.monitor && run.critical.pass < run.critical.planned) return ["bad", "Critical"];
  return run.assessment?.state === "learning" ? ["quiet", "Learning"] : undefined;
}

export const OpenRunNotice = ({ run: { id, monitor, trials } }: { run: Run }): Html => (
  <Notice tone="quiet">
    <a href={`/runs/${id}`}>{`${monitor ? "A monitor" : "An ad-hoc"} run is in progress`}</a>
    {`: ${formatInteger(trials.ended)} of ${formatInteger(trials.planned + trials.extra)} trials have ended.`}
  </Notice>
);

export const RunTable = ({ runs, formatTime }: { runs: Run[]; formatTime: TimeFormatter }): Html => (
  <Table
    heads={[
      "Started",
      "Note",
      "Pass rate|number",
      "Passed|number wide",
      "Failed|number wide",
      "Errors|number wide",
      "Cost|number wide",
    ]}
  >
    {runs.map((run) => {
      const badge = getRunBadge(run);
      return (
        <tr>
          <td>
            <a href={`/runs/${run.id}`}>
              <time datetime={run.createdAt}>{formatTime(run.createdAt)}</time>
            </a>
          </td>
          <td>
            {badge && <BadgeList badges={[badge]} />} {!run.monitor && <Tag>ad hoc</Tag>}{" "}
            {run.label && <Tag>{truncateText(run.label, MAX_TAG_CHARS)}</Tag>}
          </td>
          <td class="number">{formatPassRate(run)}</td>
          <td class="number wide">{formatInteger(run.counts.pass)}</td>
          <td class="number wide">{formatInteger(run.counts.fail)}</td>
          <td class="number wide">{run.status === "cancelled" ? "–" : formatInteger(run.counts.error)}</td>
          <td class="number wide">{formatUsd(run.costUsd)}</td>
        </tr>
      );
    })}
  </Table>
);
