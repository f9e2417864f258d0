/** Colours, type, the frame of a page, and form controls. A tone class sets --tone for text and --tint behind it. */
export const BASE = `
:root {
  color-scheme: light dark;
  --page: #f7f6f3; --card: #fff; --well: #f3f2ee; --line: #e5e3dd; --edge: #c9c6be;
  --ink: #1f1e1c; --soft: #64615a; --link: #1f58b8; --band: #e3eaf6;
  --good: #17703f; --good-tint: #e6f4ea; --good-cell: #a9d8b8;
  --bad: #b9251c; --bad-tint: #fdedea; --warn: #855400; --warn-tint: #fcf2d9; --warn-cell: #e5a51f;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #131312; --card: #1c1c1a; --well: #262523; --line: #302f2c; --edge: #504e49;
    --ink: #edebe6; --soft: #a8a59d; --link: #8fb6f9; --band: #242f42;
    --good: #72d097; --good-tint: #172a1e; --good-cell: #2b6140;
    --bad: #ff8f85; --bad-tint: #361d1a; --warn: #ecbf5e; --warn-tint: #312712; --warn-cell: #d9a02b;
  }
}
.good { --tone: var(--good); --tint: var(--good-tint) }
.bad { --tone: var(--bad); --tint: var(--bad-tint) }
.warn { --tone: var(--warn); --tint: var(--warn-tint) }
.quiet { --tone: var(--soft); --tint: var(--well) }

* { box-sizing: border-box; margin: 0 }
[hidden] { display: none !important }
body {
  background: var(--page); color: var(--ink); overflow-wrap: break-word; -webkit-text-size-adjust: 100%;
  font: 15px/1.5 -apple-system, BlinkMacSystemFont, "Segoe UI", Inter, Roboto, "Helvetica Neue", Arial, sans-serif;
}
h1, h2, h3 { font-weight: 600; line-height: 1.25; overflow-wrap: anywhere }
h1 { font-size: 26px; letter-spacing: -.02em }
h2 { font-size: 17px; letter-spacing: -.01em }
h3 { font-size: 15px }
b { font-weight: 600 }
a { color: var(--link); text-decoration: none }
a:hover, p a, dd a, li a { text-decoration: underline; text-underline-offset: 2px; text-decoration-thickness: 1px }
h2 a, h3 a, th a { color: inherit }
code, pre, kbd { font: .88em/1.5 var(--mono) }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: var(--well); padding: 12px; border-radius: 8px }
kbd { border: 1px solid; border-radius: 4px; padding: 0 5px; font-size: 11px }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px }
h3 .aside { color: var(--link); font-weight: 400; margin-left: 6px }
.soft { color: var(--soft) }
.small { font-size: 13px }
h3 .small { font-weight: 400 }
.toned { color: var(--tone) }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }

.top, main, footer { padding-inline: max(16px, 50% - 560px) }
.top { display: flex; align-items: center; gap: 24px; background: var(--card); border-bottom: 1px solid var(--line) }
.brand { display: flex; align-items: center; gap: 9px; color: inherit; font-weight: 600; font-size: 16px }
.logo { width: 24px; height: 24px; flex: none }
.top nav { display: flex; overflow-x: auto }
.top nav a { padding: 15px 12px 13px; color: var(--soft); font-size: 14px; font-weight: 500; border-bottom: 2px solid transparent; outline-offset: -4px }
.top a:hover { text-decoration: none; color: var(--ink) }
.top nav a[aria-current] { color: var(--ink); border-color: var(--ink) }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 24px; padding-block: 28px }
footer { display: flex; gap: 20px; justify-content: end; align-items: center; padding-bottom: 28px; font-size: 13px }
footer, footer a { color: var(--soft) }
#outdated { position: sticky; top: 0; z-index: 3; padding: 10px; text-align: center; font-weight: 600; background: var(--warn-tint); color: var(--warn) }
#outdated:not([hidden]) ~ main { filter: grayscale(1) }

.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; align-content: start }
.stack.roomy { gap: 16px }
.stack.tight { gap: 4px }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px }
.row > * { min-width: 0; max-width: 100% }
.grow { flex: 1 1 300px }
.links { gap: 6px 16px }
.spread { justify-content: space-between; gap: 10px 16px }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 16px }
.columns.apart { column-gap: 32px }
.columns.top-aligned { align-items: start }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; padding: 18px 20px }
.card.flush { padding: 0 }

button, .button, input, select { font: inherit; font-size: 14px; color: inherit; min-height: 36px; padding: 6px 12px; background: var(--card); border: 1px solid var(--edge); border-radius: 8px; max-width: 100% }
button, .button { display: inline-flex; gap: 8px; align-items: center; justify-content: center; font-weight: 500; cursor: pointer; white-space: nowrap }
button:hover, .button:hover { background: var(--well); text-decoration: none }
button.primary, .button.primary { background: var(--ink); border-color: var(--ink); color: var(--card) }
button.plain { border: 0; padding: 0; background: none; font: inherit }
label { display: grid; gap: 4px; font-size: 13px; font-weight: 500 }
label > * { font-weight: 400; min-width: 0 }
textarea.code { width: 100%; font: 16px/1.5 var(--mono); color: inherit; background: var(--card); border: 1px solid var(--edge); border-radius: 8px; padding: 12px; resize: vertical }
summary { cursor: pointer }
details[open] > summary { margin-bottom: 10px }
@media (min-width: 641px) { .actions { margin-left: auto } }
.menu { position: relative }
.menu[open] > summary { margin: 0; background: var(--well) }
.menu > .card { position: absolute; right: 0; top: 42px; z-index: 2; width: 310px; border-color: var(--edge); box-shadow: 0 10px 30px #0003 }
.row.picker { align-items: end; gap: 12px }
.picker label { flex: 1 1 240px }
.login { width: min(380px, 100%); margin: 12vh auto 0; padding: 28px; gap: 16px }
.login .logo { width: 36px; height: 36px }

@media (max-width: 640px) {
  h1 { font-size: 22px }
  main { gap: 18px; padding-block: 16px }
  .top { gap: 6px; padding-right: 4px }
  .top nav a { padding-inline: 6px; font-size: 13.5px }
  .brand span, kbd, .wide { display: none }
  .card { padding: 14px }
  button, .button, input, select { min-height: 42px }
  input, select { font-size: 16px }
  .actions { position: relative; width: 100% }
  .menu { position: static }
  .menu > .card { left: 0; top: 48px; width: auto }
}
`;
