// Charts take their width from the page. Lines are drawn in a stretched 100 × 100 box; dots and text are placed by
// percentages outside it, so that they keep their shape and size on a phone.

import type { Child, PropsWithChildren } from "hono/jsx";
import type { DoneRun } from "../../../app/queries/index.ts";
import { isInformativeBand } from "../../../core/alerts/wording.ts";
import { formatPercent } from "../../../core/text.ts";
import { isBelowBand } from "../badges.ts";
import type { TimeFormatter } from "../format.ts";
import type { Html } from "../page.tsx";
import type { Tone } from "./basics.tsx";

const roundCoordinate = (value: number): number => Math.round(value * 100) / 100;
const getX = (index: number, total: number): number => (total < 2 ? 50 : roundCoordinate((100 * index) / (total - 1)));

type Scale = (value: number) => number;
const createScale =
  (low: number, high: number): Scale =>
  (value) =>
    roundCoordinate((100 * (high - value)) / (high - low));

/** A missing value leaves a gap. */
const buildLinePath = (values: (number | undefined)[], y: Scale): string =>
  values
    .map((value, index) =>
      value === undefined
        ? ""
        : `${values[index - 1] === undefined ? "M" : "L"}${getX(index, values.length)} ${y(value)}`,
    )
    .join("");

/** Each run has its own band, as each has its own sample. */
function buildBandPath(runs: DoneRun[], y: Scale): string {
  const getEdgeX = (index: number): number =>
    Math.min(100, Math.max(0, runs.length < 2 ? 50 + 100 * index : getX(index, runs.length)));
  return runs
    .map(({ assessment }, index) => {
      const band = assessment?.band;
      return isInformativeBand(band)
        ? `M${getEdgeX(index - 0.5)} ${y(band.high)}H${getEdgeX(index + 0.5)}V${y(band.low)}H${getEdgeX(index - 0.5)}Z`
        : "";
    })
    .join("");
}

const StretchedSvg = ({ children }: PropsWithChildren): Html => (
  <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
    {children}
  </svg>
);

/** The y-axis minimum: a multiple of 20%, at most 80%, so that one failed case does not look like a large drop. */
function getAxisMinimum(runs: DoneRun[]): number {
  const lowest = Math.min(
    0.81,
    ...runs.flatMap((run) => [run.passRate, isInformativeBand(run.assessment?.band) ? run.assessment.band.low : 1]),
  );
  return Math.floor(lowest * 5) / 5;
}

function RateLine({ runs, y, dot }: { runs: DoneRun[]; y: Scale; dot: number }): Html {
  return (
    <>
      <StretchedSvg>
        <path class="band" d={buildBandPath(runs, y)} />
        <path
          class="line"
          d={buildLinePath(
            runs.map((run) => run.passRate),
            y,
          )}
        />
      </StretchedSvg>
      {runs.map(({ assessment, passRate }, index) => {
        const circleProps = { cx: `${getX(index, runs.length)}%`, cy: `${y(passRate)}%`, r: dot };
        if (isBelowBand({ assessment, passRate })) return <circle class="dot bad" {...circleProps} />;
        if (assessment?.state === "blind") return <circle class="hollow warn" {...circleProps} />;
        return index === runs.length - 1 && <circle class="dot" {...circleProps} r={dot - 0.5} />;
      })}
    </>
  );
}

function describeRates(runs: DoneRun[]): string {
  const rates = runs.map((run) => run.passRate);
  return `Pass rate of the last ${runs.length} runs: lowest ${formatPercent(Math.min(...rates))}, highest ${formatPercent(Math.max(...rates))}, latest ${formatPercent(rates.at(-1) ?? 0)}`;
}

export const Sparkline = ({ runs }: { runs: DoneRun[] }): Html => (
  <svg class="chart" height="36" role="img" aria-label={describeRates(runs)}>
    <RateLine runs={runs} y={createScale(getAxisMinimum(runs), 1)} dot={3} />
  </svg>
);

interface PlotProps {
  label: string;
  height: number;
  runs: DoneRun[];
  formatTime: TimeFormatter;
  ticks: [y: number, text: string][];
  getTooltip(run: DoneRun): string;
}

/** Axes, and a link to each run over its column. The table of runs has the same links for keyboards. */
function Plot({ label, height, runs, formatTime, ticks, getTooltip, children }: PropsWithChildren<PlotProps>): Html {
  const width = 100 / Math.max(1, runs.length - 1);
  const ends = runs.length > 1 ? [runs[0], runs.at(-1)] : runs;
  return (
    <div class="plot">
      <p class="unseen">{label}</p>
      <svg class="chart" height={height} aria-hidden="true">
        {ticks.map(([y, text]) => (
          <>
            <line class="rule" x2="100%" y1={`${y}%`} y2={`${y}%`} />
            <text x="-8" y={`${y}%`} dy="4" text-anchor="end">
              {text}
            </text>
          </>
        ))}
        {ends.map((run, index) => (
          <text x={`${100 * index}%`} y="100%" dy="19" text-anchor={index ? "end" : "start"}>
            {run && formatTime(run.createdAt)}
          </text>
        ))}
        {children}
        {runs.map((run, index) => {
          const middle = getX(index, runs.length);
          const [left, right] = [Math.max(0, middle - width / 2), Math.min(100, middle + width / 2)];
          return (
            <a href={`/runs/${run.id}`} tabindex={-1}>
              <rect
                class="hit"
                x={`${roundCoordinate(left)}%`}
                width={`${roundCoordinate(right - left)}%`}
                height="100%"
              >
                <title>{`${formatTime(run.createdAt)}: ${getTooltip(run)}`}</title>
              </rect>
            </a>
          );
        })}
      </svg>
    </div>
  );
}

export interface ChartEvent {
  runIndex: number;
  tone: Tone;
  marker: string;
  text: string;
}

export function RateChart({
  runs,
  events,
  formatTime,
}: {
  runs: DoneRun[];
  events: ChartEvent[];
  formatTime: TimeFormatter;
}): Html {
  const floor = getAxisMinimum(runs);
  const y = createScale(floor, 1);
  const getTooltip = (run: DoneRun): string =>
    [
      `${run.counts.pass} of ${run.counts.planned} passed`,
      ...events.filter(({ runIndex }) => runs[runIndex] === run).map(({ text }) => text),
    ].join(". ");
  const ticks = [1, (1 + floor) / 2, floor].map((rate): [number, string] => [y(rate), formatPercent(rate)]);
  return (
    <Plot
      label={describeRates(runs)}
      height={170}
      runs={runs}
      formatTime={formatTime}
      ticks={ticks}
      getTooltip={getTooltip}
    >
      <RateLine runs={runs} y={y} dot={4} />
      {Array.from(
        Map.groupBy(events, ({ runIndex }) => runIndex),
        ([runIndex, runEvents]) => {
          const x = `${getX(runIndex, runs.length)}%`;
          const tonesByMarker = new Map(runEvents.map(({ marker, tone }) => [marker, tone]));
          return (
            <g class={`event ${runEvents.at(-1)?.tone}`}>
              <line x1={x} x2={x} y1="-4" y2="100%" />
              <text x={x} y="-8" text-anchor="middle">
                {Array.from(tonesByMarker, ([marker, tone]) => (
                  <tspan class={tone}>{marker}</tspan>
                ))}
              </text>
            </g>
          );
        },
      )}
    </Plot>
  );
}

interface TrendProps {
  label: string;
  runs: DoneRun[];
  formatTime: TimeFormatter;
  /** The first is drawn solid, a second dashed. */
  series: ((run: DoneRun) => number | undefined)[];
  format(value: number): string;
}

export function Trend({ label, runs, formatTime, series, format }: TrendProps): Html {
  const lines = series.map((read) => runs.map(read));
  const highest = Math.max(...lines.flat().map((value) => value ?? 0)) || 1;
  const step = 10 ** Math.floor(Math.log10(highest));
  const top = Math.ceil(highest / step) * step;
  const y = createScale(0, top);
  const getTooltip = (run: DoneRun): string =>
    series
      .flatMap((read) => read(run) ?? [])
      .map(format)
      .join(", ");
  const ticks = [top, 0].map((value): [number, string] => [y(value), value ? format(value) : "0"]);
  const last = lines[0]?.at(-1);
  return (
    <Plot label={label} height={70} runs={runs} formatTime={formatTime} ticks={ticks} getTooltip={getTooltip}>
      <StretchedSvg>
        {lines.map(
          (values, index): Child => (
            <path class={index ? "line second" : "line"} d={buildLinePath(values, y)} />
          ),
        )}
      </StretchedSvg>
      {last !== undefined && (
        <circle class="dot" cx={`${getX(runs.length - 1, runs.length)}%`} cy={`${y(last)}%`} r="3" />
      )}
    </Plot>
  );
}

/** A stacked bar of fractions. It is aria-hidden, because the adjacent text has the same values. */
export function Meter({ parts }: { parts: [Tone, number][] }): Html {
  const shares = parts.map(([, share]) => roundCoordinate(100 * Math.min(1, share || 0)));
  return (
    <svg class="meter" aria-hidden="true">
      {parts.map(([tone], index) => (
        <rect
          class={tone}
          x={`${shares.slice(0, index).reduce((sum, share) => sum + share, 0)}%`}
          width={`${shares[index]}%`}
          height="6"
        />
      ))}
    </svg>
  );
}
