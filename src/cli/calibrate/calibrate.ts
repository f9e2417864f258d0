import { userInfo } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { createConfiguredJudge } from "../../adapters/models/index.ts";
import { createMemoryBudget } from "../../core/budget/memory-ledger.ts";
import { UsageError } from "../../core/errors.ts";
import { computeJudgeFingerprint } from "../../core/judge/fingerprint.ts";
import {
  buildCalibrationReport,
  buildExampleTag,
  type Calibration,
  type CalibrationReport,
} from "../../core/review/calibration.ts";
import type { Example } from "../../core/review/example.ts";
import { createJudgingProgress, judgeNextTurn } from "../../core/review/judging-progress.ts";
import { listTranscriptExchanges } from "../../core/review/transcript.ts";
import { createSortableId } from "../../core/run/plan.ts";
import { EXIT } from "../command.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { getExamplesDirectory, loadExamples } from "../project/examples.ts";
import { loadConfig } from "../project/load.ts";
import { showProgress } from "../run/progress.ts";
import { findPackageRoot } from "../worker/package-root.ts";
import { judgeRemotely } from "./remote.ts";
import { formatCalibrationText } from "./text.ts";

export interface CalibrateOptions {
  config: string;
  minAgreement?: number;
  remote?: string;
  accept?: boolean;
  author?: string;
  format: "text" | "json";
}

export type EndedCalibration = Calibration & { report: CalibrationReport };

const JUDGE_CONCURRENCY = 5;
const MIN_AGREEMENT = 0.9;

/** Falls back to the bundled examples, so that a new project can choose a judge. */
function loadProjectOrBundledExamples(configFile: string): Example[] {
  const projectExamples = loadExamples(configFile);
  if (projectExamples.length > 0) return projectExamples;
  const bundledConfig = join(findPackageRoot(), "mihenk.yaml");
  const bundledExamples = loadExamples(bundledConfig);
  console.error(
    `There are no examples in ${getExamplesDirectory(configFile)}, so these are Mihenk's ${bundledExamples.length} model-labelled ones. ` +
      `For the Worker to calibrate on them too, copy them from ${getExamplesDirectory(bundledConfig)}.`,
  );
  return bundledExamples;
}

async function calibrateLocally(configFile: string): Promise<EndedCalibration> {
  const config = await loadConfig(configFile);
  if (!config.judge) throw new UsageError(`There is no judge to calibrate. Add judge: to ${configFile}.`);
  const variables = readVariables(configFile);
  requireSecrets(config.judge, variables);
  const examples = loadProjectOrBundledExamples(configFile);
  const runtime = createLocalRuntime(config, variables);
  const [judge, budget, startedAt] = [
    createConfiguredJudge(runtime, config.judge),
    createMemoryBudget(config.budget),
    runtime.now(),
  ];
  const progress = showProgress("calibration", examples.length, "example");
  const readings = await pLimit(JUDGE_CONCURRENCY).map(examples, async (example) => {
    // An example from a file has one turn.
    const reading = await judgeNextTurn(
      judge,
      budget.ledger(),
      listTranscriptExchanges(example),
      createJudgingProgress(),
    );
    progress.advance(1, Number(reading.outcome !== example.label));
    return { ...reading, ...(await buildExampleTag(example)) };
  });
  progress.end();
  return {
    id: createSortableId(startedAt, runtime.uuid()),
    status: "done",
    trigger: "request",
    accept: false,
    judge: config.judge.model,
    judgeFingerprint: await computeJudgeFingerprint(config.judge),
    planned: examples.length,
    createdAt: new Date(startedAt).toISOString(),
    finishedAt: new Date(runtime.now()).toISOString(),
    costUsd: budget.getRunSpentUsd(),
    report: buildCalibrationReport(readings, null),
  };
}

function getExitStatus({ report, accept }: EndedCalibration, minAgreement: number): number {
  if ((report.agreement?.rate ?? 1) < minAgreement || (report.drift?.worse && !accept)) return EXIT.failed;
  return report.errors > 0 || !report.conclusive ? EXIT.errors : EXIT.passed;
}

/** `userInfo` throws for a uid with no passwd entry, as in many containers. */
function getUserName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    return process.env.USER;
  }
}

export async function executeCalibrateCommand(options: CalibrateOptions): Promise<number> {
  const { remote, config, accept = false, minAgreement = MIN_AGREEMENT } = options;
  if (accept && !remote) throw new UsageError("--accept needs --remote: only a Worker keeps a reference.");
  if (options.author !== undefined && !accept) throw new UsageError("--author needs --accept.");
  const author = accept ? (options.author ?? getUserName()) : undefined;
  const query = new URLSearchParams({ accept: String(accept), ...(author !== undefined && { author }) });
  const kind = { noun: "example", start: `/api/calibrations?${query}`, list: "/api/calibrations" };
  const calibration = await (remote ? judgeRemotely<Calibration>({ remote, config }, kind) : calibrateLocally(config));
  console.log(
    options.format === "json" ? JSON.stringify(calibration, null, 2) : formatCalibrationText(calibration, minAgreement),
  );
  return getExitStatus(calibration, minAgreement);
}
