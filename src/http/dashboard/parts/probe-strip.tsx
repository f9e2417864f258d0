import type { MaintenanceWindow } from "../../../core/config/maintenance.ts";
import type { ProbeRecord } from "../../../core/run/probe-record.ts";
import { formatCount } from "../../../core/text.ts";
import { DAY_MS } from "../../../core/time.ts";
import { formatElapsedTime, type TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import { Section } from "./basics.tsx";

export const STRIP_SPAN_MS = DAY_MS;
const MAX_SLOTS = 96;

/** Worst first. A slot shows the worst of its probes. */
const STATUSES = {
  started: "Started a run",
  error: "Error",
  failed: "Failed, no run",
  passed: "Passed",
  paused: "Maintenance",
  empty: "No probe",
} as const;
type Status = keyof typeof STATUSES;
const STATUS_ORDER = Object.keys(STATUSES) as Status[];

function getStatus({ outcome, isExcused, run }: ProbeRecord): Status {
  if (outcome === "pass" || isExcused) return "passed";
  return run ? "started" : outcome === "error" ? "error" : "failed";
}

interface ProbeStripProps {
  probes: ProbeRecord[];
  windows: MaintenanceWindow[];
  intervalMs: number;
  now: number;
  formatTime: TimeFormatter;
}

function Slot({ from, to, ...props }: ProbeStripProps & MaintenanceWindow): Html {
  const probes = props.probes.filter(({ at }) => at > from && at <= to);
  const [worst] = probes.toSorted((a, b) => STATUS_ORDER.indexOf(getStatus(a)) - STATUS_ORDER.indexOf(getStatus(b)));
  const isPaused = props.windows.some((window) => window.from < to && window.to > from);
  const status = worst ? getStatus(worst) : isPaused ? "paused" : "empty";
  const detail = !worst ? "" : status === "passed" ? ` (${formatCount(probes.length, "probe")})` : ` (${worst.case})`;
  const title = `${props.formatTime(worst?.at ?? from)}: ${STATUSES[status]}${detail}`;
  const href = status !== "passed" && (worst?.run ? `/runs/${worst.run}` : worst?.trial && `/trials/${worst.trial}`);
  return href ? (
    <a class={`slot ${status}`} href={href} title={title}>
      <span class="unseen">{title}</span>
    </a>
  ) : (
    <span class={`slot ${status}`} title={title} />
  );
}

export function ProbeStrip(props: ProbeStripProps): Html {
  const { probes, intervalMs, now, formatTime } = props;
  // Two probes to a slot at least, so that a gap in the strip is a real gap.
  const slotCount = Math.max(1, Math.min(MAX_SLOTS, Math.floor(STRIP_SPAN_MS / intervalMs / 2)));
  const slotMs = STRIP_SPAN_MS / slotCount;
  const starts = Array.from({ length: slotCount }, (_, index) => now - STRIP_SPAN_MS + index * slotMs);
  const passCount = probes.filter((probe) => getStatus(probe) === "passed").length;
  return (
    <Section
      card
      title="Probes"
      aside={`every ${formatElapsedTime(intervalMs)} · ${passCount} of ${probes.length} passed in 24 h`}
    >
      <div class="strip">
        {starts.map((from) => (
          <Slot {...props} from={from} to={from + slotMs} />
        ))}
      </div>
      <div class="row legend strip-axis">
        <span>{formatTime(now - STRIP_SPAN_MS)}</span>
        <span>now</span>
      </div>
      <div class="row legend">
        {STATUS_ORDER.map((status) => (
          <span>
            <span class={`slot ${status}`} /> {STATUSES[status]}
          </span>
        ))}
      </div>
    </Section>
  );
}
