import { MAX_DELAY } from "./measure.ts";
import { type Cell, computeSpeedup } from "./report.ts";

const [WIDTH, LEFT, RIGHT, TOP, ROW, GAP] = [760, 230, 730, 104, 21, 12];
const TICKS = [1, 2, 5, 10, 20, 40];
/** Each series has its own shape too, so that the chart does not rest on colour. */
const SERIES = [
  { key: "mihenk", name: "Mihenk", colour: "#0969da", shape: "m-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0" },
  { key: "cusum", name: "CUSUM", colour: "#bc4c00", shape: "m0-6l6 6l-6 6l-6-6z" },
  { key: "band", name: "Band", colour: "#6e7781", shape: "m-4.5-4.5h9v9h-9z" },
] as const;

const scaleRuns = (runs: number): number => Math.round(LEFT + ((RIGHT - LEFT) * Math.log(runs)) / Math.log(MAX_DELAY));
const renderText = (x: number, y: number, words: string, more = ""): string =>
  `<text x="${x}" y="${y}" ${more}>${words}</text>`;
const renderMarker = ({ colour, shape }: (typeof SERIES)[number], x: number, y: number): string =>
  `<path d="M${x} ${y}${shape}" fill="${colour}"/>`;

/** A dot plot on its own white card, which reads the same on a light and a dark page. */
export function renderChart(cells: Cell[]): string {
  const bots = [...new Set(cells.map(({ bot }) => bot))];
  const bottom = TOP + cells.length * ROW + (bots.length - 1) * GAP;
  const [cusum, band] = [computeSpeedup(cells, "cusum"), computeSpeedup(cells, "band")].map((times) =>
    times.toFixed(1),
  );
  const title = `Mihenk alerts ${cusum}× sooner than CUSUM and ${band}× sooner than a band`;
  const rows = cells.flatMap((cell, index) => {
    const y = TOP + index * ROW + bots.indexOf(cell.bot) * GAP;
    return [
      ...(cells[index - 1]?.bot === cell.bot ? [] : [renderText(20, y + 4, cell.bot, 'font-weight="600"')]),
      renderText(125, y + 4, cell.fault),
      `<path d="M${scaleRuns(cell.mihenk)} ${y}H${scaleRuns(cell.band)}" stroke="#afb8c1"/>`,
      ...SERIES.map((series) => renderMarker(series, scaleRuns(cell[series.key]), y)),
      renderText(scaleRuns(cell.mihenk) - 10, y + 4, cell.mihenk.toFixed(1), 'text-anchor="end" fill="#0969da"'),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 50}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">`,
    `<title>${title}</title>`,
    '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
    renderText(20, 30, title, 'font-size="16" font-weight="600"'),
    renderText(
      20,
      50,
      "Five simulated bots, 30 of 97 cases a run. Both rules are tuned for each bot to 1 false alarm in 1,000 runs.",
    ),
    ...SERIES.flatMap((series, index) => [
      renderMarker(series, LEFT + index * 100, 74),
      renderText(LEFT + index * 100 + 12, 78, series.name),
    ]),
    ...TICKS.flatMap((runs) => [
      `<path d="M${scaleRuns(runs)} ${TOP - 12}V${bottom - 6}" stroke="#e4e8ec"/>`,
      renderText(scaleRuns(runs), bottom + 12, `${runs}`, 'text-anchor="middle"'),
    ]),
    renderText(
      (LEFT + RIGHT) / 2,
      bottom + 34,
      "Mean runs until the alert (log scale; fewer is better)",
      'text-anchor="middle"',
    ),
    ...rows,
    "</svg>\n",
  ].join("\n");
}
