/** Charts, meters and the case-by-run grid. A cell differs by shape as well as by colour. */
export const CHARTS = `
.chart { display: block; width: 100%; overflow: visible }
.chart svg { overflow: visible }
.plot { padding: 22px 6px 22px 44px }
.chart text { font-size: 11.5px; fill: var(--soft) }
.chart path, .chart line { vector-effect: non-scaling-stroke }
.chart .rule { stroke: var(--line) }
.chart .band { fill: var(--band) }
.chart .line { fill: none; stroke: var(--ink); stroke-width: 1.5; stroke-linejoin: round }
.chart .second { stroke: var(--soft); stroke-dasharray: 3 3; stroke-width: 1.2 }
.chart .dot { fill: var(--tone, var(--ink)) }
.chart .hollow { fill: var(--card); stroke: var(--tone); stroke-width: 1.5 }
.chart .hit { fill: transparent }
.chart a:hover .hit { fill: #8882 }
.chart .event line { stroke: var(--tone); stroke-dasharray: 2 3 }
.chart .event tspan { fill: var(--tone); font-weight: 600 }
.legend { font-size: 12.5px; color: var(--soft); gap: 4px 16px }
.legend > span { display: inline-flex; align-items: center; gap: 6px }
.swatch { width: 16px; height: 10px; background: var(--band); border-radius: 2px }
.meter { display: block; width: 100%; height: 6px; border-radius: 3px; background: var(--line); margin-block: 4px }
.meter rect { fill: var(--tone); height: 6px }

.bars { display: grid; grid-template-columns: auto 1fr auto; gap: 5px 12px; align-items: center }

.cells { display: flex; gap: 2px }
.roomy .cells { flex-wrap: wrap }
.cell { display: grid; place-items: center; flex: none; width: 14px; height: 16px; border-radius: 3px; font: 700 12px/1 Arial, sans-serif; color: var(--card) }
.cell:hover { text-decoration: none }
a.cell:hover { outline: 2px solid var(--ink) }
.cell.pass { background: var(--good-cell) }
.cell.fail { background: var(--bad) }
.cell.fail::before { content: "×" }
.cell.mixed { background: linear-gradient(to top left, var(--warn-cell) 50%, var(--warn-tint) 50%) }
.cell.error { background: var(--soft) }
.cell.error::before { content: "!"; font-size: 11px }
.cell.open { border: 1px dashed var(--soft) }
.cell.none::before { content: ""; width: 3px; height: 3px; border-radius: 2px; background: var(--edge) }
.strip { display: flex; gap: 1px; height: 28px; align-items: end }
.strip .slot { flex: 1 1 0; min-width: 0; width: auto }
.strip-axis { justify-content: space-between }
.slot { width: 8px; height: 16px; border-radius: 2px; background: var(--good-cell) }
.slot.started { background: var(--bad); height: 28px }
.slot.error { background: var(--soft); height: 22px }
.slot.failed { background: var(--warn-cell); height: 22px }
.slot.paused { background: var(--edge); height: 8px }
.slot.empty { background: var(--line); height: 3px }
.legend .slot { max-height: 16px }
a.slot:hover { outline: 2px solid var(--ink) }
.grid { table-layout: fixed }
.grid th, .grid td { padding-block: 2px }
.grid tr { border: 0 }
.grid tbody tr:hover { background: var(--well) }
.grid tr > :first-child { width: 25%; padding-left: 0; font-size: 13px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
.grid th a { display: block; line-height: 24px; overflow: hidden; text-overflow: ellipsis }
.grid tr > :nth-child(2) { width: 150px; font-size: 12.5px; white-space: nowrap }
.grid tr > :last-child { padding-inline: 0 }
.grid .cells { justify-content: end; gap: 3px }
.grid .cell { flex: 1 1 0; max-width: 72px; height: 20px; min-width: 0 }
@media (max-width: 640px) {
  .grid tr > :first-child { width: 48% }
  .grid .cells { gap: 2px }
  .grid .cell:nth-last-child(n + 11), .cells .cell:nth-last-child(n + 19) { display: none }
}
`;
