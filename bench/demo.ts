// Times `mihenk demo` from its start to the first alert and to the recovery: node bench/demo.ts [TIMES]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { computeMedian } from "./support/measure.ts";

const seconds: Record<string, number[]> = { FIRING: [], RESOLVED: [] };
const runCount = Number(process.argv[2] ?? 10);
for (let count = 0; count < runCount; count++) {
  const start = performance.now();
  const demo = spawn(process.execPath, ["dist/cli.js", "demo", "--once"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  demo.stdout.on("data", (text) => {
    for (const [marker, samples] of Object.entries(seconds))
      if (String(text).includes(marker)) samples[count] ??= (performance.now() - start) / 1000;
  });
  const [status] = await once(demo, "close");
  if (status !== 0) throw new Error(`The demo ended with status ${status}.`);
}
for (const [marker, samples] of Object.entries(seconds)) {
  console.log(
    `${marker}: median ${computeMedian(samples).toFixed(1)} s, slowest ${Math.max(...samples).toFixed(1)} s of ${runCount}`,
  );
}
