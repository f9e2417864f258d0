import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Draft, DraftContext } from "../../authoring/draft/draft-case.ts";
import { type CallModel, expandCases } from "../../authoring/draft/expand.ts";
import { finishSuite } from "../../authoring/draft/finish-suite.ts";
import { draftItemCases } from "../../authoring/draft/item-cases.ts";
import { findCommonKeywords } from "../../authoring/draft/keywords.ts";
import { detectLocale } from "../../authoring/draft/languages.ts";
import { draftLogCases } from "../../authoring/draft/log-cases.ts";
import { findDisagreements, VERIFY_REPEATS } from "../../authoring/draft/verify.ts";
import { createMemoryBudget } from "../../core/budget/memory-ledger.ts";
import { createWait } from "../../core/budget/pause.ts";
import { sumUsage } from "../../core/budget/usage.ts";
import type { Config } from "../../core/config/config.ts";
import type { JudgeConfig } from "../../core/config/judge.ts";
import { type Suite, suiteSchema } from "../../core/config/suite.ts";
import { UsageError } from "../../core/errors.ts";
import { createRetryState } from "../../core/model/retry-policy.ts";
import type { Runtime } from "../../core/runtime.ts";
import { formatUsd } from "../../core/text.ts";
import { EXIT } from "../command.ts";
import { MONITOR_SETTINGS } from "../init/templates.ts";
import { createLocalRuntime, readVariables, requireSecrets } from "../project/env.ts";
import { createInterruptSignal, INTERRUPTED_EXIT_CODE } from "../run/interruption.ts";
import { type Destination, listNextSteps, resolveDestination } from "./destination.ts";
import { type LoadedSource, loadSource } from "./load-source.ts";
import { formatSkipped, formatSummary, formatVerification } from "./text.ts";

export interface DraftOptions {
  config: string;
  out?: string;
  locale?: string;
  target?: string;
  encoding?: string;
  limit: number;
  verify?: boolean;
  expand?: boolean;
}

const mergeDrafts = (...drafts: Draft[]): Draft => ({
  cases: drafts.flatMap(({ cases }) => cases),
  skipped: drafts.flatMap(({ skipped }) => skipped),
});

function validateOptions({ locale, verify, expand, config: configFile }: DraftOptions, { config }: Destination): void {
  const problem = suiteSchema.shape.locale.safeParse(locale).error?.issues[0]?.message;
  if (problem) throw new UsageError(`--locale ${problem}.`);
  if (verify && !existsSync(configFile))
    throw new UsageError(`--verify asks the bot, and there is no ${configFile}. Run "mihenk init" first.`);
  if (expand && !config.judge) throw new UsageError(`--expand needs a model: add "judge" to ${configFile}.`);
}

/** Returns the added cases, and what they cost in USD. */
async function runExpansion(
  runtime: Runtime,
  { judge, budget: caps }: Config & { judge: JudgeConfig },
  expand: (callModel: CallModel) => Promise<Draft>,
): Promise<[Draft, number]> {
  const { callModel } = (await import("../../adapters/models/index.ts")).createConfiguredJudge(runtime, judge);
  const budget = createMemoryBudget(caps);
  const draft = await expand((request) =>
    callModel(request, {
      ledger: budget.ledger(),
      wait: createWait(runtime),
      retryState: createRetryState(),
      log: { usage: sumUsage([]), retries: [] },
    }),
  );
  return [draft, budget.getRunSpentUsd()];
}

async function verifySuite(runtime: Runtime, config: Config, suite: Suite): Promise<number> {
  const interrupted = createInterruptSignal();
  const runSuite = (await import("../run/local.ts")).createLocalRunner(runtime, config, interrupted);
  const { results } = await runSuite(suite, { repeat: VERIFY_REPEATS });
  const disagreements = findDisagreements(results, suite.locale);
  console.log(`\n${formatVerification(disagreements, suite.cases.length)}`);
  if (interrupted.aborted) return INTERRUPTED_EXIT_CODE;
  if (disagreements.some(({ kind }) => kind !== "error")) return EXIT.failed;
  return disagreements.length > 0 ? EXIT.errors : EXIT.passed;
}

export async function executeDraftCommand(sourceNames: string[], options: DraftOptions): Promise<number> {
  const destination = await resolveDestination(options);
  const { file, suiteName, config, target, targetName } = destination;
  validateOptions(options, destination);
  const variables = readVariables(options.config);
  requireSecrets([(options.verify || options.expand) && config.judge, options.verify && target], variables);
  const runtime = createLocalRuntime(config, variables);

  const loaded: LoadedSource[] = [];
  for (const name of new Set(sourceNames)) loaded.push(...(await loadSource(runtime, name, options)));
  // A log may quote a secret, which must reach neither the suite nor a model.
  const sources = loaded.map((source) => runtime.secrets.redact(source));
  const detectedLocale = options.locale ?? detectLocale(sources.map(({ text }) => text.slice(0, 5000)).join("\n"));
  const locale = detectedLocale ?? "en-US";
  const items = sources.flatMap((source) => source.items);
  const answers = items.flatMap(({ kind, text }) => (kind === "question" ? text : []));
  const commonKeywords = findCommonKeywords(answers, locale);
  const context: DraftContext = { locale, hasJudge: config.judge !== undefined, target, commonKeywords };
  const today = Temporal.Now.plainDateISO().toString();
  const itemDraft = draftItemCases(items, context);
  const conversations = sources.flatMap((source) => source.conversations);
  let draft = mergeDrafts(
    { cases: [], skipped: sources.flatMap(({ skipped }) => skipped) },
    itemDraft,
    draftLogCases(conversations, itemDraft.cases, context, { limit: options.limit, today }),
  );
  const notes = detectedLocale ? [] : ["The language of the sources is unclear. If it is not English, pass --locale."];
  const { judge } = config;
  if (options.expand && judge) {
    const [added, costUsd] = await runExpansion(runtime, { ...config, judge }, (callModel) =>
      expandCases(draft.cases, context, callModel, options.limit),
    );
    draft = mergeDrafts(draft, added);
    notes.push(`--expand cost ${formatUsd(costUsd)}.`);
  }

  const timezone = new Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
  const settings = {
    name: suiteName,
    config,
    now: runtime.now(),
    targetName,
    timezone,
    monitorSettings: MONITOR_SETTINGS,
  };
  const { cases, skipped, output } = await finishSuite(draft, context, settings);
  if (!output) throw new UsageError(`Zero cases, so nothing was written.\n${formatSkipped(skipped)}`.trim());
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, output.yaml, { flag: "wx" });
  const summary = formatSummary(file, cases, context.locale, context.hasJudge);
  console.log([summary, ...notes, formatSkipped(skipped)].filter(Boolean).join("\n\n"));

  const status = options.verify ? await verifySuite(runtime, config, output.suite) : EXIT.passed;
  const steps = listNextSteps(file, options.config, options.verify === true);
  console.log(`\nNext:\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}`);
  return status;
}
