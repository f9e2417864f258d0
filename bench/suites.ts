// Times loading, rendering and linting suites of growing size. Usage: node bench/suites.ts

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { lintProject } from "../src/cli/lint/lint.ts";
import { loadProject } from "../src/cli/project/load.ts";
import { renderScript } from "../src/core/cases/render.ts";
import { measureCpuMs, printTable } from "./support/measure.ts";

const CONFIG = `targets:
  bot: { url: "http://127.0.0.1:9", body: { message: "{{message}}" }, reply: { text: $.answer } }`;
const ANCHOR = { date: "2027-01-02", locale: "tr-TR", timezone: "Europe/Istanbul" };

const createYamlGenerator = (header: string, dateText: string) => (ids: number[]) =>
  `${header}cases:\n${ids.map((id) => `  - id: c${id}\n    ask: "${dateText} ürün ${id} ne kadar?"\n    expect: { contains: [${id} TL], maxChars: 400 }\n`).join("")}`;

const KINDS: [name: string, file: string, write: (ids: number[]) => string][] = [
  ["YAML", "a.yaml", createYamlGenerator("", "Bu")],
  ["CSV", "a.csv", (ids) => `id;ask;contains\n${ids.map((id) => `c${id};Ürün ${id} ne kadar?;${id} TL\n`).join("")}`],
  ["placeholders", "a.yaml", createYamlGenerator("locale: tr-TR\n", "{{date +3d}}'da")],
  ["literal dates", "a.yaml", createYamlGenerator("locale: tr-TR\nwritten: 2026-11-03\n", "12 Kasım'da")],
];

const rows = [];
for (const [kind, file, generateSuite] of KINDS) {
  for (const cases of [1000, 10_000]) {
    const directory = mkdtempSync(join(tmpdir(), "mihenk-bench-"));
    const config = join(directory, "mihenk.yaml");
    mkdirSync(join(directory, "cases"));
    writeFileSync(config, CONFIG);
    writeFileSync(join(directory, "cases", file), generateSuite(Array.from({ length: cases }, (_, id) => id)));
    const loading = loadProject(config);
    const loadMs = await measureCpuMs(() => loading);
    const scripts = (await loading).suites.flatMap((suite) => suite.cases.map(({ script }) => script));
    const renderMs = await measureCpuMs(() => scripts.map((script) => renderScript(script, ANCHOR)));
    const lintMs = await measureCpuMs(() => lintProject(config, [], Date.now()));
    rows.push([kind, cases, ...[loadMs, renderMs, lintMs].map(Math.round)]);
    rmSync(directory, { recursive: true });
  }
}
printTable(["Kind", "Cases", "Load, ms", "Render, ms", "Lint, ms"], rows);
