// Times `mihenk draft` on sources of growing size, start-up included. Usage: npm run build && node bench/draft.ts

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { printTable } from "./support/measure.ts";

/** Makes the command print its own CPU time, which other load on the machine affects less than wall time. */
const CPU_REPORTER = `data:text/javascript,process.on("exit", () => console.log("\\n" + (process.cpuUsage().user + process.cpuUsage().system)))`;

const toWord = (index: number): string =>
  `lamp${String(index).replace(/\d/g, (digit) => "bcdfghjklm"[Number(digit)] ?? "")}`;

const toConversation = (index: number): string =>
  JSON.stringify({
    messages: [
      { role: "user", content: `Do you sell ${toWord(index % 700)}? My number is 0532 417 ${1000 + (index % 9000)}` },
      { role: "assistant", content: "Yes." },
      { role: "user", content: "And how much is it?" },
    ],
  });

const KINDS: [name: string, file: string, header: string, formatRow: (index: number) => string][] = [
  ["Price list, CSV", "a.csv", "Name;Price (USD)\n", (index) => `${toWord(index)};${100 + index}`],
  [
    "FAQ, Markdown",
    "a.md",
    "",
    (index) => `## How much is ${toWord(index)}?\nIt costs $${100 + index} and ships in 3 days.`,
  ],
  [
    "FAQ with no values, HTML",
    "a.html",
    "",
    (index) =>
      `<details><summary>Where is ${toWord(index)} made?</summary>Our workshop assembles every shade by hand.</details>`,
  ],
  ["Log, JSON Lines", "a.jsonl", "", toConversation],
];

const directory = mkdtempSync(join(tmpdir(), "mihenk-bench-"));
const rows = KINDS.map(([kind, file, header, formatRow]) => {
  const [smallMs = 0, largeMs = 0] = [1000, 10_000].map((rowCount) => {
    writeFileSync(
      join(directory, file),
      header + Array.from({ length: rowCount }, (_, index) => formatRow(index)).join("\n"),
    );
    const args = ["--import", CPU_REPORTER, resolve("dist/cli.js"), "draft", file, "--out", `${file}-${rowCount}.yaml`];
    return (
      Number(execFileSync(process.execPath, args, { cwd: directory, encoding: "utf8" }).trim().split("\n").at(-1)) /
      1000
    );
  });
  return [kind, Math.round(smallMs), Math.round(largeMs), (largeMs / smallMs).toFixed(1)];
});
rmSync(directory, { recursive: true });
printTable(["Source", "1,000 rows, CPU ms", "10,000 rows, CPU ms", "Ratio"], rows);
