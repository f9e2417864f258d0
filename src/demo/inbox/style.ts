export const STYLE = `
:root { color-scheme: light dark; --ink: light-dark(#1d1c1d, #e3e4e6); --soft: light-dark(#5c5b5d, #a9abaf);
  --line: light-dark(#dcdcdd, #3a3d42); --paper: light-dark(#fff, #1a1d21); --tint: light-dark(#f6f6f7, #23262b); }
* { box-sizing: border-box; }
body { margin: 0; display: grid; grid-template-columns: 19rem minmax(0, 1fr); min-height: 100vh;
  font: 15px/1.47 system-ui, sans-serif; color: var(--ink); background: var(--paper); }
h1, h2 { margin: 0; font-size: 1.1rem; }
a { color: light-dark(#1264a3, #6cb6ea); }
aside { padding: 1.1rem 1.25rem; color: #fff; background: #27313f; }
aside form { position: sticky; top: 1.1rem; display: grid; gap: 0.9rem; }
aside p { margin: 0; }
aside p, aside small { color: #c5ccd6; }
aside a { color: #fff; }
label { display: grid; grid-template-columns: auto 1fr; gap: 0 0.6rem; cursor: pointer; }
label small { grid-column: 2; }
button { padding: 0.55rem; font: inherit; font-weight: 600; color: #1d1c1d; background: #f2c14e; border: 0;
  border-radius: 6px; cursor: pointer; }
main > header { padding: 1.1rem 1.5rem; border-bottom: 1px solid var(--line); }
main > header p, .empty, time, .context { margin: 0; font-size: 0.85rem; color: var(--soft); }
article, .empty { padding: 1rem 1.5rem; }
article { display: grid; grid-template-columns: 2.25rem minmax(0, 46rem); gap: 0.7rem; border-bottom: 1px solid var(--line); }
.avatar { display: grid; place-items: center; height: 2.25rem; font-weight: 700; color: #f2c14e; background: #27313f;
  border-radius: 6px; }
.block { margin-top: 0.45rem; white-space: pre-wrap; overflow-wrap: anywhere; }
.block.header { font-size: 1.15rem; font-weight: 700; }
.context, .actions { display: flex; flex-wrap: wrap; gap: 0.2rem 0.6rem; }
.fields { display: grid; grid-template-columns: 1fr 1fr; gap: 0.45rem; }
.button { padding: 0.2rem 0.7rem; font-size: 0.85rem; font-weight: 600; color: var(--soft); text-decoration: none;
  border: 1px solid var(--line); border-radius: 5px; }
a.button { color: inherit; border-color: var(--soft); }
blockquote { margin: 0.2rem 0; padding-left: 0.75rem; border-left: 4px solid var(--line); }
code, pre { font-size: 0.82rem; background: var(--tint); border: 1px solid var(--line); border-radius: 4px; }
code { padding: 0 0.2rem; }
pre { margin: 0.3rem 0; padding: 0.5rem; white-space: pre-wrap; }
mark { padding: 0 0.15rem; color: #1d1c1d; background: #fbe9b0; border-radius: 3px; }
hr { border: 0; border-top: 1px solid var(--line); }
@media (max-width: 44rem) { body { display: block; } }
`;
