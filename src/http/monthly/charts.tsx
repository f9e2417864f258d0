// Positions are percentages in SVG attributes, so the charts fit any width and their text keeps its size.
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Figures, MonthlyReport } from "../../core/monthly/schema.ts";
import type { ReportProps } from "./format.ts";

export const TIME_KEYS = ["monitored", "maintenance", "blind", "down"] as const;

const PLOT = { top: 8, height: 150 };
const STRIP_HEIGHT = 44;
const AXIS_HEIGHT = 22;
/** The lower end of the pass-rate axis is the highest of these that is below every interval. */
const AXIS_MINIMUMS = [0.8, 0.6, 0.4, 0.2, 0];
const GRID_STEPS = 4;

export const sumTime = (timeMs: Figures["timeMs"]): number => TIME_KEYS.reduce((sum, key) => sum + timeMs[key], 0);

/** The whole month is drawn, also when only a part has elapsed. */
const countDays = ({ month }: MonthlyReport): number => Temporal.PlainYearMonth.from(month).daysInMonth;

const toPercentage = (days: number, dayCount: number): string => `${((100 * days) / dayCount).toFixed(2)}%`;

const DayAxis = ({ dayCount, y }: { dayCount: number; y: number }): JSX.Element => (
  <>
    {Array.from({ length: dayCount }, (_, index) => (
      <text
        x={toPercentage(index + 0.5, dayCount)}
        y={y}
        text-anchor="middle"
        class={index % 5 === 4 || index === 0 ? undefined : "minor"}
      >
        {index + 1}
      </text>
    ))}
  </>
);

/** A day with no run has no point, and the line breaks there. */
export function PassRateChart({ report, text }: ReportProps): JSX.Element {
  const { days } = report;
  const dayCount = countDays(report);
  const lowest = Math.min(...days.map(({ interval }) => interval?.low ?? 1));
  const minimum = AXIS_MINIMUMS.find((candidate) => candidate <= lowest) ?? 0;
  const getX = (position: number): string => toPercentage(position, dayCount);
  const getY = (rate: number): number => Math.round(10 * (PLOT.top + (PLOT.height * (1 - rate)) / (1 - minimum))) / 10;
  const gridRates = Array.from({ length: GRID_STEPS + 1 }, (_, step) => 1 - ((1 - minimum) * step) / GRID_STEPS);
  const height = PLOT.top + PLOT.height + AXIS_HEIGHT;
  return (
    <svg class="chart" height={height} role="img" aria-label={text.dailyPassRate}>
      {gridRates.map((rate) => (
        <>
          <line class="grid" x1="0" x2="100%" y1={getY(rate)} y2={getY(rate)} />
          <text x="-6" y={getY(rate) + 4} text-anchor="end">
            {text.formatPercent(rate)}
          </text>
        </>
      ))}
      {days.map(
        ({ interval }, index) =>
          interval && (
            <rect
              class="interval"
              x={getX(index + 0.15)}
              width={getX(0.7)}
              y={getY(interval.high)}
              height={(getY(interval.low) - getY(interval.high)).toFixed(1)}
              rx="2"
            />
          ),
      )}
      {days.map(({ date, passRate }, index) => {
        const nextRate = days[index + 1]?.passRate ?? null;
        return passRate === null ? null : (
          <>
            {nextRate !== null && (
              <line
                class="rate"
                x1={getX(index + 0.5)}
                x2={getX(index + 1.5)}
                y1={getY(passRate)}
                y2={getY(nextRate)}
              />
            )}
            <circle class="rate" cx={getX(index + 0.5)} cy={getY(passRate)} r="2.5">
              <title>{`${text.formatDays(date)}: ${text.formatPercent(passRate)}`}</title>
            </circle>
          </>
        );
      })}
      <DayAxis dayCount={dayCount} y={height - 4} />
    </svg>
  );
}

/** Keeps a few minutes of downtime visible. */
const MIN_SEGMENT_HEIGHT = 2;

/** One stacked bar a day. */
export function TimeChart({ report, text }: ReportProps): JSX.Element {
  const dayCount = countDays(report);
  return (
    <svg class="chart" height={STRIP_HEIGHT + AXIS_HEIGHT} role="img" aria-label={text.monitoringTime}>
      {report.days.map(({ date, timeMs }, index) => {
        const keys = TIME_KEYS.filter((key) => timeMs[key] > 0);
        const freeHeight = STRIP_HEIGHT - keys.length * MIN_SEGMENT_HEIGHT;
        let y = STRIP_HEIGHT;
        return keys.map((key) => {
          const height = MIN_SEGMENT_HEIGHT + (freeHeight * timeMs[key]) / sumTime(timeMs);
          y -= height;
          return (
            <rect
              class={key}
              x={toPercentage(index + 0.08, dayCount)}
              width={toPercentage(0.84, dayCount)}
              y={y.toFixed(1)}
              height={height.toFixed(1)}
            >
              <title>{`${text.formatDays(date)} · ${text.timeStates[key]}: ${text.formatDuration(timeMs[key])}`}</title>
            </rect>
          );
        });
      })}
      <DayAxis dayCount={dayCount} y={STRIP_HEIGHT + AXIS_HEIGHT - 4} />
    </svg>
  );
}

/** Hatching tells blind time from the other states in a black-and-white print. */
export const HatchPattern = (): JSX.Element => (
  <svg class="definitions" aria-hidden="true">
    <pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="5" height="5" fill="#fcf2d9" />
      <rect width="2" height="5" fill="#c98a0c" />
    </pattern>
  </svg>
);

export const Swatch = ({ name }: { name: string }): JSX.Element => (
  <svg width="12" height="12" aria-hidden="true">
    <rect class={name} width="12" height="12" rx="2" />
  </svg>
);
