import { InvalidArgumentError } from "commander";
import {
  type CommandRegistrar,
  collectListOption,
  createFormatOption,
  createIntegerParser,
  parseFraction,
} from "../command.ts";
import type { RunOptions } from "../run/run.ts";

function parseTimeOption(input: string): string {
  const text = input.replace(" ", "T");
  const [, day] = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d\S*)?$/.exec(text) ?? [];
  // `Date` rolls 30 February over to 2 March.
  if (day && !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day)) return text;
  throw new InvalidArgumentError("It must be an ISO date or time, such as 2027-03-01T22:30:00Z.");
}

const FORMATS = ["text", "json", "junit", "markdown"] as const;

function parseSaveOption(text: string, previous: RunOptions["save"] = []): RunOptions["save"] {
  const format = FORMATS.find((name) => text.startsWith(`${name}=`));
  const file = text.slice(`${format}=`.length);
  if (format && file) return [...previous, { format, file }];
  throw new InvalidArgumentError(
    `It must be one of ${FORMATS.join(", ")}, then "=" and a file, such as junit=report.xml.`,
  );
}

export const registerRunCommand: CommandRegistrar = (command) => {
  command("run [suites...]", "Run all cases once, here, with no database")
    .option("--case <id>", "only this case; may be repeated", collectListOption)
    .option("--tag <tag>", "only cases with this tag; may be repeated", collectListOption)
    .option("--sample <count>", "this many random cases, on top of the critical ones", createIntegerParser(0, 10_000))
    .option("--repeat <count>", "ask each case this many times", createIntegerParser(1, 100))
    .option("--target <name>", "ask this target instead of each suite's own")
    .option("--now <time>", "the ISO time that relative dates count from", parseTimeOption)
    .option("--min-pass-rate <fraction>", "succeed at this pass rate, if every critical case passes", parseFraction)
    .addOption(createFormatOption(FORMATS))
    .option("--save <format=file>", "also write the results to a file; may be repeated", parseSaveOption)
    .option("--remote <url>", "run on a deployed Worker, with MIHENK_TOKEN")
    .action(async (suites: string[], options: RunOptions) => {
      process.exitCode = await (await import("../run/run.ts")).executeRunCommand(suites, options);
    });
};
