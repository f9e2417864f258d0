/** Always light, because the report is a document to print and send. */
export const STYLE = `
:root { --ink: #1f1e1c; --soft: #5f5c55; --line: #dedbd4; --accent: #1f58b8; color-scheme: only light }
* { box-sizing: border-box; margin: 0; padding: 0 }
body {
  background: #f3f2ee; color: var(--ink); overflow-wrap: anywhere; -webkit-text-size-adjust: 100%; print-color-adjust: exact;
  font: 15px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Helvetica Neue", Arial, sans-serif;
}
nav, main { max-width: 860px; margin: 24px auto }
nav { display: flex; flex-wrap: wrap; gap: 8px 20px; padding: 0 16px; margin-block: 16px -8px; font-size: 14px }
nav a { color: var(--accent); text-decoration: none }
nav a:first-child { margin-right: auto }
nav a:hover { text-decoration: underline }
main { background: #fff; padding: 48px; border: 1px solid var(--line); border-radius: 8px }
h1 { font-size: 1.9em; line-height: 1.2; letter-spacing: -.02em; margin-block: 2px 4px }
h2 { font-size: 1.15em; margin-bottom: 8px; color: var(--ink); break-after: avoid }
h3 { font-size: 1em }
h1, h2, h3, b, th { font-weight: 600 }
section, footer { margin-top: 2.1em }
footer { border-top: 1px solid var(--line); padding-top: 1.4em }
footer p + p { margin-top: 4px }
.soft, dt { color: var(--soft) }
.small, table { font-size: .87em }
.intro { margin-block: -4px 8px; break-after: avoid }
.notice { margin-top: 14px; padding: 8px 12px; background: #fcf2d9; border-left: 3px solid #c98a0c }
.tag { margin-left: 4px; padding: 1px 7px; border: 1px solid; border-radius: 9px; color: #b9251c; font-size: .75em; white-space: nowrap }

.figures { display: grid; grid-template-columns: repeat(3, 1fr); gap: 10px; margin-top: 20px }
.figures > div { padding: 10px 14px; border: 1px solid var(--line); border-radius: 8px }
.figures dt { font-size: .87em }
.value { font-size: 1.7em; font-weight: 600; line-height: 1.25; letter-spacing: -.02em }

.definitions { position: absolute; width: 0; height: 0 }
.chart { display: block; width: calc(100% - 40px); margin-left: 40px; overflow: visible }
.chart text { font-size: 11px; fill: var(--soft) }
.grid { stroke: var(--line) }
.rate { stroke: var(--accent); stroke-width: 1.5; fill: var(--accent) }
.interval { fill: #cfdcf3 }
.monitored { fill: #a9d8b8 }
.maintenance { fill: #7d8794 }
.blind { fill: url(#hatch) }
.down { fill: #a51d15 }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin-top: 6px; list-style: none; color: var(--soft) }
.legend li { display: flex; align-items: center; gap: 5px }
.legend b { color: var(--ink); white-space: nowrap }

table { width: 100%; margin-top: 12px; border-collapse: collapse }
th, td { padding: 6px 16px 6px 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--line) }
th { color: var(--soft) }
th:last-child, td:last-child { padding-right: 0; text-align: right; white-space: nowrap }
table + p { margin-top: 6px }
.defects table { margin-top: 0 }
.defects td:first-child { width: 24% }
article { padding-block: 10px; border-top: 1px solid var(--line) }
article header { display: flex; justify-content: space-between; gap: 16px }
article header b { white-space: nowrap }
.details { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; margin-top: 6px }
.whole, .figures, .notice, article, tr { break-inside: avoid }

@media screen and (max-width: 640px) {
  main { margin-bottom: 0; padding: 24px 16px; border: 0; border-radius: 0 }
  main:first-child { margin-top: 0 }
  .figures { grid-template-columns: 1fr 1fr }
  .value { font-size: 1.45em }
  .minor, .defects thead { display: none }
  .defects tr { display: block; padding-block: 8px; border-top: 1px solid var(--line) }
  .defects td:nth-child(n) { display: block; width: auto; padding: 0; border: 0; text-align: left }
  .defects td:last-child p { display: inline; margin-left: 8px }
}
@page { size: A4; margin: 16mm; @bottom-right { content: counter(page) " / " counter(pages); font: 9pt sans-serif; color: #5f5c55 } }
@media print {
  body { background: none; font-size: 9.5pt }
  nav { display: none }
  main { max-width: none; margin: 0; padding: 0; border: 0 }
}
`;
