import type { Config } from "../../core/config/config.ts";
import type { Path } from "../../core/config/problem.ts";
import type { Source } from "../../core/config/source.ts";
import { formatUsd } from "../../core/text.ts";
import type { Forecast } from "./forecast.ts";
import type { LintNote } from "./note.ts";

export type SuiteForecast = Forecast & { suite: string; target: string; timezone: string; cases: number };

/** Reports schedules that exceed `budget` or `maxCallsPerDay`, or have no notifier. */
export function checkCapacity(
  { budget, targets, notify }: Config,
  source: Source,
  forecasts: SuiteForecast[],
): LintNote[] {
  const notes: LintNote[] = [];
  const addAdvice = (rule: string, path: Path, message: string): void => {
    notes.push({ level: "advice", rule, where: source.locate(path), message });
  };
  const sumForecasts = (getValue: (forecast: SuiteForecast) => number): number =>
    forecasts.reduce((sum, forecast) => sum + getValue(forecast), 0);
  const costs = [
    ...forecasts.map(({ suite, runUsd }) => ["run", `A run of ${suite}`, runUsd] as const),
    ["day", "A day", sumForecasts((forecast) => forecast.dayUsd)] as const,
    ["month", "A month", sumForecasts((forecast) => forecast.monthUsd)] as const,
  ];
  for (const [cap, subject, cost] of costs) {
    const limit = budget[cap] ?? Infinity;
    const message = `${subject} may cost ${formatUsd(cost)}, over its budget of ${formatUsd(limit)}. Raise it, or ask fewer cases`;
    if (cost > limit) addAdvice("over-budget", ["budget", cap], message);
  }
  for (const [name, { maxCallsPerDay = Infinity }] of Object.entries(targets)) {
    const calls = Math.round(sumForecasts((forecast) => (forecast.target === name ? forecast.turnsPerDay : 0)));
    const message = `Runs and probes make about ${calls} calls a day, and those past ${maxCallsPerDay} would be errors`;
    if (calls > maxCallsPerDay) addAdvice("over-budget", ["targets", name, "maxCallsPerDay"], message);
  }
  if (notify.length === 0 && forecasts.some(({ turnsPerDay }) => turnsPerDay > 0))
    addAdvice("no-notifier", ["notify"], 'Suites are scheduled, but their alerts would reach nobody. Add "notify"');
  return notes;
}
