import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { formatJunitReport } from "../../core/report/junit.ts";
import { formatMarkdownReport } from "../../core/report/markdown.ts";
import type { RunReport } from "../../core/report/report.ts";
import { EXIT } from "../command.ts";
import { normalizeSuiteNames } from "./choose.ts";
import { createInterruptSignal, INTERRUPTED_EXIT_CODE } from "./interruption.ts";
import { runLocally } from "./local.ts";
import { formatTextReport } from "./text.ts";

export interface RunOptions {
  config: string;
  case?: string[];
  tag?: string[];
  sample?: number;
  repeat?: number;
  target?: string;
  now?: string;
  minPassRate?: number;
  format: keyof typeof FORMATS;
  save?: { format: keyof typeof FORMATS; file: string }[];
  remote?: string;
}

const FORMATS = {
  text: formatTextReport,
  json: (runs: RunReport[]): string => JSON.stringify({ runs }, null, 2),
  junit: formatJunitReport,
  markdown: formatMarkdownReport,
};

/** `minPassRate` tolerates failures of non-critical cases only. */
function isPassRateMet({ passRate, critical }: RunReport, minPassRate = 1): boolean {
  return passRate >= minPassRate && passRate > 0 && critical.pass === critical.planned;
}

function getExitStatus(runs: RunReport[], minPassRate: number | undefined): number {
  const belowThreshold = runs.filter((report) => !isPassRateMet(report, minPassRate));
  if (belowThreshold.some((report) => report.counts.fail > 0)) return EXIT.failed;
  return belowThreshold.length > 0 || runs.some((report) => report.counts.error > 0) ? EXIT.errors : EXIT.passed;
}

export async function executeRunCommand(suiteArguments: string[], options: RunOptions): Promise<number> {
  const suites = normalizeSuiteNames(suiteArguments);
  const interrupted = createInterruptSignal();
  const request = { cases: options.case, tags: options.tag, sample: options.sample, repeat: options.repeat };
  const runs = options.remote
    ? await (await import("./remote.ts")).runRemotely(
        suites,
        request,
        { ...options, remote: options.remote },
        interrupted,
      )
    : await runLocally(suites, request, options, interrupted);
  console.log(FORMATS[options.format](runs));
  for (const { format, file } of options.save ?? []) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${stripVTControlCharacters(FORMATS[format](runs))}\n`);
  }
  return interrupted.aborted ? INTERRUPTED_EXIT_CODE : getExitStatus(runs, options.minPassRate);
}
