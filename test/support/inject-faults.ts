import { readFileSync, writeFileSync } from "node:fs";

/** Rewrites a Worker's entry file so that it runs inside `withFaults`, which also answers GET /counts. */
export function injectFaults(main: string, faults: object): void {
  const entry = readFileSync(main, "utf8").replace("export default ", "const worker = ");
  const wrapper = readFileSync(new URL("faulty-worker.js", import.meta.url), "utf8").replace("export const", "const");
  writeFileSync(main, `${entry}\n${wrapper}\nexport default withFaults(worker, ${JSON.stringify(faults)});\n`);
}
