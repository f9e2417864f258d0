// Decides where a draft goes and for which target, before any source is read or any call is paid for.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import { type Config, configSchema } from "../../core/config/config.ts";
import { findTarget } from "../../core/config/project.ts";
import type { TargetConfig } from "../../core/config/target.ts";
import { UsageError } from "../../core/errors.ts";
import { getCasesDirectory, loadConfig } from "../project/load.ts";
import { listFilesRecursively } from "../project/load-files.ts";

export interface Destination {
  file: string;
  suiteName: string;
  config: Config;
  target: TargetConfig;
  /** Unset if there is no config yet. */
  targetName?: string;
}

/** Like the target that `mihenk init` writes. It is never called. */
const PLACEHOLDER_TARGET = {
  url: "https://bot.example/chat",
  body: { message: "{{message}}", history: "{{history}}" },
  reply: { text: "$.answer" },
};

const listSuiteFileNames = (directory: string): string[] =>
  listFilesRecursively(directory).filter((name) => !name.includes("/"));

function validateOutputFile(file: string, configFile: string): void {
  const { name, ext } = parse(file);
  if (!/^\.ya?ml$/i.test(ext)) throw new UsageError(`--out ${file} must end in .yaml, such as cases/faq.yaml.`);
  const directory = getCasesDirectory(configFile);
  const siblings = resolve(dirname(file)) === resolve(directory) ? listSuiteFileNames(directory) : [];
  const sibling = siblings.find((other) => parse(other).name.toLowerCase() === name.toLowerCase());
  const existing = existsSync(file) ? file : sibling && join(directory, sibling);
  if (existing) throw new UsageError(`${existing} already exists. Choose another --out, or remove it.`);
}

export async function resolveDestination(options: {
  config: string;
  out?: string;
  target?: string;
}): Promise<Destination> {
  const file = options.out ?? join(getCasesDirectory(options.config), "faq.yaml");
  validateOutputFile(file, options.config);
  const hasConfig = existsSync(options.config);
  const config = hasConfig
    ? await loadConfig(options.config)
    : configSchema.parse({ targets: { [options.target ?? "bot"]: PLACEHOLDER_TARGET } });
  const names = Object.keys(config.targets);
  const name = options.target ?? (names.length === 1 ? names[0] : undefined);
  if (!name)
    throw new UsageError(`${options.config} has several targets. Choose one with --target: ${names.join(", ")}.`);
  const targetName = hasConfig ? name : options.target;
  return { file, suiteName: parse(file).name, config, target: findTarget(config, name), targetName };
}

export function listNextSteps(file: string, configFile: string, isVerified: boolean): string[] {
  const directory = getCasesDirectory(configFile);
  const exampleFile = join(directory, "main.yaml");
  const hasExamples = existsSync(exampleFile) && readFileSync(exampleFile, "utf8").includes("# replace these with");
  const configOption = resolve(configFile) === resolve("mihenk.yaml") ? "" : ` --config ${configFile}`;
  return [
    resolve(dirname(file)) !== resolve(directory) && `Move ${file} to ${directory}, where suites are read`,
    !existsSync(configFile) && `Describe your bot:  npx mihenk init${configOption}`,
    hasExamples && `Delete ${exampleFile} if it holds only the examples of init, which your bot may fail`,
    !isVerified && `Ask the cases once:  npx mihenk run${configOption}`,
    `Start the monitor:  npx mihenk dev${configOption}`,
  ].filter((step) => step !== false);
}
