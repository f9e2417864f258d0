import { existsSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { findModelPrice, formatUnknownPriceMessage } from "../../adapters/models/price.ts";
import {
  type LocatedSuite,
  parseConfig,
  parseSuite,
  type SharedFileOpener,
} from "../../authoring/load/parse-project.ts";
import type { Config } from "../../core/config/config.ts";
import { validateSuiteNames } from "../../core/config/notify.ts";
import type { Project } from "../../core/config/project.ts";
import { type Source, throwIfErrors, throwValidationErrors } from "../../core/config/source.ts";
import { readYaml } from "../../core/config/yaml.ts";
import { listNumberTruncationErrors } from "../../core/config/yaml-truncation.ts";
import { UsageError } from "../../core/errors.ts";
import { suggestName } from "../../core/suggest.ts";
import {
  CASE_FILE_PATTERN,
  describeUnsupportedFile,
  listFilesRecursively,
  listSuiteFiles,
  SHARED_DIRECTORY,
  WORKBOOK_PATTERN,
} from "./load-files.ts";
import { loadKnowledgeFiles } from "./load-knowledge.ts";
import { loadBytes, loadText } from "./load-text.ts";

async function readConfig(file: string): Promise<{ config: Config; source: Source }> {
  if (!existsSync(file)) {
    const nearbyFile = [file.replace(/\.yaml$/, ".yml"), join(dirname(file), "..", "mihenk.yaml")].find(existsSync);
    const remedy = nearbyFile
      ? `Did you mean --config ${nearbyFile}?`
      : 'Run "mihenk init", or name the config with --config.';
    throw new UsageError(`There is no ${file}. ${remedy}`);
  }
  const source = readYaml(file, loadText(file), { typedBodies: true });
  loadKnowledgeFiles(source, file);
  const config = parseConfig(source);
  if (config.judge && !(await findModelPrice(config.judge, Date.now()))) {
    throwValidationErrors(source, [{ path: ["judge", "model"], message: formatUnknownPriceMessage(config.judge) }]);
  }
  return { config, source };
}

export const loadConfig = async (file: string): Promise<Config> => (await readConfig(file)).config;

async function readCases(readText: typeof loadText, file: string, encoding?: string, locale?: string): Promise<Source> {
  if (WORKBOOK_PATTERN.test(file))
    return (await import("../../authoring/load/xlsx-cases.ts")).readXlsxCases(file, loadBytes(file), locale);
  const text = readText(file, encoding);
  return /\.ya?ml$/i.test(file)
    ? readYaml(file, text)
    : (await import("../../authoring/load/csv.ts")).readCsv(file, text);
}

/** A project with its source locations. */
export interface LocatedProject {
  config: Config;
  configSource: Source;
  suites: LocatedSuite[];
  /** The shared files that some suite includes, by their paths. */
  shared: Map<string, Source>;
}

export const listProjectSources = ({ configSource, suites, shared }: LocatedProject): Source[] => [
  configSource,
  ...suites.map(({ source }) => source),
  ...shared.values(),
];

function createSharedFileOpener(
  directory: string,
  opened: Map<string, Source>,
  readText: typeof loadText,
): SharedFileOpener {
  return async (locale, includePath, encoding) => {
    const name = posix.normalize(includePath.replaceAll("\\", "/"));
    const file = join(directory, name);
    if (!name.startsWith(`${SHARED_DIRECTORY}/`) || !existsSync(file)) {
      const known = listFilesRecursively(join(directory, SHARED_DIRECTORY)).map(
        (sharedFile) => `${SHARED_DIRECTORY}/${sharedFile}`,
      );
      return `"${includePath}" is not a file under ${join(directory, SHARED_DIRECTORY)}. ${suggestName(name, known)}`;
    }
    if (!CASE_FILE_PATTERN.test(name)) return `${includePath}: ${describeUnsupportedFile(name)}`;
    // A workbook's numbers are formatted in the including suite's locale, so it is read for each suite.
    const source =
      (!WORKBOOK_PATTERN.test(file) && opened.get(file)) || (await readCases(readText, file, encoding, locale));
    opened.set(file, source);
    return source;
  };
}

export const getCasesDirectory = (configFile: string): string => join(dirname(configFile), "cases");

/** Loads the suites in `suiteNames`, or all if it is empty, and reports their errors together. `readText` reads each case file. */
export async function locateProject(
  configFile: string,
  suiteNames: string[] = [],
  readText = loadText,
): Promise<LocatedProject> {
  const { config, source } = await readConfig(configFile);
  const directory = getCasesDirectory(configFile);
  const project: LocatedProject = { config, configSource: source, suites: [], shared: new Map() };
  const open = createSharedFileOpener(directory, project.shared, readText);
  const errors: string[] = [];
  const suiteFiles = listSuiteFiles(directory, suiteNames);
  const names = suiteFiles.map(({ name }) => name);
  const unknownName = suiteNames.find((name) => !names.includes(name));
  if (unknownName !== undefined)
    throw new UsageError(`There is no suite "${unknownName}". ${suggestName(unknownName, names)}`);
  for (const { name, file } of suiteFiles) {
    if (suiteNames.length > 0 && !suiteNames.includes(name)) continue;
    try {
      project.suites.push(await parseSuite(name, await readCases(readText, file), config, open));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      errors.push(error.message);
    }
  }
  throwIfErrors(errors);
  throwValidationErrors(source, validateSuiteNames(config, names));
  return project;
}

/** The config and every suite in `cases/` beside it, validated. */
export async function loadProject(configFile: string): Promise<Project> {
  const project = await locateProject(configFile);
  // Reject text truncated by a YAML comment. Lint reports it as a note instead.
  throwIfErrors(listProjectSources(project).flatMap(listNumberTruncationErrors));
  const { config, suites } = project;
  return { config, suites: suites.map(({ suite }) => suite) };
}
