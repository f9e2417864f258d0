import type { CalibrateOptions } from "../calibrate/calibrate.ts";
import type { RejudgeOptions } from "../calibrate/rejudge.ts";
import {
  type CommandRegistrar,
  collectListOption,
  createFormatOption,
  createIntegerParser,
  parseFraction,
} from "../command.ts";
import type { CompareOptions } from "../compare/compare.ts";

export const registerReviewCommands: CommandRegistrar = (command) => {
  command("calibrate", "Measure the judge against labelled examples")
    .option("--min-agreement <fraction>", "succeed at this agreement (default: 90%)", parseFraction)
    .option("--remote <url>", "calibrate on a deployed Worker, which also has the labels from review")
    .option("--accept", "with --remote: make this result the reference, which resolves judge-drift")
    .option("--author <name>", "with --accept: who accepts it (default: the OS user)")
    .addOption(createFormatOption())
    .action(async (options: CalibrateOptions) => {
      process.exitCode = await (await import("../calibrate/calibrate.ts")).executeCalibrateCommand(options);
    });

  command("rejudge <run>", "Judge a stored run's replies again, without asking the bot")
    .requiredOption("--remote <url>", "the Worker that has the run")
    .addOption(createFormatOption())
    .action(async (run: string, options: RejudgeOptions) => {
      process.exitCode = await (await import("../calibrate/rejudge.ts")).executeRejudgeCommand(run, options);
    });

  command("compare <a> <b>", "Show what B changes against A: two targets, two JSON results, or two runs of a Worker")
    .option("--suite <name>", "only this suite; may be repeated", collectListOption)
    .option("--case <id>", "only this case; may be repeated", collectListOption)
    .option("--tag <tag>", "only cases with this tag; may be repeated", collectListOption)
    .option(
      "--repeat <count>",
      "ask each case this many times on each target (default: 3)",
      createIntegerParser(1, 100),
    )
    .option("--remote <url>", "the Worker that has the runs, with MIHENK_TOKEN")
    .addOption(createFormatOption())
    .action(async (a: string, b: string, options: CompareOptions) => {
      process.exitCode = await (await import("../compare/compare.ts")).executeCompareCommand(a, b, options);
    });
};
