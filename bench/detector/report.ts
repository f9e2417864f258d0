import { sumValues } from "../../src/core/detector/weights.ts";
import { FAULTS } from "./bots.ts";
import { type BotFigures, computeMean } from "./measure.ts";
import type { SetupFigures } from "./setups.ts";
import { MIN_DROP } from "./world.ts";

type BotResult = BotFigures & { name: string; band: number[]; cusum: number[] };
type SetupResult = { name: string; bots: (SetupFigures & { name: string })[] };

/** Mean runs until the alert, for one bot and one fault. */
export interface Cell {
  bot: string;
  fault: string;
  mihenk: number;
  cusum: number;
  band: number;
}

export const listCells = (results: BotResult[]): Cell[] =>
  results.flatMap(({ name, delays, cusum, band }) =>
    Object.keys(FAULTS).map((fault, index) => ({
      bot: name,
      fault,
      mihenk: delays[index] as number,
      cusum: cusum[index] as number,
      band: band[index] as number,
    })),
  );

export const computeSpeedup = (cells: Cell[], rule: "cusum" | "band"): number =>
  Math.exp(computeMean(cells.map((cell) => Math.log(cell[rule] / cell.mihenk))));

const formatShare = (share: number): string => `${(100 * share).toFixed(1)}%`;
const formatValues = (values: number[], digits = 1): string => values.map((value) => value.toFixed(digits)).join(" / ");
const formatTable = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("");

export const formatBotTables = (results: BotResult[]): string =>
  [
    formatTable(
      [`Runs until the alert: ${Object.keys(FAULTS).join(" / ")}`, "Band", "CUSUM", "Mihenk", "Mihenk's bot calls"],
      results.map((result) => [
        result.name,
        formatValues(result.band),
        formatValues(result.cusum),
        formatValues(result.delays, 2),
        formatValues(result.calls, 0),
      ]),
    ),
    formatTable(
      ["Quiet runs", "Runs", "False alerts in 1,000", "False notices in 1,000", "Extra calls", "Below the band"],
      results.map(({ name, quiet }) => [
        name,
        `${quiet.runs}`,
        quiet.alerts.toFixed(2),
        quiet.notices.toFixed(2),
        formatShare(quiet.extra),
        formatShare(quiet.belowBand),
      ]),
    ),
    formatTable(
      [
        "Faults",
        "One broken case alerts",
        "It is named",
        "Alert is below its band",
        "Resolves unfixed",
        "Runs from the fix to steady",
      ],
      results.map((result) => [
        result.name,
        ...[result.singleBreakAlerts, result.singleBreakNoticed, result.belowBand, result.resolvedEarly].map(
          formatShare,
        ),
        formatValues(result.recoveries),
      ]),
    ),
    formatTable(
      [
        "Slide",
        "Caught in time",
        "Points lost by then",
        "Resolves unfixed",
        "The same, where it had reached `minDrop`",
        "Runs from the fix to steady",
      ],
      results.map(({ name, trendsDetected, detectedTrends }) => [
        name,
        formatShare(trendsDetected),
        formatValues([100 * computeMean(detectedTrends.map(({ fall }) => fall))]),
        ...[detectedTrends, detectedTrends.filter(({ fall }) => fall >= MIN_DROP)].map((trends) =>
          formatShare(computeMean(trends.map((result) => Number(result.resolvedEarly)))),
        ),
        formatValues([computeMean(detectedTrends.map(({ recovery }) => recovery))]),
      ]),
    ),
  ].join("\n");

const computeFalseAlertRate = ({ bots }: SetupResult): number => computeMean(bots.map(({ quiet }) => quiet.alerts));

export const formatSetupTable = (setups: SetupResult[]): string =>
  formatTable(
    [
      "Set-up",
      "Quiet runs",
      "False alerts in 1,000",
      "By bot",
      "Extra calls after learning, by bot (%)",
      "Blind runs",
      "Half break: trials",
      "Missed, by bot",
      "Reliable cases broken in each miss",
    ],
    setups.map((setup) => [
      setup.name,
      `${sumValues(setup.bots.map(({ quiet }) => quiet.runs))}`,
      computeFalseAlertRate(setup).toFixed(2),
      formatValues(
        setup.bots.map(({ quiet }) => quiet.alerts),
        2,
      ),
      formatValues(
        setup.bots.map(({ quiet }) => 100 * quiet.extra),
        0,
      ),
      formatShare(computeMean(setup.bots.map(({ quiet }) => quiet.blind))),
      `${sumValues(setup.bots.map(({ breaks }) => breaks))}`,
      formatValues(
        setup.bots.map(({ missed }) => missed.length),
        0,
      ),
      setup.bots.flatMap(({ missed }) => missed).join(", "),
    ]),
  );

export function formatTargetTable(results: BotResult[], setups: SetupResult[]): string {
  const cells = listCells(results);
  const findWorst = (value: (result: BotResult) => number): number => Math.max(...results.map(value));
  const targets: [string, number, "≤" | "≥", number][] = [
    ["False alerts in 1,000 runs, worst bot", findWorst((result) => result.quiet.alerts), "≤", 1],
    ["False notices in 1,000 runs, worst bot", findWorst((result) => result.quiet.notices), "≤", 5],
    ["Times sooner than CUSUM", computeSpeedup(cells, "cusum"), "≥", 6],
    ["Times sooner than the band", computeSpeedup(cells, "band"), "≥", 14],
    ["Times sooner than CUSUM, worst cell", Math.min(...cells.map((cell) => cell.cusum / cell.mihenk)), "≥", 2],
    ["Extra calls when quiet, worst bot (%)", 100 * findWorst((result) => result.quiet.extra), "≤", 10],
    ["Alerts from one broken case, worst bot (%)", 100 * findWorst((result) => result.singleBreakAlerts), "≤", 5],
    [
      "Slides caught before half done, worst bot (%)",
      100 * Math.min(...results.map((result) => result.trendsDetected)),
      "≥",
      99,
    ],
    ["False alerts in 1,000 runs, worst set-up", Math.max(...setups.map(computeFalseAlertRate)), "≤", 1],
    [
      "Half of the cases broke, no alert in two runs",
      sumValues(setups.flatMap(({ bots }) => bots.map((result) => result.missed.length))),
      "≤",
      0,
    ],
  ];
  return formatTable(
    ["Target", "Measured", "Goal", "Met"],
    targets.map(([name, value, side, goal]) => [
      name,
      `${Number(value.toFixed(2))}`,
      `${side} ${goal}`,
      (side === "≤" ? value <= goal : value >= goal) ? "yes" : "**no**",
    ]),
  );
}
