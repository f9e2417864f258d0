/** Badges, notices, figures, tables and conversations. */
export const PARTS = `
.icon { width: 1.1em; height: 1.1em; flex: none; fill: none; stroke: var(--tone); stroke-width: 1.7; stroke-linecap: round; stroke-linejoin: round; vertical-align: -.19em }
.badge, .tag { display: inline-flex; align-items: center; gap: 5px; font-size: 12.5px; font-weight: 500; line-height: 22px; white-space: nowrap; letter-spacing: 0 }
td .badge, td .tag { vertical-align: middle; margin-block: 1px }
.badge { padding: 0 9px 0 7px; border-radius: 11px; color: var(--tone); background: var(--tint) }
.tag { padding: 0 7px; line-height: 20px; border: 1px solid var(--line); border-radius: 6px; color: var(--soft) }
.lined { display: flex; gap: 9px }
.lined > .icon { margin-top: .2em }
h1 .lined > .icon, h2.lined > .icon { margin-top: .07em }
.lined > :last-child { min-width: 0; flex: 1 }
.notice { padding: 11px 14px; border-radius: 10px; background: var(--tint); font-size: 14px }
.notice button { min-height: 30px; padding-block: 2px; margin-block: -4px }
.notice.quiet { border: 1px solid var(--line) }
.empty { padding: 32px 20px; text-align: center; justify-items: center; border: 1px dashed var(--edge); border-radius: 12px }
.empty p { max-width: 56ch }
.crumbs { font-size: 13px; color: var(--soft) }
.crumbs a { color: inherit }
.crumbs a + a::before { content: "/"; display: inline-block; margin: 0 8px; color: var(--edge) }

.conclusion { padding: 0; overflow: hidden }
.conclusion > * { padding: 14px 20px }
.conclusion > header { background: var(--tint) }
.conclusion h2 { color: var(--tone); font-size: 19px }
.answers { display: grid; grid-template-columns: minmax(0, 2.2fr) minmax(0, 1fr) minmax(0, 1.3fr); gap: 12px 32px }
blockquote.words { margin-top: 6px; padding-left: 12px; border-left: 2px solid var(--edge); white-space: normal }
dt { font-size: 12.5px; font-weight: 500; color: var(--soft) }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(125px, 1fr)); gap: 16px 24px }
.figures .value { font-size: 22px; font-weight: 600; letter-spacing: -.02em; line-height: 1.35 }
.figures.two { grid-template-columns: 1fr 1fr; align-content: space-around }
.pairs { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr); gap: 4px 12px; align-items: baseline; font-size: 14px }
.pairs dd { white-space: pre-wrap }

.scroll { overflow-x: auto; position: relative }
table { width: 100%; border-collapse: collapse; font-size: 14px }
th, td { padding: 10px 12px; text-align: left; font-weight: 400 }
th:first-child, td:first-child { padding-left: 20px }
th:last-child, td:last-child { padding-right: 20px }
thead th { font-size: 12.5px; font-weight: 500; color: var(--soft); white-space: nowrap }
tbody tr { border-top: 1px solid var(--line) }
td.long { overflow-wrap: anywhere }
.number { text-align: right; font-variant-numeric: tabular-nums }
.number, time { white-space: nowrap }
.list > * { padding: 14px 20px }
.list > * + * { border-top: 1px solid var(--line) }
.suite { display: grid; grid-template-columns: minmax(0, 1fr) 200px 400px; gap: 12px 32px; align-items: center; padding-block: 18px }
.suite .figures { grid-template-columns: 1fr 1fr 1.2fr; gap: 12px }
.suite .value a { color: inherit; text-decoration: none }
.suite .value a:hover { text-decoration: underline }
.suite .value { font-size: 16px; letter-spacing: -.01em }
.tabs { position: relative; display: flex; overflow-x: auto; padding: 3px; background: var(--well); border: 1px solid var(--line); border-radius: 10px }
.tabs a { padding: 4px 11px; border-radius: 7px; color: var(--soft); font-size: 14px; font-weight: 500; white-space: nowrap; text-decoration: none }
.tabs a[aria-current] { background: var(--card); color: var(--ink); box-shadow: 0 0 0 1px var(--line) }

.said { display: grid; grid-template-columns: 40px minmax(0, 1fr); gap: 8px; align-items: baseline }
.said > :first-child { font-size: 12.5px; font-weight: 500; color: var(--soft) }
.words { white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: plaintext; overflow: hidden }
.said.bot .words { padding: 9px 12px; background: var(--well); border-radius: 4px 12px 12px; justify-self: start; max-width: 100% }
.said.user .words { font-weight: 500 }
mark { background: var(--bad-tint); color: var(--bad); font-weight: 600; border-radius: 3px; padding: 1px 2px; text-decoration: underline wavy 1px; text-underline-offset: 4px }
.checks { list-style: none; padding: 0; display: grid; grid-template-columns: minmax(0, 1fr); gap: 7px; font-size: 14px }
.fact { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 2px 12px }
.turn { gap: 8px }
.turn > details[open] ~ * { display: none }
.turn .card { padding: 0; border: 0; border-radius: 0 }
.turn .columns { column-gap: 32px }
.passage { padding-left: 12px; border-left: 2px solid var(--line); font-size: 14px }
.changes { border-bottom: 1px solid var(--line); padding-bottom: 12px }
del, ins { border-radius: 3px; padding: 1px 2px }
del { background: var(--bad-tint); color: var(--bad) }
ins { background: var(--good-tint); color: var(--good) }
.ruled { border-top: 1px solid var(--line); padding-top: 12px }
.labelling { position: sticky; bottom: 12px; border-color: var(--edge); box-shadow: 0 4px 20px #0002; padding-block: 12px }
.labelling input { flex: 1 1 120px; width: 120px }
.labelling label { display: flex; flex: 2 1 140px; align-items: center; gap: 8px }
.labelling label input { width: 0; flex: 1 }
.matrix td { font-size: 20px; font-weight: 600; text-align: center; color: var(--tone); background: var(--tint); border: 3px solid var(--card); border-radius: 10px }
.matrix td span { display: block; font-size: 12.5px; font-weight: 400 }
.matrix thead th { text-align: center }
.matrix tr { border: 0 }
.matrix th:first-child { padding-left: 0 }
.prose { max-width: 760px }
.prose ol { padding-left: 20px; display: grid; gap: 6px }
.card:target { outline: 2px solid var(--link); scroll-margin-top: 16px }

@media (max-width: 960px) { .suite, .answers { grid-template-columns: minmax(0, 1fr) } }
@media (max-width: 640px) {
  .conclusion > *, .list > * { padding: 12px 14px }
  .figures { grid-template-columns: 1fr 1fr; gap: 12px }
  .figures .value { font-size: 18px }
  .suite .value { font-size: 15px }
  th, td { padding-inline: 7px }
  th:first-child, td:first-child { padding-left: 14px }
  th:last-child, td:last-child, .scroll .number { padding-right: 14px }
  .tabs, .search, .search input { width: 100% }
  .labelling { position: static; box-shadow: none }
  .labelling > *, .labelling label, .labelling > input { flex: 1 1 45% }
  .tabs a { flex: 1; text-align: center; padding: 7px 9px; font-size: 13.5px }
  .said { grid-template-columns: 32px minmax(0, 1fr) }
}
`;
