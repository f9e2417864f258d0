import type { PropsWithChildren } from "hono/jsx";
import type { Cell } from "../../../app/queries/index.ts";
import { type CellKind, classifyCell } from "../case-record.ts";
import type { TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { Badge, type Tone } from "./basics.tsx";

export const formatCellCounts = ({ trials, pass, fail, error }: Cell): string =>
  Object.entries({ passed: pass, failed: fail, "with an error": error, waiting: trials - pass - fail - error })
    .flatMap(([label, amount]) => (amount > 0 ? `${amount} ${label}` : []))
    .join(", ");

/** A gap is a run that did not sample the case. The case's page has the same links in accessible form. */
export const Cells = ({ cells, formatTime }: { cells: (Cell | undefined)[]; formatTime: TimeFormatter }): Html => (
  <div class="cells" aria-hidden="true">
    {cells.map((cell) =>
      cell ? (
        // biome-ignore lint/a11y/useAnchorContent: the container is aria-hidden
        <a
          class={`cell ${classifyCell(cell)}${cell.monitor ? "" : " ad-hoc"}`}
          href={`/trials/${cell.trial}`}
          title={`${formatTime(cell.at)}${cell.monitor ? "" : ", ad hoc"}: ${formatCellCounts(cell)}`}
          tabindex={-1}
        />
      ) : (
        <span class="cell none" />
      ),
    )}
  </div>
);

const KINDS: Record<CellKind, [Tone, string]> = {
  pass: ["good", "Pass"],
  fail: ["bad", "Fail"],
  mixed: ["warn", "Pass and fail"],
  error: ["warn", "Error"],

  open: ["quiet", "Waiting"],
};

export function CellBadge({ cell }: { cell: Cell }): Html {
  const [tone, label] = KINDS[classifyCell(cell)];
  return <Badge tone={tone}>{label}</Badge>;
}

export const CellLegend = ({ children }: PropsWithChildren): Html => (
  <div class="row legend">
    {(["pass", "fail", "mixed", "error"] as const).map((kind) => (
      <span>
        <span class={`cell ${kind}`} aria-hidden="true" />
        {KINDS[kind][1]}
      </span>
    ))}
    {children}
  </div>
);
