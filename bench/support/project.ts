import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dump } from "js-yaml";

export const SECRETS = { MIHENK_TOKEN: "bench-token-5f1c9a7e3b2d4c68", JUDGE_KEY: "bench-judge-key" };

export interface Shape {
  suites?: number;
  cases: number;
  critical?: number;
  sample?: number;
  schedule?: string;
  probe?: string;
  judged?: boolean;
  concurrency?: number;
}

/** Writes a project with one target for each suite, named s0, s1…, and returns its directory, which is deleted at exit. */
export function writeProject(url: string, shape: Shape): string {
  const { suites = 1, critical = 0, sample, schedule, probe, judged, concurrency } = shape;
  const directory = mkdtempSync(join(tmpdir(), "mihenk-bench-"));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  const writeYaml = (file: string, value: unknown): void =>
    writeFileSync(join(directory, file), dump(value, { noRefs: true, skipInvalid: true }));
  const names = Array.from({ length: suites }, (_, index) => `s${index}`);
  const target = {
    url: `${url}/chat`,
    body: { message: "{{message}}" },
    reply: { text: "$.answer", evidence: "$.sources[*]" },
    concurrency,
  };
  const judge = {
    type: "openai",
    model: "scripted",
    apiKey: "${JUDGE_KEY}",
    baseUrl: `${url}/v1`,
    price: { input: 0.1, output: 0.5 },
  };
  writeYaml("mihenk.yaml", {
    targets: Object.fromEntries(names.map((name) => [name, target])),
    judge: judged ? judge : undefined,
    budget: { run: 1000, month: 100_000 },
  });
  mkdirSync(join(directory, "cases"));
  const cases = Array.from({ length: shape.cases }, (_, index) => ({
    id: `case-${index}`,
    critical: index < critical,
    ask: `What happens in treatment ${index}?`,
    expect: { contains: "beforehand", notContains: "sorry", maxChars: 400 },
  }));
  for (const name of names) writeYaml(`cases/${name}.yaml`, { target: name, sample, schedule, probe, cases });
  return directory;
}
